//! The graph of a puzzle's states, in the puzzle's own terms.

use super::replay::Stage;
use super::{Action, ActionPath, Halt, LegalMoves, Method, Run, RuntimeError};
use crate::lang::eval::Interpreter;
use crate::lang::model::{State, Value};
use crate::search::Unfinished;
use crate::search::graph::{self, ExplicitGraph, GoalDistances, GraphScope};

pub(super) struct StateGraph<'a> {
    pub stage: &'a Stage<'a>,
    pub graph: ExplicitGraph,
    pub goal_distances: GoalDistances,
}

impl Run<'_> {
    /// `read` must be safe to call again, as a search may start again on another engine.
    pub(super) fn with_state_graph<T>(
        &mut self,
        reach: GraphScope,
        mut read: impl FnMut(&StateGraph) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if matches!(reach, GraphScope::Whole) {
            self.finish_survey()?;
        }
        let method = match reach {
            GraphScope::NearestGoals | GraphScope::WithinCost(_)
                if self.instance.program.has_costs() =>
            {
                Method::CHARTING_BY_COST
            }
            _ => Method::CHARTING,
        };
        self.on_some_engine(method, |stage| {
            let (graph, stats) = graph::chart(stage.engine, reach, stage.control);
            (
                StateGraph::new(stage, graph).and_then(|it| read(&it)),
                stats,
            )
        })?
    }
}

impl Method {
    pub(super) const CHARTING: Self = Self {
        reason: "every state and move is kept, to look back from the goals",
        ..Self::EXPLORING
    };
    const CHARTING_BY_COST: Self = Self {
        algorithm: super::Algorithm::Dijkstra,
        ..Self::CHARTING
    };
}

impl<'a> StateGraph<'a> {
    pub fn new(
        stage: &'a Stage<'a>,
        graph: Result<ExplicitGraph, Unfinished>,
    ) -> Result<Self, Halt> {
        let graph = graph.map_err(|it| stage.halt(it))?;
        let goal_distances =
            GoalDistances::new(&graph, stage.control).map_err(|stop| stage.halt(stop))?;
        Ok(Self {
            stage,
            graph,
            goal_distances,
        })
    }

    pub fn state(&self, node: u32) -> State {
        self.stage.engine.decode(self.graph.state(node))
    }

    pub fn path_to(&self, node: u32) -> Result<ActionPath, Halt> {
        self.stage.replay(&self.graph.path_to(node))
    }

    /// What it means that something could not be worked out in a node's state.
    pub fn blame(&self, fault: &crate::lang::eval::Fault, node: u32) -> Halt {
        if fault.is_interruption() {
            return self.stage.interruption();
        }
        match self.path_to(node) {
            Ok(path) => RuntimeError::of_fault(fault, self.stage.instance, path, None).into(),
            Err(halt) => halt,
        }
    }

    /// The legal moves of a state, which an edge's `choice` is a place in.
    pub fn moves(
        &self,
        state: &[Value],
        interpreter: &mut Interpreter,
    ) -> Result<Vec<Action>, Halt> {
        let LegalMoves { moves, failure } = LegalMoves::of(state, interpreter);
        match failure.is_some_and(|it| it.is_interruption()) || (self.stage.interrupt)() {
            true => Err(self.stage.interruption()),
            false => Ok(moves.into_iter().map(|it| it.0).collect()),
        }
    }

    /// A label that cannot be worked out gives way to the move's name.
    pub fn label(
        &self,
        state: &[Value],
        action: &Action,
        interpreter: &mut Interpreter,
    ) -> Result<String, Halt> {
        let (index, arguments) = (action.move_index, &action.arguments);
        let label = interpreter.describe(state, index, arguments).label;
        match (self.stage.interrupt)() {
            true => Err(self.stage.interruption()),
            false => Ok(label.unwrap_or_else(|_| interpreter.default_label(index, arguments))),
        }
    }
}
