//! Reads the hosts file of a cluster.

use std::path::Path;
use std::time::Duration;

use super::console::Console;
use super::files::FileReader;
use crate::lang::diagnostic::{Diagnostic, Source};
use crate::render::words::counted;
use crate::solve::{Storage, codes};

/// This process's place in a cluster, as the flags give it.
pub struct Membership<'a> {
    pub hosts: &'a Path,
    pub process: usize,
    #[cfg_attr(not(feature = "cluster"), expect(dead_code))]
    pub patience: Duration,
    pub has_work_dir: bool,
}

impl Membership<'_> {
    /// Gives `None` only after an error is noted.
    pub fn storage(&self, reader: &mut FileReader, console: &Console) -> Option<Storage> {
        if self.has_work_dir {
            let message =
                "a cluster keeps its states in memory, so `--hosts` cannot go with `--work-dir`";
            return reader.note(Err(refusal(message).with_help("leave one of them out")));
        }
        let source = reader.data(self.hosts, None)?;
        let addresses = reader.note(addresses(&source))?;
        if self.process >= addresses.len() {
            let lines = counted(addresses.len(), "host");
            let message = format!(
                "there is no process {}: `{}` has {lines}",
                self.process, source.name
            );
            return reader.note(Err(
                refusal(message).with_help("processes are numbered from 0")
            ));
        }
        reader.note(self.join(addresses, console))
    }

    #[cfg(feature = "cluster")]
    fn join(&self, addresses: Vec<String>, console: &Console) -> Result<Storage, Diagnostic> {
        use crate::search::external::cluster::{Cluster, take_standard_output};

        let output = take_standard_output().map_err(|error| {
            Diagnostic::error(
                super::codes::UNWRITABLE_OUTPUT,
                format!("cannot write the output: {error}"),
            )
        })?;
        // What the other processes print goes nowhere.
        if self.process == 0 {
            console.print_to(output);
        }
        Ok(Storage::Cluster(
            Cluster::new(addresses, self.process, self.patience).into(),
        ))
    }

    #[cfg(not(feature = "cluster"))]
    fn join(&self, _: Vec<String>, _: &Console) -> Result<Storage, Diagnostic> {
        Err(refusal("this build of Wend cannot run on a cluster")
            .with_help("build it with `cargo install --path . --features cluster`"))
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
