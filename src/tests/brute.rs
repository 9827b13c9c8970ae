//! Each figure of an analysis by its definition, with nothing but the interpreter.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::walk::{Worth, remaining};
use crate::lang::eval::{Interpreter, Outcome};
use crate::lang::model::{Expr, Instance, State, Value};

const MOST_STATES: usize = 120;
const MOST_WORK: u64 = 20_000;

/// Declarations and labels.
pub type Names = (BTreeSet<usize>, BTreeSet<String>);

pub struct Arrow {
    from: usize,
    to: usize,
    cost: u64,
    declared: usize,
    label: String,
}

pub struct Brute<'a> {
    instance: &'a Instance,
    /// In breadth-first order.
    pub states: Vec<State>,
    starts: usize,
    depths: Vec<usize>,
    scores: Vec<Option<i64>>,
    arrows: Vec<Arrow>,
    remaining: Vec<Option<Worth>>,
}

impl<'a> Brute<'a> {
    /// Gives `None` if the space is large or has an error in it.
    pub fn new(instance: &'a Instance) -> Option<Self> {
        let mut interpreter = Interpreter::new(instance);
        let mut states = Vec::new();
        for start in &instance.starts {
            if interpreter.broken_constraint(start).ok()?.is_none() {
                states.push(start.clone());
            }
        }
        let mut brute = Self {
            instance,
            starts: states.len(),
            depths: vec![0; states.len()],
            states,
            scores: Vec::new(),
            arrows: Vec::new(),
            remaining: Vec::new(),
        };
        while brute.scores.len() < brute.states.len() {
            brute.visit(brute.scores.len(), &mut interpreter)?;
            (brute.states.len() <= MOST_STATES && interpreter.work() <= MOST_WORK).then_some(())?;
        }
        brute.remaining = brute.remaining_by(|_| true);
        Some(brute)
    }

    fn visit(&mut self, from: usize, interpreter: &mut Interpreter) -> Option<()> {
        let (state, mut attempts) = (self.states[from].clone(), Vec::new());
        self.scores.push(interpreter.judge(&state).ok()?);
        let _ = interpreter.attempts(&state, |attempt| {
            attempts.push(attempt);
            ControlFlow::<()>::Continue(())
        });
        for attempt in attempts {
            let next = match attempt.outcome {
                Outcome::Legal(next) => next,
                Outcome::Illegal(_) => continue,
                Outcome::Failed(_) => return None,
            };
            if !self.states.contains(&next.state) {
                self.states.push(next.state.clone());
                self.depths.push(self.depths[from] + 1);
            }
            let described = interpreter.describe(&state, attempt.move_index, &attempt.arguments);
            self.arrows.push(Arrow {
                from,
                to: self.states.iter().position(|it| *it == next.state)?,
                cost: next.cost,
                declared: attempt.move_index,
                label: described.label.ok()?,
            });
        }
        Some(())
    }

    fn remaining_by(&self, is_allowed: impl Fn(&Arrow) -> bool) -> Vec<Option<Worth>> {
        let best = self.scores.iter().flatten().min();
        let is_goal = (self.scores.iter()).map(|it| it.is_some() && it.as_ref() == best);
        let arrows = self.arrows.iter().filter(|it| is_allowed(it));
        remaining(
            is_goal,
            &Vec::from_iter(arrows.map(|it| (it.from, it.to, it.cost))),
        )
    }

    pub fn optimum(&self) -> Option<Worth> {
        self.remaining[..self.starts]
            .iter()
            .flatten()
            .min()
            .copied()
    }

    pub fn farthest(&self) -> Option<Worth> {
        self.remaining.iter().flatten().max().copied()
    }

    pub fn at(&self, worth: Option<Worth>) -> Vec<State> {
        let states = self.states.iter().zip(&self.remaining);
        (states
            .filter(|(_, it)| **it == worth)
            .map(|(state, _)| state.clone()))
        .collect()
    }

    pub fn dead_ends(&self) -> u64 {
        self.at(None).len() as u64
    }

    pub fn moves_to_dead_end(&self) -> Option<usize> {
        let depths = self.depths.iter().zip(&self.remaining);
        (depths
            .filter(|(_, it)| it.is_none())
            .map(|(depth, _)| *depth))
        .min()
    }

    /// Each is a start and its arrows. Every sequence of the optimal length is tried.
    pub fn optimal_solutions(&self) -> Vec<(usize, Vec<&Arrow>)> {
        let Some((cost, moves)) = self.optimum() else {
            return Vec::new();
        };
        let mut walks: Vec<_> = (0..self.starts)
            .map(|it| (it, Vec::<&Arrow>::new()))
            .collect();
        for _ in 0..moves {
            let mut longer = Vec::new();
            for (start, walk) in &walks {
                let end = walk.last().map_or(*start, |it| it.to);
                let onward = self.arrows.iter().filter(|it| it.from == end);
                longer.extend(onward.map(|it| (*start, [&walk[..], &[it]].concat())));
            }
            walks = longer;
        }
        walks.retain(|(start, walk)| {
            self.remaining[walk.last().map_or(*start, |it| it.to)] == Some((0, 0))
                && walk.iter().map(|it| it.cost).sum::<u64>() == cost
        });
        walks
    }

    pub fn optimal_states(&self) -> BTreeSet<usize> {
        let solutions = self.optimal_solutions().into_iter();
        (solutions.flat_map(|(start, walk)| walk.into_iter().map(|it| it.to).chain([start])))
            .collect()
    }

    pub fn needed(&self) -> Names {
        let fails = |is_allowed: &dyn Fn(&Arrow) -> bool| {
            (self.remaining_by(is_allowed)[..self.starts].iter()).all(Option::is_none)
        };
        let (mut declared, mut labels) = self.all_names();
        declared.retain(|&index| fails(&|it| it.declared != index));
        labels.retain(|label| fails(&|it| it.label != *label));
        (declared, labels)
    }

    pub fn unused(&self) -> Names {
        let (mut declared, mut labels) = self.all_names();
        for arrow in self.optimal_solutions().into_iter().flat_map(|it| it.1) {
            declared.remove(&arrow.declared);
            labels.remove(&arrow.label);
        }
        (declared, labels)
    }

    fn all_names(&self) -> Names {
        let labels = self.arrows.iter().map(|it| it.label.clone());
        (
            (0..self.instance.program.moves.len()).collect(),
            labels.collect(),
        )
    }

    pub fn tally(
        &self,
        expr: &Expr,
        states: impl IntoIterator<Item = usize>,
    ) -> BTreeMap<Value, u64> {
        let mut counts = BTreeMap::new();
        for state in states {
            let value = Interpreter::new(self.instance).evaluate(expr, &self.states[state]);
            *counts.entry(value.unwrap()).or_default() += 1;
        }
        counts
    }
}
