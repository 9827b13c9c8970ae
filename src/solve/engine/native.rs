//! Native code as a `Worker`.

use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use super::compile::{Code, Compiled};
use super::interpreted::InterpretedWorker;
use crate::compile::lower::Boxes;
use crate::compile::{Function, Pause, Sink};
use crate::search::{Abandoned, Finding, Space, Successors, Verdict, Worker};

pub struct NativeWorker<'a> {
    engine: &'a Engine<'a>,
    compiled: &'a Compiled,
    boxes: Boxes<'a>,
    fallback: InterpretedWorker<'a>,
    scores: Vec<u64>,
    places: Vec<u64>,
}

impl<'a> NativeWorker<'a> {
    pub fn new(engine: &'a Engine<'a>, compiled: &'a Compiled) -> Self {
        Self {
            engine,
            compiled,
            boxes: Boxes::new(engine.instance.board.as_ref()),
            fallback: InterpretedWorker::new(engine),
            scores: Vec::new(),
            places: Vec::new(),
        }
    }

    fn bailed_state<'s>(&self, states: &'s [u64], index: usize) -> &'s [u64] {
        self.engine.bailouts.fetch_add(1, Relaxed);
        &states[index * self.engine.width()..][..self.engine.width()]
    }

    /// Runs a function that gives one output for each state.
    fn map(&mut self, function: &Function, states: &[u64], outputs: &mut Vec<u64>) {
        outputs.clear();
        let (notes, ends) = (&mut Vec::new(), &mut Vec::new());
        let ran = function.run(
            states,
            0,
            Sink {
                outputs,
                notes,
                ends,
            },
            &[],
            &mut self.boxes,
        );
        assert!(
            ran.is_ok(),
            "keys and ranks have no loop or test to bail out of"
        );
    }
}

impl Code {
    pub(super) fn run(
        &self,
        states: &[u64],
        first: usize,
        sink: Sink,
        boxes: &mut Boxes,
    ) -> Result<(), Pause> {
        self.function
            .run(states, first, sink, &self.rules.sites, boxes)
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
                .run(states, first, sink, &mut self.boxes)
            {
                Ok(()) => return Ok(()),
                Err(Pause(index)) => self
                    .fallback
                    .expand_one(self.bailed_state(states, index), out)?,
            }
        }
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Finding>) -> Result<(), Abandoned> {
        out.clear();
        let mut first = 0;
        loop {
            let sink = Sink {
                outputs: &mut self.scores,
                notes: &mut self.places,
                ends: &mut Vec::new(),
            };
            let ran = self.compiled.goal.run(states, first, sink, &mut self.boxes);
            out.extend(
                self.places
                    .drain(..)
                    .zip(self.scores.drain(..))
                    .map(|(index, score)| Finding {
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
            out.extend(verdict.map(|verdict| Finding {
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
