//! The values that each field can reach, as a fixed point over the rules.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::columns::Columns;
use super::union_find::UnionFind;
use super::{Guarded, guarded_effects};
use crate::compile::layout::{Layout, Packing};
use crate::compile::lower::graph::{Carry, Graph, Node, NodeId};
use crate::compile::lower::{Rules, Step};

/// A field with more values than this keeps its declared ones.
const MOST_VALUES: usize = 256;
const MOST_PAIRS: usize = 4096;
/// In values handled. Past it, fields that are still growing keep their declared values.
const PATIENCE: usize = 150_000;
/// A small field that is still growing after this many rounds is a counter, and will fill its domain.
const ROUNDS_FOR_SMALL_FIELDS: usize = 12;

/// Ascending. `None` stands for any value.
type ValueSet = Option<Rc<[i64]>>;

/// What a node reads of the state.
#[derive(Clone, Copy, PartialEq)]
enum FieldsRead {
    Nothing,
    One(usize),
    More,
}

struct ValueAnalysis<'a> {
    graph: &'a Graph,
    reads: FxHashMap<NodeId, FieldsRead>,
    /// For each field, the least of those that must be stored like it.
    leaders: Vec<usize>,
    /// By leader.
    fields: Vec<ValueSet>,
    carried: FxHashMap<NodeId, ValueSet>,
    work: usize,
    rounds: usize,
}

/// A packing with room for just the values that can be reached from `starts`.
pub fn narrowed(rules: &Rules, layout: &Layout, starts: &[Vec<u64>]) -> Packing {
    let nodes = rules.graph.needed_by(Step::nodes(&rules.steps));
    let effects = guarded_effects(&rules.steps);
    let mut classes = stored_alike(rules, layout);
    let mut analysis = ValueAnalysis {
        graph: &rules.graph,
        reads: reads(&rules.graph, &nodes),
        leaders: (0..layout.maxima.len())
            .map(|field| classes.leader(field))
            .collect(),
        fields: vec![Some(Rc::default()); layout.maxima.len()],
        carried: FxHashMap::default(),
        work: 0,
        rounds: 0,
    };
    for (field, &max) in layout.maxima.iter().enumerate() {
        let values = starts.iter().map(|start| start[field] as i64);
        analysis.admit(field, max, limited(values));
    }
    for field in layout.bit_fields() {
        analysis.admit(field, u64::MAX, None);
    }
    let carries = nodes.iter().filter_map(|&id| match *rules.graph.node(id) {
        Node::After(index, _) => Some(index),
        _ => None,
    });
    let carries: BTreeSet<usize> = carries.collect();
    let carries: Vec<Carry> = carries
        .into_iter()
        .flat_map(|it| rules.graph.loop_at(it).carried.clone())
        .collect();
    analysis.carried.extend(
        carries
            .iter()
            .map(|carry| (carry.inside, Some(Rc::default()))),
    );
    while analysis.spread(&effects, &carries, &layout.maxima) {}

    let rooms: Vec<_> = std::iter::zip(&analysis.fields, &layout.maxima)
        .map(|(values, &max)| room(values, max))
        .collect();
    layout.repacked(analysis.leaders.iter().map(|&leader| rooms[leader].clone()))
}

/// The greatest number to store, and the values that those stand for unless they are themselves.
fn room(values: &ValueSet, declared: u64) -> (u64, Option<Arc<[u64]>>) {
    let Some(values) = values.as_ref().filter(|values| !values.is_empty()) else {
        return (declared, None);
    };
    let last = values.len() as u64 - 1;
    let values: Arc<[u64]> = values.iter().map(|&value| value as u64).collect();
    (
        last,
        Some(values).filter(|values| !values.iter().copied().eq(0..=last)),
    )
}

/// Fields that are indexed together, sorted together or copied to each other share their values.
fn stored_alike(rules: &Rules, layout: &Layout) -> UnionFind {
    let mut classes = UnionFind::new(layout.maxima.len());
    for id in rules.graph.needed_by(Step::nodes(&rules.steps)) {
        if let Node::InputAt(fields, _) = rules.graph.node(id) {
            classes.join(fields.iter());
        }
    }
    for write in Step::emits(&rules.steps)
        .into_iter()
        .flat_map(|effect| &effect.writes)
    {
        let source = match *rules.graph.node(write.value) {
            Node::Input(source) if layout.maxima[source] == layout.maxima[write.fields.first] => {
                Some(source)
            }
            _ => None,
        };
        classes.join(write.fields.iter().chain(source));
    }
    for group in &layout.symmetry.groups {
        (0..group.fields_each)
            .for_each(|part| classes.join(group.first_fields.iter().map(|first| first + part)));
    }
    classes
}

fn reads(graph: &Graph, nodes: &[NodeId]) -> FxHashMap<NodeId, FieldsRead> {
    let mut all = FxHashMap::default();
    for &id in nodes {
        let mut reads = match *graph.node(id) {
            Node::Input(field) => FieldsRead::One(field),
            Node::InputAt(..) | Node::Carried(_) | Node::After(..) | Node::Call { .. } => {
                FieldsRead::More
            }
            _ => FieldsRead::Nothing,
        };
        graph.for_each_operand(id, |operand| {
            reads = match (reads, all[&operand]) {
                (FieldsRead::Nothing, other) | (other, FieldsRead::Nothing) => other,
                (a, b) if a == b => a,
                _ => FieldsRead::More,
            };
        });
        all.insert(id, reads);
    }
    all
}

fn limited(values: impl IntoIterator<Item = i64>) -> ValueSet {
    let mut ascending = Vec::new();
    for value in values {
        if ascending.last().is_none_or(|&last| last < value) {
            ascending.push(value);
        } else if let Err(place) = ascending.binary_search(&value) {
            ascending.insert(place, value);
        }
        (ascending.len() <= MOST_VALUES).then_some(())?;
    }
    Some(ascending.into())
}

/// Adds to `known`, and says whether that changed it.
fn grow(known: &mut ValueSet, more: ValueSet, is_impatient: bool) -> bool {
    match (&known, more) {
        (None, _) => return false,
        (Some(old), Some(more)) if more.iter().all(|it| old.binary_search(it).is_ok()) => {
            return false;
        }
        (Some(old), Some(more)) if !is_impatient => {
            *known = limited(old.iter().chain(&*more).copied())
        }
        _ => *known = None,
    }
    true
}

impl ValueAnalysis<'_> {
    fn admit(&mut self, field: usize, max: u64, values: ValueSet) -> bool {
        let fitting =
            values.and_then(|it| limited(it.iter().copied().filter(|&it| it as u64 <= max)));
        let is_counter = max < MOST_VALUES as u64 && self.rounds > ROUNDS_FOR_SMALL_FIELDS;
        let is_impatient = is_counter || self.work > PATIENCE;
        grow(&mut self.fields[self.leaders[field]], fitting, is_impatient)
    }

    /// Applies every rule once, and says whether anything new was reached.
    fn spread(&mut self, effects: &[Guarded], carries: &[Carry], maxima: &[u64]) -> bool {
        self.rounds += 1;
        let mut has_grown = false;
        let mut found = FxHashMap::default();
        for carry in carries {
            for source in [carry.first, carry.next] {
                let values = self.values(source, &[], &mut found);
                has_grown |= grow(
                    self.carried.entry(carry.inside).or_default(),
                    values,
                    self.work > PATIENCE,
                );
            }
        }
        for Guarded { needs, effect } in effects {
            found.clear();
            for write in &effect.writes {
                let field = write.fields.first;
                if self.fields[self.leaders[field]].is_some() {
                    let values = self.values(write.value, needs, &mut found);
                    has_grown |= self.admit(field, maxima[field], values);
                }
            }
        }
        has_grown
    }

    /// The values that a node can have where all of `needs` hold.
    fn values(
        &mut self,
        id: NodeId,
        needs: &[NodeId],
        found: &mut FxHashMap<NodeId, ValueSet>,
    ) -> ValueSet {
        if let Some(values) = found.get(&id) {
            return values.clone();
        }
        let range = self.graph.range(id);
        let values = stacker::maybe_grow(1 << 18, 1 << 24, || self.by_operands(id, needs, found))
            .or_else(|| (range.len() <= MOST_VALUES as u64).then(|| range.values().collect()));
        self.work += 1 + values.as_ref().map_or(0, |values| values.len());
        found.insert(id, values.clone());
        values
    }

    fn by_operands(
        &mut self,
        id: NodeId,
        needs: &[NodeId],
        found: &mut FxHashMap<NodeId, ValueSet>,
    ) -> ValueSet {
        if let FieldsRead::One(field) = self.reads[&id] {
            return self.of_one_field(id, field, needs);
        }
        let graph = self.graph;
        let mut of = |this: &mut Self, id| this.values(id, needs, found);
        let mut union = |this: &mut Self, options: &[NodeId]| {
            if let [only] = options {
                return of(this, *only);
            }
            let each: Vec<_> = options
                .iter()
                .map(|&id| of(this, id))
                .collect::<Option<_>>()?;
            limited(each.iter().flat_map(|values| values.iter().copied()))
        };
        match graph.node(id) {
            Node::Const(value) => limited([*value]),
            Node::InputAt(fields, _) => self.fields[self.leaders[fields.first]].clone(),
            &Node::Select(_, yes, no) => union(self, &[yes, no]),
            Node::Pick(options, _) => union(self, options),
            Node::Within(_, operand) => union(self, &[*operand]),
            Node::Table {
                table,
                first,
                index,
            } => {
                let entry = |at: &i64| {
                    graph
                        .table(*table)
                        .get(at.wrapping_sub(*first) as usize)
                        .copied()
                };
                limited(union(self, &[*index])?.iter().filter_map(entry))
            }
            &Node::Binary(op, a, b) if graph.range(id).len() > 2 => {
                let (left, right) = (union(self, &[a])?, union(self, &[b])?);
                self.work += Some(left.len() * right.len()).filter(|&pairs| pairs <= MOST_PAIRS)?;
                limited(
                    left.iter()
                        .flat_map(|&a| right.iter().map(move |&b| op.apply(a, b))),
                )
            }
            Node::Carried(_) => self.carried.get(&id)?.clone(),
            &Node::After(index, place) => {
                self.carried[&graph.loop_at(index).carried[place].inside].clone()
            }
            _ => None,
        }
    }

    /// Exact: the node is worked out for each of the field's values that the needs allow.
    fn of_one_field(&mut self, id: NodeId, field: usize, needs: &[NodeId]) -> ValueSet {
        let inputs = self.fields[self.leaders[field]].clone()?;
        let needs = needs
            .iter()
            .copied()
            .filter(|need| self.reads[need] == FieldsRead::One(field));
        let nodes = self.graph.needed_by(needs.clone().chain([id]));
        self.work += nodes.len() * (1 + inputs.len() / 8);
        let columns = Columns::new(self.graph, &nodes, inputs.len(), |_, row| inputs[row]);
        let allowed =
            (0..inputs.len()).filter(|&row| needs.clone().all(|need| columns.of(need)[row] != 0));
        limited(allowed.map(|row| columns.of(id)[row]))
    }
}
