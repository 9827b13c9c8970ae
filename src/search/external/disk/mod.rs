//! A folder that holds a search, so that it can be resumed.
//!
//! The [`journal`] says which layers are finished. A layer's [`file`] is only a copy of what can
//! be worked out again, so one that is missing costs time and nothing else. The format is a
//! promise to users, and the manual's page on large searches spells it out.

mod file;
mod folder;
mod journal;
mod packing;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use folder::Folder;
pub use packing::{Field, StoredPacking};

use super::worker::Repack;

/// Of the journal and of the layers' files.
const VERSION: u64 = 1;

/// Which search a folder is for, and how its states are written now.
pub struct Stored<'a> {
    pub folder: &'a Path,
    pub fingerprint: &'a Fingerprint,
    pub packing: StoredPacking,
    /// Packs the values of a state's fields.
    pub pack: &'a Repack<'a>,
}

/// Two digests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub puzzle: String,
    pub settings: String,
}

/// The 128-bit FNV-1a hash in hexadecimal, of each part's length in 8 bytes and then its bytes.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    const BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let hash = parts.into_iter().fold(BASIS, |hash, part| {
        let length = (part.as_ref().len() as u64).to_le_bytes();
        let bytes = length.iter().chain(part.as_ref());
        bytes.fold(hash, |hash, &byte| {
            (hash ^ u128::from(byte)).wrapping_mul(PRIME)
        })
    });
    format!("{hash:032x}")
}
