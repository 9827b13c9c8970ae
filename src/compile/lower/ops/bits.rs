//! Sets as rows of bits over a constant universe.

use std::collections::{BTreeMap, BTreeSet};

use crate::compile::lower::Lowerer;
use crate::compile::lower::graph::{Binary, FALSE, Interval, NodeId, ONE, Unary, ZERO};
use crate::compile::lower::runtime_call::LARGEST_PRODUCT;
use crate::compile::lower::symbolic::{
    Class, CollectionKind, Compound, GuardedElement, ScalarKind, Symbolic,
};
use crate::lang::model::{Sequence, Set, Value};

/// Unless a set is held as bits already.
const LARGEST_UNIVERSE: u64 = 1024;
const LARGEST_LOOKUP: usize = 1 << 21;

impl Symbolic {
    /// Whether a test of a bit is cheaper than going through its members.
    pub fn prefers_bits(&self) -> bool {
        match self {
            Self::Bits(..) | Self::Lookup(..) => true,
            Self::Guarded(CollectionKind::Map, _) => false,
            Self::Guarded(_, entries) => {
                entries.len() > 8 && entries.iter().all(|it| it.1.as_known().is_some())
            }
            _ => false,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn bits(&mut self, collection: &Symbolic) -> Option<(Set, Vec<NodeId>)> {
        let universe = self.shared_universe(std::slice::from_ref(collection))?;
        let words = self.bits_over(collection, &universe)?;
        Some((universe, words))
    }

    /// A universe that holds all the members of all the collections. Sets of cells share the board.
    pub(in crate::compile::lower) fn shared_universe(
        &mut self,
        collections: &[Symbolic],
    ) -> Option<Set> {
        let held = |form: &Symbolic| match form {
            Symbolic::Bits(universe, _) => Some(universe.clone()),
            _ => None,
        };
        let largest_held = collections.iter().filter_map(held).max_by_key(Set::len);
        let is_board = |set: &Set| matches!(set.iter().next(), Some(Value::Cell(_)));
        if let Some(board) = largest_held
            .as_ref()
            .filter(|it| is_board(it) && it.len() == self.the_board().cell_count())
        {
            return Some(board.clone());
        }
        let mut universe = largest_held.unwrap_or_default();
        for collection in collections.iter().filter(|form| **form != Symbolic::Absent) {
            let possible = self.possible_members(collection)?;
            if !possible.is_subset(&universe) {
                let size = universe.len().saturating_add(possible.len());
                (size <= 2 * LARGEST_UNIVERSE).then_some(())?;
                universe = universe.iter().chain(possible.iter()).collect();
            }
        }
        let is_held = collections.iter().filter_map(held).any(|it| it == universe);
        match self.board {
            Some(board) if !is_held && is_board(&universe) && board.cell_count() <= 256 => {
                Some(Set::board(board))
            }
            _ => Some(universe),
        }
    }

    pub(super) fn possible_members(&mut self, collection: &Symbolic) -> Option<Set> {
        let mut possible = BTreeSet::new();
        let mut add = |values: Sequence| {
            (values.len() <= LARGEST_UNIVERSE).then(|| possible.extend(values.iter()))?;
            (possible.len() as u64 <= LARGEST_UNIVERSE).then_some(())
        };
        match collection {
            Symbolic::Bits(universe, _) | Symbolic::Known(Value::Set(universe)) => {
                return Some(universe.clone());
            }
            Symbolic::Known(value) => add(value.elements())?,
            Symbolic::Lookup(values, _) => {
                values.iter().try_for_each(|value| add(value.elements()))?
            }
            &Symbolic::Range(first, last) => {
                return Some(Set::range(
                    self.graph.range(first).lo,
                    self.graph.range(last).hi,
                ));
            }
            _ => {
                for (_, member) in self.members(collection)? {
                    if matches!(
                        self.class(&member),
                        Class::Scalar(ScalarKind::Cell) | Class::Parts(Compound::Cell)
                    ) && member.as_known().is_none()
                    {
                        return self.board.map(Set::board);
                    }
                    let member = [member];
                    let cases = self.cases(&member, LARGEST_PRODUCT)?;
                    let values = (0..cases.count)
                        .filter_map(|case| self.values_in_case(&member, &cases, case));
                    add(Sequence::Set(&values.flatten().collect()))?;
                }
            }
        }
        Some(Set::ascending(possible))
    }

    /// The bits of those members that are in the universe.
    pub(in crate::compile::lower) fn bits_over(
        &mut self,
        collection: &Symbolic,
        universe: &Set,
    ) -> Option<Vec<NodeId>> {
        let width = universe.len().div_ceil(64) as usize;
        match collection {
            Symbolic::Bits(own, words) if own == universe => Some(words.to_vec()),
            Symbolic::Bits(own, words) => {
                Some(self.moved_bits(words, own, universe, |member| Some(member.clone())))
            }
            Symbolic::Known(value) => Some(
                known_bits(value, universe)
                    .into_iter()
                    .map(|it| self.graph.constant(it))
                    .collect(),
            ),
            Symbolic::Lookup(values, index) if values.len() * width <= LARGEST_LOOKUP => {
                let rows: Vec<Vec<i64>> = values
                    .iter()
                    .map(|value| known_bits(value, universe))
                    .collect();
                Some(
                    (0..width)
                        .map(|word| {
                            self.graph
                                .look_up_in(rows.iter().map(|row| row[word]), *index)
                        })
                        .collect(),
                )
            }
            Symbolic::Range(..) if universe.len() <= LARGEST_UNIVERSE => {
                let entry = |member| {
                    let member = Symbolic::Known(member);
                    Some((self.contains(collection, &member)?, member))
                };
                let entries = universe.iter().map(entry).collect::<Option<_>>()?;
                Some(self.bits_of_entries(entries, universe))
            }
            _ => {
                let members = self.members(collection)?;
                Some(self.bits_of_entries(members, universe))
            }
        }
    }

    fn bits_of_entries(&mut self, entries: Vec<GuardedElement>, universe: &Set) -> Vec<NodeId> {
        let mut words = vec![ZERO; universe.len().div_ceil(64) as usize];
        for (guard, member) in entries {
            let (found, position) = match member.as_known().map(|value| universe.position(value)) {
                Some(position) => (
                    if position.is_some() { ONE } else { FALSE },
                    self.graph.constant(position.unwrap_or(0) as i64),
                ),
                None => self.position_in(universe, &member),
            };
            let graph = &mut self.graph;
            let position = graph.clamp(position, Interval::indices(universe.len() as usize));
            let (is_there, place) = (
                graph.and(guard, found),
                graph.with(Binary::And, position, 63),
            );
            let bit = graph.binary(Binary::ShiftLeft, is_there, place);
            let word = graph.with(Binary::ShiftRight, position, 6);
            for index in graph.range(word).values().filter(|_| bit != ZERO) {
                let is_this_word = graph.with(Binary::Equal, word, index);
                let bit = graph.select(is_this_word, bit, ZERO);
                words[index as usize] = graph.or(words[index as usize], bit);
            }
        }
        words
    }

    /// Moves each member's bit to that of its image, with one shift for all that go equally far.
    pub(super) fn moved_bits(
        &mut self,
        words: &[NodeId],
        from: &Set,
        to: &Set,
        image: impl Fn(&Value) -> Option<Value>,
    ) -> Vec<NodeId> {
        let mut masks: BTreeMap<(usize, usize, i64), i64> = BTreeMap::new();
        for (source, member) in from.iter().enumerate() {
            if let Some(target) = image(&member).and_then(|it| to.position(&it)) {
                let distance = (target % 64) as i64 - (source % 64) as i64;
                *masks
                    .entry((target as usize / 64, source / 64, distance))
                    .or_default() |= 1 << (source % 64);
            }
        }
        let mut moved = vec![ZERO; to.len().div_ceil(64) as usize];
        for ((target, source, distance), mask) in masks {
            let direction = if distance < 0 {
                Binary::ShiftRight
            } else {
                Binary::ShiftLeft
            };
            let chosen = self.graph.with(Binary::And, words[source], mask);
            let shifted = self.graph.with(direction, chosen, distance.abs());
            moved[target] = self.graph.or(moved[target], shifted);
        }
        moved
    }

    pub(super) fn bit_entries(&mut self, universe: &Set, words: &[NodeId]) -> Vec<GuardedElement> {
        let entry = |(position, member)| {
            let position = self.graph.constant(position);
            Some((self.bit(words, position), Symbolic::Known(member)))
                .filter(|(guard, _)| *guard != FALSE)
        };
        (0..).zip(universe.iter()).filter_map(entry).collect()
    }

    /// The word that holds a position, shifted so that its bit is the lowest.
    pub(in crate::compile::lower) fn bits_from(
        &mut self,
        words: &[NodeId],
        position: NodeId,
    ) -> NodeId {
        let word = self.graph.with(Binary::ShiftRight, position, 6);
        let word = match self.graph.as_constant(word) {
            _ if words.is_empty() => ZERO,
            Some(at) => words[(at as usize).min(words.len() - 1)],
            None => self.graph.pick(words, word),
        };
        let place = match self.graph.as_constant(position) {
            Some(position) => self.graph.constant(position & 63),
            None => position,
        };
        self.graph.binary(Binary::ShiftRight, word, place)
    }

    pub(super) fn bit(&mut self, words: &[NodeId], position: NodeId) -> NodeId {
        let from_there = self.bits_from(words, position);
        self.graph.and(from_there, ONE)
    }

    pub(in crate::compile::lower) fn count_bits(&mut self, words: &[NodeId]) -> NodeId {
        let counts: Vec<NodeId> = words
            .iter()
            .map(|&word| self.graph.unary(Unary::CountOnes, word))
            .collect();
        self.graph.fold(Binary::Add, ZERO, counts)
    }

    pub(super) fn first_bit(&mut self, words: &[NodeId]) -> NodeId {
        let mut first = None;
        for (index, &word) in words.iter().enumerate().rev() {
            let zeros = self.graph.unary(Unary::TrailingZeros, word);
            let (here, is_empty) = (
                self.graph.with(Binary::Add, zeros, 64 * index as i64),
                self.graph.equal(word, ZERO),
            );
            first = Some(first.map_or(here, |later| self.graph.select(is_empty, later, here)));
        }
        first.unwrap_or(ZERO)
    }
}

fn known_bits(collection: &Value, universe: &Set) -> Vec<i64> {
    let mut words = vec![0; universe.len().div_ceil(64) as usize];
    let mut set = |position: u64| words[position as usize / 64] |= 1 << (position % 64);
    match collection.elements() {
        Sequence::Set(members) if members.len() > universe.len() => {
            (0..universe.len())
                .filter(|&at| members.contains(&universe.nth(at)))
                .for_each(set);
        }
        elements => elements
            .iter()
            .filter_map(|it| universe.position(&it))
            .for_each(&mut set),
    }
    words
}
