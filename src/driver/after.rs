//! `--after`: an instance that starts where some moves lead.

use super::codes;
use crate::inspect::{self, SequenceEnd, Verification};
use crate::lang::data::normalized;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::Instance;
use crate::render::words::brief;

const LONGEST_LIST: usize = 200;

/// Of several starts, those remain from which the moves are legal.
pub fn after(instance: Instance, moves: &str) -> Result<Instance, Diagnostic> {
    if instance.starts.is_empty() {
        return Ok(instance);
    }
    let ends = inspect::ends(&instance, &normalized(moves));
    match ends.map_err(|it| it.diagnostic.with_note("in the moves of `--after`"))? {
        Ok(starts) if starts.len() <= instance.starts.len() => Ok(Instance { starts, ..instance }),
        Ok(_) => Err(
            refusal("the moves of `--after` can lead to several states".into())
                .with_help("some moves share a label; `wend check` shows two of them"),
        ),
        Err(Verification { path, ending }) => {
            let step = |label| format!("step {} of `--after`, `{label}`,", path.moves.len() + 1);
            Err(match ending {
                SequenceEnd::Illegal { label, rejection } => refusal(step(label) + " is illegal")
                    .with_label(
                        rejection.span,
                        rejection.because.unwrap_or("this rules it out".into()),
                    ),
                SequenceEnd::Unknown { label, legal } if legal.is_empty() => {
                    refusal(step(label) + " comes where no move is legal")
                }
                SequenceEnd::Unknown { label, legal } => refusal(step(label) + " names no move")
                    .with_help(format!(
                        "these are legal there: {}",
                        brief(&legal.join(", "), LONGEST_LIST)
                    )),
                SequenceEnd::BrokenStart(rejection) => {
                    refusal("`--after` has no start to move from".into())
                        .with_label(rejection.span, "the start breaks this")
                }
                SequenceEnd::Solved(_) | SequenceEnd::Unfinished(_) => {
                    unreachable!("those moves lead somewhere")
                }
            })
        }
    }
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::error(codes::BAD_AFTER, message)
}
