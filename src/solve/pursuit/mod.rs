//! Solving with what can be derived from the rules.
//!
//! A pursuit is a series of attempts, each with a patience that is counted in states and never in
//! time. Tables are built only once the attempts before have cost about as much as they will.

mod auto;
mod estimate;
mod guided;
mod sliding;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{self, Break, Continue};

pub use auto::FIRST_PATIENCE;
pub use guided::Shelf;

use super::answer::Solver;
use super::replay::Stage;
use super::{
    Algorithm, Answer, Grounds, Method, Mistake, Optimality, Promise, Proof, Solving, Story, Trust,
    codes,
};
use crate::analysis::heuristic::DeadPlaces;
use crate::lang::diagnostic::Diagnostic;
use crate::search::guide::{Guide, Pruned};
use crate::search::{self, Backward, Control, Space, Stats, Stop, StoreKind};
use crate::solve::engine::{Aid, Effort, Insight, NoWayBack};

/// The most states to try for the goals, or for where one move may have come from.
const MOST_CANDIDATES: u64 = 1 << 22;

/// An attempt is cut off in mid-layer once it has had this many times its patience.
const OVERRUN: u64 = 4;

pub struct Pursuit<'a, 'w> {
    stage: &'a Stage<'a>,
    solver: &'a mut Solver<'w>,
    shelf: &'a mut Shelf,
    pub log: Log,
    /// No solution costs less.
    least: u64,
    trust: Trust,
    /// Of the tables that an earlier instance left, for which the host has made room already.
    inherited_bytes: u64,
}

/// How a pursuit went.
#[derive(Clone)]
pub struct Log {
    /// That of the last attempt.
    pub method: Method,
    pub notes: Vec<String>,
    /// Those that were given up, each with the states that it visited.
    pub attempts: Vec<(Algorithm, u64)>,
    /// The states of all the attempts are counted.
    pub stats: Stats,
    pub story: Option<Story>,
    /// What became of the puzzle's `estimate`, if a search had use for one.
    pub estimate: Option<Promise>,
}

/// Breaks with the answer, and goes on where an attempt has given up.
type Attempted<T = Setback> = ControlFlow<Result<Solving, Mistake>, T>;

/// An attempt that another may follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Setback {
    pub stop: Stop,
    pub lower_bound: u64,
    pub visited: u64,
}

/// One attempt, before it is made.
struct Attempt<'a> {
    method: Method,
    grounds: Grounds,
    /// For showing a trace.
    guide: Option<&'a dyn Guide>,
}

impl<'a, 'w> Pursuit<'a, 'w> {
    /// `earlier` is what a first search has already visited and proved.
    pub fn new(
        stage: &'a Stage<'a>,
        solver: &'a mut Solver<'w>,
        shelf: &'a mut Shelf,
        method: Method,
        earlier: Option<Setback>,
        trust: Trust,
    ) -> Self {
        let (visited, least) = earlier.map_or((0, 0), |it| (it.visited, it.lower_bound));
        Self {
            inherited_bytes: shelf.bytes(),
            stage,
            solver,
            shelf,
            log: Log {
                method,
                notes: Vec::new(),
                attempts: Vec::from_iter(earlier.map(|_| (method.algorithm, visited))),
                stats: Stats {
                    store: StoreKind::None,
                    visited,
                    peak_bytes: 0,
                    threads: 1,
                },
                story: None,
                estimate: None,
            },
            least,
            trust,
        }
    }

    pub fn run(&mut self) -> Result<Solving, Mistake> {
        let method = self.log.method;
        let attempted = match self.stage.settings.algorithm {
            Algorithm::Auto => self.automatically(),
            _ => self.as_asked(method),
        };
        match attempted {
            Break(solving) => solving,
            Continue(Setback {
                stop, lower_bound, ..
            }) => {
                self.log.attempts.pop();
                self.stopped(stop, lower_bound)
            }
        }
    }

    fn as_asked(&mut self, method: Method) -> Attempted {
        let insight = self.stage.engine.insight(Effort::Study);
        if let Err(stop) = self.stage.control.check() {
            return self.give_up(stop);
        }
        let complete = insight.as_ref().filter(|it| it.is_complete());
        if let Some(insight) = complete {
            self.refute(insight)?;
        }
        let dead = complete.and_then(|it| self.dead_places(it));
        let pruned = dead.as_ref().map(|guide| self.pruned(guide));
        match method.algorithm {
            Algorithm::Bidirectional => {
                let Some(insight) = &insight else {
                    return Break(Err(no_way_back(
                        "the moves are too tangled to be run backward",
                    )));
                };
                if complete.is_none() && self.stage.engine.want_room_for_any_state() {
                    return self.give_up(Stop::Abandoned);
                }
                match insight.backward(MOST_CANDIDATES) {
                    Ok(reversed) => {
                        let backward = Backward {
                            space: &reversed,
                            // Whoever asks for both ends wants them to take turns.
                            slowness: reversed.slowness().div_ceil(2),
                        };
                        self.meet(pruned.as_ref(), backward, method, None)
                    }
                    Err(NoWayBack::Abandoned) => self.give_up(Stop::Abandoned),
                    Err(NoWayBack::Goals(most)) => Break(Err(no_way_back(&format!(
                        "the goal leaves more than {most} states to start back from"
                    )))),
                    Err(NoWayBack::Origins(most)) => Break(Err(no_way_back(&format!(
                        "a move forgets so much that it may have come from more than {most} states"
                    )))),
                }
            }
            Algorithm::Dfs => {
                let control = self.control(None);
                let mut attempt = Attempt::blind(method, pruned.is_some());
                attempt.grounds.optimality = Optimality::Unsought;
                self.conclude(attempt, search::dive(self.space(pruned.as_ref()), &control))
            }
            _ => {
                let estimate = self.usable_estimate(complete);
                self.guided(complete, estimate.as_ref(), method)
            }
        }
    }

    fn allows(&self, aid: Aid) -> bool {
        self.stage.settings.shortcuts.aids.allows(aid)
    }

    fn note(&mut self, note: String) {
        if !self.log.notes.contains(&note) {
            self.log.notes.push(note);
        }
    }

    /// Breaks if there is a reason why there is no solution.
    fn refute(&mut self, insight: &Insight) -> Attempted<()> {
        let reasons = (self
            .allows(Aid::Invariants)
            .then(|| insight.refutation())
            .flatten())
        .or_else(|| self.allows(Aid::DeadStates).then(|| insight.stranded())?);
        let Some(reasons) = reasons else {
            return Continue(());
        };
        self.log.method = Method::REFUTING;
        Break(Ok(Solving {
            answer: Answer::Unsolvable,
            visited: self.log.stats.visited,
            grounds: Grounds {
                proof: Proof::Reasons(reasons),
                ..Grounds::default()
            },
        }))
    }

    fn dead_places(&mut self, insight: &Insight) -> Option<DeadPlaces> {
        let dead = self
            .allows(Aid::DeadStates)
            .then(|| insight.dead_places())??;
        self.note(format!("from {} places a value can never get to where the goal wants it, so states with one there are dead", dead.count));
        Some(dead)
    }

    fn pruned<'g>(&self, guide: &'g dyn Guide) -> Pruned<'g>
    where
        'a: 'g,
    {
        let space = self.stage.engine;
        Pruned { space, guide }
    }

    fn space<'s>(&self, pruned: Option<&'s Pruned>) -> &'s dyn Space
    where
        'a: 's,
    {
        match pruned {
            Some(pruned) => pruned,
            None => self.stage.engine,
        }
    }

    /// The limits for one more attempt.
    fn control(&self, patience: Option<u64>) -> Control {
        let control = self.stage.control;
        let built = self.shelf.bytes().saturating_sub(self.inherited_bytes);
        let left = |most: u64| most.saturating_sub(built).max(most / 4);
        let allowed = (control.max_states).map(|most| most.saturating_sub(self.log.stats.visited));
        Control {
            patience,
            max_memory: control.max_memory.map(left),
            max_states: allowed
                .into_iter()
                .chain(patience.map(|it| it.saturating_mul(OVERRUN)))
                .min(),
            ..control.clone()
        }
    }

    fn meet(
        &mut self,
        pruned: Option<&Pruned>,
        backward: Backward,
        method: Method,
        patience: Option<u64>,
    ) -> Attempted {
        let (control, mut attempt) = (self.control(patience), Attempt::blind(method, true));
        attempt.grounds.proof = Proof::NoMeeting;
        self.conclude(
            attempt,
            search::meet(self.space(pruned), backward, &control),
        )
    }

    /// Takes in how an attempt went.
    fn conclude(&mut self, attempt: Attempt, solving: search::Solving) -> Attempted {
        let (
            Attempt {
                method,
                mut grounds,
                guide,
            },
            stats,
        ) = (attempt, solving.stats);
        let (earlier, stage) = (self.log.stats, self.stage);
        self.log.method = method;
        self.log.stats = Stats {
            visited: earlier.visited + stats.visited,
            peak_bytes: earlier
                .peak_bytes
                .max(stats.peak_bytes + self.shelf.bytes()),
            ..stats
        };
        self.log.story = Story::of(stage, method.algorithm, guide);
        let mut answer = solving.answer;
        if let search::Answer::Stopped(stop, proven) = &mut answer {
            let lower_bound = proven.lower_bound;
            match grounds.optimality {
                Optimality::IfTrusted => {
                    grounds.trusted_bound = Some(lower_bound).filter(|&it| it > self.least)
                }
                _ => self.least = self.least.max(lower_bound),
            }
            proven.lower_bound = self.least;
            if *stop == Stop::States
                && stage
                    .control
                    .max_states
                    .is_none_or(|most| self.log.stats.visited <= most)
            {
                *stop = Stop::Patience;
            }
            if matches!(stop, Stop::Patience | Stop::Memory) {
                let (stop, visited) = (*stop, stats.visited);
                self.log.attempts.push((method.algorithm, visited));
                return Continue(Setback {
                    stop,
                    lower_bound,
                    visited,
                });
            }
        }
        grounds.proven_bound = (grounds.optimality != Optimality::Proven).then_some(self.least);
        let visited = self.log.stats.visited;
        Break((self.solver.confirm(answer, stage)).map(|answer| Solving {
            answer,
            visited,
            grounds,
        }))
    }

    fn give_up(&self, stop: Stop) -> Attempted {
        Break(self.stopped(stop, 0))
    }

    /// `lower_bound` may rest on the estimate.
    fn stopped(&self, stop: Stop, lower_bound: u64) -> Result<Solving, Mistake> {
        Ok(Solving {
            answer: super::answer::stopped(self.stage.halt(stop), self.least, None)?,
            visited: self.log.stats.visited,
            grounds: Grounds {
                trusted_bound: Some(lower_bound).filter(|&it| it > self.least),
                ..Grounds::default()
            },
        })
    }
}

impl Attempt<'_> {
    fn blind(method: Method, is_pruned: bool) -> Self {
        Self {
            method,
            grounds: Grounds {
                proof: if is_pruned {
                    Proof::Pruning
                } else {
                    Proof::Exhaustion
                },
                ..Grounds::default()
            },
            guide: None,
        }
    }
}

fn no_way_back(why: &str) -> Mistake {
    let message = format!("this puzzle cannot be searched from both ends: {why}");
    Diagnostic::error(codes::UNFIT_ALGORITHM, message)
        .with_help("use another `--algorithm`, or leave the flag out")
        .into()
}
