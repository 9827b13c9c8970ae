//! Any collection seen as a bounded row of elements.

use crate::compile::lower::Lowerer;
use crate::compile::lower::graph::{Binary, FALSE, Interval, NodeId, TRUE, ZERO};
use crate::compile::lower::runtime_call::filled;
use crate::compile::lower::site::CallKind;
use crate::compile::lower::symbolic::{
    Class, CollectionKind, GuardedElement, ScalarKind, Symbolic,
};
use crate::lang::model::{Sequence, Type, Value};

/// Of a constant or a range. What the state holds is bounded already.
const MOST_SPELLED_OUT: u64 = 20_000;
const MOST_OF_A_VARYING_RANGE: u64 = 256;
const LARGEST_LOOKUP: u64 = 1 << 21;
/// Closing gaps, sorting and finding repeats take a number of nodes that is quadratic.
pub const MOST_FOR_QUADRATIC: usize = 64;

impl Symbolic {
    /// Whether its entries that are there come before all those that are not.
    pub fn has_no_gaps(&self) -> bool {
        match self {
            Self::Known(_) | Self::List(..) | Self::Line(_) | Self::Map(..) | Self::Range(..) => {
                true
            }
            Self::Lookup(values, _) => matches!(values[0], Value::List(_)),
            Self::Guarded(CollectionKind::Prefix | CollectionKind::Map, _) => true,
            Self::Guarded(order, entries) => {
                *order != CollectionKind::Bag && entries.iter().all(|it| it.0 == TRUE)
            }
            _ => false,
        }
    }

    /// The order of a list made of its entries.
    pub fn list_order(&self) -> CollectionKind {
        if self.has_no_gaps() {
            CollectionKind::Prefix
        } else {
            CollectionKind::List
        }
    }

    pub fn is_known_empty(&self) -> bool {
        self.as_known()
            .is_some_and(|value| value.elements().is_empty())
    }
}

impl Lowerer<'_> {
    /// At least the number of elements.
    pub(in crate::compile::lower) fn capacity(&mut self, collection: &Symbolic) -> Option<u64> {
        Some(match collection {
            Symbolic::Known(value) => value.elements().len(),
            Symbolic::Lookup(values, _) => values.iter().map(|it| it.elements().len()).max()?,
            Symbolic::List(length, items) => {
                (self.graph.range(*length).hi.max(0) as u64).min(items.base.len() as u64)
            }
            Symbolic::Map(keys, _) => keys.len(),
            Symbolic::Line(line) => self.graph.range(line.length).hi.max(0) as u64,
            Symbolic::Guarded(_, entries) => entries.len() as u64,
            Symbolic::Bits(universe, words) => {
                let possible = words
                    .iter()
                    .map(|&word| u64::from(self.graph.facts(word).ones.count_ones()));
                possible.sum::<u64>().min(universe.len())
            }
            &Symbolic::Range(first, last) => {
                Binary::Subtract.exact_range(self.graph.range(last), self.graph.range(first))?;
                let span = self.graph.subtract(last, first);
                self.graph.range(span).hi.saturating_add(1).max(0) as u64
            }
            _ => return None,
        })
    }

    /// The elements in the order of iteration.
    pub(in crate::compile::lower) fn entries(
        &mut self,
        collection: &Symbolic,
    ) -> Option<Vec<GuardedElement>> {
        let members = self.members(collection)?;
        match collection {
            Symbolic::Guarded(CollectionKind::Bag, _) if members.len() > 1 => {
                self.ascending(collection, members)
            }
            _ => Some(members),
        }
    }

    /// Like `entries`, but those of a set may come in any order and repeat.
    pub(in crate::compile::lower) fn members(
        &mut self,
        collection: &Symbolic,
    ) -> Option<Vec<GuardedElement>> {
        let capacity = self.capacity(collection)?;
        let known = |elements: Sequence| {
            (capacity <= MOST_SPELLED_OUT).then(|| {
                elements
                    .iter()
                    .map(|it| (TRUE, Symbolic::Known(it)))
                    .collect()
            })
        };
        let mut entries: Vec<GuardedElement> = match collection {
            Symbolic::Known(value) => known(value.elements())?,
            Symbolic::Map(keys, _) => known(Sequence::Set(keys))?,
            Symbolic::Guarded(CollectionKind::Map, pairs) => self.column(pairs, 0)?,
            Symbolic::Guarded(_, entries) => entries.to_vec(),
            Symbolic::Bits(universe, words) => self.bit_entries(universe, words),
            // Members that are constants make for better code, unless most are seldom there.
            Symbolic::Lookup(..)
                if self.class(collection) == Class::Set
                    && let Some(universe) = self
                        .possible_members(collection)
                        .filter(|it| it.len() <= 2 * capacity)
                    && let Some(words) = self.bits_over(collection, &universe) =>
            {
                self.bit_entries(&universe, &words)
            }
            _ => {
                let (length, items) = self.dense(collection)?;
                (items.into_iter().enumerate())
                    .map(|(at, item)| (self.graph.is_among(at, length), item))
                    .collect()
            }
        };
        entries.retain(|(guard, _)| *guard != FALSE);
        Some(entries)
    }

    /// The number of elements, and the elements in order with no gaps between them.
    pub(in crate::compile::lower) fn dense(
        &mut self,
        collection: &Symbolic,
    ) -> Option<(NodeId, Vec<Symbolic>)> {
        let capacity = self.capacity(collection)?;
        match collection {
            Symbolic::List(length, items) => {
                let mut items = self.flatten(items);
                items.truncate(capacity as usize);
                Some((*length, items))
            }
            Symbolic::Lookup(values, index) => {
                (values.len() as u64)
                    .checked_mul(capacity)
                    .filter(|&size| size <= LARGEST_LOOKUP)?;
                let length = self
                    .graph
                    .look_up_in(values.iter().map(|it| it.elements().len() as i64), *index);
                let nth =
                    |it: &Value, at| (at < it.elements().len()).then(|| it.elements().nth(at));
                let column = |at| {
                    filled(
                        values
                            .iter()
                            .map(|it| nth(it, at).unwrap_or_default())
                            .collect(),
                    )
                };
                Some((
                    length,
                    (0..capacity)
                        .map(|at| self.one_of(&column(at), *index))
                        .collect(),
                ))
            }
            &Symbolic::Range(first, last) if capacity <= MOST_OF_A_VARYING_RANGE => {
                let span = self.graph.subtract(last, first);
                let length = self.graph.with(Binary::Add, span, 1);
                let member = |at| {
                    let number = self.graph.with(Binary::Add, first, at);
                    self.scalar_form(ScalarKind::Int, number)
                };
                let members = (0..capacity as i64).map(member).collect();
                Some((self.graph.with(Binary::Max, length, 0), members))
            }
            Symbolic::Line(line) if capacity <= MOST_OF_A_VARYING_RANGE => {
                let cell = |at| {
                    let at = self.graph.constant(at);
                    self.along(line, at).form
                };
                Some((line.length, (0..capacity as i64).map(cell).collect()))
            }
            Symbolic::Range(..) | Symbolic::Line(_) => None,
            _ => {
                let entries = self.entries(collection)?;
                if !collection.has_no_gaps() {
                    return self.close_gaps(&entries);
                }
                let (guards, items): (Vec<_>, _) = entries.into_iter().unzip();
                Some((self.graph.fold(Binary::Add, ZERO, guards), items))
            }
        }
    }

    fn close_gaps(&mut self, entries: &[GuardedElement]) -> Option<(NodeId, Vec<Symbolic>)> {
        if entries.iter().filter(|(guard, _)| *guard != TRUE).count() > MOST_FOR_QUADRATIC {
            return None;
        }
        let (mut length, mut items) = (ZERO, vec![Symbolic::Absent; entries.len()]);
        // An entry that is not there is written too, and the next takes its place.
        for (guard, element) in entries {
            for place in self.graph.range(length).values() {
                let is_next = self.graph.with(Binary::Equal, length, place);
                items[place as usize] = self.choose_form(is_next, element, &items[place as usize]);
            }
            length = self.graph.add(length, *guard);
        }
        Some((length, items))
    }

    fn ascending(
        &mut self,
        bag: &Symbolic,
        members: Vec<GuardedElement>,
    ) -> Option<Vec<GuardedElement>> {
        let possible = self.possible_members(bag);
        let has_few_values =
            |set: &crate::lang::model::Set| set.len() <= (members.len() * members.len()) as u64;
        if let Some(universe) =
            possible.filter(|it| has_few_values(it) || members.len() > MOST_FOR_QUADRATIC)
            && let Some(words) = self.bits_over(bag, &universe)
        {
            return Some(self.bit_entries(&universe, &words));
        }
        let mut sorted = self.sort(members)?;
        for at in (1..sorted.len()).rev() {
            let is_repeat = self.equal(&sorted[at].1, &sorted[at - 1].1);
            sorted[at].0 = self.graph.and_not(sorted[at].0, is_repeat);
        }
        Some(sorted)
    }

    /// Those that are there come first, ascending.
    pub(super) fn sort(&mut self, mut entries: Vec<GuardedElement>) -> Option<Vec<GuardedElement>> {
        if entries.len() > MOST_FOR_QUADRATIC {
            return None;
        }
        for (low, high) in sorting_network(entries.len()) {
            let ((has_a, a), (has_b, b)) = (entries[low].clone(), entries[high].clone());
            let precedes = self.precedes(&b, &a);
            let beats = self.graph.implies(has_a, precedes);
            let trades = self.graph.and(has_b, beats);
            entries[low] = (
                self.graph.or(has_a, has_b),
                self.choose_form(trades, &b, &a),
            );
            entries[high] = (
                self.graph.and(has_a, has_b),
                self.choose_form(trades, &a, &b),
            );
        }
        Some(entries)
    }

    /// A move's arguments: a repeated value counts once.
    pub(in crate::compile::lower) fn without_repeats(
        &mut self,
        collection: &Symbolic,
        ty: &Type,
    ) -> Symbolic {
        let operands = std::slice::from_ref(collection);
        if !matches!(ty, Type::List(_)) || *collection == Symbolic::Absent {
            return collection.clone();
        }
        if let Some(tabulated) = self.tabulate_one_root(&CallKind::WithoutRepeats, operands) {
            return tabulated.form;
        }
        let entries = self.entries(collection);
        match entries.filter(|it| it.len() <= MOST_FOR_QUADRATIC || are_distinct_constants(it)) {
            Some(entries) => {
                Symbolic::Guarded(CollectionKind::List, self.first_occurrences(entries).into())
            }
            None => {
                self.call_runtime(CallKind::WithoutRepeats, operands, ty)
                    .form
            }
        }
    }

    pub(super) fn first_occurrences(
        &mut self,
        mut entries: Vec<GuardedElement>,
    ) -> Vec<GuardedElement> {
        if are_distinct_constants(&entries) {
            return entries;
        }
        for later in (1..entries.len()).rev() {
            for earlier in 0..later {
                let is_same = self.equal(&entries[earlier].1, &entries[later].1);
                let is_repeat = self.graph.and(entries[earlier].0, is_same);
                entries[later].0 = self.graph.and_not(entries[later].0, is_repeat);
            }
        }
        entries
    }

    /// Lays constant collections end to end. Gives that, and the start and length of the one at `index`.
    pub(in crate::compile::lower) fn end_to_end(
        &mut self,
        collections: &[Value],
        index: NodeId,
        view: fn(&Value) -> Sequence<'_>,
    ) -> Option<(Vec<Value>, NodeId, NodeId)> {
        let lengths = collections.iter().map(|it| view(it).len());
        if lengths.clone().fold(0, u64::saturating_add) > crate::lang::model::MAX_ELEMENTS {
            return None;
        }
        let index = self
            .graph
            .clamp(index, Interval::indices(collections.len()));
        let starts = lengths.clone().scan(0, |next, length| {
            Some(std::mem::replace(next, *next + length as i64))
        });
        let start = self.graph.look_up_in(starts, index);
        let length = self
            .graph
            .look_up_in(lengths.map(|length| length as i64), index);
        Some((
            collections.iter().flat_map(|it| view(it).iter()).collect(),
            start,
            length,
        ))
    }
}

pub fn are_distinct_constants(entries: &[GuardedElement]) -> bool {
    let mut met = rustc_hash::FxHashSet::default();
    (entries.iter()).all(|(_, element)| element.as_known().is_some_and(|value| met.insert(value)))
}

/// The pairs of places to put in order, one after another, to sort `count` things: Batcher's
/// merge exchange.
pub fn sorting_network(count: usize) -> Vec<(usize, usize)> {
    let halvings =
        |from: usize| std::iter::successors(Some(from), |n| Some(n / 2)).take_while(|&n| n > 0);
    let half = count.next_power_of_two() / 2;
    let mut pairs = Vec::new();
    for bit in halvings(half) {
        let merges = halvings(half)
            .take_while(|&span| span > bit)
            .map(|span| (span - bit, bit));
        for (distance, wanted) in std::iter::once((bit, 0)).chain(merges) {
            let lows = (0..count.saturating_sub(distance)).filter(|low| low & bit == wanted);
            pairs.extend(lows.map(|low| (low, low + distance)));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    /// A network that sorts every row of zeros and ones sorts everything.
    #[test]
    fn the_network_sorts_every_row_of_bits() {
        for count in 0..=13 {
            let network = super::sorting_network(count);
            for bits in 0..1u32 << count {
                let mut row: Vec<u32> = (0..count).map(|at| bits >> at & 1).collect();
                for &(low, high) in &network {
                    if row[low] > row[high] {
                        row.swap(low, high);
                    }
                }
                assert!(row.is_sorted(), "{bits:b} of {count}");
            }
        }
    }
}
