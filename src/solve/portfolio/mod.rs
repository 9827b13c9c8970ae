//! An algorithm portfolio, over what can be derived from the rules.
//!
//! A portfolio is a series of attempts, each with a node budget that is counted in states and never in
//! time. Tables are built only once the attempts before have cost about as much as they will.

mod auto;
mod estimate;
mod informed;
mod sliding;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{self, Break, Continue};

pub use auto::FIRST_NODE_BUDGET;
pub use informed::HeuristicCache;

use super::answer::Solver;
use super::replay::Stage;
use super::{
    Algorithm, Answer, Evidence, Method, Optimality, Promise, Proof, RuntimeError, SearchTrace,
    Solving, Trust, codes,
};
use crate::analysis::heuristic::DeadPlaces;
use crate::lang::diagnostic::Diagnostic;
use crate::search::heuristic::{Heuristic, Pruned};
use crate::search::{self, Backward, Control, Shortcut, Space, Stats, Stop, StoreKind, Unfinished};
use crate::solve::engine::{Effort, NoWayBack, Slowdown, TaskAnalysis};

/// The most states to try for the goals, or for where one move may have come from.
const MOST_CANDIDATES: u64 = 1 << 22;

/// An attempt is cut off in mid-layer once it has had this many times its node budget.
const OVERRUN: u64 = 4;

pub struct Portfolio<'a, 'w> {
    stage: &'a Stage<'a>,
    solver: &'a mut Solver<'w>,
    kept: &'a mut HeuristicCache,
    pub log: Log,
    /// No solution costs less.
    least: u64,
    trust: Trust,
    /// Of the tables that an earlier instance left, for which the host has made room already.
    inherited_bytes: u64,
}

/// How a portfolio went.
#[derive(Clone)]
pub struct Log {
    /// That of the last attempt.
    pub method: Method,
    pub notes: Vec<String>,
    /// What kept `auto` to a plain search.
    pub slowdown: Option<Slowdown>,
    /// Those that were given up, each with the states that it visited.
    pub attempts: Vec<(Algorithm, u64)>,
    /// The states of all the attempts are counted.
    pub stats: Stats,
    pub trace: Option<SearchTrace>,
    /// What became of the puzzle's `estimate`, if a search had use for one.
    pub estimate: Option<Promise>,
}

/// Breaks with the answer, and goes on where an attempt has given up.
type Attempted<T = BudgetExceeded> = ControlFlow<Result<Solving, RuntimeError>, T>;

/// An attempt that another may follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BudgetExceeded {
    pub stop: Stop,
    pub lower_bound: u64,
    pub visited: u64,
}

/// One attempt, before it is made.
struct Strategy<'a> {
    method: Method,
    evidence: Evidence,
    /// For showing a trace.
    heuristic: Option<&'a dyn Heuristic>,
}

impl<'a, 'w> Portfolio<'a, 'w> {
    /// `earlier` is what a first search has already visited and proved.
    pub fn new(
        stage: &'a Stage<'a>,
        solver: &'a mut Solver<'w>,
        kept: &'a mut HeuristicCache,
        method: Method,
        earlier: Option<BudgetExceeded>,
        trust: Trust,
    ) -> Self {
        let (visited, least) = earlier.map_or((0, 0), |it| (it.visited, it.lower_bound));
        Self {
            inherited_bytes: kept.bytes(),
            stage,
            solver,
            kept,
            log: Log {
                method,
                notes: Vec::new(),
                slowdown: None,
                attempts: Vec::from_iter(earlier.map(|_| (method.algorithm, visited))),
                stats: Stats {
                    store: StoreKind::None,
                    visited,
                    peak_bytes: 0,
                    threads: 1,
                },
                trace: None,
                estimate: None,
            },
            least,
            trust,
        }
    }

    pub fn run(&mut self) -> Result<Solving, RuntimeError> {
        let method = self.log.method;
        let attempted = match self.stage.settings.algorithm {
            Algorithm::Auto => self.automatically(),
            _ => self.as_asked(method),
        };
        match attempted {
            Break(solving) => solving,
            Continue(BudgetExceeded {
                stop, lower_bound, ..
            }) => {
                self.log.attempts.pop();
                self.stopped(stop, lower_bound)
            }
        }
    }

    fn as_asked(&mut self, method: Method) -> Attempted {
        let task = self.stage.engine.task(Effort::Study);
        if let Err(stop) = self.stage.control.check() {
            return self.give_up(stop);
        }
        let complete = task.as_ref().filter(|it| it.is_complete());
        if let Some(task) = complete {
            self.refute(task)?;
        }
        let dead = complete.and_then(|it| self.dead_places(it));
        let pruned = dead.as_ref().map(|heuristic| self.pruned(heuristic));
        match method.algorithm {
            Algorithm::Bidirectional => {
                let Some(task) = &task else {
                    return Break(Err(no_way_back(
                        "the moves are too tangled to be run backward",
                    )));
                };
                if complete.is_none() && self.stage.engine.want_room_for_any_state() {
                    return self.give_up(Stop::Abandoned);
                }
                match task.backward(MOST_CANDIDATES) {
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
                let mut attempt = Strategy::blind(method, pruned.is_some());
                attempt.evidence.optimality = Optimality::Unsought;
                self.conclude(attempt, search::dive(self.space(pruned.as_ref()), &control))
            }
            _ => {
                let estimate = self.usable_estimate(complete);
                self.guided(complete, estimate.as_ref(), method)
            }
        }
    }

    fn allows(&self, shortcut: Shortcut) -> bool {
        self.stage.settings.shortcuts.contains(shortcut)
    }

    fn note(&mut self, note: String) {
        if !self.log.notes.contains(&note) {
            self.log.notes.push(note);
        }
    }

    /// Breaks if there is a reason why there is no solution.
    fn refute(&mut self, task: &TaskAnalysis) -> Attempted<()> {
        let Some(reasons) = task.reasons(self.stage.settings.shortcuts) else {
            return Continue(());
        };
        self.log.method = Method::REFUTING;
        Break(Ok(Solving {
            answer: Answer::Unsolvable,
            visited: self.log.stats.visited,
            evidence: Evidence {
                proof: Proof::Reasons(reasons),
                ..Evidence::default()
            },
        }))
    }

    fn dead_places(&mut self, task: &TaskAnalysis) -> Option<DeadPlaces> {
        let dead = self
            .allows(Shortcut::DeadStates)
            .then(|| task.dead_places())??;
        self.note(format!("from {} places a value can never get to where the goal wants it, so states with one there are dead", dead.count));
        Some(dead)
    }

    fn pruned<'g>(&self, heuristic: &'g dyn Heuristic) -> Pruned<'g>
    where
        'a: 'g,
    {
        let space = self.stage.engine;
        Pruned { space, heuristic }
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
    fn control(&self, node_budget: Option<u64>) -> Control {
        let control = self.stage.control;
        let built = self.kept.bytes().saturating_sub(self.inherited_bytes);
        let left = |most: u64| most.saturating_sub(built).max(most / 4);
        let allowed = (control.max_states).map(|most| most.saturating_sub(self.log.stats.visited));
        Control {
            node_budget,
            max_memory: control.max_memory.map(left),
            max_states: allowed
                .into_iter()
                .chain(node_budget.map(|it| it.saturating_mul(OVERRUN)))
                .min(),
            ..control.clone()
        }
    }

    fn meet(
        &mut self,
        pruned: Option<&Pruned>,
        backward: Backward,
        method: Method,
        node_budget: Option<u64>,
    ) -> Attempted {
        let (control, mut attempt) = (self.control(node_budget), Strategy::blind(method, true));
        attempt.evidence.proof = Proof::NoMeeting;
        self.conclude(
            attempt,
            search::meet(self.space(pruned), backward, &control),
        )
    }

    /// Takes in how an attempt went.
    fn conclude(&mut self, attempt: Strategy, mut solving: search::SearchResult) -> Attempted {
        let (
            Strategy {
                method,
                mut evidence,
                heuristic,
            },
            stats,
        ) = (attempt, solving.stats);
        let (earlier, stage) = (self.log.stats, self.stage);
        self.log.method = method;
        self.log.stats = Stats {
            visited: earlier.visited + stats.visited,
            peak_bytes: earlier.peak_bytes.max(stats.peak_bytes + self.kept.bytes()),
            ..stats
        };
        self.log.trace = SearchTrace::of(stage, method.algorithm, heuristic);
        if let Err(Unfinished::Stopped(stop)) = &mut solving.ending {
            let lower_bound = solving.proven.lower_bound;
            match evidence.optimality {
                Optimality::IfTrusted => {
                    evidence.trusted_bound = Some(lower_bound).filter(|&it| it > self.least)
                }
                _ => self.least = self.least.max(lower_bound),
            }
            solving.proven.lower_bound = self.least;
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
                return Continue(BudgetExceeded {
                    stop,
                    lower_bound,
                    visited,
                });
            }
        }
        evidence.proven_bound = (evidence.optimality != Optimality::Proven).then_some(self.least);
        let visited = self.log.stats.visited;
        Break((self.solver.confirm(solving, stage)).map(|answer| Solving {
            answer,
            visited,
            evidence,
        }))
    }

    fn give_up(&self, stop: Stop) -> Attempted {
        Break(self.stopped(stop, 0))
    }

    /// `lower_bound` may rest on the estimate.
    fn stopped(&self, stop: Stop, lower_bound: u64) -> Result<Solving, RuntimeError> {
        Ok(Solving {
            answer: super::answer::stopped(self.stage.halt(stop), self.least, None)?,
            visited: self.log.stats.visited,
            evidence: Evidence {
                trusted_bound: Some(lower_bound).filter(|&it| it > self.least),
                ..Evidence::default()
            },
        })
    }
}

impl Strategy<'_> {
    fn blind(method: Method, is_pruned: bool) -> Self {
        Self {
            method,
            evidence: Evidence {
                proof: if is_pruned {
                    Proof::Pruning
                } else {
                    Proof::Exhaustion
                },
                ..Evidence::default()
            },
            heuristic: None,
        }
    }
}

fn no_way_back(why: &str) -> RuntimeError {
    let message = format!("this puzzle cannot be searched from both ends: {why}");
    Diagnostic::error(codes::UNFIT_ALGORITHM, message)
        .with_help("use another `--algorithm`, or leave the flag out")
        .into()
}
