//! An int of the state, such as the puzzle's `estimate`, as a heuristic or a guide.

use super::compile::CompiledRules;
use super::{Abandonment, Engine};
use crate::analysis::ground::{Slots, as_sums};
use crate::compile::lower::HandleTable;
use crate::compile::{Pause, Sink};
use crate::lang::eval::Interpreter;
use crate::lang::model::{Expr, Value};
use crate::search::Abandoned;
use crate::search::guide::{FAR, Guide, Rater};
use crate::search::heuristic::{Estimator, FAILED, Heuristic};

pub struct Estimate<'a> {
    engine: &'a Engine<'a>,
    expr: &'a Expr,
    code: Option<&'a CompiledRules>,
}

struct EstimateEvaluator<'a> {
    estimate: &'a Estimate<'a>,
    interpreter: Interpreter<'a>,
    handles: HandleTable<'a>,
    values: Vec<u64>,
    places: Vec<u64>,
}

impl<'a> Engine<'a> {
    pub fn estimate(&'a self) -> Option<Estimate<'a>> {
        let code = self.compiled.as_ref().and_then(|it| it.estimate.as_deref());
        Some(Estimate::new(
            self,
            self.instance.program.estimate.as_ref()?,
            code,
        ))
    }
}

impl<'a> Estimate<'a> {
    pub(super) fn new(
        engine: &'a Engine<'a>,
        expr: &'a Expr,
        code: Option<&'a CompiledRules>,
    ) -> Self {
        Self { engine, expr, code }
    }

    /// Its constant part and a term for each slot and value, if it is such a sum.
    pub fn as_sum(&self, slots: &Slots) -> Option<(i64, Vec<Vec<i64>>)> {
        match &as_sums(&self.code?.rules, slots)?[..] {
            [sum] => sum.by_slot(slots),
            _ => None,
        }
    }

    fn evaluator(&self) -> EstimateEvaluator<'_> {
        let Engine {
            instance,
            interrupt,
            ..
        } = *self.engine;
        EstimateEvaluator {
            estimate: self,
            interpreter: Interpreter::new(instance).with_interrupt(interrupt),
            handles: HandleTable::new(instance.board.as_ref()),
            values: Vec::new(),
            places: Vec::new(),
        }
    }
}

impl Heuristic for Estimate<'_> {
    fn estimator(&self) -> Box<dyn Estimator + '_> {
        Box::new(self.evaluator())
    }
}

impl Guide for Estimate<'_> {
    fn rater(&self) -> Box<dyn Rater + '_> {
        Box::new(self.evaluator())
    }
}

impl EstimateEvaluator<'_> {
    /// Gives `visit` the place of each state where the value is defined, and the value unless it
    /// is an error.
    fn evaluate(
        &mut self,
        states: &[u64],
        mut visit: impl FnMut(usize, Option<i64>),
    ) -> Result<(), Abandoned> {
        let Estimate { engine, expr, code } = *self.estimate;
        let (width, mut next) = (engine.layout.width(), 0);
        while next * width < states.len() {
            if let Some(code) = code {
                let sink = Sink {
                    outputs: &mut self.values,
                    notes: &mut self.places,
                    ends: &mut Vec::new(),
                };
                let ran = code.run(states, next, sink, &mut self.handles);
                for (place, value) in self.places.drain(..).zip(self.values.drain(..)) {
                    visit(place as usize, Some(value as i64));
                }
                let Err(Pause(declined)) = ran else {
                    return Ok(());
                };
                next = declined;
            }
            match (self.interpreter)
                .evaluate(expr, &engine.decode(&states[next * width..][..width]))
            {
                Ok(Value::Int(value)) => visit(next, Some(value)),
                Ok(_) => {}
                Err(fault) if fault.is_interruption() => {
                    return Err(engine.abandon(Abandonment::Interrupted));
                }
                Err(_) => visit(next, None),
            }
            next += 1;
        }
        Ok(())
    }
}

impl Estimator for EstimateEvaluator<'_> {
    fn raise(&mut self, states: &[u64], bounds: &mut [u64]) -> Result<(), Abandoned> {
        self.evaluate(states, |place, value| {
            bounds[place] = bounds[place].max(value.map_or(FAILED, |it| it.max(0) as u64));
        })
    }
}

impl Rater for EstimateEvaluator<'_> {
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned> {
        self.evaluate(states, |place, value| {
            totals[place] += value.map_or(FAR, |it| weight * it as f32)
        })
    }
}
