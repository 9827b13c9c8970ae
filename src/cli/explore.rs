//! `wend explore`

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::{InstanceFlags, OutputFlags, SearchFlags, first_given};
use super::instances::Request;
use super::large::LargeFlags;
use super::pictures::{PictureFiles, PictureFormat};
use super::print::print;
use super::status::Status;
use super::subject::Subject;
use super::tally;
use crate::driver::{Intent, Job, Search, Session};
use crate::render::{drawing, json};
use crate::solve::{Gather, RuntimeError};

#[derive(Args)]
pub struct ExploreArgs {
    /// The puzzle
    file: PathBuf,
    #[command(flatten)]
    instance: InstanceFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    views: ExploreViews,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    large: LargeFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct ExploreViews {
    /// Write a web page with the layers, a heat map and the state graph. With `--input`, `{}` in the name is the instance's number
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the state graph for Graphviz; `-` is standard output
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// List the distinct values of this expression over all the states reached
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["print", "html", "dot"])]
    tally: Option<String>,
}

pub fn run(args: &ExploreArgs, console: &Console) -> Status {
    let machine = &args.search.machine(console);
    let job = Job {
        eval: args.views.tally.clone(),
        ..args.instance.job(&args.file)
    };
    let request = Request::with_output(machine, job, &args.output);
    let extra = first_given([
        ("--html", args.views.html.is_some()),
        ("--dot", args.views.dot.is_some()),
        ("--tally", args.views.tally.is_some()),
    ]);
    let mut session = Session::new(Intent::Explore { extra }, args.search.settings(), machine);
    session.storage = match args.large.storage() {
        Ok(storage) => storage,
        Err(loader) => return request.refuse(&loader),
    };
    request.for_each_instance(session, |subject, session| {
        session.search(subject, |search| {
            let status = answer(args, subject, search);
            subject.tell_asides(search, &args.output, &args.search);
            status
        })
    })
}

fn answer(
    args: &ExploreArgs,
    subject: &Subject,
    search: &mut Search,
) -> Result<Status, RuntimeError> {
    let (console, output) = (subject.console, &args.output);
    if let Some(expr) = &subject.puzzle.eval {
        return tally::of_space(subject, expr, search, output.json);
    }
    let named = [
        (PictureFormat::Html, &args.views.html),
        (PictureFormat::Dot, &args.views.dot),
    ];
    let pictures = PictureFiles::new(subject, &args.file, &named, output)?;
    if let (None, Some(expr)) = (&pictures, &subject.puzzle.print) {
        return Ok(print(search.value_of_space(expr)?, expr, subject, output));
    }
    let exploration = search.explore(Gather {
        goals: output.json,
        reached: false,
        distances: args.views.html.is_some() && drawing::has_distances(subject.instance),
    })?;
    let mut status = Status::of_exploring(&exploration);
    if let Some(pictures) = &pictures {
        pictures.sum_up(&search.summary(subject.reporter(), &exploration));
        pictures.draw_space(&exploration, search)?;
    }
    if let Some(expr) = &subject.puzzle.print {
        status = status.max(print(search.value_of_space(expr)?, expr, subject, output));
    } else if output.json {
        subject.print_result(json::Explore::new(&exploration), &search.trusted());
    } else if pictures.is_none() {
        subject.print_heading();
        if !exploration.layers.is_empty() {
            console.paragraph(&subject.reporter().layers(&exploration.layers));
        }
        console.paragraph(&search.summary(subject.reporter(), &exploration));
    }
    Ok(status)
}
