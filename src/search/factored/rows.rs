//! Builds a thick layer row by row, on all threads.

use std::sync::Mutex;
use std::time::Duration;

use super::bit_moves::BitMoves;
use super::layout::{BitLayout, BitPlace};
use super::word_moves::WordMoves;
use super::{Product, ProductRule, legal_entries, ones};
use crate::search::cpu::with_wide_instructions;
use crate::search::memory::{Budget, List, Words};
use crate::search::pool::{LazyThreadPool, unpoisoned};
use crate::search::{Control, Shortcut, Shortcuts, Stop};

/// One way into a row.
#[derive(Clone, Copy, Default)]
pub struct RowEdge {
    pub source: u32,
    pub column_move: u32,
}

/// A set of states. Each row has a summary, which is zero just when the row is empty.
pub struct Layer<'a> {
    bits: &'a [u64],
    pub summaries: &'a [u64],
    row_words: usize,
}

impl Layer<'_> {
    #[inline(always)]
    pub fn row(&self, row: u32) -> &[u64] {
        &self.bits[row as usize * self.row_words..][..self.row_words]
    }
}

/// What one thread has done with its rows.
#[derive(Default)]
pub struct RowCounts {
    pub states: u64,
    pub went_backward: bool,
    /// Scratch: the unseen columns of a row that have no parent yet.
    pub orphans: Vec<u32>,
}

enum ColumnMoves {
    Words(WordMoves),
    Bits(BitMoves),
}

struct Plane {
    bits: Words,
    summaries: List<u64>,
}

/// The edges into each row.
struct IncomingRows {
    edges: List<RowEdge>,
    /// Where each row's edges begin, and where the last row's end.
    bounds: List<usize>,
}

impl IncomingRows {
    fn new(
        rules: &[&ProductRule],
        layout: &BitLayout,
        control: &Control,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut bounds = List::filled(layout.row.size + 1, 0, budget)?;
        for rule in rules {
            control.check()?;
            for (_, target) in legal_entries(&layout.row.table(rule, budget)?) {
                bounds[target as usize] += 1;
            }
        }
        let mut total = 0;
        for bound in bounds.iter_mut() {
            total += *bound;
            *bound = total;
        }
        // Each row's edges are filled in from its end, which leaves the bound at its beginning.
        let mut edges = List::filled(total, RowEdge::default(), budget)?;
        for (column_move, rule) in (0..).zip(rules) {
            control.check()?;
            for (source, target) in legal_entries(&layout.row.table(rule, budget)?) {
                bounds[target as usize] -= 1;
                edges[bounds[target as usize]] = RowEdge {
                    source: source as u32,
                    column_move,
                };
            }
        }
        Ok(Self { edges, bounds })
    }
}

pub struct Rows {
    incoming: IncomingRows,
    moves: ColumnMoves,
    frontier: Plane,
    next: Plane,
    row_words: usize,
    wide_instructions: bool,
    pub went_backward: bool,
}

impl Rows {
    /// Besides the two planes' bits.
    pub fn bytes(layout: &BitLayout, rules: usize, edges: u64) -> u64 {
        let moves = if layout.whole_words {
            0
        } else {
            BitMoves::bytes(layout, rules)
        };
        edges
            .saturating_mul(8)
            .saturating_add(moves)
            .saturating_add(28 * layout.row.size as u64)
    }

    pub fn new(
        product: &Product,
        layout: &BitLayout,
        allowed: Shortcuts,
        control: &Control,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (moves, rules) = if layout.whole_words {
            let (moves, rules) = WordMoves::new(product, layout, budget)?;
            (ColumnMoves::Words(moves), rules)
        } else {
            let moves = BitMoves::new(
                product,
                layout,
                allowed.contains(Shortcut::Backward),
                control,
                budget,
            )?;
            (ColumnMoves::Bits(moves), product.rules.iter().collect())
        };
        let plane = || {
            Ok::<_, Stop>(Plane {
                bits: Words::zeroed(layout.words(), budget)?,
                summaries: List::filled(layout.row.size, 0, budget)?,
            })
        };
        Ok(Self {
            frontier: plane()?,
            next: plane()?,
            incoming: IncomingRows::new(&rules, layout, control, budget)?,
            moves,
            row_words: layout.row_words(),
            wide_instructions: allowed.contains(Shortcut::Vectors),
            went_backward: false,
        })
    }

    /// Makes these states the frontier, which must be empty.
    pub fn load(&mut self, places: &[BitPlace]) {
        for place in places {
            let (word, bit) = place.locate(self.row_words);
            self.frontier.bits.plain()[word] |= bit;
            let summary = &mut self.frontier.summaries[place.row as usize];
            match self.moves {
                ColumnMoves::Words(_) => *summary |= 1 << (place.column / 64),
                ColumnMoves::Bits(_) => *summary += 1,
            }
        }
    }

    pub fn frontier(&mut self) -> &[u64] {
        self.frontier.bits.plain()
    }

    /// Empties the frontier into a list.
    pub fn unload(&mut self, places: &mut List<BitPlace>) -> Result<(), Stop> {
        let rows = self.frontier.bits.plain().chunks_mut(self.row_words);
        for (row, (words, summary)) in (0..).zip(rows.zip(self.frontier.summaries.iter_mut())) {
            if std::mem::take(summary) == 0 {
                continue;
            }
            for (index, word) in words.iter_mut().enumerate() {
                for bit in ones(std::mem::take(word)) {
                    let column = (64 * index + bit) as u32;
                    places.push(BitPlace { row, column })?;
                }
            }
        }
        Ok(())
    }

    /// Adds the next layer to `seen`, telling `count` of its states as they are found. If
    /// that fails, `seen` is put back as it was. The frontier makes about `moves` moves.
    pub fn step(
        &mut self,
        seen: &mut [u64],
        moves: f64,
        control: &Control,
        pool: &mut LazyThreadPool,
        count: impl FnMut(u64) -> Result<(), Stop> + Send,
    ) -> Result<(), Stop> {
        // Any of these takes about a nanosecond.
        let work = (seen.len() + self.incoming.edges.len()) as f64 + moves;
        let is_long = Duration::from_nanos(work as u64) >= control.tuning.shared_time;
        let threads = if is_long { pool.muster() } else { 1 };
        let rows_per_piece = (4 * control.tuning.batch_words)
            .div_ceil(self.row_words)
            .max(1);
        let words_per_piece = rows_per_piece * self.row_words;
        let frontier = Layer {
            bits: self.frontier.bits.plain(),
            summaries: &self.frontier.summaries,
            row_words: self.row_words,
        };
        let pieces = (seen.chunks_mut(words_per_piece))
            .zip(self.next.bits.plain().chunks_mut(words_per_piece))
            .zip(self.next.summaries.chunks_mut(rows_per_piece))
            .zip((0..).step_by(rows_per_piece))
            .map(|(((seen, next), summaries), first_row)| RowChunk {
                first_row,
                seen,
                next,
                summaries,
            });
        let desk = Mutex::new(RowQueue {
            pieces,
            count,
            rows_taken: 0,
            went_backward: false,
            outcome: Ok(()),
        });
        pool.run(0..threads, |_| {
            let mut tally = RowCounts::default();
            let exchange = |tally: &mut RowCounts| unpoisoned(desk.lock()).exchange(tally);
            while let Some(piece) = exchange(&mut tally) {
                with_wide_instructions(
                    self.wide_instructions,
                    #[inline(always)]
                    || piece.fill(&self.incoming, &self.moves, &frontier, &mut tally),
                );
            }
        });
        let RowQueue {
            rows_taken,
            went_backward,
            outcome,
            ..
        } = unpoisoned(desk.into_inner());
        self.went_backward |= went_backward;
        if outcome.is_err() {
            let written = &self.next.bits.plain()[..rows_taken * self.row_words];
            seen.iter_mut()
                .zip(written)
                .for_each(|(seen, new)| *seen &= !new);
        }
        std::mem::swap(&mut self.frontier, &mut self.next);
        outcome
    }
}

/// Hands out the pieces in order. Every piece that is taken gets finished.
struct RowQueue<Pieces, Count> {
    pieces: Pieces,
    count: Count,
    rows_taken: usize,
    went_backward: bool,
    outcome: Result<(), Stop>,
}

impl<'a, Pieces, Count> RowQueue<Pieces, Count>
where
    Pieces: Iterator<Item = RowChunk<'a>>,
    Count: FnMut(u64) -> Result<(), Stop>,
{
    /// Takes in the work on one piece and gives the next.
    fn exchange(&mut self, tally: &mut RowCounts) -> Option<RowChunk<'a>> {
        self.went_backward |= tally.went_backward;
        self.outcome = self
            .outcome
            .and((self.count)(std::mem::take(&mut tally.states)));
        self.outcome.ok()?;
        let piece = self.pieces.next()?;
        self.rows_taken += piece.summaries.len();
        Some(piece)
    }
}

/// Rows that one thread has to itself.
struct RowChunk<'a> {
    first_row: usize,
    seen: &'a mut [u64],
    next: &'a mut [u64],
    summaries: &'a mut [u64],
}

impl RowChunk<'_> {
    #[inline(always)]
    fn fill(
        self,
        incoming: &IncomingRows,
        moves: &ColumnMoves,
        frontier: &Layer,
        tally: &mut RowCounts,
    ) {
        let row_words = frontier.row_words;
        let rows = self
            .seen
            .chunks_mut(row_words)
            .zip(self.next.chunks_mut(row_words));
        for (row, ((seen, next), summary)) in (self.first_row..).zip(rows.zip(self.summaries)) {
            if *summary != 0 {
                next.fill(0);
            }
            let edges = &incoming.edges[incoming.bounds[row]..incoming.bounds[row + 1]];
            *summary = match moves {
                ColumnMoves::Words(moves) => moves.gather(edges, frontier, seen, next, tally),
                ColumnMoves::Bits(moves) => moves.gather(edges, frontier, seen, next, tally),
            };
        }
    }
}
