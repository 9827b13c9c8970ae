//! `wend explore`

use super::args::ExploreArgs;
use super::console::Console;
use super::instances::{Request, Subject};
use super::print::ResultPrinter;
use super::{Status, views};
use crate::lang::check::Puzzle;
use crate::lang::model::{ExprKind, ResultName};
use crate::render::{json, value};
use crate::solve::{Exploration, Gather, Limit, Planner, Question, Results, Run, RuntimeError};

pub fn run(args: &ExploreArgs, console: &Console) -> Status {
    let (machine, settings) = (args.search.machine(console), args.search.settings());
    let algorithm = settings.algorithm;
    let mut planner = Planner::new(settings, &machine);
    let mut request =
        Request::to_search(console, &machine, &args.file, &args.instance, &args.output);
    request.extras.eval = args.views.tally.as_deref();
    let admit = |puzzle: &Puzzle| match Question::new(&puzzle.print).needs_solving() {
        true => algorithm.for_solving(&puzzle.program).map(drop),
        false => algorithm.for_exploring().map(drop),
    };
    let placement = match args.large.placement(console) {
        Ok(placement) => placement,
        Err(reader) => return request.refuse(&reader),
    };
    let admit = |puzzle: &Puzzle| {
        let extra = args.views.flag();
        admit(puzzle).and_then(|()| placement.admit(puzzle, algorithm, false, extra))
    };
    request.for_each_instance(admit, |subject| {
        if let Some(status) = views::explore(args, subject, &mut planner) {
            return status;
        }
        let mut run = planner.run(subject.instance);
        run.large = placement.of(subject, &args.instance);
        let otherwise = args.output.otherwise.as_deref();
        let status = match &subject.puzzle.print {
            Some(expr) => print(
                &ResultPrinter {
                    subject,
                    expr,
                    otherwise,
                },
                &mut run,
            ),
            None if args.output.json => as_json(subject, &mut run),
            None => for_people(subject, &mut run),
        };
        subject.tell_asides(&run, &args.output, &args.search);
        status
    })
}

fn for_people(subject: &Subject, run: &mut Run) -> Result<Status, RuntimeError> {
    let (console, reporter) = (subject.console, subject.reporter());
    let exploration = run.explore(Gather::default())?;
    subject.print_heading();
    if !exploration.layers.is_empty() {
        console.paragraph(&reporter.layers(&exploration.layers));
    }
    console.paragraph(&summary(subject, &exploration, run));
    Ok(status_of(&exploration))
}

pub fn summary(subject: &Subject, exploration: &Exploration, run: &Run) -> String {
    let reporter = subject.reporter();
    reporter.extent(exploration)
        + &reporter.caveat(&run.trusted())
        + &reporter.broken_starts(&run.broken_starts)
}

fn as_json(subject: &Subject, run: &mut Run) -> Result<Status, RuntimeError> {
    let goals = true;
    let exploration = run.explore(Gather {
        goals,
        ..Gather::default()
    })?;
    subject.print_result(json::Explore::new(&exploration), &run.trusted());
    Ok(status_of(&exploration))
}

/// At a limit, the finished layers are printed where they cannot be taken for the whole space:
/// where `--max-moves` asked for just those, or the value is a list that merely stops short.
/// A square that was not reached may be reached later, so `distances` can only be printed whole.
pub fn print(printer: &ResultPrinter, run: &mut Run) -> Result<Status, RuntimeError> {
    let (question, subject) = (printer.question(), printer.subject);
    let only_explores = !question.needs_solving() && !question.needs_terrain();
    let Some(gather) = question.gather().filter(|_| only_explores) else {
        return printer.search_and_print(run);
    };
    let exploration = run.explore(gather)?;
    let Some(limit) = exploration.limit else {
        return printer.print(&Results::of_space(exploration));
    };
    let stops_short = matches!(
        printer.expr.kind,
        ExprKind::Result(ResultName::Layers | ResultName::Reached)
    );
    let is_bounded = matches!(limit, Limit::Moves(_));
    let extent = subject.aside().extent(&exploration);
    match &exploration.distances {
        Some(distances) if is_bounded && matches!(printer.expr.kind, ExprKind::Result(_)) => {
            subject
                .console
                .print(&value::distances_so_far(distances, subject.instance));
        }
        // In a batch, a list that stops short would pass for the instance's whole answer.
        None if is_bounded || stops_short && subject.batch_size() == 1 => {
            printer.print(&Results::of_space(exploration))?;
        }
        _ => return Ok(printer.give_up(limit)),
    }
    subject.tell(&extent);
    Ok(Status::Limit)
}

pub fn status_of(exploration: &Exploration) -> Status {
    exploration.limit.map_or(Status::Done, |_| Status::Limit)
}
