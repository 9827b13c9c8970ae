//! The distinct values that an expression takes over many states.

use std::collections::BTreeMap;

use super::visit::StateVisitor;
use super::{Exploration, Halt, Run, RuntimeError};
use crate::lang::eval::{Fault, Interpreter};
use crate::lang::model::{Expr, State, Value};
use crate::search::ExploreOptions;
use crate::search::graph::Distance;

/// About what an entry of a tally takes besides its value.
const BYTES_PER_ENTRY: u64 = 64;

/// For each value, how many states give it.
#[derive(Debug, Default)]
pub struct Tally {
    pub counts: BTreeMap<Value, u64>,
    /// The states in which there is no value.
    pub undefined: u64,
    bytes: u64,
}

impl Tally {
    pub fn states(&self) -> u64 {
        self.counts.values().sum::<u64>() + self.undefined
    }

    fn add(&mut self, value: Value, states: u64) {
        if !value.is_defined() {
            self.undefined += states;
            return;
        }
        let bytes = BYTES_PER_ENTRY + value.weight() * size_of::<Value>() as u64;
        let count = self.counts.entry(value).or_default();
        self.bytes += if *count == 0 { bytes } else { 0 };
        *count += states;
    }

    fn absorb(&mut self, other: Self) {
        self.undefined += other.undefined;
        for (value, states) in other.counts {
            self.add(value, states);
        }
    }
}

struct Tallying<'e> {
    expr: &'e Expr,
    whole: Tally,
    layer: Tally,
}

impl<'e> Tallying<'e> {
    fn new(expr: &'e Expr) -> Self {
        let (whole, layer) = Default::default();
        Self { expr, whole, layer }
    }
}

impl<'e> StateVisitor<'e> for Tallying<'e> {
    fn visit<'i>(
        &mut self,
        state: &State,
        _: Distance,
        interpreter: &mut Interpreter<'i>,
    ) -> Result<(), Fault>
    where
        'e: 'i,
    {
        self.layer.add(interpreter.evaluate(self.expr, state)?, 1);
        Ok(())
    }

    fn end_layer(&mut self, is_whole: bool) {
        let layer = std::mem::take(&mut self.layer);
        if is_whole {
            self.whole.absorb(layer);
        }
    }

    fn bytes(&self) -> u64 {
        self.whole.bytes + self.layer.bytes
    }
}

impl Run<'_> {
    /// Over the states of all the optimal solutions. Without a solution there are none.
    pub fn tally_solutions(&mut self, expr: &Expr) -> Result<Tally, Halt> {
        Ok(self
            .reading(expr, |run| run.visit_optimal(|| Tallying::new(expr)))?
            .whole)
    }

    /// Over the states of the finished layers.
    pub fn tally_space(&mut self, expr: &Expr) -> Result<(Tally, Exploration), RuntimeError> {
        let visit =
            |run: &mut Run| run.visit_layers(ExploreOptions::default(), || Tallying::new(expr));
        self.reading(expr, visit)
            .map(|(tallying, extent)| (tallying.whole, extent))
    }

    fn reading<T>(&mut self, expr: &Expr, work: impl FnOnce(&mut Run) -> T) -> T {
        let (read, promises) = (expr.variables_read(), &self.instance.program.unordered);
        match promises.iter().any(|it| read.contains(&it.variable)) {
            true => self.telling_all_apart(work),
            false => work(self),
        }
    }
}
