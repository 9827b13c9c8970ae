//! A rough measure of how far a state is from the goal, read off the goal's own wording.

use super::probe::Probe;
use crate::lang::eval::{Interpreter, compare, fuse};
use crate::lang::model::{
    Collector, Comparison, Comprehension, Expr, ExprKind, FunctionBody, Instance, Op, Program,
    Type, Value,
};

/// Of a larger collection, only so many members are tried for the nearest.
const MOST_MEMBERS: usize = 64;
/// A `def` that doubles at each of many levels is not opened all the way.
const MOST_CALLS: usize = 4;

pub enum Gauge {
    Sum(Vec<Gauge>),
    Least(Vec<Gauge>),
    /// The gap between two operands, where their comparison is false.
    Gap(Comparison, Box<[Expr; 2]>),
    /// An int that is 0 where this part of the goal holds.
    Count(Expr),
    /// A bool that says no more than whether it holds.
    Test(Expr),
}

/// The conditions that must all hold for a goal, in order.
pub fn conjuncts(program: &Program) -> Vec<&Expr> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(program.goals.iter().rev()));
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::And(pair) => pending.extend(pair.iter().rev()),
            _ => found.push(expr),
        }
    }
    found
}

impl Gauge {
    /// One that takes more than `budget` to read at the start gives way to the bare goal.
    pub fn of(instance: &Instance, budget: u64) -> Self {
        let (fine, fuse) = (Self::fine(&instance.program), fuse(budget));
        let mut probe = Probe::new(instance, budget, &fuse);
        if let Some(start) = instance.starts.first() {
            fine.measure(start, &mut probe.interpreter);
        }
        match probe.is_spent() {
            true => Self::Sum(
                instance
                    .program
                    .goals
                    .iter()
                    .cloned()
                    .map(Self::Test)
                    .collect(),
            ),
            false => fine,
        }
    }

    fn fine(program: &Program) -> Self {
        Self::Sum(
            program
                .goals
                .iter()
                .map(|goal| Self::of_test(goal, 0))
                .collect(),
        )
    }

    fn of_test(test: &Expr, calls: usize) -> Self {
        let parts = |pair: &[Expr; 2]| pair.iter().map(|it| Self::of_test(it, calls)).collect();
        match &test.kind {
            ExprKind::And(pair) => Self::Sum(parts(pair)),
            ExprKind::Or(pair) => Self::Least(parts(pair)),
            ExprKind::Compare(left, links) if links.len() == 1 => {
                Self::of_comparison(left, links[0].0, &links[0].1)
            }
            ExprKind::Comprehension(all) if all.collector == Collector::All => {
                let fails = ExprKind::Not(Box::new(all.element.clone()));
                let count = ExprKind::Comprehension(Box::new(Comprehension {
                    collector: Collector::Count,
                    element: Expr::new(fails, Type::Bool, test.span),
                    clauses: all.clauses.clone(),
                }));
                Self::Count(Expr::new(count, Type::Int, test.span))
            }
            ExprKind::Call(function, arguments) if arguments.is_empty() && calls < MOST_CALLS => {
                match &function.body {
                    FunctionBody::Expr(body) => Self::of_test(body, calls + 1),
                    FunctionBody::Block(_) => Self::Test(test.clone()),
                }
            }
            _ => Self::Test(test.clone()),
        }
    }

    /// `maze[me] == 'G'` is measured as `me in cells(maze, 'G')`.
    fn of_comparison(left: &Expr, comparison: Comparison, right: &Expr) -> Self {
        if let (ExprKind::Apply(Op::Index, operands), Comparison::Equal) = (&left.kind, comparison)
            && let [grid, cell] = operands.as_slice()
            && cell.ty == Type::Cell
            && !cell.is_constant()
        {
            let cells = ExprKind::Apply(Op::Cells, vec![grid.clone(), right.clone()]);
            let cells = Expr::new(cells, Type::set(Type::Cell), right.span);
            return Self::Gap(Comparison::In, Box::new([cell.clone(), cells]));
        }
        Self::Gap(comparison, Box::new([left.clone(), right.clone()]))
    }

    /// A part that cannot be worked out counts as 1.
    pub fn measure<'a>(&'a self, state: &[Value], interpreter: &mut Interpreter<'a>) -> u64 {
        let mut value = |expr| interpreter.evaluate(expr, state).unwrap_or_default();
        match self {
            Self::Test(test) => u64::from(!value(test).is_true()),
            Self::Count(count) => gap(&value(count), &Value::Int(0)),
            Self::Gap(comparison, operands) => {
                shortfall(*comparison, &value(&operands[0]), &value(&operands[1]))
            }
            Self::Sum(parts) => (parts.iter()).fold(0, |sum, it| {
                it.measure(state, interpreter).saturating_add(sum)
            }),
            Self::Least(parts) => {
                (parts.iter().map(|it| it.measure(state, interpreter)).min()).unwrap_or(0)
            }
        }
    }
}

fn shortfall(comparison: Comparison, left: &Value, right: &Value) -> u64 {
    if compare(comparison, left, right) {
        return 0;
    }
    let measured = match (comparison, left, right) {
        (Comparison::In, _, _) => {
            let members = right.elements().iter().take(MOST_MEMBERS);
            members.map(|member| gap(left, &member)).min().unwrap_or(1)
        }
        (Comparison::LessOrEqual, Value::Set(_), _) => lacking(left, right),
        (Comparison::GreaterOrEqual, Value::Set(_), _) => lacking(right, left),
        (Comparison::Less | Comparison::Greater, _, _) => gap(left, right).saturating_add(1),
        (Comparison::NotEqual | Comparison::NotIn, _, _) => 1,
        _ => gap(left, right),
    };
    measured.max(1)
}

fn gap(a: &Value, b: &Value) -> u64 {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.abs_diff(*b),
        (Value::Cell(a), Value::Cell(b)) => {
            u64::from(a.row.abs_diff(b.row)) + u64::from(a.col.abs_diff(b.col))
        }
        (Value::Set(_), Value::Set(_)) => lacking(a, b).saturating_add(lacking(b, a)),
        (Value::Tuple(a), Value::Tuple(b)) => {
            std::iter::zip(&**a, &**b).fold(0, |sum, (a, b)| gap(a, b).saturating_add(sum))
        }
        (Value::List(_), Value::List(_)) | (Value::Map(_), Value::Map(_)) => {
            let alike = a
                .items()
                .iter()
                .zip(b.items().iter())
                .filter(|(a, b)| a == b)
                .count();
            a.items().len().max(b.items().len()) - alike as u64
        }
        _ => u64::from(a != b),
    }
}

/// How many members of one set the other lacks. Either may be a huge range.
fn lacking(of: &Value, other: &Value) -> u64 {
    const MOST_COMPARED: usize = 1 << 16;
    let (of, other) = (of.elements(), other.elements());
    let (fewer, more) = if of.len() < other.len() {
        (of, other)
    } else {
        (other, of)
    };
    of.len()
        - fewer
            .iter()
            .take(MOST_COMPARED)
            .filter(|it| more.contains(it))
            .count() as u64
}
