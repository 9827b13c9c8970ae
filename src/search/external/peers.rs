//! The processes that make a search together. Each takes the same steps on its own share.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::ExternalError;
use super::sorted::{Block, BlockPacker};
use crate::search::Stop;

/// What one process gives another in one round.
#[derive(Clone, Debug, Default)]
pub struct PeerMessage {
    /// JSON.
    pub note: String,
    pub runs: Vec<Vec<Block>>,
}

pub trait Peers: Sync {
    fn count(&self) -> usize;

    /// This process's number.
    fn own(&self) -> usize;

    /// One round: gives a message to each process, this one included, and takes one from each.
    fn exchange(
        &self,
        messages: Vec<PeerMessage>,
        packer: &BlockPacker,
    ) -> Result<Vec<PeerMessage>, ExternalError>;

    /// Fails once the next round is known to fail.
    fn check(&self) -> Result<(), ExternalError>;

    /// Ends a search alike everywhere, with the first of the errors that the processes met.
    fn conclude(&self, error: Option<ExternalError>) -> Result<(), ExternalError>;

    /// The bytes that this process has sent to others.
    fn sent(&self) -> u64;
}

impl dyn Peers + '_ {
    /// The value that each process has.
    pub fn gather<T: Serialize + DeserializeOwned>(
        &self,
        value: &T,
        packer: &BlockPacker,
    ) -> Result<Vec<T>, ExternalError> {
        let message = PeerMessage {
            note: note(value),
            runs: Vec::new(),
        };
        let messages = self.exchange(vec![message; self.count()], packer)?;
        messages.iter().map(PeerMessage::read).collect()
    }
}

pub fn note(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("notes are plain data")
}

impl PeerMessage {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, ExternalError> {
        serde_json::from_str(&self.note).map_err(|_| Stop::Inconsistent.into())
    }
}

/// Which of so many processes holds a key.
#[inline]
pub fn owner(key: &[u64], processes: usize) -> usize {
    let mix = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0xa076_1d64_78bd_642f;
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xe703_7ed1_a0b4_28db)
    };
    ((u128::from(key.iter().fold(1, mix)) * processes as u128) >> 64) as usize
}

pub struct Alone;

impl Peers for Alone {
    fn count(&self) -> usize {
        1
    }

    fn own(&self) -> usize {
        0
    }

    fn exchange(
        &self,
        messages: Vec<PeerMessage>,
        _: &BlockPacker,
    ) -> Result<Vec<PeerMessage>, ExternalError> {
        Ok(messages)
    }

    fn check(&self) -> Result<(), ExternalError> {
        Ok(())
    }

    fn conclude(&self, error: Option<ExternalError>) -> Result<(), ExternalError> {
        error.map_or(Ok(()), Err)
    }

    fn sent(&self) -> u64 {
        0
    }
}
