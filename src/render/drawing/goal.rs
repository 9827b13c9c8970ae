//! What the goal wants of a board, found by changing one piece of a state at a time.

use std::fmt::Write;

use super::film::{Film, Track};
use super::floor::Floor;
use super::markup::{Point, group, path};
use super::sprites::{self, SQUARE};
use crate::lang::eval::{Interpreter, fuse};
use crate::lang::model::{Cell, Instance, Map, Offset, State, Type, Value};

/// In rounds of the interpreter, and in states that are tried.
const BUDGET: u64 = 2_000_000;
const MOST_TRIED: u64 = 100_000;

/// A piece that the goal names.
pub struct GoalPiece {
    /// Where it is in the state that was looked at.
    pub piece: Cell,
    pub places: Vec<Cell>,
}

/// In a goal state, the pieces that may not stand just anywhere. In another, those that would make
/// it one by standing elsewhere.
pub fn destinations(instance: &Instance, state: &State) -> Vec<GoalPiece> {
    let Some(board) = instance
        .board
        .as_ref()
        .filter(|_| !instance.program.goals.is_empty())
    else {
        return Vec::new();
    };
    let pieces = pieces(instance, state);
    if pieces.len() as u64 * board.cell_count() > MOST_TRIED {
        return Vec::new();
    }
    let fuse = fuse(BUDGET);
    let mut interpreter = Interpreter::new(instance).with_interrupt(&fuse);
    let is_solved = matches!(interpreter.judge(state), Ok(Some(_)));
    let destination = |(variable, position): (usize, Option<u64>)| {
        let (value, mut trial) = (&state[variable], state.clone());
        let piece = position
            .map_or(value.clone(), |it| value.items().nth(it))
            .cell();
        let (mut places, mut matters) = (Vec::new(), false);
        for cell in (0..board.cell_count()).map(|it| board.nth(it)) {
            trial[variable] = with_item(value, position, Value::Cell(cell));
            match interpreter.judge(&trial).ok()? {
                Some(_) => places.push(cell),
                None => matters = true,
            }
        }
        let places = if is_solved { vec![piece] } else { places };
        (matters && !places.is_empty()).then_some(GoalPiece { piece, places })
    };
    pieces.into_iter().filter_map(destination).collect()
}

/// Each variable that is a cell, and each place in a list or map of cells.
fn pieces(instance: &Instance, state: &State) -> Vec<(usize, Option<u64>)> {
    let of_variable =
        |(variable, value): (usize, &Value)| match &instance.program.variables[variable].ty {
            Type::Cell => vec![(variable, None)],
            Type::List(item) | Type::Map(_, item) if **item == Type::Cell => {
                (0..value.len()).map(|it| (variable, Some(it))).collect()
            }
            _ => Vec::new(),
        };
    state.iter().enumerate().flat_map(of_variable).collect()
}

fn with_item(whole: &Value, position: Option<u64>, item: Value) -> Value {
    let Some(position) = position else {
        return item;
    };
    let mut items = Vec::from_iter(whole.items().iter());
    items[position as usize] = item;
    match whole {
        Value::Map(map) => Map::new(map.keys().clone(), items).into(),
        _ => Value::list(items),
    }
}

/// Outlines where a piece must go, above all pieces. One among others of its kind gets a star too.
/// `shape_of` gives the squares of a sprite, as rows and columns from its first.
pub fn mark<'s>(
    film: &mut Film,
    floor: &Floor,
    destinations: &[GoalPiece],
    shape_of: impl Fn(usize) -> Option<&'s [(i32, i32)]>,
) {
    for GoalPiece { piece, places } in destinations {
        let at = floor.middle(*piece);
        let stands_there =
            |it: &&Track| it.end.is_none() && it.stops.last().is_some_and(|it| it.1 == at);
        let sprite = film.tracks.iter().rfind(stands_there).map(|it| it.sprite);
        let outline = outline(sprite.and_then(&shape_of).unwrap_or(&[(0, 0)]));
        for &place in places {
            film.overlay += &group("", floor.middle(place), &path("wanted", &outline));
        }
        let is_alone =
            |&sprite: &usize| film.tracks.iter().filter(|it| it.sprite == sprite).count() == 1;
        if let Some(sprite) = sprite.filter(is_alone).filter(|_| film.tracks.len() > 1) {
            film.sprites[sprite].markup += &sprites::star(Point::new(-9, -9));
        }
    }
}

/// The edges that no two of the squares share.
fn outline(shape: &[(i32, i32)]) -> String {
    let mut edges = String::new();
    for &(row, col) in shape {
        for (down, across) in Offset::ORTHOGONAL.map(|it| (it.row as i32, it.col as i32)) {
            if !shape.contains(&(row + down, col + across)) {
                let corner = |at: i32, toward: i32| {
                    at * SQUARE + if toward > 0 { SQUARE / 2 } else { -SQUARE / 2 }
                };
                let (x, y, way) = (
                    corner(col, across),
                    corner(row, down),
                    if down == 0 { 'v' } else { 'h' },
                );
                write!(edges, "M{x} {y}{way}{SQUARE}").expect("a string takes all");
            }
        }
    }
    edges
}
