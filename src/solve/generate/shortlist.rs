//! The best levels so far.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use super::criteria::Grade;
use super::examiner::{CandidateFailure, Examiner};
use super::family::ItemId;
use super::{GenerateOptions, GeneratedLevel};

/// Unless the options say how many.
const USUAL_LEVELS: usize = 10;

/// A level that qualifies, with its figures.
pub struct LevelRecord {
    pub level: Vec<ItemId>,
    pub score: i64,
    pub confirmed: Arc<GeneratedLevel>,
    /// The number of the climb that found it.
    pub climb: Option<usize>,
}

/// The lower, the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LevelRank {
    /// Whether its climb went on to a better level, which is likely to be much like it.
    is_superseded: bool,
    pub score: i64,
    /// Breaks ties by the seed.
    lot: u64,
}

pub struct Shortlist {
    /// In order of rank. One more is kept than is wanted, to show whether there are more.
    entries: Vec<(LevelRank, LevelRecord)>,
    wanted: usize,
    /// Whether only the levels that share the best score are wanted.
    keeps_to_best: bool,
    seed: u64,
}

impl LevelRecord {
    pub fn new(
        level: &[ItemId],
        grade: Grade,
        confirmed: GeneratedLevel,
        climb: Option<usize>,
    ) -> Self {
        Self {
            level: level.to_vec(),
            score: grade.score,
            confirmed: confirmed.into(),
            climb,
        }
    }
}

impl Examiner<'_> {
    /// Gives nothing if the level must be minimal, and is not.
    pub fn record(
        &mut self,
        level: &[ItemId],
        grade: Grade,
    ) -> Result<Option<LevelRecord>, CandidateFailure> {
        if self.generator.options.is_minimal && self.spare_pieces(level, 1)? > 0 {
            return Ok(None);
        }
        Ok(Some(LevelRecord::new(
            level,
            grade,
            self.confirm(level, grade)?,
            None,
        )))
    }
}

impl Shortlist {
    pub fn new(options: &GenerateOptions) -> Self {
        Self {
            entries: Vec::new(),
            wanted: options.take.unwrap_or(USUAL_LEVELS),
            keeps_to_best: options.take.is_none(),
            seed: options.seed,
        }
    }

    pub fn rank(&self, score: i64, level: &[ItemId]) -> LevelRank {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(self.seed);
        level.iter().for_each(|&it| hasher.write_u32(it));
        LevelRank {
            is_superseded: false,
            score,
            lot: hasher.finish(),
        }
    }

    pub fn vacancies(&self) -> usize {
        self.wanted + 1 - self.entries.len()
    }

    pub fn has_enough(&self) -> bool {
        self.entries.len() >= self.wanted
    }

    pub fn has_more(&self) -> bool {
        self.entries.len() > self.wanted
    }

    pub fn wants(&self, rank: LevelRank) -> bool {
        let is_outclassed = self
            .entries
            .first()
            .is_some_and(|it| it.0.score < rank.score);
        !(self.keeps_to_best && is_outclassed)
            && self
                .entries
                .get(self.wanted)
                .is_none_or(|last| rank < last.0)
    }

    pub fn wants_record(&self, record: &LevelRecord) -> bool {
        self.wants(self.rank(record.score, &record.level))
    }

    pub fn records(&self) -> impl Iterator<Item = &LevelRecord> {
        self.entries.iter().map(|it| &it.1)
    }

    pub fn add(&mut self, record: LevelRecord) {
        for (rank, earlier) in &mut self.entries {
            rank.is_superseded |= earlier.climb.is_some() && earlier.climb == record.climb;
        }
        self.entries
            .push((self.rank(record.score, &record.level), record));
        self.entries.sort_by_key(|it| it.0);
        let best = self.entries[0].0.score;
        self.entries
            .retain(|it| !self.keeps_to_best || it.0.score == best);
        self.entries.truncate(self.wanted + 1);
    }

    /// From now on levels rank by their scores alone.
    pub fn forget_climbs(&mut self) {
        self.entries
            .iter_mut()
            .for_each(|it| it.0.is_superseded = false);
        self.entries.sort_by_key(|it| it.0);
    }

    /// The easiest first.
    pub fn levels(&self) -> Vec<Arc<GeneratedLevel>> {
        let mut levels = Vec::from_iter(
            self.records()
                .take(self.wanted)
                .map(|it| Arc::clone(&it.confirmed)),
        );
        levels.reverse();
        levels.sort_by_key(|it| {
            let figures = &it.figures;
            (
                figures.cost.is_none(),
                figures.cost,
                figures.moves,
                std::cmp::Reverse(figures.solutions),
            )
        });
        levels
    }
}
