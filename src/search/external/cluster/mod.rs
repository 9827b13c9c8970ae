//! Processes on several machines, joined by timely dataflow.
//!
//! Each process has one timely worker, the [`post`], on a thread of its own, so that it is heard
//! from however long the search's threads are busy. A round of the search is one timestamp.
//! The connections are made for the first search, and last until the cluster is dropped.

mod join;
mod link;
mod post;

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::peers::{PeerMessage, Peers, note};
use super::sorted::{Block, BlockPacker};
use super::{ClusterError, ExternalError, Query};
use crate::search::{Control, Stop};
use post::{Payload, Post};

/// Processes of one release may still have been built from different sources.
const PROTOCOL: u32 = 1;

/// The stops that one process tells the others of. Any other is told as the first.
const STOPS: [Stop; 7] = [
    Stop::Inconsistent,
    Stop::Abandoned,
    Stop::Interrupted,
    Stop::Time,
    Stop::Memory,
    Stop::States,
    Stop::Moves,
];

pub struct Cluster {
    /// Each process's `host:port`.
    addresses: Vec<String>,
    own: usize,
    /// How long to wait for a process that has not come, or has fallen silent.
    patience: Duration,
    member: OnceLock<Result<Member, ExternalError>>,
}

struct Member {
    post: Post,
    count: usize,
    own: usize,
    /// Whether a round has told all the processes that the search in hand is over.
    is_told: AtomicBool,
}

impl Cluster {
    pub fn new(addresses: Vec<String>, own: usize, patience: Duration) -> Self {
        Self {
            addresses,
            own,
            patience,
            member: OnceLock::new(),
        }
    }

    /// Waits for the other processes, and confirms that they are about to make the same search.
    pub(super) fn begin(
        &self,
        terms: &[(&'static str, String)],
        query: Query,
        control: &Control,
    ) -> Result<&dyn Peers, ExternalError> {
        let member = self.member.get_or_init(|| self.join(control));
        let member = member.as_ref().map_err(ExternalError::clone)?;
        let version = format!("{} {PROTOCOL}", env!("CARGO_PKG_VERSION"));
        let mut all = vec![
            ("version of Wend", version),
            ("hosts file", self.addresses.join("\n")),
        ];
        all.extend_from_slice(terms);
        all.push(("command", note(&query)));
        all.push((
            "limit on states or moves",
            note(&(control.max_states, control.max_moves)),
        ));
        member.is_told.store(false, Relaxed);
        for (process, contents) in member
            .round(vec![Payload::note(note(&all)); member.count])?
            .iter()
            .enumerate()
        {
            let theirs: Vec<(String, String)> =
                serde_json::from_str(&contents.note).unwrap_or_default();
            let differs = |(place, (_, value)): &(usize, &(_, String))| {
                theirs.get(*place).is_none_or(|(_, other)| other != value)
            };
            if let Some((_, (name, _))) = all.iter().enumerate().find(differs) {
                return Err(ExternalError::Cluster(ClusterError::Differs(
                    process,
                    (*name).into(),
                )));
            }
        }
        Ok(member)
    }

    fn join(&self, control: &Control) -> Result<Member, ExternalError> {
        let sockets = join::sockets(&self.addresses, self.own, self.patience, control)?;
        let post = Post::start(sockets, self.own, self.patience)
            .map_err(|error| ExternalError::Cluster(ClusterError::Unjoined(error.to_string())))?;
        Ok(Member {
            post,
            count: self.addresses.len(),
            own: self.own,
            is_told: false.into(),
        })
    }
}

impl Member {
    /// Fails if any process has stopped, with the same stop everywhere.
    fn round(&self, sent: Vec<Payload>) -> Result<Vec<Payload>, ExternalError> {
        let own_stop = sent[self.own].stop;
        let received = self.post.round(sent).map_err(ExternalError::Cluster)?;
        let Some(code) = received.iter().filter_map(|it| it.stop).min() else {
            return Ok(received);
        };
        self.is_told.store(true, Relaxed);
        let stop = *STOPS.get(code).unwrap_or(&STOPS[0]);
        Err(match own_stop == Some(code) {
            true => ExternalError::Stop(stop),
            false => ExternalError::Elsewhere(stop),
        })
    }
}

impl Peers for Member {
    fn count(&self) -> usize {
        self.count
    }

    fn own(&self) -> usize {
        self.own
    }

    fn exchange(
        &self,
        mut messages: Vec<PeerMessage>,
        packer: &BlockPacker,
    ) -> Result<Vec<PeerMessage>, ExternalError> {
        let kept = std::mem::take(&mut messages[self.own]);
        let bytes = |run: Vec<Block>| run.iter().map(|block| block.bytes().to_vec()).collect();
        let wrap = |message: PeerMessage| Payload {
            runs: message.runs.into_iter().map(bytes).collect(),
            ..Payload::note(message.note)
        };
        let block =
            |bytes| Block::parse(packer.form, bytes, &packer.budget)?.ok_or(Stop::Inconsistent);
        let unwrap = |Payload { note, runs, .. }| {
            let runs = runs
                .into_iter()
                .map(|run| run.into_iter().map(block).collect());
            runs.collect::<Result<_, _>>()
                .map(|runs| PeerMessage { note, runs })
        };
        let received = self.round(messages.into_iter().map(wrap).collect())?;
        let mut messages: Vec<_> = received.into_iter().map(unwrap).collect::<Result<_, _>>()?;
        messages[self.own] = kept;
        Ok(messages)
    }

    fn check(&self) -> Result<(), ExternalError> {
        self.post.check().map_err(ExternalError::Cluster)?;
        match self.post.has_news_of_a_stop() {
            // `conclude` learns which.
            true => Err(ExternalError::Elsewhere(STOPS[0])),
            false => Ok(()),
        }
    }

    fn conclude(&self, error: Option<ExternalError>) -> Result<(), ExternalError> {
        let stop = match error {
            Some(error) if self.is_told.load(Relaxed) => return Err(error),
            Some(ExternalError::Stop(stop)) => {
                Some(STOPS.iter().position(|&it| it == stop).unwrap_or(0))
            }
            None | Some(ExternalError::Elsewhere(_)) => None,
            Some(error) => return Err(error),
        };
        let contents = Payload {
            stop,
            ..Payload::default()
        };
        self.round(vec![contents; self.count]).map(drop)
    }

    fn sent(&self) -> u64 {
        self.post.sent()
    }
}
