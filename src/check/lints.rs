use super::Puzzle;
use crate::diagnostic::Diagnostic;
use crate::model::Instance;
pub fn false_comparisons(_: &Puzzle, _: &[Instance]) -> Vec<Diagnostic> {
    Vec::new()
}
