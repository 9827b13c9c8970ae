//! Sets aside the starts that break a constraint.

use super::{ActionPath, Halt, Run, RuntimeError};
use crate::lang::eval::{Interpreter, Interrupt, Rejection};
use crate::lang::model::State;

const STARTS_PER_POLL: usize = 4096;

impl Run<'_> {
    /// The starts to search from. If none is left, `broken_starts` says why.
    pub(super) fn starts(&mut self, interrupt: Interrupt) -> Result<Vec<State>, Halt> {
        let instance = self.instance;
        let mut interpreter = Interpreter::new(instance).with_interrupt(interrupt);
        let (mut kept, mut broken) = (Vec::new(), Vec::<Rejection>::new());
        for (number, start) in (1usize..).zip(&instance.starts) {
            if number.is_multiple_of(STARTS_PER_POLL) && interrupt() {
                return Err(self.interruption());
            }
            match interpreter.broken_constraint(start) {
                Ok(None) => kept.push(start.clone()),
                Ok(Some(rejection)) if broken.iter().any(|it| it.span == rejection.span) => {}
                Ok(Some(rejection)) => broken.push(rejection),
                Err(fault) if fault.is_interruption() => {
                    return Err(self.interruption());
                }
                Err(fault) => {
                    let path = ActionPath::new(start.clone());
                    return Err(RuntimeError::of_fault(&fault, instance, path, None).into());
                }
            }
        }
        if kept.is_empty() {
            self.broken_starts = broken;
        }
        Ok(kept)
    }
}
