//! Every state met, numbered in order of arrival, in blocks that can be used again.

use std::collections::VecDeque;
use std::ops::Range;

use crate::search::Stop;
use crate::search::memory::{Budget, List, Words};

/// One huge page. Only the first block is ever shorter, so that a tiny search stays tiny.
const BLOCK_WORDS: usize = 1 << 18;
const MOST_SPARE_BLOCKS: usize = 4;

pub struct Queue {
    width: u64,
    /// Whether no state is forgotten, so that it pays to make the old blocks smaller.
    is_kept: bool,
    blocks: VecDeque<QueueBlock>,
    spare: Vec<Words>,
    /// Where the first block begins and the last state ends, in words ever pushed.
    front: u64,
    back: u64,
    budget: Budget,
}

enum QueueBlock {
    Wide(Words),
    /// A full one, whose words all fit in half the room.
    Narrow(List<u32>),
}

impl Queue {
    pub fn new(width: usize, is_kept: bool, budget: &Budget) -> Self {
        Self {
            width: width as u64,
            is_kept,
            blocks: VecDeque::from([QueueBlock::Wide(Words::empty(budget))]),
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
                self.narrow_last_block();
                let fresh = || Words::zeroed(BLOCK_WORDS, &self.budget);
                self.blocks
                    .push_back(QueueBlock::Wide(self.spare.pop().map_or_else(fresh, Ok)?));
            }
            let QueueBlock::Wide(block) = &mut self.blocks[block] else {
                unreachable!("a narrow block is full");
            };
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
            let places = offset..offset + len as usize;
            match &mut self.blocks[block] {
                QueueBlock::Wide(words) => out.extend_from_slice(&words.plain()[places]),
                QueueBlock::Narrow(words) => {
                    out.extend(words[places].iter().map(|&it| u64::from(it)))
                }
            }
            next += len;
        }
    }

    /// The states before this one will not be read again.
    pub fn forget_before(&mut self, number: u64) {
        while self.front + BLOCK_WORDS as u64 <= number * self.width {
            self.front += BLOCK_WORDS as u64;
            if let Some(QueueBlock::Wide(words)) = self.blocks.pop_front() {
                self.spare.push(words);
            }
            self.spare.truncate(MOST_SPARE_BLOCKS);
        }
    }

    fn narrow_last_block(&mut self) {
        if self.is_kept
            && let Some(last) = self.blocks.back_mut()
            && let QueueBlock::Wide(full) = last
            && full.plain().iter().fold(0, |all, it| all | it) >> 32 == 0
            && let Ok(mut narrow) = List::filled(BLOCK_WORDS, 0, &self.budget)
        {
            (narrow.iter_mut().zip(full.plain())).for_each(|(to, from)| *to = *from as u32);
            if let QueueBlock::Wide(full) = std::mem::replace(last, QueueBlock::Narrow(narrow)) {
                self.spare.push(full);
            }
        }
    }

    fn locate(&self, word: u64) -> (usize, usize) {
        let held = (word - self.front) as usize;
        (held / BLOCK_WORDS, held % BLOCK_WORDS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_read_back_from_wide_and_narrow_blocks() {
        let mut words = Vec::from_iter((0..3 * BLOCK_WORDS as u64 + 9).map(|it| it * 4001));
        words[BLOCK_WORDS + 5] = 1 << 32;
        let (mut queue, mut read) = (Queue::new(3, true, &Budget::new(None)), Vec::new());
        words.chunks(3000).for_each(|it| queue.push(it).unwrap());
        let narrow = queue
            .blocks
            .iter()
            .map(|it| matches!(it, QueueBlock::Narrow(_)));
        assert!(narrow.eq([true, false, true, false]));
        queue.read(1..words.len() as u64 / 3, &mut read);
        assert!(read == words[3..]);
    }
}
