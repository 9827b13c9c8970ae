//! Functions of one small value.
//!
//! A node with few values is a *root*. Whatever is worked out from one root and constants is
//! kept as a table over that root, however many operations it took. That gives exact ranges,
//! finds expressions that are equal, and leaves one load in the code.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Binary, Graph, Interval, Node, NodeId, ZERO};

pub const LARGEST_ROOT: u64 = 1024;
/// So few numbers are compared one by one, though a table would do.
const FEW: usize = 4;
/// After this many entries, only the smallest roots are still worth their tables.
const PATIENCE: u64 = 1 << 24;
const SMALL_ROOT: u64 = 16;
const LARGEST_SPAN: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(usize);

#[derive(Debug, Default)]
pub struct Tables {
    /// Each table with its range and the bits set in it.
    pub(super) entries: Vec<(Arc<[i64]>, Interval, u64)>,
    ids: FxHashMap<Arc<[i64]>, TableId>,
    /// Entries worked out so far, kept or not.
    pub(super) work: u64,
}

impl Graph {
    pub fn table(&self, table: TableId) -> &Arc<[i64]> {
        &self.tables.entries[table.0].0
    }

    /// The entries of tables that have been worked out.
    pub fn table_work(&self) -> u64 {
        self.tables.work
    }

    /// `values` may not be empty.
    pub fn add_table(&mut self, values: Arc<[i64]>) -> TableId {
        let Tables { entries, ids, .. } = &mut self.tables;
        *ids.entry(values).or_insert_with_key(|values| {
            let (mut range, mut ones) = (Interval::point(values[0]), 0);
            for &value in values.iter() {
                range = range.hull(Interval::point(value));
                ones |= value as u64;
            }
            entries.push((Arc::clone(values), range, ones));
            TableId(entries.len() - 1)
        })
    }

    /// The node that alone decides this one. It may be the node itself, and may have many values.
    pub fn root(&self, id: NodeId) -> NodeId {
        self.facts(id).function.map_or(id, |(root, _)| root)
    }

    /// A node's value where its root has the value given.
    pub fn value_at(&self, id: NodeId, root_value: i64) -> i64 {
        match (self.as_constant(id), self.facts(id).function) {
            (Some(value), _) => value,
            (_, Some((root, table))) => {
                self.table(table)[(root_value - self.range(root).lo) as usize]
            }
            _ => root_value,
        }
    }

    /// Any function of a node whose range is small enough to go through.
    pub fn map(&mut self, id: NodeId, mut function: impl FnMut(i64) -> i64) -> NodeId {
        let root = self.root(id);
        let values = self
            .range(root)
            .values()
            .map(|at| function(self.value_at(id, at)));
        self.function_of(root, values.collect(), None)
    }

    /// A table's entry. The index is kept within the table.
    pub fn look_up(&mut self, table: TableId, index: NodeId) -> NodeId {
        let values = Arc::clone(self.table(table));
        let index = self.clamp(index, Interval::indices(values.len()));
        if self.range(self.root(index)).len() <= LARGEST_ROOT {
            return self.map(index, |at| values[at as usize]);
        }
        self.table_node(table, 0, index)
    }

    pub fn look_up_in(&mut self, values: impl IntoIterator<Item = i64>, index: NodeId) -> NodeId {
        let table = self.add_table(values.into_iter().collect());
        self.look_up(table, index)
    }

    /// Whether a node is one of some ascending numbers, and if so its place among them.
    pub fn position_among(&mut self, numbers: &[i64], id: NodeId) -> (NodeId, NodeId) {
        let last = numbers.len() - 1;
        if self.range(self.root(id)).len() <= LARGEST_ROOT {
            let found = self.map(id, |it| numbers.binary_search(&it).is_ok().into());
            return (
                found,
                self.map(id, |it| {
                    numbers.partition_point(|&n| n < it).min(last) as i64
                }),
            );
        }
        let span = Interval::new(numbers[0], numbers[last]);
        let (is_within, above_least) = (
            self.is_within(id, span),
            self.with(Binary::Subtract, id, span.lo),
        );
        if span.len() == numbers.len() as u64 {
            return (is_within, above_least);
        }
        if numbers.len() > FEW && span.len() <= LARGEST_SPAN.max(16 * numbers.len() as u64) {
            let mut places = vec![-1; span.len() as usize];
            (0..)
                .zip(numbers)
                .for_each(|(place, number)| places[(number - span.lo) as usize] = place);
            let place = self.look_up_in(places, above_least);
            let is_member = self.at_most(ZERO, place);
            return (
                self.and(is_within, is_member),
                self.with(Binary::Max, place, 0),
            );
        }
        // A binary search, unrolled.
        let (table, mut place) = (self.add_table(numbers.into()), ZERO);
        for bit in (0..usize::BITS - last.leading_zeros()).rev() {
            let further = self.with(Binary::Add, place, 1 << bit);
            let further = self.with(Binary::Min, further, last as i64);
            let there = self.look_up(table, further);
            let is_past = self.less(id, there);
            place = self.select(is_past, place, further);
        }
        let there = self.look_up(table, place);
        (self.equal(id, there), place)
    }

    /// The input and value, for a condition that says no more than that the two are equal.
    pub fn pinned_input(&self, condition: NodeId) -> Option<(usize, i64)> {
        let (input, value) = match *self.node(condition) {
            Node::Binary(Binary::Equal, input, value) if self.root(condition) == condition => {
                (input, self.as_constant(value)?)
            }
            _ => {
                let root = Some(self.root(condition))
                    .filter(|&it| self.range(it).len() <= LARGEST_ROOT)?;
                let mut allowed = self
                    .range(root)
                    .values()
                    .filter(|&at| self.value_at(condition, at) != 0);
                (root, allowed.next().filter(|_| allowed.next().is_none())?)
            }
        };
        match *self.node(input) {
            Node::Input(index) => Some((index, value)),
            _ => None,
        }
    }

    /// Works out an operation in advance, if one root decides all its operands.
    pub(super) fn collapse<const N: usize>(
        &mut self,
        node: Node,
        operands: [NodeId; N],
        operation: impl Fn([i64; N]) -> i64,
    ) -> Option<NodeId> {
        let mut varying = operands
            .into_iter()
            .filter(|&id| self.as_constant(id).is_none());
        let root = self.root(varying.clone().next().unwrap_or(operands[0]));
        let largest = if self.tables.work < PATIENCE {
            LARGEST_ROOT
        } else {
            SMALL_ROOT
        };
        if self.range(root).len() > largest || varying.clone().any(|id| self.root(id) != root) {
            return None;
        }
        // One operation straight on the root is as quick as a load.
        let is_quick = varying.all(|id| id == root) && node.is_quick();
        let domain = self.range(root);
        let columns = operands.map(|id| self.facts(id).function.map(|it| &self.table(it.1)[..]));
        let constants = operands.map(|id| self.as_constant(id));
        let in_row = |row: usize| {
            operation(std::array::from_fn(|it| {
                match (constants[it], columns[it]) {
                    (Some(value), _) => value,
                    (_, Some(column)) => column[row],
                    _ => domain.lo + row as i64,
                }
            }))
        };
        let values = (0..domain.len() as usize).map(in_row).collect();
        Some(self.function_of(root, values, is_quick.then_some(node)))
    }

    fn function_of(&mut self, root: NodeId, values: Arc<[i64]>, spelling: Option<Node>) -> NodeId {
        let domain = self.range(root);
        self.tables.work += domain.len();
        if values.iter().all(|&value| value == values[0]) {
            return self.constant(values[0]);
        }
        if values.iter().copied().eq(domain.values()) {
            return root;
        }
        let table = self.add_table(values);
        if domain.len() > LARGEST_ROOT {
            return self.table_node(table, domain.lo, root);
        }
        if let Some(&id) = self.functions.get(&(root, table)) {
            return id;
        }
        let (_, range, ones) = self.tables.entries[table.0];
        let id = match spelling {
            Some(node) => self.intern(node, range, ones),
            None => self.table_node(table, domain.lo, root),
        };
        self.facts[id.index()].function = Some((root, table));
        self.functions.insert((root, table), id);
        id
    }

    fn table_node(&mut self, table: TableId, first: i64, index: NodeId) -> NodeId {
        let (_, range, ones) = self.tables.entries[table.0];
        self.bounded(
            Node::Table {
                table,
                first,
                index,
            },
            range,
            ones,
        )
    }
}

impl Node {
    fn is_quick(&self) -> bool {
        use super::Binary::{Divide, Remainder};
        !matches!(self, Self::Binary(Divide | Remainder, ..))
    }
}
