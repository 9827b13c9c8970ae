//! Lowers the moves, the goal and lone values to steps.

use super::flow::{Env, Escape};
use super::graph::{Binary, NodeId, ZERO};
use super::rules::{Effect, Step};
use super::symbolic::{Sym, Symbolic};
use super::{Lowered, Lowerer};
use crate::lang::model::{Expr, ExprKind, Move, Op, Value};
use crate::search::Shortcut;

/// In nodes, for one move with all its arguments. Compiling takes about 3 ms a thousand.
const ARGUMENTS_ALLOWANCE: u64 = 12_000;

impl<'a> Lowerer<'a> {
    pub(super) fn moves(&mut self, state: &[Sym]) -> Lowered<Vec<Step>> {
        let mut steps = Vec::new();
        for declared in &self.instance.program.moves {
            self.env = Env {
                state: state.to_vec(),
                locals: Vec::new(),
                totals: vec![Sym::known(Value::Int((!declared.has_cost).into()))],
            };
            steps.extend(block(self.with_arguments(declared, 0)?));
        }
        Ok(steps)
    }

    pub(super) fn goal(&mut self, state: &[Sym]) -> Lowered<Vec<Step>> {
        let program = &*self.instance.program;
        if !program.has_aim() {
            return Ok(Vec::new());
        }
        self.env = Env {
            state: state.to_vec(),
            ..Env::default()
        };
        self.steps(|this| {
            for goal in &program.goals {
                let holds = this.holds(goal)?;
                this.raise_unless(holds, Escape::Illegal);
            }
            let mut score = ZERO;
            if let Some(objective) = &program.objective {
                let value = this.value(&objective.value)?;
                this.raise_unless(value.defined, Escape::Illegal);
                let value = this.scalar(&value.form);
                score = this.graph.with(Binary::Xor, value, objective.score(0));
            }
            Ok(vec![Step::Emit(Effect {
                writes: Vec::new(),
                cost: score,
            })])
        })
    }

    /// Emits its value as the cost, unless it is undefined.
    pub(super) fn lone_value(&mut self, expr: &'a Expr, state: &[Sym]) -> Lowered<Vec<Step>> {
        self.env = Env {
            state: state.to_vec(),
            ..Env::default()
        };
        self.steps(|this| {
            let value = this.value(expr)?;
            this.raise_unless(value.defined, Escape::Illegal);
            Ok(vec![Step::Emit(Effect {
                writes: Vec::new(),
                cost: this.scalar(&value.form),
            })])
        })
    }

    /// What can go wrong in `lower`, and then the steps that it gives.
    fn steps(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<Vec<Step>>) -> Lowered<Vec<Step>> {
        let before = self.env.clone();
        let (last, flow) = self.scope(lower);
        self.env = before;
        let mut steps = Vec::new();
        for event in flow.events {
            match event.escape {
                Escape::Illegal => {
                    let is_legal = self.graph.not(event.when);
                    steps.extend(self.graph.conjuncts(is_legal).into_iter().map(Step::Need));
                }
                _ => {
                    self.origins.risks.insert(event.when, event.risk);
                    steps.push(Step::Bail(event.when));
                }
            }
        }
        steps.extend(last?.into_iter().filter(|_| !flow.is_dead));
        while matches!(steps.last(), Some(Step::Need(_))) {
            steps.pop();
        }
        if self.allowed.contains(Shortcut::MergedStores) {
            self.need_some_write(&mut steps);
        }
        Ok(steps)
    }

    /// The steps of a move whose first `bound` parameters have their values.
    fn with_arguments(&mut self, declared: &'a Move, bound: usize) -> Lowered<Vec<Step>> {
        self.steps(|this| {
            let Some((pattern, source)) = declared.parameters.get(bound) else {
                return this.body(declared);
            };
            let collection = this.value(source)?;
            this.raise_unless(collection.defined, Escape::Illegal);
            let collection = match source.kind {
                ExprKind::Apply(Op::Subsets | Op::Ray | Op::Between, _) => collection.form,
                _ => this.without_repeats(&collection.form, &source.ty),
            };
            let with_argument = |this: &mut Self, guard: NodeId, argument: Symbolic| {
                this.steps(|this| {
                    this.raise_unless(guard, Escape::Illegal);
                    this.bind(pattern, argument.into());
                    this.assumed.push(guard);
                    let steps = this.with_arguments(declared, bound + 1);
                    this.assumed.pop();
                    steps
                })
            };
            let unrolled = this.attempt(ARGUMENTS_ALLOWANCE, |this| {
                let Some(entries) = this.unrollable(&collection) else {
                    return Ok(None);
                };
                let mut steps = Vec::new();
                let unrolled = this.unroll_each(entries, |this, guard, argument| {
                    steps.extend(block(with_argument(this, guard, argument)?));
                    Ok(())
                })?;
                Ok(unrolled.map(|()| steps))
            })?;
            if let Some(steps) = unrolled {
                return Ok(steps);
            }
            let cursor = this.cursor(&collection, source.ty.element());
            this.depth += 1;
            let body = with_argument(this, cursor.guard, cursor.element);
            this.depth -= 1;
            Ok(vec![Step::Repeat {
                counter: cursor.counter,
                next: cursor.next,
                count: cursor.count,
                body: body?,
            }])
        })
    }

    fn body(&mut self, declared: &'a Move) -> Lowered<Vec<Step>> {
        let before = self.env.state.clone();
        self.run(&declared.body)?;
        if self.flow.is_dead {
            return Ok(Vec::new());
        }
        let writes = self.write_state(&before);
        if writes.is_empty() {
            return Ok(Vec::new());
        }
        for constraint in &self.instance.program.constraints {
            let is_broken = self.in_frame(Vec::new(), |this| {
                this.ever(
                    &constraint.clauses,
                    &constraint.condition,
                    !constraint.wanted,
                )
            })?;
            self.raise(is_broken, Escape::Illegal);
        }
        let cost = self.env.totals[0].form.clone();
        let cost = self.scalar(&cost);
        Ok(vec![Step::Emit(Effect { writes, cost })])
    }
}

fn block(mut steps: Vec<Step>) -> Option<Step> {
    match steps.as_slice() {
        [] => None,
        [Step::Block(_) | Step::Repeat { .. }] => steps.pop(),
        _ => Some(Step::Block(steps)),
    }
}
