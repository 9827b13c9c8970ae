//! Symbolic execution of expressions.

use rustc_hash::FxHashMap;

use super::statement::{SymbolicEffects, SymbolicFrame};
use super::term::{FALSE, Functor, TRUE, Term, Terms, UNDEFINED};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Evaluator, Interrupt};
use crate::lang::model::{Expr, ExprKind, Instance, Op, Pattern, Type};

/// In operands of terms: a second or two, and a few hundred megabytes.
const MOST_WORK: u64 = 40_000_000;
const WORK_BETWEEN_POLLS: u64 = 1 << 16;

/// The proof went no further than this place.
pub struct GaveUp(pub Span);

pub type Executed<T = Term> = Result<T, GaveUp>;

/// The variable that is `unordered`, before any move.
#[derive(Clone)]
pub struct SymbolicStart {
    pub variable: usize,
    pub term: Term,
    pub items: Vec<Term>,
    pub is_one_class: bool,
}

/// Where an error may be met.
#[derive(Default)]
pub struct Faults {
    pub conditions: Vec<Term>,
    /// Whether what is being worked out may be skipped, as the right side of an `and` may.
    is_skippable: bool,
    /// Whether a condition was noted there, so that it may hold where no error is met.
    are_inexact: bool,
}

pub struct Executor<'a, 't> {
    pub instance: &'a Instance,
    pub terms: &'t mut Terms,
    pub start: SymbolicStart,
    pub state: Vec<Term>,
    pub frame: SymbolicFrame,
    pub effects: SymbolicEffects,
    pub faults: Faults,
    /// How many binders are around this point.
    pub depth: usize,
    /// A longer constant is gone through with a binder, which is quick and hides its elements.
    pub longest_unrolled: u64,
    /// For each statement that has an effect, a digest of all the terms that it gave.
    pub digests: Vec<(Span, u64)>,
    evaluator: Evaluator<'a>,
    constants: FxHashMap<*const Expr, Option<Term>>,
    interrupt: Interrupt<'a>,
    next_poll: u64,
}

impl<'a, 't> Executor<'a, 't> {
    pub fn new(
        instance: &'a Instance,
        terms: &'t mut Terms,
        start: SymbolicStart,
        longest_unrolled: u64,
        interrupt: Interrupt<'a>,
    ) -> Self {
        let variables = 0..instance.program.variables.len();
        let mut state: Vec<Term> = variables
            .map(|it| terms.call(Functor::Variable(it), []))
            .collect();
        state[start.variable] = start.term;
        Self {
            instance,
            terms,
            start,
            state,
            frame: SymbolicFrame::new(TRUE),
            effects: SymbolicEffects::default(),
            faults: Faults::default(),
            depth: 0,
            longest_unrolled,
            digests: Vec::new(),
            evaluator: Evaluator::of(instance).with_interrupt(interrupt),
            constants: FxHashMap::default(),
            interrupt,
            next_poll: 0,
        }
    }

    pub fn pay(&mut self, span: Span) -> Executed<()> {
        self.terms.work += 1;
        if self.terms.work >= self.next_poll {
            if self.terms.work > MOST_WORK || (self.interrupt)() {
                return Err(GaveUp(span));
            }
            self.next_poll = self.terms.work + WORK_BETWEEN_POLLS;
        }
        Ok(())
    }

    pub fn fail_if(&mut self, condition: Term) {
        let active = self.active();
        let condition = self.terms.and([self.frame.is_called, active, condition]);
        self.faults.are_inexact |= self.faults.is_skippable && condition != FALSE;
        self.faults.conditions.push(condition);
    }

    /// Does some work, and gives the condition for an error in it instead of noting that.
    pub fn with_faults<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Executed<T>,
    ) -> Executed<(T, Term)> {
        let first = self.faults.conditions.len();
        let result = work(self)?;
        Ok((result, self.terms.or(self.faults.conditions.drain(first..))))
    }

    /// For work that is done only where a condition holds.
    pub fn given<T>(&mut self, condition: Term, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.path;
        self.frame.path = self.terms.and([outer, condition]);
        let result = work(self);
        self.frame.path = outer;
        result
    }

    /// For work that an earlier result may skip. Which that is depends on the order of the items,
    /// so its errors are noted as if it were always done.
    pub fn skippable<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.faults.is_skippable, true);
        let result = work(self);
        self.faults.is_skippable = outer;
        result
    }

    pub fn value(&mut self, expr: &'a Expr) -> Executed {
        self.pay(expr.span)?;
        if !expr.is_constant() {
            return stacker::maybe_grow(1 << 18, 1 << 24, || self.work_out(expr));
        }
        if !self.constants.contains_key(&std::ptr::from_ref(expr)) {
            let term = match self.evaluator.evaluate(expr, &[]) {
                Err(fault) if fault.is_interruption() => return Err(GaveUp(expr.span)),
                value => value.ok().map(|it| self.terms.constant(it)),
            };
            self.constants.insert(expr, term);
        }
        Ok(
            self.constants[&std::ptr::from_ref(expr)].unwrap_or_else(|| {
                self.fail_if(TRUE);
                UNDEFINED
            }),
        )
    }

    pub fn values(&mut self, exprs: &'a [Expr]) -> Executed<Vec<Term>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub fn holds(&mut self, condition: &'a Expr) -> Executed {
        let value = self.value(condition)?;
        Ok(self.terms.truth(value))
    }

    fn work_out(&mut self, expr: &'a Expr) -> Executed {
        Ok(match &expr.kind {
            ExprKind::State(id) => self.state[id.0],
            ExprKind::Local(id) => self.frame.locals[id.0].term,
            ExprKind::Apply(op, operands) => {
                let operands = self.values(operands)?;
                self.apply(op, &operands, &expr.ty)
            }
            ExprKind::Interpolate(parts) => {
                let printed = |part: &'a Expr| {
                    let value = self.value(part)?;
                    Ok(self.apply(&Op::Text(part.ty.clone()), &[value], &Type::text()))
                };
                let parts = parts.iter().map(printed).collect::<Executed<Vec<_>>>()?;
                self.terms.call(Functor::Interpolate, parts)
            }
            ExprKind::Compare(first, links) => {
                let (mut left, mut holds) = (self.value(first)?, TRUE);
                for (comparison, operand) in links {
                    let right = self.if_needed(holds, |this| this.value(operand))?;
                    let link = self.terms.compare(*comparison, left, right);
                    (left, holds) = (right, self.terms.and([holds, link]));
                }
                holds
            }
            ExprKind::And(pair) => {
                let left = self.holds(&pair[0])?;
                let right = self.if_needed(left, |this| this.holds(&pair[1]))?;
                self.terms.and([left, right])
            }
            ExprKind::Or(pair) => {
                let left = self.holds(&pair[0])?;
                let is_open = self.terms.not(left);
                let right = self.if_needed(is_open, |this| this.holds(&pair[1]))?;
                self.terms.or([left, right])
            }
            ExprKind::Not(operand) => {
                let holds = self.holds(operand)?;
                self.terms.not(holds)
            }
            ExprKind::If(parts) => {
                let condition = self.holds(&parts[0])?;
                let then = self.value_if(condition, &parts[1])?;
                self.or_else(condition, then, &parts[2])?
            }
            ExprKind::Fallback(pair) => {
                let (value, is_there) = self.unless_missing(&pair[0])?;
                self.or_else(is_there, value, &pair[1])?
            }
            ExprKind::Defined(operand) => self.unless_missing(operand)?.1,
            ExprKind::Comprehension(comprehension) => self.comprehend(comprehension)?,
            ExprKind::Call(function, arguments) => {
                let arguments = self.values(arguments)?;
                self.call(function, arguments)?
            }
            ExprKind::Literal(_)
            | ExprKind::Constant(_)
            | ExprKind::Board(_)
            | ExprKind::Result(_) => {
                unreachable!("these are constants, and no rule reads a result")
            }
        })
    }

    fn if_needed(&mut self, is_needed: Term, work: impl FnOnce(&mut Self) -> Executed) -> Executed {
        match is_needed {
            FALSE => Ok(FALSE),
            TRUE => work(self),
            _ => self.skippable(work),
        }
    }

    fn value_if(&mut self, condition: Term, expr: &'a Expr) -> Executed {
        match condition {
            FALSE => Ok(UNDEFINED),
            _ => self.given(condition, |this| this.value(expr)),
        }
    }

    fn or_else(&mut self, condition: Term, then: Term, otherwise: &'a Expr) -> Executed {
        let unless = self.terms.not(condition);
        let otherwise = self.value_if(unless, otherwise)?;
        Ok(self.terms.choose(condition, then, otherwise))
    }

    /// A value, and whether it is neither undefined nor missing. Here an error decides a value,
    /// so where its condition is not exact, nothing is claimed of the expression.
    fn unless_missing(&mut self, expr: &'a Expr) -> Executed<(Term, Term)> {
        let outer = std::mem::take(&mut self.faults);
        let (mut value, mut fails) = self.with_faults(|this| this.value(expr))?;
        if std::mem::replace(&mut self.faults, outer).are_inexact {
            let state = expr.variables_read().into_iter().map(|it| self.state[it.0]);
            let read = Vec::from_iter(state.chain(self.frame.locals.iter().map(|it| it.term)));
            let address = std::ptr::from_ref(expr).addr();
            (value, fails) = (self.terms.call(Functor::Opaque(address), read), FALSE);
        }
        let parts = [self.terms.not(fails), self.terms.defined(value)];
        Ok((value, self.terms.and(parts)))
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Term) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Local(id) => self.declare(id.0, value),
            Pattern::Parts(patterns) => {
                for (index, pattern) in patterns.iter().enumerate() {
                    let part = self.apply(&Op::Part(index), &[value], &Type::Unknown);
                    self.bind(pattern, part);
                }
            }
        }
    }
}
