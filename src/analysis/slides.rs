//! Puzzles whose every move swaps one *pivot* value with a neighbour, among values that all differ.

use super::ground::{Change, Ground, Rule, Slots};
use super::invariants::inversions;

/// Five bits for each fit in two words.
const MOST_PLACES: usize = 25;
/// From this size on, the theorem in `Slides::can_solve` has no exception.
const FEWEST_PLACES: usize = 8;

/// A *place* is a position among the slots that hold the values. A value goes by the place that
/// the goal wants it in, so one `Slides` serves all goals that leave the pivot in the same place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slides {
    /// For each place of the pivot, where each of its moves takes it, in move order.
    pub neighbours: Vec<Vec<usize>>,
    pub pivot: usize,
}

/// How to read a state as an arrangement.
#[derive(Clone, Debug)]
pub struct Tray {
    pub group: Vec<usize>,
    /// For each place, what the goal wants there.
    pub wanted: Vec<u64>,
}

/// The other slots, which must follow from where the pivot is.
type OtherSlots = Vec<(usize, u32)>;

pub fn slides(
    moves: &Ground,
    goal: &Ground,
    starts: &[u64],
    slots: &Slots,
) -> Option<(Slides, Tray)> {
    let [case] = &goal.rules[..] else {
        return None;
    };
    let group = slots.by_variable().into_iter().max_by_key(Vec::len)?;
    let fits = (FEWEST_PLACES..=MOST_PLACES).contains(&group.len())
        && case.is_exact
        && (0..slots.len()).all(|slot| !slots.is_wide(slot));
    let wanted = |&slot: &usize| Some(slots.meaning(slot, case.region.pinned(slot, slots)?));
    let wanted = fits.then(|| group.iter().map(wanted).collect::<Option<_>>())??;
    let tray = Tray { group, wanted };
    let first = starts.get(..slots.width)?;
    tray.arrangement(first, slots)?;
    (0..tray.group.len()).find_map(|pivot| {
        let (slides, extras) = tray.explore(pivot, first, moves, slots)?;
        let is_covered = |start: &[u64]| {
            let place = tray
                .arrangement(start, slots)?
                .iter()
                .position(|&it| it == pivot)?;
            Some(extras[place] == tray.extras(start, slots))
        };
        let holds = (extras[pivot].iter()).all(|it| case.region.allows(it.0, it.1, slots))
            && starts
                .chunks(slots.width)
                .all(|start| is_covered(start) == Some(true))
            && slides.is_well_connected();
        holds.then(|| (slides, tray.clone()))
    })
}

impl Tray {
    /// For each place, the value there, if the state has each of the goal's once.
    pub fn arrangement(&self, state: &[u64], slots: &Slots) -> Option<Vec<usize>> {
        let home = |&slot: &usize| {
            let meaning = slots.meaning(slot, slots.read(slot, state));
            self.wanted.iter().position(|&it| it == meaning)
        };
        let homes: Vec<usize> = self.group.iter().map(home).collect::<Option<_>>()?;
        (0..homes.len())
            .all(|it| homes.contains(&it))
            .then_some(homes)
    }

    fn extras(&self, state: &[u64], slots: &Slots) -> OtherSlots {
        let others = (0..slots.len()).filter(|slot| !self.group.contains(slot));
        others.map(|slot| (slot, slots.read(slot, state))).collect()
    }

    /// Follows the pivot wherever it can go from a start.
    fn explore(
        &self,
        pivot: usize,
        start: &[u64],
        moves: &Ground,
        slots: &Slots,
    ) -> Option<(Slides, Vec<OtherSlots>)> {
        let first = self
            .arrangement(start, slots)?
            .iter()
            .position(|&it| it == pivot)?;
        let mut extras: Vec<Option<OtherSlots>> = vec![None; self.group.len()];
        extras[first] = Some(self.extras(start, slots));
        let (mut neighbours, mut waiting) = (vec![Vec::new(); self.group.len()], vec![first]);
        while let Some(place) = waiting.pop() {
            let here = extras[place].clone()?;
            for rule in &moves.rules {
                if !self.applies(rule, pivot, place, &here, slots)? {
                    continue;
                }
                let next = self.swapped_by(rule, pivot, place, slots)?;
                let there = after(rule, &here)?;
                waiting.extend(extras[next].is_none().then_some(next));
                (*extras[next].get_or_insert_with(|| there.clone()) == there).then_some(())?;
                neighbours[place].push(next);
            }
        }
        let extras = extras.into_iter().collect::<Option<_>>()?;
        Some((Slides { neighbours, pivot }, extras))
    }

    /// Whether a rule applies with the pivot in a place. Fails if that depends on more.
    fn applies(
        &self,
        rule: &Rule,
        pivot: usize,
        place: usize,
        extras: &OtherSlots,
        slots: &Slots,
    ) -> Option<bool> {
        let mut is_certain = rule.is_exact;
        for (slot, allowed) in &rule.region.0 {
            let Some(at) = self.group.iter().position(|it| it == slot) else {
                match extras
                    .iter()
                    .any(|it| it.0 == *slot && allowed.contains(&it.1))
                {
                    true => continue,
                    false => return Some(false),
                }
            };
            let possible = (0..self.group.len()).filter(|&value| (value == pivot) == (at == place));
            let is_allowed = |value: usize| {
                slots
                    .stored(*slot, self.wanted[value])
                    .is_some_and(|it| allowed.contains(&it))
            };
            if !possible.clone().any(is_allowed) {
                return Some(false);
            }
            is_certain &= possible.clone().all(is_allowed);
        }
        is_certain.then_some(true)
    }

    /// The place that a rule swaps the pivot's with, if that is all it does to the values.
    fn swapped_by(&self, rule: &Rule, pivot: usize, place: usize, slots: &Slots) -> Option<usize> {
        let slot = self.group[place];
        let other = rule.change(slot)?.copied()?;
        let takes_pivot = match rule.change(other)? {
            Change::To(value) => slots.meaning(other, *value) == self.wanted[pivot],
            change => change.copied() == Some(slot),
        };
        let is_all = takes_pivot && rule.changes_among(&self.group).count() == 2;
        self.group.iter().position(|&it| is_all && it == other)
    }
}

fn after(rule: &Rule, extras: &OtherSlots) -> Option<OtherSlots> {
    let held = |source: usize| Some(extras.iter().find(|it| it.0 == source)?.1);
    let next = |&(slot, old): &(usize, u32)| match rule.change(slot) {
        None => Some((slot, old)),
        Some(change) => Some((slot, change.given(change.source().map_or(Some(0), held)?)?)),
    };
    extras.iter().map(next).collect()
}

impl Slides {
    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    /// The fewest moves from one place to each, never passing `avoided`.
    pub fn distances(&self, from: usize, avoided: Option<usize>) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.len()];
        let mut waiting = std::collections::VecDeque::from([(from, 0)]);
        while let Some((place, distance)) = waiting.pop_front() {
            if distances[place].is_none() && avoided != Some(place) {
                distances[place] = Some(distance);
                waiting.extend(self.neighbours[place].iter().map(|&it| (it, distance + 1)));
            }
        }
        distances
    }

    /// Every move can be taken back, no one place cuts the rest in two, and they are not a ring.
    fn is_well_connected(&self) -> bool {
        let places = || self.neighbours.iter().enumerate();
        let is_spared = |cut: usize| {
            let reached = self.distances(usize::from(cut == 0), Some(cut));
            reached.iter().flatten().count() == self.len() - 1
        };
        let degree = |next: &Vec<usize>| (0..self.len()).filter(|it| next.contains(it)).count();
        places().all(|(place, next)| next.iter().all(|&it| self.neighbours[it].contains(&place)))
            && (0..self.len()).all(is_spared)
            && self.neighbours.iter().any(|next| degree(next) > 2)
    }

    /// By R. M. Wilson's theorem (1974), only parity can stand in the way, and only where every
    /// round trip of the pivot is even.
    pub fn can_solve(&self, arrangement: &[usize]) -> bool {
        let sides: Vec<_> = self
            .distances(self.pivot, None)
            .iter()
            .map(|it| it.unwrap_or(0) % 2)
            .collect();
        let has_odd_trip =
            (0..self.len()).any(|at| self.neighbours[at].iter().any(|&it| sides[it] == sides[at]));
        let values: Vec<u64> = arrangement.iter().map(|&it| it as u64).collect();
        let place = arrangement.iter().position(|&it| it == self.pivot);
        has_odd_trip || place.is_some_and(|at| inversions(&values) as usize % 2 == sides[at])
    }
}
