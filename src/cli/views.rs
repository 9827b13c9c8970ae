//! What `solve` and `explore` can give in place of their usual output: a tally, or pictures.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{ExploreArgs, OutputFlags, SearchFlags, SolveArgs};
use super::instances::Subject;
use super::large::first_given;
use super::pictures::{PictureFiles, PictureFormat};
use super::print::ResultPrinter;
use super::{Status, codes, explore, solve, tally};
use crate::lang::diagnostic::Diagnostic;
use crate::render::{drawing, json};
use crate::solve::{Gather, Planner, Run, RuntimeError, Tally, Wanted};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct SolveViews {
    /// Write a web page that plays the solution. With `--input`, `{}` in the name is the instance's number
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "explain"])]
    html: Option<PathBuf>,
    /// Write a still picture of every step
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "explain"])]
    svg: Option<PathBuf>,
    /// List the distinct values of this expression over the states of all optimal solutions
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["print", "all", "count", "explain", "html", "svg"])]
    pub tally: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct ExploreViews {
    /// Write a web page with the layers, a heat map and the state graph. With `--input`, `{}` in the name is the instance's number
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the state graph for Graphviz; `-` is standard output
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// List the distinct values of this expression over all the states reached
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["print", "html", "dot"])]
    pub tally: Option<String>,
}

impl SolveViews {
    /// One that was given.
    pub fn flag(&self) -> Option<&'static str> {
        first_given([
            ("--html", self.html.is_some()),
            ("--svg", self.svg.is_some()),
            ("--tally", self.tally.is_some()),
        ])
    }
}

impl ExploreViews {
    /// One that was given.
    pub fn flag(&self) -> Option<&'static str> {
        first_given([
            ("--html", self.html.is_some()),
            ("--dot", self.dot.is_some()),
            ("--tally", self.tally.is_some()),
        ])
    }
}

/// Gives `None` if the usual output is wanted, as `explore` does.
pub fn solve(
    args: &SolveArgs,
    subject: &Subject,
    planner: &mut Planner,
) -> Option<Result<Status, RuntimeError>> {
    args.views.flag()?;
    let files = [
        (PictureFormat::Html, &args.views.html),
        (PictureFormat::Svg, &args.views.svg),
    ];
    let view = |run: &mut Run| match &subject.puzzle.eval {
        Some(expr) => tally::of_solutions(subject, expr, run, args.output.json),
        None => draw_solution(
            args,
            subject,
            &targets(subject, &args.file, &files, &args.output)?,
            run,
        ),
    };
    Some(in_a_run(subject, planner, &args.output, &args.search, view))
}

pub fn explore(
    args: &ExploreArgs,
    subject: &Subject,
    planner: &mut Planner,
) -> Option<Result<Status, RuntimeError>> {
    args.views.flag()?;
    let (files, output) = (
        [
            (PictureFormat::Html, &args.views.html),
            (PictureFormat::Dot, &args.views.dot),
        ],
        &args.output,
    );
    let view = |run: &mut Run| match &subject.puzzle.eval {
        Some(expr) => tally::of_space(subject, expr, run, output.json),
        None => draw_space(
            output,
            subject,
            &targets(subject, &args.file, &files, output)?,
            run,
        ),
    };
    Some(in_a_run(subject, planner, output, &args.search, view))
}

fn in_a_run<T>(
    subject: &Subject,
    planner: &mut Planner,
    output: &OutputFlags,
    search: &SearchFlags,
    view: impl FnOnce(&mut Run) -> T,
) -> T {
    let tallied = subject.puzzle.eval.as_ref();
    let instance = tallied.map(|expr| Tally::instance_for(expr, subject.instance));
    let mut run = planner.run(instance.as_ref().unwrap_or(subject.instance));
    let outcome = view(&mut run);
    subject.tell_asides(&run, output, search);
    outcome
}

/// What is wrong with the files for one instance would be wrong for the rest too.
fn targets<'a>(
    subject: &'a Subject<'a>,
    puzzle: &Path,
    files: &[(PictureFormat, &Option<PathBuf>)],
    output: &OutputFlags,
) -> Result<PictureFiles<'a>, RuntimeError> {
    let targets =
        PictureFiles::new(subject, puzzle, files).inspect_err(|_| subject.skip_the_rest())?;
    if targets.takes_the_output() && (output.json || output.print.is_some()) {
        let message = "standard output cannot take a picture as well as `--json` or `--print`";
        return Err(Diagnostic::error(codes::UNWRITABLE_OUTPUT, message).into());
    }
    Ok(targets)
}

/// The pictures stand in for the steps, so only the verdict is printed.
fn draw_solution(
    args: &SolveArgs,
    subject: &Subject,
    targets: &PictureFiles,
    run: &mut Run,
) -> Result<Status, RuntimeError> {
    let count = args.count;
    let solving = run.solve(Wanted { count, each: None })?;
    let mut status = solve::status_of(&solving);
    if !args.output.json && args.output.print.is_none() {
        let reporter = subject.reporter();
        sum_up(
            subject,
            targets,
            &(reporter.verdict(&solving) + &reporter.broken_starts(&run.broken_starts)),
        );
    }
    targets.draw_solution(&solving)?;
    if let Some(printer) = printer(subject, &args.output) {
        status = status.max(printer.search_and_print(run)?);
    } else if args.output.json {
        let object = json::Solve::new(&solving, count, subject.instance)?;
        subject.print_result(object, &solving.evidence.trusted);
    }
    Ok(status)
}

fn draw_space(
    output: &OutputFlags,
    subject: &Subject,
    targets: &PictureFiles,
    run: &mut Run,
) -> Result<Status, RuntimeError> {
    let exploration = run.explore(Gather {
        goals: output.json,
        reached: false,
        distances: targets.has(PictureFormat::Html) && drawing::has_distances(subject.instance),
    })?;
    let mut status = explore::status_of(&exploration);
    if !output.json && output.print.is_none() {
        sum_up(
            subject,
            targets,
            &explore::summary(subject, &exploration, run),
        );
    }
    targets.draw_space(&exploration, run)?;
    if let Some(printer) = printer(subject, output) {
        status = status.max(explore::print(&printer, run)?);
    } else if output.json {
        subject.print_result(json::Explore::new(&exploration), &run.trusted());
    }
    Ok(status)
}

fn printer<'a>(subject: &'a Subject<'a>, output: &'a OutputFlags) -> Option<ResultPrinter<'a>> {
    Some(ResultPrinter {
        subject,
        expr: subject.puzzle.print.as_ref()?,
        otherwise: output.otherwise.as_deref(),
    })
}

fn sum_up(subject: &Subject, targets: &PictureFiles, summary: &str) {
    if !targets.takes_the_output() {
        subject.print_heading();
        subject.console.paragraph(summary);
    }
}
