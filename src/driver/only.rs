//! `--only`: picking instances of a data file.

use std::ops::RangeInclusive;

use super::codes;
use crate::lang::check::Rounds;
use crate::lang::data::{normalized, plural};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::syntax::nearest;

#[derive(Clone, Debug)]
pub enum Only {
    /// From 1.
    Places(RangeInclusive<usize>),
    Title(String),
}

impl Only {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let (last, left_out) = last.strip_prefix('<').map_or((last, 0), |last| (last, 1));
        match (first.trim().parse::<usize>(), last.trim().parse::<usize>()) {
            (Ok(0), Ok(_)) => Err("instances are numbered from 1"),
            (Ok(first), Ok(last)) if last.saturating_sub(left_out) < first => {
                Err("this range is empty")
            }
            (Ok(first), Ok(last)) => Ok(Self::Places(first..=last - left_out)),
            _ => Ok(Self::Title(normalized(text.trim()).into())),
        }
    }

    /// The indices of the instances that it names, of which there must be some.
    fn indices(&self, rounds: &Rounds) -> Result<Vec<usize>, Diagnostic> {
        let missing = |message| Diagnostic::error(codes::NO_INSTANCE, message);
        let all = 0..rounds.len();
        match self {
            Self::Places(places) if *places.end() <= all.end => {
                Ok(places.clone().map(|it| it - 1).collect())
            }
            Self::Places(places) => Err(missing(format!(
                "`--only` asks for instance {}, but the data holds {}",
                places.end(),
                plural(all.end as u64, "instance")
            ))),
            Self::Title(title) => {
                let found: Vec<_> = all
                    .clone()
                    .filter(|&it| rounds.title(it) == Some(title))
                    .collect();
                if !found.is_empty() {
                    return Ok(found);
                }
                let mut titles = all.filter_map(|index| rounds.title(index));
                let help = match (nearest(title, titles.clone()), titles.next()) {
                    (Some(near), _) => format!("did you mean `{near}`?"),
                    (None, Some(first)) => format!("the first title is `{first}`"),
                    (None, None) => {
                        "it has no titles: give a number, or a range such as `3..9`".into()
                    }
                };
                Err(
                    missing(format!("no instance of the data has the title `{title}`"))
                        .with_help(help),
                )
            }
        }
    }
}

/// The indices of the instances that any of the flags names, in the order of the data. With no
/// flag, that is all of them.
pub fn pick(flags: &[Only], rounds: &Rounds) -> Result<Vec<usize>, Diagnostic> {
    let mut is_picked = vec![flags.is_empty(); rounds.len()];
    for only in flags {
        // Reading may have stopped short of the instance, and then that is the mistake.
        let indices = only
            .indices(rounds)
            .map_err(|it| rounds.cut_short().unwrap_or(it))?;
        indices
            .into_iter()
            .for_each(|index| is_picked[index] = true);
    }
    Ok((0..rounds.len())
        .filter(|&index| is_picked[index])
        .collect())
}
