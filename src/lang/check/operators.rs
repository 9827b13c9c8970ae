//! Typing arithmetic, set operators, ranges and `??`.

use super::advice::{mismatch, suggest, this_is};
use super::checker::{Checker, Typed};
use super::codes;
use super::expressions::apply;
use super::shorthands::dimensions;
use super::typing::{coerce, fits, is_pair, join};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Expr, ExprKind, Op, Type};
use crate::lang::syntax::ast::{self, BinaryOp, Operator};

fn op_of(operator: BinaryOp) -> Op {
    match operator {
        BinaryOp::Union => Op::BitOr,
        BinaryOp::Xor => Op::BitXor,
        BinaryOp::Intersect => Op::BitAnd,
        BinaryOp::Range => Op::Through,
        BinaryOp::RangeBelow => Op::Until,
        BinaryOp::ShiftLeft => Op::ShiftLeft,
        BinaryOp::ShiftRight => Op::ShiftRight,
        BinaryOp::Add => Op::Add,
        BinaryOp::Subtract => Op::Subtract,
        BinaryOp::Multiply => Op::Multiply,
        BinaryOp::Divide => Op::Divide,
        BinaryOp::Remainder => Op::Remainder,
        BinaryOp::And | BinaryOp::Or | BinaryOp::Fallback => {
            unreachable!("these may skip an operand")
        }
    }
}

/// The types of the two operands and the result, for the first meaning of `op` that fits.
fn overload(op: &Op, left: &Type, right: &Type) -> Option<[Type; 3]> {
    use Type::{Cell, Char, Int, Offset};
    let (cells, offsets) = (|| Type::set(Cell), || Type::set(Offset));
    let alike = |kind: Type| {
        let ty = join(&join(left, right)?, &kind)?;
        Some([ty.clone(), ty.clone(), ty])
    };
    let (lists, sets) = (
        || alike(Type::list(Type::Unknown)),
        || alike(Type::set(Type::Unknown)),
    );
    // In arithmetic a pair is an offset, and something must be there to say so.
    let takes = |given: &Type, wanted: &Type| {
        if is_pair(given) {
            *wanted == Offset
        } else {
            fits(given, wanted)
        }
    };
    let first = |meanings: &[[Type; 3]]| {
        let fitting = meanings
            .iter()
            .find(|[a, b, _]| takes(left, a) && takes(right, b));
        fitting
            .filter(|_| !(is_pair(left) && is_pair(right)))
            .cloned()
    };
    match op {
        Op::Through | Op::Until => {
            first(&[[Int, Int, Type::set(Int)], [Char, Char, Type::set(Char)]])
        }
        _ if (left, right) == (&Int, &Int) => Some([Int, Int, Int]),
        Op::BitOr | Op::BitXor | Op::BitAnd => sets(),
        Op::Add => lists().or_else(|| {
            first(&[
                [Offset, Offset, Offset],
                [Cell, Offset, Cell],
                [Offset, Cell, Cell],
                [cells(), Offset, cells()],
                [Offset, cells(), cells()],
                [Cell, offsets(), cells()],
                [offsets(), Cell, cells()],
            ])
        }),
        Op::Subtract => sets().or_else(|| {
            first(&[
                [Offset, Offset, Offset],
                [Cell, Offset, Cell],
                [Cell, Cell, Offset],
                [cells(), Offset, cells()],
                [cells(), Cell, offsets()],
            ])
        }),
        Op::Multiply => match (left, right) {
            (list @ Type::List(_), Int) | (Int, list @ Type::List(_)) => {
                Some([left.clone(), right.clone(), list.clone()])
            }
            _ => first(&[[Offset, Int, Offset], [Int, Offset, Offset]]),
        },
        _ => None,
    }
}

/// The number of parts, if `op` adds, subtracts or scales tuples of ints.
fn tuple_overload(op: &Op, left: &Type, right: &Type) -> Option<usize> {
    match (op, left, right) {
        (Op::Add | Op::Subtract, ..) => {
            dimensions(left).filter(|&it| Some(it) == dimensions(right))
        }
        (Op::Multiply, Type::Int, tuple) | (Op::Multiply, tuple, Type::Int) => dimensions(tuple),
        _ => None,
    }
}

impl Checker<'_> {
    pub fn negation(&mut self, operand: &ast::Expr, span: Span) -> Typed {
        let operand = self.expr(operand);
        let ty = operand.ty.clone();
        if matches!(ty, Type::Int | Type::Offset | Type::Unknown) {
            return Ok(apply(Op::Negate, vec![operand], ty, span));
        }
        if let Some(count) = dimensions(&ty) {
            return Ok(self.part_by_part(Some(Op::Negate), [operand], count, span));
        }
        let mistake = mismatch(
            format!(
                "`-` negates an int, an offset or a tuple of ints, not {}",
                a_value_of(&ty)
            ),
            &operand,
        );
        Err(match ty {
            Type::Bool => suggest(mistake, span, format!("not {}", self.text(operand.span))),
            _ => mistake,
        })
    }

    pub fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Typed {
        let mut both = |user| Box::new([self.condition(left, user), self.condition(right, user)]);
        match operator.kind {
            BinaryOp::And => Ok(Expr::new(ExprKind::And(both("`and`")), Type::Bool, span)),
            BinaryOp::Or => Ok(Expr::new(ExprKind::Or(both("`or`")), Type::Bool, span)),
            BinaryOp::Fallback => {
                let mut sides = Box::new([self.guarded(left), self.expr(right)]);
                let ty = self.unify(&mut *sides, "the two sides of `??`")?;
                Ok(Expr::new(ExprKind::Fallback(sides), ty, span))
            }
            _ => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.arithmetic(operator, left, right, span)
            }
        }
    }

    pub fn arithmetic(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Typed {
        let op = op_of(operator.kind);
        if left.ty == Type::Unknown || right.ty == Type::Unknown {
            return Ok(apply(op, vec![left, right], Type::Unknown, span));
        }
        match overload(&op, &left.ty, &right.ty) {
            Some([a, b, result]) => Ok(apply(
                op,
                vec![coerce(left, &a), coerce(right, &b)],
                result,
                span,
            )),
            None => match tuple_overload(&op, &left.ty, &right.ty) {
                Some(count) => Ok(self.part_by_part(Some(op), [left, right], count, span)),
                None => Err(self.no_meaning(operator, &left, &right)),
            },
        }
    }

    pub fn no_meaning(&self, operator: Operator, left: &Expr, right: &Expr) -> Diagnostic {
        let sign = self.text(operator.span);
        let message = format!(
            "`{sign}` does not work on {} and {}",
            a_value_of(&left.ty),
            a_value_of(&right.ty)
        );
        let mistake = Diagnostic::error(codes::TYPE_MISMATCH, message)
            .with_label(right.span, this_is(&right.ty))
            .with_label(left.span, this_is(&left.ty));
        let assigns = if sign.ends_with('=') { "=" } else { "" };
        let rewrite = |mistake: Diagnostic, purpose: &str, sign: &str, operand: String| {
            let replacement = format!("{sign}{assigns} {operand}");
            mistake
                .with_help(format!(
                    "{purpose}, write `{} {replacement}`",
                    self.text(left.span)
                ))
                .with_fix(operator.span.to(right.span), replacement)
        };
        let (written, is_member) = (self.text(right.span), fits(&right.ty, left.ty.element()));
        let is_set = |ty: &Type| matches!(ty, Type::Set(_) | Type::Braces);
        match (operator.kind, &left.ty, &right.ty) {
            (BinaryOp::Add, set, other) if is_set(set) && is_set(other) => {
                rewrite(mistake, "to join two sets", "|", written.into())
            }
            (BinaryOp::Add | BinaryOp::Union, set, _) if is_set(set) && is_member => rewrite(
                mistake,
                "to add a member to a set",
                "|",
                format!("{{{written}}}"),
            ),
            (BinaryOp::Subtract, set, _) if is_set(set) && is_member => rewrite(
                mistake,
                "to take a member from a set",
                "-",
                format!("{{{written}}}"),
            ),
            (BinaryOp::Xor, set, _) if is_set(set) && is_member => {
                rewrite(mistake, "to toggle a member", "^", format!("{{{written}}}"))
            }
            (BinaryOp::Add, Type::List(_), _) if is_member => rewrite(
                mistake,
                "to add an element to a list",
                "+",
                format!("[{written}]"),
            ),
            (BinaryOp::Add, text, _) if text.is_text() => {
                mistake.with_help("insert a value in a text with braces, as in \"row {n}\"")
            }
            (BinaryOp::Subtract, Type::List(_), _) => {
                mistake.with_help("keep what you want with `[x for x in xs if …]`, or use a set")
            }
            (BinaryOp::Union, Type::Bool, Type::Bool) => mistake.with_help("for bools, write `or`"),
            (BinaryOp::Intersect, Type::Bool, Type::Bool) => {
                mistake.with_help("for bools, write `and`")
            }
            (BinaryOp::Xor, Type::Bool, Type::Bool) => mistake.with_help("for bools, write `!=`"),
            (BinaryOp::Add, Type::Cell, Type::Cell) => {
                mistake.with_help("a cell moves by an offset, such as `up` or `b - a`")
            }
            (_, Type::Cell, Type::Int) => {
                mistake.with_help("a cell moves by an offset, as in `c + right` or `c + (0, 1)`")
            }
            (_, a, b) if is_pair(a) || is_pair(b) => mistake.with_help(PAIR_HELP),
            (_, Type::Int, _) => self.advise(mistake, right, &Type::Int),
            (_, _, Type::Int) => self.advise(mistake, left, &Type::Int),
            (_, set, _) if is_set(set) => self.advise(mistake, right, set),
            (_, _, set) if is_set(set) => self.advise(mistake, left, set),
            _ => mistake,
        }
    }
}

const PAIR_HELP: &str = "say what the pair is: declare it `: cell` or `: offset`, or write `cell(r, c)` or `offset(r, c)`";
