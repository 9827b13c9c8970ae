//! The flags for a search on disk or on a cluster. The comments on them are the text of `--help`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::{amounts, halt};
use crate::driver::{Loader, Membership};
use crate::solve::Storage;

#[derive(Args)]
#[command(next_help_heading = "Large searches")]
pub struct LargeFlags {
    /// Keep the layers in this folder, and resume from what is there
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Share the search among processes, one for each `host:port` line of this file. Needs a trusted network
    #[arg(long, value_name = "FILE", requires = "process")]
    hosts: Option<PathBuf>,
    /// Which line of the hosts file this is, from 0. Process 0 prints
    #[arg(long, value_name = "K", requires = "hosts")]
    process: Option<usize>,
    /// How long to wait for a process that is missing or silent [default: 60s]
    #[arg(long, value_name = "TIME", requires = "hosts", value_parser = amounts::time)]
    host_timeout: Option<Duration>,
}

impl LargeFlags {
    /// Where searches keep their states, if not in this process's memory. An error is left with the loader.
    pub fn storage(&self) -> Result<Option<Storage>, Loader> {
        let Some((hosts, process)) = self.hosts.as_deref().zip(self.process) else {
            return Ok(self.work_dir.clone().map(Storage::Folder));
        };
        let mut loader = Loader::default();
        let membership = Membership {
            hosts,
            process,
            patience: self.host_timeout.unwrap_or(Duration::from_secs(60)),
            has_work_dir: self.work_dir.is_some(),
        };
        let storage = membership.storage(&mut loader).ok_or(loader)?;
        if process != 0 {
            halt::mute();
        }
        Ok(Some(storage))
    }
}
