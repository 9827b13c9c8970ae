//! `wend analyze`

use std::path::PathBuf;

use clap::Args;

use super::Status;
use super::args::{InstanceFlags, SearchFlags};
use super::console::Console;
use super::files::Extras;
use super::instances::{Request, Subject};
use crate::lang::check::Puzzle;
use crate::render::words::counted;
use crate::render::{Level, TextStyle, design_json, json, ranking};
use crate::solve::{Analysis, Answer, Detail, Planner, RuntimeError};

/// Unless a limit is given, so that one huge level does not hold up a collection.
const STATES_OF_A_LEVEL: u64 = 5_000_000;

#[derive(Args)]
#[command(
    after_help = "With `--input`, the instances are ranked by difficulty, and unless a limit is given each stops at 5 million states."
)]
pub struct AnalyzeArgs {
    /// The puzzle
    pub file: PathBuf,
    /// Print one JSON object a line for each instance
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceFlags,
    #[command(flatten)]
    search: SearchFlags,
}

type Object = json::Qualified<design_json::AnalysisJson>;

/// The instances of a batch, which wait until all can be ranked.
#[derive(Default)]
struct Collection {
    levels: Vec<Level>,
    /// With `--json`: each instance's number, title and object.
    objects: Vec<(usize, Option<String>, Object)>,
    has_costs: bool,
    unfinished: usize,
}

pub fn run(args: &AnalyzeArgs, console: &Console) -> Status {
    let machine = args.search.machine(console);
    let settings = args.search.settings();
    let mut for_levels = settings.clone();
    if settings.max_time.is_none() && settings.max_memory.is_none() {
        for_levels.max_states.get_or_insert(STATES_OF_A_LEVEL);
    }
    let algorithm = settings.algorithm;
    let mut planners = [settings, for_levels].map(|it| Planner::new(it, &machine));
    let request = Request {
        console,
        machine: &machine,
        file: &args.file,
        chosen: &args.instance,
        extras: Extras::default(),
        json: args.json,
    };
    let mut collection = Collection::default();
    let admit = |puzzle: &Puzzle| algorithm.for_analyzing(&puzzle.program);
    let status = request.for_each_instance(admit, |subject| {
        let is_batch = subject.batch_size() > 1;
        let detail = match is_batch && !args.json {
            true => Detail::Figures,
            false => Detail::Everything,
        };
        let analysis = planners[usize::from(is_batch)].analyze(subject.instance, detail)?;
        if is_batch {
            collection.add(subject, &analysis, args.json)?;
        } else if args.json {
            subject.print_json(object(&analysis, subject)?);
        } else {
            subject.print_heading();
            console.paragraph(&subject.reporter().analysis(&analysis));
        }
        for run_stats in analysis.run_stats.iter().filter(|_| args.search.stats) {
            subject.tell(&format!("\n{}", subject.aside().stats(run_stats)));
        }
        Ok(match analysis.solving.answer {
            _ if analysis.limit().is_some() || machine.is_interrupted() => Status::Limit,
            Answer::Unsolvable => Status::No,
            _ => Status::Done,
        })
    });
    collection.print(console, args.json);
    status
}

fn object(analysis: &Analysis, subject: &Subject) -> Result<Object, RuntimeError> {
    let (reporter, trusted) = (subject.reporter(), &analysis.solving.evidence.trusted);
    Ok(reporter.qualified(design_json::AnalysisJson::new(analysis, reporter)?, trusted))
}

impl Collection {
    fn add(
        &mut self,
        subject: &Subject,
        analysis: &Analysis,
        json: bool,
    ) -> Result<(), RuntimeError> {
        let (number, title) = (subject.number(), subject.title());
        if json {
            let object = object(analysis, subject)?;
            self.objects.push((number, title.map(String::from), object));
        }
        let trusted = &analysis.solving.evidence.trusted;
        if !json && !trusted.is_empty() {
            subject.tell(&subject.aside().caveat(trusted));
        }
        self.has_costs = subject.instance.program.has_costs();
        (self.levels).push(Level::new(number, title, analysis, self.has_costs));
        self.unfinished += usize::from(analysis.limit().is_some());
        Ok(())
    }

    fn print(mut self, console: &Console, json: bool) {
        self.levels.sort_by(Level::harder_first);
        match json {
            true => self.print_objects(console),
            false if self.levels.is_empty() => {}
            false => self.print_table(console),
        }
    }

    fn print_objects(&self, console: &Console) {
        let ranked = self.levels.iter().filter(|level| level.is_ranked());
        let ranks: rustc_hash::FxHashMap<_, _> = ranked.map(|it| it.number).zip(1..).collect();
        for (instance, title, analysis) in &self.objects {
            let object = design_json::Ranked {
                analysis,
                instance: *instance,
                rank: ranks.get(instance).copied(),
            };
            let title = title.as_deref();
            console.print(&json::line(&json::Titled { object, title }));
        }
    }

    fn print_table(&self, console: &Console) {
        console.paragraph(&ranking(&self.levels, self.has_costs, console.theme));
        console.paragraph(
            "The hardest come first: by the optimal solution, and then by the share of dead ends.\n",
        );
        if self.unfinished > 0 {
            let note = format!(
                "A limit stopped {}, which leaves a `?`. `--max-states` and `--max-time` set limits.",
                counted(self.unfinished, "instance")
            );
            console.print(&(console.theme.paint(TextStyle::Caution, note) + "\n"));
        }
    }
}
