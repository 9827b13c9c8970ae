//! How badly a state misses the goal, as an expression made from the goal's own.
//!
//! It is the branch distance of search-based testing: parts that must all hold add up, and of
//! parts that need not, the nearest counts.

use std::sync::Arc;

use crate::lang::model::{
    Clause, Collector, Comparison, Comprehension, Expr, ExprKind, Function, FunctionBody, LocalId,
    Op, Pattern, Type, Value,
};

/// What counts where two stored values should be equal and are not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gaps {
    /// One, as suits labels.
    Counted,
    /// Their difference, as suits amounts and positions.
    Measured,
}

/// Calls that are followed. Each is copied, and they may multiply.
const MOST_CALLS: usize = 64;

struct Rewriter {
    gaps: Gaps,
    calls: usize,
    /// Whether the other kind of `Gaps` would have given something else.
    has_gaps: bool,
}

/// With `Gaps::Measured`, there is none where that would be the same as `Gaps::Counted`.
pub fn goal_distance(goals: &[Expr], gaps: Gaps) -> Option<Expr> {
    let mut rewriter = Rewriter {
        gaps,
        calls: 0,
        has_gaps: false,
    };
    let parts = goals.iter().map(|it| rewriter.distance(it, true, 0));
    let sum = parts.reduce(|a, b| int(Op::Add, [a, b]));
    sum.filter(|_| gaps == Gaps::Counted || rewriter.has_gaps)
}

impl Rewriter {
    /// From the condition's being `wanted`. The locals from `free` on are not in use.
    fn distance(&mut self, condition: &Expr, wanted: bool, free: usize) -> Expr {
        let of_kind = |kind| Expr::new(kind, Type::Int, condition.span);
        let join = |is_sum: bool, parts| int(if is_sum { Op::Add } else { Op::Min }, parts);
        let mut both = |pair: &[Expr; 2]| pair.each_ref().map(|it| self.distance(it, wanted, free));
        let graded = match &condition.kind {
            _ if condition.is_constant() => None,
            ExprKind::And(pair) => return join(wanted, both(pair)),
            ExprKind::Or(pair) => return join(!wanted, both(pair)),
            ExprKind::Not(operand) => return self.distance(operand, !wanted, free),
            ExprKind::If(parts) => {
                let [then, otherwise] = [1, 2].map(|it| self.distance(&parts[it], wanted, free));
                Some(of_kind(ExprKind::If(Box::new([
                    parts[0].clone(),
                    then,
                    otherwise,
                ]))))
            }
            ExprKind::Comprehension(inner)
                if matches!(inner.collector, Collector::All | Collector::Any) =>
            {
                let bound = inner.clauses.iter().flat_map(|clause| match clause {
                    Clause::For(pattern, _) => pattern.locals(),
                    Clause::If(_) => Vec::new(),
                });
                let free = bound.map(|it| it.0 + 1).fold(free, usize::max);
                let each = list_of(
                    self.distance(&inner.element, wanted, free),
                    inner.clauses.clone(),
                );
                let is_sum = (inner.collector == Collector::All) == wanted;
                Some(int(if is_sum { Op::Sum } else { Op::Min }, [each]))
            }
            ExprKind::Call(function, arguments)
                if let FunctionBody::Expr(body) = &function.body
                    && self.calls < MOST_CALLS =>
            {
                self.calls += 1;
                let function = Arc::new(Function {
                    name: function.name.clone(),
                    body: FunctionBody::Expr(self.distance(body, wanted, arguments.len())),
                    ..**function
                });
                Some(of_kind(ExprKind::Call(function, arguments.clone())))
            }
            ExprKind::Compare(left, links) if let [(how, right)] = &links[..] => {
                self.of_comparison(left, *how, right, wanted, free)
            }
            _ => None,
        };
        let graded = graded.unwrap_or_else(|| failing(condition.clone(), wanted));
        // A part may now be worked out where the goal would have stopped short of it.
        of_kind(ExprKind::Fallback(Box::new([graded, number(1, condition)])))
    }

    fn of_comparison(
        &mut self,
        a: &Expr,
        how: Comparison,
        b: &Expr,
        wanted: bool,
        free: usize,
    ) -> Option<Expr> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let (low, high, is_strict) = match (how, wanted) {
            _ if a.ty != b.ty && !matches!(a.ty, Type::List(_) | Type::Set(_)) => return None,
            (Equal, true) | (NotEqual, false) => return self.gap(a, b, free),
            (Less, true) | (GreaterOrEqual, false) => (a, b, true),
            (LessOrEqual, true) | (Greater, false) => (a, b, false),
            (Greater, true) | (LessOrEqual, false) => (b, a, true),
            (GreaterOrEqual, true) | (Less, false) => (b, a, false),
            _ => return None,
        };
        let excess = typed(Op::Subtract, [low.clone(), high.clone()], low.ty.clone());
        match low.ty {
            Type::Int => {
                let excess = int(Op::Add, [excess, number(is_strict.into(), a)]);
                Some(int(Op::Max, [excess, number(0, a)]))
            }
            Type::Set(_) if wanted && !is_strict && a.ty == b.ty => Some(int(Op::Len, [excess])),
            _ => None,
        }
    }

    /// There is none where the two can only be equal or not.
    fn gap(&mut self, a: &Expr, b: &Expr, free: usize) -> Option<Expr> {
        let pair = || [a.clone(), b.clone()];
        let lengths = || {
            int(
                Op::Abs,
                [int(Op::Subtract, pair().map(|it| int(Op::Len, [it])))],
            )
        };
        let is_computed = |it: &Expr| match &it.kind {
            ExprKind::Apply(op, _) => !op.may_give_a_part() && !it.is_constant(),
            kind => {
                matches!(kind, ExprKind::Comprehension(_) | ExprKind::Call(..)) && !it.is_constant()
            }
        };
        match &a.ty {
            Type::List(_) | Type::Set(_) if a.ty != b.ty => {
                (a.ty.mentions(&Type::Unknown) || b.ty.element() == &Type::Unknown).then(lengths)
            }
            Type::Int if is_computed(a) || is_computed(b) || self.measures_gaps() => {
                Some(int(Op::Abs, [int(Op::Subtract, pair())]))
            }
            Type::Cell if self.measures_gaps() => Some(int(
                Op::Manhattan,
                [typed(Op::Subtract, pair(), Type::Offset)],
            )),
            Type::Set(_) => Some(int(Op::Len, [typed(Op::BitXor, pair(), a.ty.clone())])),
            Type::List(_) => Some(int(Op::Add, [self.gaps_between(pair(), free), lengths()])),
            Type::Map(_, item) => {
                let values = pair().map(|it| typed(Op::Values, [it], Type::List(Arc::clone(item))));
                Some(self.gaps_between(values, free))
            }
            Type::Tuple(types) => {
                let gaps = types.iter().enumerate().map(|(index, ty)| {
                    let [a, b] = pair().map(|it| typed(Op::Part(index), [it], ty.clone()));
                    self.gap_or_one(a, b, free)
                });
                gaps.reduce(|a, b| int(Op::Add, [a, b]))
            }
            _ => None,
        }
    }

    fn measures_gaps(&mut self) -> bool {
        self.has_gaps = true;
        self.gaps == Gaps::Measured
    }

    fn gap_or_one(&mut self, a: Expr, b: Expr, free: usize) -> Expr {
        self.gap(&a, &b, free).unwrap_or_else(|| {
            let span = a.span;
            let are_equal = ExprKind::Compare(Box::new(a), vec![(Comparison::Equal, b)]);
            failing(Expr::new(are_equal, Type::Bool, span), true)
        })
    }

    /// The sum over the items of two lists, place by place.
    fn gaps_between(&mut self, lists: [Expr; 2], free: usize) -> Expr {
        let (item, span, locals) = (
            lists[0].ty.element().clone(),
            lists[0].span,
            [free, free + 1].map(LocalId),
        );
        let [a, b] = locals.map(|it| Expr::new(ExprKind::Local(it), item.clone(), span));
        let pairs = typed(
            Op::Zip,
            lists,
            Type::list(Type::Tuple([item.clone(), item].into())),
        );
        let each = Clause::For(Pattern::Parts(locals.map(Pattern::Local).into()), pairs);
        int(
            Op::Sum,
            [list_of(self.gap_or_one(a, b, free + 2), vec![each])],
        )
    }
}

fn typed<const N: usize>(op: Op, operands: [Expr; N], ty: Type) -> Expr {
    let span = operands[0].span;
    Expr::new(ExprKind::Apply(op, operands.into()), ty, span)
}

fn int<const N: usize>(op: Op, operands: [Expr; N]) -> Expr {
    typed(op, operands, Type::Int)
}

fn number(value: i64, beside: &Expr) -> Expr {
    Expr::new(ExprKind::Literal(Value::Int(value)), Type::Int, beside.span)
}

/// 1 unless the condition is `wanted`.
fn failing(condition: Expr, wanted: bool) -> Expr {
    let [then, otherwise] = [!wanted, wanted].map(|it| number(it.into(), &condition));
    let span = condition.span;
    Expr::new(
        ExprKind::If(Box::new([condition, then, otherwise])),
        Type::Int,
        span,
    )
}

fn list_of(element: Expr, clauses: Vec<Clause>) -> Expr {
    let (span, collector) = (element.span, Collector::List);
    let comprehension = Box::new(Comprehension {
        collector,
        element,
        clauses,
    });
    Expr::new(
        ExprKind::Comprehension(comprehension),
        Type::list(Type::Int),
        span,
    )
}
