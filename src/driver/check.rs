//! Finds mistakes without solving.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Batch, Job, Loader};
use crate::inspect::{Finding, review};
use crate::lang::check::{self, Case, Flags, Patience, Puzzle};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::model::{ExprKind, Instance, ResultName};
use crate::lang::syntax::{FindUsed, link, seen_from_main};
use crate::render::{Reporter, Theme};

/// Of a data file, so many instances are searched. All are built.
const MOST_SEARCHED: usize = 16;

/// Unless the job chooses some instances, this goes through the defaults and every case.
pub fn check(job: &Job) -> Loader {
    let mut loader = Loader::default();
    let found = check_job(job, &mut loader);
    loader.diagnostics.extend(found.unwrap_or_default());
    if job.input.is_none() {
        loader.diagnostics.sort_by_key(Diagnostic::span);
    }
    loader
}

/// For an editor, whose text is not decoded, so that its places stay as they are.
pub fn check_text(
    path: &str,
    text: &str,
    find_used: &FindUsed,
    interrupt: Arc<AtomicBool>,
) -> Vec<Diagnostic> {
    let mut sources = Sources::default();
    let source = sources.add(path, text);
    let linked = link(&source, &mut |user, name| {
        find_used(&mut sources, user, name)
    });
    let checked = check::check_linked(&source, &linked, &Flags::default());
    let mut found = checked.diagnostics;
    if let Some(mut puzzle) = checked.puzzle {
        puzzle.patience.interrupt = interrupt;
        found.extend(check_instances(&puzzle, &sources));
    }
    let mut found = Vec::from_iter(found.into_iter().map(|it| seen_from_main(it, &linked.used)));
    found.sort_by_key(Diagnostic::span);
    found
}

fn check_job(job: &Job, loader: &mut Loader) -> Option<Vec<Diagnostic>> {
    let puzzle = loader.puzzle(job, Patience::default())?;
    if job.case.is_none() && job.input.is_none() && job.after.is_none() {
        return Some(check_instances(&puzzle, &loader.sources));
    }
    let mut batch = loader.batch(&puzzle, job)?;
    let (mut instances, mut errors) = (Vec::new(), Vec::new());
    let place = |batch: &Batch, it, member| match job.input {
        Some(_) => batch.name(member).place_in_data(it),
        None => in_case(it, batch.members[member].0),
    };
    for member in 0..batch.size() {
        match batch.instance(member) {
            Ok(instance) if instances.len() < MOST_SEARCHED => instances.push(instance),
            Ok(_) => {}
            Err(error) => errors.push(place(&batch, error, member)),
        }
    }
    if !errors.is_empty() || instances.is_empty() {
        return Some(errors);
    }
    let name = |it, member| place(&batch, it, member);
    Some(search(&puzzle, &instances, &loader.sources, name))
}

/// Makes the instance of the defaults and of each case, and searches them all a little.
fn check_instances(puzzle: &Puzzle, sources: &Sources) -> Vec<Diagnostic> {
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
