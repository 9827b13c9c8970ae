//! Judging a sequence of moves.

use super::{Error, Instance};
use crate::inspect::SequenceEnd;

/// What a sequence of moves comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The moves are legal, and end in a goal.
    Solved {
        /// The sum of their costs.
        cost: u64,
    },
    /// The moves are legal, and do not end in a goal.
    Unfinished,
    /// A label names no move that is legal there.
    Illegal {
        /// Its place, from 0.
        index: usize,
        /// The `because` text of the line that forbids it, if there is one.
        because: Option<String>,
    },
    /// Every start breaks a constraint.
    NoStart,
}

impl Instance {
    /// Follows moves by their labels, as `wend verify` does: from whichever start suits them best.
    ///
    /// ```
    /// use wend::{Puzzle, Verdict};
    ///
    /// let knight = Puzzle::load("puzzles/knight.puzzle")?.setup().set("to", "d4").instance()?;
    /// assert_eq!(knight.verify(["a1-b3", "b3-d4"])?, Verdict::Solved { cost: 2 });
    /// assert!(matches!(knight.verify(["a1-b3", "b3-b4"])?, Verdict::Illegal { index: 1, .. }));
    /// # Ok::<(), wend::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Failed`] if a rule fails on the way, and [`Error::Invalid`] if `one of` is empty.
    pub fn verify(
        &self,
        labels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Verdict, Error> {
        let labels = Vec::from_iter(labels.into_iter().map(|it| it.as_ref().to_owned()));
        let found = self
            .interpreted
            .interpret(|_| self.task().verify(None, &labels))?;
        let illegal = |because| Verdict::Illegal {
            index: found.path.moves.len(),
            because,
        };
        Ok(match found.ending {
            SequenceEnd::Solved(_) => Verdict::Solved {
                cost: found.path.cost,
            },
            SequenceEnd::Unfinished(_) => Verdict::Unfinished,
            SequenceEnd::BrokenStart(_) => Verdict::NoStart,
            SequenceEnd::Illegal { rejection, .. } => illegal(rejection.because),
            SequenceEnd::Unknown { .. } => illegal(None),
        })
    }
}
