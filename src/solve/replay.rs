//! Holds what a search found to the interpreter, and puts it in the puzzle's own terms.

use std::ops::ControlFlow;

use super::{Action, ActionPath, Halt, Host, Limit, Promise, Run, RuntimeError, Settings};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{self, Abrupt, Interpreter, Interrupt, Outcome, Successor};
use crate::lang::model::{Instance, State};
use crate::search::{Control, FaultKind, Path, SearchFault, Space, Stop, Unfinished};
use crate::solve::engine::Engine;

/// About what one move of a `ActionPath` takes, with its arguments and its label.
const BYTES_PER_MOVE: u64 = 160;

/// One search of one instance on one engine.
pub struct Stage<'a> {
    pub instance: &'a Instance,
    pub starts: &'a [State],
    pub engine: &'a Engine<'a>,
    pub settings: &'a Settings,
    pub host: &'a dyn Host,
    pub control: &'a Control,
    /// For the whole process, of which `control` has what is left.
    pub memory_limit: Option<u64>,
    pub interrupt: Interrupt<'a>,
    /// The places of the `unordered` lines that the engine uses.
    pub symmetries: &'a [usize],
    pub trusted: &'a [Promise],
}

impl<'a> Stage<'a> {
    pub fn interpreter(&self) -> Interpreter<'a> {
        Interpreter::new(self.instance).with_interrupt(self.interrupt)
    }

    /// Replays a path that should end in a goal with this cost and score.
    pub fn confirm(&self, path: &Path, cost: u64, score: Option<i64>) -> Result<ActionPath, Halt> {
        let path = self.replay(path)?;
        match self.interpreter().judge(&path.end) {
            Ok(Some(judged)) if judged == score.unwrap_or(0) && path.cost == cost => Ok(path),
            Err(fault) if fault.is_interruption() => Err(self.interruption()),
            _ => Err(self.disagreement("the end of a solution")),
        }
    }

    /// Meets a search's fault again, to learn what it is.
    fn diagnose(&self, fault: &SearchFault) -> Halt {
        let path = match self.replay(&fault.path) {
            Ok(path) => path,
            Err(halt) => return halt,
        };
        let mut interpreter = self.interpreter();
        let met = match fault.kind {
            FaultKind::Judging => {
                let estimate = self.instance.program.estimate.as_ref();
                (interpreter.judge(&path.end).err())
                    .or_else(|| interpreter.evaluate(estimate?, &path.end).err())
                    .map(|it| (it, None))
            }
            FaultKind::Expanding { .. } => first_failure(&mut interpreter, &path.end)
                .map(|(fault, action)| (fault, Some(action))),
        };
        match met {
            Some((fault, _)) if fault.is_interruption() => self.interruption(),
            Some((fault, action)) => {
                RuntimeError::of_fault(&fault, self.instance, path, action).into()
            }
            None => self.disagreement("an error"),
        }
    }

    pub fn replay(&self, path: &Path) -> Result<ActionPath, Halt> {
        self.afford(path.moves() as u64 * BYTES_PER_MOVE)?;
        let mut interpreter = self.interpreter();
        let mut claimed =
            (path.states.chunks(self.engine.width())).map(|it| self.engine.decode(it));
        let start = (claimed.next())
            .filter(|start| self.starts.get(path.start) == Some(start))
            .ok_or_else(|| self.disagreement("the start of a path"))?;
        let mut replayed = ActionPath::new(start);
        for (number, &choice) in (1..).zip(&path.choices) {
            match nth_legal(&mut interpreter, &replayed.end, choice) {
                Ok(Some((action, next))) if claimed.next().as_ref() == Some(&next.state) => {
                    replayed.push(action, next);
                }
                Ok(_) => return Err(self.disagreement(&format!("move {number} of a path"))),
                Err(Interrupted) => return Err(self.interruption()),
            }
        }
        Ok(replayed)
    }

    /// Fails if a result of this size is past the memory limit.
    pub fn afford(&self, bytes: u64) -> Result<(), Halt> {
        match self.control.max_memory {
            Some(most) if bytes > most => Err(self.halt(Stop::Memory)),
            _ => Ok(()),
        }
    }

    pub fn halt(&self, unfinished: impl Into<Unfinished>) -> Halt {
        let stop = match unfinished.into() {
            Unfinished::Stopped(stop) => stop,
            Unfinished::Failed(fault) => return self.diagnose(&fault),
        };
        let control = self.control;
        Halt::Limit(match stop {
            Stop::States => Limit::States(control.max_states.unwrap_or(u64::MAX)),
            Stop::Moves => Limit::Moves(control.max_moves.unwrap_or(u64::MAX)),
            Stop::Memory => Limit::Memory(self.memory_limit),
            Stop::Time | Stop::Interrupted | Stop::Abandoned | Stop::Patience => {
                return self.interruption();
            }
            Stop::CostOverflow => {
                let message = "the cost of going any further does not fit in a 64-bit int";
                return Diagnostic::error(eval::codes::OVERFLOW, message).into();
            }
            Stop::Inconsistent => return RuntimeError::inconsistent(self.trusted).into(),
        })
    }

    pub fn interruption(&self) -> Halt {
        self.settings.interruption(self.control, self.host)
    }

    fn disagreement(&self, about: &str) -> Halt {
        let internal = format!("the search and the interpreter disagree on {about}");
        (RuntimeError::broken_promise(self.trusted)
            .unwrap_or_else(|| RuntimeError::internal(internal)))
        .into()
    }
}

impl Run<'_> {
    pub(super) fn interruption(&self) -> Halt {
        self.settings.interruption(&self.control, self.host)
    }
}

impl Settings {
    /// Why work that asked `control` whether to go on has stopped.
    pub(super) fn interruption(&self, control: &Control, host: &dyn Host) -> Halt {
        match (control.check(), self.max_time) {
            (Err(Stop::Time), Some(time)) => Halt::Limit(Limit::Time(time)),
            (Err(_), _) => Halt::Limit(host.interruption()),
            (Ok(()), _) => RuntimeError::internal("the search stopped for no reason").into(),
        }
    }
}

/// The path of some choices, if each is there to be made.
pub(super) fn follow(
    start: &State,
    choices: &[u32],
    interpreter: &mut Interpreter,
) -> Option<ActionPath> {
    let mut path = ActionPath::new(start.clone());
    for &choice in choices {
        let (action, next) = nth_legal(interpreter, &path.end, choice).ok()??;
        path.push(action, next);
    }
    Some(path)
}

struct Interrupted;

fn nth_legal(
    interpreter: &mut Interpreter,
    state: &State,
    mut to_skip: u32,
) -> Result<Option<(Action, Successor)>, Interrupted> {
    let found = interpreter.visit_attempts(state, |attempt| match attempt.cost {
        Ok(cost) if to_skip == 0 => {
            let action = Action {
                move_index: attempt.move_index,
                arguments: attempt.arguments.to_vec(),
            };
            let state = attempt.state.to_vec();
            ControlFlow::Break(Ok((action, Successor { state, cost })))
        }
        Ok(_) => {
            to_skip -= 1;
            ControlFlow::Continue(())
        }
        Err(Abrupt::Fault(fault)) if fault.is_interruption() => {
            ControlFlow::Break(Err(Interrupted))
        }
        Err(_) => ControlFlow::Continue(()),
    });
    found.break_value().transpose()
}

fn first_failure(interpreter: &mut Interpreter, state: &State) -> Option<(eval::Fault, Action)> {
    let found = interpreter.attempts(state, |attempt| match Action::of(attempt) {
        (action, Outcome::Failed(fault)) => ControlFlow::Break((fault, action)),
        _ => ControlFlow::Continue(()),
    });
    found.break_value()
}
