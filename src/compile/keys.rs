//! The key of a state with `unordered` items: each group sorted, by a network with no branch.

use std::collections::BTreeMap;

use super::access::{self, Assembly};
use super::routine::{Output, Purpose, Routine};
use crate::compile::layout::{BitField, Layout};
use crate::compile::lower::graph::{Binary, Graph, NodeId};
use crate::compile::lower::{Step, sorting_network};
use crate::search::Shortcuts;

const MOST_ITEMS: usize = 256;

pub fn routine(layout: &Layout) -> Option<Routine> {
    let groups = Some(&layout.symmetry.groups).filter(|groups| !groups.is_empty())?;
    let mut graph = Graph::default();
    let mut words: BTreeMap<usize, (Assembly, u64)> = BTreeMap::new();
    for group in groups {
        let items = (group.first_fields.iter())
            .map(|&first| &layout.packing.places[first..first + group.fields_each]);
        if items.len() > MOST_ITEMS
            || items
                .clone()
                .any(|item| item.iter().map(BitField::bits).sum::<u32>() > 64)
        {
            return None;
        }
        let mut sorted: Vec<NodeId> = items
            .clone()
            .map(|item| as_number(&mut graph, item))
            .collect();
        for (low, high) in sorting_network(sorted.len()) {
            let (a, b) = (sorted[low], sorted[high]);
            [sorted[low], sorted[high]] =
                [Binary::Min, Binary::Max].map(|op| graph.binary(op, a, b));
        }
        for (item, number) in items.zip(sorted) {
            for (place, offset) in with_offsets(item) {
                let (assembly, replaced) = words.entry(place.word).or_default();
                assembly.add(number, offset, place.mask(), place.shift);
                *replaced |= place.mask() << place.shift;
            }
        }
    }
    let finish = |(index, (mut assembly, replaced)): (usize, (Assembly, u64))| {
        assembly.add(
            access::word(&mut graph, index),
            0,
            layout.packing.used_bits(index) & !replaced,
            0,
        );
        (index, assembly.finish(&mut graph))
    };
    let words = words.into_iter().map(finish).collect();
    Some(Routine {
        graph,
        steps: vec![Step::Emit(Output::of_words(words))],
        state_width: layout.width(),
        purpose: Purpose::Key,
        idioms: Shortcuts::empty(),
    })
}

fn as_number(graph: &mut Graph, item: &[BitField]) -> NodeId {
    let mut assembly = Assembly::default();
    for (place, offset) in with_offsets(item) {
        assembly.add(
            access::word(graph, place.word),
            place.shift,
            place.mask(),
            offset,
        );
    }
    assembly.finish(graph)
}

/// The fields that take up bits, each with where it is when they are laid end to end.
fn with_offsets(item: &[BitField]) -> impl Iterator<Item = (&BitField, u32)> {
    let wide = item.iter().filter(|place| place.max > 0);
    wide.scan(0, |next, place| {
        Some((place, std::mem::replace(next, *next + place.bits())))
    })
}
