//! The types of names, kept for an editor even where the file has mistakes.

use rustc_hash::FxHashMap;

use super::typing::refine;
use crate::lang::diagnostic::Span;
use crate::lang::model::Type;

/// More would not help a reader.
const MOST_TYPES: usize = 4;

/// By where each name is declared.
#[derive(Debug, Default)]
pub struct NameTypes(FxHashMap<Span, Vec<Type>>);

impl NameTypes {
    /// A later pass over a body may know more of a type, and another call may give another type.
    pub fn note(&mut self, name: Span, ty: &Type) {
        if *ty == Type::Unknown {
            return;
        }
        let known = self.0.entry(name).or_default();
        let mut places = known.iter().enumerate();
        match places.find_map(|(place, it)| Some((place, refine(it, ty)?))) {
            Some((place, refined)) => known[place] = refined,
            None if known.len() < MOST_TYPES => known.push(ty.clone()),
            None => {}
        }
    }

    pub fn of(&self, name: Span) -> &[Type] {
        self.0.get(&name).map_or(&[], Vec::as_slice)
    }
}
