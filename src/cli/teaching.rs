//! `solve --compare` and `solve --trace`

use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::Status;
use super::args::{AlgorithmName, SolveArgs};
use super::instances::Subject;
use super::machine::Machine;
use crate::render::{Contender, json};
use crate::solve::{Answer, Planner, RuntimeError, Settings, Wanted, codes};

/// For each algorithm, unless the command sets a limit.
const COMPARING_TIME: Duration = Duration::from_secs(5);
pub const TRACED_STEPS: usize = 100;

#[derive(Args)]
#[command(next_help_heading = "Seeing how a search works")]
pub struct TeachingFlags {
    /// Run every algorithm that fits, for 5 seconds each unless `--max-time` is given, and tabulate their work
    #[arg(long, conflicts_with_all = ["all", "count", "explain", "print", "algorithm", "tally", "html", "svg", "work_dir", "hosts"])]
    pub compare: bool,
    /// Show the first 100 steps of the search: the state taken, those added, and the queue
    #[arg(long, conflicts_with_all = ["compare", "all", "count", "print", "json", "tally", "html", "svg", "work_dir", "hosts"])]
    pub trace: bool,
}

#[derive(Serialize)]
struct Timed<'a> {
    algorithm: &'a str,
    seconds: f64,
    #[serde(flatten)]
    object: json::Solve,
}

/// Each algorithm has a planner of its own, so that none profits from another's tables.
pub fn compare(
    args: &SolveArgs,
    subject: &Subject,
    machine: &Machine,
) -> Result<Status, RuntimeError> {
    let mut contenders = Vec::new();
    for name in AlgorithmName::value_variants()
        .iter()
        .filter(|_| !machine.is_interrupted())
    {
        let settings = Settings {
            algorithm: name.algorithm(),
            max_time: args.search.max_time.or(Some(COMPARING_TIME)),
            ..args.search.settings()
        };
        let mut planner = Planner::new(settings, machine);
        let mut run = planner.run(subject.instance);
        let outcome = match run.solve(Wanted::default()) {
            Ok(solving) => Ok((solving, run.run_stats.iter().map(|it| it.searching).sum())),
            Err(unfit) if unfit.diagnostic.code == codes::UNFIT_ALGORITHM => {
                Err(unfit.diagnostic.message.clone())
            }
            Err(mistake) => return Err(mistake),
        };
        for run_stats in run.run_stats.iter().filter(|_| args.search.stats) {
            subject.tell(&format!("\n{}", subject.aside().stats(run_stats)));
        }
        let name = name.to_possible_value().map(|it| it.get_name().into());
        contenders.push(Contender {
            name: name.unwrap_or_default(),
            outcome,
        });
    }
    let fitting = contenders
        .iter()
        .filter_map(|it| Some((&it.name, it.outcome.as_ref().ok()?)));
    if args.output.json {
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
