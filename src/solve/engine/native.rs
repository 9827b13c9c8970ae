//! Native code as a `Worker`.

use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use super::compile::{Compiled, CompiledRules};
use super::interpreted::InterpretedWorker;
use crate::compile::lower::HandleTable;
use crate::compile::{CompiledRoutine, Pause, Sink};
use crate::search::{Abandoned, Judgement, Space, Successors, Verdict, Worker};

pub struct NativeWorker<'a> {
    engine: &'a Engine<'a>,
    compiled: &'a Compiled,
    handles: HandleTable<'a>,
    fallback: InterpretedWorker<'a>,
    scores: Vec<u64>,
    places: Vec<u64>,
}

impl<'a> NativeWorker<'a> {
    pub fn new(engine: &'a Engine<'a>, compiled: &'a Compiled) -> Self {
        Self {
            engine,
            compiled,
            handles: HandleTable::new(engine.instance.board.as_ref()),
            fallback: InterpretedWorker::new(engine),
            scores: Vec::new(),
            places: Vec::new(),
        }
    }

    fn bailed_state<'s>(&self, states: &'s [u64], index: usize) -> &'s [u64] {
        self.engine.bailouts.fetch_add(1, Relaxed);
        let state = &states[index * self.engine.width()..][..self.engine.width()];
        self.engine.first_bailout.get_or_init(|| state.to_vec());
        state
    }

    /// Runs a function that gives one output for each state.
    fn map(&mut self, function: &CompiledRoutine, states: &[u64], outputs: &mut Vec<u64>) {
        outputs.clear();
        let (notes, ends) = (&mut Vec::new(), &mut Vec::new());
        let ran = function.code.run(
            states,
            0,
            Sink {
                outputs,
                notes,
                ends,
            },
            &[],
            &mut self.handles,
        );
        assert!(
            ran.is_ok(),
            "keys and ranks have no loop or test to bail out of"
        );
    }
}

impl CompiledRules {
    /// Without code, every state is left to the interpreter.
    pub(super) fn run(
        &self,
        states: &[u64],
        first: usize,
        sink: Sink,
        handles: &mut HandleTable,
    ) -> Result<(), Pause> {
        let function = self.function.as_ref().ok_or(Pause(first))?;
        (function.code).run(states, first, sink, &self.rules.sites, handles)
    }
}

impl Worker for NativeWorker<'_> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        loop {
            let first = out.ends.len();
            let sink = Sink {
                outputs: &mut out.states,
                notes: &mut out.costs,
                ends: &mut out.ends,
            };
            match self
                .compiled
                .moves
                .expand
                .run(states, first, sink, &mut self.handles)
            {
                Ok(()) => return Ok(()),
                Err(Pause(index)) => self
                    .fallback
                    .expand_one(self.bailed_state(states, index), out)?,
            }
        }
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        let Some(goal) = &self.compiled.goal else {
            return self.fallback.judge(states, out);
        };
        out.clear();
        let mut first = 0;
        loop {
            let sink = Sink {
                outputs: &mut self.scores,
                notes: &mut self.places,
                ends: &mut Vec::new(),
            };
            let ran = goal.run(states, first, sink, &mut self.handles);
            out.extend(
                self.places
                    .drain(..)
                    .zip(self.scores.drain(..))
                    .map(|(index, score)| Judgement {
                        index: index as u32,
                        verdict: Verdict::Goal {
                            score: score as i64,
                        },
                    }),
            );
            let Err(Pause(index)) = ran else {
                return Ok(());
            };
            let verdict = self.fallback.judge_one(self.bailed_state(states, index))?;
            out.extend(verdict.map(|verdict| Judgement {
                index: index as u32,
                verdict,
            }));
            first = index + 1;
        }
    }

    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        match &self.compiled.moves.keys {
            Some(keys) => self.map(keys, states, out),
            None => self.fallback.keys(states, out),
        }
    }

    fn ranks(&mut self, keys: &[u64], out: &mut Vec<u64>) {
        let (rank, _) = self
            .compiled
            .moves
            .rank
            .as_ref()
            .expect("the space said that it has ranks");
        self.map(rank, keys, out);
    }
}
