//! Numbers states as they are met, and keeps how far each is from a start.

use super::batch::keys_of;
use super::cpu::prefetch;
use super::memory::{Budget, List, Words};
use super::store::KeyTable;
use super::{Control, Space, Stop, StoreKind, Worker};

/// Node numbers fit in 31 bits.
const MOST_NODES: usize = i32::MAX as usize;

/// The length of a path. Every move lengthens it, even one that costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub struct PathLength {
    pub cost: u64,
    pub moves: u32,
}

impl PathLength {
    pub const START: Self = Self { cost: 0, moves: 0 };
    pub const NONE: Self = Self {
        cost: u64::MAX,
        moves: u32::MAX,
    };

    /// Where every move costs 1.
    pub fn of_moves(moves: usize) -> Self {
        Self {
            cost: moves as u64,
            moves: moves as u32,
        }
    }

    /// Both costs are at most `i64::MAX`, so the sum fits.
    pub fn after(self, cost: u64) -> Self {
        Self {
            cost: self.cost + cost,
            moves: self.moves + 1,
        }
    }
}

pub struct Nodes<'a> {
    pub space: &'a dyn Space,
    pub control: &'a Control,
    pub budget: Budget,
    /// By number. A new node's is `PathLength::NONE`.
    pub labels: List<PathLength>,
    index: Index,
    /// The size of a dense index, while moving to one is still in question.
    dense_bytes: Option<u64>,
    keys: Vec<u64>,
    ranks: Vec<u64>,
}

enum Index {
    Hashed(KeyTable),
    Ranked(RankIndex),
}

impl<'a> Nodes<'a> {
    pub fn new(space: &'a dyn Space, control: &'a Control, budget: &Budget) -> Self {
        let rank_count = space.rank_count().filter(|_| control.dense);
        Self {
            space,
            control,
            budget: budget.clone(),
            labels: List::new(budget),
            index: Index::Hashed(KeyTable::new(space.width(), budget)),
            dense_bytes: rank_count.and_then(|ranks| ranks.checked_mul(4)),
            keys: Vec::new(),
            ranks: Vec::new(),
        }
    }

    /// Forgets every node, and gives the memory back.
    pub fn clear(&mut self) {
        *self = Self::new(self.space, self.control, &self.budget);
    }

    pub fn store(&self) -> StoreKind {
        match self.index {
            Index::Hashed(_) => StoreKind::Hash,
            Index::Ranked(_) => StoreKind::Dense,
        }
    }

    /// Replaces `numbers` with each state's number, making nodes for the new ones.
    pub fn number(
        &mut self,
        worker: &mut dyn Worker,
        states: &[u64],
        numbers: &mut Vec<u32>,
    ) -> Result<(), Stop> {
        numbers.clear();
        if states.is_empty() {
            return Ok(());
        }
        if self.labels.len() + states.len() > MOST_NODES {
            return Err(Stop::Memory);
        }
        self.consider_dense_index(worker);
        let keys = keys_of(self.space, worker, states, &mut self.keys);
        let len = match &mut self.index {
            Index::Hashed(table) => {
                table.number(keys, numbers)?;
                table.len()
            }
            Index::Ranked(index) => {
                worker.ranks(keys, &mut self.ranks);
                index.number(&self.ranks, numbers);
                index.len as usize
            }
        };
        self.labels.lengthen(len, PathLength::NONE)
    }

    /// Gives the states this label.
    pub fn add(
        &mut self,
        worker: &mut dyn Worker,
        states: &[u64],
        label: PathLength,
    ) -> Result<(), Stop> {
        let mut numbers = Vec::new();
        self.number(worker, states, &mut numbers)?;
        for number in numbers {
            self.labels[number as usize] = label;
        }
        Ok(())
    }

    /// Replaces `numbers` with the number of each state that has one.
    pub fn look_up(
        &mut self,
        worker: &mut dyn Worker,
        states: &[u64],
        numbers: &mut Vec<Option<u32>>,
    ) {
        numbers.clear();
        if states.is_empty() {
            return;
        }
        let keys = keys_of(self.space, worker, states, &mut self.keys);
        match &mut self.index {
            Index::Hashed(table) => {
                numbers.extend(keys.chunks(table.width()).map(|key| table.find(key)))
            }
            Index::Ranked(index) => {
                worker.ranks(keys, &mut self.ranks);
                numbers.extend(self.ranks.iter().map(|&rank| index.find(rank)));
            }
        }
    }

    pub fn has_label(&self, number: Option<u32>, label: PathLength) -> bool {
        number.is_some_and(|number| self.labels[number as usize] == label)
    }

    fn consider_dense_index(&mut self, worker: &mut dyn Worker) {
        // Many times a bit array's allowance, as a node is several times the size of a key.
        let allowance = self.control.tuning.dense_bytes_per_state.saturating_mul(8);
        let affordable = allowance.saturating_mul(self.labels.len() as u64);
        let Some(bytes) = self.dense_bytes.take_if(|bytes| *bytes <= affordable) else {
            return;
        };
        let words = usize::try_from(bytes.div_ceil(8)).unwrap_or(usize::MAX);
        // If the array does not fit, the hash table carries on.
        if let (Index::Hashed(table), Ok(words)) =
            (&mut self.index, Words::zeroed(words, &self.budget))
        {
            let mut index = RankIndex { words, len: 0 };
            let mut numbers = Vec::new();
            table.for_each_batch(|keys| {
                worker.ranks(keys, &mut self.ranks);
                index.number(&self.ranks, &mut numbers);
            });
            self.index = Index::Ranked(index);
        }
    }
}

/// Half a word for each rank: its node's number plus one, or zero.
struct RankIndex {
    words: Words,
    len: u32,
}

impl RankIndex {
    fn find(&mut self, rank: u64) -> Option<u32> {
        let word = self.words.plain()[(rank / 2) as usize];
        ((word >> (rank % 2 * 32)) as u32).checked_sub(1)
    }

    fn number(&mut self, ranks: &[u64], numbers: &mut Vec<u32>) {
        let (words, mut len) = (self.words.plain(), self.len);
        for &rank in ranks {
            prefetch(words, (rank / 2) as usize);
        }
        numbers.clear();
        numbers.extend(ranks.iter().map(|&rank| {
            let (word, shift) = (&mut words[(rank / 2) as usize], rank % 2 * 32);
            let held = (*word >> shift) as u32;
            len += u32::from(held == 0);
            let entry = std::hint::select_unpredictable(held == 0, len, held);
            *word |= u64::from(entry) << shift;
            entry - 1
        }));
        self.len = len;
    }
}
