//! `solve --compare`

use std::time::Duration;

use serde::Serialize;
use strum::{VariantArray, VariantNames};

use super::flags::SearchFlags;
use super::machine::Machine;
use super::status::Status;
use super::subject::Subject;
use crate::driver::{Intent, Session};
use crate::render::{Contender, json};
use crate::solve::{Algorithm, Answer, RuntimeError, Settings, Wanted, codes};

/// For each algorithm, unless the command sets a limit.
const COMPARING_TIME: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct Timed<'a> {
    algorithm: &'a str,
    seconds: f64,
    #[serde(flatten)]
    object: json::Solve,
}

/// Each algorithm has a session of its own, so that none profits from another's tables.
pub fn compare(
    subject: &Subject,
    flags: &SearchFlags,
    json: bool,
    machine: &Machine,
) -> Result<Status, RuntimeError> {
    let mut contenders = Vec::new();
    let named = std::iter::zip(
        <Algorithm as VariantNames>::VARIANTS,
        <Algorithm as VariantArray>::VARIANTS,
    );
    for (&name, &algorithm) in named.filter(|_| !machine.is_interrupted()) {
        let settings = Settings {
            algorithm,
            max_time: flags.max_time.or(Some(COMPARING_TIME)),
            ..flags.settings()
        };
        let (solving, time) =
            Session::new(Intent::Any, settings, machine).search(subject, |search| {
                let solving = search.solve(Wanted::default());
                subject.tell_stats(search.stats(), flags);
                (solving, search.stats().iter().map(|it| it.searching).sum())
            });
        let outcome = match solving {
            Ok(solving) => Ok((solving, time)),
            Err(unfit) if unfit.diagnostic.code == codes::UNFIT_ALGORITHM => {
                Err(unfit.diagnostic.message.clone())
            }
            Err(mistake) => return Err(mistake),
        };
        contenders.push(Contender {
            name: name.into(),
            outcome,
        });
    }
    let fitting = contenders
        .iter()
        .filter_map(|it| Some((&it.name, it.outcome.as_ref().ok()?)));
    if json {
        for (algorithm, (solving, time)) in fitting.clone() {
            let (object, seconds) = (
                json::Solve::new(solving, false, subject.instance)?,
                time.as_secs_f64(),
            );
            let timed = Timed {
                algorithm,
                seconds,
                object,
            };
            subject.print_result(timed, &solving.evidence.trusted);
        }
    } else {
        subject.print_heading();
        subject
            .console
            .paragraph(&subject.reporter().comparison(&contenders));
    }
    let mut statuses = fitting.filter_map(|(_, (solving, _))| match solving.answer {
        Answer::Solved { .. } => Some(Status::Done),
        Answer::Unsolvable => Some(Status::No),
        Answer::Stopped { .. } => None,
    });
    Ok(statuses.next().unwrap_or(Status::Limit))
}
