//! Moves the columns of a row a word at a time.
//!
//! A rule sends each word of a row to one other, and does the same to the bits of every
//! word: a few masked rotations. A row's summary has a bit for each word that is not zero.

use rustc_hash::FxHashMap;

use super::layout::BitLayout;
use super::rows::{Layer, RowCounts, RowEdge};
use super::{ILLEGAL, Product, ProductRule, legal_entries, ones};
use crate::search::Stop;
use crate::search::memory::Budget;

/// From this many words on, it is quicker to rotate the whole row than to pick them out.
const CROWDED: u32 = 20;

/// The rules that differ only in what they do within a word, as one.
struct WordMove {
    /// The words that the move leaves from, and where each goes. The others go off the row.
    sources: u64,
    targets: [u8; 64],
    /// The words that it can reach.
    image: u64,
    /// The length of the longest runs of words that move together.
    run: usize,
    rotations: Vec<Rotation>,
}

/// The bits of a word that move by one distance.
#[derive(Clone, Copy)]
struct Rotation {
    mask: u64,
    by: u32,
}

impl Rotation {
    #[inline(always)]
    fn apply(self, word: u64) -> u64 {
        (word & self.mask).rotate_left(self.by)
    }
}

pub struct WordMoves(Vec<WordMove>);

impl WordMoves {
    /// Also gives, for each move, a rule that says what it does to rows.
    pub fn new<'a>(
        product: &'a Product,
        layout: &BitLayout,
        budget: &Budget,
    ) -> Result<(Self, Vec<&'a ProductRule>), Stop> {
        let (mut moves, mut examples) = (Vec::new(), Vec::new());
        let mut by_effect = FxHashMap::default();
        for rule in &product.rules {
            let outer = layout.word.factors.iter().chain(&layout.row.factors);
            let effect: Vec<_> = outer.map(|&(factor, _)| &rule.tables[factor]).collect();
            let index = *by_effect.entry(effect).or_insert(moves.len());
            if index == moves.len() {
                moves.push(WordMove::new(&layout.word.table(rule, budget)?));
                examples.push(rule);
            }
            moves[index].add_rotations(&layout.bit.table(rule, budget)?);
        }
        Ok((Self(moves), examples))
    }

    /// Fills `next`, which is zero, with the unseen states that the edges bring.
    #[inline(always)]
    pub fn gather(
        &self,
        edges: &[RowEdge],
        frontier: &Layer<'_>,
        seen: &mut [u64],
        next: &mut [u64],
        tally: &mut RowCounts,
    ) -> u64 {
        let mut touched = 0;
        for edge in edges {
            let word_move = &self.0[edge.column_move as usize];
            let moving = frontier.summaries[edge.source as usize] & word_move.sources;
            if moving.count_ones() >= CROWDED {
                word_move.carry_row(frontier.row(edge.source), next);
                touched |= word_move.image;
            } else if moving != 0 {
                touched |= word_move.carry_words(moving, frontier.row(edge.source), next);
            }
        }
        let (mut summary, mut count) = (0, 0);
        for word in ones(touched) {
            let new = next[word] & !seen[word];
            next[word] = new;
            seen[word] |= new;
            summary |= u64::from(new != 0) << word;
            count += u64::from(new.count_ones());
        }
        tally.states += count;
        summary
    }
}

impl WordMove {
    fn new(table: &[u32]) -> Self {
        let mut word_move = Self {
            sources: 0,
            targets: [u8::MAX; 64],
            image: 0,
            run: [table.len(), 4, 2]
                .into_iter()
                .find(|&len| keeps_runs(table, len))
                .unwrap_or(1),
            rotations: Vec::new(),
        };
        for (word, target) in legal_entries(table) {
            word_move.sources |= 1 << word;
            word_move.targets[word] = target as u8;
            word_move.image |= 1 << target;
        }
        word_move
    }

    fn add_rotations(&mut self, table: &[u32]) {
        for (bit, target) in legal_entries(table) {
            let (mask, by) = (1 << bit, (64 + target - bit as u32) % 64);
            match self.rotations.iter_mut().find(|rotation| rotation.by == by) {
                Some(rotation) => rotation.mask |= mask,
                None => self.rotations.push(Rotation { mask, by }),
            }
        }
    }

    /// Gives the words that were written to.
    #[inline(always)]
    fn carry_words(&self, moving: u64, source: &[u64], next: &mut [u64]) -> u64 {
        let mut touched = 0;
        for word in ones(moving) {
            let target = usize::from(self.targets[word]);
            for rotation in &self.rotations {
                next[target] |= rotation.apply(source[word]);
            }
            touched |= 1 << target;
        }
        touched
    }

    #[inline(always)]
    fn carry_row(&self, source: &[u64], next: &mut [u64]) {
        if self.run == source.len() {
            self.rotate_into(source, next);
        } else if let [Rotation { mask, by: 0 }] = self.rotations[..] {
            self.scatter(source, mask, next);
        } else {
            let mut rotated = [0; 64];
            self.rotate_into(source, &mut rotated);
            self.scatter(&rotated[..source.len()], u64::MAX, next);
        }
    }

    #[inline(always)]
    fn rotate_into(&self, source: &[u64], out: &mut [u64]) {
        let (pairs, rest) = self.rotations.as_chunks();
        for &[first, second] in pairs {
            let words = out.iter_mut().zip(source);
            words.for_each(|(out, &word)| *out |= first.apply(word) | second.apply(word));
        }
        for &last in rest {
            let words = out.iter_mut().zip(source);
            match last.by {
                0 => words.for_each(|(out, &word)| *out |= word & last.mask),
                _ => words.for_each(|(out, &word)| *out |= last.apply(word)),
            }
        }
    }

    #[inline(always)]
    fn scatter(&self, source: &[u64], mask: u64, next: &mut [u64]) {
        if self.run.is_multiple_of(4) {
            self.scatter_runs::<4>(source, mask, next);
        } else if self.run.is_multiple_of(2) {
            self.scatter_runs::<2>(source, mask, next);
        } else {
            self.scatter_runs::<1>(source, mask, next);
        }
    }

    #[inline(always)]
    fn scatter_runs<const RUN: usize>(&self, source: &[u64], mask: u64, next: &mut [u64]) {
        let ((source, _), (next, _)) = (source.as_chunks::<RUN>(), next.as_chunks_mut::<RUN>());
        for (&run, targets) in source.iter().zip(self.targets.as_chunks::<RUN>().0) {
            if let Some(onto) = next.get_mut(usize::from(targets[0]) / RUN) {
                *onto = std::array::from_fn(|word| onto[word] | run[word] & mask);
            }
        }
    }
}

/// Whether the table moves, or forbids, every aligned run of this many words as a whole.
fn keeps_runs(table: &[u32], len: usize) -> bool {
    let is_kept = |run: &[u32]| match run[0] {
        ILLEGAL => run.iter().all(|&target| target == ILLEGAL),
        first => {
            (first as usize).is_multiple_of(len)
                && run.iter().copied().eq(first..first + len as u32)
        }
    };
    table.len().is_multiple_of(len) && table.chunks(len).all(is_kept)
}
