//! Sets aside the starts that break a constraint.

use super::{Mistake, Trail};
use crate::eval::{Fault, Interpreter, Interrupt, Rejection};
use crate::model::{Instance, State};

#[derive(Debug, Default)]
pub struct Starts {
    pub kept: Vec<State>,
    /// For each constraint that is the first that some start breaks, the first such start.
    pub skipped: Vec<(State, Rejection)>,
}

impl Starts {
    /// Gives `None` if it is interrupted.
    pub fn of(instance: &Instance, interrupt: Interrupt) -> Result<Option<Self>, Mistake> {
        let mut interpreter = Interpreter::new(instance).with_interrupt(interrupt);
        let mut starts = Self::default();
        for start in &instance.starts {
            match interpreter.broken_constraint(start) {
                Ok(None) => starts.kept.push(start.clone()),
                Ok(Some(rejection)) => starts.skip(start, rejection),
                Err(fault) if fault.is_interruption() => return Ok(None),
                Err(fault) => return Err(failed(&fault, instance, start)),
            }
        }
        Ok(Some(starts))
    }

    fn skip(&mut self, start: &State, rejection: Rejection) {
        if (self.skipped.iter()).all(|(_, earlier)| earlier.obstacle != rejection.obstacle) {
            self.skipped.push((start.clone(), rejection));
        }
    }
}

fn failed(fault: &Fault, instance: &Instance, start: &State) -> Mistake {
    Mistake::of_fault(fault, instance, Trail::new(start.clone()), None)
}
