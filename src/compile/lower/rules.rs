//! What lowering gives: a puzzle's moves, or its goal, as steps over a graph.

use rustc_hash::FxHashMap;

use super::CallSite;
use super::graph::{Graph, Node, NodeId, Stride};
use crate::lang::diagnostic::Span;

#[derive(Debug)]
pub struct Rules {
    pub graph: Graph,
    /// Of the moves, each `Emit` is a successor unless it leaves the state as it was. Of the
    /// goal, an `Emit` says that the state is one, with the score as its cost.
    pub steps: Vec<Step>,
    pub sites: Vec<CallSite>,
    pub origins: Origins,
}

/// Where in the source the ways to bail out lie.
#[derive(Debug, Default)]
pub struct Origins {
    /// By the condition of a `Step::Bail`.
    pub risks: FxHashMap<NodeId, Risk>,
    /// The first list to have only so much room within a loop.
    pub growing_list: Option<Span>,
    /// The first loop that runs at search time.
    pub repetition: Option<Span>,
}

/// What may keep a state from being worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Risk {
    pub kind: RiskKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RiskKind {
    Error,
    /// An error that `??` would catch.
    Missing,
    /// A loop that is not known to end soon.
    Repetition,
}

impl Rules {
    /// Those that the steps can reach.
    pub fn live_sites(&self) -> impl Iterator<Item = &CallSite> {
        let needed = self.graph.needed_by(Step::nodes(&self.steps));
        needed
            .into_iter()
            .filter_map(|id| match self.graph.node(id) {
                Node::Call { site, .. } => Some(&self.sites[*site]),
                _ => None,
            })
    }
}

/// `E` is what a step emits: an `Effect` on fields, or words once the rules are packed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step<E = Effect> {
    /// The rest of the enclosing block runs only where this holds.
    Need(NodeId),
    /// Where this holds the interpreter must take the whole state: there may be an error.
    Bail(NodeId),
    Block(Vec<Step<E>>),
    /// Runs its body as a block for `counter` = 0, then `next`, as long as that is below `count`.
    Repeat {
        counter: NodeId,
        next: NodeId,
        count: NodeId,
        body: Vec<Step<E>>,
    },
    Emit(E),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    /// Made in order. Their operands read the state as it was before the move.
    pub writes: Vec<Write>,
    pub cost: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Write {
    pub when: NodeId,
    pub fields: Stride,
    /// Which of `fields`. It is among them where the write is made.
    pub at: NodeId,
    pub value: NodeId,
}

/// Something that steps emit.
pub trait Emitted {
    fn nodes(&self) -> impl Iterator<Item = NodeId>;
}

impl Emitted for Effect {
    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let of_writes = self.writes.iter().flat_map(|it| [it.when, it.at, it.value]);
        of_writes.chain([self.cost])
    }
}

impl<E: Emitted> Step<E> {
    /// Visits steps and all those within them.
    pub fn walk<'a>(steps: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for step in steps {
            visit(step);
            if let Self::Block(body) | Self::Repeat { body, .. } = step {
                Self::walk(body, visit);
            }
        }
    }

    /// The nodes that steps name.
    pub fn nodes(steps: &[Self]) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        Self::walk(steps, &mut |step| match step {
            Self::Need(condition) | Self::Bail(condition) => nodes.push(*condition),
            Self::Block(_) => {}
            Self::Repeat {
                counter,
                next,
                count,
                ..
            } => nodes.extend([counter, next, count]),
            Self::Emit(emitted) => nodes.extend(emitted.nodes()),
        });
        nodes
    }

    /// For each node, how many of the blocks that emit need it.
    pub fn users(steps: &[Self], graph: &Graph) -> Vec<u32> {
        let mut users = vec![0; graph.len()];
        let mut count = |block: &[Self]| {
            if block.iter().any(|step| matches!(step, Self::Emit(_))) {
                (graph.needed_by(Self::nodes(block)).iter()).for_each(|id| users[id.index()] += 1);
            }
        };
        count(steps);
        Self::walk(steps, &mut |step| {
            if let Self::Block(body) | Self::Repeat { body, .. } = step {
                count(body);
            }
        });
        users
    }

    pub fn emits(steps: &[Self]) -> Vec<&E> {
        let mut emits = Vec::new();
        Self::walk(steps, &mut |step| {
            if let Self::Emit(emitted) = step {
                emits.push(emitted);
            }
        });
        emits
    }
}
