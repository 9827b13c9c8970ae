//! Restates rules over fields as routines over words.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::access::{self, Assembly};
use super::routine::{Output, Patch, Purpose, Routine};
use crate::layout::{Packing, Place};
use crate::lower::graph::{Binary, FALSE, Graph, Node, NodeId, Rewrite, TRUE, ZERO};
use crate::lower::{Effect, Rules, Step, Write};

/// A write that may fall in any of more words than this is made in memory.
const MOST_WORDS_SELECTED: u64 = 2;

pub fn routine(rules: &Rules, packing: &Packing, purpose: Purpose) -> Routine {
    let (from, steps) = (&rules.graph, &rules.steps);
    let mut graph = Graph::default();
    let mut rewrite = Rewrite::new(from, &mut graph);
    rewrite.copy(
        &from.needed_by(Step::nodes(steps)),
        |rewrite, id| match *from.node(id) {
            Node::Input(field) => Some(access::field(rewrite.to, &packing.places[field])),
            Node::InputAt(fields, at) => {
                let at = rewrite.get(at);
                Some(access::field_at(rewrite.to, packing, fields, at))
            }
            _ => None,
        },
    );
    let mut packer = Packer {
        rewrite,
        packing,
        purpose,
        stored: FxHashMap::default(),
    };
    let steps = packer.steps(steps);
    Routine {
        graph,
        steps,
        state_width: packing.width,
        purpose,
    }
}

struct Packer<'a> {
    rewrite: Rewrite<'a>,
    packing: &'a Packing,
    purpose: Purpose,
    /// What to store for a value in a narrowed field, by the address of the field's values.
    stored: FxHashMap<(NodeId, usize), NodeId>,
}

impl Packer<'_> {
    fn steps(&mut self, steps: &[Step]) -> Vec<Step<Output>> {
        let mut packed = Vec::new();
        for run in steps.chunk_by(|a, b| matches!((a, b), (Step::Need(_), Step::Need(_)))) {
            match &run[0] {
                Step::Need(_) => {
                    packed.extend(self.needs(&Step::nodes(run)).into_iter().map(Step::Need))
                }
                Step::Bail(condition) => packed.push(Step::Bail(self.rewrite.get(*condition))),
                Step::Block(body) => packed.push(Step::Block(self.steps(body))),
                Step::Repeat {
                    counter,
                    next,
                    count,
                    body,
                } => packed.push(Step::Repeat {
                    counter: self.rewrite.get(*counter),
                    next: self.rewrite.get(*next),
                    count: self.rewrite.get(*count),
                    body: self.steps(body),
                }),
                Step::Emit(effect) => packed.extend(self.emit(effect)),
            }
        }
        // Narrowing may have decided some conditions.
        packed.retain(|step| !matches!(step, Step::Need(TRUE) | Step::Bail(FALSE)));
        packed.truncate(
            packed
                .iter()
                .position(|step| *step == Step::Need(FALSE))
                .unwrap_or(packed.len()),
        );
        packed
    }

    /// Conditions that each fix one field become one comparison for each word.
    fn needs(&mut self, conditions: &[NodeId]) -> Vec<NodeId> {
        let mut fixed: BTreeMap<usize, (u64, u64)> = BTreeMap::new();
        let mut others = Vec::new();
        for &condition in conditions {
            let pinned = self
                .rewrite
                .from
                .pinned_input(condition)
                .and_then(|(field, value)| {
                    let place = &self.packing.places[field];
                    let (mask, bits) = fixed.entry(place.word).or_default();
                    let stored = place
                        .stored(value as u64)
                        .filter(|_| *mask & place.mask() << place.shift == 0)?;
                    (*mask, *bits) = (
                        *mask | place.mask() << place.shift,
                        *bits | stored << place.shift,
                    );
                    Some(())
                });
            others.extend(pinned.is_none().then(|| self.rewrite.get(condition)));
        }
        let graph = &mut *self.rewrite.to;
        let compare = |(word, (mask, bits)): (usize, (u64, u64))| {
            let word = access::word(graph, word);
            let chosen = graph.with(Binary::And, word, mask as i64);
            graph.with(Binary::Equal, chosen, bits as i64)
        };
        fixed.into_iter().map(compare).chain(others).collect()
    }

    fn emit(&mut self, effect: &Effect) -> Vec<Step<Output>> {
        let cost = self.rewrite.get(effect.cost);
        let Purpose::Expand { has_costs } = self.purpose else {
            return vec![Step::Emit(Output::of_words(vec![(0, cost)]))];
        };
        let writes: Vec<&Write> = (effect.writes.iter())
            .filter(|it| self.packing.places[it.fields.first].max > 0)
            .collect();
        let is_wide = |write: &&Write| self.words_of(write).len() as u64 > MOST_WORDS_SELECTED;
        let (words, patches) = match writes.iter().any(is_wide) {
            true => (Vec::new(), self.patches(&writes)),
            false => (self.new_words(&writes), Vec::new()),
        };
        let changes = if patches.is_empty() {
            self.changes(&words)
        } else {
            TRUE
        };
        let cost = has_costs.then_some(cost);
        vec![
            Step::Need(changes),
            Step::Emit(Output {
                words,
                patches,
                cost,
            }),
        ]
    }

    fn words_of(&self, write: &Write) -> BTreeSet<usize> {
        write
            .fields
            .iter()
            .map(|field| self.packing.places[field].word)
            .collect()
    }

    fn changes(&mut self, words: &[(usize, NodeId)]) -> NodeId {
        let graph = &mut *self.rewrite.to;
        let difference = |&(index, new): &(usize, NodeId)| {
            let old = access::word(graph, index);
            graph.differ(old, new)
        };
        let differences: Vec<NodeId> = words.iter().map(difference).collect();
        graph.any(differences)
    }

    /// The words that some writes change.
    fn new_words(&mut self, writes: &[&Write]) -> Vec<(usize, NodeId)> {
        let is_plain = |write: &Write| write.fields.count == 1 && write.when == TRUE;
        // Plain writes are gathered word by word, as far as their order cannot matter.
        let mut written = BTreeSet::new();
        let mut is_first = |write: &Write| {
            let before = written.len();
            written.extend(write.fields.iter());
            written.len() == before + write.fields.count
        };
        let (plain, others): (Vec<&Write>, Vec<&Write>) =
            writes.iter().partition(|it| is_first(it) && is_plain(it));
        let mut words = self.assemble(&plain);
        for write in others {
            let Patch { word, keep, set } = self.patch(&[write]);
            for index in self.words_of(write) {
                let graph = &mut *self.rewrite.to;
                let old = words
                    .get(&index)
                    .copied()
                    .unwrap_or_else(|| access::word(graph, index));
                let kept = graph.and(old, keep);
                let (is_here, new) = (
                    graph.with(Binary::Equal, word, index as i64),
                    graph.or(kept, set),
                );
                words.insert(index, graph.select(is_here, new, old));
            }
        }
        words.into_iter().collect()
    }

    fn assemble(&mut self, writes: &[&Write]) -> BTreeMap<usize, NodeId> {
        let mut words: BTreeMap<usize, (Assembly, u64)> = BTreeMap::new();
        for write in writes {
            let place = &self.packing.places[write.fields.first];
            let (assembly, replaced) = words.entry(place.word).or_default();
            *replaced |= place.mask() << place.shift;
            match *self.rewrite.from.node(write.value) {
                Node::Input(source) if self.packing.places[source].stores_like(place) => {
                    let source = &self.packing.places[source];
                    assembly.add(
                        access::word(self.rewrite.to, source.word),
                        source.shift,
                        place.mask(),
                        place.shift,
                    );
                }
                _ => assembly.add_whole(self.stored_for(write.value, place), place.shift),
            }
        }
        let finish = |(index, (mut assembly, replaced)): (usize, (Assembly, u64))| {
            let kept = self.packing.used_bits(index) & !replaced;
            let mask = if kept == 0 { 0 } else { !replaced };
            assembly.add(access::word(self.rewrite.to, index), 0, mask, 0);
            (index, assembly.finish(self.rewrite.to))
        };
        words.into_iter().map(finish).collect()
    }

    fn patches(&mut self, writes: &[&Write]) -> Vec<Patch> {
        let places = &self.packing.places;
        let is_same_item = |a: &&Write, b: &&Write| {
            (a.when, a.at, a.fields.count) == (b.when, b.at, b.fields.count)
                && (a.fields.iter().zip(b.fields.iter()))
                    .all(|(a, b)| places[a].is_followed_by(&places[b]))
        };
        writes
            .chunk_by(is_same_item)
            .map(|item| self.patch(item))
            .collect()
    }

    /// For writes to fields that lie side by side, wherever they fall.
    fn patch(&mut self, writes: &[&Write]) -> Patch {
        let (first, mut assembly, mut mask) = (writes[0], Assembly::default(), 0);
        for write in writes {
            let place = &self.packing.places[write.fields.first];
            let offset = place.shift - self.packing.places[first.fields.first].shift;
            // A value that a later write replaces may be one that narrowing left no room for.
            assembly.add(self.stored_for(write.value, place), 0, place.mask(), offset);
            mask |= place.mask() << offset;
        }
        let (when, at) = (self.rewrite.get(first.when), self.rewrite.get(first.at));
        let graph = &mut *self.rewrite.to;
        let (word, shift) = access::locate(graph, self.packing, first.fields, at);
        let [cleared, set] = [graph.constant(mask as i64), assembly.finish(graph)].map(|bits| {
            let bits = graph.select(when, bits, ZERO);
            graph.binary(Binary::ShiftLeft, bits, shift)
        });
        let keep = graph.with(Binary::Xor, cleared, -1);
        Patch { word, keep, set }
    }

    /// The number to store for a value. Choices are made among stored numbers, so that what is
    /// only copied is never looked up.
    fn stored_for(&mut self, value: NodeId, place: &Place) -> NodeId {
        let Some(values) = &place.values else {
            return self.rewrite.get(value);
        };
        let key = (value, values.as_ptr().addr());
        if let Some(&stored) = self.stored.get(&key) {
            return stored;
        }
        let stored =
            stacker::maybe_grow(1 << 18, 1 << 24, || match self.rewrite.from.node(value) {
                &Node::Select(condition, yes, no) => {
                    let (yes, no) = (self.stored_for(yes, place), self.stored_for(no, place));
                    self.rewrite.to.select(self.rewrite.get(condition), yes, no)
                }
                Node::Pick(options, index) => {
                    let options: Vec<NodeId> = options
                        .iter()
                        .map(|&it| self.stored_for(it, place))
                        .collect();
                    self.rewrite.to.pick(&options, self.rewrite.get(*index))
                }
                _ => {
                    let values: Vec<i64> = values.iter().map(|&value| value as i64).collect();
                    self.rewrite
                        .to
                        .position_among(&values, self.rewrite.get(value))
                        .1
                }
            });
        self.stored.insert(key, stored);
        stored
    }
}
