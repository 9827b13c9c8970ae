//! When two types agree, and what it takes to get from one to the other.

use super::limits::{MAX_TYPE_DEPTH, MAX_TYPE_PARTS};
use crate::lang::diagnostic::Span;
use crate::lang::model::{Expr, ExprKind, Op, Type, Value};

pub fn is_pair(ty: &Type) -> bool {
    matches!(ty, Type::Tuple(parts) if parts.len() == 2 && parts.iter().all(|it| matches!(it, Type::Int | Type::Unknown)))
}

/// Whether it holds a `[]` or `{}` that nothing has given a type.
pub fn is_vague(ty: &Type) -> bool {
    ty.any_part(&|part| matches!(part, Type::Unknown | Type::Braces))
}

pub fn is_ordered(ty: &Type) -> bool {
    !ty.any_part(&|part| matches!(part, Type::Map(..)))
}

/// Whether it is a list or a set, or may turn out to be one.
pub fn is_sequence(ty: &Type) -> bool {
    matches!(
        ty,
        Type::List(_) | Type::Set(_) | Type::Braces | Type::Unknown
    )
}

pub fn is_collection(ty: &Type) -> bool {
    is_sequence(ty) || matches!(ty, Type::Map(..))
}

/// The same kind of collection, of other elements or keys.
pub fn with_element(collection: &Type, element: Type) -> Type {
    match collection {
        Type::List(_) => Type::list(element),
        Type::Set(_) => Type::set(element),
        Type::Map(_, value) => Type::Map(element.into(), value.clone()),
        other => other.clone(),
    }
}

/// The type that values of both types can take.
pub fn join(a: &Type, b: &Type) -> Option<Type> {
    merge(a, b, true)
}

/// `wanted`, with whatever it leaves open filled in from `given`, if such a value can stand there.
pub fn refine(wanted: &Type, given: &Type) -> Option<Type> {
    merge(wanted, given, false)
}

pub fn fits(given: &Type, wanted: &Type) -> bool {
    refine(wanted, given).is_some()
}

fn merge(a: &Type, b: &Type, both_ways: bool) -> Option<Type> {
    let inner = |a, b| merge(a, b, both_ways);
    Some(match (a, b) {
        _ if a == b => a.clone(),
        (Type::Unknown, other) | (other, Type::Unknown) => other.clone(),
        (Type::Braces, other @ (Type::Set(_) | Type::Map(..)))
        | (other @ (Type::Set(_) | Type::Map(..)), Type::Braces) => other.clone(),
        (Type::Cell | Type::Offset, pair) if is_pair(pair) => a.clone(),
        (pair, Type::Cell | Type::Offset) if both_ways && is_pair(pair) => b.clone(),
        (Type::Tuple(a), Type::Tuple(b)) if a.len() == b.len() => Type::Tuple(
            std::iter::zip(&**a, &**b)
                .map(|(a, b)| inner(a, b))
                .collect::<Option<_>>()?,
        ),
        (Type::List(a), Type::List(b)) => Type::list(inner(a, b)?),
        (Type::Set(a), Type::Set(b)) => Type::set(inner(a, b)?),
        (Type::Map(a, x), Type::Map(b, y)) => Type::map(inner(a, b)?, inner(x, y)?),
        _ => return None,
    })
}

/// Whether a value that fits must change on the way, and not just its type.
pub fn changes(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Tuple(_), Type::Cell | Type::Offset) | (Type::Braces, Type::Map(..)) => true,
        (Type::Tuple(from), Type::Tuple(to)) => {
            std::iter::zip(&**from, &**to).any(|(from, to)| changes(from, to))
        }
        (Type::List(from), Type::List(to)) | (Type::Set(from), Type::Set(to)) => changes(from, to),
        (Type::Map(a, x), Type::Map(b, y)) => changes(a, b) || changes(x, y),
        _ => false,
    }
}

/// Gives an expression a type that it fits. The change is made as far inside as it can be, so that
/// a constant pair is seen to be one even among others that vary.
pub fn coerce(mut expr: Expr, to: &Type) -> Expr {
    if expr.ty == *to || *to == Type::Unknown {
        return expr;
    }
    let span = expr.span;
    let inside = |operands: Vec<Expr>, ty_at: &dyn Fn(usize) -> Type| {
        operands
            .into_iter()
            .enumerate()
            .map(|(index, operand)| coerce(operand, &ty_at(index)))
            .collect()
    };
    let kind = match (expr.kind, to) {
        (ExprKind::Apply(Op::MakeSet, _), Type::Map(..)) => {
            ExprKind::Apply(Op::MakeMap, Vec::new())
        }
        (ExprKind::Apply(op @ (Op::MakeList | Op::MakeSet), operands), _) => {
            ExprKind::Apply(op, inside(operands, &|_| to.element().clone()))
        }
        (ExprKind::Apply(Op::MakeTuple, operands), Type::Tuple(parts)) => ExprKind::Apply(
            Op::MakeTuple,
            inside(operands, &|index| parts[index].clone()),
        ),
        (ExprKind::Apply(Op::MakeMap, operands), _) => ExprKind::Apply(
            Op::MakeMap,
            inside(operands, &|index| {
                [to.element(), to.item()][index % 2].clone()
            }),
        ),
        (ExprKind::If(parts), _) => {
            let [condition, then, otherwise] = *parts;
            ExprKind::If(Box::new([
                condition,
                coerce(then, to),
                coerce(otherwise, to),
            ]))
        }
        (kind, _) if changes(&expr.ty, to) => {
            expr.kind = kind;
            ExprKind::Apply(Op::Coerce(to.clone()), vec![expr])
        }
        (kind, _) => kind,
    };
    Expr::new(kind, to.clone(), span)
}

/// Like `coerce`, in place.
pub fn retype(expr: &mut Expr, to: &Type) {
    if expr.ty != *to {
        let span = expr.span;
        *expr = coerce(std::mem::replace(expr, mistaken(span)), to);
    }
}

/// Stands for an expression whose mistake has been reported.
pub fn mistaken(span: Span) -> Expr {
    Expr::new(ExprKind::Literal(Value::Undefined), Type::Unknown, span)
}

pub fn is_too_large(ty: &Type) -> bool {
    fn within(ty: &Type, depth: usize, parts: &mut usize) -> bool {
        *parts += 1;
        depth <= MAX_TYPE_DEPTH
            && *parts <= MAX_TYPE_PARTS
            && match ty {
                Type::Tuple(types) => types.iter().all(|ty| within(ty, depth + 1, parts)),
                Type::List(element) | Type::Set(element) => within(element, depth + 1, parts),
                Type::Map(key, value) => {
                    within(key, depth + 1, parts) && within(value, depth + 1, parts)
                }
                _ => true,
            }
    }
    !within(ty, 0, &mut 0)
}
