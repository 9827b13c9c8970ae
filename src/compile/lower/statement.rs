//! Lowers statements.

use super::flow::Escape;
use super::graph::{FALSE, TRUE, ZERO};
use super::loops::Onward;
use super::symbolic::{Sym, Symbolic};
use super::{Lowered, Lowerer};
use crate::lang::model::{
    Assignment, Expr, FunctionBody, Op, Place, Root, Statement, StatementKind, Type,
};
use crate::search::Shortcut;

/// A `while` is unrolled if the ranges of its values show that it ends this soon.
const MOST_ROUNDS_UNROLLED: usize = 12;
const WHILE_ALLOWANCE: u64 = 3000;

impl<'a> Lowerer<'a> {
    pub(super) fn run(&mut self, block: &'a [Statement]) -> Lowered<()> {
        self.with_own_locals(|this| block.iter().try_for_each(|it| this.run_statement(it)))
    }

    fn run_statement(&mut self, statement: &'a Statement) -> Lowered<()> {
        self.tick(statement.span)?;
        self.at = statement.span;
        match &statement.kind {
            _ if self.flow.is_dead => {}
            StatementKind::Require { condition, .. } => {
                let holds = self.holds(condition)?;
                self.raise_unless(holds, Escape::Illegal);
            }
            StatementKind::Let(pattern, value) => {
                let value = self.value(value)?;
                self.bind(pattern, value);
            }
            StatementKind::Assign(assignments) => self.assign(assignments)?,
            StatementKind::If {
                condition,
                then,
                otherwise,
            } => {
                let holds = self.holds(condition)?;
                self.branch(holds, |this| this.run(then), |this| this.run(otherwise))?;
            }
            StatementKind::For(pattern, source, body) => {
                let collection = self.value(source)?;
                self.breakable(|this| {
                    this.for_each(source, &collection, &mut |this, element| {
                        this.bind(pattern, element.into());
                        this.run(body)
                    })
                })?;
            }
            StatementKind::While(condition, body) => self.run_while(condition, body)?,
            StatementKind::Break => self.raise(TRUE, Escape::Break(self.env.clone())),
            StatementKind::Return(value) => {
                let value = self.value(value)?;
                self.raise(TRUE, Escape::Return(value));
            }
            StatementKind::Cost(amount) => self.pay(amount)?,
            StatementKind::Label(_) => {}
            StatementKind::Run(action, arguments) => {
                let arguments = self.values(arguments)?;
                self.in_frame(arguments, |this| match &action.body {
                    FunctionBody::Block(block) => this.run(block),
                    FunctionBody::Expr(expr) => this.value(expr).map(drop),
                })?;
            }
        }
        Ok(())
    }

    fn run_while(&mut self, condition: &'a Expr, body: &'a [Statement]) -> Lowered<()> {
        let round = |this: &mut Self| {
            let holds = this.holds(condition)?;
            this.raise_unless(holds, Escape::Break(this.env.clone()));
            this.run(body)
        };
        let rounds = if self.allowed.contains(Shortcut::Unrolling)
            && !self.long_loops.contains(&condition.span)
        {
            MOST_ROUNDS_UNROLLED
        } else {
            0
        };
        let unrolled = self.attempt(WHILE_ALLOWANCE, |this| {
            let mut has_ended = false;
            this.breakable(|this| {
                (0..rounds).try_for_each(|_| round(this))?;
                has_ended = this.flow.is_dead;
                Ok(())
            })?;
            Ok(has_ended.then_some(()))
        })?;
        if unrolled.is_some() {
            return Ok(());
        }
        self.long_loops.insert(condition.span);
        // The test comes after each round, so that none is run in vain.
        let enter = self.holds(condition)?;
        self.repeat(enter, condition.span, |this| {
            this.run(body)?;
            Ok(Onward {
                again: this.holds(condition)?,
                counter: None,
            })
        })
    }

    fn pay(&mut self, amount: &'a Expr) -> Lowered<()> {
        let amount = self.value(amount)?;
        self.raise_unless(amount.defined, Escape::Illegal);
        let number = self.scalar(&amount.form);
        let is_negative = self.graph.less(number, ZERO);
        self.raise(is_negative, Escape::Bail);
        let terms = [self.env.totals[0].clone(), amount.form.into()];
        self.env.totals[0] = self.strictly(&terms, |this, it| this.apply(&Op::Add, it, &Type::Int));
        Ok(())
    }

    fn assign(&mut self, assignments: &'a [Assignment]) -> Lowered<()> {
        let indices = assignments.iter().map(|it| self.values(&it.place.indices));
        let indices = indices.collect::<Lowered<Vec<_>>>()?;
        let values = assignments.iter().map(|it| self.value(&it.value));
        let values = values.collect::<Lowered<Vec<_>>>()?;
        for ((assignment, indices), value) in assignments.iter().zip(indices).zip(values) {
            let mut stored = self.stored(&assignment.place, &indices, value);
            stored.form = match assignment.place.root {
                _ if !self.is_carried => stored.form,
                Root::State(id) => self.within_capacity(&self.layout.shapes[id.0], &stored.form),
                Root::Local(id) => {
                    let before = self.local(id).form.clone();
                    self.within_room(&before, &stored.form)
                }
            };
            *self.root(&assignment.place) = stored;
        }
        Ok(())
    }

    fn root(&mut self, place: &Place) -> &mut Sym {
        match place.root {
            Root::State(id) => &mut self.env.state[id.0],
            Root::Local(id) => self.local(id),
        }
    }

    /// What a place's variable holds after a store.
    fn stored(&mut self, place: &Place, indices: &[Sym], value: Sym) -> Sym {
        let (root, is_state) = (
            self.root(place).clone(),
            matches!(place.root, Root::State(_)),
        );
        let needed = (indices.iter().map(|index| index.defined))
            .chain(is_state.then_some(value.defined))
            .chain((!indices.is_empty()).then_some(root.defined));
        let is_on_board = self.graph.all(needed);
        let falls_off = if self.in_function {
            Escape::Return(Sym::UNDEFINED)
        } else {
            Escape::Illegal
        };
        self.raise_unless(is_on_board, falls_off);
        let stored = if indices.is_empty() {
            value
        } else {
            let sure = |sym: &Sym| Sym::from(sym.form.clone());
            let value = if is_state { sure(&value) } else { value };
            let operands: Vec<Sym> = [sure(&root), value]
                .into_iter()
                .chain(indices.iter().map(sure))
                .collect();
            self.strictly(&operands, |this, forms| {
                this.store(forms, place.scatter, !is_state).into()
            })
        };
        match (is_state, stored.form) {
            (true, Symbolic::Absent) => root,
            (true, form) => form.into(),
            (false, Symbolic::Absent) => Sym {
                defined: FALSE,
                form: root.form,
            },
            (false, form) => Sym { form, ..stored },
        }
    }
}
