//! `--tally`, on `solve` and on `explore`.

use super::status::Status;
use super::subject::Subject;
use crate::driver::Search;
use crate::lang::model::Expr;
use crate::render::{TextStyle, design_json};
use crate::solve::RuntimeError;

pub fn of_solutions(
    subject: &Subject,
    expr: &Expr,
    search: &mut Search,
    json: bool,
) -> Result<Status, RuntimeError> {
    let (console, reporter) = (subject.console, subject.reporter());
    let tally = match search.tally_solutions(expr) {
        Ok(tally) => tally,
        Err(halt) => {
            let limit = halt.into_limit()?;
            match json {
                true => {
                    subject.print_json(design_json::TallyJson::default().cut_short(Some(limit)))
                }
                false => print(subject, search, &reporter.theme.no_answer(limit)),
            }
            return Ok(Status::Limit);
        }
    };
    let (status, word) = match tally.states() {
        0 => (Status::No, "unsolvable"),
        _ => (Status::Done, "solved"),
    };
    if json {
        let object = design_json::TallyJson::new(&tally, &expr.ty, subject.instance, word);
        subject.print_result(object, &search.trusted());
    } else if status == Status::No {
        let verdict = console.theme.paint(TextStyle::Bad, "No solution.");
        print(
            subject,
            search,
            &format!("{verdict} There is nothing to tally.\n"),
        );
    } else {
        print(subject, search, &reporter.tally(&tally, expr, None));
    }
    Ok(status)
}

pub fn of_space(
    subject: &Subject,
    expr: &Expr,
    search: &mut Search,
    json: bool,
) -> Result<Status, RuntimeError> {
    let (tally, exploration) = search.tally_space(expr)?;
    if json {
        let mut object =
            design_json::TallyJson::new(&tally, &expr.ty, subject.instance, "complete");
        object.depth = Some(exploration.depth());
        subject.print_result(object.cut_short(exploration.limit), &search.trusted());
    } else if exploration.layers.is_empty() {
        print(subject, search, &subject.reporter().extent(&exploration));
    } else {
        print(
            subject,
            search,
            &subject.reporter().tally(&tally, expr, Some(&exploration)),
        );
    }
    Ok(Status::of_exploring(&exploration))
}

fn print(subject: &Subject, search: &Search, text: &str) {
    subject.print_heading();
    (subject.console).paragraph(&(text.to_owned() + &subject.reporter().caveat(&search.trusted())));
}
