//! Where a move carries one piece: the pieces' distances, and two more for each pair of them that
//! cannot both take a shortest way. For sliding tiles those are the linear conflicts.

use super::pieces::{Pieces, PlaceFields};
use crate::search::guide::{Guide, Rater};
use crate::search::paired;
use crate::search::{Abandoned, Control, side_by_side};

const MOST_PLACES: usize = u64::BITS as usize;
/// On average, for a piece in a place. With more, conflicts are too common to tell anything.
const MOST_RIVALS: usize = 8;

pub struct PairConflicts {
    places: PlaceFields,
    /// What is stored for each piece, and what it means that it is in each place.
    pieces: Vec<(u8, Vec<PieceAt>)>,
}

#[derive(Clone, Default)]
struct PieceAt {
    distance: u32,
    /// Later pieces, each with the places where it conflicts with this one.
    rivals: Vec<(u8, u64)>,
}

impl PairConflicts {
    pub fn new(all: &Pieces, control: &Control) -> Option<Self> {
        let (Pieces { places, pieces, .. }, count) = (all, all.places.len());
        (all.carried == 1 && count <= MOST_PLACES).then_some(())?;
        let alone = all.lone_distances(control)?;
        let of_piece = |first: usize| {
            let placing = |&distance: &u8| PieceAt {
                distance: distance.into(),
                rivals: Vec::new(),
            };
            let mut placings = Vec::from_iter(alone[first].iter().map(placing));
            for second in first + 1..pieces.len() {
                let together = all.distances(&[&pieces[first], &pieces[second]], control)?;
                for (place, (placing, row)) in
                    placings.iter_mut().zip(together.chunks(count)).enumerate()
                {
                    let conflicts = |&other: &usize| {
                        other != place
                            && u32::from(row[other])
                                > placing.distance + u32::from(alone[second][other])
                    };
                    let mask = (0..count)
                        .filter(conflicts)
                        .fold(0, |mask, it| mask | 1 << it);
                    placing
                        .rivals
                        .extend((mask != 0).then_some((pieces[second].stored, mask)));
                }
            }
            Some((pieces[first].stored, placings))
        };
        let made = side_by_side(Vec::from_iter(0..pieces.len()), control, of_piece);
        let pieces: Vec<(u8, Vec<PieceAt>)> = made.into_iter().collect::<Option<_>>()?;
        let rivals: usize = pieces
            .iter()
            .flat_map(|it| &it.1)
            .map(|it| it.rivals.len())
            .sum();
        (1..=MOST_RIVALS * pieces.len() * count)
            .contains(&rivals)
            .then(|| Self {
                places: places.clone(),
                pieces,
            })
    }
}

impl Guide for PairConflicts {
    fn rater(&self) -> Box<dyn Rater + '_> {
        Box::new(self)
    }
}

impl Rater for &PairConflicts {
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned> {
        let mut place_of = [0; 256];
        for (state, total) in paired(states, totals) {
            self.places.locate(state, &mut place_of);
            let mut moves = 0;
            for (stored, placings) in &self.pieces {
                let placing = &placings[usize::from(place_of[usize::from(*stored)])];
                moves += placing.distance;
                for &(rival, places) in &placing.rivals {
                    moves += 2 * (places >> (place_of[usize::from(rival)] % 64) & 1) as u32;
                }
            }
            *total += weight * moves as f32;
        }
        Ok(())
    }
}
