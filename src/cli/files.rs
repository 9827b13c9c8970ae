//! Reads puzzles and data, and finds the puzzles in folders.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::args::{InstanceFlags, file_of_setting};
use super::{codes, only};
use crate::lang::check::{self, Case, Flags, Puzzle, Rounds, SetFlag};
use crate::lang::data::{MAX_DATA_BYTES, decode, normalized};
use crate::lang::diagnostic::{Diagnostic, Source, Sources};

const EXTENSION: &str = "puzzle";

/// What `--encoding` says.
type ChosenEncoding = Option<&'static Encoding>;

/// The texts that a command has read, and what was wrong with them.
#[derive(Default)]
pub struct FileReader {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a command adds to a puzzle, beside the flags that choose the instance.
#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    pub print: Option<&'a str>,
    pub eval: Option<&'a str>,
    pub expect: Option<&'a str>,
    /// The command reads a data file of its own.
    pub has_data: bool,
}

impl FileReader {
    /// Gives `None` only after an error is added to `diagnostics`, as do the others here.
    pub fn puzzle(
        &mut self,
        path: &Path,
        chosen: &InstanceFlags,
        extras: Extras,
    ) -> Option<Puzzle> {
        // One label for both would garble a puzzle in UTF-8 whose data is not.
        let label = chosen
            .encoding
            .filter(|_| !extras.has_data && chosen.data_files().next().is_none());
        let source = self.open(path, label);
        let source = self.note(source)?;
        let sets =
            (chosen.set.iter()).map(|(name, value)| self.setting(name, value, chosen.encoding));
        let sets = sets.collect::<Result<_, _>>();
        let sets = self.note(sets)?;
        let mut add =
            |flag: &str, text: Option<&str>| Some(self.sources.add(flag, normalized(text?)));
        let flags = Flags {
            goal: add("--goal", chosen.goal.as_deref()),
            print: add("--print", extras.print),
            eval: add("expression", extras.eval),
            expect: add("--expect", extras.expect),
            sets,
        };
        let checked = check::check(&source, &flags);
        self.diagnostics.extend(checked.diagnostics);
        checked.puzzle
    }

    /// The case that `--case` names, if it is given.
    pub fn case<'p>(
        &mut self,
        puzzle: &'p Puzzle,
        chosen: &InstanceFlags,
    ) -> Option<Option<&'p Case>> {
        let case = chosen
            .case
            .as_deref()
            .map(|name| puzzle.case(&normalized(name)));
        self.note(case.transpose())
    }

    /// The instances of a data file, and the places of those that `--only` picks.
    pub fn rounds<'p>(
        &mut self,
        puzzle: &'p Puzzle,
        case: Option<&'p Case>,
        input: &Path,
        chosen: &InstanceFlags,
    ) -> Option<(Rounds<'p>, Vec<usize>)> {
        let data = self.data(input, chosen.encoding)?;
        // Data may name only the files beside it, whatever folders it writes before them.
        let mut open = |name: &str| {
            let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
            self.open(&input.with_file_name(name), chosen.encoding)
        };
        let rounds = puzzle.rounds(case, data, chosen.counted, &mut open);
        let rounds = self.note(rounds)?;
        let picked = self.note(only::pick(&chosen.only, &rounds))?;
        Some((rounds, picked))
    }

    /// Reads a file, or standard input for `-`.
    pub fn data(&mut self, path: &Path, label: ChosenEncoding) -> Option<Arc<Source>> {
        let source = bytes_of(path).and_then(|bytes| self.add(name_of(path), &bytes, label));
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
        value: &str,
        label: ChosenEncoding,
    ) -> Result<SetFlag, Diagnostic> {
        let file = file_of_setting(value);
        Ok(SetFlag {
            name: normalized(name).into(),
            from_file: file.is_some(),
            value: match file {
                Some(path) => self.open(path, label)?,
                None => self.sources.add(format!("--set {name}"), normalized(value)),
            },
        })
    }

    fn open(&mut self, path: &Path, label: ChosenEncoding) -> Result<Arc<Source>, Diagnostic> {
        self.add(
            path.display().to_string(),
            &read(path, File::open(path))?,
            label,
        )
    }

    fn add(
        &mut self,
        name: String,
        bytes: &[u8],
        label: ChosenEncoding,
    ) -> Result<Arc<Source>, Diagnostic> {
        let (text, _) = decode(&name, bytes, label)?;
        Ok(self.sources.add(name, text))
    }
}

/// Of a file, or of standard input for `-`.
pub fn bytes_of(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    match path == Path::new("-") {
        true => read(Path::new(&name_of(path)), Ok(io::stdin())),
        false => read(path, File::open(path)),
    }
}

pub fn name_of(path: &Path) -> String {
    match path == Path::new("-") {
        true => "standard input".into(),
        false => path.display().to_string(),
    }
}

fn read(path: &Path, opened: io::Result<impl Read>) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read = opened.and_then(|it| it.take(MAX_DATA_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes)
        .map_err(|error| unreadable(path, &error))
}

/// The files that are named, and the puzzles at any depth in the folders, in order of name.
pub fn puzzles_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        match path.is_dir() {
            true => search_folder(path, &mut found)?,
            false => found.push(path.clone()),
        }
        if found.len() == before {
            let message = format!("there is no `.{EXTENSION}` file in `{}`", path.display());
            return Err(Diagnostic::error(codes::NO_PUZZLES, message));
        }
    }
    Ok(found)
}

/// Hidden entries are passed over, and so are links to folders, which may loop.
fn search_folder(folder: &Path, found: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| unreadable(folder, &error))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search_folder(&path, found)?;
        } else if path.extension().is_some_and(|it| it == EXTENSION) {
            found.push(path);
        }
    }
    Ok(())
}

pub fn unwritable(path: &Path, reason: impl std::fmt::Display) -> Diagnostic {
    let message = format!("cannot write `{}`: {reason}", path.display());
    Diagnostic::error(codes::UNWRITABLE_OUTPUT, message)
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let reason = match error.kind() {
        ErrorKind::NotFound => "there is no such file".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        ErrorKind::PermissionDenied => "permission is denied".into(),
        _ => error.to_string(),
    };
    let message = format!("cannot read `{}`: {reason}", path.display());
    let diagnostic = Diagnostic::error(codes::UNREADABLE_FILE, message);
    match path.with_extension(EXTENSION) {
        likely if error.kind() == ErrorKind::NotFound && likely.is_file() => {
            diagnostic.with_help(format!("did you mean `{}`?", likely.display()))
        }
        _ => diagnostic,
    }
}
