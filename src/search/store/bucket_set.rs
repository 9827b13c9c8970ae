//! A hash set that holds keys of one or two words in place, eight to a bucket.
//!
//! A bucket fills from the front, and a full one spills into the next. Its first cache line
//! has the keys' *heads*, and a look-up compares all eight at once, so it seldom takes a
//! branch that cannot be predicted. A second line has the second words, the *tails*.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::{grow_to_hold, scale, scramble, select};
use crate::search::Stop;
use crate::search::cpu::prefetch;
use crate::search::memory::{Budget, Words};
use crate::search::pool::unpoisoned;

const SLOTS: usize = 8;
/// The most keys for each bucket, on average.
const LOAD: usize = 6;

type Bucket<Word, const WIDTH: usize> = [[Word; SLOTS]; WIDTH];

pub struct BucketSet<const WIDTH: usize> {
    words: Words,
    /// A head of zero marks an empty slot, so the few keys that have one are kept apart.
    headless: Mutex<Vec<[u64; WIDTH]>>,
    len: AtomicUsize,
}

impl<const WIDTH: usize> BucketSet<WIDTH> {
    pub fn new(budget: &Budget) -> Self {
        const { assert!(WIDTH == 1 || WIDTH == 2) };
        Self {
            words: Words::empty(budget),
            headless: Mutex::default(),
            len: AtomicUsize::new(0),
        }
    }

    fn buckets(&self) -> &[Bucket<AtomicU64, WIDTH>] {
        self.words.as_chunks().0.as_chunks().0
    }

    fn capacity(&self) -> usize {
        self.buckets().len() * LOAD
    }

    pub fn has_room(&self, more: usize) -> bool {
        self.len.load(Relaxed) + more <= self.capacity()
    }

    pub fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        grow_to_hold(self.len.load(Relaxed) + more, self.capacity(), |capacity| {
            self.words
                .regrow(capacity.div_ceil(LOAD) * SLOTS * WIDTH, carry::<WIDTH>)
        })
    }

    pub fn sift(&self, keys: &[u64], absent: &mut Vec<u32>) {
        let (buckets, (keys, _)) = (self.buckets(), keys.as_chunks());
        select(
            keys,
            absent,
            |key| fetch(buckets, key),
            |key| match mix(key) {
                mixed if mixed[0] == 0 => !unpoisoned(self.headless.lock()).contains(&key),
                mixed => buckets.is_empty() || !probe(buckets, mixed).1,
            },
        );
    }

    pub fn insert(&self, keys: &[u64], added: &mut Vec<u32>) {
        let (buckets, (keys, _)) = (self.buckets(), keys.as_chunks());
        select(
            keys,
            added,
            |key| fetch(buckets, key),
            |key| match mix(key) {
                mixed if mixed[0] == 0 => self.insert_headless(key),
                mixed => {
                    let (bucket, found) = probe(buckets, mixed);
                    if !found {
                        let used = bucket[0]
                            .iter()
                            .filter(|head| head.load(Relaxed) != 0)
                            .count();
                        // The head goes last: whoever sees it must see the tail.
                        for line in (0..WIDTH).rev() {
                            bucket[line][used].store(mixed[line], Release);
                        }
                    }
                    !found
                }
            },
        );
        self.len.fetch_add(added.len(), Relaxed);
    }

    #[cold]
    fn insert_headless(&self, key: [u64; WIDTH]) -> bool {
        let mut headless = unpoisoned(self.headless.lock());
        let is_new = !headless.contains(&key);
        headless.extend(is_new.then_some(key));
        is_new
    }

    pub fn for_each_batch(&mut self, mut visit: impl FnMut(&[u64])) {
        let mut keys = unpoisoned(self.headless.get_mut()).clone();
        for words in self.words.plain().chunks(128 * SLOTS * WIDTH) {
            keys.extend(held::<WIDTH>(words).map(mix));
            if !keys.is_empty() {
                visit(keys.as_flattened());
            }
            keys.clear();
        }
    }
}

/// Stirs the tail into the head, so that the head alone serves for hashing and almost
/// always tells keys apart. Mixing again gives the key back.
#[inline(always)]
fn mix<const WIDTH: usize>(mut key: [u64; WIDTH]) -> [u64; WIDTH] {
    if let [head, tail] = &mut key[..] {
        *head ^= scramble(*tail);
    }
    key
}

#[inline(always)]
fn home(head: u64, buckets: usize) -> usize {
    scale(scramble(head), buckets)
}

#[inline(always)]
fn fetch<const WIDTH: usize>(buckets: &[Bucket<AtomicU64, WIDTH>], key: [u64; WIDTH]) {
    let first_line = home(mix(key)[0], buckets.len()) * WIDTH;
    for line in 0..WIDTH {
        prefetch(buckets.as_flattened(), first_line + line);
    }
}

/// The bucket that has the key or has room for it, and whether it has the key.
#[inline(always)]
fn probe<const WIDTH: usize>(
    buckets: &[Bucket<AtomicU64, WIDTH>],
    mixed: [u64; WIDTH],
) -> (&Bucket<AtomicU64, WIDTH>, bool) {
    let mut index = home(mixed[0], buckets.len());
    loop {
        let bucket = &buckets[index];
        let has_room = bucket[0][SLOTS - 1].load(Relaxed) == 0;
        let holds = |slot: usize| {
            let head_matches = bucket[0][slot].load(Acquire) == mixed[0];
            (1..WIDTH).fold(head_matches, |all, line| {
                all & (bucket[line][slot].load(Relaxed) == mixed[line])
            })
        };
        let found = (0..SLOTS).fold(false, |found, slot| found | holds(slot));
        if found | has_room {
            return (bucket, found);
        }
        index = if index + 1 == buckets.len() {
            0
        } else {
            index + 1
        };
    }
}

/// The mixed keys in these whole buckets.
fn held<const WIDTH: usize>(words: &[u64]) -> impl Iterator<Item = [u64; WIDTH]> {
    let buckets: &[Bucket<u64, WIDTH>] = words.as_chunks().0.as_chunks().0;
    buckets.iter().flat_map(|bucket| {
        (0..used(bucket)).map(|slot| std::array::from_fn(|line| bucket[line][slot]))
    })
}

fn used<const WIDTH: usize>(bucket: &Bucket<u64, WIDTH>) -> usize {
    bucket[0].iter().filter(|&&head| head != 0).count()
}

fn carry<const WIDTH: usize>(old: &[u64], grown: &mut [u64]) {
    let buckets: &mut [Bucket<u64, WIDTH>] = grown.as_chunks_mut().0.as_chunks_mut().0;
    held::<WIDTH>(old).for_each(|mixed| {
        let mut index = home(mixed[0], buckets.len());
        while buckets[index][0][SLOTS - 1] != 0 {
            index = (index + 1) % buckets.len();
        }
        let slot = used(&buckets[index]);
        for (line, word) in buckets[index].iter_mut().zip(mixed) {
            line[slot] = word;
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_one_head_are_told_apart() {
        let mixed = [0, 5].map(|head| (0..20).map(move |tail| [head, tail]));
        let keys: Vec<_> = mixed.into_iter().flatten().flat_map(mix).collect();
        let mut set = BucketSet::<2>::new(&Budget::new(None));
        let mut places = Vec::new();
        set.make_room(40).unwrap();
        set.insert(&keys[20..60], &mut places);
        assert_eq!(places.len(), 20);
        set.make_room(1000).unwrap();
        set.sift(&keys, &mut places);
        assert!(places.into_iter().eq((0..10).chain(30..40)));
    }
}
