//! Makes a pack of levels, and holds it to being read back as they are.

use std::sync::Arc;

use super::{Job, Loader, Patience, codes};
use crate::lang::check::{PackFormat, Puzzle, Variation};
use crate::lang::data::normalized;
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::model::{ConstantId, Instance};
use crate::render::generating::{Pack, PackLevel};
use crate::solve::generate::{self, Direction, GenerateOptions, Generation};
use crate::solve::{Host, Settings};

/// What to make of a job, whose `condition` and `measure` say which levels are good. With neither,
/// the hardest are.
#[derive(Clone, Debug, Default)]
pub struct LevelRequest {
    /// The names of the params. By default those that have a `vary`, or the only one that there could be.
    pub vary: Vec<String>,
    pub options: GenerateOptions,
    /// Its limits on states and on time are for the whole of the work.
    pub settings: Settings,
}

/// Writes levels as the puzzle alone reads them, without the job's case, data or settings.
struct PackWriter<'a> {
    puzzle: &'a Puzzle,
    formats: Vec<PackFormat<'a>>,
    varied: Vec<(ConstantId, String)>,
    /// The job's measure, as it was written.
    measure: Option<String>,
}

impl Loader {
    /// `report` is given the best levels so far a few times a second, on this thread.
    pub fn generate(
        &mut self,
        job: &Job,
        request: &LevelRequest,
        host: &dyn Host,
        report: &mut dyn FnMut(&Pack),
    ) -> Option<Pack> {
        let mut job = job.clone();
        let plain = self.plain_puzzle(&job)?;
        if job.condition.is_none() && job.measure.is_none() {
            let effort = if plain.program.has_costs() {
                "cost"
            } else {
                "moves"
            };
            job.measure = Some((Direction::Maximize, effort.into()));
        }
        let patience = Patience {
            max_time: request.settings.max_time,
            interrupt: host.interrupt(),
        };
        let puzzle = self.puzzle(&job, patience)?;
        let variation = self.variation(&puzzle, &job, &request.vary)?;
        let writer = PackWriter {
            puzzle: &plain,
            formats: plain.pack_formats(&variation.set_params()),
            varied: variation
                .places
                .iter()
                .map(|it| (it.param, it.name.clone()))
                .collect(),
            measure: job.measure.as_ref().map(|it| it.1.clone()),
        };
        let direction = job.measure.as_ref().map_or(Direction::Maximize, |it| it.0);
        let mut report = |generation: &Generation| {
            writer
                .pack(generation.clone())
                .iter()
                .for_each(&mut *report)
        };
        let generation = generate::generate(
            &variation,
            (&request.options, direction),
            &request.settings,
            host,
            &mut report,
        );
        self.note(
            generation
                .map_err(|it| it.diagnostic)
                .and_then(|it| writer.pack(it)),
        )
    }

    fn variation<'p>(
        &mut self,
        puzzle: &'p Puzzle,
        job: &Job,
        names: &[String],
    ) -> Option<Variation<'p>> {
        let mut batch = self.batch(puzzle, job)?;
        if batch.size() != 1 {
            let message = format!(
                "levels are made from one instance, and the data has {}",
                batch.size()
            );
            let mistake = Diagnostic::error(codes::NO_INSTANCE, message);
            return self.note(Err(mistake.with_help("choose one, as with `--only 1`")));
        }
        let names = Vec::from_iter(names.iter().map(|it| normalized(it).into_owned()));
        self.note(batch.variation(0, &names))
    }

    /// As someone who is sent the pack would load it. If it has mistakes, they are all that is kept.
    fn plain_puzzle(&mut self, job: &Job) -> Option<Puzzle> {
        let plain = Job {
            encoding: job.encoding_of_puzzle(),
            goal: job.goal.clone(),
            find_used: job.find_used.clone(),
            ..Job::new(job.puzzle.clone())
        };
        let mut loader = Self::default();
        let puzzle = loader.puzzle(&plain, Patience::default());
        if puzzle.is_none() {
            *self = loader;
        }
        puzzle
    }
}

impl PackWriter<'_> {
    /// In the first format in which every level reads back.
    fn pack(&self, generation: Generation) -> Result<Pack, Diagnostic> {
        let mut pack = Pack {
            header: None,
            levels: Vec::new(),
            measure: self.measure.clone(),
            generation,
        };
        for format in &self.formats {
            let level = |level: &Arc<generate::GeneratedLevel>| PackLevel {
                data: format.write(&level.instance, &level.picture),
                values: self
                    .varied
                    .iter()
                    .map(|(param, name)| {
                        (
                            name.clone(),
                            format.value(*param, &level.instance, &level.picture),
                        )
                    })
                    .collect(),
                figures: level.figures,
                has_costs: level.instance.program.has_costs(),
            };
            (pack.header, pack.levels) = (
                format.header(),
                pack.generation.levels.iter().map(level).collect(),
            );
            if pack.levels.is_empty() || self.reads_back(&pack) {
                return Ok(pack);
            }
        }
        let message = "the levels cannot be written as data that reads back the same";
        Err(
            Diagnostic::error(codes::UNWRITABLE_LEVEL, message).with_help(
                "look at the params that are varied or set: data cannot spell one of their values",
            ),
        )
    }

    fn reads_back(&self, pack: &Pack) -> bool {
        let data = Sources::default().add_normalized("pack", pack.text());
        let mut no_file = |_: &str| {
            Err(Diagnostic::error(
                codes::UNREADABLE_FILE,
                "a pack names no file",
            ))
        };
        let Ok(mut rounds) = self.puzzle.rounds(None, data, false, &mut no_file) else {
            return false;
        };
        let is_same = |a: &Instance, b: &Instance| {
            (a.board == b.board && a.starts == b.starts)
                && self
                    .puzzle
                    .params()
                    .all(|(it, _)| a.constants[it.0] == b.constants[it.0])
        };
        rounds.len() == pack.levels.len()
            && pack
                .generation
                .levels
                .iter()
                .enumerate()
                .all(|(index, level)| {
                    rounds.title(index) == Some(&pack.title(index))
                        && rounds
                            .instance(index)
                            .is_ok_and(|it| is_same(&it, &level.instance))
                })
    }
}
