//! The moves run backward.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::ground::{Change, Ground, Region, Rule, Slots, Values};

/// A choice of rules by one slot's value is not worth more entries than this.
const MOST_INDEXED: usize = 1 << 20;

/// For each state, the states that a rule may lead there from.
pub struct Reversal {
    slots: Slots,
    undoings: Vec<Undoing>,
    /// The slot that rules out the most, and for each of its values the rules that it leaves.
    index: Option<(usize, Vec<Vec<u32>>)>,
    everything: Vec<u32>,
    /// Whether a candidate is sure to lead to the state, without being run forward.
    pub is_exact: bool,
    /// The most candidates that one rule gives for one state.
    pub fan_in: u64,
}

struct Undoing {
    rule: Rule,
    /// The word, mask and bits that the rule surely leaves.
    left: Vec<(usize, u64, u64)>,
    /// What else it may leave, where that is not everything.
    among: Vec<(usize, Values)>,
    /// The word, mask and bits that it surely found.
    found: Vec<(usize, u64, u64)>,
    /// An old value that a new one gives away: its slot, where to look, and the table.
    revealed: Vec<(usize, usize, Vec<u32>)>,
    /// The slots whose old values must all be tried.
    guessed: Vec<usize>,
    /// Whether some change was not used above, and so is still to be checked.
    has_loose_ends: bool,
}

fn as_masks(pinned: impl Iterator<Item = (usize, u32)>, slots: &Slots) -> Vec<(usize, u64, u64)> {
    let mut words: BTreeMap<usize, (u64, u64)> = BTreeMap::new();
    for (slot, value) in pinned {
        let place = &slots.places[slot];
        let (mask, bits) = words.entry(place.word).or_default();
        *mask |= place.mask() << place.shift;
        *bits |= u64::from(value) << place.shift;
    }
    words
        .into_iter()
        .map(|(word, (mask, bits))| (word, mask, bits))
        .collect()
}

impl Undoing {
    fn new(rule: &Rule, image: Region, slots: &Slots) -> Self {
        let (pinned, among): (Vec<_>, _) = image.0.into_iter().partition(|it| it.1.len() == 1);
        let (mut found, mut revealed, mut guessed) = (Vec::new(), Vec::new(), Vec::new());
        for &(slot, _) in &rule.changes {
            let allowed = rule.region.allowed(slot, slots);
            let reveal = |(target, change): &(usize, Change)| {
                (change.source() == Some(slot)).then_some(())?;
                (rule.leaves(*target, slots).len() == allowed.len()).then_some(())?;
                let mut table = vec![0; slots.values(*target).len()];
                for &old in allowed.iter() {
                    table[change.given(old)? as usize] = old;
                }
                Some((slot, *target, table))
            };
            if let [old] = allowed[..] {
                found.push((slot, old));
            } else if let Some(way) = rule.changes.iter().find_map(reveal) {
                revealed.push(way);
            } else {
                guessed.push(slot);
            }
        }
        let functions = rule.changes.iter().filter(|it| it.1.source().is_some());
        Self {
            rule: rule.clone(),
            left: as_masks(pinned.iter().map(|it| (it.0, it.1[0])), slots),
            among,
            found: as_masks(found.into_iter(), slots),
            has_loose_ends: functions.count() > revealed.len(),
            revealed,
            guessed,
        }
    }

    #[inline]
    fn undo(&self, state: &[u64], slots: &Slots, out: &mut Vec<u64>) {
        let is_among = |(slot, values): &(usize, Values)| {
            values.binary_search(&slots.read(*slot, state)).is_ok()
        };
        if !(self.left.iter()).all(|&(word, mask, bits)| state[word] & mask == bits)
            || !self.among.iter().all(is_among)
        {
            return;
        }
        let first = out.len();
        out.extend_from_slice(state);
        let old = &mut out[first..];
        for &(word, mask, bits) in &self.found {
            old[word] = old[word] & !mask | bits;
        }
        for (slot, target, table) in &self.revealed {
            slots.places[*slot].write(old, table[slots.read(*target, state) as usize].into());
        }
        for &slot in &self.guessed {
            let allowed = self.rule.region.allowed(slot, slots).iter().copied();
            slots.multiply(out, first, slot, allowed);
        }
        if self.has_loose_ends {
            let fits = |old: &[u64]| {
                self.rule.changes.iter().all(|(slot, change)| {
                    let new = |source| change.given(slots.read(source, old));
                    change
                        .source()
                        .and_then(new)
                        .is_none_or(|new| new == slots.read(*slot, state))
                })
            };
            retain_states(out, first, slots.width, fits);
        }
    }
}

/// Drops the states from word `first` on that fail a test.
pub fn retain_states(
    states: &mut Vec<u64>,
    first: usize,
    width: usize,
    mut keep: impl FnMut(&[u64]) -> bool,
) {
    let mut end = first;
    for at in (first..states.len()).step_by(width) {
        if keep(&states[at..at + width]) {
            states.copy_within(at..at + width, end);
            end += width;
        }
    }
    states.truncate(end);
}

impl Reversal {
    /// No rule may change a wide slot.
    pub fn new(rules: &[Rule], slots: &Slots) -> Self {
        let images: Vec<Region> = rules.iter().map(|rule| rule.image(slots)).collect();
        let index = index(&images, slots);
        let undoings: Vec<Undoing> = std::iter::zip(rules, images)
            .map(|(rule, image)| Undoing::new(rule, image, slots))
            .collect();
        let candidates = |it: &Undoing| {
            let choices = it
                .guessed
                .iter()
                .map(|&slot| it.rule.region.allowed(slot, slots).len());
            choices.fold(1u64, |all, some| all.saturating_mul(some as u64))
        };
        Self {
            slots: slots.clone(),
            index,
            everything: (0..rules.len() as u32).collect(),
            is_exact: rules.iter().all(|rule| rule.is_exact),
            fan_in: undoings.iter().map(candidates).max().unwrap_or(1),
            undoings,
        }
    }

    /// Appends the candidates, and tells `note` the cost of each run of them and where it ends.
    pub fn undo(&self, state: &[u64], out: &mut Vec<u64>, mut note: impl FnMut(u64, usize)) {
        let possible = match &self.index {
            Some((slot, by_value)) => &by_value[self.slots.read(*slot, state) as usize],
            None => &self.everything,
        };
        for &rule in possible {
            let undoing = &self.undoings[rule as usize];
            undoing.undo(state, &self.slots, out);
            note(undoing.rule.cost, out.len());
        }
    }
}

fn index(images: &[Region], slots: &Slots) -> Option<(usize, Vec<Vec<u32>>)> {
    let mut ruled_out = vec![0; slots.len()];
    for (slot, values) in images.iter().flat_map(|image| &image.0) {
        ruled_out[*slot] += 1024 - 1024 * values.len() / slots.values(*slot).len();
    }
    let slot = (0..slots.len()).max_by_key(|&slot| (ruled_out[slot], Reverse(slot)))?;
    let entries: usize = images.iter().map(|it| it.allowed(slot, slots).len()).sum();
    (ruled_out[slot] > 0 && entries <= MOST_INDEXED).then_some(())?;
    let mut by_value = vec![Vec::new(); slots.values(slot).len()];
    for (rule, image) in (0..).zip(images) {
        for &value in image.allowed(slot, slots).iter() {
            by_value[value as usize].push(rule);
        }
    }
    Some((slot, by_value))
}

/// Whether one move can take back any other.
pub fn is_reversible(moves: &Ground, slots: &Slots) -> bool {
    let mut by_changed: BTreeMap<Vec<usize>, Vec<&Rule>> = BTreeMap::new();
    let changed = |rule: &Rule| Vec::from_iter(rule.changes.iter().map(|it| it.0));
    for rule in &moves.rules {
        by_changed.entry(changed(rule)).or_default().push(rule);
    }
    moves.rules.iter().all(|rule| {
        let image = rule.image(slots);
        let takes_back =
            |back: &&Rule| back.region.includes(&image, slots) && restores(rule, back, slots);
        rule.is_exact && by_changed[&changed(rule)].iter().any(takes_back)
    })
}

/// The two change the same slots.
fn restores(rule: &Rule, back: &Rule, slots: &Slots) -> bool {
    back.changes.iter().all(|(slot, change)| {
        let earlier = change.source().map(|source| rule.change(source));
        let mut olds = rule.region.allowed(*slot, slots).iter();
        olds.all(|&old| {
            let between = match earlier {
                None => Some(0),
                Some(Some(it)) if it.source().is_none_or(|source| source == *slot) => it.given(old),
                Some(_) => None,
            };
            between.and_then(|it| change.given(it)) == Some(old)
        })
    })
}
