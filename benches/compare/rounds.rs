//! Runs each workload's commands in turn, round after round, so that noise falls on all alike.

use std::collections::HashMap;
use std::hash::Hash;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use crate::job::Job;
use crate::process::{self, Usage};
use crate::programs::Programs;
use crate::table::Table;

const MOST_ROUNDS: u32 = 3;

/// Unless their number is given, a round starts only while its workload has taken less than this.
const PATIENCE: Duration = Duration::from_secs(15);

/// Within a round a quick command is repeated for this long, since one run of it is mostly noise.
const TURN: Duration = Duration::from_millis(50);

/// The fastest run of each job; `None` for one that ever failed.
#[derive(Default)]
pub struct Results<'a>(HashMap<&'a Job, Option<Usage>>);

impl<'a> Results<'a> {
    pub fn best(&self, job: &Job) -> Option<Usage> {
        self.0.get(job).copied().flatten()
    }

    pub fn failures(&self) -> usize {
        self.0.values().filter(|best| best.is_none()).count()
    }

    fn take_turn(&mut self, job: &'a Job, programs: &Programs) {
        let start = Instant::now();
        while start.elapsed() < TURN && !matches!(self.0.get(job), Some(None)) {
            match run_and_check(job, programs) {
                Ok(run) if self.best(job).is_some_and(|it| it.seconds <= run.seconds) => {}
                Ok(run) => _ = self.0.insert(job, Some(run)),
                Err(reason) => {
                    eprintln!("FAILED {}: {reason}", programs.command_line(job));
                    self.0.insert(job, None);
                }
            }
        }
    }
}

pub fn measure<'a>(
    tables: &'a [Table],
    programs: &Programs,
    rounds: Option<NonZeroU32>,
) -> Results<'a> {
    let rows = || tables.iter().flat_map(|table| &table.rows);
    let mut results = Results::default();
    for workload in distinct(rows().map(|row| row.workload)) {
        // A command that several tables show is timed once.
        let own_rows = rows().filter(|row| row.workload == workload);
        let jobs = distinct(own_rows.flat_map(|row| &row.jobs));
        let start = Instant::now();
        let wanted = |round: &u32| match rounds {
            Some(rounds) => *round <= rounds.get(),
            None => *round <= MOST_ROUNDS && start.elapsed() < PATIENCE,
        };
        for round in (1..).take_while(wanted) {
            eprintln!("{workload}, round {round}");
            for job in &jobs {
                results.take_turn(job, programs);
            }
        }
    }
    results
}

fn run_and_check(job: &Job, programs: &Programs) -> Result<Usage, String> {
    let (output, usage) = process::run(programs.command(job)).map_err(|it| it.to_string())?;
    job.answer.check(job.program, &output)?;
    let mean_moves = job.answer.mean_moves(&output);
    Ok(Usage {
        mean_moves,
        ..usage
    })
}

/// In order of first appearance.
pub fn distinct<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|&item| seen.insert(item)).collect()
}
