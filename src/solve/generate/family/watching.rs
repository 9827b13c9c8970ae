//! What the first states of a level show of how the rules treat its squares.

use indexmap::IndexSet;

use super::squares::{Squares, is_connected};
use crate::lang::eval::{Interpreter, fuse};
use crate::lang::model::{Instance, State, Value};
use crate::solve::LegalMoves;

/// The moves of so many states are made, or as many as so much `Interpreter::work` allows.
const STATES_EXPANDED: usize = 64;
const MOST_WORK: u64 = 100_000;
const MOST_STATES: usize = 1000;

/// The first start, and then some states that it leads to.
pub struct FirstStates(IndexSet<State>);

/// What becomes of the squares that hold one item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cohesion {
    /// No variable starts as them, or they do not change.
    Unseen,
    Together,
    /// They come apart, spread, or go one by one.
    Apart,
}

impl FirstStates {
    pub fn of(instance: &Instance) -> Self {
        let gives_up = fuse(MOST_WORK);
        let mut interpreter = Interpreter::new(instance).with_interrupt(&gives_up);
        let mut states = IndexSet::from_iter(instance.starts.first().cloned());
        for next in 0..STATES_EXPANDED {
            let legal =
                (states.get_index(next)).map(|it| LegalMoves::of(it, &mut interpreter).moves);
            states.extend(legal.into_iter().flatten().map(|it| it.1.state));
        }
        states.truncate(MOST_STATES);
        Self(states)
    }

    /// Follows a variable that starts as these squares, or as a grid with the item on just these.
    pub fn cohesion(&self, item: &Value, squares: &Squares) -> Cohesion {
        let starts_there = |value: &Value| squares_in(value, item) == *squares;
        let Some(variable) = (self.0.first()).and_then(|it| it.iter().position(starts_there))
        else {
            return Cohesion::Unseen;
        };
        let later = self.0.iter().map(|it| squares_in(&it[variable], item));
        let changed = Vec::from_iter(later.filter(|it| it != squares && !it.is_empty()));
        let is_whole =
            |it: &Squares| it.len() <= squares.len() && !it.is_subset(squares) && is_connected(it);
        match changed.iter().all(is_whole) {
            true if changed.is_empty() => Cohesion::Unseen,
            true => Cohesion::Together,
            false => Cohesion::Apart,
        }
    }

    /// Whether a list or a map of the start has an entry that lies on these squares, as a piece's would.
    pub fn have_entry_on(&self, squares: &Squares) -> bool {
        let tables = self.0.first().into_iter().flatten();
        let mut tables = tables.filter(|it| matches!(it, Value::List(_) | Value::Map(_)));
        tables.any(|table| table.items().iter().any(|it| lies_on(squares, &it)))
    }

    /// Whether something comes to one of these squares, leaves it or changes on it.
    pub fn change_on(&self, squares: &Squares) -> bool {
        let differs = |state: &State| {
            std::iter::zip(&self.0[0], state).any(|(from, to)| differ_on(squares, from, to))
        };
        self.0.iter().any(differs)
    }
}

/// The cells of a set, or those on which a grid has the item.
fn squares_in(value: &Value, item: &Value) -> Squares {
    let cell = |it: Value| matches!(it, Value::Cell(_)).then(|| it.cell());
    match value {
        Value::Set(set) => set.iter().map_while(cell).collect(),
        Value::Map(grid) => (grid.entries().filter(|it| it.1 == item))
            .map_while(|it| cell(it.0))
            .collect(),
        _ => Squares::new(),
    }
}

fn lies_on(squares: &Squares, entry: &Value) -> bool {
    match entry {
        Value::Cell(cell) => squares.contains(cell),
        Value::Tuple(parts) => parts.iter().any(|it| lies_on(squares, it)),
        Value::Set(_) | Value::List(_) => {
            (entry.elements().iter().next()).is_some_and(|it| lies_on(squares, &it))
        }
        _ => false,
    }
}

fn differ_on(squares: &Squares, from: &Value, to: &Value) -> bool {
    let is_among = |it: &Value| matches!(it, Value::Cell(cell) if squares.contains(cell));
    let any_differ = |from: &[Value], to: &[Value]| {
        std::iter::zip(from, to).any(|(from, to)| differ_on(squares, from, to))
    };
    match (from, to) {
        _ if from == to => false,
        (Value::Set(from), Value::Set(to)) => (squares.iter().map(|&it| Value::Cell(it)))
            .any(|it| from.contains(&it) != to.contains(&it)),
        (Value::Map(from), Value::Map(to)) => {
            std::iter::zip(from.entries(), to.entries()).any(|((key, from), (_, to))| {
                from != to && is_among(&key) || differ_on(squares, from, to)
            })
        }
        (Value::Tuple(from), Value::Tuple(to)) => any_differ(from, to),
        (Value::List(from), Value::List(to)) => any_differ(from, to),
        _ => is_among(from) || is_among(to),
    }
}
