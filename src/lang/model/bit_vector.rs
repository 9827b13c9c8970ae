//! A succinct bit vector: bits, with rank and select.

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct BitVector {
    pub words: Vec<u64>,
    /// For each word, and for the end, how many bits are set before it.
    pub ranks: Vec<u32>,
    /// The word of every 64th bit that is set, and then the last word.
    samples: Vec<u32>,
}

impl BitVector {
    pub fn count(&self) -> u64 {
        self.ranks[self.words.len()].into()
    }

    /// How many bits are set before this one, if it is set itself.
    #[inline]
    pub fn rank(&self, index: u64) -> Option<u64> {
        let (word, before) = (
            self.words[index as usize / 64],
            self.ranks[index as usize / 64],
        );
        let up_to = word << (63 - index % 64);
        (up_to >> 63 == 1).then(|| u64::from(before + up_to.count_ones() - 1))
    }

    /// The index of the set bit that has this rank.
    pub fn select(&self, rank: u64) -> u64 {
        let [first, last] = [0, 1].map(|it| self.samples[rank as usize / 64 + it] as usize);
        let word =
            first + self.ranks[first + 1..=last].partition_point(|&it| u64::from(it) <= rank);
        let (mut skip, mut place) = (rank as u32 - self.ranks[word], 0);
        for width in [32, 16, 8, 4, 2, 1] {
            let below = (self.words[word] >> place & ((1 << width) - 1)).count_ones();
            let is_above = u32::from(skip >= below);
            (skip, place) = (skip - is_above * below, place + is_above * width);
        }
        64 * word as u64 + u64::from(place)
    }
}

impl FromIterator<bool> for BitVector {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let (mut words, mut ranks, mut samples) = (Vec::<u64>::new(), vec![0], Vec::new());
        let mut bits = bits.into_iter().peekable();
        while bits.peek().is_some() {
            words.push(
                (0..64)
                    .zip(&mut bits)
                    .map(|(place, bit)| u64::from(bit) << place)
                    .sum(),
            );
        }
        for (index, word) in words.iter().enumerate() {
            let rank: u32 = ranks[index] + word.count_ones();
            ranks.push(rank);
            samples.resize(rank.div_ceil(64) as usize, index as u32);
        }
        samples.push(words.len().saturating_sub(1) as u32);
        Self {
            words,
            ranks,
            samples,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_and_select_agree_with_a_list() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (length, percent) in [
            (0, 50),
            (1, 100),
            (64, 100),
            (65, 0),
            (999, 50),
            (1024, 100),
            (30_000, 1),
        ] {
            let bits = Vec::from_iter((0..length).map(|_| rng.u8(..100) < percent));
            let set = Vec::from_iter((0..length).filter(|&it| bits[it as usize]));
            let vector = BitVector::from_iter(bits);
            assert!(
                (0..vector.count())
                    .map(|it| vector.select(it))
                    .eq(set.clone())
            );
            for index in 0..length {
                assert_eq!(
                    vector.rank(index),
                    set.binary_search(&index).ok().map(|it| it as u64)
                );
            }
        }
    }
}
