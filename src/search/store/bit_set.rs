//! One bit for each rank.

use std::sync::atomic::Ordering::Relaxed;

use super::select;
use crate::search::Stop;
use crate::search::cpu::{prefetch, prefetch_to_write};
use crate::search::memory::{Budget, Words};

pub struct BitSet(Words);

impl BitSet {
    pub fn new(rank_count: u64, budget: &Budget) -> Result<Self, Stop> {
        let len = usize::try_from(rank_count.div_ceil(64)).map_err(|_| Stop::Memory)?;
        Words::zeroed(len, budget).map(Self)
    }

    pub fn sift(&self, ranks: &[u64], absent: &mut Vec<u32>) {
        let words = &*self.0;
        let fetch = |rank| prefetch(words, word_of(rank));
        select(ranks, absent, fetch, |rank| {
            words[word_of(rank)].load(Relaxed) & bit_of(rank) == 0
        });
    }

    pub fn insert(&self, ranks: &[u64], added: &mut Vec<u32>) {
        let words = &*self.0;
        let fetch = |rank| prefetch_to_write(words, word_of(rank));
        select(ranks, added, fetch, |rank| {
            let (word, bit) = (&words[word_of(rank)], bit_of(rank));
            let before = word.load(Relaxed);
            word.store(before | bit, Relaxed);
            before & bit == 0
        });
    }
}

fn word_of(rank: u64) -> usize {
    (rank / 64) as usize
}

fn bit_of(rank: u64) -> u64 {
    1 << (rank % 64)
}
