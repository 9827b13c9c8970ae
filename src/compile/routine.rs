//! What one native function does with each state of a batch. Its graph's inputs are words.

use crate::compile::lower::graph::{Graph, Node, NodeId};
use crate::compile::lower::{Emitted, Step};
use crate::search::Shortcuts;

#[derive(Debug, PartialEq)]
pub struct Routine {
    pub graph: Graph,
    pub steps: Vec<Step<Output>>,
    pub state_width: usize,
    pub purpose: Purpose,
    pub idioms: Shortcuts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Emits states, and notes where each parent's end. The notes are costs, if there are any.
    Expand { has_costs: bool },
    /// Emits a score, with the state's place in the batch as its note.
    Judge,
    /// Emits one state for each.
    Key,
    /// Emits one word for each.
    Rank,
}

/// A state starts as a copy of the one in hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub words: Vec<(usize, NodeId)>,
    /// Made in order, after `words`. With these, a state that ends up unchanged is dropped.
    pub patches: Vec<Patch>,
    pub cost: Option<NodeId>,
}

/// Changes some bits of a word whose place may vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub word: NodeId,
    pub keep: NodeId,
    pub set: NodeId,
}

impl Output {
    pub fn of_words(words: Vec<(usize, NodeId)>) -> Self {
        Self {
            words,
            patches: Vec::new(),
            cost: None,
        }
    }
}

impl Emitted for Output {
    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let of_patches = self
            .patches
            .iter()
            .flat_map(|it| [it.word, it.keep, it.set]);
        (self.words.iter().map(|(_, word)| *word))
            .chain(of_patches)
            .chain(self.cost)
    }
}

impl Routine {
    /// Words in one output.
    pub fn output_width(&self) -> usize {
        match self.purpose {
            Purpose::Expand { .. } | Purpose::Key => self.state_width,
            Purpose::Judge | Purpose::Rank => 1,
        }
    }

    pub fn makes_calls(&self) -> bool {
        (self.needed().iter()).any(|&id| matches!(self.graph.node(id), Node::Call { .. }))
    }

    fn needed(&self) -> Vec<NodeId> {
        self.graph.needed_by(Step::nodes(&self.steps))
    }

    pub fn size(&self) -> usize {
        self.needed().len()
    }
}
