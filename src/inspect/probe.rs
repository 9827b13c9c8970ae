//! An interpreter with a budget of work.

use std::ops::ControlFlow;

use crate::lang::eval::{Interpreter, Interrupt, Outcome};
use crate::lang::model::{Instance, Value};
use crate::solve::Action;

/// Hashing and keeping this many values takes about as long as a round of a loop.
const VALUES_PER_ROUND: u64 = 8;
/// In rounds, besides its state.
const KEEPING_A_MOVE: u64 = 4;

pub struct Probe<'a> {
    pub interpreter: Interpreter<'a>,
    budget: u64,
    /// Work that the interpreter does not count.
    overhead: u64,
}

impl<'a> Probe<'a> {
    /// The budget is in rounds of a loop, as `Interpreter::work` is. The `fuse` stops an
    /// evaluation that would run far past it by itself.
    pub fn new(instance: &'a Instance, budget: u64, fuse: Interrupt<'a>) -> Self {
        Self {
            interpreter: Interpreter::new(instance).with_interrupt(fuse),
            budget,
            overhead: 0,
        }
    }

    pub fn spent(&self) -> u64 {
        self.interpreter.work() + self.overhead
    }

    pub fn is_spent(&self) -> bool {
        self.spent() >= self.budget
    }

    /// Pays for handling a state once.
    pub fn handle(&mut self, state: &[Value]) {
        self.overhead += price_of(state);
    }

    /// Every attempt in a state in move order, unless the budget ends first.
    pub fn attempts(&mut self, state: &[Value]) -> Option<Vec<(Action, Outcome)>> {
        let (price, mut all) = (price_of(state), Vec::new());
        let stopped = self.interpreter.attempts(state, |attempt| {
            // One that is refused may have copied the state, but is not kept.
            self.overhead += match &attempt.outcome {
                Outcome::Legal(_) => KEEPING_A_MOVE + price,
                Outcome::Failed(fault) if fault.is_interruption() => self.budget,
                _ => 1 + price / 8,
            };
            all.push(Action::of(attempt));
            match self.overhead < self.budget {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        stopped.is_continue().then_some(all)
    }
}

fn price_of(state: &[Value]) -> u64 {
    1 + state.iter().map(Value::weight).sum::<u64>() / VALUES_PER_ROUND
}
