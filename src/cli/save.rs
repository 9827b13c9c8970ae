//! Writes files so that no failure loses one.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{codes, halt};
use crate::lang::diagnostic::Diagnostic;

/// As many as the system would follow.
const MOST_LINKS: usize = 40;

/// The file is at every moment wholly old or wholly new. A link to it stays a link.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let written = halt::printing(|| write_whole(&behind_links(path), contents));
    written.map_err(|error| failure(&format!("`{}`", path.display()), &error))
}

/// Keeps the file itself, and so its owner, its access lists and its other names. Until it is
/// whole again, a copy of the new contents lies beside it.
pub fn rewrite(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let failed = |error| failure(&format!("`{}`", path.display()), &error);
    halt::printing(|| {
        let real = behind_links(path);
        let mut file = open_old(&real).map_err(failed)?;
        let copy = whole_copy(&real, file.metadata().ok().as_ref(), contents).map_err(failed)?;
        let written = (file.write_all(contents))
            .and_then(|()| file.set_len(contents.len() as u64))
            .and_then(|()| file.sync_all());
        written.map_err(|error| match copy.keep() {
            Ok((_, kept)) => {
                failed(error).with_note(format!("its text is in `{}`", kept.display()))
            }
            Err(_) => failed(error),
        })
    })
}

pub fn unwritable(path: &Path, reason: impl std::fmt::Display) -> Diagnostic {
    let message = format!("cannot write `{}`: {reason}", path.display());
    Diagnostic::error(codes::UNWRITABLE_OUTPUT, message)
}

pub fn failure(what: &str, error: &io::Error) -> Diagnostic {
    let (code, reason) = match error.kind() {
        ErrorKind::FileTooLarge => (
            codes::NO_ROOM,
            "it would pass the limit on the size of a file".into(),
        ),
        ErrorKind::PermissionDenied if error.get_ref().is_none() => {
            (codes::UNWRITABLE_OUTPUT, "permission is denied".into())
        }
        _ => (codes::UNWRITABLE_OUTPUT, error.to_string()),
    };
    Diagnostic::error(code, format!("cannot write {what}: {reason}"))
}

/// Unlike `fs::canonicalize`, this does not need the file to exist.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = match open_old(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?.metadata()?),
    };
    whole_copy(path, old.as_ref(), contents)?.persist(path)?;
    Ok(())
}

/// For writing, which shows that this user may.
fn open_old(path: &Path) -> io::Result<File> {
    match fs::metadata(path)? {
        old if !old.is_file() => Err(io::Error::other("it is not an ordinary file")),
        old if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => File::options().write(true).open(path),
    }
}

fn whole_copy(beside: &Path, old: Option<&Metadata>, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = beside.parent().filter(|it| !it.as_os_str().is_empty());
    let mut copy = file_like(old, folder.unwrap_or(Path::new(".")))?;
    copy.as_file_mut().write_all(contents)?;
    copy.as_file().sync_all()?;
    Ok(copy)
}

/// With the owner and the permissions of the old file, or else those of any new one.
fn file_like(old: Option<&Metadata>, folder: &Path) -> io::Result<NamedTempFile> {
    let new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only some users may give a file away, and the rest can do no better than to own it.
            fchown(new.as_file(), Some(old.uid()), Some(old.gid())).ok();
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    Ok(new)
}
