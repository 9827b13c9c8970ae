//! The puzzle's `estimate` as a heuristic.

use super::compile::CompiledRules;
use super::{Abandonment, Engine};
use crate::analysis::ground::{Slots, as_sums};
use crate::compile::lower::HandleTable;
use crate::compile::{Pause, Sink};
use crate::lang::eval::Interpreter;
use crate::lang::model::{Expr, Value};
use crate::search::Abandoned;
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
        Some(Estimate {
            engine: self,
            expr: self.instance.program.estimate.as_ref()?,
            code: self.compiled.as_ref().and_then(|it| it.estimate.as_ref()),
        })
    }
}

impl Estimate<'_> {
    /// Its constant part and a term for each slot and value, if it is such a sum.
    pub fn as_sum(&self, slots: &Slots) -> Option<(i64, Vec<Vec<i64>>)> {
        match &as_sums(&self.code?.rules, slots)?[..] {
            [sum] => sum.by_slot(slots),
            _ => None,
        }
    }
}

impl Heuristic for Estimate<'_> {
    fn estimator(&self) -> Box<dyn Estimator + '_> {
        let Engine {
            instance,
            interrupt,
            ..
        } = *self.engine;
        Box::new(EstimateEvaluator {
            estimate: self,
            interpreter: Interpreter::new(instance).with_interrupt(interrupt),
            handles: HandleTable::new(instance.board.as_ref()),
            values: Vec::new(),
            places: Vec::new(),
        })
    }
}

impl EstimateEvaluator<'_> {
    fn interpret(&mut self, words: &[u64]) -> Result<u64, Abandoned> {
        let Estimate { engine, expr, .. } = *self.estimate;
        match self.interpreter.evaluate(expr, &engine.decode(words)) {
            Ok(Value::Int(value)) => Ok(value.max(0) as u64),
            Ok(_) => Ok(0),
            Err(fault) if fault.is_interruption() => Err(engine.abandon(Abandonment::Interrupted)),
            Err(_) => Ok(FAILED),
        }
    }
}

impl Estimator for EstimateEvaluator<'_> {
    fn raise(&mut self, states: &[u64], bounds: &mut [u64]) -> Result<(), Abandoned> {
        let Estimate { engine, code, .. } = *self.estimate;
        let (width, mut next) = (engine.layout.width(), 0);
        while next < bounds.len() {
            if let Some(code) = code {
                let sink = Sink {
                    outputs: &mut self.values,
                    notes: &mut self.places,
                    ends: &mut Vec::new(),
                };
                let ran = code.run(states, next, sink, &mut self.handles);
                for (place, value) in self.places.drain(..).zip(self.values.drain(..)) {
                    let bound = &mut bounds[place as usize];
                    *bound = (*bound).max((value as i64).max(0) as u64);
                }
                let Err(Pause(declined)) = ran else {
                    return Ok(());
                };
                next = declined;
            }
            bounds[next] = bounds[next].max(self.interpret(&states[next * width..][..width])?);
            next += 1;
        }
        Ok(())
    }
}
