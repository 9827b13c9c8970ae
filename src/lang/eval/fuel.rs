//! Bounds the work of one evaluation, so that no file can hang the program.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Problem;
use crate::lang::model::{MAX_ELEMENTS, Sequence, Value};

pub const MAX_WHILE_ROUNDS: u64 = 10_000_000;
pub const MAX_ROUNDS: u64 = 30_000_000;

/// In values. Small collections are bounded by the work that making them takes.
pub const MAX_IN_LARGE_COLLECTIONS: u64 = 40_000_000;
const LARGE: u64 = 100_000;

/// A round of a loop, or a call, takes about as long as this many elements take to copy.
const WORK_OF_A_ROUND: u64 = 16;
const WORK_BETWEEN_POLLS: u64 = 1 << 18;

/// Asked now and then during a long evaluation: true stops it.
pub type Interrupt<'a> = &'a (dyn Fn() -> bool + Sync);

/// An `Interrupt` that stops work soon after so many rounds. `Fuel` asks when it starts and
/// then at fixed amounts of work, so counting the questions needs no clock.
pub fn fuse(rounds: u64) -> impl Fn() -> bool + Sync {
    let polls = AtomicU64::new(0);
    move || polls.fetch_add(1, Relaxed) > rounds * WORK_OF_A_ROUND / WORK_BETWEEN_POLLS
}

#[derive(Default)]
pub struct Fuel<'a> {
    /// Work since this was made.
    total: u64,
    /// `total` when the current evaluation began.
    at_start: u64,
    next_poll: u64,
    /// Values in the large collections that the current evaluation has made.
    in_large_collections: u64,
    /// Values that were put into collections since one was last weighed.
    unweighed: u64,
    pub interrupt: Option<Interrupt<'a>>,
}

impl Fuel<'_> {
    pub fn restart(&mut self) {
        self.at_start = self.total;
        self.in_large_collections = 0;
        self.unweighed = 0;
    }

    /// The work of all evaluations so far, in rounds of a loop.
    pub fn rounds(&self) -> u64 {
        self.total / WORK_OF_A_ROUND
    }

    #[inline]
    pub fn round(&mut self) -> Result<(), Problem> {
        self.charge(WORK_OF_A_ROUND)
    }

    /// Counts the whole rounds that copying a state takes. They are no part of an evaluation's
    /// own work, and so cannot take it past its limit.
    pub fn count_copying(&mut self, variables: u64) {
        let work = variables - variables % WORK_OF_A_ROUND;
        self.total += work;
        self.at_start += work;
    }

    /// For work that no limit counts, which must not keep an interrupt waiting all the same.
    pub fn hasten_poll(&mut self, work: u64) -> Result<(), Problem> {
        self.next_poll = self.next_poll.saturating_sub(WORK_OF_A_ROUND + work);
        self.charge(0)
    }

    #[inline]
    pub fn charge(&mut self, work: u64) -> Result<(), Problem> {
        self.total += work;
        if self.total - self.at_start > MAX_ROUNDS * WORK_OF_A_ROUND {
            return Err(Problem::TooMuchWork);
        }
        if self.total >= self.next_poll {
            if self.interrupt.is_some_and(|asked| asked()) {
                return Err(Problem::Interrupted);
            }
            self.next_poll = self.total + WORK_BETWEEN_POLLS;
        }
        Ok(())
    }

    /// Pays for a collection of `length` values before it is built.
    pub fn reserve(&mut self, length: u64) -> Result<(), Problem> {
        if length > MAX_ELEMENTS {
            return Err(Problem::TooLarge);
        }
        self.charge(length)
    }

    /// Pays for values that were put into a collection. Weighing it takes long, so is done only
    /// now and then.
    pub fn grow(&mut self, whole: &Value, added: u64) -> Result<(), Problem> {
        self.unweighed += added;
        if self.unweighed < MAX_ELEMENTS / 16 && whole.len() <= MAX_ELEMENTS {
            return self.charge(added);
        }
        self.unweighed = 0;
        self.reserve(whole.weight() - 1)
    }

    /// Notes a value that has been made, since any number of them may be kept at once.
    pub fn note(&mut self, made: &Value) -> Result<(), Problem> {
        let length = match made {
            Value::Set(set) if set.len() >= LARGE => set.listed().len() as u64,
            _ => made.len(),
        };
        self.in_large_collections += if length >= LARGE { length } else { 0 };
        match self.in_large_collections {
            ..=MAX_IN_LARGE_COLLECTIONS => Ok(()),
            _ => Err(Problem::TooManyLarge),
        }
    }

    /// Pays for going through all of a sequence.
    pub fn walk<'v>(
        &mut self,
        sequence: Sequence<'v>,
    ) -> Result<impl DoubleEndedIterator<Item = Value> + Clone + use<'v>, Problem> {
        self.reserve(sequence.len())?;
        Ok(sequence.iter())
    }
}
