//! The words of a successor, from the writes of a move.

use std::collections::{BTreeMap, BTreeSet};

use super::Packer;
use crate::compile::access::{self, Assembly};
use crate::compile::layout::BitField;
use crate::compile::lower::graph::{Binary, Node, NodeId, Stride, TRUE, ZERO};
use crate::compile::lower::{Effect, Step, Write};
use crate::compile::routine::{Output, Patch, Purpose};
use crate::search::Shortcut;

/// A write that may fall in any of more words than this is made in memory.
const MOST_WORDS_SELECTED: usize = 2;
const MOST_WORDS_SWAPPED: usize = 4;

/// Writes to fields that lie side by side, wherever they fall.
pub struct AdjacentWrites {
    pub when: NodeId,
    pub bits: NodeId,
    pub mask: u64,
    /// Those that the first write may fall in.
    fields: Stride,
    at: NodeId,
}

/// The new values of words, by their places.
type WordValues = BTreeMap<usize, NodeId>;

impl Packer<'_> {
    pub(super) fn emit(&mut self, effect: &Effect) -> Vec<Step<Output>> {
        if !matches!(self.purpose, Purpose::Expand { .. }) {
            let score = self.rewrite.get(effect.cost);
            return vec![Step::Emit(Output::of_words(vec![(0, score)]))];
        }
        let writes = self.real_writes(effect);
        let (words, others) = match self.by_idiom(Shortcut::Swaps, |this| this.with_swap(&writes)) {
            Some(words) => (words, Vec::new()),
            None if writes.iter().any(|write| self.is_wide(write.fields)) => {
                (WordValues::new(), writes)
            }
            None => self.plain_words(&writes),
        };
        let pieces = self.pieces(&others);
        self.emit_pieces(words, &pieces, effect)
    }

    /// A field with one value takes no bits.
    pub(super) fn real_writes<'e>(&self, effect: &'e Effect) -> Vec<&'e Write> {
        (effect.writes.iter())
            .filter(|it| self.packing.places[it.fields.first].max > 0)
            .collect()
    }

    /// `words` must be empty if any piece is wide.
    pub(super) fn emit_pieces(
        &mut self,
        mut words: WordValues,
        pieces: &[AdjacentWrites],
        effect: &Effect,
    ) -> Vec<Step<Output>> {
        let mut patches = Vec::new();
        if pieces.iter().any(|piece| self.is_wide(piece.fields)) {
            patches.extend(pieces.iter().map(|piece| self.patch(piece)));
        } else {
            (pieces.iter()).for_each(|piece| self.lay_over(&mut words, piece));
        }
        let words: Vec<_> = words.into_iter().collect();
        let changes = if patches.is_empty() {
            self.changes(&words)
        } else {
            TRUE
        };
        let has_costs = self.purpose == Purpose::Expand { has_costs: true };
        vec![
            Step::Need(changes),
            Step::Emit(Output {
                words,
                patches,
                cost: has_costs.then(|| self.rewrite.get(effect.cost)),
            }),
        ]
    }

    fn words_of(&self, fields: Stride) -> BTreeSet<usize> {
        (fields.iter())
            .map(|field| self.packing.places[field].word)
            .collect()
    }

    fn is_wide(&self, fields: Stride) -> bool {
        self.words_of(fields).len() > MOST_WORDS_SELECTED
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

    /// Gathers plain writes word by word, as far as their order cannot matter. Gives the rest too.
    fn plain_words<'e>(&mut self, writes: &[&'e Write]) -> (WordValues, Vec<&'e Write>) {
        let is_plain = |write: &Write| write.fields.count == 1 && write.when == TRUE;
        let mut written = BTreeSet::new();
        let mut is_first = |write: &Write| {
            let before = written.len();
            written.extend(write.fields.iter());
            written.len() == before + write.fields.count
        };
        let (plain, others): (Vec<&Write>, Vec<&Write>) =
            writes.iter().partition(|it| is_first(it) && is_plain(it));
        (self.assemble(&plain), others)
    }

    fn lay_over(&mut self, words: &mut WordValues, piece: &AdjacentWrites) {
        let Patch { word, keep, set } = self.patch(piece);
        for index in self.words_of(piece.fields) {
            let graph = &mut *self.rewrite.to;
            let old = *(words.entry(index)).or_insert_with(|| access::word(graph, index));
            let kept = graph.and(old, keep);
            let (is_here, new) = (
                graph.with(Binary::Equal, word, index as i64),
                graph.or(kept, set),
            );
            words.insert(index, graph.select(is_here, new, old));
        }
    }

    /// For writes of which two swap fields at places that vary, and the rest are plain.
    fn with_swap(&mut self, writes: &[&Write]) -> Option<WordValues> {
        let (from, places) = (self.rewrite.from, &self.packing.places);
        let copies = |to: &Write, other: &Write| match *from.node(to.value) {
            _ if to.when != TRUE => false,
            Node::Input(field) => other.fields == Stride::single(field),
            Node::InputAt(fields, at) => (other.fields, other.at) == (fields, at),
            _ => false,
        };
        let first =
            (writes.windows(2)).position(|it| copies(it[0], it[1]) && copies(it[1], it[0]))?;
        let pair = [writes[first], writes[first + 1]];
        let fields: BTreeSet<usize> = pair.iter().flat_map(|it| it.fields.iter()).collect();
        let touched: BTreeSet<usize> = fields.iter().map(|&field| places[field].word).collect();
        let sample = &places[pair[0].fields.first];
        let others = [&writes[..first], &writes[first + 2..]].concat();
        let is_swap = pair.iter().any(|write| write.fields.count > 1)
            && touched.len() <= MOST_WORDS_SWAPPED
            && fields
                .iter()
                .all(|&field| places[field].stores_like(sample))
            && others.iter().all(|it| !fields.contains(&it.fields.first));
        let (mut words, _) =
            (is_swap.then(|| self.plain_words(&others))).filter(|(_, rest)| rest.is_empty())?;

        let sides = pair.map(|write| (write.fields, self.rewrite.get(write.at)));
        let graph = &mut *self.rewrite.to;
        let [a, b] = sides.map(|(fields, at)| access::bits_from(graph, self.packing, fields, at));
        let difference = graph.xor(a, b);
        let difference = graph.with(Binary::And, difference, sample.mask() as i64);
        for index in touched {
            let lowest_bit =
                |field: usize| i64::from(places[field].word == index) << places[field].shift;
            let [a, b] =
                sides.map(|(fields, at)| graph.look_up_in(fields.iter().map(lowest_bit), at));
            let both = graph.xor(a, b);
            let change = graph.binary(Binary::Multiply, difference, both);
            let old = *(words.entry(index)).or_insert_with(|| access::word(graph, index));
            words.insert(index, graph.xor(old, change));
        }
        Some(words)
    }

    fn assemble(&mut self, writes: &[&Write]) -> WordValues {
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

    pub(super) fn pieces(&mut self, writes: &[&Write]) -> Vec<AdjacentWrites> {
        let is_same_item = |a: &&Write, b: &&Write| {
            (a.when, a.at) == (b.when, b.at)
                && access::lie_side_by_side(self.packing, a.fields, b.fields)
        };
        let items: Vec<_> = writes.chunk_by(is_same_item).collect();
        items.into_iter().map(|item| self.piece(item)).collect()
    }

    fn piece(&mut self, writes: &[&Write]) -> AdjacentWrites {
        let (first, mut assembly, mut mask) = (writes[0], Assembly::default(), 0);
        for write in writes {
            let place = &self.packing.places[write.fields.first];
            let offset = place.shift - self.packing.places[first.fields.first].shift;
            // A value that a later write replaces may be one that narrowing left no room for.
            assembly.add(self.stored_for(write.value, place), 0, place.mask(), offset);
            mask |= place.mask() << offset;
        }
        AdjacentWrites {
            when: self.rewrite.get(first.when),
            bits: assembly.finish(self.rewrite.to),
            mask,
            fields: first.fields,
            at: self.rewrite.get(first.at),
        }
    }

    fn patch(&mut self, piece: &AdjacentWrites) -> Patch {
        let graph = &mut *self.rewrite.to;
        let (word, shift) = access::locate(graph, self.packing, piece.fields, piece.at);
        let [cleared, set] = [graph.constant(piece.mask as i64), piece.bits].map(|bits| {
            let bits = graph.select(piece.when, bits, ZERO);
            graph.binary(Binary::ShiftLeft, bits, shift)
        });
        let keep = graph.with(Binary::Xor, cleared, -1);
        Patch { word, keep, set }
    }

    /// The number to store for a value. Choices are made among stored numbers, so that what is
    /// only copied is never looked up.
    pub(super) fn stored_for(&mut self, value: NodeId, place: &BitField) -> NodeId {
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
