//! The value of one expression over the results, as `--print` gives it.

use std::ops::ControlFlow;

use super::Search;
use crate::lang::model::{Expr, ExprKind, Instance, ResultName};
use crate::solve::{
    Answer, Exploration, Halt, Limit, Question, Reply, Results, RuntimeError, Solution, Solving,
    Wanted,
};

pub enum Printout {
    Value {
        reply: Reply,
        is_unsolvable: bool,
    },
    /// Of the layers that were finished before a limit.
    OfLayers {
        reply: Reply,
        extent: Exploration,
    },
    /// The distances within those layers, where the rest are not known.
    Distances(Exploration),
    /// A limit came first, and any value would be taken for an answer.
    Withheld(Limit),
    /// A limit came before the end of a list of solutions.
    Unfinished(Box<Solving>),
}

impl Search<'_> {
    /// Makes the searches that the expression needs.
    pub fn value(&mut self, expr: &Expr) -> Result<Printout, RuntimeError> {
        match self.run.answer(&Question::new([expr])) {
            Ok(results) => printout(&results, expr, self.task.instance),
            Err(halt) => Ok(Printout::Withheld(halt.into_limit()?)),
        }
    }

    /// At a limit, this gives the finished layers where they cannot be taken for the whole space:
    /// where `--max-moves` asked for just those, or the value is a list that merely stops short.
    /// A square that was not reached may be reached later, so `distances` can only be given whole.
    pub fn value_of_space(&mut self, expr: &Expr) -> Result<Printout, RuntimeError> {
        let (question, instance) = (Question::new([expr]), self.task.instance);
        let Some(gather) = question.gather().filter(|_| question.only_explores()) else {
            return self.value(expr);
        };
        let mut extent = self.run.explore(gather)?;
        let Some(limit) = extent.limit else {
            return printout(&Results::of_space(extent), expr, instance);
        };
        let is_bounded = matches!(limit, Limit::Moves(_));
        let stops_short = matches!(
            expr.kind,
            ExprKind::Result(ResultName::Layers | ResultName::Reached)
        );
        Ok(match extent.distances {
            Some(_) if is_bounded && matches!(expr.kind, ExprKind::Result(_)) => {
                Printout::Distances(extent)
            }
            // In a batch, a list that stops short would pass for the instance's whole answer.
            None if is_bounded || stops_short && self.task.name.batch_size == 1 => {
                let results = Results::of_space(Exploration {
                    layers: extent.layers.clone(),
                    reached: std::mem::take(&mut extent.reached),
                    ..Exploration::default()
                });
                let reply = results.reply(expr, instance)?;
                Printout::OfLayers { reply, extent }
            }
            _ => Printout::Withheld(limit),
        })
    }

    /// Gives `each` the value for each optimal solution in turn, until it breaks. Where there is no
    /// solution or a limit comes first, the last that it gets says so.
    pub fn each_value(
        &mut self,
        expr: &Expr,
        mut each: impl FnMut(Printout) -> ControlFlow<()>,
    ) -> Result<(), RuntimeError> {
        let (question, instance) = (Question::new([expr]), self.task.instance);
        let last = match self.run.answer_of_space(&question) {
            Err(halt) => Printout::Withheld(halt.into_limit()?),
            Ok(of_space) => {
                let mut list = |solution: &Solution| -> Result<_, Halt> {
                    let results =
                        (of_space.clone()).with_solution(solution, &question, instance)?;
                    Ok(each(printout(&results, expr, instance)?))
                };
                let solving = self.run.solve(Wanted {
                    count: question.mentions(ResultName::Solutions),
                    each: Some(&mut list),
                })?;
                match solving.answer {
                    Answer::Solved {
                        cut_short: None, ..
                    } => return Ok(()),
                    Answer::Unsolvable => printout(&of_space.without_solution(), expr, instance)?,
                    _ => Printout::Unfinished(Box::new(solving)),
                }
            }
        };
        let _ = each(last);
        Ok(())
    }
}

fn printout(results: &Results, expr: &Expr, instance: &Instance) -> Result<Printout, RuntimeError> {
    Ok(Printout::Value {
        reply: results.reply(expr, instance)?,
        is_unsolvable: results.is_unsolvable(),
    })
}
