//! Going through a family, all of it or along one random branch.
//!
//! What only changes the start is chosen last, so that levels with the same moves and goal come together.

use std::ops::ControlFlow::{self, Continue};

use fastrand::Rng;

use super::{ItemId, LevelFamily, ParamFamily};

const PROBES: u32 = 64;
/// No larger family could be gone through, so it need not be measured.
const COUNTLESS: f64 = 1e15;
const BRANCHES_PER_POLL: u32 = 1 << 16;

/// Estimates, which are exact where every piece takes one square and there are no overlays.
#[derive(Clone, Copy, Debug, Default)]
pub struct FamilySize {
    pub levels: f64,
    /// Of levels that differ only in their start.
    pub groups: f64,
    /// The partial levels that going through them all would make.
    pub branches: f64,
}

/// One decision on the way to a level, with the index of its param.
#[derive(Clone, Copy)]
enum Decision {
    Count { param: usize, group: usize },
    Turn { param: usize, kind: usize },
    Positions { param: usize, kind: usize },
    Item { param: usize, place: usize },
}

struct Enumerator<'a> {
    family: &'a LevelFamily,
    level: Vec<ItemId>,
    /// For each param and kind.
    counts: Vec<Vec<usize>>,
    turns: Vec<Vec<usize>>,
    branches: u32,
}

/// Is given each level, and now and then nothing, so that it can stop a long wait for one.
type LevelVisitor<'v, B> = dyn FnMut(Option<&[ItemId]>) -> ControlFlow<B> + 'v;

impl LevelFamily {
    pub fn for_each<B>(&self, visit: &mut LevelVisitor<B>) -> ControlFlow<B> {
        Enumerator::new(self).decide(&self.decisions().concat(), visit)
    }

    /// By Knuth's method: the mean of the products of the choices along random branches.
    pub fn size(&self, rng: &mut Rng) -> FamilySize {
        let (mut size, [shared, carried]) = (FamilySize::default(), self.decisions());
        for _ in 0..PROBES {
            let (mut enumerator, mut weight) = (Enumerator::new(self), 1.0 / f64::from(PROBES));
            for (decisions, total) in [(&shared, &mut size.groups), (&carried, &mut size.levels)] {
                for &decision in decisions {
                    weight *= enumerator.decide_at_random(decision, rng);
                    size.branches += weight;
                    if size.branches >= COUNTLESS {
                        return FamilySize {
                            levels: COUNTLESS,
                            groups: COUNTLESS,
                            branches: COUNTLESS,
                        };
                    }
                }
                *total += weight;
            }
        }
        size
    }

    /// It may come to a piece for which there is no room.
    pub fn random_level(&self, rng: &mut Rng) -> Option<Vec<ItemId>> {
        let mut enumerator = Enumerator::new(self);
        let mut decisions = self.decisions().into_iter().flatten();
        (decisions.all(|it| enumerator.decide_at_random(it, rng) > 0.0)).then_some(enumerator.level)
    }

    /// Those that may change the moves or the goal, and the others.
    fn decisions(&self) -> [Vec<Decision>; 2] {
        let mut decisions = [Vec::new(), Vec::new()];
        for (param, family) in self.params.iter().enumerate() {
            if family.choices.is_some() {
                let items = family
                    .free
                    .iter()
                    .map(|&place| Decision::Item { param, place });
                decisions[usize::from(family.are_choices_carried)].extend(items);
                continue;
            }
            let mut kinds = Vec::from_iter(family.pieces.kinds.iter().enumerate());
            // Large pieces go first, while there is room for them.
            kinds.sort_by_key(|it| {
                it.1.positions(0, &[])
                    .next()
                    .map(|it| usize::MAX - it.len())
                    .unwrap_or(usize::MAX)
            });
            let groups = kinds.iter().filter(|it| it.1.group == it.0);
            decisions[0].extend(groups.map(|it| Decision::Count { param, group: it.0 }));
            for (kind, described) in kinds {
                decisions[0]
                    .extend((described.turns.len() > 1).then_some(Decision::Turn { param, kind }));
                decisions[usize::from(described.is_carried)]
                    .push(Decision::Positions { param, kind });
            }
        }
        decisions
    }
}

impl<'a> Enumerator<'a> {
    fn new(family: &'a LevelFamily) -> Self {
        let mut level = family.own.clone();
        for param in &family.params {
            for place in param.free.iter().map(|it| param.range.start + it) {
                level[place] = param.pieces.bare(level[place]);
            }
        }
        let zeros = Vec::from_iter(
            family
                .params
                .iter()
                .map(|it| vec![0; it.pieces.kinds.len()]),
        );
        Self {
            family,
            level,
            counts: zeros.clone(),
            turns: zeros,
            branches: 0,
        }
    }

    fn param(&self, index: usize) -> &'a ParamFamily {
        &self.family.params[index]
    }

    fn count(&self, param: usize, kind: usize) -> usize {
        self.counts[param][self.param(param).pieces.kinds[kind].group]
    }

    /// For a decision among numbered options, how many there are.
    fn options(&self, decision: Decision) -> usize {
        match decision {
            Decision::Count { param, group } => self.param(param).pieces.kinds[group].counts.len(),
            Decision::Turn { param, kind } if self.count(param, kind) == 0 => 1,
            Decision::Turn { param, kind } => self.param(param).pieces.kinds[kind].turns.len(),
            Decision::Item { param, .. } => self.param(param).choices.unwrap_or(0) as usize,
            Decision::Positions { .. } => unreachable!("those are subsets"),
        }
    }

    fn take(&mut self, decision: Decision, option: usize) {
        match decision {
            Decision::Count { param, group } => {
                self.counts[param][group] = self.param(param).pieces.kinds[group].counts[option];
            }
            Decision::Turn { param, kind } => self.turns[param][kind] = option,
            Decision::Item { param, place } => {
                let start = self.param(param).range.start;
                self.level[start + place] = option as ItemId;
            }
            Decision::Positions { .. } => unreachable!("those are subsets"),
        }
    }

    fn open_positions(&self, param: usize, kind: usize) -> Vec<&'a [usize]> {
        let (family, turn) = (self.param(param), self.turns[param][kind]);
        let level = &self.level[family.range.clone()];
        let positions = family.pieces.kinds[kind].positions(turn, &family.free);
        positions
            .filter(|it| family.pieces.fits(level, kind, it))
            .collect()
    }

    fn decide<B>(&mut self, decisions: &[Decision], visit: &mut LevelVisitor<B>) -> ControlFlow<B> {
        self.branches = self.branches.wrapping_add(1);
        if self.branches.is_multiple_of(BRANCHES_PER_POLL) {
            visit(None)?;
        }
        match *decisions {
            [] => visit(Some(&self.level)),
            [Decision::Positions { param, kind }, ref later @ ..] => {
                let (open, count) = (self.open_positions(param, kind), self.count(param, kind));
                self.place((param, kind), count, &open, later, visit)
            }
            [decision, ref later @ ..] => (0..self.options(decision)).try_for_each(|option| {
                self.take(decision, option);
                self.decide(later, visit)
            }),
        }
    }

    /// Puts `count` pieces of a kind on each subset of the open positions.
    fn place<B>(
        &mut self,
        (param, kind): (usize, usize),
        count: usize,
        open: &[&[usize]],
        later: &[Decision],
        visit: &mut LevelVisitor<B>,
    ) -> ControlFlow<B> {
        if count == 0 {
            return self.decide(later, visit);
        }
        let ParamFamily { pieces, range, .. } = self.param(param);
        for first in 0..(open.len() + 1).saturating_sub(count) {
            pieces.put(&mut self.level[range.clone()], kind, open[first]);
            self.place((param, kind), count - 1, &open[first + 1..], later, visit)?;
            pieces.lift(&mut self.level[range.clone()], kind, open[first]);
        }
        Continue(())
    }

    /// Gives the number of ways to decide it, which may be none.
    fn decide_at_random(&mut self, decision: Decision, rng: &mut Rng) -> f64 {
        let Decision::Positions { param, kind } = decision else {
            let options = self.options(decision);
            (options > 0).then(|| self.take(decision, super::mutation::below(options, rng)));
            return options as f64;
        };
        let (mut open, mut ways) = (self.open_positions(param, kind), 1.0);
        let ParamFamily { pieces, range, .. } = self.param(param);
        for placed in 1..=self.count(param, kind) {
            if open.is_empty() {
                return 0.0;
            }
            ways = (ways * open.len() as f64 / placed as f64).min(COUNTLESS * COUNTLESS);
            let position = open.swap_remove(super::mutation::below(open.len(), rng));
            pieces.put(&mut self.level[range.clone()], kind, position);
        }
        ways
    }
}
