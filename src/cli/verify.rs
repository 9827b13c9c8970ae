//! `wend verify`

use std::time::Duration;

use super::args::VerifyArgs;
use super::console::Console;
use super::files::{Extras, FileReader};
use super::halt::Placeholder;
use super::instances::{Request, Subject, is_typed};
use super::{Status, codes};
use crate::inspect::{self, SequenceEnd};
use crate::lang::data::normalized;
use crate::lang::diagnostic::Diagnostic;
use crate::render::json;
use crate::solve::{Halt, Planner, RuntimeError};

/// The verdict needs no search, so one that compares it with the best should not go on for long.
const PATIENCE: Duration = Duration::from_secs(5);

pub fn run(args: &VerifyArgs, console: &Console) -> Status {
    let mut reader = FileReader::default();
    let (machine, mut settings) = (args.search.machine(console), args.search.settings());
    machine.begin_reading(Placeholder::Nothing, is_typed(args.moves.as_deref()));
    let labels = reader
        .note(
            settings
                .algorithm
                .must_be_optimal("compare a sequence with the best"),
        )
        .and_then(|()| labels(args, &mut reader));
    let request = Request {
        console,
        machine: &machine,
        file: &args.file,
        chosen: &args.instance,
        extras: Extras {
            has_data: args.moves.is_some(),
            ..Extras::default()
        },
        json: args.json,
    };
    let Some(labels) = labels else {
        return request.refuse(&reader);
    };
    console.diagnose(&reader.diagnostics, &reader.sources);
    if settings.max_states.is_none() && settings.max_moves.is_none() {
        settings.max_time.get_or_insert(PATIENCE);
    }
    let mut planner = Planner::new(settings, &machine);
    // Unlike "unsolvable" in a batch, moves that fail for one instance fail the command.
    let mut worst = Status::Done;
    let status = request.for_each_instance(
        |_| Ok(()),
        |subject| {
            judge(args, &labels, subject, &mut planner).inspect(|status| worst = worst.max(*status))
        },
    );
    status.max(worst)
}

fn labels(args: &VerifyArgs, reader: &mut FileReader) -> Option<Vec<String>> {
    let Some(path) = &args.moves else {
        return Some(args.labels.iter().map(|it| normalized(it).into()).collect());
    };
    let source = reader.data(path, args.instance.encoding)?;
    let lines = source
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    Some(lines.map(String::from).collect())
}

fn judge(
    args: &VerifyArgs,
    labels: &[String],
    subject: &Subject,
    planner: &mut Planner,
) -> Result<Status, RuntimeError> {
    let (console, instance, reporter) = (subject.console, subject.instance, subject.reporter());
    let starts = match &args.start {
        _ if instance.starts.is_empty() => {
            return Err(Diagnostic::error(codes::NO_START, "this instance has no start").into());
        }
        Some(name) => inspect::choose_start(instance, name)?,
        None => &instance.starts,
    };
    let verification = inspect::verify(instance, starts, labels)?;
    if !args.json {
        subject.print_heading();
        console.paragraph(&reporter.verification(&verification));
    }
    let mut look_back = |score| inspect::look_back(planner, instance, &verification.path, score);
    let (status, hindsight) = match verification.ending {
        SequenceEnd::Solved(score) => (Status::Done, Some(look_back(Some(score)))),
        SequenceEnd::Unfinished(_) if !instance.program.goals.is_empty() => {
            (Status::No, Some(look_back(None)))
        }
        _ => (Status::No, None),
    };
    let known = hindsight.as_ref().and_then(|it| it.as_ref().ok());
    let trusted = known.map_or(&[][..], |it| &it.trusted);
    match &hindsight {
        _ if args.json => {
            let reason = reporter.objection(&verification.ending);
            subject.print_result(json::Verify::new(&verification, reason, known), trusted);
        }
        Some(hindsight) => {
            console.paragraph(
                &(reporter.hindsight(&verification, hindsight) + &reporter.caveat(trusted)),
            );
        }
        None => {}
    }
    if let Some(Err(Halt::Mistake(mistake))) = &hindsight {
        // Its path starts in the middle of the sequence, where it would mislead.
        console.diagnose([&mistake.diagnostic], reporter.sources);
    }
    Ok(status)
}
