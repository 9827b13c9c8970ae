//! The trend of an expression. `None` says that it has none that can be proved.

use super::MonotonicityProver;
use super::trend::{Abstract, Bounds, Trend};
use crate::lang::model::{
    Clause, Collector, Comparison, Comprehension, Expr, ExprKind, Function, FunctionBody,
    MAX_ELEMENTS, Op, Pattern, Type,
};

const COUNTS: Bounds = Bounds(0, MAX_ELEMENTS as i128);

impl MonotonicityProver<'_> {
    pub(super) fn expect(&mut self, expr: &Expr, wanted: Trend) -> Option<Abstract> {
        self.expr(expr).filter(|it| it.trend.fits(wanted))
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Option<Abstract> {
        self.spend()?;
        self.trend_of(expr)
            .filter(|it| it.is_fixed() || !self.is_caught)
    }

    /// The operand of `??` or `defined`, no part of which may have a trend.
    fn caught(&mut self, expr: &Expr) -> Option<Abstract> {
        let was_caught = std::mem::replace(&mut self.is_caught, true);
        let value = self.expr(expr);
        self.is_caught = was_caught;
        value
    }

    fn trend_of(&mut self, expr: &Expr) -> Option<Abstract> {
        Some(match &expr.kind {
            ExprKind::Literal(value) => Abstract::fixed(Bounds::of(value)),
            ExprKind::Constant(id) => {
                let value = &self.instance.constants[id.0];
                Abstract::fixed(*self.constants[id.0].get_or_insert_with(|| Bounds::of(value)))
            }
            ExprKind::State(id) => self.state[id.0],
            ExprKind::Local(id) => self.locals[id.0],
            ExprKind::Apply(op, operands) => {
                let values = operands.iter().map(|it| self.expr(it));
                apply(op, &values.collect::<Option<Vec<_>>>()?, operands, &expr.ty)?
            }
            ExprKind::Compare(first, links) => self.chain(first, links)?,
            ExprKind::And(pair) => both(self.expr(&pair[0])?, self.expr(&pair[1])?)?,
            ExprKind::Or(pair) => both(
                self.expr(&pair[0])?.reversed(),
                self.expr(&pair[1])?.reversed(),
            )?
            .reversed(),
            ExprKind::Not(operand) => self.expr(operand)?.reversed(),
            ExprKind::If(parts) => {
                let may_fail = self.expect(&parts[0], Trend::Fixed)?.may_fail;
                let either = self.expr(&parts[1])?.either(self.expr(&parts[2])?)?;
                Abstract {
                    may_fail: may_fail || either.may_fail,
                    ..either
                }
            }
            ExprKind::Fallback(pair) => self.caught(&pair[0])?.either(self.expr(&pair[1])?)?,
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension)?,
            ExprKind::Call(function, arguments) => self.call(function, arguments)?,
            ExprKind::Defined(operand) => self.caught(operand).map(|_| opaque(Bounds::ANY))?,
            ExprKind::Result(_) | ExprKind::Board(_) | ExprKind::Interpolate(_) => {
                for part in expr.kind.children() {
                    self.caught(part)?;
                }
                opaque(Bounds::ANY)
            }
        })
    }

    fn chain(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Option<Abstract> {
        let mut left = self.expr(first)?;
        let mut all = Abstract {
            may_fail: left.may_fail,
            ..Abstract::fixed(Bounds::NONE)
        };
        for (how, operand) in links {
            let right = self.expr(operand)?;
            let trend = match how {
                Comparison::Less | Comparison::LessOrEqual => {
                    left.trend.reversed().with(right.trend)?
                }
                Comparison::Greater | Comparison::GreaterOrEqual => {
                    left.trend.with(right.trend.reversed())?
                }
                _ => (left.is_fixed() && right.is_fixed()).then_some(Trend::Fixed)?,
            };
            all = both(all, Abstract { trend, ..right })?;
            left = right;
        }
        Some(all)
    }

    fn comprehension(&mut self, comprehension: &Comprehension) -> Option<Abstract> {
        self.clauses(&comprehension.clauses)?;
        let element = self.expect(&comprehension.element, Trend::Fixed)?;
        Some(opaque(match comprehension.collector {
            Collector::Count => Bounds(0, i128::from(u32::MAX)),
            _ => element.bounds,
        }))
    }

    pub(super) fn clauses(&mut self, clauses: &[Clause]) -> Option<()> {
        for clause in clauses {
            let value = self.expect(clause.expr(), Trend::Fixed)?;
            if let Clause::For(pattern, source) = clause {
                self.bind(pattern, value, source.ty.element());
            }
        }
        Some(())
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Abstract, ty: &Type) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Local(id) => {
                self.locals
                    .resize(self.locals.len().max(id.0 + 1), opaque(Bounds::ANY));
                self.locals[id.0] = Abstract {
                    may_fail: false,
                    ..value
                };
            }
            Pattern::Parts(parts) => {
                let whole = if matches!(ty, Type::Tuple(_)) {
                    value
                } else {
                    opaque(Bounds::ANY)
                };
                (0..)
                    .zip(parts)
                    .for_each(|(index, it)| self.bind(it, whole, ty.part(index)));
            }
        }
    }

    /// An action's value means nothing.
    pub(super) fn call(&mut self, function: &Function, arguments: &[Expr]) -> Option<Abstract> {
        let arguments = arguments
            .iter()
            .map(|it| self.expr(it))
            .collect::<Option<_>>()?;
        let caller = std::mem::replace(&mut self.locals, arguments);
        let value = match &function.body {
            FunctionBody::Expr(body) => self.expr(body),
            FunctionBody::Block(body) => self.block(body).map(|()| opaque(Bounds::ANY)),
        };
        self.locals = caller;
        value.map(|it| Abstract {
            may_fail: true,
            ..it
        })
    }
}

fn opaque(bounds: Bounds) -> Abstract {
    Abstract {
        may_fail: true,
        ..Abstract::fixed(bounds)
    }
}

/// `first and second`. The worse state must not meet an error that the better one passes by.
fn both(first: Abstract, second: Abstract) -> Option<Abstract> {
    let all = first
        .either(second)
        .filter(|_| first.trend != Trend::Falls || !second.may_fail)?;
    Some(Abstract { strict: 0, ..all })
}

fn apply(op: &Op, values: &[Abstract], operands: &[Expr], ty: &Type) -> Option<Abstract> {
    let are_ints = operands.iter().all(|it| it.ty == Type::Int) && *ty == Type::Int;
    let are_fixed = values.iter().all(Abstract::is_fixed);
    match arithmetic(op, values).filter(|it| are_ints && it.bounds.fits_an_int()) {
        None if are_fixed => Some(opaque(bounds_of_fixed(op, values, operands))),
        value => value,
    }
}

/// Those operations on ints that keep or reverse an order.
fn arithmetic(op: &Op, values: &[Abstract]) -> Option<Abstract> {
    let negated = |it: Abstract| Abstract {
        bounds: Bounds(-it.bounds.1, -it.bounds.0),
        ..it.reversed()
    };
    // What a factor does to the other, if its sign is known.
    let scaled = |it: Abstract, by: Bounds| match by {
        _ if it.is_fixed() => Some(it),
        Bounds(1.., _) => Some(it),
        Bounds(0.., _) => Some(Abstract { strict: 0, ..it }),
        Bounds(_, ..=0) => Some(Abstract {
            strict: 0,
            ..it.reversed()
        }),
        _ => None,
    };
    let (&a, b) = (values.first()?, values.get(1).copied());
    let (bounds, a, b) = match (op, b) {
        _ if values.len() > 2 => return None,
        (Op::Negate, None) => return Some(negated(a)),
        (Op::Add, Some(b)) => (a.bounds.combined(b.bounds, |a, b| a + b), a, b),
        (Op::Subtract, Some(b)) => (a.bounds.combined(b.bounds, |a, b| a - b), a, negated(b)),
        (Op::Multiply, Some(b)) => (
            a.bounds.combined(b.bounds, |a, b| a * b),
            scaled(a, b.bounds)?,
            scaled(b, a.bounds)?,
        ),
        (Op::Min, Some(b)) => (a.bounds.combined(b.bounds, i128::min), a, b),
        (Op::Max, Some(b)) => (a.bounds.combined(b.bounds, i128::max), a, b),
        (Op::Divide, Some(b)) if b.is_fixed() && b.bounds.0 > 0 && b.bounds.1 > 0 => {
            (a.bounds.combined(b.bounds, i128::div_euclid), a, b)
        }
        _ => return None,
    };
    let is_exact = matches!(op, Op::Add | Op::Subtract | Op::Multiply);
    Some(Abstract {
        bounds,
        strict: if is_exact { a.strict | b.strict } else { 0 },
        ..a.either(b)?
    })
}

fn bounds_of_fixed(op: &Op, values: &[Abstract], operands: &[Expr]) -> Bounds {
    let all = values
        .iter()
        .fold(Bounds::NONE, |all, it| all.hull(it.bounds));
    match (op, operands.first().map(|it| &it.ty)) {
        (Op::Part(_), Some(Type::Tuple(_))) | (Op::Index | Op::Gather, _) => values[0].bounds,
        (Op::MakeTuple | Op::MakeList | Op::MakeSet | Op::MakeMap | Op::Through | Op::Until, _)
        | (Op::Min | Op::Max | Op::First | Op::Last | Op::Values | Op::List | Op::Set, _)
        | (Op::Subtract | Op::BitOr | Op::BitAnd | Op::BitXor, Some(Type::Set(_))) => all,
        (Op::Len, Some(Type::List(_))) | (Op::Int, Some(Type::Bool)) => COUNTS,
        (Op::Len, Some(Type::Set(_))) => Bounds(0, (all.1 - all.0 + 1).max(100 * COUNTS.1)),
        (Op::Manhattan, Some(Type::Cell)) => Bounds(0, 1 << 28),
        (Op::Abs, Some(Type::Int)) => Bounds(0, all.1.max(-all.0)),
        (Op::Remainder, Some(Type::Int)) if values[1].bounds.0 > 0 => Bounds(0, values[1].bounds.1),
        (Op::Sum, _) => all.combined(COUNTS, |a, b| a * b),
        _ => Bounds::ANY,
    }
}
