//! `--compare`: the algorithms side by side.

use std::time::Duration;

use super::Reporter;
use super::theme::{Align, TextStyle, clean, indented, table};
use super::words::{counted, duration, number};
use crate::solve::{Answer, Limit, Optimality, Solving};

/// How one algorithm fared.
pub struct Contender {
    /// As `--algorithm` takes it.
    pub name: String,
    /// With the time that it searched for, or else why it does not fit.
    pub outcome: Result<(Solving, Duration), String>,
}

impl Reporter<'_> {
    pub fn comparison(&self, contenders: &[Contender]) -> String {
        let heading = ["algorithm", "visited", "time", "answer"]
            .map(|it| self.theme.paint(TextStyle::Faint, it));
        let (mut rows, mut unfit) = (vec![heading], String::new());
        for Contender { name, outcome } in contenders {
            match outcome {
                Ok((solving, time)) => rows.push([
                    name.clone(),
                    number(solving.visited),
                    duration(*time),
                    self.in_brief(solving),
                ]),
                Err(why) => unfit += &format!("`{name}` does not fit: {}.\n", clean(why)),
            }
        }
        let gap = if unfit.is_empty() { "" } else { "\n" };
        indented(
            2,
            table(
                [Align::Left, Align::Right, Align::Right, Align::Left],
                &rows,
            ),
        ) + gap
            + &unfit
    }

    fn in_brief(&self, solving: &Solving) -> String {
        let measure = |cost: u64| match self.instance.program.has_costs() {
            true => format!("cost {}", number(cost)),
            false => counted(cost, "move"),
        };
        match &solving.answer {
            Answer::Solved { solution, .. } => {
                let best = solution.best.map(|best| format!("value {best}, "));
                let caveat = match solving.evidence.optimality {
                    Optimality::Proven => "",
                    Optimality::IfTrusted => ", optimal if the promises hold",
                    Optimality::Unsought | Optimality::Unproved => ", not known to be optimal",
                };
                best.unwrap_or_default() + &measure(solution.path.cost) + caveat
            }
            Answer::Unsolvable => "no solution".into(),
            Answer::Stopped {
                limit, lower_bound, ..
            } => {
                let why = match limit {
                    Limit::Time(_) => "out of time",
                    Limit::Memory(_) => "out of memory",
                    _ => "stopped",
                };
                match lower_bound {
                    0 => why.into(),
                    _ => format!("{why}; at least {}", measure(*lower_bound)),
                }
            }
        }
    }
}
