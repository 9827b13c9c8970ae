//! `wend solve`

use std::ops::ControlFlow;

use super::args::SolveArgs;
use super::console::Console;
use super::instances::{Request, Subject};
use super::large::first_given;
use super::print::ResultPrinter;
use super::{Status, teaching, views};
use crate::inspect::{Explanation, explain, inherited_bounds};
use crate::lang::check::Puzzle;
use crate::lang::model::ResultName;
use crate::render::json;
use crate::solve::{
    Answer, Halt, Planner, Proof, Question, Run, RuntimeError, Solution, Solving, Wanted,
};

/// For a domain that removes moves unasked.
const MOST_INSTANCES_SURVEYED: usize = 10;

pub fn run(args: &SolveArgs, console: &Console) -> Status {
    let files = std::slice::from_ref(&args.file);
    if let Some(status) = args.watch.run(files, &args.instance, console) {
        return status;
    }
    let (machine, settings) = (args.search.machine(console), args.search.settings());
    let algorithm = settings.algorithm;
    let mut planner = Planner::new(settings, &machine);
    let mut request =
        Request::to_search(console, &machine, &args.file, &args.instance, &args.output);
    request.extras.eval = args.views.tally.as_deref();
    let admit = |puzzle: &Puzzle| match &puzzle.print {
        Some(expr) if !args.all && !Question::new([expr]).needs_solving() => Ok(()),
        _ => algorithm.for_solving(&puzzle.program).map(drop),
    };
    let placement = match args.large.placement(console) {
        Ok(placement) => placement,
        Err(reader) => return request.refuse(&reader),
    };
    let admit = |puzzle: &Puzzle| {
        let extra =
            first_given([("--all", args.all), ("--count", args.count)]).or(args.views.flag());
        admit(puzzle).and_then(|()| placement.admit(puzzle, algorithm, true, extra))
    };
    let mut bounds = Vec::new();
    request.for_each_instance(admit, |subject| {
        // One instance's warning serves for all.
        if bounds.is_empty() && subject.number() <= MOST_INSTANCES_SURVEYED {
            bounds = inherited_bounds(subject.instance);
            console.diagnose(&bounds, subject.reporter().sources);
        }
        if let Some(status) = views::solve(args, subject, &mut planner) {
            return status;
        }
        if args.teaching.compare {
            return teaching::compare(args, subject, &machine);
        }
        let mut run = planner.run(subject.instance);
        run.large = placement.of(subject, &args.instance);
        if args.teaching.trace {
            run.trace(teaching::TRACED_STEPS);
        }
        let otherwise = args.output.otherwise.as_deref();
        let status = match &subject.puzzle.print {
            Some(expr) if args.all => print_each(
                &ResultPrinter {
                    subject,
                    expr,
                    otherwise,
                },
                &mut run,
            ),
            Some(expr) => ResultPrinter {
                subject,
                expr,
                otherwise,
            }
            .search_and_print(&mut run),
            None if args.output.json => as_json(args, subject, &mut run),
            None => for_people(args, subject, &mut run),
        };
        subject.tell_asides(&run, &args.output, &args.search);
        status
    })
}

fn for_people(args: &SolveArgs, subject: &Subject, run: &mut Run) -> Result<Status, RuntimeError> {
    let (console, reporter) = (subject.console, subject.reporter());
    let mut listed = 0;
    let mut list = |solution: &Solution| {
        listed += 1;
        let line = reporter.listed(listed, solution)?;
        if listed == 1 {
            subject.print_heading();
            console.paragraph(&line);
        } else {
            console.print(&line);
        }
        Ok(while_open(console))
    };
    let count = args.count || args.all;
    let solving = run.solve(Wanted {
        count,
        each: args.all.then_some(&mut list),
    })?;
    let steps = match &solving.answer {
        Answer::Solved { solution, .. } if !count => Some(reporter.steps(&solution.path)?),
        _ => None,
    };
    let explanation = explanation(args, subject, &solving)?;
    if listed == 0 {
        subject.print_heading();
    }
    run.trace
        .iter()
        .for_each(|trace| console.paragraph(&reporter.trace(trace)));
    steps.inspect(|steps| console.paragraph(steps));
    console.paragraph(&(reporter.verdict(&solving) + &reporter.broken_starts(&run.broken_starts)));
    if let Some(explanation) = explanation {
        let is_solved = matches!(solving.answer, Answer::Solved { .. });
        console.paragraph(&reporter.explanation(&explanation, is_solved));
    }
    Ok(status_of(&solving))
}

fn explanation(
    args: &SolveArgs,
    subject: &Subject,
    solving: &Solving,
) -> Result<Option<Explanation>, RuntimeError> {
    let is_unsolvable = matches!(solving.answer, Answer::Unsolvable);
    let (has_reason, has_no_start) = match &solving.evidence.proof {
        Proof::Reasons(reasons) => (!reasons.is_empty(), false),
        _ => (false, solving.visited == 0),
    };
    if has_no_start || !(args.explain || is_unsolvable && !has_reason) {
        return Ok(None);
    }
    let mut explanation = explain(subject.instance, subject.batch_size());
    // It takes no shortcut and trusts no promise, so a goal that it meets is real.
    if let Some(goal) = explanation.goal.take().filter(|_| is_unsolvable) {
        let error = RuntimeError::inconsistent(&solving.evidence.trusted).diagnostic;
        return Err(RuntimeError::at(
            error.with_note("the search missed the goal below"),
            goal,
            None,
        ));
    }
    Ok(Some(explanation))
}

fn as_json(args: &SolveArgs, subject: &Subject, run: &mut Run) -> Result<Status, RuntimeError> {
    let count = args.count || args.all;
    let (solving, paths) = match args.all {
        true => run
            .all_paths()
            .map(|(solving, paths)| (solving, Some(paths)))?,
        false => (run.solve(Wanted { count, each: None })?, None),
    };
    let mut object = json::Solve::new(&solving, count, subject.instance)?;
    object.paths = paths;
    subject.print_result(object, &solving.evidence.trusted);
    Ok(status_of(&solving))
}

/// `--all --print`: the value for each optimal solution in turn.
fn print_each(printer: &ResultPrinter, run: &mut Run) -> Result<Status, RuntimeError> {
    let (question, subject) = (printer.question(), printer.subject);
    let of_space = match run.answer_of_space(&question) {
        Ok(results) => results,
        Err(halt) => return Ok(printer.give_up(halt.into_limit()?)),
    };
    let mut print = |solution: &Solution| -> Result<_, Halt> {
        printer.print(
            &of_space
                .clone()
                .with_solution(solution, &question, subject.instance)?,
        )?;
        Ok(while_open(subject.console))
    };
    let count = question.mentions(ResultName::Solutions);
    let solving = run.solve(Wanted {
        count,
        each: Some(&mut print),
    })?;
    match status_of(&solving) {
        Status::No => return printer.print(&of_space.without_solution()),
        Status::Limit => {
            subject.tell(&subject.aside().verdict(&solving));
            subject.keep_its_line();
        }
        _ => {}
    }
    Ok(status_of(&solving))
}

fn while_open(console: &Console) -> ControlFlow<()> {
    match console.is_closed() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}

pub fn status_of(solving: &Solving) -> Status {
    match solving.answer {
        Answer::Solved {
            cut_short: None, ..
        } => Status::Done,
        Answer::Unsolvable => Status::No,
        Answer::Solved { .. } | Answer::Stopped { .. } => Status::Limit,
    }
}
