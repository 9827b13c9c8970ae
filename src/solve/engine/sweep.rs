//! Explores by move tables where the state falls into independent groups, and else as usual.

use super::Engine;
use super::compile::Compiled;
use crate::analysis::{self, Factored};
use crate::search::factored::{self, Reached};
use crate::search::{
    self, Control, ExploreOptions, LayerCounts, Shortcut, Shortcuts, Space, Stop, Verdict,
};

/// An ordinary search meets this many states in about the time that finding the groups takes.
const FEW_STATES: u64 = 1 << 14;
/// More goal states than this are counted by going through the states reached.
const MOST_GOALS_LOOKED_UP: u64 = 1 << 20;

/// What a sweep worked with.
pub struct Swept {
    pub sizes: Vec<u32>,
    pub rules: usize,
    pub used: Shortcuts,
}

impl Engine<'_> {
    /// For when no state need be seen, so that they may come in any order.
    pub fn count_layers(&self, options: ExploreOptions, control: &Control) -> LayerCounts {
        let may_sweep =
            |it: &&Compiled| it.moves.shortcuts.contains(Shortcut::Products) && control.dense;
        (self.compiled.as_ref().filter(may_sweep))
            .and_then(|compiled| self.sweep_if_large(compiled, options, control))
            .unwrap_or_else(|| search::explore(self, options, control))
    }

    /// Much of a product may be out of reach, so it is swept only once an ordinary search has
    /// shown that to pay.
    fn sweep_if_large(
        &self,
        compiled: &Compiled,
        options: ExploreOptions,
        control: &Control,
    ) -> Option<LayerCounts> {
        let if_at_most = |states: u64| {
            let max_states = Some(states.min(control.max_states.unwrap_or(u64::MAX)));
            let found = search::explore(
                self,
                options,
                &Control {
                    max_states,
                    ..control.clone()
                },
            );
            (found.ending != Err(Stop::States.into()) || max_states == control.max_states)
                .then_some(found)
        };
        if let Some(found) = if_at_most(FEW_STATES) {
            return Some(found);
        }
        let factored = self.factored()?;
        let appraisal = factored::appraise(&factored.product, compiled.moves.shortcuts, control)?;
        (appraisal.break_even_states > FEW_STATES)
            .then(|| if_at_most(appraisal.break_even_states))
            .flatten()
            .or_else(|| self.sweep(&factored, options, control))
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
        self.swept.get_or_init(|| Swept {
            sizes: factored.product.sizes.clone(),
            rules: factored.product.rules.len(),
            used: sweep.used,
        });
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
        let word = |state: &[u32]| {
            state
                .iter()
                .zip(&factored.bits)
                .map(|(&at, bits)| bits[at as usize])
                .sum::<u64>()
        };
        let judged = reached.for_each_batch(|coordinates| {
            control.check().map_err(drop)?;
            states.clear();
            states.extend(coordinates.chunks(factored.bits.len()).map(word));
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
    let allowed = factored.goal.as_ref()?;
    let count = allowed.iter().map(|it| it.len() as u64).product();
    let is_reached = |&number: &u64| {
        let digits = allowed.iter().scan(number as usize, |rest, values| {
            Some(values[std::mem::replace(rest, *rest / values.len()) % values.len()])
        });
        reached.contains(&digits.collect::<Vec<u32>>())
    };
    (count <= MOST_GOALS_LOOKED_UP).then(|| (0..count).filter(is_reached).count() as u64)
}
