//! Every state met, numbered in order of arrival, in blocks that can be used again.

use std::collections::VecDeque;
use std::ops::Range;

use crate::search::Stop;
use crate::search::memory::{Budget, Words};

/// One huge page. Only the first block is ever shorter, so that a tiny search stays tiny.
const BLOCK_WORDS: usize = 1 << 18;
const MOST_SPARE_BLOCKS: usize = 4;

pub struct Queue {
    width: u64,
    blocks: VecDeque<Words>,
    spare: Vec<Words>,
    /// Where the first block begins and the last state ends, in words ever pushed.
    front: u64,
    back: u64,
    budget: Budget,
}

impl Queue {
    pub fn new(width: usize, budget: &Budget) -> Self {
        Self {
            width: width as u64,
            blocks: VecDeque::from([Words::empty(budget)]),
            spare: Vec::new(),
            front: 0,
            back: 0,
            budget: budget.clone(),
        }
    }

    pub fn push(&mut self, mut states: &[u64]) -> Result<(), Stop> {
        while !states.is_empty() {
            let (block, offset) = self.locate(self.back);
            if block == self.blocks.len() {
                let fresh = || Words::zeroed(BLOCK_WORDS, &self.budget);
                self.blocks
                    .push_back(self.spare.pop().map_or_else(fresh, Ok)?);
            }
            let block = &mut self.blocks[block];
            let (piece, rest) = states.split_at(states.len().min(BLOCK_WORDS - offset));
            let end = offset + piece.len();
            if end > block.len() {
                block.lengthen((2 * end).next_power_of_two().clamp(64, BLOCK_WORDS))?;
            }
            block.plain()[offset..end].copy_from_slice(piece);
            self.back += piece.len() as u64;
            states = rest;
        }
        Ok(())
    }

    /// Replaces `out` with the states that have these numbers.
    pub fn read(&mut self, numbers: Range<u64>, out: &mut Vec<u64>) {
        out.clear();
        let (mut next, end) = (numbers.start * self.width, numbers.end * self.width);
        while next < end {
            let (block, offset) = self.locate(next);
            let len = (end - next).min((BLOCK_WORDS - offset) as u64);
            out.extend_from_slice(&self.blocks[block].plain()[offset..][..len as usize]);
            next += len;
        }
    }

    /// The states before this one will not be read again.
    pub fn forget_before(&mut self, number: u64) {
        while self.front + BLOCK_WORDS as u64 <= number * self.width {
            self.front += BLOCK_WORDS as u64;
            self.spare.extend(self.blocks.pop_front());
            self.spare.truncate(MOST_SPARE_BLOCKS);
        }
    }

    fn locate(&self, word: u64) -> (usize, usize) {
        let held = (word - self.front) as usize;
        (held / BLOCK_WORDS, held % BLOCK_WORDS)
    }
}
