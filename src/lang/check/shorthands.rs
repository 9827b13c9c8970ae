//! Operations that the checker spells out in others, so that every engine and proof knows them.

use std::sync::Arc;

use super::checker::Checker;
use super::expressions::apply;
use crate::lang::diagnostic::Span;
use crate::lang::model::{
    Clause, Collector, Comparison, Comprehension, Expr, ExprKind, Function, FunctionBody, LocalId,
    Op, Pattern, Type, Value,
};

/// How many parts it has, if it is a tuple of ints.
pub fn dimensions(ty: &Type) -> Option<usize> {
    let is_int = |part: &Type| matches!(part, Type::Int | Type::Unknown);
    match ty {
        Type::Tuple(parts) if parts.iter().all(is_int) => Some(parts.len()),
        _ => None,
    }
}

pub fn part_of(whole: &Expr, index: usize, span: Span) -> Expr {
    let ty = whole.ty.part(index).clone();
    apply(Op::Part(index), vec![whole.clone()], ty, span)
}

impl Checker<'_> {
    /// The tuple of `op` on the operands' first parts, on their second parts, and so on. An int
    /// stands for itself in each.
    pub fn part_by_part<const N: usize>(
        &mut self,
        op: Option<Op>,
        operands: [Expr; N],
        count: usize,
        span: Span,
    ) -> Expr {
        self.by_value(operands, N, span, |operands, _| {
            let combined = |index| {
                let mut parts = Vec::from_iter(operands.iter().map(|it| match it.ty {
                    Type::Int => it.clone(),
                    _ => part_of(it, index, it.span),
                }));
                match &op {
                    Some(op) => apply(op.clone(), parts, Type::Int, span),
                    None => parts.remove(0),
                }
            };
            let ty = Type::Tuple(vec![Type::Int; count].into());
            apply(Op::MakeTuple, (0..count).map(combined).collect(), ty, span)
        })
    }

    /// `{at for at in keys(list) if take(drop(list, at), len(part)) == part}`
    pub fn places(&mut self, operands: [Expr; 2], span: Span) -> Expr {
        self.by_value(operands, 2, span, |[list, part], local| {
            let (at, indices) = (
                Expr::new(ExprKind::Local(local), Type::Int, span),
                Type::set(Type::Int),
            );
            let length = apply(Op::Len, vec![part.clone()], Type::Int, span);
            let window = slice(Op::Take, slice(Op::Drop, list.clone(), at.clone()), length);
            let is_there = ExprKind::Compare(Box::new(window), vec![(Comparison::Equal, part)]);
            let comprehension = Comprehension {
                collector: Collector::Set,
                element: at,
                clauses: vec![
                    Clause::For(
                        Pattern::Local(local),
                        apply(Op::Keys, vec![list], indices.clone(), span),
                    ),
                    Clause::If(Expr::new(is_there, Type::Bool, span)),
                ],
            };
            Expr::new(
                ExprKind::Comprehension(Box::new(comprehension)),
                indices,
                span,
            )
        })
    }

    /// `take(list, at) + part + drop(list, at + count)`
    pub fn splice(&mut self, operands: [Expr; 4], span: Span) -> Expr {
        self.by_value(operands, 2, span, |[list, at, count, part], _| {
            let (ty, front) = (list.ty.clone(), slice(Op::Take, list.clone(), at.clone()));
            let back = match count.kind {
                ExprKind::Apply(Op::Len, _) | ExprKind::Literal(Value::Int(0..=0xffff_ffff)) => {
                    slice(
                        Op::Drop,
                        list,
                        apply(Op::Add, vec![at, count], Type::Int, span),
                    )
                }
                // A sum would hide a count that is negative, and overflow with a huge one.
                _ => slice(Op::Drop, slice(Op::Drop, list, at), count),
            };
            let joined = |a, b| apply(Op::Add, vec![a, b], ty.clone(), span);
            joined(joined(front, part), back)
        })
    }

    /// `body` may repeat the first `repeated` operands, and bind the local that it is given.
    /// Unless those cost nothing to repeat, it becomes a function, so that each is worked out once.
    fn by_value<const N: usize>(
        &mut self,
        operands: [Expr; N],
        repeated: usize,
        span: Span,
        body: impl FnOnce([Expr; N], LocalId) -> Expr,
    ) -> Expr {
        use ExprKind::{Constant, Literal, Local, State};
        let is_free = |it: &Expr| matches!(it.kind, Literal(_) | Constant(_) | State(_) | Local(_));
        if operands[..repeated].iter().all(is_free) {
            return body(operands, LocalId(self.frame.locals.len()));
        }
        let parameter = |at: usize| {
            Expr::new(
                Local(LocalId(at)),
                operands[at].ty.clone(),
                operands[at].span,
            )
        };
        let value = body(std::array::from_fn(parameter), LocalId(N));
        let ty = value.ty.clone();
        let function = Arc::new(Function {
            name: String::new(),
            name_span: span,
            body: FunctionBody::Expr(value),
            reads_state: false,
        });
        self.reach.add(&function);
        Expr::new(ExprKind::Call(function, operands.into()), ty, span)
    }
}

fn slice(op: Op, list: Expr, count: Expr) -> Expr {
    let (ty, span) = (list.ty.clone(), list.span.to(count.span));
    apply(op, vec![list, count], ty, span)
}
