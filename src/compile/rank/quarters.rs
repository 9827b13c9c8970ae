//! The rank of a permutation of nine to twelve values, by a few small tables.
//!
//! A permutation is the order within each quarter of its places, and a *dealing*: two bits for
//! each value, which name the quarter that it is in. A dealing is ranked by its two halves.
//!
//! The even permutations come before the odd. Where each move is a swap, a layer of the search
//! has only one kind, and so touches only half of a bit array.

use rustc_hash::FxHashMap;

use super::{TABLE_BITS, by_table, factorial, order_among_themselves};
use crate::compile::layout::BitField;
use crate::compile::lower::graph::{Binary, Graph, NodeId, ZERO};

/// A shorter permutation takes the Cantor expansion only two look-ups.
const FEWEST_PLACES: usize = 9;

/// The lowest bits of the tables' entries add up the parities of the six parts.
const PARITY_BITS: i64 = 3;

/// How many values each quarter gets.
type Hands = [usize; 4];

/// Unless the quarters do not each fit a table.
pub fn rank(graph: &mut Graph, places: &[&BitField], values: &[u64]) -> Option<NodeId> {
    let end = |quarter: usize| (places.len() * quarter).div_ceil(4);
    let quarters = [0, 1, 2, 3].map(|quarter| &places[end(quarter)..end(quarter + 1)]);
    let fits = |quarter: &&[&BitField]| {
        quarter.windows(2).all(|it| it[0].is_followed_by(it[1]))
            && quarter.iter().map(|place| place.bits()).sum::<u32>() <= TABLE_BITS
    };
    if places.len() < FEWEST_PLACES || !quarters.iter().all(fits) {
        return None;
    }
    let ordinal = |place: &BitField, stored| super::ordinal(values, place, stored);
    let mut dealing = ZERO;
    for (number, quarter) in (0..).zip(quarters).skip(1) {
        let held = by_table(graph, quarter, &ordinal, |ordinals| {
            ordinals
                .iter()
                .fold(0, |held, value| held | 1 << (2 * value))
        });
        let named = graph.with(Binary::Multiply, held, number);
        dealing = graph.add(dealing, named);
    }
    let (mut sum, mut weight) = (ZERO, 1);
    for (number, quarter) in quarters.into_iter().enumerate() {
        // The parity tells neighbouring orders of the first quarter apart.
        let alike = if number == 0 { 2 } else { 1 };
        let order = by_table(graph, quarter, &ordinal, |ordinals| {
            entry(
                order_among_themselves(ordinals) / alike * weight,
                inversions(ordinals),
            )
        });
        sum = graph.add(sum, order);
        weight *= orders(quarter.len()) / alike;
    }
    let dealt = rank_of_dealing(graph, dealing, quarters.map(<[_]>::len), weight);
    let sum = graph.add(sum, dealt);
    let is_odd = graph.with(Binary::And, sum, 1);
    let before = graph.with(Binary::Multiply, is_odd, orders(places.len()) / 2);
    let among_alike = graph.with(Binary::ShiftRight, sum, PARITY_BITS);
    Some(graph.add(before, among_alike))
}

fn entry(part_of_rank: i64, inversions: usize) -> i64 {
    part_of_rank << PARITY_BITS | (inversions % 2) as i64
}

/// The pairs that are out of order.
fn inversions(row: &[u64]) -> usize {
    let smaller_after = |at: usize| row[at..].iter().filter(|&&it| it < row[at]).count();
    (0..row.len()).map(smaller_after).sum()
}

/// The high half says what is left for the low one, and so how many ranks to leave for it.
fn rank_of_dealing(graph: &mut Graph, dealing: NodeId, hands: Hands, weight: i64) -> NodeId {
    let count: usize = hands.iter().sum();
    let (low_count, high_count) = (count / 2, count - count / 2);
    let mut next = 0;
    let starts = (0..1 << (2 * high_count)).map(|high| {
        let row = &quarters_in(high)[..high_count];
        let Some(left) = left_after(hands, hands_in(row)) else {
            return 0;
        };
        let lower_and_later = |&quarter: &u64| left[quarter as usize + 1..].iter().sum::<usize>();
        let across: usize = row.iter().map(lower_and_later).sum();
        let start = next;
        next += dealings(left);
        entry(start * weight, inversions(row) + across)
    });
    let high = graph.with(Binary::ShiftRight, dealing, 2 * low_count as i64);
    let start = graph.look_up_in(starts, high);

    let mut met = FxHashMap::<Hands, i64>::default();
    let offsets = (0..1 << (2 * low_count)).map(|low| {
        let row = &quarters_in(low)[..low_count];
        let alike = met.entry(hands_in(row)).or_default();
        entry(
            std::mem::replace(alike, *alike + 1) * weight,
            inversions(row),
        )
    });
    let low = graph.with(Binary::And, dealing, (1 << (2 * low_count)) - 1);
    let offset = graph.look_up_in(offsets, low);
    graph.add(start, offset)
}

/// The quarter of each value in half a dealing.
fn quarters_in(half: u64) -> [u64; 6] {
    std::array::from_fn(|value| half >> (2 * value) & 3)
}

fn hands_in(row: &[u64]) -> Hands {
    let mut hands = [0; 4];
    row.iter().for_each(|&quarter| hands[quarter as usize] += 1);
    hands
}

fn left_after(mut hands: Hands, dealt: Hands) -> Option<Hands> {
    for (hand, dealt) in hands.iter_mut().zip(dealt) {
        *hand = hand.checked_sub(dealt)?;
    }
    Some(hands)
}

/// The ways to deal such hands.
fn dealings(hands: Hands) -> i64 {
    orders(hands.iter().sum()) / hands.map(orders).iter().product::<i64>()
}

fn orders(count: usize) -> i64 {
    factorial(count).expect("there are few places") as i64
}
