//! `wend analyze`

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::{InstanceFlags, SearchFlags};
use super::instances::Request;
use super::status::Status;
use super::subject::Subject;
use crate::driver::{Intent, Session};
use crate::render::words::counted;
use crate::render::{Level, TextStyle, design_json, json, ranking};
use crate::solve::{Analysis, Answer, Detail, RuntimeError};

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
    let (machine, job) = (&args.search.machine(console), args.instance.job(&args.file));
    let request = Request::new(machine, job, args.json);
    let mut collection = Collection::default();
    let session = Session::new(Intent::Analyze, args.search.settings(), machine);
    let status = request.for_each_instance(session, |subject, session| {
        let is_batch = subject.name.batch_size > 1;
        let detail = match is_batch && !args.json {
            true => Detail::Figures,
            false => Detail::Everything,
        };
        let analysis = session.analyze(subject, detail)?;
        if is_batch {
            collection.add(subject, &analysis, args.json)?;
        } else if args.json {
            subject.print_json(object(&analysis, subject)?);
        } else {
            subject.print_heading();
            console.paragraph(&subject.reporter().analysis(&analysis));
        }
        subject.tell_stats(&analysis.run_stats, &args.search);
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
        let (number, title) = (subject.name.number(), subject.name.title.as_deref());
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
