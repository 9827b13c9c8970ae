//! Exit statuses.

use super::codes;
use crate::driver::is_stop;
use crate::lang::diagnostic::Diagnostic;
use crate::solve::{Answer, Exploration, Solving};

/// How a command ends. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    Limit,
    /// The answer is no.
    No,
    Mistake,
}

impl Status {
    /// How it ends when this kept an instance from being searched.
    pub fn after(obstacle: &Diagnostic) -> Self {
        match is_stop(obstacle) || obstacle.code == codes::NO_ROOM {
            true => Self::Limit,
            false => Self::Mistake,
        }
    }

    pub fn of_solving(solving: &Solving) -> Self {
        match solving.answer {
            Answer::Solved {
                cut_short: None, ..
            } => Self::Done,
            Answer::Unsolvable => Self::No,
            Answer::Solved { .. } | Answer::Stopped { .. } => Self::Limit,
        }
    }

    pub fn of_exploring(exploration: &Exploration) -> Self {
        exploration.limit.map_or(Self::Done, |_| Self::Limit)
    }

    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::No => 1,
            Self::Mistake => 2,
            Self::Limit => 3,
        }
    }
}
