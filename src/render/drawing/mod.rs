//! Solutions and spaces as pictures: web pages, SVG and Graphviz's DOT.
//!
//! States become a [`Film`](film::Film) of sprites over a backdrop, by `board` or by `diagram`.
//! The still strip and the pages all draw from that, so the scripts know nothing of puzzles.

mod board;
mod briefing;
mod chart;
mod diagram;
mod dot;
mod film;
mod floor;
mod goal;
mod heat;
mod looks;
mod markup;
mod nearby;
mod network;
mod page;
mod player;
mod position;
mod readout;
mod river;
mod space;
mod sprites;
mod strip;

pub use dot::dot;
pub use heat::has_distances;
pub use markup::SIGNATURE;
pub use position::{Gesture, Position, PositionPainter};
pub use space::{MOST_STATES_DRAWN, MOST_STATES_SAMPLED, SpaceSummary};

use film::Film;

use crate::lang::model::{Cell, Instance, State, Value};
use crate::solve::{Action, ActionPath, RuntimeError};

/// A longer solution is too much for a browser.
pub const MOST_STEPS: usize = 200_000;

/// A solution made ready to draw, or a start from which there is none.
pub struct Animation<'a> {
    instance: &'a Instance,
    title: &'a str,
    verdict: &'a str,
    /// HTML.
    pub briefing: String,
    /// Why there is no solution, as the terminal gives it.
    pub reasons: String,
    /// Whether the last state is a goal.
    pub is_solved: bool,
    states: Vec<State>,
    labels: Vec<String>,
    /// Of each move, where moves have costs.
    costs: Option<Vec<u64>>,
    /// Of each state, where the puzzle has a `show`.
    shown: Option<Vec<String>>,
    film: Film,
}

/// The states that a film is to show, one to a frame.
struct Script<'a> {
    instance: &'a Instance,
    states: &'a [State],
    /// For each frame but the first, an earlier frame that is one move before it, if any.
    before: &'a dyn Fn(usize) -> Option<usize>,
    /// For each frame but the first, the cells that its move names. They tell which piece moved.
    named_cells: Vec<Vec<Cell>>,
    kind: ScriptKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ScriptKind {
    /// The frames follow one another, so that a walker has a route. The last shows the goal, if any does.
    Path,
    /// Some frames follow one another, and again the last shows the goal.
    Game,
    Space,
}

impl<'a> Animation<'a> {
    pub fn new(
        instance: &'a Instance,
        path: Option<&ActionPath>,
        title: &'a str,
        verdict: &'a str,
    ) -> Result<Self, RuntimeError> {
        let mut animation = Self {
            instance,
            title,
            verdict,
            briefing: String::new(),
            reasons: String::new(),
            is_solved: false,
            states: Vec::new(),
            labels: Vec::new(),
            costs: None,
            shown: None,
            film: Film::default(),
        };
        let Some(path) = path else {
            return Ok(animation);
        };
        let program = &instance.program;
        animation.states = path.states(instance).collect();
        animation.labels = path.labels(instance)?;
        animation.costs =
            (program.has_costs()).then(|| path.steps(instance).map(|it| it.cost).collect());
        animation.shown = (program.show.is_some().then(|| path.shown(instance))).transpose()?;
        let script = Script {
            instance,
            states: &animation.states,
            before: &|frame| frame.checked_sub(1),
            named_cells: path.moves.iter().map(cells_named).collect(),
            kind: ScriptKind::Path,
        };
        animation.film = script.film().map_err(|(frame, fault)| {
            RuntimeError::of_fault(&fault, instance, path.prefix(frame, instance), None)
        })?;
        Ok(animation)
    }
}

fn cells_named(action: &Action) -> Vec<Cell> {
    let cells = (action.arguments.iter()).filter(|it| matches!(it, Value::Cell(_)));
    cells.map(Value::cell).collect()
}

impl Script<'_> {
    /// Whether the change from the frame before says nothing of how things move.
    fn is_leap(&self, frame: usize) -> bool {
        frame == 0 || self.kind == ScriptKind::Game && (self.before)(frame) != Some(frame - 1)
    }

    /// A fault is in the puzzle's `draw`, and comes with its frame.
    fn film(&self) -> Result<Film, (usize, crate::lang::eval::Fault)> {
        Ok(board::film(self)?.unwrap_or_else(|| diagram::film(self)))
    }
}
