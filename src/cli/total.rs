//! `--total`: one value for all the instances.

use clap::ValueEnum;
use num_bigint::BigInt;

use super::codes;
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
    so_far: Option<BigInt>,
    /// Whether an instance gave no value, so that there is no total.
    has_gap: bool,
}

impl Total {
    pub fn new(kind: TotalKind) -> Self {
        let so_far = match kind {
            TotalKind::Sum => Some(0.into()),
            TotalKind::Product => Some(1.into()),
            TotalKind::Min | TotalKind::Max => None,
        };
        Self {
            kind,
            so_far,
            has_gap: false,
        }
    }

    pub fn admit(printed: &Expr) -> Result<(), Diagnostic> {
        let message = format!(
            "`--total` needs an int from each instance, not {}",
            crate::lang::data::a_value_of(&printed.ty)
        );
        match printed.ty {
            Type::Int => Ok(()),
            _ => Err(Diagnostic::error(codes::NO_TOTAL, message)
                .with_label(printed.span, "this is printed")),
        }
    }

    /// `otherwise` stands for an instance without a solution, and leaves it out if it is empty.
    pub fn add(&mut self, reply: &Reply, otherwise: Option<&str>) -> Result<(), &'static str> {
        let number = match (reply, otherwise) {
            (&Reply::Value(Value::Int(number)), _) => Ok(number.into()),
            (Reply::HugeCount(count), _) => Ok(count.clone().into()),
            (Reply::NoSolution, Some("")) => return Ok(()),
            (Reply::NoSolution, _) => otherwise.and_then(|it| it.parse().ok()).ok_or(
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

    pub fn value(&self) -> Option<&BigInt> {
        self.so_far.as_ref().filter(|_| !self.has_gap)
    }
}
