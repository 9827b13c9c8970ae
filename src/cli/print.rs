//! `--print`, which `solve` and `explore` share.

use super::Status;
use super::instances::Subject;
use crate::lang::model::Expr;
use crate::render::value;
use crate::solve::{Halt, Limit, Question, Results, Run, RuntimeError};

pub struct ResultPrinter<'a> {
    pub subject: &'a Subject<'a>,
    pub expr: &'a Expr,
    /// The text of `--else`.
    pub otherwise: Option<&'a str>,
}

impl ResultPrinter<'_> {
    pub fn question(&self) -> Question {
        Question::new([self.expr])
    }

    /// Makes the searches that the expression needs, and prints its value.
    pub fn search_and_print(&self, run: &mut Run) -> Result<Status, RuntimeError> {
        match run.answer(&self.question()) {
            Ok(results) => self.print(&results),
            Err(Halt::Limit(limit)) => Ok(self.give_up(limit)),
            Err(Halt::Mistake(mistake)) => Err(mistake),
        }
    }

    pub fn print(&self, results: &Results) -> Result<Status, RuntimeError> {
        let Subject {
            console, instance, ..
        } = self.subject;
        let reply = results.reply(self.expr, instance)?;
        console.print(&value::for_print(
            &reply,
            &self.expr.ty,
            instance,
            self.otherwise,
        ));
        Ok(if results.is_unsolvable() {
            Status::No
        } else {
            Status::Done
        })
    }

    /// Standard output gets no value, since any would be taken for an answer.
    pub fn give_up(&self, limit: Limit) -> Status {
        self.subject
            .tell(&self.subject.aside().theme.no_answer(limit));
        self.subject.keep_its_line();
        Status::Limit
    }
}
