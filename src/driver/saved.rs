//! Which saved search is that of a task.

use std::collections::BTreeMap;

use super::{SetValue, Task};
use crate::lang::syntax::without_comments;
use crate::search::external::disk::{Fingerprint, digest};
use crate::solve::{Large, Storage};

/// Each instance of a batch has a folder of its own.
pub fn place(storage: &Storage, task: &Task) -> Large {
    Large {
        storage: match storage {
            Storage::Folder(folder) if task.name.batch_size > 1 => {
                Storage::Folder(folder.join(format!("instance-{}", task.name.number())))
            }
            storage => storage.clone(),
        },
        fingerprint: fingerprint(task),
    }
}

/// Folders hold it, so the recipe must not change. Release 0.1 did not normalize texts, and its
/// layers still hold where that changes only comments.
fn fingerprint(
    Task {
        job,
        puzzle,
        sources,
        name,
        ..
    }: &Task,
) -> Fingerprint {
    // They were read in this order: the puzzle, the files that it uses, each `--set`, the expressions, and the data.
    let mut texts = Vec::from_iter(sources.iter().map(|source| source.text.as_str()));
    if let Some(given) = sources.iter().next().and_then(|it| it.given.as_ref())
        && without_comments(given) == without_comments(texts[0])
    {
        texts[0] = given;
    }
    let (rules, mut settings) = (1 + puzzle.used.len(), BTreeMap::new());
    for ((name, value), &text) in job.sets.iter().zip(&texts[rules..]) {
        // A file's text is read as data, and a flag's is not.
        let kind = match value {
            SetValue::File(_) => "@",
            SetValue::Typed { .. } => "",
        };
        settings.insert(format!("set {name}"), format!("={kind}{text}"));
    }
    settings.extend(job.case.clone().map(|name| ("case".into(), name)));
    settings.extend(job.goal.clone().map(|goal| ("goal".into(), goal)));
    settings.extend(job.after.clone().map(|moves| ("after".into(), moves)));
    if let Some(input) = &job.input {
        // The files that the data names come after it.
        let names = Vec::from_iter(sources.iter().map(|source| &source.name));
        let place = names.iter().rposition(|&it| *it == input.name());
        let data = texts[place.unwrap_or(0)..].concat();
        settings.insert(
            "input".into(),
            format!("{} {} {data}", job.counted, name.number()),
        );
    }
    Fingerprint {
        puzzle: digest(&texts[..rules]),
        settings: digest(settings.iter().flat_map(|(name, value)| [name, value])),
    }
}
