//! A number that every move changes by the same step and that the goal fixes, so that it tells
//! exactly how many moves any solution still takes.

use super::ground::{Ground, Region, Rule, Slots};
use super::tokens::values_of;

/// Keeps a sum of terms far from overflowing.
const LARGEST_TERM: u64 = 1 << 20;
const MOST_COUNTED_VALUES: usize = 64;

/// A sum with a term for each of some slots of one variable.
#[derive(Clone, Debug)]
pub struct Grading {
    pub group: Vec<usize>,
    /// The value whose occurrences are counted. Without one the values are added up.
    pub counted: Option<u64>,
    pub step: i64,
    pub at_goal: i64,
}

pub fn grading(moves: &Ground, goal: &Ground, slots: &Slots) -> Option<Grading> {
    let untracked = moves.untracked(slots);
    for group in slots.by_variable() {
        let is_small = |&slot: &usize| {
            let values = slots.values(slot).iter();
            !untracked[slot]
                && values
                    .into_iter()
                    .all(|&it| slots.meaning(slot, it) < LARGEST_TERM)
        };
        let group: Vec<usize> = group.into_iter().filter(is_small).collect();
        let values = values_of(&group, slots)
            .into_iter()
            .take(MOST_COUNTED_VALUES);
        let whole = values.map(Some).chain([None]).map(|it| (group.clone(), it));
        let single = group.iter().map(|&slot| (vec![slot], None));
        let mut candidates = whole.chain(single);
        if let Some(found) =
            candidates.find_map(|(group, counted)| prove(group, counted, moves, goal, slots))
        {
            return Some(found);
        }
    }
    None
}

fn prove(
    group: Vec<usize>,
    counted: Option<u64>,
    moves: &Ground,
    goal: &Ground,
    slots: &Slots,
) -> Option<Grading> {
    let sum = Grading {
        group,
        counted,
        step: 0,
        at_goal: 0,
    };
    let at_goal = the_same(
        goal.rules
            .iter()
            .map(|case| sum.all_over(&case.region, slots)),
    )?;
    let step = the_same(moves.rules.iter().map(|rule| sum.change_by(rule, slots)))?;
    (step != 0).then_some(Grading {
        step,
        at_goal,
        ..sum
    })
}

fn the_same(mut values: impl Iterator<Item = Option<i64>>) -> Option<i64> {
    let first = values.next()??;
    values.all(|other| other == Some(first)).then_some(first)
}

impl Grading {
    pub fn term(&self, slot: usize, stored: u32, slots: &Slots) -> i64 {
        let meaning = slots.meaning(slot, stored);
        match self.counted {
            _ if self.group.binary_search(&slot).is_err() => 0,
            Some(value) => (meaning == value).into(),
            None => meaning as i64,
        }
    }

    fn all_over(&self, region: &Region, slots: &Slots) -> Option<i64> {
        let term = |&slot: &usize| {
            let allowed = region.allowed(slot, slots).iter();
            the_same(allowed.map(|&it| Some(self.term(slot, it, slots))))
        };
        self.group.iter().map(term).sum()
    }

    fn change_by(&self, rule: &Rule, slots: &Slots) -> Option<i64> {
        let strands = rule.strands(slots);
        let changes = strands.iter().map(|strand| {
            the_same(strand.cases.iter().map(|&case| {
                let signed = |(slot, value, sign)| sign * self.term(slot, value, slots);
                Some(strand.exchanges(case).map(signed).sum())
            }))
        });
        changes.sum()
    }
}
