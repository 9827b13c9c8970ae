//! The instances of all of a file's cases at once, which share the limits of one.

use super::builder::{Built, InstanceBuilder};
use crate::lang::check::limits::{MAX_VALUES, MAX_WORK};
use crate::lang::check::{Case, Puzzle, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::Instance;

pub fn of_all_cases(puzzle: &Puzzle) -> Vec<(Option<&Case>, Built<Instance>)> {
    let (mut made, mut weight, mut work) = (Vec::new(), 0, 0);
    for case in std::iter::once(None).chain(puzzle.cases.iter().map(Some)) {
        if let Some(case) = case.filter(|_| weight > MAX_VALUES || work > MAX_WORK) {
            made.push((None, Err(left_unchecked(case))));
            break;
        }
        let mut builder = InstanceBuilder::new(puzzle, case);
        made.push((case, builder.instance()));
        weight += builder.weight + builder.weight_of_starts;
        work += builder.work;
    }
    made
}

fn left_unchecked(case: &Case) -> Diagnostic {
    let message = format!(
        "the cases together are past the limit of {MAX_VALUES} values, or of about {MAX_WORK} rounds of loops"
    );
    Diagnostic::warning(codes::INSTANCE_TOO_LARGE, message)
        .with_label(
            case.name_span,
            "this case and those after it were not worked out",
        )
        .with_note("no search for mistakes was made")
        .with_help("`wend test` takes the cases one at a time")
}
