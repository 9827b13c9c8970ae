//! The interpreter as a `Worker`. Native code also hands it the states that it cannot decide.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use super::{Abandonment, Engine};
use crate::lang::eval::{Interpreter, Outcome};
use crate::search::{Abandoned, Failure, Judgement, Space, Successors, Verdict, Worker};

pub struct InterpretedWorker<'a> {
    engine: &'a Engine<'a>,
    interpreter: Interpreter<'a>,
    /// How much of the interpreter's work has been taken from the allowance.
    charged: u64,
}

impl<'a> InterpretedWorker<'a> {
    pub fn new(engine: &'a Engine<'a>) -> Self {
        Self {
            engine,
            interpreter: Interpreter::new(engine.instance).with_interrupt(engine.interrupt),
            charged: 0,
        }
    }

    /// Appends the successors of the next state of a batch.
    pub fn expand_one(&mut self, words: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        let (layout, has_costs) = (&self.engine.layout, self.engine.has_costs());
        let before = out.ends.last().copied().unwrap_or(0);
        let (mut count, mut failure) = (0, None);
        let stopped = self.interpreter.attempts(&layout.decode(words), |attempt| {
            match attempt.outcome {
                Outcome::Legal(successor) => {
                    if !self.engine.encode(&successor.state, &mut out.states) {
                        return ControlFlow::Break(Abandonment::TooNarrow);
                    }
                    out.costs.extend(has_costs.then_some(successor.cost));
                    count += 1;
                }
                Outcome::Illegal(_) => {}
                Outcome::Failed(fault) if fault.is_interruption() => {
                    return ControlFlow::Break(Abandonment::Interrupted);
                }
                Outcome::Failed(_) => failure = failure.or(Some(count)),
            }
            ControlFlow::Continue(())
        });
        if let ControlFlow::Break(reason) = stopped {
            return Err(self.engine.abandon(reason));
        }
        let parent = out.ends.len() as u32;
        out.failures
            .extend(failure.map(|after| Failure { parent, after }));
        out.ends.push(before + count);
        self.charge()
    }

    pub fn judge_one(&mut self, words: &[u64]) -> Result<Option<Verdict>, Abandoned> {
        let verdict = match self.interpreter.judge(&self.engine.decode(words)) {
            Ok(score) => score.map(|score| Verdict::Goal { score }),
            Err(fault) if fault.is_interruption() => {
                return Err(self.engine.abandon(Abandonment::Interrupted));
            }
            Err(_) => Some(Verdict::Failed),
        };
        self.charge()?;
        Ok(verdict)
    }

    fn charge(&mut self) -> Result<(), Abandoned> {
        let work = self.interpreter.work();
        // Decoding and encoding are work too, though the interpreter does not count them.
        let due = work - self.charged + 1 + self.engine.layout.maxima.len() as u64 / 8;
        self.charged = work;
        let allowance = &self.engine.allowance;
        if allowance.load(Relaxed) == u64::MAX {
            return Ok(());
        }
        match allowance.try_update(Relaxed, Relaxed, |left| left.checked_sub(due)) {
            Ok(_) => Ok(()),
            Err(_) => Err(self.engine.abandon(Abandonment::AllowanceSpent)),
        }
    }
}

impl Worker for InterpretedWorker<'_> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        (states.chunks(self.engine.width())).try_for_each(|words| self.expand_one(words, out))
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        for (index, words) in (0..).zip(states.chunks(self.engine.width())) {
            out.extend(
                self.judge_one(words)?
                    .map(|verdict| Judgement { index, verdict }),
            );
        }
        Ok(())
    }

    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        let layout = &self.engine.layout;
        out.clear();
        out.extend_from_slice(states);
        for words in out.chunks_mut(layout.width()) {
            layout.symmetry.canonicalise(&layout.packing, words);
        }
    }
}
