//! The set of states that a sweep has reached.

use std::sync::atomic::Ordering::Relaxed;

use super::layout::BitLayout;
use super::ones;
use crate::search::memory::Words;

/// About how many coordinates a batch holds.
const BATCH_LEN: usize = 8192;

/// Empty if the sweep could not begin.
pub struct Reached(Option<(BitLayout, Words)>);

impl Reached {
    pub(super) fn new(layout: BitLayout, bits: Words) -> Self {
        Self(Some((layout, bits)))
    }

    pub(super) fn nothing() -> Self {
        Self(None)
    }

    /// Each coordinate must be below its factor's size.
    pub fn contains(&self, coordinates: &[u32]) -> bool {
        self.0.as_ref().is_some_and(|(layout, bits)| {
            let (word, bit) = layout.place(coordinates).locate(layout.row_words());
            bits[word].load(Relaxed) & bit != 0
        })
    }

    /// Visits every state, in batches of coordinates laid end to end, until `visit` fails.
    pub fn for_each_batch<E>(
        &self,
        mut visit: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((layout, bits)) = &self.0 else {
            return Ok(());
        };
        let factors = [&layout.bit, &layout.word, &layout.row].map(|group| group.factors.len());
        let width: usize = factors.iter().sum();
        // A state is the sum of its groups' coordinates, and the bits of a word are few.
        let mut in_word = vec![
            0;
            if layout.whole_words {
                layout.bit.size * width
            } else {
                0
            }
        ];
        for (bit, coordinates) in in_word.chunks_mut(width.max(1)).enumerate() {
            layout.bit.spell(bit, coordinates);
        }
        let (mut state, mut batch) = (vec![0; width], Vec::new());
        for (row, words) in bits.chunks(layout.row_words()).enumerate() {
            layout.row.spell(row, &mut state);
            for (index, word) in words.iter().map(|word| word.load(Relaxed)).enumerate() {
                if word != 0 {
                    layout.word.spell(index, &mut state);
                }
                for bit in ones(word) {
                    if layout.whole_words {
                        let own = &in_word[bit * width..][..width];
                        batch.extend(state.iter().zip(own).map(|(outer, own)| outer + own));
                    } else {
                        layout.bit.spell(64 * index + bit, &mut state);
                        batch.extend_from_slice(&state);
                    }
                }
                if batch.len() >= BATCH_LEN {
                    visit(&batch)?;
                    batch.clear();
                }
            }
        }
        if batch.is_empty() {
            Ok(())
        } else {
            visit(&batch)
        }
    }
}
