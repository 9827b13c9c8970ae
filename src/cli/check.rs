//! `wend check`

use std::collections::BTreeSet;
use std::path::Path;

use super::Status;
use super::args::{CheckArgs, InstanceFlags};
use super::console::Console;
use super::files::{Extras, FileReader, puzzles_in};
use super::instances::InstanceName;
use crate::inspect::{Finding, review};
use crate::lang::check::{Case, Puzzle};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::model::{ExprKind, Instance, ResultName};
use crate::render::words::counted;
use crate::render::{Reporter, TextStyle, Theme, json};

pub fn run(args: &CheckArgs, console: &Console) -> Status {
    if let Some(status) = (args.watch).run(&args.paths, &args.instance, console) {
        return status;
    }
    let (mut errors, mut warnings) = (0, 0);
    let mut report = |diagnostics: &[Diagnostic], path: &Path, sources: &Sources| {
        errors += diagnostics.iter().filter(|it| it.is_error()).count();
        warnings += diagnostics.iter().filter(|it| !it.is_error()).count();
        if !args.json {
            return console.diagnose(diagnostics, sources);
        }
        let file = path.display().to_string();
        for diagnostic in diagnostics {
            console.print(&json::line(&json::Check::new(diagnostic, &file, sources)));
        }
    };
    let mut files = 0;
    for named in &args.paths {
        let paths = puzzles_in(std::slice::from_ref(named)).unwrap_or_else(|refusal| {
            report(&[refusal], named, &Sources::default());
            Vec::new()
        });
        for path in paths {
            let FileReader {
                sources,
                diagnostics,
            } = check_file(&path, &args.instance);
            report(&diagnostics, &path, &sources);
            files += 1;
        }
    }
    if !args.json {
        console.print(&summary(files, errors, warnings, console));
    }
    match errors > 0 || args.deny_warnings && warnings > 0 {
        true => Status::Mistake,
        false => Status::Done,
    }
}

/// Of a data file, so many instances are searched. All are built.
const MOST_SEARCHED: usize = 16;

fn check_file(path: &Path, chosen: &InstanceFlags) -> FileReader {
    let mut reader = FileReader::default();
    let found = check_chosen(path, chosen, &mut reader);
    reader.diagnostics.extend(found.unwrap_or_default());
    if chosen.input.is_none() {
        reader.diagnostics.sort_by_key(Diagnostic::span);
    }
    reader
}

fn check_chosen(
    path: &Path,
    chosen: &InstanceFlags,
    reader: &mut FileReader,
) -> Option<Vec<Diagnostic>> {
    let puzzle = reader.puzzle(path, chosen, Extras::default())?;
    let case = reader.case(&puzzle, chosen)?;
    let Some(input) = &chosen.input else {
        if case.is_none() {
            return Some(check_instances(&puzzle, &reader.sources));
        }
        let instance = reader.note(puzzle.instance(case).map_err(|it| in_case(it, case)))?;
        return Some(search(&puzzle, &[instance], &reader.sources, |it, _| {
            in_case(it, case)
        }));
    };
    let (mut rounds, picked) = reader.rounds(&puzzle, case, input, chosen)?;
    let (mut instances, mut errors) = (Vec::new(), Vec::new());
    for &index in &picked {
        match rounds.instance(index) {
            Ok(instance) if instances.len() < MOST_SEARCHED => instances.push(instance),
            Ok(_) => {}
            Err(error) => errors.push(InstanceName::of_round(&rounds, index).place_in_data(error)),
        }
    }
    if !errors.is_empty() || instances.is_empty() {
        return Some(errors);
    }
    let place = |it, place: usize| InstanceName::of_round(&rounds, picked[place]).place_in_data(it);
    Some(search(&puzzle, &instances, &reader.sources, place))
}

/// Makes the instance of the defaults and of each case, and searches them all a little.
pub fn check_instances(puzzle: &Puzzle, sources: &Sources) -> Vec<Diagnostic> {
    let (cases, made): (Vec<_>, Vec<_>) = puzzle.all_instances().into_iter().unzip();
    let (mut instances, mut errors, mut places) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (&case, instance) in std::iter::zip(&cases, made) {
        match instance {
            Ok(instance) => instances.push(instance),
            Err(error) if places.insert((error.code, error.span())) => {
                errors.push(in_case(error, case))
            }
            Err(_) => {}
        }
    }
    if !errors.is_empty() {
        return errors;
    }
    search(puzzle, &instances, sources, |it, place| {
        in_case(it, cases[place])
    })
}

/// `name` says of a finding which of the instances it is about.
fn search(
    puzzle: &Puzzle,
    instances: &[Instance],
    sources: &Sources,
    name: impl Fn(Diagnostic, usize) -> Diagnostic,
) -> Vec<Diagnostic> {
    let mut found = puzzle.false_comparisons(instances);
    let known: BTreeSet<_> = found.iter().map(Diagnostic::span).collect();
    for Finding { mistake, instance } in review(instances, expects_unsolvable(puzzle)) {
        // A comparison that is always false may be the very goal that cannot hold.
        if known.contains(&mistake.diagnostic.span()) && !mistake.diagnostic.is_error() {
            continue;
        }
        found.push(match instance {
            Some(place) => {
                let (theme, instance) = (Theme::PLAIN, &instances[place]);
                name(
                    Reporter {
                        theme,
                        sources,
                        instance,
                    }
                    .mistake(&mistake),
                    place,
                )
            }
            None => mistake.diagnostic,
        });
    }
    found
}

fn in_case(diagnostic: Diagnostic, case: Option<&Case>) -> Diagnostic {
    match case {
        Some(case) => diagnostic.with_note(format!("in the case \"{}\"", case.name)),
        None => diagnostic,
    }
}

/// Whether some case says `not solvable`.
fn expects_unsolvable(puzzle: &Puzzle) -> bool {
    let mut found = false;
    for expect in puzzle.cases.iter().flat_map(|case| &case.expects) {
        expect.walk(&mut |part| {
            found |= matches!(&part.kind, ExprKind::Not(it) if matches!(it.kind, ExprKind::Result(ResultName::Solvable)));
        });
    }
    found
}

fn summary(files: usize, errors: usize, warnings: usize, console: &Console) -> String {
    let (style, found) = match (errors, warnings) {
        (0, 0) => (TextStyle::Good, "no mistakes found".into()),
        (0, _) => (TextStyle::Caution, counted(warnings, "warning")),
        (_, 0) => (TextStyle::Bad, counted(errors, "error")),
        _ => (
            TextStyle::Bad,
            format!(
                "{} and {}",
                counted(errors, "error"),
                counted(warnings, "warning")
            ),
        ),
    };
    format!(
        "Checked {}: {}.\n",
        counted(files, "file"),
        console.theme.paint(style, found)
    )
}
