//! What comes of removing each piece of a level in turn.

use super::{Analysis, Analyst};
use crate::lang::check::{PlaceKind, Variation};
use crate::solve::generate::removals;
use crate::solve::{Answer, RuntimeError, Solution, Wanted};

/// A maze has as many pieces as walls, and a list of thousands would help no one.
const MOST_PIECES: usize = 100;
/// All the searches together may meet this many times as many states as one may.
const SEARCHES_IN_FULL: u64 = 8;

#[derive(Debug)]
pub struct PieceRemoval {
    /// As they are printed. The place of a set's member is the param.
    pub piece: String,
    pub place: String,
    pub is_member: bool,
    /// It is an error too if the rules refuse the level without the piece.
    pub answer: Result<Answer, RuntimeError>,
    /// Whether the optimum changes, if that is known.
    pub is_needed: Option<bool>,
}

impl Analyst<'_, '_> {
    pub(super) fn add_pieces(
        &mut self,
        mut variation: Variation,
        most_states: u64,
        analysis: &mut Analysis,
    ) {
        let Answer::Solved { solution, .. } = &analysis.solving.answer else {
            return;
        };
        let optimum = |it: &Solution| (it.best, it.path.cost);
        let mut states_left = SEARCHES_IN_FULL * most_states;
        for removal in removals(&variation, MOST_PIECES) {
            let (places, printer) = (&variation.places[removal.param], variation.own.printer());
            let key = printer.quoted(&places.keys[removal.place], &places.key_type);
            let is_member = places.kind == PlaceKind::Set;
            let (piece, place) = match is_member {
                true => (key, places.name.clone()),
                false => (printer.quoted(&removal.piece, &places.item_type), key),
            };
            let rest = variation.instance(removal.items.into_iter());
            let solving = rest.map_err(RuntimeError::from).and_then(|rest| {
                self.search(&rest, Some(most_states.min(states_left)), |run| {
                    run.solve(Wanted::default())
                })
            });
            states_left = states_left.saturating_sub(solving.as_ref().map_or(0, |it| it.visited));
            let answer = solving.map(|it| it.answer);
            let is_needed = match &answer {
                Ok(Answer::Solved {
                    solution: other, ..
                }) => Some(optimum(other) != optimum(solution)),
                Ok(Answer::Stopped { .. }) => None,
                Err(mistake) if mistake.diagnostic.code == crate::lang::check::codes::STOPPED => {
                    None
                }
                Ok(Answer::Unsolvable) | Err(_) => Some(true),
            };
            analysis.pieces.push(PieceRemoval {
                piece,
                place,
                is_member,
                answer,
                is_needed,
            });
        }
    }
}
