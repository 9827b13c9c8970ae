//! Lowers expressions.

use super::flow::Escape;
use super::graph::{FALSE, NodeId, TRUE};
use super::symbolic::{ScalarKind, Sym, Symbolic};
use super::{Abort, Lowered, Lowerer};
use crate::lang::model::{
    Comparison, Expr, ExprKind, Function, FunctionBody, LocalId, Op, Pattern, Type, Value,
};

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Lowered<Sym> {
        self.tick(expr.span)?;
        let outer = std::mem::replace(&mut self.at, expr.span);
        let value = self.work_out(expr);
        self.at = outer;
        value
    }

    fn work_out(&mut self, expr: &'a Expr) -> Lowered<Sym> {
        if self.flow.is_dead {
            return Ok(Sym::UNDEFINED);
        }
        if let Some(locals) = self.known_locals(expr) {
            return self.known_value(expr, locals);
        }
        Ok(match &expr.kind {
            ExprKind::Literal(_)
            | ExprKind::Constant(_)
            | ExprKind::Board(_)
            | ExprKind::Result(_) => {
                unreachable!("a constant is worked out above, and no rule reads a result")
            }
            ExprKind::State(id) => self.env.state[id.0].clone(),
            ExprKind::Local(id) => self.local(*id).clone(),
            ExprKind::Apply(op, operands) => match self.reduce(op, operands, &expr.ty)? {
                Some(reduced) => reduced,
                None => {
                    let operands = self.values(operands)?;
                    self.strictly(&operands, |this, forms| this.apply(op, forms, &expr.ty))
                }
            },
            ExprKind::Interpolate(parts) => self.interpolate(parts)?,
            ExprKind::Comprehension(comprehension) => self.comprehend(comprehension, &expr.ty)?,
            ExprKind::Call(function, arguments) => self.call_function(function, arguments)?,
            ExprKind::If(parts) => {
                let condition = self.holds(&parts[0])?;
                let fails = self.graph.not(condition);
                let then = self.under(condition, |this| this.value(&parts[1]))?;
                let otherwise = self.under(fails, |this| this.value(&parts[2]))?;
                self.either(condition, then, otherwise)
            }
            ExprKind::Fallback(pair) => {
                let preferred = self.unless_missing(|this| this.value(&pair[0]))?;
                let is_needed = self.graph.not(preferred.defined);
                let fallback = self.under(is_needed, |this| this.value(&pair[1]))?;
                self.either(preferred.defined, Some(preferred.form.into()), fallback)
            }
            ExprKind::Compare(..)
            | ExprKind::And(_)
            | ExprKind::Or(_)
            | ExprKind::Not(_)
            | ExprKind::Defined(_) => {
                let truth = self.logic(expr)?;
                self.scalar_form(ScalarKind::Bool, truth).into()
            }
        })
    }

    pub(super) fn values(&mut self, exprs: &'a [Expr]) -> Lowered<Vec<Sym>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// An undefined bool reads as false.
    pub(super) fn holds(&mut self, condition: &'a Expr) -> Lowered<NodeId> {
        let Sym { defined, form } = self.value(condition)?;
        let truth = self.scalar(&form);
        Ok(self.graph.and(defined, truth))
    }

    fn logic(&mut self, expr: &'a Expr) -> Lowered<NodeId> {
        Ok(match &expr.kind {
            ExprKind::Compare(first, links) => self.chain_holds(first, links)?,
            ExprKind::And(pair) => {
                let left = self.holds(&pair[0])?;
                let right = self.under(left, |this| this.holds(&pair[1]))?;
                self.graph.and(left, right.unwrap_or(FALSE))
            }
            ExprKind::Or(pair) => {
                let left = self.holds(&pair[0])?;
                let fails = self.graph.not(left);
                let right = self.under(fails, |this| this.holds(&pair[1]))?;
                self.graph.or(left, right.unwrap_or(FALSE))
            }
            ExprKind::Not(operand) => {
                let truth = self.holds(operand)?;
                self.graph.not(truth)
            }
            ExprKind::Defined(operand) => self.unless_missing(|this| this.value(operand))?.defined,
            _ => self.holds(expr)?,
        })
    }

    fn chain_holds(&mut self, first: &'a Expr, links: &'a [(Comparison, Expr)]) -> Lowered<NodeId> {
        let (mut left, mut holds) = (self.value(first)?, TRUE);
        for (comparison, operand) in links {
            let Some(right) = self.under(holds, |this| this.value(operand))? else {
                return Ok(FALSE);
            };
            holds = self.graph.all([holds, left.defined, right.defined]);
            let link = self.given(holds, |this| {
                this.compare(*comparison, &left.form, &right.form)
            });
            holds = self.graph.and(holds, link.unwrap_or(FALSE));
            left = right;
        }
        Ok(holds)
    }

    /// A side that is `None` is never the result.
    fn either(&mut self, condition: NodeId, yes: Option<Sym>, no: Option<Sym>) -> Sym {
        match (yes, no) {
            (Some(yes), Some(no)) => self.choose(condition, &yes, &no),
            (yes, no) => yes.or(no).unwrap_or(Sym::UNDEFINED),
        }
    }

    /// Lowers an operation that is undefined, and does nothing, where an operand is.
    pub(super) fn strictly(
        &mut self,
        operands: &[Sym],
        operation: impl FnOnce(&mut Self, &[Symbolic]) -> Sym,
    ) -> Sym {
        let defined = self
            .graph
            .all(operands.iter().map(|operand| operand.defined));
        let forms: Vec<Symbolic> = operands
            .iter()
            .map(|operand| operand.form.clone())
            .collect();
        if forms.contains(&Symbolic::Absent) {
            return Sym::UNDEFINED;
        }
        let result = self.given(defined, |this| operation(this, &forms));
        let result = result.unwrap_or(Sym::UNDEFINED);
        Sym {
            defined: self.graph.and(defined, result.defined),
            form: result.form,
        }
    }

    /// The locals of an expression that the interpreter can work out now.
    fn known_locals(&self, expr: &Expr) -> Option<Vec<Value>> {
        if expr.is_constant() {
            return Some(Vec::new());
        }
        // The rest fold as they are lowered; these two may hold loops that are too long for that.
        if expr.reads_state()
            || !matches!(expr.kind, ExprKind::Comprehension(_) | ExprKind::Call(..))
        {
            return None;
        }
        let frame = &self.env.locals[self.frame..];
        let known = |slot: &Sym| match slot.defined {
            TRUE => slot.form.as_known().cloned(),
            FALSE => Some(Value::Undefined),
            _ => None,
        };
        let mut all_known = true;
        expr.walk(&mut |part| {
            if let ExprKind::Local(id) = part.kind {
                all_known &= frame.get(id.0).is_none_or(|slot| known(slot).is_some());
            }
        });
        all_known.then(|| {
            frame
                .iter()
                .map(|slot| known(slot).unwrap_or_default())
                .collect()
        })
    }

    fn known_value(&mut self, expr: &'a Expr, locals: Vec<Value>) -> Lowered<Sym> {
        match self.evaluator.evaluate_with_locals(expr, locals) {
            Ok(value) => return Ok(Sym::known(value)),
            Err(fault) if fault.is_interruption() => return Err(Abort::Interrupted),
            Err(fault) if fault.problem.is_missing() => self.raise(TRUE, Escape::Missing),
            Err(_) => self.raise(TRUE, Escape::Bail),
        }
        Ok(Sym::UNDEFINED)
    }

    fn interpolate(&mut self, parts: &'a [Expr]) -> Lowered<Sym> {
        let (text_type, unknown) = (Type::text(), Symbolic::Known(Value::text("?")));
        let mut text = Sym::known(Value::text(""));
        for part in parts {
            let value = self.value(part)?;
            let print = Op::Text(part.ty.clone());
            let printed = self.strictly(&[value], |this, forms| {
                this.apply(&print, forms, &text_type)
            });
            let printed = self
                .choose_form(printed.defined, &printed.form, &unknown)
                .into();
            text = self.strictly(&[text, printed], |this, forms| {
                this.apply(&Op::Add, forms, &text_type)
            });
        }
        Ok(text)
    }

    fn call_function(&mut self, function: &'a Function, arguments: &'a [Expr]) -> Lowered<Sym> {
        let arguments = self.values(arguments)?;
        let was_in_function = std::mem::replace(&mut self.in_function, true);
        let result = self.in_frame(arguments, |this| match &function.body {
            FunctionBody::Expr(expr) => this.value(expr),
            FunctionBody::Block(block) => this.returning(|this| {
                this.run(block)?;
                this.raise(TRUE, Escape::Bail);
                Ok(Sym::UNDEFINED)
            }),
        });
        self.in_function = was_in_function;
        result
    }

    pub(super) fn in_frame<T>(
        &mut self,
        arguments: Vec<Sym>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let caller = std::mem::replace(&mut self.frame, self.env.locals.len());
        let result = self.with_own_locals(|this| {
            this.env.locals.extend(arguments);
            stacker::maybe_grow(1 << 20, 16 << 20, || lower(this))
        });
        self.frame = caller;
        result
    }

    pub(super) fn local(&mut self, id: LocalId) -> &mut Sym {
        let index = self.frame + id.0;
        if index >= self.env.locals.len() {
            self.env.locals.resize(index + 1, Sym::UNDEFINED);
        }
        &mut self.env.locals[index]
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Sym) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Local(id) => *self.local(*id) = value,
            Pattern::Parts(patterns) => {
                for (index, pattern) in patterns.iter().enumerate() {
                    let (defined, form) = (value.defined, self.part(&value.form, index));
                    self.bind(pattern, Sym { defined, form });
                }
            }
        }
    }
}
