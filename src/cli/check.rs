//! `wend check`

use std::path::Path;

use super::Status;
use super::args::{CheckArgs, InstanceFlags};
use super::console::Console;
use super::files::{Extras, Reader, puzzles_in};
use crate::check::Puzzle;
use crate::diagnostic::{Diagnostic, Sources};
use crate::report::words::counted;
use crate::report::{Ink, json};

pub fn run(args: &CheckArgs, console: &Console) -> Status {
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
            let Reader {
                sources,
                diagnostics,
            } = check_file(&path);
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

fn check_file(path: &Path) -> Reader {
    let mut reader = Reader::default();
    if let Some(puzzle) = reader.puzzle(path, &InstanceFlags::default(), Extras::default()) {
        reader.diagnostics.extend(check_instances(&puzzle));
    }
    reader.diagnostics.sort_by_key(Diagnostic::span);
    reader
}

/// A mistake that several instances share is reported for the first.
fn check_instances(puzzle: &Puzzle) -> Vec<Diagnostic> {
    let (mut instances, mut found) = (Vec::new(), Vec::<Diagnostic>::new());
    for case in std::iter::once(None).chain(puzzle.cases.iter().map(Some)) {
        match (puzzle.instance(case), case) {
            (Ok(instance), _) => instances.push(instance),
            (Err(error), _)
                if found
                    .iter()
                    .any(|it| (it.code, it.span()) == (error.code, error.span())) => {}
            (Err(error), Some(case)) => {
                found.push(error.with_note(format!("in the case \"{}\"", case.name)))
            }
            (Err(error), None) => found.push(error),
        }
    }
    if found.is_empty() {
        found = puzzle.false_comparisons(&instances);
    }
    found
}

fn summary(files: usize, errors: usize, warnings: usize, console: &Console) -> String {
    let (ink, found) = match (errors, warnings) {
        (0, 0) => (Ink::Good, "no mistakes found".into()),
        (0, _) => (Ink::Caution, counted(warnings, "warning")),
        (_, 0) => (Ink::Bad, counted(errors, "error")),
        _ => (
            Ink::Bad,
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
        console.look.paint(ink, found)
    )
}
