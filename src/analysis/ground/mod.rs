//! Rules split into cases so simple that facts can be read off them.
//!
//! A *slot* is a field, or one bit of a set. A ground rule allows each slot some of its values,
//! and gives each slot that it changes a constant or a function of one other. What does not fit
//! that form is left open, so the ground rules allow every real move and perhaps more.

mod cases;
mod changes;
mod conditions;
mod partial;
mod rule;
mod scope;
mod slots;
mod sums;

pub use rule::{Change, Region, Rule};
pub use slots::{Slots, Values};
pub use sums::{FactorSum, Summand, as_sums};

use crate::compile::lower::{Risk, Rules};
use crate::lang::eval::Interrupt;

/// The moves, or the goal. A goal's rules change nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ground {
    /// In move order.
    pub rules: Vec<Rule>,
    /// Where the interpreter may have to take over, and nothing is known of what it does.
    pub escapes: Vec<(Region, Risk)>,
    /// Whether more effort would have left less open.
    pub was_hurried: bool,
}

impl Ground {
    /// `effort` is in nodes worked out. After an interrupt the result is sound, but may be poor.
    pub fn of_moves(
        rules: &Rules,
        slots: &Slots,
        effort: u64,
        interrupt: Interrupt,
    ) -> Option<Self> {
        let mut ground = cases::split(rules, slots, effort, 32, interrupt)?;
        ground.rules.retain(|rule| !rule.changes.is_empty());
        Some(ground)
    }

    pub fn of_goal(
        rules: &Rules,
        slots: &Slots,
        effort: u64,
        interrupt: Interrupt,
    ) -> Option<Self> {
        cases::split(rules, slots, effort, 4096, interrupt)
    }

    /// The slots that some rule changes in a way that is not known.
    pub fn untracked(&self, slots: &Slots) -> Vec<bool> {
        let mut untracked: Vec<bool> = (0..slots.len()).map(|it| slots.is_wide(it)).collect();
        for (slot, change) in self.rules.iter().flat_map(|rule| &rule.changes) {
            untracked[*slot] |= *change == Change::Unknown;
        }
        untracked
    }
}
