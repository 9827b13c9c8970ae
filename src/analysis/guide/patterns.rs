//! Small pattern databases over all the pieces of a variable, indexed by their places.
//!
//! Unlike those of `heuristic`, they are added up whether or not that is a lower bound.

use super::pieces::{MOST_PIECES_TOGETHER, Pieces, PlaceFields, WantedValue};
use crate::search::guide::{Guide, Rater};
use crate::search::paired;
use crate::search::{Abandoned, Control, side_by_side};

/// As `Pieces::work` counts it.
const MOST_WORK: usize = 40 << 20;
/// For each placing of a pattern, its table and the search that fills it take about this much.
const BYTES_PER_PLACING: usize = 16;

pub struct Patterns {
    places: PlaceFields,
    /// What is stored for each of its pieces, and their distances.
    tables: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Patterns {
    /// Each has pieces whose homes are few moves apart.
    pub fn new(all: &Pieces, control: &Control) -> Option<Self> {
        let Pieces { places, pieces, .. } = all;
        let is_affordable = |&size: &usize| {
            let bytes =
                (places.len().saturating_pow(size as u32)).saturating_mul(BYTES_PER_PLACING);
            all.work(size) <= MOST_WORK
                && control.max_memory.is_none_or(|most| bytes as u64 <= most)
        };
        let size = (2..=MOST_PIECES_TOGETHER.min(pieces.len()))
            .take_while(is_affordable)
            .last()?;
        let table = |pattern: Vec<&WantedValue>| {
            let stored = pattern.iter().map(|it| it.stored).collect();
            Some((stored, all.distances(&pattern, control)?))
        };
        let tables = side_by_side(clusters(all, size, control)?, control, table);
        Some(Self {
            places: places.clone(),
            tables: tables.into_iter().collect::<Option<_>>()?,
        })
    }

    pub fn size(&self) -> usize {
        self.tables[0].0.len()
    }
}

fn clusters<'a>(
    all: &'a Pieces,
    size: usize,
    control: &Control,
) -> Option<Vec<Vec<&'a WantedValue>>> {
    let mut left = Vec::from_iter(all.pieces.iter().zip(all.lone_distances(control)?));
    let mut clusters = Vec::new();
    while !left.is_empty() {
        let mut cluster = vec![left.remove(0).0];
        while cluster.len() < size {
            let spread = |&it: &usize| {
                let distances = cluster
                    .iter()
                    .map(|member| u32::from(left[it].1[usize::from(member.home)]));
                // The second keeps it from stretching into a line.
                (
                    distances.clone().sum::<u32>(),
                    distances.take(1).sum::<u32>(),
                )
            };
            let Some(nearest) = (0..left.len()).min_by_key(spread) else {
                break;
            };
            cluster.push(left.remove(nearest).0);
        }
        clusters.push(cluster);
    }
    Some(clusters)
}

impl Guide for Patterns {
    fn rater(&self) -> Box<dyn Rater + '_> {
        Box::new(self)
    }
}

impl Rater for &Patterns {
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned> {
        let (count, mut place_of) = (self.places.len(), [0; 256]);
        for (state, total) in paired(states, totals) {
            self.places.locate(state, &mut place_of);
            let mut moves = 0;
            for (pieces, table) in &self.tables {
                let places = pieces
                    .iter()
                    .map(|&it| usize::from(place_of[usize::from(it)]));
                moves += u32::from(table[places.fold(0, |all, it| all * count + it)]);
            }
            *total += weight * moves as f32;
        }
        Ok(())
    }
}
