//! Fields as bits of words. No field straddles two words.

use std::ops::Range;
use std::sync::Arc;

/// Gaps in earlier words are filled only while there are few words to look through.
const WORDS_WORTH_FILLING: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitField {
    pub word: usize,
    pub shift: u32,
    /// The greatest number stored here.
    pub max: u64,
    /// For a narrowed field, the values that it can take, ascending as ints. The position is stored.
    pub values: Option<Arc<[u64]>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packing {
    /// For each field.
    pub places: Vec<BitField>,
    /// Words in a state, at least 1.
    pub width: usize,
    /// For each word, how many of its lowest bits are in use.
    used: Vec<u32>,
}

impl BitField {
    pub fn bits(&self) -> u32 {
        u64::BITS - self.max.leading_zeros()
    }

    /// Its bits, not shifted into place.
    pub fn mask(&self) -> u64 {
        u64::MAX.checked_shr(self.max.leading_zeros()).unwrap_or(0)
    }

    pub fn is_followed_by(&self, next: &Self) -> bool {
        self.word == next.word && self.shift + self.bits() == next.shift
    }

    pub fn stores_like(&self, other: &Self) -> bool {
        self.max == other.max && self.values == other.values
    }

    pub fn read(&self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & self.mask()
    }

    pub fn write(&self, words: &mut [u64], stored: u64) {
        words[self.word] = words[self.word] & !(self.mask() << self.shift) | stored << self.shift;
    }

    /// The number stored for a field's value.
    pub fn stored(&self, value: u64) -> Option<u64> {
        match &self.values {
            Some(values) => values
                .binary_search_by_key(&(value as i64), |&it| it as i64)
                .ok()
                .map(|at| at as u64),
            None => Some(value).filter(|&value| value <= self.max),
        }
    }

    pub fn value(&self, stored: u64) -> u64 {
        self.values
            .as_ref()
            .map_or(stored, |values| values[stored as usize])
    }
}

impl Packing {
    /// Each field comes as the greatest number to store, and the values that those stand for.
    /// `items` are the runs of fields that are best kept in one word.
    pub fn new(
        fields: impl Iterator<Item = (u64, Option<Arc<[u64]>>)>,
        items: &[Range<usize>],
    ) -> Self {
        let places: Vec<BitField> = fields
            .map(|(max, values)| BitField {
                word: 0,
                shift: 0,
                max,
                values,
            })
            .collect();
        // Whole items, and fields in order, are quicker to index. Both yield only to save a word.
        let ways = [(items, 1), (&[], 1), (&[], WORDS_WORTH_FILLING)];
        let packings =
            ways.map(|(items, open_words)| Self::arrange(places.clone(), items, open_words));
        let narrowest = packings.into_iter().min_by_key(|packing| packing.width);
        narrowest.expect("there are three")
    }

    fn arrange(mut places: Vec<BitField>, items: &[Range<usize>], open_words: usize) -> Self {
        let mut room_wanted: Vec<u32> = places.iter().map(BitField::bits).collect();
        for item in items {
            let bits: u32 = room_wanted[item.clone()].iter().sum();
            if let Some(first) = item
                .clone()
                .find(|&field| room_wanted[field] > 0 && bits <= u64::BITS)
            {
                room_wanted[first] = bits;
            }
        }
        let mut used = vec![0];
        for (place, room) in places
            .iter_mut()
            .zip(room_wanted)
            .filter(|(_, room)| *room > 0)
        {
            let mut open = used.len().saturating_sub(open_words)..used.len();
            place.word = (open.find(|&word| used[word] + room <= u64::BITS)).unwrap_or(used.len());
            used.resize(used.len().max(place.word + 1), 0);
            place.shift = used[place.word];
            used[place.word] += place.bits();
        }
        let width = used.len();
        Self {
            places,
            width,
            used,
        }
    }

    pub fn used_bits(&self, word: usize) -> u64 {
        u64::MAX
            .checked_shr(u64::BITS - self.used[word])
            .unwrap_or(0)
    }

    pub fn bits(&self) -> u64 {
        self.places
            .iter()
            .map(|place| u64::from(place.bits()))
            .sum()
    }

    /// Appends the words, unless a field has a value that was narrowed away.
    #[must_use]
    pub fn pack(&self, fields: &[u64], words: &mut Vec<u64>) -> bool {
        let start = words.len();
        words.resize(start + self.width, 0);
        for (place, &field) in self.places.iter().zip(fields) {
            let Some(stored) = place.stored(field) else {
                words.truncate(start);
                return false;
            };
            words[start + place.word] |= stored << place.shift;
        }
        true
    }

    pub fn unpack(&self, words: &[u64]) -> impl Iterator<Item = u64> {
        self.places
            .iter()
            .map(|place| place.value(place.read(words)))
    }
}
