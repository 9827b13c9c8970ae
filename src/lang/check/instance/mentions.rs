//! Which values the rules look for in a grid, as `cells(level, '$', '*')` does.

use rustc_hash::FxHashSet;

use crate::lang::check::Puzzle;
use crate::lang::check::reach::{body_exprs, rule_exprs};
use crate::lang::check::recipe::Given;
use crate::lang::model::{Comparison, ConstantId, Expr, ExprKind, Op, Value};

/// Values that one part of the rules treats alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// There are none where the rules work them out, as in `cells(level, car)`.
    pub values: Vec<Value>,
    /// Whether it asks where they are, and not merely whether a square is among them.
    pub locates: bool,
}

pub fn of_param(puzzle: &Puzzle, param: ConstantId) -> Vec<Mention> {
    let recipe = &puzzle.recipe;
    let givens = (recipe.constants.iter().map(|it| &it.default))
        .chain(recipe.starts.iter().map(|it| &it.given));
    let mut waiting = rule_exprs(&puzzle.program);
    waiting.extend(givens.filter_map(|given| match given {
        Given::Formula(formula, _) => Some(&formula.expr),
        _ => None,
    }));
    let (mut mentions, mut entered) = (Vec::new(), FxHashSet::default());
    while let Some(expr) = waiting.pop() {
        expr.walk(&mut |part| match &part.kind {
            ExprKind::Call(function, _) if entered.insert(std::sync::Arc::as_ptr(function)) => {
                waiting.extend(body_exprs(&function.body));
            }
            _ => mentions.extend(mention(part, param)),
        });
    }
    mentions
}

fn mention(expr: &Expr, param: ConstantId) -> Option<Mention> {
    let is_param = |it: &Expr| matches!(it.kind, ExprKind::Constant(id) if id == param);
    let is_square =
        |it: &Expr| matches!(&it.kind, ExprKind::Apply(Op::Index, parts) if is_param(&parts[0]));
    let (values, locates) = match &expr.kind {
        ExprKind::Apply(Op::Cells | Op::Find, parts) if is_param(&parts[0]) => {
            (sought(&parts[1..])?, true)
        }
        ExprKind::Compare(square, links) if is_square(square) => match &links[..] {
            [(Comparison::Equal | Comparison::NotEqual, value)] => {
                (sought(std::slice::from_ref(value))?, true)
            }
            [(Comparison::In | Comparison::NotIn, among)] => match &among.kind {
                ExprKind::Literal(text) => (text.elements().iter().collect(), false),
                ExprKind::Apply(Op::MakeList | Op::MakeSet, parts) => (literals(parts)?, false),
                _ => return None,
            },
            _ => return None,
        },
        _ => return None,
    };
    Some(Mention { values, locates })
}

/// A constant is one value, though it is not known here which.
fn sought(exprs: &[Expr]) -> Option<Vec<Value>> {
    let is_worked_out =
        |it: &Expr| !matches!(it.kind, ExprKind::Literal(_) | ExprKind::Constant(_));
    literals(exprs).or_else(|| exprs.iter().any(is_worked_out).then(Vec::new))
}

fn literals(exprs: &[Expr]) -> Option<Vec<Value>> {
    let literal = |expr: &Expr| match &expr.kind {
        ExprKind::Literal(value) => Some(value.clone()),
        _ => None,
    };
    exprs.iter().map(literal).collect()
}
