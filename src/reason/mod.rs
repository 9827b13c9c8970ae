//! Facts about all reachable states, proved from the rules and the starts.
//!
//! The proofs cover what the rules do themselves. A state that they hand to the interpreter
//! may lead anywhere, so its successors are tested against the facts.

mod atoms;
mod classes;
mod columns;
mod permutation;
mod product;
mod values;

pub use permutation::{Permutation, permutations};
pub use product::{Factored, factored};
pub use values::narrowed;

use crate::lower::graph::NodeId;
use crate::lower::{Effect, Step};

/// An effect, with the conditions that lead to it.
struct Guarded<'a> {
    needs: Vec<NodeId>,
    effect: &'a Effect,
}

fn guarded_effects(steps: &[Step]) -> Vec<Guarded<'_>> {
    fn collect<'a>(steps: &'a [Step], mut needs: Vec<NodeId>, found: &mut Vec<Guarded<'a>>) {
        for step in steps {
            match step {
                Step::Need(condition) => needs.push(*condition),
                Step::Bail(_) => {}
                Step::Block(body) | Step::Repeat { body, .. } => {
                    collect(body, needs.clone(), found)
                }
                Step::Emit(effect) => found.push(Guarded {
                    needs: needs.clone(),
                    effect,
                }),
            }
        }
    }
    let mut found = Vec::new();
    collect(steps, Vec::new(), &mut found);
    found
}
