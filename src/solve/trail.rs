//! A sequence of legal moves from a start.

use super::Mistake;
use crate::lang::eval::{Attempt, Fault, Interpreter, Outcome, Successor};
use crate::lang::model::{Instance, State, Value};

/// It keeps no states but the first and last, since a path may have millions of moves.
#[derive(Clone, Debug)]
pub struct Trail {
    pub start: State,
    pub moves: Vec<Played>,
    pub end: State,
    pub cost: u64,
}

/// A move with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    /// A place in `Program::moves`.
    pub move_index: usize,
    pub arguments: Vec<Value>,
}

#[derive(Debug)]
pub struct Step {
    pub label: Result<String, Fault>,
    /// The state after the move.
    pub state: State,
    pub cost: u64,
}

impl Played {
    /// The move that an attempt tried, and what came of it.
    pub fn of(attempt: Attempt) -> (Self, Outcome) {
        let played = Self {
            move_index: attempt.move_index,
            arguments: attempt.arguments,
        };
        (played, attempt.outcome)
    }
}

impl Trail {
    pub fn new(start: State) -> Self {
        Self {
            end: start.clone(),
            start,
            moves: Vec::new(),
            cost: 0,
        }
    }

    pub fn push(&mut self, played: Played, successor: Successor) {
        self.moves.push(played);
        self.end = successor.state;
        self.cost = self.cost.saturating_add(successor.cost);
    }

    /// Makes the moves again.
    pub fn steps<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = Step> {
        let mut interpreter = Interpreter::new(instance);
        let mut state = self.start.clone();
        self.moves.iter().map(move |played| {
            let described = interpreter.describe(&state, played.move_index, &played.arguments);
            let Outcome::Legal(successor) = described.outcome else {
                unreachable!("a trail holds only legal moves");
            };
            state.clone_from(&successor.state);
            Step {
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

    pub fn labels(&self, instance: &Instance) -> Result<Vec<String>, Mistake> {
        let label = |(index, step): (usize, Step)| {
            step.label.map_err(|fault| {
                let played = Some(self.moves[index].clone());
                Mistake::of_fault(&fault, instance, self.prefix(index, instance), played)
            })
        };
        self.steps(instance).enumerate().map(label).collect()
    }

    /// The `show` text of each state.
    pub fn shown(&self, instance: &Instance) -> Result<Vec<String>, Mistake> {
        let mut interpreter = Interpreter::new(instance);
        self.map_states(instance, |state| interpreter.show(state))
    }

    /// Works something out in each state. A fault is reported with the path to its state.
    pub fn map_states<T>(
        &self,
        instance: &Instance,
        mut work_out: impl FnMut(&State) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Mistake> {
        let located = |(moves, state)| {
            work_out(&state).map_err(|fault| {
                Mistake::of_fault(&fault, instance, self.prefix(moves, instance), None)
            })
        };
        self.states(instance).enumerate().map(located).collect()
    }

    /// The trail of the first so many moves.
    #[must_use]
    pub fn prefix(&self, moves: usize, instance: &Instance) -> Self {
        let mut prefix = Self::new(self.start.clone());
        for (played, Step { state, cost, .. }) in
            self.moves[..moves].iter().zip(self.steps(instance))
        {
            prefix.push(played.clone(), Successor { state, cost });
        }
        prefix
    }
}
