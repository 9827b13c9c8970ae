//! One ground rule, and the ways to read it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Slots, Values};

/// The states whose listed slots each hold one of the values listed. The slots ascend.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region(pub Vec<(usize, Values)>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    To(u32),
    From {
        source: usize,
        /// By the source's value. Only the entries that the rule allows mean anything.
        table: Arc<[u32]>,
        /// Whether the value means the same afterwards.
        is_copy: bool,
    },
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub region: Region,
    /// By slot, ascending.
    pub changes: Vec<(usize, Change)>,
    /// The least that it costs.
    pub cost: u64,
    /// Whether the move is legal all over the region, and every change is known.
    pub is_exact: bool,
}

/// The part of a rule that one slot's old value decides, or that is the same in every state.
pub struct Strand<'a> {
    /// What the slot may hold.
    pub cases: &'a [u32],
    overwritten: Option<usize>,
    changes: Vec<(usize, &'a Change)>,
}

impl Region {
    pub fn allowed<'a>(&'a self, slot: usize, slots: &'a Slots) -> &'a Values {
        match self.0.binary_search_by_key(&slot, |it| it.0) {
            Ok(at) => &self.0[at].1,
            Err(_) => slots.values(slot),
        }
    }

    pub fn allows(&self, slot: usize, value: u32, slots: &Slots) -> bool {
        self.allowed(slot, slots).binary_search(&value).is_ok()
    }

    pub fn pinned(&self, slot: usize, slots: &Slots) -> Option<u32> {
        match self.allowed(slot, slots)[..] {
            [value] => Some(value),
            _ => None,
        }
    }

    pub fn includes(&self, inner: &Self, slots: &Slots) -> bool {
        self.0.iter().all(|(slot, values)| {
            let mut inner = inner.allowed(*slot, slots).iter();
            inner.all(|value| values.binary_search(value).is_ok())
        })
    }

    /// How many states it holds.
    pub fn size(&self, slots: &Slots) -> u64 {
        let choices = |slot| match slots.is_wide(slot) {
            true => u64::MAX,
            false => self.allowed(slot, slots).len() as u64,
        };
        (0..slots.len()).map(choices).fold(1, u64::saturating_mul)
    }

    /// Appends all its states, which must be few.
    pub fn list(&self, slots: &Slots, states: &mut Vec<u64>) {
        let first = states.len();
        states.resize(first + slots.width, 0);
        for slot in 0..slots.len() {
            let allowed = self.allowed(slot, slots).iter().copied();
            slots.multiply(states, first, slot, allowed);
        }
    }
}

impl Slots {
    /// Replaces the states from word `first` on with a copy of them for each value of a slot.
    pub fn multiply(
        &self,
        states: &mut Vec<u64>,
        first: usize,
        slot: usize,
        values: impl Iterator<Item = u32>,
    ) {
        let (originals, mut end) = (first..states.len(), first);
        for value in values {
            if end > first {
                states.extend_from_within(originals.clone());
            }
            for state in states[end..].chunks_mut(self.width) {
                self.places[slot].write(state, value.into());
            }
            end = states.len();
        }
        states.truncate(end);
    }
}

impl Change {
    /// The new value, given the source's old one.
    pub fn given(&self, old: u32) -> Option<u32> {
        match self {
            Self::To(value) => Some(*value),
            Self::From { table, .. } => Some(table[old as usize]),
            Self::Unknown => None,
        }
    }

    pub fn source(&self) -> Option<usize> {
        match self {
            Self::From { source, .. } => Some(*source),
            _ => None,
        }
    }

    pub fn copied(&self) -> Option<usize> {
        self.source()
            .filter(|_| matches!(self, Self::From { is_copy: true, .. }))
    }
}

impl Rule {
    pub fn change(&self, slot: usize) -> Option<&Change> {
        let at = self.changes.binary_search_by_key(&slot, |it| it.0).ok()?;
        Some(&self.changes[at].1)
    }

    /// The changes to some slots, which ascend.
    pub fn changes_among<'a>(
        &'a self,
        group: &'a [usize],
    ) -> impl Iterator<Item = (usize, &'a Change)> {
        let changes = self.changes.iter().map(|(slot, change)| (*slot, change));
        changes.filter(|(slot, _)| group.binary_search(slot).is_ok())
    }

    /// The values that a slot may hold afterwards.
    pub fn leaves(&self, slot: usize, slots: &Slots) -> Values {
        match self.change(slot) {
            None => Arc::clone(self.region.allowed(slot, slots)),
            Some(Change::Unknown) => Arc::clone(slots.values(slot)),
            Some(Change::To(value)) => [*value].into(),
            Some(Change::From { source, table, .. }) => {
                let allowed = self.region.allowed(*source, slots).iter();
                let mut values: Vec<u32> = allowed.map(|&old| table[old as usize]).collect();
                values.sort_unstable();
                values.dedup();
                values.into()
            }
        }
    }

    /// A region that holds every state which the rule leads to.
    pub fn image(&self, slots: &Slots) -> Region {
        let mut named: Vec<usize> = self.region.0.iter().map(|it| it.0).collect();
        named.extend(self.changes.iter().map(|it| it.0));
        named.sort_unstable();
        named.dedup();
        let left = named.into_iter().map(|it| (it, self.leaves(it, slots)));
        Region(
            left.filter(|(slot, values)| values.len() < slots.values(*slot).len())
                .collect(),
        )
    }

    /// Each move of a value from slot to slot, if the rule only rearranges those of a group.
    pub fn rearrangement(&self, group: &[usize], slots: &Slots) -> Option<Vec<(usize, usize)>> {
        let mut unused: Vec<usize> = self.changes_among(group).map(|it| it.0).collect();
        let find_source = |(slot, change): (usize, &Change)| {
            let is_source = |&old: &usize| match (change, self.region.pinned(old, slots)) {
                (Change::To(value), Some(held)) => {
                    slots.meaning(old, held) == slots.meaning(slot, *value)
                }
                _ => change.copied() == Some(old),
            };
            let at = unused.iter().position(is_source)?;
            Some((unused.swap_remove(at), slot))
        };
        self.changes_among(group).map(find_source).collect()
    }

    /// Its parts, which vary independently of each other. Unknown changes are left out.
    pub fn strands<'a>(&'a self, slots: &'a Slots) -> Vec<Strand<'a>> {
        let mut by_source: BTreeMap<Option<usize>, Vec<(usize, &Change)>> = BTreeMap::new();
        for (slot, change) in self.changes.iter().filter(|it| it.1 != Change::Unknown) {
            by_source.entry(Some(*slot)).or_default();
            let decided = by_source.entry(change.source()).or_default();
            decided.push((*slot, change));
        }
        let strand = |(source, changes): (Option<usize>, _)| Strand {
            cases: source.map_or(&[0], |source| self.region.allowed(source, slots)),
            overwritten: source.filter(|&source| self.change(source).is_some()),
            changes,
        };
        by_source.into_iter().map(strand).collect()
    }
}

impl Strand<'_> {
    /// Each slot and value that the rule takes away (-1) or brings in (1), in one of the cases.
    pub fn exchanges(&self, case: u32) -> impl Iterator<Item = (usize, u32, i64)> {
        let brought = (self.changes.iter())
            .filter_map(move |(slot, change)| Some((*slot, change.given(case)?, 1)));
        brought.chain(self.overwritten.map(|slot| (slot, case, -1)))
    }
}
