//! Why a large search ended before it had its answer.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
#[cfg(feature = "cluster")]
use std::time::Duration;

use crate::search::{Abandoned, Stop};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExternalError {
    Stop(Stop),
    /// Another process of the cluster stopped.
    #[cfg_attr(not(feature = "cluster"), allow(dead_code))]
    Elsewhere(Stop),
    DiskFull,
    Folder(FolderError),
    #[cfg(feature = "cluster")]
    Cluster(ClusterError),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FolderError {
    Io {
        verb: &'static str,
        path: PathBuf,
        reason: String,
    },
    /// Another process holds the folder.
    Busy(PathBuf),
    /// A file that is not ours has a name that is needed.
    Foreign(PathBuf),
    Newer {
        path: PathBuf,
        version: u64,
    },
    OtherPuzzle(PathBuf),
    OtherSettings(PathBuf),
    /// A layer's fields do not mean what this release's do.
    OtherFields(PathBuf),
    DamagedJournal {
        path: PathBuf,
        line: usize,
    },
    DamagedLayer {
        path: PathBuf,
        how: &'static str,
    },
}

/// Processes are known by their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg(feature = "cluster")]
pub enum ClusterError {
    /// With this process's address, and the reason.
    Unlistening(String, String),
    /// The connections could not be made.
    Unjoined(String),
    /// Not all of these came in time.
    Missing(Vec<usize>, Duration),
    Lost(usize),
    Silent(usize, Duration),
    /// Names the first term of the search on which a process differs from this one.
    Differs(usize, String),
}

impl ExternalError {
    pub(super) fn of_file(verb: &'static str, path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Self::DiskFull
            }
            _ => Self::Folder(FolderError::Io {
                verb,
                path: path.into(),
                reason: error.to_string(),
            }),
        }
    }
}

impl From<Stop> for ExternalError {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Abandoned> for ExternalError {
    fn from(abandoned: Abandoned) -> Self {
        Self::Stop(abandoned.into())
    }
}

impl From<FolderError> for ExternalError {
    fn from(error: FolderError) -> Self {
        Self::Folder(error)
    }
}
