//! What a search needs of an engine to keep its states beyond this process.

use super::{Abandonment, Engine};
use crate::search::external::disk::{Field, StoredPacking, digest};
use crate::search::{Abandoned, Space};

impl Engine<'_> {
    /// Where this engine puts each field.
    ///
    /// Files hold fields, so a release that spells values in other fields must translate those
    /// of old files. The digest is to catch one that does not.
    pub fn stored_packing(&self) -> StoredPacking {
        let layout = &self.layout;
        let starts = self.starts.chunks(self.width());
        let numbers = (layout.maxima.iter().copied())
            .chain(starts.flat_map(|start| layout.packing.unpack(start)));
        let fields = layout.packing.places.iter().map(|place| Field {
            word: place.word,
            shift: place.shift,
            bits: place.bits(),
            values: place.values.as_deref().map(Vec::from),
        });
        StoredPacking {
            meaning: digest(numbers.map(u64::to_le_bytes)),
            width: self.width(),
            keys: self.has_keys(),
            fields: fields.collect(),
        }
    }

    /// Appends the words of a state that another engine met.
    pub fn pack_stored(&self, fields: &[u64], words: &mut Vec<u64>) -> Result<(), Abandoned> {
        let fits = match &self.compiled {
            Some(compiled) => compiled.moves.pack(fields, words),
            None => self.layout.packing.pack(fields, words),
        };
        fits.then_some(()).ok_or_else(|| self.prove_too_narrow())
    }

    /// Some process has met a state that the proofs did not foresee.
    pub fn prove_too_narrow(&self) -> Abandoned {
        self.abandon(Abandonment::TooNarrow)
    }

    #[cfg(feature = "cluster")]
    pub fn is_native(&self) -> bool {
        self.compiled.is_some()
    }
}
