//! `wend solve`

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::compare::compare;
use super::console::Console;
use super::flags::{InstanceFlags, OutputFlags, SearchFlags, first_given};
use super::instances::Request;
use super::large::LargeFlags;
use super::pictures::{PictureFiles, PictureFormat};
use super::print::print;
use super::status::Status;
use super::subject::Subject;
use super::tally;
use super::watch::WatchFlag;
use crate::driver::{Intent, Job, Search, Session};
use crate::lang::model::Expr;
use crate::render::json;
use crate::solve::{Answer, Listing, RuntimeError, Settings, Solution, Wanted};

const TRACED_STEPS: usize = 100;

#[derive(Args)]
#[command(group = ArgGroup::new("others").args(["all", "count"]).multiple(true))]
pub struct SolveArgs {
    /// The puzzle
    file: PathBuf,
    /// Find a solution quickly and improve it, for 10 seconds unless `--max-time` or `--max-states` is given
    #[arg(long, conflicts_with_all = ["all", "count", "algorithm", "compare", "trace", "tally", "work_dir", "hosts"])]
    good: bool,
    /// List the optimal solutions
    #[arg(long)]
    all: bool,
    /// Count the optimal solutions
    #[arg(long, conflicts_with = "print")]
    count: bool,
    /// With `--all` or `--count`, take in solutions that are up to this much longer or dearer, and repeat no state
    #[arg(
        long,
        value_name = "N",
        requires = "others",
        allow_negative_numbers = true
    )]
    within: Option<u64>,
    /// With `--all` or `--count`, keep one of the solutions that are the same moves in another order
    #[arg(long, requires = "others")]
    distinct: bool,
    /// Show which lines stopped each move and how often, as is done where there is no solution
    #[arg(long, conflicts_with_all = ["print", "json"])]
    explain: bool,
    #[command(flatten)]
    teaching: TeachingFlags,
    #[command(flatten)]
    watch: WatchFlag,
    #[command(flatten)]
    instance: InstanceFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    views: SolveViews,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    large: LargeFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Seeing how a search works")]
struct TeachingFlags {
    /// Run every algorithm that fits, for 5 seconds each unless `--max-time` is given, and tabulate their work
    #[arg(long, conflicts_with_all = ["all", "count", "explain", "print", "algorithm", "tally", "html", "svg", "work_dir", "hosts"])]
    compare: bool,
    /// Show the first 100 steps of the search: the state taken, those added, and the queue
    #[arg(long, conflicts_with_all = ["compare", "all", "count", "print", "json", "tally", "html", "svg", "work_dir", "hosts"])]
    trace: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct SolveViews {
    /// Write a web page that plays the solution. With `--input`, `{}` in the name is the instance's number
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "explain"])]
    html: Option<PathBuf>,
    /// Write a still picture of every step
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "explain"])]
    svg: Option<PathBuf>,
    /// List the distinct values of this expression over the states of all optimal solutions
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["print", "all", "count", "explain", "html", "svg"])]
    tally: Option<String>,
}

impl SolveArgs {
    fn listing(&self) -> Listing {
        Listing {
            slack: self.within,
            is_distinct: self.distinct,
        }
    }
}

pub fn run(args: &SolveArgs, console: &Console) -> Status {
    let files = std::slice::from_ref(&args.file);
    if let Some(status) = args.watch.run(files, &args.instance, console) {
        return status;
    }
    let machine = &args.search.machine(console);
    let job = Job {
        eval: args.views.tally.clone(),
        ..args.instance.job(&args.file)
    };
    let request = Request::with_output(machine, job, &args.output);
    let intent = Intent::Solve {
        lists_all: args.all,
        extra: first_given([
            ("--all", args.all),
            ("--count", args.count),
            ("--html", args.views.html.is_some()),
            ("--svg", args.views.svg.is_some()),
            ("--tally", args.views.tally.is_some()),
        ]),
    };
    let settings = Settings {
        is_anytime: args.good,
        ..args.search.settings()
    };
    let mut session = Session::new(intent, settings, machine);
    session.listing = args.listing();
    session.storage = match args.large.storage() {
        Ok(storage) => storage,
        Err(loader) => return request.refuse(&loader),
    };
    let mut bounds = Vec::new();
    request.for_each_instance(session, |subject, session| {
        // One instance's warning serves for all.
        if bounds.is_empty() {
            bounds = subject.inherited_bounds();
            console.diagnose(&bounds, subject.sources);
        }
        if args.teaching.compare {
            return compare(subject, &args.search, args.output.json, machine);
        }
        session.search(subject, |search| {
            let status = answer(args, subject, search);
            subject.tell_asides(search, &args.output, &args.search);
            status
        })
    })
}

fn answer(
    args: &SolveArgs,
    subject: &Subject,
    search: &mut Search,
) -> Result<Status, RuntimeError> {
    if let Some(expr) = &subject.puzzle.eval {
        return tally::of_solutions(subject, expr, search, args.output.json);
    }
    let named = [
        (PictureFormat::Html, &args.views.html),
        (PictureFormat::Svg, &args.views.svg),
    ];
    if let Some(pictures) = PictureFiles::new(subject, &args.file, &named, &args.output)? {
        return draw(args, subject, &pictures, search);
    }
    match &subject.puzzle.print {
        Some(expr) if args.all => print_each(expr, subject, search, &args.output),
        Some(expr) => Ok(print(search.value(expr)?, expr, subject, &args.output)),
        None if args.output.json => as_json(args, subject, search),
        None => for_people(args, subject, search),
    }
}

fn for_people(
    args: &SolveArgs,
    subject: &Subject,
    search: &mut Search,
) -> Result<Status, RuntimeError> {
    let (console, reporter) = (subject.console, subject.reporter());
    let mut listed = 0;
    let mut list = |solution: &Solution| {
        listed += 1;
        let line = reporter.listed(listed, solution, args.listing())?;
        if listed == 1 {
            subject.print_heading();
            console.paragraph(&line);
        } else {
            console.print(&line);
        }
        Ok(while_open(console))
    };
    if args.teaching.trace {
        search.record(TRACED_STEPS);
    }
    let count = args.count || args.all;
    let solving = search.solve(Wanted {
        count,
        each: args.all.then_some(&mut list),
    })?;
    let shown = solving
        .answer
        .solution()
        .filter(|_| listed == 0 && !args.count);
    let steps = shown.map(|it| reporter.steps(&it.path)).transpose()?;
    let explanation = search.explanation(&solving, args.explain)?;
    if listed == 0 {
        subject.print_heading();
    }
    search
        .trace()
        .iter()
        .for_each(|trace| console.paragraph(&reporter.trace(trace)));
    steps.inspect(|steps| console.paragraph(steps));
    console
        .paragraph(&(reporter.verdict(&solving) + &reporter.broken_starts(search.broken_starts())));
    if let Some(explanation) = explanation {
        let is_solved = matches!(solving.answer, Answer::Solved { .. });
        console.paragraph(&reporter.explanation(&explanation, is_solved));
    }
    Ok(Status::of_solving(&solving))
}

fn as_json(
    args: &SolveArgs,
    subject: &Subject,
    search: &mut Search,
) -> Result<Status, RuntimeError> {
    let count = args.count || args.all;
    let (solving, paths) = match args.all {
        true => search
            .all_paths()
            .map(|(solving, paths)| (solving, Some(paths)))?,
        false => (search.solve(Wanted { count, each: None })?, None),
    };
    let mut object = json::Solve::new(&solving, count, subject.instance)?;
    object.paths = paths;
    subject.print_result(object, &solving.evidence.trusted);
    Ok(Status::of_solving(&solving))
}

fn print_each(
    expr: &Expr,
    subject: &Subject,
    search: &mut Search,
    output: &OutputFlags,
) -> Result<Status, RuntimeError> {
    let mut status = Status::Done;
    search.each_value(expr, |printout| {
        status = print(printout, expr, subject, output);
        while_open(subject.console)
    })?;
    Ok(status)
}

/// The pictures stand in for the steps, so only the verdict is printed.
fn draw(
    args: &SolveArgs,
    subject: &Subject,
    pictures: &PictureFiles,
    search: &mut Search,
) -> Result<Status, RuntimeError> {
    let (count, reporter) = (args.count, subject.reporter());
    let solving = search.solve(Wanted { count, each: None })?;
    let mut status = Status::of_solving(&solving);
    pictures
        .sum_up(&(reporter.verdict(&solving) + &reporter.broken_starts(search.broken_starts())));
    pictures.draw_solution(&solving, search)?;
    if let Some(expr) = &subject.puzzle.print {
        status = status.max(print(search.value(expr)?, expr, subject, &args.output));
    } else if args.output.json {
        let object = json::Solve::new(&solving, count, subject.instance)?;
        subject.print_result(object, &solving.evidence.trusted);
    }
    Ok(status)
}

fn while_open(console: &Console) -> ControlFlow<()> {
    match console.is_closed() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}
