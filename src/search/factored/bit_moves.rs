//! Moves the columns of a row one at a time, by a table. A row's summary is its count.

use super::layout::BitLayout;
use super::rows::{Layer, RowCounts, RowEdge};
use super::{ILLEGAL, Product, legal_entries, ones};
use crate::search::memory::{Budget, List};
use crate::search::{Control, Stop};

/// A row goes backward when its unseen states, trying every edge, would make at most this
/// many times the moves of going forward. Most of them find a parent much sooner.
const BACKWARD_RATIO: usize = 2;

struct BitMove {
    targets: List<u32>,
    /// The inverse table. A many-to-one rule has none, and always goes forward.
    sources: Option<List<u32>>,
}

pub struct BitMoves {
    moves: Vec<BitMove>,
    columns: usize,
    allow_backward: bool,
}

impl BitMoves {
    pub fn bytes(layout: &BitLayout, rules: usize) -> u64 {
        (8 * layout.bit.size as u64).saturating_mul(rules as u64)
    }

    pub fn new(
        product: &Product,
        layout: &BitLayout,
        allow_backward: bool,
        control: &Control,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut moves = Vec::new();
        for rule in &product.rules {
            control.check()?;
            let targets = layout.bit.table(rule, budget)?;
            let mut sources = List::filled(targets.len(), ILLEGAL, budget)?;
            let one_to_one = legal_entries(&targets).all(|(column, target)| {
                std::mem::replace(&mut sources[target as usize], column as u32) == ILLEGAL
            });
            let sources = one_to_one.then_some(sources);
            moves.push(BitMove { targets, sources });
        }
        Ok(Self {
            moves,
            columns: layout.bit.size,
            allow_backward,
        })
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
        let parents = |edge: &RowEdge| frontier.summaries[edge.source as usize] as usize;
        let forward_moves: usize = edges.iter().map(parents).sum();
        if forward_moves == 0 {
            return 0;
        }
        let unseen = self.columns
            - seen
                .iter()
                .map(|word| word.count_ones() as usize)
                .sum::<usize>();
        let backward = self.allow_backward && unseen * edges.len() < BACKWARD_RATIO * forward_moves;
        let orphans = &mut tally.orphans;
        if backward {
            tally.went_backward = true;
            orphans.clear();
            for (index, &word) in seen.iter().enumerate() {
                orphans.extend(ones(!word).map(|bit| (64 * index + bit) as u32));
            }
            // The rest are the padding of the last word.
            orphans.truncate(unseen);
        }
        for edge in edges.iter().filter(|edge| parents(edge) > 0) {
            let (bit_move, source) = (
                &self.moves[edge.column_move as usize],
                frontier.row(edge.source),
            );
            match &bit_move.sources {
                Some(sources) if backward => adopt(orphans, sources, source, next),
                _ => carry(&bit_move.targets, source, next),
            }
        }
        let mut count = 0;
        for (next, seen) in next.iter_mut().zip(seen) {
            *next &= !*seen;
            *seen |= *next;
            count += u64::from(next.count_ones());
        }
        tally.states += count;
        count
    }
}

#[inline(always)]
fn carry(targets: &[u32], source: &[u64], next: &mut [u64]) {
    for (&word, targets) in source.iter().zip(targets.chunks(64)) {
        for bit in ones(word) {
            // `ILLEGAL` lies past the end of any row.
            if let Some(word) = next.get_mut(targets[bit] as usize / 64) {
                *word |= 1 << (targets[bit] % 64);
            }
        }
    }
}

/// Moves the columns that have a parent in `source` from `orphans` to `next`.
#[inline(always)]
fn adopt(orphans: &mut Vec<u32>, sources: &[u32], source: &[u64], next: &mut [u64]) {
    let mut left = 0;
    for index in 0..orphans.len() {
        let column = orphans[index];
        let parent = sources[column as usize];
        let found = source
            .get(parent as usize / 64)
            .map_or(0, |word| word >> (parent % 64) & 1);
        next[column as usize / 64] |= found << (column % 64);
        orphans[left] = column;
        left += 1 - found as usize;
    }
    orphans.truncate(left);
}
