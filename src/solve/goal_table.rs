//! One search for all the instances that differ only in their start.

use super::engine::Basis;
use super::replay::follow;
use super::{Algorithm, Answer, Evidence, Method, Run, RunStats, Solution, Solving};
use crate::compile::layout::Layout;
use crate::lang::eval::Interpreter;
use crate::lang::model::{Domain, Instance};
use crate::search::Shortcut;
use crate::search::graph::{GraphScope, Policy};

/// A table takes this many times as long as a plain search of its states.
const SLOWNESS: u64 = 4;
/// A larger one would hold on to too much memory.
const MOST_STATES: u64 = 4_000_000;

/// What is known of the latest moves and goal.
pub struct GoalTableCache {
    basis: Basis,
    domains: Vec<Option<Domain>>,
    searches: u64,
    /// By all those searches.
    visited: u64,
    /// A table has been tried for, and would have more states than this.
    too_few: u64,
    table: Option<GoalTable>,
}

struct GoalTable {
    policy: Policy,
    layout: Layout,
    built: RunStats,
}

impl Run<'_> {
    /// Reads the solution from a table, which is built once the searches have cost as much.
    pub(super) fn look_up(&mut self) -> Option<Solving> {
        let instance = self.instance;
        self.goal_table.take_if(|it| !it.holds_for(instance));
        let known = self.goal_table.as_ref()?;
        let ([start], None) = (&instance.starts[..], &self.control.trace) else {
            return None;
        };
        let affordable = (known.visited / SLOWNESS).min(MOST_STATES);
        if known.table.is_none() && affordable > (2 * known.too_few).max(self.first_node_budget) {
            let table = self.build_goal_table(affordable);
            let known = self.goal_table.as_mut()?;
            (known.table, known.too_few) = (table, affordable);
        }
        let (table, mut words) = (self.goal_table.as_ref()?.table.as_ref()?, Vec::new());
        table
            .layout
            .pack_if_fitting(start, &mut words)
            .then_some(())?;
        let mut interpreter = Interpreter::new(instance);
        let path = follow(start, &table.policy.choices_from(&words)?, &mut interpreter)?;
        interpreter.judge(&path.end).ok()??;
        self.run_stats.push(table.built.clone());
        let solution = Solution {
            path,
            best: None,
            count: None,
        };
        Some(Solving {
            answer: Answer::Solved {
                solution,
                cut_short: None,
            },
            visited: table.policy.states(),
            evidence: Evidence::default(),
        })
    }

    /// Counts a search toward a table.
    pub(super) fn note_search(&mut self, solving: &Solving) {
        let (instance, program) = (self.instance, &self.instance.program);
        let has_limits = self.control.max_moves.is_some() || self.control.max_states.is_some();
        if has_limits
            || !program.unordered.is_empty()
            || !self.shortcuts.contains(Shortcut::GoalTables)
        {
            return;
        }
        let fresh = || GoalTableCache {
            basis: Basis::new(
                instance,
                &program.constants_of_moves() | &program.constants_of_goal(),
            ),
            domains: instance.domains.clone(),
            searches: 0,
            visited: 0,
            too_few: 0,
            table: None,
        };
        let known = self.goal_table.get_or_insert_with(fresh);
        known.searches += 1;
        known.visited += solving.visited;
    }

    /// Any error or limit leaves the instance to a search of its own.
    fn build_goal_table(&mut self, most_states: u64) -> Option<GoalTable> {
        let earlier = self.run_stats.len();
        let allowed = self.control.max_states.replace(most_states);
        let built = self.with_state_graph(GraphScope::Whole, |it| {
            let policy =
                Policy::new(&it.graph, &it.goal_distances).map_err(|stop| it.stage.halt(stop))?;
            Ok((policy, it.stage.engine.layout().clone()))
        });
        self.control.max_states = allowed;
        let (mut stats, (policy, layout)) = (self.run_stats.split_off(earlier).pop()?, built.ok()?);
        stats.method = Method::new(
            Algorithm::Bfs,
            "one search back from the goal serves all the instances that share it",
        );
        Some(GoalTable {
            policy,
            layout,
            built: stats,
        })
    }
}

impl GoalTableCache {
    pub fn is_shared(&self) -> bool {
        self.searches > 1 || self.table.is_some()
    }

    fn holds_for(&self, instance: &Instance) -> bool {
        self.basis.holds_for(instance) && self.domains == instance.domains
    }
}
