//! Moves in which a walker steps about, and shifts at most one of many like tokens.

use std::collections::BTreeMap;

use super::Token;
use super::ground::{Change, Ground, Rule, Slots};
use crate::search::pushing::{FloorPlan, MOST_SQUARES, Push, SquareId, Warehouse};

/// A rule, in terms of the walker's values and the token's slots.
struct Motion {
    walker: [SquareId; 2],
    /// The slots that must be without a token.
    clear: Vec<usize>,
    shifted: Option<[usize; 2]>,
}

/// Its moves are numbered by their rules.
pub fn warehouse(
    token: &Token,
    [moves, goal]: [&Ground; 2],
    start: &[u64],
    slots: &Slots,
) -> Option<Warehouse> {
    let homes = BTreeMap::from_iter(token.homes.iter().copied());
    let mut changed = moves.rules.first()?.changes.iter().map(|it| it.0);
    let walker = changed.find(|it| !homes.contains_key(it))?;
    let (count, [case]) = (slots.values(walker).len(), &goal.rules[..]) else {
        return None;
    };
    (count <= MOST_SQUARES).then_some(())?;
    let motions = moves
        .rules
        .iter()
        .map(|it| motion(it, walker, &homes, slots));
    let motions: Vec<Motion> = motions.collect::<Option<_>>()?;
    let mut floor = FloorPlan {
        steps: vec![Vec::new(); count],
        pushes: vec![Vec::new(); count],
    };
    // A slot stands for the square that a token there keeps the walker from.
    let mut squares = BTreeMap::new();
    for (number, motion) in (0..).zip(&motions).filter(|it| it.1.shifted.is_none()) {
        let ([from, to], &[slot]) = (motion.walker, &motion.clear[..]) else {
            return None;
        };
        (*squares.entry(slot).or_insert(to) == to).then_some(())?;
        floor.steps[from].push((to, number));
    }
    let is_two_way = |from: SquareId| {
        (floor.steps[from].iter()).all(|&(to, _)| floor.steps[to].iter().any(|it| it.0 == from))
    };
    (0..count).all(is_two_way).then_some(())?;
    for (number, motion) in (0..).zip(&motions) {
        if let Some([from, to]) = motion.shifted {
            floor.pushes[*squares.get(&from)?].push(Push {
                walker_from: motion.walker[0],
                walker_to: motion.walker[1],
                box_to: *squares.get(&to)?,
                number,
            });
        }
    }
    let with = |has_token: &dyn Fn(usize) -> bool| {
        Vec::from_iter(squares.iter().filter(|it| has_token(*it.0)).map(|it| *it.1))
    };
    let boxes = with(&|slot| slots.read(slot, start) == homes[&slot]);
    let targets = with(&|slot| case.region.allows(slot, homes[&slot], slots));
    (!boxes.is_empty() && boxes.len() <= targets.len()).then(|| Warehouse {
        floor,
        walker: slots.read(walker, start) as SquareId,
        boxes,
        targets,
        exits: (0..count)
            .map(|it| case.region.allows(walker, it as u32, slots))
            .collect(),
    })
}

/// `homes` says what each slot stores while it has a token.
fn motion(
    rule: &Rule,
    walker: usize,
    homes: &BTreeMap<usize, u32>,
    slots: &Slots,
) -> Option<Motion> {
    let (from, &Change::To(to)) = (rule.region.pinned(walker, slots)?, rule.change(walker)?) else {
        return None;
    };
    let (mut clear, mut lost, mut gained) = (Vec::new(), Vec::new(), Vec::new());
    for (slot, allowed) in rule.region.0.iter().filter(|it| it.0 != walker) {
        if !allowed.contains(homes.get(slot)?) {
            clear.push(*slot);
        }
    }
    for (slot, change) in rule.changes.iter().filter(|it| it.0 != walker) {
        let is_gained = *change == Change::To(*homes.get(slot)?);
        (if is_gained { &mut gained } else { &mut lost }).push(*slot);
    }
    let shifted = match (&lost[..], &gained[..]) {
        ([], []) => None,
        (&[from], &[to]) => Some([from, to]),
        _ => return None,
    };
    Some(Motion {
        walker: [from as SquareId, to as SquareId],
        clear,
        shifted,
    })
}
