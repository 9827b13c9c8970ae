//! Which pieces the state carries about, and so which level would start in a given state.
//!
//! Both are guesses that only save time. Whoever uses one makes the instance, and compares.

use fastrand::Rng;

use super::mutation::below;
use super::squares::step;
use super::{ItemId, LevelFamily, ParamFamily};
use crate::lang::model::{Cell, Value};

const TRIALS: usize = 6;
/// More kinds than these are taken to be like the last that was tried.
const MOST_KINDS_TRIED: usize = 64;

/// Some squares that a variable holds in one state, and those that it holds in another.
type Displacement = [Vec<Cell>; 2];

impl LevelFamily {
    /// `is_alike` says whether a level has the moves and the goal of the own one, if it is valid.
    pub fn find_carried(
        &mut self,
        rng: &mut Rng,
        mut is_alike: impl FnMut(&Self, &[ItemId]) -> Option<bool>,
    ) {
        for index in 0..self.params.len() {
            let mut is_carried = |family: &Self, kind: Option<usize>| {
                (0..TRIALS).all(|_| {
                    let (param, mut level) = (&family.params[index], family.own.clone());
                    let moved = param.move_one(&mut level[param.range.clone()], kind, rng);
                    moved.and_then(|()| is_alike(family, &level)) != Some(false)
                })
            };
            if self.params[index].choices.is_some() {
                self.params[index].are_choices_carried = is_carried(self, None);
            }
            let mut last = false;
            for kind in 0..self.params[index].pieces.kinds.len() {
                if kind < MOST_KINDS_TRIED {
                    last = is_carried(self, Some(kind));
                }
                self.params[index].pieces.kinds[kind].is_carried = last;
            }
        }
    }

    /// `level` starts in the state `from`.
    pub fn level_starting_in(
        &self,
        to: &[Value],
        level: &[ItemId],
        from: &[Value],
    ) -> Option<Vec<ItemId>> {
        let (mut moved, mut displacements) = (level.to_vec(), Vec::new());
        for (from, to) in from.iter().zip(to).filter(|it| it.0 != it.1) {
            let mut params = self.params.iter();
            match params.find_map(|it| Some((it, it.copy_of(&level[it.range.clone()], from, to)?)))
            {
                Some((param, items)) => moved[param.range.clone()].copy_from_slice(&items),
                None => displaced(from, to, &mut displacements)?,
            }
        }
        if !displacements.is_empty() {
            let param = self.params.iter().find(|it| it.cells.is_some())?;
            param.displace(&mut moved[param.range.clone()], &displacements)?;
        }
        self.contains(&moved).then_some(moved)
    }
}

impl ParamFamily {
    /// A piece of that kind, without turning it, or else the item of any place.
    fn move_one(&self, level: &mut [ItemId], kind: Option<usize>, rng: &mut Rng) -> Option<()> {
        let Some(kind) = kind else {
            return self.choose_again(level, rng);
        };
        let mut pieces = self.pieces.of(level, &self.free);
        pieces.retain(|it| it.kind == kind);
        let piece = pieces.get(below(pieces.len().max(1), rng));
        piece.inspect(|it| self.pieces.lift(level, kind, &it.places));
        let turn = piece.and_then(|it| self.pieces.kinds[kind].turn_of(&it.places));
        self.put_anywhere(level, kind, turn, rng)
    }

    /// If a variable starts as a copy of the param, the items with which it would start as `to`.
    fn copy_of(&self, level: &[ItemId], from: &Value, to: &Value) -> Option<Vec<ItemId>> {
        let items = Vec::from_iter(level.iter().map(|&it| self.item(it).clone()));
        (self.places.items_of(from, &items)? == items).then_some(())?;
        let id = |item: &Value| self.items.get_index_of(item).map(|it| it as ItemId);
        self.places.items_of(to, &items)?.iter().map(id).collect()
    }

    fn displace(&self, level: &mut [ItemId], displacements: &[Displacement]) -> Option<()> {
        let (kinds, cells) = (&self.pieces.kinds, self.cells.as_ref()?);
        let places =
            |cells: &[Cell]| Option::<Vec<_>>::from_iter(cells.iter().map(|&it| self.place_of(it)));
        let mut landings = Vec::new();
        for [from, to] in displacements {
            let first = self.place_of(*from.first()?)?;
            let is_there = |item| self.pieces.parts(level[first]).any(|it| it == item);
            let kind = kinds
                .iter()
                .position(|it| it.is_carried && is_there(it.item))?;
            let (lifted, landing) = match (&from[..], &to[..]) {
                // One cell stands for all of a shape.
                ([from], [to]) if !kinds[kind].turns.is_empty() => {
                    let whole =
                        Vec::from_iter(self.pieces.places_of(kinds[kind].item, level, &self.free));
                    let shifted =
                        |&place: &usize| self.place_of(step(cells[place], to.minus(*from))?);
                    let landing = whole.iter().map(shifted).collect::<Option<_>>()?;
                    (whole, landing)
                }
                _ => (places(from)?, places(to)?),
            };
            self.pieces.lift(level, kind, &lifted);
            landings.push((kind, landing));
        }
        (landings
            .iter()
            .all(|(kind, places)| self.pieces.put(level, *kind, places)))
        .then_some(())
    }
}

/// Fails where two values differ in anything but their cells.
fn displaced(from: &Value, to: &Value, found: &mut Vec<Displacement>) -> Option<()> {
    let cell = |it: Value| matches!(it, Value::Cell(_)).then(|| it.cell());
    let cells = |set: &Value| Option::<Vec<_>>::from_iter(set.elements().iter().map(cell));
    match (from, to) {
        _ if from == to => {}
        (Value::Cell(from), Value::Cell(to)) => found.push([vec![*from], vec![*to]]),
        (Value::Set(_), Value::Set(_)) => found.push([cells(from)?, cells(to)?]),
        (Value::Tuple(from), Value::Tuple(to)) => {
            from.iter()
                .zip(to.iter())
                .try_for_each(|(from, to)| displaced(from, to, found))?;
        }
        (Value::List(_) | Value::Map(_), _) if from.len() == to.len() => {
            let (from, to) = (from.items(), to.items());
            from.iter()
                .zip(to.iter())
                .try_for_each(|(from, to)| displaced(&from, &to, found))?;
        }
        _ => return None,
    }
    Some(())
}
