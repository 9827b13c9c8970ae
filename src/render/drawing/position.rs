//! One state of a game, and how each move from it would be made by hand.
//!
//! A film tells pieces from ground by how they behave. So the state is filmed among others: first a
//! sample that is the same all through the game, and then what each move would lead to.

use serde::Serialize;

use super::film::{Film, Track};
use super::markup::{Point, escape_lines};
use super::{Script, ScriptKind, cells_named, readout, sprites};
use crate::lang::model::{Cell, Instance, State};
use crate::solve::{Action, ActionPath, RuntimeError};

/// Of frames in the sample, and of their squares together.
const MOST_SAMPLED: (u64, u64) = (60, 20_000);
/// Likewise of the moves. With more, they are made from a list alone.
const MOST_TRIED: (u64, u64) = (300, 200_000);
/// However large the board is, a walker's steps are tried.
const ALWAYS_TRIED: u64 = 8;

pub struct PositionPainter<'a> {
    instance: &'a Instance,
    /// The beginning of a path from the start.
    sample: Vec<State>,
    goal: Option<State>,
}

/// All its texts are HTML or SVG.
#[derive(Serialize)]
pub struct Position {
    size: Point,
    /// The side of a square, if this is a board.
    square: Option<i32>,
    backdrop: String,
    overlay: String,
    /// The lowest first.
    pieces: Vec<DrawnPiece>,
    /// The names and values of those that are not drawn.
    variables: Vec<(String, String)>,
    /// A small picture of a goal, where the board does not mark it.
    ending: Option<String>,
    /// For each of the moves that were given, or else for none.
    #[serde(skip)]
    pub gestures: Vec<Vec<Gesture>>,
}

#[derive(Serialize)]
struct DrawnPiece {
    markup: String,
    at: Point,
    /// Where it was in the state before, if it was there.
    from: Option<Point>,
}

/// A piece is taken to a place, or else one of the two is touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Gesture {
    /// A place in `Position::pieces`.
    piece: Option<usize>,
    to: Option<Point>,
}

impl<'a> PositionPainter<'a> {
    /// With a solution the pictures are like its own, and show the goal.
    pub fn new(instance: &'a Instance, start: &State, solution: Option<&ActionPath>) -> Self {
        let states = solution.iter().flat_map(|it| it.states(instance).skip(1));
        let most = most_frames(instance, MOST_SAMPLED) as usize;
        Self {
            instance,
            sample: Vec::from_iter(std::iter::once(start.clone()).chain(states.take(most))),
            goal: solution.map(|it| it.end.clone()),
        }
    }

    /// `moves` are the legal ones, each with the state that it leads to.
    pub fn paint(
        &self,
        before: &State,
        state: &State,
        moves: &[(&Action, &State)],
    ) -> Result<Position, RuntimeError> {
        let (instance, last) = (self.instance, self.goal.as_ref().unwrap_or(&self.sample[0]));
        let is_affordable =
            moves.len() as u64 <= most_frames(instance, MOST_TRIED).max(ALWAYS_TRIED);
        let moves = if is_affordable { moves } else { &[] };
        let mut states = self.sample.clone();
        states.extend([last, before, state].map(State::clone));
        let now = states.len() - 1;
        let mut named_cells: Vec<Vec<Cell>> = vec![Vec::new(); now];
        for &(action, next) in moves {
            states.extend([next, state].map(State::clone));
            named_cells.extend([cells_named(action), Vec::new()]);
        }
        states.push(last.clone());
        let is_tried =
            |frame: usize| frame > now && frame + 1 < states.len() && (frame - now) % 2 == 1;
        let script = Script {
            instance,
            states: &states,
            before: &|frame| {
                frame
                    .checked_sub(1)
                    .filter(|_| frame < self.sample.len() || is_tried(frame))
            },
            named_cells,
            kind: ScriptKind::Game,
        };
        let film = script.film().map_err(|(frame, fault)| {
            RuntimeError::of_fault(
                &fault,
                instance,
                ActionPath::new(states[frame].clone()),
                None,
            )
        })?;

        let place_at = |track: &Track, frame| track.stop_at(frame).map(|(_, at)| at);
        let standing = (film.tracks.iter()).filter_map(|it| Some((it, place_at(it, now)?)));
        let standing = Vec::from_iter(standing);
        let piece = |&(track, at): &(&Track, Point)| DrawnPiece {
            markup: film.sprites[track.sprite].markup.clone(),
            at,
            from: place_at(track, now - 1),
        };
        let of_move = |tried: usize| {
            let frame = now + 1 + 2 * tried;
            gestures(
                &film,
                &standing,
                frame,
                !script.named_cells[frame - 1].is_empty(),
            )
        };
        Ok(Position {
            size: film.size,
            square: film.is_board.then_some(sprites::SQUARE),
            pieces: standing.iter().map(piece).collect(),
            gestures: (0..moves.len()).map(of_move).collect(),
            variables: self.variables(&film, before, state)?,
            ending: (self.goal.as_ref()).and_then(|_| film.ending(states.len() - 1)),
            backdrop: film.backdrop,
            overlay: film.overlay,
        })
    }

    fn variables(
        &self,
        film: &Film,
        before: &State,
        state: &State,
    ) -> Result<Vec<(String, String)>, RuntimeError> {
        let instance = self.instance;
        let mut rows = Vec::new();
        let variables = instance.program.variables.iter().enumerate();
        for (index, variable) in variables.filter(|(index, _)| !film.drawn.contains(index)) {
            let (now, before) = (&state[index], Some(&before[index]));
            let value = readout::value(now, before, &variable.ty, instance.printer());
            rows.push((escape_lines(&variable.name), value));
        }
        if instance.program.show.is_some() {
            let shown = ActionPath::new(state.clone()).shown(instance)?;
            rows.push(("shown".into(), escape_lines(&shown[0])));
        }
        Ok(rows)
    }
}

fn most_frames(instance: &Instance, (frames, squares): (u64, u64)) -> u64 {
    frames.min(
        squares
            / instance
                .board
                .as_ref()
                .map_or(1, |it| it.cell_count().max(1)),
    )
}

/// The pieces that travel in a frame. If none does, the squares that the move names, or else
/// whatever comes or goes.
fn gestures(
    film: &Film,
    standing: &[(&Track, Point)],
    frame: usize,
    names_cells: bool,
) -> Vec<Gesture> {
    let (mut travelling, mut pressed, mut changing) = (Vec::new(), Vec::new(), Vec::new());
    for track in &film.tracks {
        let is_this = |at| move |it: &(&Track, Point)| (it.0.sprite, it.1) == (track.sprite, at);
        let [from, to] = [frame - 1, frame].map(|it| track.stop_at(it).map(|(_, at)| at));
        let piece = from.and_then(|at| standing.iter().rposition(is_this(at)));
        let kind = match (from, to) {
            _ if from == to => continue,
            (Some(_), Some(_)) => &mut travelling,
            _ if names_cells && film.sprites[track.sprite] == sprites::press() => &mut pressed,
            _ => &mut changing,
        };
        kind.push(Gesture { piece, to });
    }
    let mut kinds = [travelling, pressed, changing].into_iter();
    kinds.find(|it| !it.is_empty()).unwrap_or_default()
}
