//! The flags for a search on disk or on a cluster. The comments on them are the text of `--help`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::amounts;
use super::args::InstanceFlags;
use super::console::Console;
use super::files::{FileReader, name_of};
use super::hosts::Membership;
use super::instances::Subject;
use crate::lang::check::Puzzle;
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::search::external::disk::{Fingerprint, digest};
use crate::solve::{Algorithm, Demand, Large, Question, Storage};

#[derive(Args)]
#[command(next_help_heading = "Large searches")]
pub struct LargeFlags {
    /// Keep the layers in this folder, and resume from what is there
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Share the search among processes, one for each `host:port` line of this file. Needs a trusted network
    #[arg(long, value_name = "FILE", requires = "process")]
    hosts: Option<PathBuf>,
    /// Which line of the hosts file this is, from 0. Process 0 prints
    #[arg(long, value_name = "K", requires = "hosts")]
    process: Option<usize>,
    /// How long to wait for a process that is missing or silent [default: 60s]
    #[arg(long, value_name = "TIME", requires = "hosts", value_parser = amounts::time)]
    host_timeout: Option<Duration>,
}

/// Where a command's searches keep their states, if not in this process's memory.
pub struct Placement(Option<Storage>);

impl LargeFlags {
    /// An error is left with the reader.
    pub fn placement(&self, console: &Console) -> Result<Placement, FileReader> {
        let Some((hosts, process)) = self.hosts.as_deref().zip(self.process) else {
            return Ok(Placement(self.work_dir.clone().map(Storage::Folder)));
        };
        let mut reader = FileReader::default();
        let membership = Membership {
            hosts,
            process,
            patience: self.host_timeout.unwrap_or(Duration::from_secs(60)),
            has_work_dir: self.work_dir.is_some(),
        };
        let storage = membership.storage(&mut reader, console).ok_or(reader)?;
        Ok(Placement(Some(storage)))
    }
}

impl Placement {
    /// `solves` says whether the command does by default. `extra` is a flag that asks for more.
    pub fn admit(
        &self,
        puzzle: &Puzzle,
        algorithm: Algorithm,
        solves: bool,
        extra: Option<&'static str>,
    ) -> Result<(), Diagnostic> {
        let question = &Question::new(&puzzle.print);
        let demand = Demand {
            algorithm,
            question,
            solves: question.needs_solving() || solves && puzzle.print.is_none(),
            extra,
        };
        (self.0.iter()).try_for_each(|storage| storage.admit(&puzzle.program, &demand))
    }

    /// Each instance of a batch has a folder of its own.
    pub fn of(&self, subject: &Subject, chosen: &InstanceFlags) -> Option<Large> {
        let number = subject.number();
        Some(Large {
            storage: match self.0.as_ref()? {
                Storage::Folder(folder) if subject.batch_size() > 1 => {
                    Storage::Folder(folder.join(format!("instance-{number}")))
                }
                storage => storage.clone(),
            },
            fingerprint: fingerprint(subject.reporter().sources, chosen, number),
        })
    }
}

/// The first of the flags that is given.
pub fn first_given<const N: usize>(flags: [(&'static str, bool); N]) -> Option<&'static str> {
    flags.into_iter().find(|it| it.1).map(|it| it.0)
}

/// It is taken from the texts that were given, which no release reads differently.
/// Folders hold it, so the recipe must not change.
fn fingerprint(sources: &Sources, chosen: &InstanceFlags, number: usize) -> Fingerprint {
    // They were read in this order: the puzzle, each `--set`, the expressions, and the data.
    let texts: Vec<&str> = sources.iter().map(|source| source.text.as_str()).collect();
    let mut settings = BTreeMap::new();
    for ((name, value), &text) in chosen.set.iter().zip(&texts[1..]) {
        // A file's text is read as data, and a flag's is not.
        let kind = if value.len() > 1 && value.starts_with('@') {
            "@"
        } else {
            ""
        };
        settings.insert(format!("set {name}"), format!("={kind}{text}"));
    }
    settings.extend(chosen.case.clone().map(|name| ("case".into(), name)));
    settings.extend(chosen.goal.clone().map(|goal| ("goal".into(), goal)));
    if let Some(input) = &chosen.input {
        // The files that the data names come after it.
        let names = sources.iter().map(|source| source.name.as_str());
        let place = Vec::from_iter(names)
            .iter()
            .rposition(|&it| it == name_of(input));
        let data = texts[place.unwrap_or(0)..].concat();
        settings.insert(
            "input".into(),
            format!("{} {number} {data}", chosen.counted),
        );
    }
    Fingerprint {
        puzzle: digest([texts[0]]),
        settings: digest(settings.iter().flat_map(|(name, value)| [name, value])),
    }
}
