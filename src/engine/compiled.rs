//! Compiles an engine, and runs its native code as a `Worker`.

use std::sync::atomic::Ordering::Relaxed;

use super::interpreted::InterpretedWorker;
use super::shortcuts::Shortcut;
use super::{CodeCache, Engine, Refusal, Shortcuts};
use crate::layout::Layout;
use crate::lower::{self, Abort, Boxes, Rules};
use crate::native::{Function, Native, Pause, Sink};
use crate::reason::{self, Permutation};
use crate::search::{Abandoned, Finding, Space, Successors, Verdict, Worker};

pub struct Compiled {
    pub native: Native,
    pub rules: Rules,
    pub shortcuts: Shortcuts,
    pub permutations: Vec<Permutation>,
    /// What a state took before narrowing.
    pub declared_bits: u64,
}

impl Engine<'_> {
    /// The same space on native code. Its states may be packed differently.
    pub fn compiled(&self, shortcuts: Shortcuts, cache: &mut CodeCache) -> Result<Self, Refusal> {
        let options = lower::Options {
            unrolling: shortcuts.allows(Shortcut::Unrolling),
            tabulating: shortcuts.allows(Shortcut::Tables),
        };
        let mut rules =
            lower::lower(self.instance, &self.layout, options, self.interrupt).map_err(refusal)?;
        let unpacked = self
            .starts
            .chunks(self.width())
            .map(|words| self.layout.packing.unpack(words).collect());
        let starts: Vec<Vec<u64>> = unpacked.collect();
        let mut layout: Layout = self.layout.clone();
        if shortcuts.allows(Shortcut::Narrowing) {
            layout.packing = reason::narrowed(&rules, &layout, &starts);
        }
        let permutations = match shortcuts.allows(Shortcut::Permutations) {
            true => reason::permutations(&rules, &layout, &starts),
            false => Vec::new(),
        };
        let native = Native::compile(&mut rules, &layout, self.has_costs(), &permutations, cache)
            .map_err(|reason| Refusal::Unsupported { span: None, reason })?;
        let mut engine = Self::new(self.instance, layout, &starts, self.interrupt);
        engine.compiled = Some(Compiled {
            native,
            rules,
            shortcuts,
            permutations,
            declared_bits: self.bits_per_state(),
        });
        Ok(engine)
    }
}

fn refusal(abort: Abort) -> Refusal {
    let span = match abort {
        Abort::Interrupted => return Refusal::Interrupted,
        Abort::TooLarge(span) => Some(span),
        Abort::OverAllowance => None,
    };
    let reason = "the rules grow too large when this is spelled out".into();
    Refusal::Unsupported { span, reason }
}

pub struct NativeWorker<'a> {
    engine: &'a Engine<'a>,
    native: &'a Native,
    boxes: Boxes<'a>,
    fallback: InterpretedWorker<'a>,
    scores: Vec<u64>,
    places: Vec<u64>,
}

impl<'a> NativeWorker<'a> {
    pub fn new(engine: &'a Engine<'a>, native: &'a Native) -> Self {
        Self {
            engine,
            native,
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
                .native
                .expand
                .run(states, first, sink, &self.native.sites, &mut self.boxes)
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
            let ran =
                self.native
                    .judge
                    .run(states, first, sink, &self.native.sites, &mut self.boxes);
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
        match &self.native.keys {
            Some(keys) => self.map(keys, states, out),
            None => self.fallback.keys(states, out),
        }
    }

    fn ranks(&mut self, keys: &[u64], out: &mut Vec<u64>) {
        let (rank, _) = self
            .native
            .rank
            .as_ref()
            .expect("the space said that it has ranks");
        self.map(rank, keys, out);
    }
}
