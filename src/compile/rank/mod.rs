//! A dense number for each state: its fields as digits, with each permutation as one digit.

mod quarters;

use super::access;
use super::routine::{Output, Purpose, Routine};
use crate::compile::layout::Permutation;
use crate::compile::layout::{BitField, Packing};
use crate::compile::lower::Step;
use crate::compile::lower::graph::{Binary, Graph, NodeId, ZERO};
use crate::search::{Shortcut, Shortcuts};

/// A bit for each is 8 GB.
const MOST_RANKS: u64 = 1 << 36;
/// The ends of a permutation are looked up by this many bits of the state.
const TABLE_BITS: u32 = 12;
/// Fewer digits are as quickly multiplied out.
const FEWEST_TABLED: usize = 3;
/// Four bits for each value count the smaller ones that are still unused.
const ALL_UNUSED: u64 = 0xFEDC_BA98_7654_3210;
const EACH_GREATER: u64 = 0x1111_1111_1111_1110;

/// With the number of ranks.
pub fn routine(
    packing: &Packing,
    permutations: &[Permutation],
    allowed: Shortcuts,
) -> Option<(Routine, u64)> {
    let (mut graph, mut idioms) = (Graph::default(), Shortcuts::empty());
    let may_table = allowed.contains(Shortcut::RankTables);
    let (mut rank, mut count) = (ZERO, 1u64);
    let mut add_digit =
        |graph: &mut Graph, size: u64, digit: &mut dyn FnMut(&mut Graph) -> NodeId| {
            let weight = count;
            count = count
                .checked_mul(size)
                .filter(|&count| count <= MOST_RANKS)?;
            let digit = digit(graph);
            let term = graph.with(Binary::Multiply, digit, weight as i64);
            rank = graph.add(rank, term);
            Some(())
        };
    let is_free = |field: &usize| permutations.iter().all(|it| !it.fields.contains(field));
    let free = (0..packing.places.len())
        .filter(is_free)
        .map(|field| &packing.places[field]);
    let fused = fused(free);
    let mut rest: &[&BitField] = &fused.iter().collect::<Vec<_>>();
    while !rest.is_empty() {
        let together =
            Some(side_by_side(rest)).filter(|&count| may_table && count >= FEWEST_TABLED);
        let places = rest.split_off(..together.unwrap_or(1))?;
        let size =
            (places.iter()).try_fold(1u64, |size, it| size.checked_mul(it.max.checked_add(1)?));
        add_digit(&mut graph, size?, &mut |graph| match places {
            [place] => access::stored(graph, place),
            _ => {
                idioms |= Shortcut::RankTables;
                digits_by_table(graph, places)
            }
        })?;
    }
    for permutation in permutations {
        let places: Vec<&BitField> = permutation
            .fields
            .iter()
            .map(|&field| &packing.places[field])
            .collect();
        add_digit(&mut graph, factorial(places.len())?, &mut |graph| {
            let values = &permutation.values;
            let tabled = may_table.then(|| quarters::rank(graph, &places, values));
            (tabled.flatten().inspect(|_| idioms |= Shortcut::RankTables))
                .unwrap_or_else(|| cantor(graph, &places, values))
        })?;
    }
    let routine = Routine {
        graph,
        steps: vec![Step::Emit(Output::of_words(vec![(0, rank)]))],
        state_width: packing.width,
        purpose: Purpose::Rank,
        idioms,
    };
    Some((routine, count))
}

/// Joins each field that uses all its bits to the next, since they are digits already.
fn fused<'a>(places: impl Iterator<Item = &'a BitField>) -> Vec<BitField> {
    let mut fused: Vec<BitField> = Vec::new();
    for place in places.filter(|place| place.max > 0) {
        match fused.last_mut() {
            Some(last) if last.max == last.mask() && last.is_followed_by(place) => {
                last.max |= place.max << last.bits();
            }
            _ => fused.push(place.clone()),
        }
    }
    fused
}

/// How many of the first places lie side by side within the bits of one table.
fn side_by_side(places: &[&BitField]) -> usize {
    let fits = |&last: &usize| {
        (last == 0 || places[last - 1].is_followed_by(places[last]))
            && places[last].shift + places[last].bits() - places[0].shift <= TABLE_BITS
    };
    (0..places.len()).take_while(fits).count()
}

fn digits_by_table(graph: &mut Graph, places: &[&BitField]) -> NodeId {
    let digit = |place: &BitField, stored: u64| stored.min(place.max);
    by_table(graph, places, &digit, |digits| {
        let highest_first = places.iter().zip(digits).rev();
        highest_first.fold(0, |number, (place, digit)| number * (place.max + 1) + digit) as i64
    })
}

/// The place of a stored number among a permutation's values.
fn ordinal(values: &[u64], place: &BitField, stored: u64) -> u64 {
    let value = place.value(stored.min(place.max));
    (values.partition_point(|&other| other < value)).min(values.len() - 1) as u64
}

/// The Cantor expansion of a few values.
fn order_among_themselves(ordinals: &[u64]) -> i64 {
    (0..ordinals.len()).fold(0, |order, at| {
        let smaller_after = ordinals[at..].iter().filter(|&&it| it < ordinals[at]);
        order * (ordinals.len() - at) + smaller_after.count()
    }) as i64
}

fn factorial(n: usize) -> Option<u64> {
    (1..=n as u64).try_fold(1u64, u64::checked_mul)
}

/// The Cantor expansion: each place's digit is the number of smaller values after it.
/// There are at most 16 places, since there are few enough ranks.
fn cantor(graph: &mut Graph, places: &[&BitField], values: &[u64]) -> NodeId {
    let weight = |at: usize| factorial(places.len() - 1 - at).unwrap_or(0) as i64;
    let ordinal = |place: &BitField, stored: u64| ordinal(values, place, stored);
    let head = tabled_length(places.windows(2).map(|it| (it[0], it[1])), places[0]);
    let tail = tabled_length(
        places[head..].windows(2).rev().map(|it| (it[0], it[1])),
        places[0],
    )
    .min(places.len() - head);
    let tail_start = places.len() - tail;

    // The first places give their digits, and what they leave unused, by themselves.
    let from_head = |ordinals: &[u64]| {
        ordinals
            .iter()
            .enumerate()
            .fold((0, ALL_UNUSED), |(rank, unused), (at, &value)| {
                (
                    rank + weight(at) * (unused >> (4 * value) & 15) as i64,
                    unused.wrapping_sub(EACH_GREATER << (4 * value)),
                )
            })
    };
    let mut rank = by_table(graph, &places[..head], &ordinal, |it| from_head(it).0);
    let mut unused = by_table(graph, &places[..head], &ordinal, |it| {
        from_head(it).1 as i64
    });
    for (at, place) in places.iter().enumerate().take(tail_start).skip(head) {
        let value = access::field(graph, place);
        let values: Vec<i64> = values.iter().map(|&value| value as i64).collect();
        let ordinal = graph.position_among(&values, value).1;
        let shift = graph.with(Binary::Multiply, ordinal, 4);
        let counts = graph.binary(Binary::ShiftRight, unused, shift);
        let digit = graph.with(Binary::And, counts, 15);
        let (term, each_greater) = (
            graph.with(Binary::Multiply, digit, weight(at)),
            graph.constant(EACH_GREATER as i64),
        );
        let used = graph.binary(Binary::ShiftLeft, each_greater, shift);
        (rank, unused) = (graph.add(rank, term), graph.subtract(unused, used));
    }
    // The last places need only their order among themselves.
    let from_tail = by_table(
        graph,
        &places[tail_start..],
        &ordinal,
        order_among_themselves,
    );
    graph.add(rank, from_tail)
}

/// How many places, all as wide as `sample`, lie side by side within the bits of one table.
fn tabled_length<'a>(
    neighbours: impl Iterator<Item = (&'a BitField, &'a BitField)>,
    sample: &BitField,
) -> usize {
    let adjacent = 1 + neighbours
        .take_while(|(low, high)| low.is_followed_by(high))
        .count();
    adjacent.min((TABLE_BITS / sample.bits().max(1)) as usize)
}

/// A function of the ordinals in places that lie side by side.
fn by_table(
    graph: &mut Graph,
    places: &[&BitField],
    ordinal: &impl Fn(&BitField, u64) -> u64,
    function: impl Fn(&[u64]) -> i64,
) -> NodeId {
    let Some(first) = places.first() else {
        return graph.constant(function(&[]));
    };
    let bits: u32 = places.iter().map(|place| place.bits()).sum();
    let together = BitField {
        max: (1 << bits) - 1,
        values: None,
        ..**first
    };
    let mut ordinals = Vec::new();
    let entry = |all: u64| {
        ordinals.clear();
        ordinals.extend(
            places
                .iter()
                .map(|it| ordinal(it, all >> (it.shift - first.shift) & it.mask())),
        );
        function(&ordinals)
    };
    let index = access::stored(graph, &together);
    graph.look_up_in((0..=together.max).map(entry), index)
}
