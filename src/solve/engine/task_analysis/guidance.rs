//! What the ground rules offer a search that need not be optimal.

use std::sync::Arc;

use super::{DomainAnalysis, TaskAnalysis};
use crate::analysis::ground::{Ground, Rule, Slots};
use crate::analysis::guide::{
    AdditiveRelaxation, Blockers, BlockersGuide, PairConflicts, Patterns, Pieces, SlotTable,
    slot_distances, token_distances,
};
use crate::analysis::heuristic::{GapHeuristic, PatternDatabases};
use crate::analysis::{self, GroupAction};
use crate::search::group::Tower;
use crate::search::guide::ByBound;
use crate::search::heuristic::{DEAD, Heuristic};
use crate::search::pushing::Warehouse;
use crate::search::{Control, Incumbent, Shortcut, Shortcuts, Space};
use crate::solve::engine::{Engine, Guidance};

const STATES_OF_A_PATTERN: u64 = 1 << 15;

impl TaskAnalysis<'_> {
    fn grounds(&self) -> [&Ground; 2] {
        [&self.domain.moves, &self.goal]
    }

    fn first_start(&self) -> &[u64] {
        &self.engine.starts()[..self.engine.width()]
    }

    /// Those that cost little to set up.
    pub fn quick_guides(&self, control: &Control) -> Vec<Guidance> {
        let (
            DomainAnalysis {
                slots,
                moves,
                tokens,
                ..
            },
            goal,
        ) = (&*self.domain, &self.goal);
        let name = |variable| self.engine.variable_name(variable);
        let with_square = |description: String, table: SlotTable, is_promising| {
            let squared = table
                .squared()
                .map(|it| Guidance::tabled(format!("{description}, squared"), it));
            std::iter::once(Guidance::tabled(description, table).promising(is_promising))
                .chain(squared)
        };
        let mut guides = Vec::new();
        for tokens in self.domain.tokens_by_variable() {
            let travel = format!(
                "how far what `{}` holds must travel",
                name(tokens[0].variable)
            );
            let pieces = Pieces::new(tokens, self.grounds(), slots).filter(|it| it.carried == 1);
            let conflicts = pieces
                .as_ref()
                .and_then(|it| PairConflicts::new(it, control));
            if let Some(table) = token_distances(tokens, moves, goal, slots) {
                guides.extend(with_square(travel.clone(), table, conflicts.is_none()));
            }
            let lines = pieces.and_then(|it| it.squared_lines(control));
            guides.extend(lines.map(|it| {
                Guidance::tabled(format!("{travel} in a line, squared"), it).promising(true)
            }));
            let with_conflicts =
                |it| Guidance::derived(format!("{travel}, with conflicts"), it, 4 * tokens.len());
            guides.extend(conflicts.map(|it| with_conflicts(it).promising(true)));
        }
        if let Some(table) = slot_distances(tokens, moves, goal, slots) {
            let description = "how far each value is from one that the goal allows".into();
            guides.extend(with_square(description, table, false));
        }
        for group in slots.by_variable() {
            guides.extend(GapHeuristic::new(&group, moves, goal, slots).map(|gaps| {
                let description = format!("the wrong neighbours in `{}`", name(gaps.variable));
                Guidance::derived(description, ByBound(gaps), 2 * group.len()).promising(true)
            }));
        }
        if let Some(blockers) = Blockers::new(moves, goal, slots)
            .filter(Blockers::interfere)
            .map(Arc::new)
        {
            let both = [
                (
                    "what must change",
                    BlockersGuide::Count(Arc::clone(&blockers)),
                ),
                ("what is in the way", BlockersGuide::Conflicts(blockers)),
            ];
            guides.extend(
                both.map(|(it, guide)| Guidance::derived(it.into(), guide, 5 * slots.len())),
            );
        }
        guides
    }

    /// Those that take up to some tenths of a second to set up, or microseconds for each state.
    pub fn slow_guides(&self, control: &Control) -> Vec<Guidance> {
        let (DomainAnalysis { slots, moves, .. }, goal) = (&*self.domain, &self.goal);
        let mut guides = Vec::new();
        for tokens in self.domain.tokens_by_variable() {
            let patterns = Pieces::new(tokens, self.grounds(), slots)
                .and_then(|it| Patterns::new(&it, control));
            guides.extend(patterns.map(|patterns| {
                let (size, name) = (
                    patterns.size(),
                    self.engine.variable_name(tokens[0].variable),
                );
                Guidance::derived(
                    format!("patterns of {size} values of `{name}`"),
                    patterns,
                    3 * tokens.len(),
                )
            }));
        }
        if guides.is_empty()
            && let Ok(patterns) =
                PatternDatabases::build(moves, goal, slots, STATES_OF_A_PATTERN, control)
            && !patterns.sizes().is_empty()
        {
            guides.push(Guidance::derived(
                "pattern databases".into(),
                ByBound(patterns),
                250,
            ));
        }
        guides.extend(
            AdditiveRelaxation::new(moves, goal, slots).map(|relaxation| {
                let work = 4 * relaxation.edges;
                Guidance::derived("a relaxed plan".into(), relaxation, work)
            }),
        );
        guides
    }

    /// No solution costs less. The analysis must be complete.
    pub fn quick_bound(&self, allowed: Shortcuts) -> u64 {
        let DomainAnalysis { slots, moves, .. } = &*self.domain;
        let (derived, blockers) = (self.heuristics(), Blockers::new(moves, &self.goal, slots));
        let grading = self
            .grading()
            .filter(|_| allowed.contains(Shortcut::Grading));
        let mut all = Vec::from_iter(derived.iter().map(|it| &*it.heuristic));
        all.extend(blockers.iter().map(|it| it as &dyn Heuristic));
        all.retain(|_| allowed.contains(Shortcut::Heuristics));
        all.extend(grading.iter().map(|it| &*it.heuristic));
        let mut bounds = Vec::new();
        let estimated = (all.estimator()).estimate(self.engine.starts(), slots.width, &mut bounds);
        let least = bounds
            .into_iter()
            .min()
            .filter(|&it| it < DEAD && estimated.is_ok());
        least.unwrap_or(0)
    }

    /// From the first start, if the moves permute and no stage need be larger.
    pub fn tower(&self, most_bits: f64, control: &Control) -> Option<Tower> {
        let DomainAnalysis { slots, moves, .. } = &*self.domain;
        let (action, goal) = (
            GroupAction::new(moves, slots)?,
            &self.goal.rules.first()?.region,
        );
        let fits = |point, other| action.fits(goal, point, self.first_start(), other, slots);
        Tower::new(action.moves.clone(), fits, most_bits, control)
    }

    /// From the first start.
    pub fn warehouse(&self) -> Option<Warehouse> {
        let DomainAnalysis { slots, tokens, .. } = &*self.domain;
        (tokens.iter())
            .find_map(|it| analysis::warehouse(it, self.grounds(), self.first_start(), slots))
    }

    /// The first shortest solution, where that is a matter of linear equations. The analysis must
    /// be complete.
    pub fn eliminate(&self) -> Option<Incumbent> {
        let engine = self.engine;
        (!engine.has_costs() && engine.starts().len() == engine.width()).then_some(())?;
        let slots = &self.domain.slots;
        let rules =
            analysis::by_elimination(self.grounds(), self.first_start(), slots, engine.interrupt)?;
        self.domain.solution(rules, engine)
    }
}

impl DomainAnalysis {
    /// What these rules come to from the first start, if real moves do the same and reach a goal.
    pub fn solution(
        &self,
        rules: impl IntoIterator<Item = usize>,
        engine: &Engine,
    ) -> Option<Incumbent> {
        let (mut state, mut states) = (engine.starts()[..engine.width()].to_vec(), Vec::new());
        for rule in rules {
            state = successor(&self.moves.rules[rule], &state, &self.slots)?;
            states.extend(&state);
        }
        Incumbent::through(engine, 0, &states)
    }
}

fn successor(rule: &Rule, state: &[u64], slots: &Slots) -> Option<Vec<u64>> {
    let mut next = state.to_vec();
    for (slot, change) in &rule.changes {
        let new = change.given(change.source().map_or(0, |it| slots.read(it, state)))?;
        slots.places[*slot].write(&mut next, new.into());
    }
    Some(next)
}
