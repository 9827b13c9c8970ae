//! Pattern databases: the true distances in abstractions of a puzzle.

use crate::analysis::ground::{Ground, Slots};
use crate::analysis::{Abstraction, Reversal, abstractions};
use crate::search::heuristic::{DEAD, Estimator, GREATEST_BOUND, Heuristic};
use crate::search::{
    Abandoned, Control, Distances, Judgement, Space, Stop, Successors, Worker, side_by_side,
};

/// An abstraction that leaves more than this open is too slow to search and tells too little.
const MOST_FAN_IN: u64 = 64;
/// The memory that there should be for each state of a pattern: the tables then take half at most.
pub const BYTES_PER_PATTERN: u64 = 1024;

pub struct PatternDatabases {
    slots: Slots,
    tables: Vec<(Abstraction, Distances)>,
    /// No move changes two of the abstractions, so their distances add up.
    pub is_additive: bool,
}

/// An abstraction run backward from its goals.
struct BackwardAbstraction {
    reversal: Reversal,
    width: usize,
    goals: Vec<u64>,
}

impl PatternDatabases {
    /// With about `size` states in each table.
    pub fn build(
        moves: &Ground,
        goal: &Ground,
        slots: &Slots,
        size: u64,
        control: &Control,
    ) -> Result<Self, Stop> {
        let measure = |abstraction: Abstraction| {
            let Some(space) = BackwardAbstraction::of(&abstraction, size) else {
                return Ok(None);
            };
            let distances = Distances::of(&space, 2 * size as usize, u64::MAX, control)?;
            Ok(Some((abstraction, distances)))
        };
        let measured = side_by_side(abstractions(moves, goal, slots, size), control, measure);
        let tables: Vec<_> = measured
            .into_iter()
            .filter_map(Result::transpose)
            .collect::<Result<_, Stop>>()?;
        let affected = |rule: usize| tables.iter().filter(|it| it.0.is_affected[rule]).count();
        Ok(Self {
            slots: slots.clone(),
            is_additive: (0..moves.rules.len()).all(|rule| affected(rule) <= 1),
            tables,
        })
    }

    pub fn none(slots: &Slots) -> Self {
        Self {
            slots: slots.clone(),
            tables: Vec::new(),
            is_additive: true,
        }
    }

    pub fn sizes(&self) -> Vec<u64> {
        self.tables.iter().map(|it| it.1.len() as u64).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(|it| it.1.bytes).sum()
    }
}

impl BackwardAbstraction {
    fn of(abstraction: &Abstraction, size: u64) -> Option<Self> {
        let Abstraction {
            slots,
            rules,
            goals,
            ..
        } = abstraction;
        let reversal = Reversal::new(rules, slots);
        let goal_count = goals
            .iter()
            .map(|it| it.size(slots))
            .fold(0, u64::saturating_add);
        (reversal.fan_in <= MOST_FAN_IN && goal_count <= size).then_some(())?;
        let mut states = Vec::new();
        goals.iter().for_each(|goal| goal.list(slots, &mut states));
        Some(Self {
            reversal,
            width: slots.width,
            goals: states,
        })
    }
}

impl Space for BackwardAbstraction {
    fn width(&self) -> usize {
        self.width
    }

    fn starts(&self) -> &[u64] {
        &self.goals
    }

    fn has_costs(&self) -> bool {
        true
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &BackwardAbstraction {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        for state in states.chunks(self.width) {
            let note = |cost, end: usize| {
                while out.costs.len() * self.width < end {
                    out.costs.push(cost);
                }
            };
            self.reversal.undo(state, &mut out.states, note);
            out.ends.push(out.costs.len() as u32);
        }
        Ok(())
    }

    fn judge(&mut self, _: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        Ok(())
    }
}

struct PatternLookup<'a> {
    patterns: &'a PatternDatabases,
    keys: Vec<u64>,
    totals: Vec<u64>,
}

impl Heuristic for PatternDatabases {
    fn estimator(&self) -> Box<dyn Estimator + '_> {
        Box::new(PatternLookup {
            patterns: self,
            keys: Vec::new(),
            totals: Vec::new(),
        })
    }
}

impl Estimator for PatternLookup<'_> {
    fn raise(&mut self, states: &[u64], bounds: &mut [u64]) -> Result<(), Abandoned> {
        let PatternDatabases {
            slots,
            tables,
            is_additive,
        } = self.patterns;
        self.totals.clear();
        self.totals.resize(bounds.len(), 0);
        for (abstraction, distances) in tables {
            self.keys.clear();
            (states.chunks(slots.width))
                .for_each(|it| abstraction.reduce(it, slots, &mut self.keys));
            distances.look_up(&self.keys, |place, cost| {
                let total = &mut self.totals[place];
                *total = if *is_additive {
                    total.saturating_add(cost)
                } else {
                    cost.max(*total)
                };
            });
        }
        for (bound, &total) in bounds.iter_mut().zip(&self.totals) {
            *bound = (*bound).max(if total > GREATEST_BOUND { DEAD } else { total });
        }
        Ok(())
    }
}
