//! Writes files so that each is at every moment either wholly old or wholly new.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{codes, halt};
use crate::lang::diagnostic::Diagnostic;

/// As many as the system would follow.
const MOST_LINKS: usize = 40;

/// A link to the file stays a link.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let written = halt::printing(|| write_whole(&behind_links(path), contents));
    written.map_err(|error| failure(&format!("`{}`", path.display()), &error))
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
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?),
    };
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let mut new = file_like(old.as_ref(), folder.unwrap_or(Path::new(".")))?;
    new.as_file_mut().write_all(contents)?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// With the owner and the permissions of the old file, or else those of any new one.
fn file_like(old: Option<&Metadata>, folder: &Path) -> io::Result<NamedTempFile> {
    let new = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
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
