//! Facts about all reachable states, proved from the rules and the starts.
//!
//! The proofs cover what the rules do themselves. A state that they hand to the interpreter
//! may lead anywhere, so its successors are tested against the facts.

mod abstraction;
mod atoms;
mod columns;
mod consistency;
mod echelon;
mod grading;
pub mod ground;
mod group_action;
pub mod guide;
pub mod heuristic;
mod invariants;
mod monotonicity;
mod permutation;
mod product;
mod pushes;
mod reversal;
mod rewriting;
mod shared_targets;
mod slides;
mod symmetry;
mod tokens;
mod translations;
mod union_find;
mod values;

pub use abstraction::{Abstraction, abstractions};
pub use consistency::is_consistent;
pub use grading::{Grading, grading};
pub use group_action::GroupAction;
pub use invariants::{Feature, Invariant, Invariants};
pub use monotonicity::{Monotone, monotone_variables};
pub use permutation::permutations;
pub use product::{Factored, factored};
pub use pushes::warehouse;
pub use reversal::{Reversal, is_reversible, retain_states};
pub use rewriting::{RewritingSystem, rewriting_system};
pub use shared_targets::{SharedTargets, shared_targets};
pub use slides::{Slides, Tray, slides};
pub use symmetry::{Asymmetry, prove_unordered};
pub use tokens::{Token, conserved, travellers, with_unique};
pub use translations::by_elimination;
pub use values::narrowed;

use crate::compile::lower::graph::NodeId;
use crate::compile::lower::{Effect, Step};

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
