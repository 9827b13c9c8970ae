//! Restates rules over atoms: fields, with the larger sets split into their bits. Each rule
//! becomes conditions and a new value for each atom that it writes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Guarded, guarded_effects};
use crate::compile::layout::{BitField, Layout};
use crate::compile::lower::graph::{
    Binary, FALSE, Graph, LARGEST_ROOT, Node, NodeId, Rewrite, ZERO,
};
use crate::compile::lower::{Rules, Step};

/// A set of atoms is the bits of a `u128`.
const MOST_ATOMS: usize = 128;

pub struct Atom {
    /// Which bit of its field, if it is split.
    pub bit: Option<u32>,
    /// Where it is in a packed state.
    pub place: BitField,
}

pub struct AtomicRule {
    pub needs: Vec<NodeId>,
    pub next: BTreeMap<usize, NodeId>,
}

/// Its graph's inputs are atoms.
pub struct Atomic {
    pub atoms: Vec<Atom>,
    pub graph: Graph,
    /// For each field, its atoms and its value.
    fields: Vec<(Vec<usize>, NodeId)>,
    bits: FxHashMap<(NodeId, u32), NodeId>,
}

impl Atomic {
    pub fn new(layout: &Layout) -> Option<Self> {
        let mut atomic = Self {
            atoms: Vec::new(),
            graph: Graph::default(),
            fields: Vec::new(),
            bits: FxHashMap::default(),
        };
        let sets = layout.bit_fields();
        for (field, place) in layout.packing.places.iter().enumerate() {
            let is_split = sets.contains(&field) && place.max >= LARGEST_ROOT;
            let first = atomic.atoms.len();
            let mut value = ZERO;
            for bit in 0..if is_split { place.bits() } else { 1 } {
                let (place, max) = match is_split {
                    true => (
                        BitField {
                            shift: place.shift + bit,
                            max: 1,
                            ..place.clone()
                        },
                        1,
                    ),
                    false => (place.clone(), layout.maxima[field]),
                };
                let atom = atomic.graph.input(atomic.atoms.len(), max);
                let shifted = atomic.graph.with(Binary::ShiftLeft, atom, bit.into());
                value = atomic.graph.or(value, shifted);
                atomic.atoms.push(Atom {
                    bit: is_split.then_some(bit),
                    place,
                });
            }
            atomic
                .fields
                .push(((first..atomic.atoms.len()).collect(), value));
            (atomic.atoms.len() <= MOST_ATOMS).then_some(())?;
        }
        Some(atomic)
    }

    /// Declines rules that loop, call Rust or may bail out.
    pub fn rules(&mut self, rules: &Rules) -> Option<Vec<AtomicRule>> {
        let (from, steps) = (&rules.graph, &rules.steps);
        let mut is_plain = true;
        Step::walk(steps, &mut |step| {
            is_plain &= !matches!(step, Step::Bail(_) | Step::Repeat { .. })
        });
        let nodes = from.needed_by(Step::nodes(steps));
        if !is_plain || nodes.iter().any(|&id| from.facts(id).is_costly) {
            return None;
        }
        let mut graph = std::mem::take(&mut self.graph);
        let mut rewrite = Rewrite::new(from, &mut graph);
        let mut read_sets = FxHashSet::default();
        rewrite.copy(&nodes, |rewrite, id| {
            let mut reads_set =
                matches!(*from.node(id), Node::Input(field) if self.fields[field].0.len() > 1);
            from.for_each_operand(id, |operand| reads_set |= read_sets.contains(&operand));
            read_sets.extend(reads_set.then_some(id));
            self.restate(rewrite, id, reads_set)
        });
        let rules = guarded_effects(steps)
            .iter()
            .map(|it| self.rule(&mut rewrite, it))
            .collect();
        self.graph = graph;
        Some(rules)
    }

    fn restate(&mut self, rewrite: &mut Rewrite, id: NodeId, reads_set: bool) -> Option<NodeId> {
        Some(match *rewrite.from.node(id) {
            Node::Input(field) => self.fields[field].1,
            Node::InputAt(fields, at) => {
                let options: Vec<NodeId> =
                    fields.iter().map(|field| self.fields[field].1).collect();
                rewrite.to.pick(&options, rewrite.get(at))
            }
            Node::Binary(Binary::Equal, a, b) if reads_set => {
                let difference = rewrite.to.xor(rewrite.get(a), rewrite.get(b));
                let differing: Vec<NodeId> = (0..64)
                    .map(|bit| self.bit(rewrite.to, difference, bit))
                    .collect();
                let differs = rewrite.to.any(differing);
                rewrite.to.not(differs)
            }
            Node::Binary(Binary::And, a, b) if reads_set && rewrite.from.facts(id).ones == 1 => {
                let both = rewrite.to.and(rewrite.get(a), rewrite.get(b));
                self.bit(rewrite.to, both, 0)
            }
            _ => return None,
        })
    }

    fn rule(&mut self, rewrite: &mut Rewrite, Guarded { needs, effect }: &Guarded) -> AtomicRule {
        let mut written: BTreeMap<usize, NodeId> = BTreeMap::new();
        for write in &effect.writes {
            let [when, at, value] = [write.when, write.at, write.value].map(|id| rewrite.get(id));
            for (place, field) in (0..).zip(write.fields.iter()) {
                let is_here = rewrite.to.with(Binary::Equal, at, place);
                let is_made = rewrite.to.and(when, is_here);
                let held = written.entry(field).or_insert(self.fields[field].1);
                *held = rewrite.to.select(is_made, value, *held);
            }
        }
        let mut next = BTreeMap::new();
        for (field, value) in written {
            for atom in self.fields[field].0.clone() {
                let new = self.atoms[atom]
                    .bit
                    .map_or(value, |bit| self.bit(rewrite.to, value, bit));
                if *rewrite.to.node(new) != Node::Input(atom) {
                    next.insert(atom, new);
                }
            }
        }
        let needs = needs
            .iter()
            .flat_map(|&need| rewrite.to.conjuncts(rewrite.get(need)))
            .collect();
        AtomicRule { needs, next }
    }

    /// One bit of a node, from as few atoms as can be seen to decide it.
    fn bit(&mut self, graph: &mut Graph, id: NodeId, bit: u32) -> NodeId {
        if bit >= 64 || graph.facts(id).ones >> bit & 1 == 0 {
            return FALSE;
        }
        if let Some(&known) = self.bits.get(&(id, bit)) {
            return known;
        }
        let shift = |by: NodeId| graph.as_constant(by).map(|by| by as u32 % 64);
        let found = match *graph.node(id) {
            Node::Binary(op @ (Binary::And | Binary::Or | Binary::Xor), a, b) => {
                let [a, b] = [a, b]
                    .map(|id| stacker::maybe_grow(1 << 18, 1 << 24, || self.bit(graph, id, bit)));
                graph.binary(op, a, b)
            }
            Node::Binary(Binary::ShiftLeft, a, by) if let Some(by) = shift(by) => {
                self.bit(graph, a, bit.wrapping_sub(by))
            }
            Node::Binary(Binary::ShiftRight, a, by) if let Some(by) = shift(by) => {
                self.bit(graph, a, bit + by)
            }
            Node::Select(condition, yes, no) => {
                let [yes, no] = [yes, no].map(|id| self.bit(graph, id, bit));
                graph.select(condition, yes, no)
            }
            _ => {
                let shifted = graph.with(Binary::ShiftRight, id, bit.into());
                graph.with(Binary::And, shifted, 1)
            }
        };
        self.bits.insert((id, bit), found);
        found
    }

    /// The atoms that a node reads.
    pub fn read_by(&self, id: NodeId) -> u128 {
        let atoms = |id| match *self.graph.node(id) {
            Node::Input(atom) => 1 << atom,
            Node::InputAt(atoms, _) => atoms.iter().map(|atom| 1 << atom).sum(),
            _ => 0,
        };
        let nodes = self.graph.needed_by([id]);
        nodes.into_iter().map(atoms).fold(0, |all, some| all | some)
    }
}
