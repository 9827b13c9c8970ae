//! Searches by move tables where the state falls into independent groups, and else as usual.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Engine;
use super::compile::Compiled;
use crate::analysis::{self, Factored};
use crate::search::factored::{self, Reached};
use crate::search::{
    self, Aim, Control, ExploreOptions, LayerCounts, SearchResult, Shortcut, Shortcuts,
    SolveOptions, Space, Stop, Unfinished, Verdict,
};

/// An ordinary search meets this many states in about the time that finding the groups takes.
const FEW_STATES: u64 = 1 << 14;
/// More goal states than this are counted by going through the states reached.
const MOST_GOALS_LOOKED_UP: u64 = 1 << 20;
/// Solving looks up every goal state after every layer.
const MOST_GOALS_WATCHED: u64 = 1 << 10;

/// What a sweep worked with.
pub struct Swept {
    pub sizes: Vec<u32>,
    pub rules: usize,
    pub used: Shortcuts,
}

impl Engine<'_> {
    /// For when no state need be seen, so that they may come in any order.
    pub fn count_layers(&self, options: ExploreOptions, control: &Control) -> LayerCounts {
        let plainly = |control: &Control| search::explore(self, options, control);
        let try_within = |states: u64| {
            let max_states = Some(states.min(control.max_states.unwrap_or(u64::MAX)));
            let found = plainly(&Control {
                max_states,
                ..control.clone()
            });
            match found.ending == Err(Stop::States.into()) && max_states != control.max_states {
                true => Continue(()),
                false => Break(found),
            }
        };
        match self.factored_if_large(control, try_within) {
            Break(found) => found,
            Continue(factored) => (factored.and_then(|it| self.sweep(&it, options, control)))
                .unwrap_or_else(|| plainly(control)),
        }
    }

    /// Gives `conclude` the result of breadth-first search or Dijkstra's.
    pub fn search_plainly<T>(
        &self,
        options: SolveOptions,
        control: &Control,
        mut conclude: impl FnMut(SearchResult) -> T,
    ) -> T {
        // A sweep finishes the goal's layer, and so could pass a limit that plain search keeps within.
        let is_unlimited = control.max_states.is_none() && control.node_budget.is_none();
        let is_by_moves = options.aim == Aim::Nearest && !options.dijkstra && !self.has_costs();
        let try_within = |states| {
            let control = &Control {
                node_budget: Some(states),
                ..control.clone()
            };
            let found = search::solve(self, options, control);
            match found.ending {
                Err(Unfinished::Stopped(Stop::Patience)) => Continue(()),
                _ => Break(conclude(found)),
            }
        };
        let may_sweep = is_unlimited && is_by_moves && control.trace.is_none();
        let swept = match may_sweep.then(|| self.factored_if_large(control, try_within)) {
            Some(Break(concluded)) => return concluded,
            Some(Continue(Some(factored))) => self.sweep_to_goal(&factored, control),
            _ => None,
        };
        conclude(swept.unwrap_or_else(|| search::solve(self, options, control)))
    }

    /// Much of a product may be out of reach, so it is worth sweeping only once an ordinary search
    /// has shown that to pay. `try_within` breaks with the result of one, if so many states will do.
    fn factored_if_large<T>(
        &self,
        control: &Control,
        mut try_within: impl FnMut(u64) -> ControlFlow<T>,
    ) -> ControlFlow<T, Option<Factored>> {
        let shortcuts =
            (self.compiled.as_ref()).map_or(Shortcuts::empty(), |it| it.moves.shortcuts);
        if !shortcuts.contains(Shortcut::Products) || !control.dense || self.width() > 1 {
            return Continue(None);
        }
        try_within(FEW_STATES)?;
        let factored = self.factored();
        let appraise = |it: &Factored| factored::appraise(&it.product, shortcuts, control);
        let Some(appraisal) = factored.as_ref().and_then(appraise) else {
            return Continue(None);
        };
        if appraisal.break_even_states > FEW_STATES {
            try_within(appraisal.break_even_states)?;
        }
        Continue(factored)
    }

    /// Gives nothing where the goals are many, or memory is short.
    pub(super) fn sweep_to_goal<'c>(
        &'c self,
        factored: &Factored,
        control: &'c Control,
    ) -> Option<SearchResult<'c>> {
        let goals = Vec::from_iter(goal_states(factored, MOST_GOALS_WATCHED)?);
        let (state_of, allowed) = (
            |it: &[u32]| factored.state(it),
            self.compiled.as_ref()?.moves.shortcuts,
        );
        let (found, used) =
            factored::solve(self, &factored.product, &goals, state_of, allowed, control)?;
        (!matches!(found.ending, Err(Unfinished::Stopped(Stop::Memory)))).then_some(())?;
        self.note_sweep(factored, used);
        Some(found)
    }

    fn note_sweep(&self, factored: &Factored, used: Shortcuts) {
        self.swept.get_or_init(|| Swept {
            sizes: factored.product.sizes.clone(),
            rules: factored.product.rules.len(),
            used,
        });
    }

    pub(super) fn factored(&self) -> Option<Factored> {
        let Compiled { moves, goal, .. } = self.compiled.as_ref().filter(|_| !self.has_keys())?;
        analysis::factored(
            &moves.expand.rules,
            &goal.as_ref()?.rules,
            &self.layout,
            &self.starts,
        )
    }

    /// Gives nothing if the goals cannot be counted: an ordinary search then says why.
    pub(super) fn sweep(
        &self,
        factored: &Factored,
        options: ExploreOptions,
        control: &Control,
    ) -> Option<LayerCounts> {
        let techniques = self.compiled.as_ref()?.moves.shortcuts;
        let sweep = factored::sweep(&factored.product, techniques, control);
        let goals = match options.count_goals {
            true => Some(
                look_up_goals(factored, &sweep.reached)
                    .or_else(|| self.judge_all(factored, &sweep.reached, control))?,
            ),
            false => None,
        };
        self.note_sweep(factored, sweep.used);
        Some(LayerCounts {
            layers: sweep.layers,
            goals,
            ending: sweep.stop.map_or(Ok(()), |stop| Err(stop.into())),
            stats: sweep.stats,
        })
    }

    fn judge_all(&self, factored: &Factored, reached: &Reached, control: &Control) -> Option<u64> {
        let mut worker = self.worker();
        let (mut goals, mut states, mut findings) = (0, Vec::new(), Vec::new());
        let judged = reached.for_each_batch(|coordinates| {
            control.check().map_err(drop)?;
            states.clear();
            states.extend(
                coordinates
                    .chunks(factored.bits.len())
                    .map(|it| factored.state(it)),
            );
            worker.judge(&states, &mut findings).map_err(drop)?;
            goals += findings.len() as u64;
            findings
                .iter()
                .all(|it| it.verdict != Verdict::Failed)
                .then_some(())
                .ok_or(())
        });
        judged.ok().map(|()| goals)
    }
}

fn look_up_goals(factored: &Factored, reached: &Reached) -> Option<u64> {
    let goals = goal_states(factored, MOST_GOALS_LOOKED_UP)?;
    Some(goals.filter(|it| reached.contains(it)).count() as u64)
}

/// The coordinates of each, if they can be listed and are not too many.
fn goal_states(factored: &Factored, most: u64) -> Option<impl Iterator<Item = Vec<u32>>> {
    let allowed = factored.goal.as_ref()?;
    let count = allowed.iter().map(|it| it.len() as u64).product();
    let state = |number: u64| {
        let digits = allowed.iter().scan(number as usize, |rest, values| {
            Some(values[std::mem::replace(rest, *rest / values.len()) % values.len()])
        });
        digits.collect()
    };
    (count <= most).then(|| (0..count).map(state))
}
