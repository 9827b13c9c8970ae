//! Real distances in a space, and what is derived held against those. Where only part of the
//! space is visited they may be too long, but no bound may pass them all the same.

use crate::analysis::guide::Blockers;
use crate::analysis::heuristic::PatternDatabases;
use crate::analysis::heuristic::sliding::{AdditiveTables, ManhattanDistance, OnStates};
use crate::search::heuristic::{DEAD, Heuristic};
use crate::search::{Control, Space, Successors};
use crate::solve::engine::{Effort, Engine, TaskAnalysis};
use crate::tests::walk::{Answer, Walk, remaining};

pub struct Truth {
    states: Vec<u64>,
    /// From, to and cost.
    moves: Vec<(usize, usize, u64)>,
    /// By state, the least cost to a goal.
    to_go: Vec<u64>,
    /// Whether something fails in a state that is no goal.
    has_faults: bool,
    /// How many of the states have had their moves tried.
    expanded: usize,
}

impl Truth {
    pub fn of(engine: &Engine, most_states: usize) -> Option<Self> {
        // What lies past a goal is of no account, and the proofs need not cover it.
        let walk = Walk::of(engine, false, |open, walk| {
            (open.pop_front()).filter(|_| walk.met.len() <= most_states * engine.width())
        });
        let mut moves = Vec::new();
        for (from, answer) in &walk.visits {
            let costs = answer.costs.iter().chain(std::iter::repeat(&1));
            moves.extend(
                (answer.successors.iter().zip(costs)).map(|(&to, &cost)| (*from, to, cost)),
            );
        }
        let is_goal = |place| {
            walk.visits
                .get(place)
                .is_some_and(|it: &(_, Answer<_>)| it.1.is_goal())
        };
        let remaining = remaining((0..walk.met.len() / engine.width()).map(is_goal), &moves);
        (!walk.was_abandoned).then(|| Self {
            to_go: remaining
                .iter()
                .map(|it| it.map_or(DEAD, |it| it.0))
                .collect(),
            has_faults: walk.visits.iter().any(|it| it.1.fails()),
            expanded: walk.visits.len(),
            states: walk.met,
            moves,
        })
    }

    /// Says what was derived.
    pub fn check(&self, engine: &Engine, effort: Effort) -> Vec<&'static str> {
        let mut derived = Vec::new();
        if engine.is_reversible() {
            derived.push("reversible");
            let mut pairs: Vec<_> = self.moves.iter().map(|it| (it.0, it.1)).collect();
            pairs.sort_unstable();
            let goes_back = |&(from, to): &(usize, usize)| {
                self.to_go[to] == 0
                    || to >= self.expanded
                    || pairs.binary_search(&(to, from)).is_ok()
            };
            assert!(pairs.iter().all(goes_back), "a move cannot be taken back");
        }
        let Some(task) = engine.task(effort).filter(TaskAnalysis::is_complete) else {
            return derived;
        };
        assert!(!self.has_faults, "an error was ruled out");
        let is_solvable = self.to_go[..engine.starts().len() / engine.width()]
            .iter()
            .any(|&it| it < DEAD);
        for (name, reasons) in [
            ("invariant", task.refutation()),
            ("stranded", task.stranded()),
        ] {
            assert!(
                reasons.is_none() || !is_solvable,
                "{reasons:?} refutes what is solvable"
            );
            derived.extend(reasons.map(|_| name));
        }
        self.check_bounds(&task, engine.width(), &mut derived);
        if let Ok(reversed) = task.backward(2000) {
            derived.push("predecessors");
            self.check_origins(&reversed);
        }
        derived
    }

    fn check_bounds(&self, task: &TaskAnalysis, width: usize, derived: &mut Vec<&'static str>) {
        let mut check = |name, heuristic: &dyn Heuristic, is_exact: bool| {
            let mut bounds = Vec::new();
            heuristic
                .estimator()
                .estimate(&self.states, width, &mut bounds)
                .unwrap();
            for (&bound, &truth) in bounds.iter().zip(&self.to_go) {
                assert!(
                    bound <= truth && (!is_exact || truth == DEAD || bound == truth),
                    "{name}: {bound} for {truth}"
                );
            }
            derived.extend(bounds.iter().any(|&it| it > 0).then_some(name));
        };
        let (slots, moves, control) = (&task.domain.slots, &task.domain.moves, &Control::default());
        Blockers::new(moves, &task.goal, slots).inspect(|it| check("blockers", it, false));
        task.dead_places()
            .inspect(|it| check("dead places", it, false));
        task.grading()
            .inspect(|it| check("grading", &*it.heuristic, true));
        task.heuristics()
            .iter()
            .for_each(|it| check("heuristic", &*it.heuristic, false));
        for size in [30, 500] {
            let patterns =
                PatternDatabases::build(moves, &task.goal, slots, size, control).unwrap();
            let are_added = patterns.is_additive && patterns.sizes().len() > 1;
            check(
                if are_added {
                    "added patterns"
                } else {
                    "patterns"
                },
                &patterns,
                false,
            );
        }
        if let Some((slides, tray)) = task.slides() {
            check(
                "pivot distances",
                &OnStates::new(&ManhattanDistance::of_distances(&slides), &tray, slots),
                false,
            );
            for size in [2, 4] {
                let tables = AdditiveTables::build(&slides, size, control).unwrap();
                check("pivot tables", &OnStates::new(&tables, &tray, slots), false);
            }
            let start = tray.arrangement(&self.states[..width], slots).unwrap();
            let is_known = self.expanded == self.to_go.len() || self.to_go[0] < DEAD;
            assert!(!is_known || slides.can_solve(&start) == (self.to_go[0] < DEAD));
        }
    }

    fn check_origins(&self, reversed: &dyn Space) {
        let (width, mut origins) = (reversed.width(), Successors::default());
        let state = |number: usize| &self.states[number * width..][..width];
        for &(from, to, _) in self.moves.iter().step_by(1 + self.moves.len() / 100) {
            reversed.worker().expand(state(to), &mut origins).unwrap();
            assert!(
                origins.states.chunks(width).any(|it| it == state(from)),
                "an origin is missed"
            );
        }
    }
}
