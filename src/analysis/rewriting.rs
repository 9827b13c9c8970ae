//! Recognises a string rewriting system: the state is one list, and each move replaces a run of it.
//! Such moves cannot fail, and are undone by the opposite replacements.

use crate::lang::eval::{Evaluator, part};
use crate::lang::model::{
    Clause, Comparison, Domain, Expr, ExprKind, Instance, LocalId, Move, Op, Pattern, Root,
    StatementKind, Value,
};

const MOST_REWRITES: u64 = 4096;

pub struct RewritingSystem {
    pub rewrites: Vec<RewriteRule>,
    pub goal: Value,
}

pub struct RewriteRule {
    pub old: Value,
    pub new: Value,
}

/// The parts of `s = take(s, at) + new + drop(s, at + len(old))`, where `s` must have `old` at `at`.
struct Splice<'a> {
    at: LocalId,
    old: Option<&'a Expr>,
    new: Option<&'a Expr>,
}

pub fn rewriting_system(instance: &Instance) -> Option<RewritingSystem> {
    let program = &instance.program;
    let ([Some(Domain::List { .. })], [goal], [], None) = (
        &instance.domains[..],
        &program.goals[..],
        &program.constraints[..],
        &program.objective,
    ) else {
        return None;
    };
    let (_, goal) = equated(goal, is_state).filter(|it| it.1.is_constant())?;
    let mut evaluator = Evaluator::of(instance);
    let mut system = RewritingSystem {
        rewrites: Vec::new(),
        goal: evaluator.evaluate(goal, &[]).ok()?,
    };
    for declared in &program.moves {
        let splice = splice_of(declared)?;
        for locals in choices(declared, splice.at, instance)? {
            let mut value = |expr: Option<_>| match expr {
                Some(expr) => evaluator
                    .evaluate_with_locals(expr, locals.clone())
                    .ok()
                    .filter(|it| matches!(it, Value::List(_))),
                None => Some(Value::list([])),
            };
            system.rewrites.push(RewriteRule {
                old: value(splice.old)?,
                new: value(splice.new)?,
            });
        }
    }
    Some(system)
}

fn splice_of(declared: &Move) -> Option<Splice<'_>> {
    let statements = declared.body.iter().map(|it| &it.kind);
    let (condition, assignments) =
        match Vec::from_iter(statements.filter(|it| !matches!(it, StatementKind::Label(_))))[..] {
            [
                StatementKind::Require { condition, .. },
                StatementKind::Assign(it),
            ] => (Some(condition), it),
            [StatementKind::Assign(it)] => (None, it),
            _ => return None,
        };
    let [assignment] = &assignments[..] else {
        return None;
    };
    (matches!(assignment.place.root, Root::State(_)) && assignment.place.indices.is_empty())
        .then_some(())?;
    let [front, back] = operands(&assignment.value, &Op::Add)?;
    let (front, new) = operands(front, &Op::Add).map_or((front, None), |[a, b]| (a, Some(b)));
    let (&ExprKind::Local(at), end) = (&cut(front, &Op::Take)?.kind, cut(back, &Op::Drop)?) else {
        return None;
    };
    let is_at = |it: &Expr| matches!(it.kind, ExprKind::Local(id) if id == at);
    // `at in places(s, old)` has the same test.
    let sources = declared
        .parameters
        .iter()
        .filter(|it| it.0.locals().contains(&at));
    let filter = sources.map(|it| filter_of_keys(&it.1, at)).next()??;
    (condition.is_none() || filter.is_none()).then_some(())?;
    let old = match condition.or(filter) {
        None => is_at(end).then_some(None)?,
        Some(condition) => {
            let (window, old) = equated(condition, Expr::reads_state)?;
            let ([rest, length], [start, skipped]) =
                (operands(window, &Op::Take)?, operands(end, &Op::Add)?);
            let is_match = is_at(cut(rest, &Op::Drop)?)
                && is_at(start)
                && is_length_of(length, old)
                && is_length_of(skipped, old);
            is_match.then_some(Some(old))?
        }
    };
    let mut is_free = true;
    for expr in old.iter().chain(&new) {
        expr.walk(&mut |it| is_free &= !it.reads_state() && !is_at(it));
    }
    is_free.then_some(Splice { at, old, new })
}

/// If the collection is the state's keys, or those of them that pass a test: that test.
fn filter_of_keys(source: &Expr, at: LocalId) -> Option<Option<&Expr>> {
    let is_keys = |it: &Expr| operands(it, &Op::Keys).is_some_and(|[list]| is_state(list));
    let ExprKind::Comprehension(comprehension) = &source.kind else {
        return is_keys(source).then_some(None);
    };
    match (&comprehension.element.kind, &comprehension.clauses[..]) {
        (&ExprKind::Local(element), [Clause::For(Pattern::Local(key), keys), Clause::If(test)]) => {
            (element == at && *key == at && is_keys(keys)).then_some(Some(test))
        }
        _ => None,
    }
}

/// The locals for each choice of the move's arguments but `at`.
fn choices(declared: &Move, at: LocalId, instance: &Instance) -> Option<Vec<Vec<Value>>> {
    let locals = declared
        .parameters
        .iter()
        .flat_map(|it| it.0.locals())
        .count();
    let mut all = vec![vec![Value::Undefined; locals]];
    for (pattern, source) in &declared.parameters {
        if pattern.locals().contains(&at) {
            continue;
        }
        let arguments = source
            .is_constant()
            .then(|| Evaluator::of(instance).evaluate(source, &[]))?
            .ok()?;
        (arguments.len().saturating_mul(all.len() as u64) <= MOST_REWRITES).then_some(())?;
        let with = |mut locals: Vec<Value>, argument| {
            bind(pattern, argument, &mut locals, instance);
            locals
        };
        all = (all.iter().flat_map(|locals| {
            arguments
                .elements()
                .iter()
                .map(|it| with(locals.clone(), it))
        }))
        .collect();
    }
    Some(all)
}

fn bind(pattern: &Pattern, value: Value, locals: &mut [Value], instance: &Instance) {
    match pattern {
        Pattern::Ignore => {}
        Pattern::Local(id) => locals[id.0] = value,
        Pattern::Parts(parts) => (0..).zip(parts).for_each(|(index, it)| {
            bind(
                it,
                part(&value, index, instance.board.as_deref()),
                locals,
                instance,
            )
        }),
    }
}

fn is_state(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::State(_))
}

fn operands<'e, const N: usize>(expr: &'e Expr, wanted: &Op) -> Option<&'e [Expr; N]> {
    match &expr.kind {
        ExprKind::Apply(op, operands) if op == wanted => operands[..].try_into().ok(),
        _ => None,
    }
}

/// The count in `take(s, count)` or `drop(s, count)`.
fn cut<'e>(expr: &'e Expr, op: &Op) -> Option<&'e Expr> {
    operands(expr, op).and_then(|[list, count]| is_state(list).then_some(count))
}

/// The sides of an `==`, the one that `is_first` first.
fn equated(expr: &Expr, is_first: fn(&Expr) -> bool) -> Option<(&Expr, &Expr)> {
    let ExprKind::Compare(left, links) = &expr.kind else {
        return None;
    };
    let [(Comparison::Equal, right)] = &links[..] else {
        return None;
    };
    [(&**left, right), (right, left)]
        .into_iter()
        .find(|it| is_first(it.0))
}

fn is_length_of(length: &Expr, list: &Expr) -> bool {
    match (&length.kind, &list.kind) {
        (ExprKind::Literal(Value::Int(count)), ExprKind::Literal(list)) => {
            list.len() as i64 == *count
        }
        _ => operands(length, &Op::Len).is_some_and(|[it]| is_same(it, list)),
    }
}

fn is_same(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Literal(a), ExprKind::Literal(b)) => a == b,
        (ExprKind::Constant(a), ExprKind::Constant(b)) => a == b,
        (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
        (ExprKind::Apply(op, a), ExprKind::Apply(other, b)) => {
            op == other && a.len() == b.len() && std::iter::zip(a, b).all(|(a, b)| is_same(a, b))
        }
        _ => false,
    }
}
