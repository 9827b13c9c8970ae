//! Makes levels: other values of some params, whose instances meet a condition or are the best by a measure.
//!
//! A family that is small enough is enumerated, and any other gets a local search. Work is counted in
//! states and handed out in parts that do not depend on the threads, so only a clock changes a result.

mod criteria;
mod enumeration;
mod equivalence;
mod examiner;
mod family;
mod generator;
mod local_search;
mod plan;
mod rules;
mod run;
mod shared_graph;
mod shortlist;

use std::sync::Arc;
use std::time::Duration;

pub use criteria::Direction;
pub use family::{FamilyOutline, GridOutline, removals};
use generator::Generator;
pub use generator::generate;
use run::GeneratorRun;

use super::Limit;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Instance, Value};

/// What is asked for, besides the puzzle's condition and measure.
#[derive(Clone, Debug, Default)]
pub struct GenerateOptions {
    /// Whether removing any one piece must change the optimum.
    pub is_minimal: bool,
    /// How many levels. By default up to ten, and with a measure only those that share its best value.
    pub take: Option<usize>,
    pub seed: u64,
    /// The most states that the search of one candidate may meet. By default a million.
    pub budget: Option<u64>,
}

/// What has been found, so far or in the end.
#[derive(Clone)]
pub struct Generation {
    /// The easiest first.
    pub levels: Vec<Arc<GeneratedLevel>>,
    /// The best value of the measure among them.
    pub best: Option<i64>,
    /// Whether others were found that would have done as well.
    pub has_more: bool,
    pub counts: CandidateCounts,
    pub family: Vec<FamilyOutline>,
    pub strategy: FamilySearch,
    /// Whether the family has been gone through, or a local search has as many levels as were asked for.
    pub is_finished: bool,
    pub limit: Option<Limit>,
    pub budget: u64,
    pub max_moves: Option<u64>,
    pub elapsed: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FamilySearch {
    Enumeration,
    LocalSearch,
}

pub struct GeneratedLevel {
    pub instance: Instance,
    /// The squares of the grid that sizes its board, holes too.
    pub picture: Vec<Value>,
    pub figures: Figures,
}

/// Results, of which the last four are there only if the criteria mention them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures {
    pub moves: Option<i64>,
    pub cost: Option<i64>,
    pub best: Option<i64>,
    /// Absent too where they are past 64 bits.
    pub solutions: Option<i64>,
    pub measure: Option<i64>,
    pub states: Option<i64>,
    pub depth: Option<i64>,
    pub dead_ends: Option<i64>,
    pub hardest: Option<i64>,
}

/// A local search may count a candidate more than once.
#[derive(Clone, Debug, Default)]
pub struct CandidateCounts {
    pub tried: u64,
    /// That meet the condition, whether or not they are minimal or like another.
    pub qualified: u64,
    /// By the rules, by `vary`, or by an error.
    pub refused: u64,
    /// By the budget, or by a limit on moves or memory.
    pub cut_off: u64,
    /// In all the searches, and one more for each candidate.
    pub states: u64,
    /// Why one was refused.
    pub refusal: Option<Diagnostic>,
}

impl Generation {
    /// Whether every level of the family was graded, so that none is better than these.
    pub fn is_exhaustive(&self) -> bool {
        self.strategy == FamilySearch::Enumeration && self.is_finished && self.counts.cut_off == 0
    }
}

impl CandidateCounts {
    fn add(&mut self, more: Self) {
        self.tried += more.tried;
        self.qualified += more.qualified;
        self.refused += more.refused;
        self.cut_off += more.cut_off;
        self.states += more.states;
        self.refusal = self.refusal.take().or(more.refusal);
    }
}
