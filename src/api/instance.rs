//! Solving and exploring a puzzle.

use std::fmt;
use std::sync::{Arc, PoisonError};

use num_bigint::BigUint;

use super::interpreted::Interpreted;
use super::puzzle::LoadedJob;
use super::{Error, Options, State, Step};
use crate::driver::{InstanceName, Intent, Search, Session, Task};
use crate::lang::model;
use crate::solve::{self, ActionPath, Answer, Gather, Optimality, RuntimeError, Wanted};

/// A puzzle with a value for each param. It is cheap to clone, and threads may share it.
#[derive(Clone)]
pub struct Instance {
    pub(super) interpreted: Interpreted,
    name: Arc<InstanceName>,
    pub(super) loaded: Arc<LoadedJob>,
}

/// The first optimal solution in move order, which is the one that `wend solve` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The start that it sets out from.
    pub start: State,
    /// Its moves.
    pub steps: Vec<Step>,
    /// The sum of their costs.
    pub cost: u64,
    /// The value of the puzzle's `maximize` or `minimize` at its end.
    pub best: Option<i64>,
    /// Whether it is known to be optimal only if the puzzle's `estimate` is never too high.
    /// That can be so only after [`Options::trust_estimate`].
    pub rests_on_estimate: bool,
}

/// The size of a whole state space.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exploration {
    /// How many states lie at each number of moves from the starts.
    pub layers: Vec<u64>,
}

impl Exploration {
    /// How many states can be reached.
    pub fn states(&self) -> u64 {
        self.layers.iter().sum()
    }
}

impl Instance {
    pub(super) fn new(model: model::Instance, name: InstanceName, loaded: &Arc<LoadedJob>) -> Self {
        Self {
            interpreted: Interpreted {
                model: Arc::new(model),
                sources: loaded.sources.clone(),
            },
            name: Arc::new(name),
            loaded: Arc::clone(loaded),
        }
    }

    /// What its data calls it.
    pub fn title(&self) -> Option<&str> {
        self.name.title.as_deref()
    }

    /// Finds an optimal solution, or proves with `None` that there is none.
    ///
    /// ```
    /// use wend::{Options, Puzzle};
    ///
    /// let knight = Puzzle::load("puzzles/knight.puzzle")?.setup().set("to", "d4").instance()?;
    /// let solution = knight.solve(&Options::new())?.expect("a knight gets everywhere");
    /// let labels: Vec<_> = solution.steps.iter().map(|step| &step.label).collect();
    /// assert_eq!(labels, ["a1-c2", "c2-d4"]);
    ///
    /// let jugs = Puzzle::load("puzzles/jugs.puzzle")?.setup().set("wanted", 9).instance()?;
    /// assert!(jugs.solve(&Options::new())?.is_none());
    /// # Ok::<(), wend::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit, [`Error::Failed`] if a rule fails in a state that is met, and
    /// [`Error::Invalid`] if the puzzle has neither a goal nor an objective.
    pub fn solve(&self, options: &Options) -> Result<Option<Solution>, Error> {
        self.search(options, |search| {
            let solving = search.solve(Wanted::default())?;
            let rests_on_estimate = solving.evidence.optimality == Optimality::IfTrusted;
            Ok(match solving.answer {
                Answer::Solved { solution, .. } => {
                    Ok(Some(self.solution(&solution, rests_on_estimate)?))
                }
                Answer::Unsolvable => Ok(None),
                Answer::Stopped {
                    limit, lower_bound, ..
                } => Err(Error::stopped(limit, lower_bound, Vec::new())),
            })
        })
    }

    /// How many solutions are optimal: 0 if there is none.
    ///
    /// ```
    /// let knight = wend::Puzzle::load("puzzles/knight.puzzle")?.setup().set("to", "h8").instance()?;
    /// assert_eq!(knight.count(&wend::Options::new())?, 108u32.into());
    /// # Ok::<(), wend::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn count(&self, options: &Options) -> Result<BigUint, Error> {
        // A bare number could not say that it rests on a promise.
        let mut options = options.clone();
        options.settings.trust = solve::Trust::Nothing;
        self.search(&options, |search| {
            let wanted = Wanted {
                count: true,
                each: None,
            };
            Ok(match search.solve(wanted)?.answer {
                Answer::Solved {
                    solution,
                    cut_short: None,
                } => Ok(solution.count.expect("it was wanted")),
                Answer::Solved {
                    solution,
                    cut_short: Some(limit),
                } => Err(Error::stopped(limit, solution.path.cost, Vec::new())),
                Answer::Unsolvable => Ok(BigUint::ZERO),
                Answer::Stopped {
                    limit, lower_bound, ..
                } => Err(Error::stopped(limit, lower_bound, Vec::new())),
            })
        })
    }

    /// Visits every state that can be reached, going on through goals.
    ///
    /// ```
    /// let knight = wend::Puzzle::load("puzzles/knight.puzzle")?.instance()?;
    /// assert_eq!(knight.explore(&wend::Options::new())?.layers, [1, 2, 9, 20, 21, 10, 1]);
    /// # Ok::<(), wend::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit, and [`Error::Failed`] if a move fails in some state.
    pub fn explore(&self, options: &Options) -> Result<Exploration, Error> {
        self.search(options, |search| {
            let solve::Exploration { layers, limit, .. } = search.explore(Gather::default())?;
            Ok(match limit {
                Some(limit) => Err(Error::stopped(limit, 0, layers)),
                None => Ok(Exploration { layers }),
            })
        })
    }

    /// The start states in order, without those that break a constraint. There is one unless the
    /// puzzle says `one of`. See [`State`] for stepping on from them.
    ///
    /// # Errors
    ///
    /// [`Error::Failed`] if a constraint fails in one of them.
    pub fn starts(&self) -> Result<Vec<State>, Error> {
        self.interpreted.interpret(|interpreter| {
            let mut starts = Vec::new();
            for start in &self.interpreted.model.starts {
                let broken = interpreter.broken_constraint(start);
                let failure = |it| {
                    RuntimeError::of_fault(
                        &it,
                        &self.interpreted.model,
                        ActionPath::new(start.clone()),
                        None,
                    )
                };
                if broken.map_err(failure)?.is_none() {
                    starts.push(State::new(&self.interpreted, start.clone()));
                }
            }
            Ok(starts)
        })
    }

    pub(super) fn task(&self) -> Task<'_> {
        Task {
            job: &self.loaded.job,
            puzzle: &self.loaded.puzzle,
            sources: &self.loaded.sources,
            instance: &self.interpreted.model,
            name: &self.name,
        }
    }

    fn search<T>(
        &self,
        options: &Options,
        work: impl FnOnce(&mut Search) -> Result<Result<T, Error>, RuntimeError>,
    ) -> Result<T, Error> {
        let kept = || (self.loaded.code.lock()).unwrap_or_else(PoisonError::into_inner);
        options.with_host(|host| {
            let mut session = Session::new(Intent::Any, options.settings.clone(), host);
            session.reuse(kept().take());
            let found = self
                .interpreted
                .interpret(|_| session.search(&self.task(), work));
            *kept() = Some(session.into_code());
            found?
        })
    }

    fn solution(
        &self,
        found: &solve::Solution,
        rests_on_estimate: bool,
    ) -> Result<Solution, RuntimeError> {
        let path = &found.path;
        let steps = std::iter::zip(
            path.labels(&self.interpreted.model)?,
            path.steps(&self.interpreted.model),
        );
        let steps = steps.map(|(label, step)| Step {
            label,
            cost: step.cost,
            state: State::new(&self.interpreted, step.state),
        });
        Ok(Solution {
            start: State::new(&self.interpreted, path.start.clone()),
            steps: steps.collect(),
            cost: path.cost,
            best: found.best,
            rests_on_estimate,
        })
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let title = &self.interpreted.model.program.title;
        out.debug_struct("Instance")
            .field("title", title)
            .finish_non_exhaustive()
    }
}
