//! `--total`: one value for all the instances.

use clap::ValueEnum;
use num_bigint::BigInt;

use super::codes;
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Expr, Type, Value};
use crate::solve::Reply;

#[derive(Clone, Copy, ValueEnum)]
pub enum TotalKind {
    Sum,
    Product,
    Min,
    Max,
}

pub struct Total {
    kind: TotalKind,
    /// Stands for an instance without a solution, and leaves it out if it is empty.
    otherwise: Option<String>,
    so_far: Option<BigInt>,
    /// Whether an instance gave no value, so that there is no total.
    has_gap: bool,
}

impl Total {
    pub fn new(kind: TotalKind, otherwise: Option<String>) -> Self {
        let so_far = match kind {
            TotalKind::Sum => Some(0.into()),
            TotalKind::Product => Some(1.into()),
            TotalKind::Min | TotalKind::Max => None,
        };
        Self {
            kind,
            otherwise,
            so_far,
            has_gap: false,
        }
    }

    pub fn admit(&self, printed: &Expr) -> Result<(), Diagnostic> {
        let refusal = |found| {
            Diagnostic::error(
                codes::NO_TOTAL,
                format!("`--total` needs an int from each instance, not {found}"),
            )
        };
        match &self.otherwise {
            _ if printed.ty != Type::Int => {
                Err(refusal(a_value_of(&printed.ty)).with_label(printed.span, "this is printed"))
            }
            Some(text) if !text.is_empty() && text.parse::<BigInt>().is_err() => {
                Err(refusal(format!("`--else {text}`")))
            }
            _ => Ok(()),
        }
    }

    /// An error is a sentence about the instance.
    pub fn add(&mut self, reply: &Reply) -> Result<(), &'static str> {
        let number = match (reply, self.otherwise.as_deref()) {
            (&Reply::Value(Value::Int(number)), _) => Ok(number.into()),
            (Reply::HugeCount(count), _) => Ok(count.clone().into()),
            (Reply::NoSolution, Some("")) => return Ok(()),
            (Reply::NoSolution, otherwise) => otherwise.and_then(|it| it.parse().ok()).ok_or(
                "It has no solution, so there is no total. `--else 0` would count it as 0, and `--else ''` leave it out.\n",
            ),
            (Reply::Value(_), _) => Err("Its value is undefined, so there is no total.\n"),
        };
        let number: BigInt = number.inspect_err(|_| self.has_gap = true)?;
        self.so_far = Some(match (self.so_far.take(), self.kind) {
            (None, _) => number,
            (Some(so_far), TotalKind::Sum) => so_far + number,
            (Some(so_far), TotalKind::Product) => so_far * number,
            (Some(so_far), TotalKind::Min) => so_far.min(number),
            (Some(so_far), TotalKind::Max) => so_far.max(number),
        });
        Ok(())
    }

    /// There is none after an error of `add`. An error here says why else there is none.
    pub fn value(&self) -> Option<Result<&BigInt, &'static str>> {
        let so_far = self.so_far.as_ref();
        (!self.has_gap).then(|| so_far.ok_or("No instance has a solution, so there is no total.\n"))
    }
}
