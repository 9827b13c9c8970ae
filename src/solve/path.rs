//! A sequence of legal moves from a start.

use std::ops::ControlFlow;

use super::RuntimeError;
use crate::lang::eval::{Attempt, Fault, Interpreter, Outcome, Successor};
use crate::lang::model::{Instance, State, Value};

/// It keeps no states but the first and last, since a path may have millions of moves.
#[derive(Clone, Debug)]
pub struct ActionPath {
    pub start: State,
    pub moves: Vec<Action>,
    pub end: State,
    pub cost: u64,
}

/// A move with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// A place in `Program::moves`.
    pub move_index: usize,
    pub arguments: Vec<Value>,
}

#[derive(Debug)]
pub struct PathStep {
    pub label: Result<String, Fault>,
    /// The state after the move.
    pub state: State,
    pub cost: u64,
}

/// The legal moves of a state in move order, and the first move there that is an error.
pub struct LegalMoves {
    pub moves: Vec<(Action, Successor)>,
    /// An interruption ends the list, and takes the place of any other.
    pub failure: Option<Fault>,
}

impl LegalMoves {
    pub fn of(state: &[Value], interpreter: &mut Interpreter) -> Self {
        let (mut moves, mut failure) = (Vec::new(), None);
        let stopped = interpreter.attempts(state, |attempt| {
            match Action::of(attempt) {
                (action, Outcome::Legal(next)) => moves.push((action, next)),
                (_, Outcome::Failed(it)) if it.is_interruption() => return ControlFlow::Break(it),
                (_, Outcome::Failed(it)) => failure = failure.take().or(Some(it)),
                (_, Outcome::Illegal(_)) => {}
            }
            ControlFlow::Continue(())
        });
        let failure = stopped.break_value().or(failure);
        Self { moves, failure }
    }

    /// Those whose labels can be worked out.
    pub fn labelled(
        state: &[Value],
        interpreter: &mut Interpreter,
    ) -> Vec<(String, Action, Successor)> {
        let legal = Self::of(state, interpreter).moves;
        let labelled = |(action, next): (Action, Successor)| {
            let described = interpreter.describe(state, action.move_index, &action.arguments);
            Some((described.label.ok()?, action, next))
        };
        legal.into_iter().filter_map(labelled).collect()
    }
}

impl Action {
    /// The move that an attempt tried, and what came of it.
    pub fn of(attempt: Attempt) -> (Self, Outcome) {
        let action = Self {
            move_index: attempt.move_index,
            arguments: attempt.arguments,
        };
        (action, attempt.outcome)
    }
}

impl ActionPath {
    pub fn new(start: State) -> Self {
        Self {
            end: start.clone(),
            start,
            moves: Vec::new(),
            cost: 0,
        }
    }

    pub fn push(&mut self, action: Action, successor: Successor) {
        self.moves.push(action);
        self.end = successor.state;
        self.cost = self.cost.saturating_add(successor.cost);
    }

    /// Makes the moves again.
    pub fn steps<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = PathStep> {
        let mut interpreter = Interpreter::new(instance);
        let mut state = self.start.clone();
        self.moves.iter().map(move |action| {
            let described = interpreter.describe(&state, action.move_index, &action.arguments);
            let Outcome::Legal(successor) = described.outcome else {
                unreachable!("a trail holds only legal moves");
            };
            state.clone_from(&successor.state);
            PathStep {
                label: described.label,
                state: successor.state,
                cost: successor.cost,
            }
        })
    }

    /// The start, and the state after each move.
    pub fn states<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = State> {
        std::iter::once(self.start.clone()).chain(self.steps(instance).map(|step| step.state))
    }

    pub fn labels(&self, instance: &Instance) -> Result<Vec<String>, RuntimeError> {
        let label = |(index, step): (usize, PathStep)| {
            step.label.map_err(|fault| {
                let action = Some(self.moves[index].clone());
                RuntimeError::of_fault(&fault, instance, self.prefix(index, instance), action)
            })
        };
        self.steps(instance).enumerate().map(label).collect()
    }

    /// The `show` text of each state.
    pub fn shown(&self, instance: &Instance) -> Result<Vec<String>, RuntimeError> {
        let mut interpreter = Interpreter::new(instance);
        self.map_states(instance, |state| interpreter.show(state))
    }

    /// Works something out in each state. A fault is reported with the path to its state.
    pub fn map_states<T>(
        &self,
        instance: &Instance,
        mut work_out: impl FnMut(&State) -> Result<T, Fault>,
    ) -> Result<Vec<T>, RuntimeError> {
        let located = |(moves, state)| {
            work_out(&state).map_err(|fault| {
                RuntimeError::of_fault(&fault, instance, self.prefix(moves, instance), None)
            })
        };
        self.states(instance).enumerate().map(located).collect()
    }

    /// The path of the first so many moves.
    #[must_use]
    pub fn prefix(&self, moves: usize, instance: &Instance) -> Self {
        let mut prefix = Self::new(self.start.clone());
        for (action, PathStep { state, cost, .. }) in
            self.moves[..moves].iter().zip(self.steps(instance))
        {
            prefix.push(action.clone(), Successor { state, cost });
        }
        prefix
    }
}
