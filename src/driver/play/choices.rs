//! The moves that can be tried in one state, and which of them the arrow keys make.

use std::ops::ControlFlow;

use crate::lang::eval::{Interpreter, Outcome, Successor, fuse};
use crate::lang::model::{Instance, Offset, Value};
use crate::render::{Reporter, clean};
use crate::solve::Action;

/// Of legal moves, and again of the others.
const MOST_KEPT: usize = 10_000;
/// For learning what a refused move would be called, in `Interpreter::work`.
const GUESSING_BUDGET: u64 = 100_000;

pub struct Choice {
    pub action: Action,
    pub outcome: Outcome,
}

/// In move order.
pub struct Choices {
    pub all: Vec<Choice>,
    /// Whether some legal moves were left out, for their number.
    pub is_cut_short: bool,
}

impl Choices {
    pub fn new(instance: &Instance, state: &[Value]) -> Self {
        let (mut all, mut legal) = (Vec::new(), 0);
        let stopped = Interpreter::new(instance).attempts(state, |attempt| {
            let (action, outcome) = Action::of(attempt);
            let choice = Choice { action, outcome };
            match choice.successor() {
                Some(_) if legal == MOST_KEPT => return ControlFlow::Break(()),
                Some(_) => legal += 1,
                None if all.len() - legal == MOST_KEPT => return ControlFlow::Continue(()),
                None => {}
            }
            all.push(choice);
            ControlFlow::Continue(())
        });
        let is_cut_short = stopped.is_break();
        Self { all, is_cut_short }
    }

    pub fn has_directions(&self) -> bool {
        self.all.iter().any(|it| it.steering().is_some())
    }

    /// What the arrow keys can steer. Of several, only those that can move.
    pub fn movers(&self) -> Vec<Action> {
        let mut movers: Vec<Action> = (self.all.iter().filter(|it| it.successor().is_some()))
            .filter_map(|it| Some(it.steering()?.0))
            .collect();
        movers.dedup();
        movers
    }

    /// The first move that takes a mover that way, and a legal one if there is any.
    pub fn steered(&self, mover: &Action, direction: Offset) -> Option<usize> {
        let wanted = Some((mover.clone(), direction));
        let places = (0..self.all.len()).filter(|&it| self.all[it].steering() == wanted);
        places.min_by_key(|&it| self.all[it].successor().is_none())
    }
}

impl Choice {
    pub fn successor(&self) -> Option<&Successor> {
        match &self.outcome {
            Outcome::Legal(successor) => Some(successor),
            _ => None,
        }
    }

    /// If an argument is a straight step: the move with the arguments before it, and the step.
    pub fn steering(&self) -> Option<(Action, Offset)> {
        let arguments = &self.action.arguments;
        let is_straight =
            |it: &Value| matches!(it, Value::Offset(it) if Offset::ORTHOGONAL.contains(it));
        let place = arguments.iter().position(is_straight)?;
        let mover = Action {
            move_index: self.action.move_index,
            arguments: arguments[..place].to_vec(),
        };
        Some((mover, arguments[place].offset()))
    }

    /// It is clean.
    pub fn label(&self, instance: &Instance, state: &[Value]) -> String {
        let (index, arguments) = (self.action.move_index, &self.action.arguments);
        // Without its `require` lines a move may run for ever.
        let fuse = fuse(GUESSING_BUDGET);
        let mut interpreter = Interpreter::new(instance);
        let label = match self.outcome {
            Outcome::Legal(_) => interpreter.describe(state, index, arguments).label.ok(),
            Outcome::Illegal(_) => (Interpreter::new(instance).with_interrupt(&fuse))
                .intended_label(state, index, arguments),
            Outcome::Failed(_) => None,
        };
        clean(&label.unwrap_or_else(|| interpreter.default_label(index, arguments)))
    }

    /// Why it cannot be made. It is clean.
    pub fn objection(&self, reporter: Reporter, state: &[Value]) -> Option<String> {
        let instance = reporter.instance;
        let Action {
            move_index,
            arguments,
        } = &self.action;
        let outcome = match &self.outcome {
            // Only describing works out the author's reason.
            Outcome::Illegal(_) => {
                &Interpreter::new(instance)
                    .describe(state, *move_index, arguments)
                    .outcome
            }
            other => other,
        };
        Some(clean(&match outcome {
            Outcome::Legal(_) => return None,
            Outcome::Illegal(rejection) => reporter.reason_or_rule(rejection),
            Outcome::Failed(fault) => {
                let error = fault.to_diagnostic(instance.printer());
                let line = error.span().map(|it| format!(" on {}", reporter.line(it)));
                format!("an error{}: {}", line.unwrap_or_default(), error.message)
            }
        }))
    }
}
