//! Reads and writes the fields of a packed state, in a graph over its words.

use std::collections::BTreeMap;

use crate::compile::layout::{BitField, Packing};
use crate::compile::lower::graph::{Binary, Graph, Interval, NodeId, Stride, ZERO};

pub fn word(graph: &mut Graph, index: usize) -> NodeId {
    graph.input(index, u64::MAX)
}

/// The number stored for a field.
pub fn stored(graph: &mut Graph, place: &BitField) -> NodeId {
    let word = word(graph, place.word);
    let shifted = graph.with(Binary::ShiftRight, word, place.shift.into());
    lowest(graph, shifted, place)
}

pub fn field(graph: &mut Graph, place: &BitField) -> NodeId {
    let stored = stored(graph, place);
    value(graph, place, stored)
}

pub fn field_at(graph: &mut Graph, packing: &Packing, fields: Stride, at: NodeId) -> NodeId {
    let (places, sample) = (
        fields.iter().map(|it| &packing.places[it]),
        &packing.places[fields.first],
    );
    if !places.clone().all(|place| place.stores_like(sample)) {
        let options: Vec<NodeId> = places.map(|place| field(graph, place)).collect();
        return graph.pick(&options, at);
    }
    let shifted = bits_from(graph, packing, fields, at);
    let stored = lowest(graph, shifted, sample);
    value(graph, sample, stored)
}

/// The word that holds one of a run of fields, shifted so that the field's bits are the lowest.
pub fn bits_from(graph: &mut Graph, packing: &Packing, fields: Stride, at: NodeId) -> NodeId {
    let (index, shift) = locate(graph, packing, fields, at);
    let Interval { lo, hi } = graph.range(index);
    let words: Vec<NodeId> = (lo..=hi).map(|index| word(graph, index as usize)).collect();
    let among = graph.with(Binary::Subtract, index, lo);
    let word = graph.pick(&words, among);
    graph.binary(Binary::ShiftRight, word, shift)
}

/// Whether each field of one run is followed by that of the other.
pub fn lie_side_by_side(packing: &Packing, low: Stride, high: Stride) -> bool {
    let places = &packing.places;
    low.count == high.count
        && (low.iter().zip(high.iter())).all(|(a, b)| places[a].is_followed_by(&places[b]))
}

/// The word and shift of one of a run of fields.
pub fn locate(
    graph: &mut Graph,
    packing: &Packing,
    fields: Stride,
    at: NodeId,
) -> (NodeId, NodeId) {
    let places = fields.iter().map(|field| &packing.places[field]);
    let word = graph.look_up_in(places.clone().map(|place| place.word as i64), at);
    (
        word,
        graph.look_up_in(places.map(|place| place.shift.into()), at),
    )
}

fn lowest(graph: &mut Graph, shifted: NodeId, place: &BitField) -> NodeId {
    let bits = graph.with(Binary::And, shifted, place.mask() as i64);
    graph.within(bits, Interval::up_to(place.max))
}

/// The field's value that a stored number stands for.
fn value(graph: &mut Graph, place: &BitField, stored: NodeId) -> NodeId {
    match &place.values {
        Some(values) => graph.look_up_in(values.iter().map(|&value| value as i64), stored),
        None => stored,
    }
}

/// Builds a word from pieces of others, with one shift for all the bits that go equally far.
#[derive(Default)]
pub struct Assembly {
    /// By source and distance to the left, the source's bits that go there.
    moves: BTreeMap<(NodeId, i64), u64>,
}

impl Assembly {
    /// `mask` is not shifted.
    pub fn add(&mut self, source: NodeId, from: u32, mask: u64, to: u32) {
        *self
            .moves
            .entry((source, i64::from(to) - i64::from(from)))
            .or_default() |= mask << from;
    }

    /// For a source that has no bits set but those wanted.
    pub fn add_whole(&mut self, source: NodeId, to: u32) {
        self.add(source, 0, u64::MAX, to);
    }

    /// Constants come first, so that they fold into one.
    pub fn finish(self, graph: &mut Graph) -> NodeId {
        let piece = |((source, distance), mask): ((NodeId, i64), u64)| {
            let direction = if distance < 0 {
                Binary::ShiftRight
            } else {
                Binary::ShiftLeft
            };
            // A mask is smaller, and so cheaper, on the side of the shift where its bits are low.
            if distance < 0 {
                let shifted = graph.with(direction, source, -distance);
                graph.with(Binary::And, shifted, (mask >> -distance) as i64)
            } else {
                let chosen = graph.with(Binary::And, source, mask as i64);
                graph.with(direction, chosen, distance)
            }
        };
        let mut pieces: Vec<NodeId> = self.moves.into_iter().map(piece).collect();
        pieces.sort_by_key(|&id| graph.as_constant(id).is_none());
        graph.fold(Binary::Or, ZERO, pieces)
    }
}
