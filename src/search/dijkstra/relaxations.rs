//! Remembers the moves that were, when they were made, as good as any to their result.

use crate::search::memory::{Budget, List};
use crate::search::nodes::{Nodes, PathLength};
use crate::search::{Control, Stop};

/// Marks the child of a move that was better than all before it. Numbers have 31 bits.
const IMPROVED: u32 = 1 << 31;

/// Parents and children, in the order of the moves.
pub struct RelaxationLog(List<(u32, u32)>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Usefulness {
    Useless,
    /// On an optimal path to a target.
    Useful,
    /// Useful, but the earlier moves into it were all beaten.
    Closed,
}

impl RelaxationLog {
    pub fn new(budget: &Budget) -> Self {
        Self(List::new(budget))
    }

    #[inline]
    pub fn push(&mut self, parent: u32, child: u32, improved: bool) -> Result<(), Stop> {
        self.0
            .push((parent, child | (u32::from(improved) * IMPROVED)))
    }

    /// Takes the label from every node that is on no optimal path to a target. Unless the moves
    /// are in order, one into a node may have come after those out of it.
    pub fn narrow(self, nodes: &mut Nodes, targets: &[u32], is_in_order: bool) -> Result<(), Stop> {
        let mut marks = List::filled(nodes.labels.len(), Usefulness::Useless, &nodes.budget)?;
        for &target in targets {
            marks[target as usize] = Usefulness::Useful;
        }
        while self.spread(&mut marks, nodes.control)? && !is_in_order {
            let closed = marks.iter_mut().filter(|mark| **mark == Usefulness::Closed);
            closed.for_each(|mark| *mark = Usefulness::Useful);
        }
        for (label, &mark) in nodes.labels.iter_mut().zip(marks.iter()) {
            if mark == Usefulness::Useless {
                *label = PathLength::NONE;
            }
        }
        Ok(())
    }

    /// Reads the moves backward, and says whether any more nodes proved useful.
    fn spread(&self, marks: &mut [Usefulness], control: &Control) -> Result<bool, Stop> {
        let mut has_spread = false;
        for moves in self.0.rchunks(1 << 20) {
            control.check()?;
            for &(parent, flagged) in moves.iter().rev() {
                let child = (flagged & !IMPROVED) as usize;
                if marks[child] != Usefulness::Useful {
                    continue;
                }
                if flagged & IMPROVED != 0 {
                    marks[child] = Usefulness::Closed;
                }
                if marks[parent as usize] == Usefulness::Useless {
                    marks[parent as usize] = Usefulness::Useful;
                    has_spread = true;
                }
            }
        }
        Ok(has_spread)
    }
}
