//! What is known of a layer without its states.

use serde::{Deserialize, Serialize};

use crate::search::Verdict;

/// It serves any question, so one folder does too. Journals hold it under these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayerSummary {
    pub states: u64,
    pub goals: u64,
    /// The lowest score of those.
    pub score: Option<i64>,
    /// Whether some state of the layer could not be judged.
    pub failed_goal: bool,
    /// Whether some move from the layer before could not be worked out.
    pub failed_move: bool,
}

impl LayerSummary {
    pub fn note(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Goal { score } => {
                self.goals += 1;
                self.score = Some(self.score.map_or(score, |least| least.min(score)));
            }
            Verdict::Failed => self.failed_goal = true,
        }
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            states: self.states + other.states,
            goals: self.goals + other.goals,
            score: self.score.into_iter().chain(other.score).min(),
            failed_goal: self.failed_goal || other.failed_goal,
            failed_move: self.failed_move || other.failed_move,
        }
    }

    /// Whether the space ended before this layer. A move that fails might have led here.
    pub fn is_void(self) -> bool {
        self.states == 0 && !self.failed_move
    }
}
