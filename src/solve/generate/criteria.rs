//! What is asked of a level, and how near one comes to it.

use crate::lang::check::{Puzzle, Variation};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Comparison, Expr, ExprKind, Instance, Reads, ResultName, Type, Value};
use crate::solve::{Question, Reply, Results};

/// Of a condition that is false and says nothing of how nearly it holds. It is that of a gap of 1.
const FALSE: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Maximize,
    Minimize,
}

impl Direction {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Maximize => "--maximize",
            Self::Minimize => "--minimize",
        }
    }

    /// Turns a value into a score of which the lowest is best, and a score back again.
    pub(super) fn score(self, value: i64) -> i64 {
        if self == Self::Maximize {
            !value
        } else {
            value
        }
    }
}

pub struct Criteria<'a> {
    condition: Option<&'a Expr>,
    pub measure: Option<(Direction, &'a Expr)>,
    pub has_goal: bool,
    /// Unless the condition speaks of `solvable`, or there is nothing to solve.
    must_be_solvable: bool,
    pub question: Question,
}

/// The lower, the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grade {
    /// How far the condition is from holding.
    pub shortfall: u64,
    pub score: i64,
}

impl Grade {
    /// Of a level that says nothing of where a good one might be.
    pub const HOPELESS: Self = Self {
        shortfall: u64::MAX,
        score: i64::MAX,
    };

    pub fn qualifies(self) -> bool {
        self.shortfall == 0
    }
}

impl<'a> Criteria<'a> {
    pub fn new(puzzle: &'a Puzzle, direction: Direction) -> Self {
        let (condition, program) = (puzzle.expect.as_ref(), &puzzle.program);
        let has_goal = program.has_aim();
        let question = Question::new(condition.into_iter().chain(&puzzle.measure));
        Self {
            condition,
            measure: puzzle.measure.as_ref().map(|it| (direction, it)),
            has_goal,
            must_be_solvable: has_goal && !Question::new(condition).mentions(ResultName::Solvable),
            question: if has_goal {
                question.and(ResultName::Solvable)
            } else {
                question
            },
        }
    }

    /// Whether they may read anything that differs from level to level, besides the results.
    pub fn read_level(&self, variation: &Variation) -> bool {
        let (mut reads, mut reads_board) = (Reads::default(), false);
        for expr in self
            .condition
            .into_iter()
            .chain(self.measure.map(|it| it.1))
        {
            reads.expr(expr);
            expr.walk(&mut |it| {
                reads_board |= it.ty.mentions(&Type::Cell)
                    || matches!(it.kind, ExprKind::Board(_) | ExprKind::Call(..))
            });
        }
        reads_board && variation.changes_board()
            || reads.constants.into_iter().any(|it| variation.changes(it))
    }

    pub fn grade(&self, results: &Results, instance: &Instance) -> Result<Grade, Diagnostic> {
        if self.must_be_solvable && results.is_unsolvable() {
            return Ok(Grade::HOPELESS);
        }
        let shortfall = match self
            .condition
            .map(|it| results.reply(it, instance))
            .transpose()?
        {
            None | Some(Reply::Value(Value::Bool(true))) => 0,
            Some(Reply::NoSolution) => return Ok(Grade::HOPELESS),
            Some(_) => self
                .condition
                .map_or(0, |it| shortfall(it, results, instance))
                .max(1),
        };
        let score = match self.measure {
            None => 0,
            Some((direction, expr)) => match results.reply(expr, instance)? {
                Reply::Value(Value::Int(value)) => direction.score(value),
                _ => return Ok(Grade::HOPELESS),
            },
        };
        Ok(Grade { shortfall, score })
    }
}

/// The branch distance of search-based testing. A gap counts by its logarithm, roughly, so that a
/// count in the millions does not hide a few moves.
fn shortfall(condition: &Expr, results: &Results, instance: &Instance) -> u64 {
    let value = |expr| match results.reply(expr, instance) {
        Ok(Reply::Value(value)) => value,
        _ => Value::Undefined,
    };
    let of_both = |pair: &[Expr; 2]| pair.each_ref().map(|it| shortfall(it, results, instance));
    match &condition.kind {
        _ if value(condition).is_true() => 0,
        ExprKind::And(pair) => of_both(pair).into_iter().sum(),
        ExprKind::Or(pair) => of_both(pair).into_iter().min().unwrap_or(FALSE),
        ExprKind::Compare(first, links) if first.ty == Type::Int => {
            let lefts = std::iter::once(&**first).chain(links.iter().map(|it| &it.1));
            let gaps = lefts
                .zip(links)
                .map(|(left, link)| gap(&value(left), link.0, &value(&link.1)));
            gaps.map(|it| it.map_or(FALSE, logarithm)).sum()
        }
        _ => FALSE,
    }
}

fn gap(left: &Value, comparison: Comparison, right: &Value) -> Option<u64> {
    let &Value::Int(a) = left else {
        return None;
    };
    let excess = |a: i64, b: i64| if a > b { a.abs_diff(b) } else { 0 };
    Some(match (comparison, right) {
        (Comparison::Equal, &Value::Int(b)) => a.abs_diff(b),
        (Comparison::NotEqual, &Value::Int(b)) => u64::from(a == b),
        (Comparison::Less, &Value::Int(b)) => excess(a.saturating_add(1), b),
        (Comparison::LessOrEqual, &Value::Int(b)) => excess(a, b),
        (Comparison::Greater, &Value::Int(b)) => excess(b.saturating_add(1), a),
        (Comparison::GreaterOrEqual, &Value::Int(b)) => excess(b, a),
        (Comparison::In, Value::Set(set)) => {
            let (first, last) = set.as_range()?;
            excess(first, a).max(excess(a, last))
        }
        _ => return None,
    })
}

/// `FALSE` for each doubling of `1 + gap`, and linear in between. Ints keep it the same everywhere.
fn logarithm(gap: u64) -> u64 {
    let size = u128::from(gap) + 1;
    let doublings = size.ilog2();
    FALSE * u64::from(doublings) + ((u128::from(FALSE) * size) >> doublings) as u64 - FALSE
}
