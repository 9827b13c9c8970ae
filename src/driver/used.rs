//! Finds the files that `use` names.

use std::fs::canonicalize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::{FileSource, Loader, puzzles_in};
use crate::lang::diagnostic::{Diagnostic, Source, Sources};
use crate::lang::syntax::{FindUsed, link};

/// A name is taken from the folder of the file that it stands in.
pub(super) fn path_of(user: &Source, name: &str) -> PathBuf {
    Path::new(&user.name).with_file_name("").join(name)
}

/// Reads a file in UTF-8, unless it is among the sources.
pub fn find_used(
    sources: &mut Sources,
    user: &Source,
    name: &str,
) -> Result<Arc<Source>, Diagnostic> {
    open(sources, &path_of(user, name), None)
}

/// Finds these files again as they were read, whatever has become of them.
pub fn find_among(known: Vec<Arc<Source>>) -> FindUsed {
    Arc::new(move |sources, user, name| {
        for file in &known {
            if sources.find(|it| it.name == file.name).is_none() {
                sources.add(&file.name, &file.text);
            }
        }
        find_used(sources, user, name)
    })
}

pub(super) fn open(
    sources: &mut Sources,
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<Arc<Source>, Diagnostic> {
    let real = canonicalize(path).ok();
    let is_same = |it: &Source| {
        Path::new(&it.name) == path || real.is_some() && canonicalize(&it.name).ok() == real
    };
    match sources.find(is_same) {
        Some(known) => Ok(known),
        None => FileSource::Path(path.into()).read_into(sources, encoding),
    }
}

/// The files that the puzzles at a path use, whether or not they exist.
pub fn used_by(path: &Path, encoding: Option<&'static Encoding>) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for puzzle in puzzles_in(path).unwrap_or_default() {
        let mut loader = Loader::default();
        if let Some(source) = loader.text(&FileSource::Path(puzzle), encoding) {
            link(&source, &mut |user, name| {
                found.push(path_of(user, name));
                open(&mut loader.sources, &path_of(user, name), encoding)
            });
        }
    }
    found
}
