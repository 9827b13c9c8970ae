//! Reads the hosts file of a cluster.

use std::path::Path;
use std::time::Duration;

use super::{FileSource, Loader};
use crate::lang::diagnostic::{Diagnostic, Source};
use crate::render::words::counted;
use crate::solve::{Storage, codes};

/// This process's place in a cluster, as the flags give it.
pub struct Membership<'a> {
    pub hosts: &'a Path,
    pub process: usize,
    pub patience: Duration,
    pub has_work_dir: bool,
}

impl Membership<'_> {
    /// Gives `None` only after an error is noted.
    pub fn storage(&self, loader: &mut Loader) -> Option<Storage> {
        if self.has_work_dir {
            let message =
                "a cluster keeps its states in memory, so `--hosts` cannot go with `--work-dir`";
            return loader.note(Err(refusal(message).with_help("leave one of them out")));
        }
        let source = loader.text(&FileSource::named(self.hosts), None)?;
        let addresses = loader.note(addresses(&source))?;
        if self.process >= addresses.len() {
            let lines = counted(addresses.len(), "host");
            let message = format!(
                "there is no process {}: `{}` has {lines}",
                self.process, source.name
            );
            return loader.note(Err(
                refusal(message).with_help("processes are numbered from 0")
            ));
        }
        loader.note(self.join(addresses))
    }

    #[cfg(feature = "cluster")]
    fn join(&self, addresses: Vec<String>) -> Result<Storage, Diagnostic> {
        Ok(Storage::cluster(addresses, self.process, self.patience))
    }

    #[cfg(not(feature = "cluster"))]
    fn join(&self, _: Vec<String>) -> Result<Storage, Diagnostic> {
        Err(
            refusal("this build of Wend cannot run on a cluster").with_help(match cfg!(unix) {
                true => "build it with `cargo install --path . --features cluster`",
                false => {
                    "a cluster needs Linux or macOS; `--work-dir` takes a large search to disk here"
                }
            }),
        )
    }
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::UNUSABLE_CLUSTER, message)
}

/// One `host:port` a line. `#` begins a comment.
fn addresses(source: &Source) -> Result<Vec<String>, Diagnostic> {
    let (mut addresses, mut line_start) = (Vec::<String>::new(), 0);
    for line in source.text.split_inclusive('\n') {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        let address = code.trim_start();
        let span = source.span(line_start + code.len() - address.len()..line_start + code.len());
        line_start += line.len();
        if address.is_empty() {
            continue;
        }
        let is_sound = |(host, port): (&str, &str)| {
            let is_name = !host.is_empty() && !host.contains(char::is_whitespace);
            is_name && port.parse::<std::num::NonZeroU16>().is_ok()
        };
        if !address.rsplit_once(':').is_some_and(is_sound) {
            return Err(refusal("a line of the hosts file must be one `host:port`")
                .with_label(span, "expected something like `10.0.0.1:7000`"));
        }
        if addresses.iter().any(|it| it == address) {
            return Err(refusal("two processes cannot have one address")
                .with_label(span, "an earlier line has this too"));
        }
        addresses.push(address.into());
    }
    Ok(addresses)
}
