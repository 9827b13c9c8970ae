//! A string rewriting system run backward from its goal, as a `Space`.

use super::Engine;
use crate::analysis::RewritingSystem;
use crate::lang::model::Value;
use crate::search::{Abandoned, Judgement, Space, Successors, Worker};

pub struct Unwriting<'a> {
    /// It must have room for any state.
    engine: &'a Engine<'a>,
    system: &'a RewritingSystem,
    goals: Vec<u64>,
}

impl<'a> Unwriting<'a> {
    pub fn new(engine: &'a Engine<'a>, system: &'a RewritingSystem) -> Self {
        let mut goals = Vec::new();
        engine
            .layout
            .pack_if_fitting(std::slice::from_ref(&system.goal), &mut goals);
        Self {
            engine,
            system,
            goals,
        }
    }

    fn add_origins(&self, list: &[Value], out: &mut Vec<u64>) {
        for rewrite in &self.system.rewrites {
            let (Value::List(old), Value::List(new)) = (&rewrite.old, &rewrite.new) else {
                unreachable!("a rewrite is of lists");
            };
            // A move needs an element at its place, even if it replaces none.
            let places = (list.len() + usize::from(!old.is_empty())).saturating_sub(new.len());
            for at in (0..places).filter(|&at| list[at..].starts_with(new)) {
                let origin = [&list[..at], old, &list[at + new.len()..]].concat();
                self.engine
                    .layout
                    .pack_if_fitting(&[Value::list(origin)], out);
            }
        }
    }
}

impl Space for Unwriting<'_> {
    fn width(&self) -> usize {
        self.engine.width()
    }

    fn starts(&self) -> &[u64] {
        &self.goals
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &Unwriting<'_> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        for words in states.chunks(self.width()) {
            if let [Value::List(list)] = &self.engine.decode(words)[..] {
                self.add_origins(list, &mut out.states);
            }
            out.ends.push((out.states.len() / self.width()) as u32);
        }
        Ok(())
    }

    fn judge(&mut self, _: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        Ok(())
    }
}
