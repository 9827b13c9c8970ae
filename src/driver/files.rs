//! Reads files, and finds the puzzles in folders.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use walkdir::{DirEntry, WalkDir};

use super::codes;
use crate::lang::data::{MAX_DATA_BYTES, decode};
use crate::lang::diagnostic::{Diagnostic, Source, Sources};

const EXTENSION: &str = "puzzle";

/// Where the bytes of a puzzle or of data come from.
#[derive(Clone, Debug)]
pub enum FileSource {
    Path(PathBuf),
    /// A file whose bytes are in hand.
    Read(PathBuf, Arc<[u8]>),
    StandardInput,
    Given {
        name: String,
        bytes: Arc<[u8]>,
    },
}

impl FileSource {
    /// `-` is standard input.
    pub fn named(path: &Path) -> Self {
        match path == Path::new("-") {
            true => Self::StandardInput,
            false => Self::Path(path.into()),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Path(path) | Self::Read(path, _) => path.display().to_string(),
            Self::StandardInput => "standard input".into(),
            Self::Given { name, .. } => name.clone(),
        }
    }

    pub(super) fn read_into(
        &self,
        sources: &mut Sources,
        encoding: Option<&'static Encoding>,
    ) -> Result<Arc<Source>, Diagnostic> {
        let name = self.name();
        let (text, _) = decode(&name, &self.bytes()?, encoding)?;
        Ok(sources.add_normalized(name, text))
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        match self {
            Self::Path(path) => read_file(path).map_err(|error| unreadable(path, &error)),
            Self::StandardInput => {
                read(io::stdin()).map_err(|error| unreadable(Path::new(&self.name()), &error))
            }
            Self::Read(_, bytes) | Self::Given { bytes, .. } => Ok(bytes.to_vec()),
        }
    }

    /// A file that this data names. It must lie beside the data, whatever folders come before it.
    pub(super) fn beside(&self, name: &str) -> Result<Self, Diagnostic> {
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        match self {
            Self::Path(path) | Self::Read(path, _) => Ok(Self::Path(path.with_file_name(name))),
            Self::StandardInput => Ok(Self::Path(name.into())),
            Self::Given { .. } => {
                let reason = io::Error::other("only data in a file can name another");
                Err(unreadable(Path::new(name), &reason))
            }
        }
    }
}

/// Stops just past the size that can be decoded.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    read(File::open(path)?)
}

fn read(from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (from.take(MAX_DATA_BYTES as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn is_puzzle(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == EXTENSION)
}

/// A file itself, or else the puzzles at any depth in a folder, in order of name. Hidden entries
/// are passed over, and so are links to folders, which may loop.
pub fn puzzles_in(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let is_visible = |it: &DirEntry| !it.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(path).min_depth(1).sort_by_file_name();
    let mut found = Vec::new();
    for entry in entries.into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|error| {
            let folder = error.path().unwrap_or(path).to_owned();
            unreadable(&folder, &error.into())
        })?;
        if !entry.file_type().is_dir() && is_puzzle(entry.path()) {
            found.push(entry.into_path());
        }
    }
    if found.is_empty() {
        let message = format!("there is no `.{EXTENSION}` file in `{}`", path.display());
        return Err(Diagnostic::error(codes::NO_PUZZLES, message));
    }
    Ok(found)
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
