//! Remembers the moves that were, when they were made, as good as any to their result.

use crate::search::Stop;
use crate::search::memory::{Budget, List};
use crate::search::nodes::{Label, Nodes};

/// Marks the child of a move that was better than all before it. Numbers have 31 bits.
const IMPROVED: u32 = 1 << 31;

/// Parents and children, in the order of the moves: into a node before out of it.
pub struct Trail(List<(u32, u32)>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Useless,
    /// On an optimal path to a target.
    Useful,
    /// Useful, but the earlier moves into it were all beaten.
    Closed,
}

impl Trail {
    pub fn new(budget: &Budget) -> Self {
        Self(List::new(budget))
    }

    #[inline]
    pub fn push(&mut self, parent: u32, child: u32, improved: bool) -> Result<(), Stop> {
        self.0
            .push((parent, child | (u32::from(improved) * IMPROVED)))
    }

    /// Takes the label from every node that is on no optimal path to a target.
    pub fn narrow(self, nodes: &mut Nodes, targets: &[u32]) -> Result<(), Stop> {
        let mut marks = List::filled(nodes.labels.len(), Mark::Useless, &nodes.budget)?;
        for &target in targets {
            marks[target as usize] = Mark::Useful;
        }
        for moves in self.0.rchunks(1 << 20) {
            nodes.control.check()?;
            for &(parent, flagged) in moves.iter().rev() {
                let child = (flagged & !IMPROVED) as usize;
                if marks[child] != Mark::Useful {
                    continue;
                }
                if flagged & IMPROVED != 0 {
                    marks[child] = Mark::Closed;
                }
                if marks[parent as usize] == Mark::Useless {
                    marks[parent as usize] = Mark::Useful;
                }
            }
        }
        for (label, &mark) in nodes.labels.iter_mut().zip(marks.iter()) {
            if mark == Mark::Useless {
                *label = Label::NONE;
            }
        }
        Ok(())
    }
}
