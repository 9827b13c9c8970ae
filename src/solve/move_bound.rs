//! Searches under `within n moves`.
//!
//! The instance counts the moves in its state, which is right for every search but multiplies the
//! states. Where the fewest moves are the best anyway, a limit on moves does the same for less.

use std::sync::Arc;

use super::{
    ActionPath, Algorithm, Answer, Exploration, Halt, Limit, Network, Optimality, Proof, Run,
    RuntimeError, Solution, Solving, Wanted,
};
use crate::lang::model::{Instance, Program, Value};

/// The last program that had a bound, and the same without it. Code is kept by a program's address.
pub(super) type UnboundedProgram = Option<[Arc<Program>; 2]>;

impl Run<'_> {
    /// Gives nothing if the moves must be counted after all.
    pub(super) fn solve_within_bound(
        &mut self,
        wanted: &mut Wanted,
    ) -> Result<Option<Solving>, RuntimeError> {
        let program = &self.instance.program;
        let is_by_moves = !program.has_costs() && program.objective.is_none();
        let is_fit = is_by_moves
            && self.settings.algorithm != Algorithm::Dfs
            && self.control.trace.is_none();
        let Some(most) = self.instance.moves_left().filter(|_| is_fit) else {
            return Ok(None);
        };
        let count = wanted.count;
        let mut each = wanted.each.as_mut().map(|each| {
            move |solution: &Solution| -> Result<_, Halt> {
                let mut solution = solution.clone();
                count_down(&mut solution.path, most);
                each(&solution)
            }
        });
        let each = each.as_mut().map(|it| it as _);
        let mut solving = match self.unbounded(most, |run| run.solve(Wanted { count, each })) {
            // Some searches try the moves of a state that lies at the limit.
            Err(RuntimeError {
                scene: Some(scene), ..
            }) if (scene.path.moves.len() + usize::from(scene.attempt.is_some())) as u64 > most => {
                return Ok(None);
            }
            solved => solved?,
        };
        let is_too_long = |it: &Solution| it.path.moves.len() as u64 > most;
        let is_beyond = match &mut solving.answer {
            Answer::Unsolvable => false,
            Answer::Solved { solution, .. } if !is_too_long(solution) => {
                count_down(&mut solution.path, most);
                false
            }
            Answer::Solved { .. } if solving.evidence.optimality == Optimality::Proven => true,
            Answer::Solved { .. } => return Ok(None),
            Answer::Stopped { lower_bound, .. } if *lower_bound > most => true,
            Answer::Stopped { limit, .. } if *limit == Limit::Moves(most) => return Ok(None),
            Answer::Stopped { best_so_far, .. } => {
                best_so_far.take_if(|it| is_too_long(it));
                best_so_far
                    .iter_mut()
                    .for_each(|it| count_down(&mut it.path, most));
                false
            }
        };
        if is_beyond {
            (solving.answer, solving.evidence.proof) = (Answer::Unsolvable, Proof::Beyond(most));
        }
        Ok(Some(solving))
    }

    /// For a search by layers, whose space then ends at the bound.
    pub(super) fn within_bound<T>(
        &mut self,
        work: impl FnOnce(&mut Run) -> Result<(T, Exploration), RuntimeError>,
    ) -> Result<(T, Exploration), RuntimeError> {
        let Some(most) = self.instance.moves_left() else {
            return work(self);
        };
        let (found, mut extent) = self.unbounded(most, work)?;
        extent.limit.take_if(|it| *it == Limit::Moves(most));
        Ok((found, extent))
    }

    /// Each state once, with the most moves that can be left in it.
    pub(super) fn network_within_bound(&mut self, depth: u64, most: u64) -> Result<Network, Halt> {
        let chart = |run: &mut Run| match run.network(Some(depth)) {
            Err(Halt::Mistake(mistake)) => Err(mistake),
            other => Ok(other),
        };
        let mut network = self.unbounded(most, chart)??;
        for place in &mut network.places {
            place
                .state
                .push(Value::Int(most as i64 - place.depth as i64));
        }
        Ok(network)
    }

    fn unbounded<T>(
        &mut self,
        most: u64,
        work: impl FnOnce(&mut Run) -> Result<T, RuntimeError>,
    ) -> Result<T, RuntimeError> {
        let bounded = &self.instance.program;
        self.unbounded.take_if(|it| !Arc::ptr_eq(&it[0], bounded));
        let [_, program] = (self.unbounded)
            .get_or_insert_with(|| [Arc::clone(bounded), Arc::new(bounded.without_move_bound())]);
        let mut instance = Instance {
            program: Arc::clone(program),
            ..self.instance.clone()
        };
        instance.domains.pop();
        instance.starts.iter_mut().for_each(|it| drop(it.pop()));
        let large = self.large.clone();
        let (done, learned) = self.on_instance(&instance, |run| {
            run.control.max_moves = Some(run.control.max_moves.map_or(most, |it| it.min(most)));
            run.large = large;
            let done = work(run);
            (
                done,
                (
                    run.broken_starts.clone(),
                    run.unordered.take(),
                    run.estimate,
                ),
            )
        });
        (self.broken_starts, self.unordered, self.estimate) = learned;
        done.map_err(|mut error| {
            error
                .scene
                .iter_mut()
                .for_each(|it| count_down(&mut it.path, most));
            error
        })
    }
}

/// Makes a path one of the instance that counts its moves.
fn count_down(path: &mut ActionPath, most: u64) {
    path.start.push(Value::Int(most as i64));
    path.end
        .push(Value::Int(most as i64 - path.moves.len() as i64));
}
