//! The gap heuristic: the neighbours that the goal does not want, where moves shift whole runs of a
//! list and so can bring only a few new pairs together.

use crate::analysis::ground::{Ground, Slots};
use crate::compile::layout::BitField;
use crate::search::heuristic::HeuristicFn;

const MOST_JOINED: usize = 3;

pub struct GapHeuristic {
    pub variable: usize,
    /// For each slot in order, the place that the goal wants each of its values in, from 1.
    homes: Vec<(BitField, Vec<u16>)>,
    /// Whether the list's two ends count as neighbours that never move.
    ends: [bool; 2],
    /// The most new pairs that one move makes.
    pub joined: usize,
    least_cost: u64,
}

impl GapHeuristic {
    pub fn new(group: &[usize], moves: &Ground, goal: &Ground, slots: &Slots) -> Option<Self> {
        let [case] = &goal.rules[..] else {
            return None;
        };
        let wanted = |&slot: &usize| Some(slots.meaning(slot, case.region.pinned(slot, slots)?));
        let wanted: Vec<u64> = group.iter().map(wanted).collect::<Option<_>>()?;
        let all_differ = (0..wanted.len()).all(|at| !wanted[..at].contains(&wanted[at]));
        (group.len() > MOST_JOINED && all_differ).then_some(())?;
        let mut origins = Vec::new();
        for rule in &moves.rules {
            let place = |slot| group.partition_point(|&it| it <= slot);
            let mut origin: Vec<usize> = (0..group.len() + 2).collect();
            for (from, to) in rule.rearrangement(group, slots)? {
                origin[place(to)] = place(from);
            }
            origins.push(origin);
        }
        let most_joined = |[first, last]: [bool; 2]| {
            let joined = |origin: &Vec<usize>| {
                let counted = &origin[usize::from(!first)..origin.len() - usize::from(!last)];
                counted
                    .windows(2)
                    .filter(|pair| pair[0].abs_diff(pair[1]) != 1)
                    .count()
            };
            origins.iter().map(joined).max().unwrap_or(0).max(1)
        };
        let choices = [[true, true], [false, true], [true, false], [false, false]];
        let ends = choices.into_iter().min_by_key(|&ends| most_joined(ends))?;
        let homes_of = |&slot: &usize| {
            let home = |&value: &u32| {
                wanted
                    .iter()
                    .position(|&it| it == slots.meaning(slot, value))
            };
            let homes = slots
                .values(slot)
                .iter()
                .map(|it| home(it).map_or(0, |at| at as u16 + 1));
            (slots.places[slot].clone(), homes.collect())
        };
        (most_joined(ends) <= MOST_JOINED).then(|| Self {
            variable: slots.origins[group[0]].variable,
            homes: group.iter().map(homes_of).collect(),
            ends,
            joined: most_joined(ends),
            least_cost: moves
                .rules
                .iter()
                .map(|it| it.cost)
                .min()
                .unwrap_or(0)
                .min(1 << 32),
        })
    }
}

impl HeuristicFn for GapHeuristic {
    #[inline]
    fn bound(&self, state: &[u64]) -> u64 {
        let mut homes = (self.homes.iter()).map(|(place, homes)| homes[place.read(state) as usize]);
        let mut last = homes.next().unwrap_or(1);
        let mut unwanted = usize::from(self.ends[0] && last != 1);
        for home in homes {
            unwanted += usize::from(home.abs_diff(last) != 1);
            last = home;
        }
        unwanted += usize::from(self.ends[1] && usize::from(last) != self.homes.len());
        unwanted.div_ceil(self.joined) as u64 * self.least_cost
    }
}
