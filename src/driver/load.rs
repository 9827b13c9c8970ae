//! The one place where a puzzle and its data are read.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::{Batch, FileSource, Job, SetValue, only, used};
use crate::lang::check::{self, Flags, Patience, Puzzle, SetFlag};
use crate::lang::data::normalized;
use crate::lang::diagnostic::{Diagnostic, Source, Sources};
use crate::lang::syntax::{self, Linked};

/// The texts that have been read, and what was wrong with them. A method gives `None` only after
/// it has added an error.
#[derive(Default)]
pub struct Loader {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Loader {
    /// `patience` limits the making of each of its instances.
    pub fn puzzle(&mut self, job: &Job, patience: Patience) -> Option<Puzzle> {
        let source = self.text(&job.puzzle, job.encoding_of_puzzle())?;
        let linked = self.link(&source, job);
        let sets = (job.sets.iter()).map(|(name, value)| self.setting(name, value, job.encoding));
        let sets = sets.collect::<Option<_>>()?;
        let mut add = |label: &str, text: &Option<String>| {
            Some(self.sources.add_normalized(label, text.as_deref()?))
        };
        let flags = Flags {
            goal: add("--goal", &job.goal),
            print: add("--print", &job.print),
            eval: add("expression", &job.eval),
            expect: add("--where", &job.condition).or_else(|| add("--expect", &job.expect)),
            measure: (job.measure.clone())
                .and_then(|(direction, text)| add(direction.flag(), &Some(text))),
            sets,
        };
        let checked = check::check_linked(&source, &linked, &flags);
        self.diagnostics.extend(checked.diagnostics);
        let mut puzzle = checked.puzzle?;
        puzzle.patience = patience;
        Some(puzzle)
    }

    /// The instances of the job's data, or else the one that its case and settings make.
    pub fn batch<'p>(&mut self, puzzle: &'p Puzzle, job: &Job) -> Option<Batch<'p>> {
        let case = job.case.as_deref().map(|it| puzzle.case(&normalized(it)));
        let case = self.note(case.transpose())?;
        let Some(input) = &job.input else {
            return Some(Batch::of_cases(puzzle, job, [case]));
        };
        let data = self.text(input, job.encoding)?;
        let mut open = |name: &str| {
            input
                .beside(name)?
                .read_into(&mut self.sources, job.encoding)
        };
        let rounds = puzzle.rounds(case, data, job.counted, &mut open);
        let rounds = self.note(rounds)?;
        let picked = self.note(only::pick(&job.only, &rounds))?;
        Some(Batch::of_rounds(puzzle, job, case, rounds, picked))
    }

    pub fn text(
        &mut self,
        file: &FileSource,
        encoding: Option<&'static Encoding>,
    ) -> Option<Arc<Source>> {
        let source = file.read_into(&mut self.sources, encoding);
        self.note(source)
    }

    /// The value, or else `None` with the mistake noted.
    pub fn note<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result
            .map_err(|mistake| self.diagnostics.push(mistake))
            .ok()
    }

    fn setting(
        &mut self,
        name: &str,
        value: &SetValue,
        encoding: Option<&'static Encoding>,
    ) -> Option<SetFlag> {
        Some(SetFlag {
            name: normalized(name).into(),
            from_file: matches!(value, SetValue::File(_)),
            value: match value {
                SetValue::File(path) => self.file_of_setting(path, encoding)?,
                SetValue::Typed { label, text } => self.sources.add_normalized(label, text),
            },
        })
    }

    fn file_of_setting(
        &mut self,
        path: &Path,
        encoding: Option<&'static Encoding>,
    ) -> Option<Arc<Source>> {
        // A picture may well start with its player.
        let help = "`@` before a value names a file. A value that starts with `@` goes in a file, or in double quotes";
        let source = FileSource::Path(path.into()).read_into(&mut self.sources, encoding);
        self.note(
            source.map_err(|it| match path.exists() || it.help.is_some() {
                true => it,
                false => it.with_help(help),
            }),
        )
    }

    /// Reads the files that a puzzle uses.
    fn link(&mut self, source: &Source, job: &Job) -> Linked {
        syntax::link(source, &mut |user, name| match job.puzzle {
            _ if let Some(find) = &job.find_used => find(&mut self.sources, user, name),
            FileSource::Given { .. } => syntax::find_no_file(user, name),
            _ => used::open(
                &mut self.sources,
                &used::path_of(user, name),
                job.encoding_of_puzzle(),
            ),
        })
    }
}
