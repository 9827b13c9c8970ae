//! What a designer wants to know of a puzzle, beyond one solution.

mod pieces;
mod terrain;
#[cfg(test)]
mod tests;
mod usage;

use std::sync::Arc;

use web_time::Instant;

use super::{
    Algorithm, Answer, Halt, Limit, Planner, Run, RunStats, RuntimeError, Solving, Wanted, codes,
};
use crate::lang::check::Variation;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Rejection;
use crate::lang::model::{Instance, Program};
use crate::search::graph::GraphScope;
pub use pieces::PieceRemoval;
pub use terrain::{Hardest, Terrain};
pub use usage::{MoveUsage, Usage};

/// Without a rule or an `unordered` a space may be far larger, or endless. Unless a limit is given,
/// such a search stops at this many states, or at `GROWTH` times as many as the puzzle has.
const STATES_OF_A_VARIANT: u64 = 1_000_000;
const GROWTH: u64 = 4;

#[derive(Debug)]
pub struct Analysis {
    /// With the number of optimal solutions.
    pub solving: Solving,
    pub terrain: Result<Terrain, Limit>,
    /// Absent where there is no solution or no terrain, or only the figures were wanted.
    pub usage: Option<Result<Usage, Limit>>,
    /// What comes of leaving out each constraint in turn. Empty if only the figures were wanted.
    pub relaxed: Vec<Result<Answer, RuntimeError>>,
    /// Likewise of each piece of the level, where it has a solution.
    pub pieces: Vec<PieceRemoval>,
    pub run_stats: Vec<RunStats>,
    pub broken_starts: Vec<Rejection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Figures,
    /// The moves, the constraints and the pieces too.
    Everything,
}

/// Searches variants of one instance, all against one deadline.
struct Analyst<'a, 'p> {
    planner: &'a mut Planner<'p>,
    deadline: Option<Instant>,
    run_stats: Vec<RunStats>,
}

impl Analysis {
    /// What kept the figures from being complete.
    pub fn limit(&self) -> Option<Limit> {
        match self.solving.answer {
            Answer::Solved {
                cut_short: Some(limit),
                ..
            } => Some(limit),
            _ => self.terrain.as_ref().err().copied(),
        }
    }
}

impl Algorithm {
    /// An analysis compares optimal solutions, so it needs an algorithm that finds them.
    pub fn for_analyzing(self, program: &Program) -> Result<(), Diagnostic> {
        if matches!(self, Self::Auto | Self::Bfs | Self::Dijkstra) {
            return self.for_solving(program).map(drop);
        }
        let message = format!("an analysis visits every state, which {self} does not");
        Err(Diagnostic::error(codes::UNFIT_ALGORITHM, message).with_help("leave the flag out"))
    }
}

impl Planner<'_> {
    /// `level` varies the param whose pieces are to be removed in turn.
    pub fn analyze(
        &mut self,
        instance: &Instance,
        level: Option<Variation>,
        detail: Detail,
    ) -> Result<Analysis, RuntimeError> {
        // The figures are found by looking at every state, so they need rest on no estimate.
        let instance = &match instance.program.estimate {
            Some(_) => varied(instance, |program| program.estimate = None),
            None => instance.clone(),
        };
        let mut analyst = Analyst {
            deadline: self.run(instance).control.deadline,
            planner: self,
            run_stats: Vec::new(),
        };
        let mut analysis = analyst.figures(instance, detail)?;
        if detail == Detail::Everything {
            analyst.add_variants(instance, level, &mut analysis)?;
        }
        analysis.run_stats = analyst.run_stats;
        Ok(analysis)
    }
}

impl Analyst<'_, '_> {
    /// `most_states` applies unless the user has set a limit on states.
    fn search<T>(
        &mut self,
        instance: &Instance,
        most_states: Option<u64>,
        search: impl FnOnce(&mut Run) -> T,
    ) -> T {
        let mut run = self.planner.run(instance);
        run.control.deadline = self.deadline;
        run.control.max_states = run.control.max_states.or(most_states);
        let found = search(&mut run);
        self.run_stats.append(&mut run.run_stats);
        found
    }

    fn figures(&mut self, instance: &Instance, detail: Detail) -> Result<Analysis, RuntimeError> {
        // With `unordered`, the graph's moves are not those of the real pieces.
        let wants_usage = detail == Detail::Everything && instance.program.unordered.is_empty();
        self.search(instance, None, |run| {
            let (count, each) = (true, None);
            let solving = run.solve(Wanted { count, each })?;
            let surveyed = match solving.answer {
                Answer::Stopped { limit, .. } => Err(Halt::Limit(limit)),
                _ => run.with_state_graph(GraphScope::Whole, |state_graph| {
                    let usage = (wants_usage && state_graph.goal_distances.optimum.is_some())
                        .then(|| Usage::new(state_graph))
                        .transpose()?;
                    Ok((Terrain::new(state_graph)?, usage))
                }),
            };
            let (terrain, usage) = match surveyed {
                Ok((terrain, _)) if !terrain.agrees_with(&solving.answer) => {
                    return Err(RuntimeError::inconsistent(&run.trusted()));
                }
                Ok((terrain, usage)) => (Ok(terrain), usage.map(Ok)),
                Err(halt) => (Err(halt.into_limit()?), None),
            };
            Ok(Analysis {
                solving,
                terrain,
                usage,
                relaxed: Vec::new(),
                pieces: Vec::new(),
                run_stats: Vec::new(),
                broken_starts: std::mem::take(&mut run.broken_starts),
            })
        })
    }

    fn add_variants(
        &mut self,
        instance: &Instance,
        level: Option<Variation>,
        analysis: &mut Analysis,
    ) -> Result<(), RuntimeError> {
        if matches!(analysis.solving.answer, Answer::Stopped { .. }) {
            return Ok(());
        }
        let states = (analysis.terrain.as_ref()).map_or(analysis.solving.visited, |it| it.states);
        let most_states = Some(STATES_OF_A_VARIANT.max(GROWTH * states));
        for constraint in 0..instance.program.constraints.len() {
            // What `unordered` promises of all the rules need not hold of some of them.
            let relaxed = varied(instance, |program| {
                program.constraints.remove(constraint);
                program.unordered.clear();
            });
            let solving = self.search(&relaxed, most_states, |run| run.solve(Wanted::default()));
            analysis.relaxed.push(solving.map(|it| it.answer));
        }
        let is_solvable = analysis
            .terrain
            .as_ref()
            .is_ok_and(|it| it.optimum.is_some());
        if is_solvable && analysis.usage.is_none() {
            let unfolded = varied(instance, |program| program.unordered.clear());
            let usage = self.search(&unfolded, most_states, |run| {
                run.with_state_graph(GraphScope::Whole, |state_graph| {
                    Ok(Usage::new(state_graph)?)
                })
            });
            analysis.usage = Some(match usage {
                Ok(usage) => Ok(usage),
                Err(halt) => Err(halt.into_limit()?),
            });
        }
        if let Some((level, most_states)) = level.zip(most_states).filter(|_| is_solvable) {
            self.add_pieces(level, most_states, analysis);
        }
        Ok(())
    }
}

/// The same settings under changed rules.
pub(super) fn varied(instance: &Instance, change: impl FnOnce(&mut Program)) -> Instance {
    let mut varied = instance.clone();
    change(Arc::make_mut(&mut varied.program));
    varied
}
