//! The interpreter as a `Worker`. Native code also hands it the states that it cannot decide.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::{Abandonment, Engine};
use crate::analysis::{SharedTargets, shared_targets};
use crate::lang::eval::{Abrupt, Interpreter};
use crate::lang::model::State;
use crate::search::{Abandoned, Failure, Judgement, Space, Successors, Verdict, Worker};

pub struct InterpretedWorker<'a> {
    engine: &'a Engine<'a>,
    interpreter: Interpreter<'a>,
    /// How much of the interpreter's work has been taken from the allowance.
    charged: u64,
    state: State,
    fields: Vec<u64>,
    shared: Option<Vec<Option<SharedTargets<'a>>>>,
    /// The moves that `expand_unseen` has made, each with all that decides where it leads.
    spent: FxHashSet<(usize, State)>,
}

impl<'a> InterpretedWorker<'a> {
    pub fn new(engine: &'a Engine<'a>) -> Self {
        Self {
            engine,
            interpreter: Interpreter::new(engine.instance).with_interrupt(engine.interrupt),
            charged: 0,
            state: State::new(),
            fields: Vec::new(),
            shared: None,
            spent: FxHashSet::default(),
        }
    }

    /// Appends the successors of the next state of a batch.
    pub fn expand_one(&mut self, words: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        self.engine.layout.decode_into(words, &mut self.state);
        self.expand_by(0..self.engine.instance.program.moves.len(), out)
    }

    /// The moves that may lead from the state in hand to one that has not been given yet.
    fn unspent_moves(&mut self) -> Vec<usize> {
        let shared = self
            .shared
            .get_or_insert_with(|| shared_targets(self.engine.instance));
        let mut is_unspent = |index: usize| {
            let SharedTargets { key, kept } = shared[index].as_ref()?;
            let mut values = vec![self.interpreter.evaluate(key, &self.state).ok()?];
            values.extend(kept.iter().map(|&it| self.state[it].clone()));
            Some(self.spent.insert((index, values)))
        };
        (0..shared.len())
            .filter(|&it| is_unspent(it).unwrap_or(true))
            .collect()
    }

    fn expand_by(
        &mut self,
        moves: impl Iterator<Item = usize>,
        out: &mut Successors,
    ) -> Result<(), Abandoned> {
        let (layout, has_costs) = (&self.engine.layout, self.engine.has_costs());
        let before = out.ends.last().copied().unwrap_or(0);
        let (mut count, mut failure) = (0, None);
        let stopped = self
            .interpreter
            .visit_attempts_of(moves, &self.state, |attempt| {
                match attempt.cost {
                    Ok(cost) => {
                        layout.fields_into(attempt.state, &mut self.fields);
                        if !self.engine.pack(&self.fields, &mut out.states) {
                            return ControlFlow::Break(Abandonment::TooNarrow);
                        }
                        out.costs.extend(has_costs.then_some(cost));
                        count += 1;
                    }
                    Err(Abrupt::Illegal(_)) => {}
                    Err(Abrupt::Fault(fault)) if fault.is_interruption() => {
                        return ControlFlow::Break(Abandonment::Interrupted);
                    }
                    Err(Abrupt::Fault(_)) => failure = failure.or(Some(count)),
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
        self.engine.layout.decode_into(words, &mut self.state);
        let verdict = match self.interpreter.judge(&self.state) {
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

    fn expand_unseen(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        if !self.engine.shares_targets {
            return self.expand(states, out);
        }
        out.clear();
        states.chunks(self.engine.width()).try_for_each(|words| {
            self.engine.layout.decode_into(words, &mut self.state);
            let moves = self.unspent_moves();
            self.expand_by(moves.into_iter(), out)
        })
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
