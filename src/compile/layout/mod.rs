//! How a state becomes words, for both engines.
//!
//! A variable's `Shape` spells its value as a row of small numbers, its fields. The `Packing`
//! puts all the fields into words. Rules speak of fields, so a packing can be made tighter
//! without lowering them again.

pub mod codes;
mod packing;
mod permutation;
mod shape;
mod shapes;
mod symmetry;

pub use packing::{BitField, Packing};
pub use permutation::Permutation;
pub use shape::{LARGEST_NUMBERED_BOARD, Shape};
pub use symmetry::{Arrangement, Symmetry};

use std::ops::Range;
use std::sync::Arc;

use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Instance, State, Value};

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
            packing: Packing::new(maxima.iter().map(|&max| (max, None)), &items(&shapes)),
            symmetry: Symmetry::new(instance, &shapes)?,
            shapes,
            maxima,
        })
    }

    /// Another packing of the same fields.
    pub fn repacked(&self, fields: impl Iterator<Item = (u64, Option<Arc<[u64]>>)>) -> Packing {
        Packing::new(fields, &items(&self.shapes))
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
        self.fields_into(state, &mut fields);
        fields
    }

    pub fn fields_into(&self, state: &[Value], fields: &mut Vec<u64>) {
        fields.clear();
        for (shape, value) in self.shapes.iter().zip(state) {
            assert!(shape.encode(value, fields), "{value:?} fits {shape:?}");
        }
    }

    /// Appends the words of a state, unless it has another shape or does not fit the packing.
    pub fn pack_if_fitting(&self, state: &[Value], words: &mut Vec<u64>) -> bool {
        let mut fields = Vec::with_capacity(self.maxima.len());
        let mut variables = self.shapes.iter().zip(state);
        variables.all(|(shape, value)| shape.encode(value, &mut fields))
            && self.packing.pack(&fields, words)
    }

    /// The fields that hold the bits of sets.
    pub fn bit_fields(&self) -> Vec<usize> {
        let mut fields = Vec::new();
        let mut waiting: Vec<(&Shape, usize)> = self.variables().collect();
        while let Some((shape, first)) = waiting.pop() {
            match shape {
                Shape::Bits { .. } => fields.extend(first..first + shape.field_count()),
                Shape::Tuple(parts) => waiting.extend(shape::with_first_fields(parts, first)),
                _ => waiting.extend(shape.placed_items(first)),
            }
        }
        fields
    }

    pub fn decode(&self, words: &[u64]) -> State {
        let mut state = State::with_capacity(self.shapes.len());
        self.decode_into(words, &mut state);
        state
    }

    pub fn decode_into(&self, words: &[u64], state: &mut State) {
        let mut fields = self.packing.unpack(words);
        state.clear();
        state.extend(self.shapes.iter().map(|shape| shape.decode(&mut fields)));
    }
}

/// The fields of each item of the variables that are lists or maps.
fn items(shapes: &[Shape]) -> Vec<Range<usize>> {
    let items =
        shape::with_first_fields(shapes, 0).flat_map(|(shape, first)| shape.placed_items(first));
    items
        .map(|(item, first)| first..first + item.field_count())
        .collect()
}
