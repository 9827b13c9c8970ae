//! A graph of operations on 64-bit ints, shared by all the rules of a puzzle.
//!
//! Every node is pure and total: it may be worked out for a move that turns out to be illegal,
//! so nothing traps and every index is kept in range. Equal nodes are stored once, and the
//! constructors simplify as they build. A bool is 0 or 1.

mod interval;
mod operator;
mod rewrite;
mod simplify;
mod tables;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use interval::Interval;
pub use operator::{Binary, Unary};
pub use rewrite::Rewrite;
pub use tables::{LARGEST_ROOT, TableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

pub const FALSE: NodeId = NodeId(0);
pub const TRUE: NodeId = NodeId(1);
pub const ZERO: NodeId = FALSE;
pub const ONE: NodeId = TRUE;

/// Fields or words at equal distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stride {
    pub first: usize,
    pub stride: usize,
    pub count: usize,
}

/// Operands always come before their users.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(i64),
    /// A field of the state; once the rules are packed, a word.
    Input(usize),
    /// One of a run of inputs.
    InputAt(Stride, NodeId),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// A bool, and the values where it is true and false.
    Select(NodeId, NodeId, NodeId),
    /// The table's entry at `index - first`.
    Table {
        table: TableId,
        first: i64,
        index: NodeId,
    },
    Pick(Arc<[NodeId]>, NodeId),
    /// Its operand, which is known to be in this range.
    Within(Interval, NodeId),
    /// A value that a loop carries, as it is at the start of a round. The number tells them apart.
    Carried(usize),
    /// What a place in `Loop::carried` holds when the loop has ended.
    After(usize, usize),
    /// Calls Rust for a place in `Rules::sites`. It gives 0 unless it is enabled.
    Call {
        site: usize,
        enabled: NodeId,
        arguments: Arc<[NodeId]>,
    },
}

/// Runs a round if `enter`, and another as long as `again`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    /// How many loops are around it.
    pub depth: u32,
    pub enter: NodeId,
    pub again: NodeId,
    pub carried: Vec<Carry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Carry {
    /// A `Node::Carried`.
    pub inside: NodeId,
    pub first: NodeId,
    pub next: NodeId,
}

/// What holds of a node in every state, whether or not its move is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    pub range: Interval,
    /// The bits that may be set.
    pub ones: u64,
    /// A node with few values that alone decides this one, and this one's value for each.
    pub function: Option<(NodeId, TableId)>,
    /// A bit for the depth of each loop whose carried values it reads.
    pub loops: u64,
    /// Whether working it out runs a loop or calls Rust.
    pub is_costly: bool,
}

#[derive(Debug)]
pub struct Graph {
    nodes: Vec<Node>,
    facts: Vec<Facts>,
    interned: FxHashMap<Node, NodeId>,
    functions: FxHashMap<(NodeId, TableId), NodeId>,
    tables: tables::Tables,
    loops: Vec<Loop>,
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Stride {
    pub fn single(first: usize) -> Self {
        Self {
            first,
            stride: 1,
            count: 1,
        }
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.count).map(move |at| self.first + at * self.stride)
    }
}

impl Loop {
    /// What each round works out.
    pub fn round(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.carried
            .iter()
            .map(|carry| carry.next)
            .chain([self.again])
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        (&self.nodes, &self.facts, &self.loops) == (&other.nodes, &other.facts, &other.loops)
            && self.tables.entries == other.tables.entries
    }
}

impl Default for Graph {
    fn default() -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            facts: Vec::new(),
            interned: FxHashMap::default(),
            functions: FxHashMap::default(),
            tables: tables::Tables::default(),
            loops: Vec::new(),
        };
        assert_eq!([graph.constant(0), graph.constant(1)], [FALSE, TRUE]);
        graph
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn facts(&self, id: NodeId) -> &Facts {
        &self.facts[id.index()]
    }

    /// The operations in the longest chain.
    pub fn height(&self) -> u32 {
        let mut heights = vec![0; self.len()];
        for (place, node) in self.nodes.iter().enumerate() {
            self.operands_of(node, |operand| {
                heights[place] = heights[place].max(heights[operand.index()] + 1);
            });
        }
        heights.into_iter().max().unwrap_or(0)
    }

    pub fn range(&self, id: NodeId) -> Interval {
        self.facts(id).range
    }

    pub fn loop_at(&self, index: usize) -> &Loop {
        &self.loops[index]
    }

    /// The node for what a loop leaves in one of its places.
    pub fn after(&self, index: usize, place: usize) -> NodeId {
        self.interned[&Node::After(index, place)]
    }

    pub fn as_constant(&self, id: NodeId) -> Option<i64> {
        match self.node(id) {
            Node::Const(value) => Some(*value),
            _ => None,
        }
    }

    pub fn for_each_operand(&self, id: NodeId, visit: impl FnMut(NodeId)) {
        self.operands_of(self.node(id), visit);
    }

    fn operands_of(&self, node: &Node, mut visit: impl FnMut(NodeId)) {
        match node {
            Node::Const(_) | Node::Input(_) | Node::Carried(_) => {}
            &Node::InputAt(_, a) | &Node::Unary(_, a) | &Node::Within(_, a) => visit(a),
            &Node::Table { index, .. } => visit(index),
            &Node::Binary(_, a, b) => [a, b].into_iter().for_each(visit),
            &Node::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Node::Pick(rest, first)
            | Node::Call {
                enabled: first,
                arguments: rest,
                ..
            } => [first].into_iter().chain(&**rest).copied().for_each(visit),
            &Node::After(index, _) => {
                let repeated = &self.loops[index];
                let carried = repeated.carried.iter().flat_map(|it| [it.first, it.inside]);
                [repeated.enter]
                    .into_iter()
                    .chain(carried)
                    .chain(repeated.round())
                    .for_each(visit);
            }
        }
    }

    /// The nodes that `roots` need, operands first.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut met = rustc_hash::FxHashSet::default();
        let mut waiting: Vec<NodeId> = roots.into_iter().filter(|&id| met.insert(id)).collect();
        while let Some(id) = waiting.pop() {
            self.for_each_operand(id, |operand| {
                waiting.extend(met.insert(operand).then_some(operand))
            });
        }
        let mut needed = Vec::from_iter(met);
        needed.sort_unstable();
        needed
    }

    pub fn constant(&mut self, value: i64) -> NodeId {
        self.intern(Node::Const(value), Interval::point(value), value as u64)
    }

    /// An input whose values, read as unsigned, go up to `max`.
    pub fn input(&mut self, index: usize, max: u64) -> NodeId {
        self.bounded(Node::Input(index), Interval::up_to(max), u64::MAX)
    }

    /// `at` is kept within the run.
    pub fn input_at(&mut self, run: Stride, at: NodeId, max: u64) -> NodeId {
        let at = self.clamp(at, Interval::indices(run.count));
        match self.as_constant(at) {
            Some(at) => self.input(run.first + at as usize * run.stride, max),
            None => self.bounded(Node::InputAt(run, at), Interval::up_to(max), u64::MAX),
        }
    }

    /// The caller has proved that the node is always within `range`.
    pub fn within(&mut self, id: NodeId, range: Interval) -> NodeId {
        if range.includes(self.range(id)) {
            return id;
        }
        self.bounded(Node::Within(range, id), range, self.facts(id).ones)
    }

    pub fn carried(&mut self, depth: u32, range: Interval) -> NodeId {
        let id = self.intern(Node::Carried(self.len()), range, u64::MAX);
        self.facts[id.index()].loops = 1 << depth;
        id
    }

    /// Gives what each of the loop's carried values is afterwards.
    pub fn repeat(&mut self, repeated: Loop) -> Vec<NodeId> {
        if repeated.enter == FALSE {
            return repeated.carried.iter().map(|carry| carry.first).collect();
        }
        let (index, depth) = (self.loops.len(), repeated.depth);
        let ranges: Vec<Interval> = (repeated.carried.iter())
            .map(|carry| self.range(carry.inside).hull(self.range(carry.next)))
            .collect();
        self.loops.push(repeated);
        let after = |(place, range)| {
            let id = self.intern(Node::After(index, place), range, u64::MAX);
            self.facts[id.index()].loops &= !(1 << depth);
            id
        };
        ranges.into_iter().enumerate().map(after).collect()
    }

    pub fn call(&mut self, site: usize, enabled: NodeId, arguments: Arc<[NodeId]>) -> NodeId {
        let call = Node::Call {
            site,
            enabled,
            arguments,
        };
        self.intern(call, Interval::ALL, u64::MAX)
    }

    /// Adds a node, or the constant that its range shows it to be.
    fn bounded(&mut self, node: Node, range: Interval, ones: u64) -> NodeId {
        let range = range.with_ones(ones);
        if range.lo == range.hi {
            return self.constant(range.lo);
        }
        self.intern(node, range, ones)
    }

    fn intern(&mut self, node: Node, range: Interval, ones: u64) -> NodeId {
        if let Some(&id) = self.interned.get(&node) {
            return id;
        }
        let mut facts = Facts {
            range,
            ones: ones & range.ones(),
            function: None,
            loops: 0,
            is_costly: matches!(node, Node::After(..) | Node::Call { .. }),
        };
        self.operands_of(&node, |operand| {
            facts.loops |= self.facts(operand).loops;
            facts.is_costly |= self.facts(operand).is_costly;
        });
        let id = NodeId(self.nodes.len() as u32);
        self.interned.insert(node.clone(), id);
        self.nodes.push(node);
        self.facts.push(facts);
        id
    }
}
