//! What is wrong with a folder or a cluster, in words.

use crate::lang::diagnostic::Diagnostic;
#[cfg(feature = "cluster")]
use crate::search::external::ClusterError;
use crate::search::external::FolderError;
use crate::solve::codes;

const ANOTHER_FOLDER: &str = "give `--work-dir` another folder; nothing here was changed";

pub fn of_folder(error: FolderError) -> Diagnostic {
    let unusable = |message: String| Diagnostic::error(codes::UNUSABLE_WORK_DIR, message);
    let damaged = |message: String| Diagnostic::error(codes::DAMAGED_WORK_DIR, message);
    match error {
        FolderError::Io { verb, path, reason } => {
            unusable(format!("cannot {verb} `{}`: {reason}", path.display()))
        }
        FolderError::Busy(path) => {
            unusable(format!("another process is searching in `{}`", path.display()))
                .with_help("wait for it to end, or give `--work-dir` another folder")
        }
        FolderError::Foreign(path) => {
            unusable(format!("`{}` is in the way, and Wend did not write it", path.display()))
                .with_help(ANOTHER_FOLDER)
        }
        FolderError::Newer { path, version } => unusable(format!(
            "`{}` is in format {version}, which is newer than this version of Wend",
            path.display()
        ))
        .with_help("resume with the version that began the search, or a later one"),
        FolderError::OtherPuzzle(path) => {
            unusable(format!("`{}` holds the search of a different puzzle", path.display()))
                .with_note("any change to the puzzle's file counts, even one in a comment")
                .with_help(ANOTHER_FOLDER)
        }
        FolderError::OtherSettings(path) => unusable(format!(
            "`{}` holds a search of this puzzle with different settings",
            path.display()
        ))
        .with_note("`--case`, `--set`, `--goal`, `--after` and `--input` must be as they were")
        .with_help(ANOTHER_FOLDER),
        FolderError::OtherFields(path) => unusable(format!(
            "the states in `{}` are not those that this version of Wend has for the puzzle",
            path.display()
        ))
        .with_help("resume with the version that began the search, or move the `layer-` files away to have them worked out again"),
        FolderError::DamagedJournal { path, line } => {
            damaged(format!("`{}` is damaged at line {line}", path.display())).with_help(
                "delete that line and those after it, and the search resumes from there",
            )
        }
        FolderError::DamagedLayer { path, how } if path.is_dir() => {
            damaged(format!("a scratch file in `{}` is damaged: {how}", path.display()))
                .with_help("the disk may be failing; the same command resumes the search")
        }
        FolderError::DamagedLayer { path, how } => {
            damaged(format!("`{}` is damaged: {how}", path.display()))
                .with_help("move that file away, and the same command works its layer out again")
        }
    }
}

#[cfg(feature = "cluster")]
pub fn of_cluster(error: ClusterError) -> Diagnostic {
    let broken = |message: String| {
        Diagnostic::error(codes::UNUSABLE_CLUSTER, message)
            .with_note("the search needs every process, so no answer is given")
    };
    match error {
        ClusterError::Unlistening(address, reason) => {
            broken(format!("cannot listen on `{address}`: {reason}"))
                .with_help("`--process` must be the number of this machine's line, from 0")
        }
        ClusterError::Unjoined(reason) => broken(format!("cannot join the cluster: {reason}")),
        ClusterError::Missing(processes, waited) => {
            let numbers: Vec<_> = processes.iter().map(usize::to_string).collect();
            let who = match &numbers[..] {
                [one] => format!("process {one} has not"),
                _ => format!("processes {} have not all", numbers.join(", ")),
            };
            broken(format!("{who} joined after {waited:?}")).with_help(
                "run the command once for each line of the hosts file; `--host-timeout` sets the wait",
            )
        }
        ClusterError::Lost(process) => broken(format!(
            "process {process} has ended, or its connection is lost"
        )),
        ClusterError::Silent(process, waited) => broken(format!(
            "nothing has come from process {process} for {waited:?}"
        ))
        .with_help("`--host-timeout` sets the wait"),
        ClusterError::Differs(process, term) => broken(format!(
            "process {process} has a different {term}"
        ))
        .with_help("run one version of Wend with one command everywhere, but for `--process`"),
    }
}
