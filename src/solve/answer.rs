//! Finds an optimal solution, and counts or lists the others.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::engines::Requirement;
use super::portfolio::{BudgetExceeded, FIRST_NODE_BUDGET, Portfolio};
use super::replay::Stage;
use super::{
    ActionPath, Algorithm, Evidence, Halt, Limit, Listing, Method, PromiseKind, Proof, Run,
    RuntimeError, SearchTrace,
};
use crate::search::{self, Aim, Control, SearchResult, SolveOptions, Stop, Trace, Unfinished};

#[derive(Debug)]
pub struct Solving {
    pub answer: Answer,
    pub visited: u64,
    pub evidence: Evidence,
}

#[derive(Debug)]
pub enum Answer {
    Solved {
        solution: Solution,
        /// What stopped the counting or listing of the others.
        cut_short: Option<Limit>,
    },
    Unsolvable,
    Stopped {
        limit: Limit,
        /// No solution costs less.
        lower_bound: u64,
        /// The best value of the objective that was met.
        best: Option<i64>,
        /// A solution that is not proved optimal.
        best_so_far: Option<Box<Solution>>,
    },
}

impl Answer {
    /// The best that was found, whether or not it is the answer.
    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Self::Solved { solution, .. } => Some(solution),
            Self::Unsolvable => None,
            Self::Stopped { best_so_far, .. } => best_so_far.as_deref(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub path: ActionPath,
    /// The value of the objective.
    pub best: Option<i64>,
    /// How many solutions are optimal, if that was wanted.
    pub count: Option<BigUint>,
}

/// Is given each optimal solution in move order, until it breaks or fails.
pub type Lister<'a> = dyn FnMut(&Solution) -> Result<ControlFlow<()>, Halt> + 'a;

/// What to find besides the first optimal solution.
#[derive(Default)]
pub struct Wanted<'a> {
    pub count: bool,
    pub each: Option<&'a mut Lister<'a>>,
}

impl Run<'_> {
    pub fn solve(&mut self, mut wanted: Wanted) -> Result<Solving, RuntimeError> {
        if self.listing != Listing::default() && (wanted.count || wanted.each.is_some()) {
            return self.solve_with_alternatives(wanted);
        }
        if let Some(solving) = self.presolved(&wanted) {
            return Ok(solving);
        }
        if let Some(solving) = self.solve_within_bound(&mut wanted)? {
            return Ok(solving);
        }
        let solver = &mut Solver::new(wanted);
        let mut solving = match self.settings.is_anytime && !solver.wants_others() {
            true => self.search_anytime()?,
            false => self.search_optimally(solver)?,
        };
        // Any other proof speaks of states, and would count one again for each number of moves left.
        if let (Answer::Unsolvable, Some(most)) = (&solving.answer, self.instance.moves_left())
            && self.broken_starts.is_empty()
        {
            solving.evidence.proof = Proof::Beyond(most);
        }
        Ok(self.qualify(solving))
    }

    pub(super) fn search_for(&mut self, solver: &mut Solver) -> Result<Solving, RuntimeError> {
        let program = &self.instance.program;
        let method = self.settings.algorithm.for_solving(program)?;
        if let Some(large) = self.large.clone() {
            return self.solve_large(&large);
        }
        let asked = self.settings.algorithm;
        if solver.wants_others() {
            asked.must_be_optimal("count or list the optimal ones")?;
        }
        match asked {
            Algorithm::Auto if let Some(solving) = self.reduce_at_once(method, solver)? => {
                Ok(solving)
            }
            Algorithm::Auto if program.objective.is_some() => self.optimize(method, solver),
            Algorithm::Auto
                if !solver.wants_others()
                    && let Some(solving) = self.look_up() =>
            {
                Ok(solving)
            }
            Algorithm::Auto => (self.reach_goal(method, solver)).inspect(|it| self.note_search(it)),
            Algorithm::Bfs | Algorithm::Dijkstra => {
                match self.plainly(method, Requirement::Successors, solver, None)? {
                    Plain::Break(solving) => Ok(solving),
                    Plain::Continue(_) => unreachable!("it had no patience to lose"),
                }
            }
            _ => (self.pursue(method, solver, None))
                .or_else(|mistake| self.reconsider(mistake, solver)),
        }
    }

    /// What `auto` does where there is no objective.
    fn reach_goal(&mut self, plain: Method, solver: &mut Solver) -> Result<Solving, RuntimeError> {
        let earlier = match self.plainly(
            plain,
            Requirement::Successors,
            solver,
            Some(self.first_node_budget),
        )? {
            Plain::Break(solving) => return Ok(solving),
            Plain::Continue(earlier) => earlier,
        };
        if self.may_dominate(solver)
            && let Some(solving) = self.dominate(solver, earlier.node_budget_for_dominance())?
        {
            self.run_stats
                .remove(self.run_stats.len().saturating_sub(2));
            return Ok(self.with_reasons(solving));
        }
        self.pursue(plain, solver, Some(earlier))
    }

    pub(super) fn aim(&self) -> Aim {
        (self.instance.program.objective.as_ref()).map_or(Aim::Nearest, |_| Aim::Best)
    }

    /// Has the searches keep their first steps, for `trace`.
    pub fn trace(&mut self, steps: usize) {
        self.control.trace = Some(Arc::new(Trace::new(steps)));
        self.control.tuning.batch_words = 1;
    }

    /// Breadth-first search or Dijkstra's, with nothing left out.
    pub(super) fn plainly(
        &mut self,
        method: Method,
        need: Requirement,
        solver: &mut Solver,
        node_budget: Option<u64>,
    ) -> Result<Plain, RuntimeError> {
        let options = SolveOptions {
            aim: self.aim(),
            dijkstra: method.algorithm == Algorithm::Dijkstra,
        };
        let mut trace = None;
        let searched = self.on_engines(method, need, |stage| {
            let control = Control {
                node_budget,
                ..stage.control.clone()
            };
            stage.engine.search_plainly(options, &control, |found| {
                let stats = found.stats;
                trace = SearchTrace::of(stage, method.algorithm, None);
                let (visited, evidence) = (stats.visited, Evidence::default());
                let plain = match found.ending {
                    Err(Unfinished::Stopped(stop @ (Stop::Patience | Stop::Memory)))
                        if node_budget.is_some() =>
                    {
                        Ok(Plain::Continue(BudgetExceeded {
                            stop,
                            lower_bound: found.proven.lower_bound,
                            visited,
                        }))
                    }
                    _ => (solver.confirm(found, stage)).map(|answer| {
                        Plain::Break(Solving {
                            answer,
                            visited,
                            evidence,
                        })
                    }),
                };
                (plain, stats)
            })
        });
        self.trace = trace;
        searched.unwrap_or_else(|halt| Solving::unbegun(halt).map(Plain::Break))
    }

    /// `earlier` is how the plain search before it ended.
    fn pursue(
        &mut self,
        method: Method,
        solver: &mut Solver,
        earlier: Option<BudgetExceeded>,
    ) -> Result<Solving, RuntimeError> {
        let first = earlier.and_then(|_| self.run_stats.pop());
        let (mut kept, mut last_log) = (std::mem::take(self.kept), None);
        let trust = self.trust();
        let searched = self.on_engines(method, Requirement::Rules, |stage| {
            let mut portfolio = Portfolio::new(stage, solver, &mut kept, method, earlier, trust);
            let solving = portfolio.run();
            (solving, last_log.insert(portfolio.log).stats)
        });
        *self.kept = kept;
        if let (Ok(_), Some(log), Some(run_stats)) =
            (&searched, last_log, self.run_stats.last_mut())
        {
            (run_stats.method, self.trace) = (log.method, log.trace);
            run_stats.derivations.extend(log.notes);
            run_stats.slowdowns.extend(
                log.slowdown
                    .filter(|_| log.method.algorithm == method.algorithm),
            );
            run_stats.attempts = log.attempts;
            self.estimate = log.estimate;
            run_stats
                .promises
                .retain(|it| it.kind != PromiseKind::Estimate);
            run_stats.promises.extend(log.estimate);
            first.inspect(|first| run_stats.follow(first));
        }
        searched.unwrap_or_else(Solving::unbegun)
    }

    /// Which error is met, if any, depends on the algorithm. In a small space the plain search
    /// has the last word, since it shows the shortest way to one.
    fn reconsider(
        &mut self,
        mistake: RuntimeError,
        solver: &mut Solver,
    ) -> Result<Solving, RuntimeError> {
        let program = &self.instance.program;
        let trusts_estimate = (self.trusted().iter()).any(|it| it.kind == PromiseKind::Estimate);
        if mistake.scene.is_none() || solver.listed > 0 || trusts_estimate {
            return Err(mistake);
        }
        let method = Algorithm::Auto.for_solving(program)?;
        match self.plainly(
            method,
            Requirement::Successors,
            solver,
            Some(FIRST_NODE_BUDGET),
        )? {
            Plain::Break(solving) if !matches!(solving.answer, Answer::Stopped { .. }) => {
                Ok(solving)
            }
            _ => Err(mistake),
        }
    }

    /// Solves, and keeps the labels of as many optimal solutions as fit in memory.
    pub fn all_paths(&mut self) -> Result<(Solving, Vec<Vec<String>>), RuntimeError> {
        // The labels are held twice more as they are written out, and the search needs room too.
        const COPIES: usize = 4;
        let most = self.settings.max_memory.or_else(|| self.host.memory());
        let (instance, mut paths, mut bytes) = (self.instance, Vec::new(), 0);
        let mut keep = |solution: &Solution| {
            let labels = solution.path.labels(instance)?;
            bytes += labels
                .iter()
                .map(|label| COPIES * (label.len() + 32))
                .sum::<usize>();
            if most.is_some_and(|most| bytes as u64 > most) {
                return Err(Halt::Limit(Limit::Memory(most)));
            }
            paths.push(labels);
            Ok(ControlFlow::Continue(()))
        };
        let solving = self.solve(Wanted {
            count: true,
            each: Some(&mut keep),
        })?;
        Ok((solving, paths))
    }
}

/// Goes on where a plain search has outgrown its node budget.
pub(super) type Plain = ControlFlow<Solving, BudgetExceeded>;

impl Solving {
    pub(super) fn unbegun(halt: Halt) -> Result<Self, RuntimeError> {
        Ok(Self {
            answer: stopped(halt, 0, None)?,
            visited: 0,
            evidence: Evidence::default(),
        })
    }
}

pub struct Solver<'a> {
    wanted: Wanted<'a>,
    /// A search that starts again on another engine must not list these again.
    listed: u64,
}

impl<'a> Solver<'a> {
    pub fn new(wanted: Wanted<'a>) -> Self {
        Self { wanted, listed: 0 }
    }

    pub fn wants_others(&self) -> bool {
        self.wanted.count || self.wanted.each.is_some()
    }

    pub fn confirm(&mut self, result: SearchResult, stage: &Stage) -> Result<Answer, RuntimeError> {
        let objective = stage.instance.program.objective.as_ref();
        let value = |score: Option<i64>| Some(objective?.score(score?));
        let mut found = match result.ending {
            Ok(Some(found)) => found,
            Ok(None) => return Ok(Answer::Unsolvable),
            Err(unfinished) => {
                let (halt, proven) = (stage.halt(unfinished), result.proven);
                return stopped(halt, proven.lower_bound, value(proven.best_score));
            }
        };
        let best = value(found.score);
        let path = match stage.confirm(&found.path, found.cost, found.score) {
            Ok(path) => path,
            Err(halt) => return stopped(halt, best.map_or(found.cost, |_| 0), best),
        };
        let count = None;
        let mut solution = Solution { path, best, count };
        let cut_short = match self.find_others(&mut found, &mut solution, stage) {
            Ok(()) => None,
            Err(halt) => Some(halt.into_limit()?),
        };
        Ok(Answer::Solved {
            solution,
            cut_short,
        })
    }

    fn find_others(
        &mut self,
        found: &mut search::OptimalPaths,
        first: &mut Solution,
        stage: &Stage,
    ) -> Result<(), Halt> {
        if self.wanted.count {
            first.count = Some(found.count().map_err(|stop| stage.halt(stop))?);
        }
        let Some(each) = &mut self.wanted.each else {
            return Ok(());
        };
        let (cost, score) = (found.cost, found.score);
        let (mut met, mut last) = (0, Ok(ControlFlow::Continue(())));
        let listing = found.list(|path| {
            met += 1;
            if met > self.listed {
                self.listed = met;
                last = stage.confirm(path, cost, score).and_then(|path| {
                    let (best, count) = (first.best, first.count.clone());
                    each(&Solution { path, best, count })
                });
            }
            *last.as_ref().unwrap_or(&ControlFlow::Break(()))
        });
        listing.map_err(|stop| stage.halt(stop))?;
        last.map(|_| ())
    }
}

pub(super) fn stopped(
    halt: Halt,
    lower_bound: u64,
    best: Option<i64>,
) -> Result<Answer, RuntimeError> {
    Ok(Answer::Stopped {
        limit: halt.into_limit()?,
        lower_bound,
        best,
        best_so_far: None,
    })
}
