//! How a state becomes words, for both engines.
//!
//! A variable's `Shape` spells its value as a row of small numbers, its fields. The `Packing`
//! puts all the fields into words. Rules speak of fields, so a packing can be made tighter
//! without lowering them again.

pub mod codes;
mod packing;
mod shape;
mod shapes;
mod symmetry;

pub use packing::{Packing, Place};
pub use shape::{LARGEST_NUMBERED_BOARD, Shape};
pub use symmetry::Symmetry;

use crate::diagnostic::Diagnostic;
use crate::model::{Instance, State, Value};

#[derive(Clone, Debug)]
pub struct Layout {
    /// For each variable.
    pub shapes: Vec<Shape>,
    /// For each field, its greatest value.
    pub maxima: Vec<u64>,
    pub packing: Packing,
    pub symmetry: Symmetry,
}

impl Layout {
    pub fn new(instance: &Instance) -> Result<Self, Diagnostic> {
        let shapes = shapes::of_variables(instance)?;
        let mut maxima = Vec::new();
        shapes.iter().for_each(|shape| shape.maxima(&mut maxima));
        Ok(Self {
            packing: Packing::new(maxima.iter().map(|&max| (max, None))),
            symmetry: Symmetry::new(instance, &shapes)?,
            shapes,
            maxima,
        })
    }

    pub fn width(&self) -> usize {
        self.packing.width
    }

    /// Each variable's shape and first field.
    pub fn variables(&self) -> impl Iterator<Item = (&Shape, usize)> {
        shape::with_first_fields(&self.shapes, 0)
    }

    /// The fields of a state that is within its domains.
    pub fn fields(&self, state: &[Value]) -> Vec<u64> {
        let mut fields = Vec::with_capacity(self.maxima.len());
        for (shape, value) in self.shapes.iter().zip(state) {
            assert!(shape.encode(value, &mut fields), "{value:?} fits {shape:?}");
        }
        fields
    }

    /// Appends a state's words, unless the packing was narrowed too far for it.
    #[must_use]
    pub fn encode(&self, state: &[Value], words: &mut Vec<u64>) -> bool {
        self.packing.pack(&self.fields(state), words)
    }

    pub fn decode(&self, words: &[u64]) -> State {
        let mut fields = self.packing.unpack(words);
        (self.shapes.iter().map(|shape| shape.decode(&mut fields))).collect()
    }
}
