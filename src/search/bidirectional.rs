//! Bidirectional breadth-first search, a layer at a time from whichever has less to do.

use super::batch::{keys_of, nth};
use super::bfs::{Bfs, BfsAim, History};
use super::memory::Budget;
use super::store::KeyTable;
use super::trace::Event;
use super::{Control, Ending, Path, SearchFault, Space, Stats, Stop, Successors, Unfinished};

/// A space run backward: its starts are all the goals, and its successors are predecessors.
/// It need not be right about states that cannot be reached.
#[derive(Clone, Copy)]
pub struct Backward<'a> {
    pub space: &'a dyn Space,
    /// About how many steps forward take as long as one of its own.
    pub slowness: u64,
}

pub struct Bidirectional<'a> {
    spaces: [&'a dyn Space; 2],
    sides: [Bfs<'a>; 2],
    slowness: u64,
    control: &'a Control,
    budget: Budget,
    /// No solution has fewer moves.
    pub least: u64,
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

impl<'a> Bidirectional<'a> {
    /// `inner` is `control` without its node budget and its limit on moves, which hold for both sides together.
    pub fn new(
        space: &'a dyn Space,
        backward: Backward<'a>,
        control: &'a Control,
        inner: &'a Control,
    ) -> Self {
        let budget = Budget::new(control.max_memory);
        let side = |space, purpose| Bfs::within(space, inner, purpose, true, budget.clone());
        Self {
            spaces: [space, backward.space],
            sides: [
                side(space, BfsAim::NearestGoal),
                side(backward.space, BfsAim::Layers),
            ],
            slowness: backward.slowness,
            control,
            budget,
            least: 0,
        }
    }

    pub fn stats(&self) -> Stats {
        let [forward, backward] = self.sides.each_ref().map(Bfs::stats);
        Stats {
            visited: forward.visited + backward.visited,
            threads: forward.threads.max(backward.threads),
            ..forward
        }
    }

    /// Gives the number of a forward state, and how many moves it is from a goal.
    pub fn run(&mut self) -> Result<Option<(u64, usize)>, Stop> {
        loop {
            let frontiers = self
                .sides
                .each_ref()
                .map(|side| side.layers.last().copied());
            let side = match frontiers {
                [None, _] => FORWARD,
                [_, None] => BACKWARD,
                [Some(forward), Some(backward)] => {
                    usize::from(backward.saturating_mul(self.slowness) < forward)
                }
            };
            if !self.control.allows_moves(self.least) {
                return Err(Stop::Moves);
            }
            self.control.trace(Event::Side {
                is_backward: side == BACKWARD,
            });
            let has_grown = self.sides[side].advance()?;
            let forward = &self.sides[FORWARD].record;
            if forward.best.is_some() || forward.fault.is_some() || !has_grown {
                return Ok(forward.best.map(|goal| (goal.state, 0)));
            }
            let [forward, backward] = self.sides.each_ref().map(|side| side.layers.len());
            if let Some(met) = self.sides[FORWARD].first_visited_by(&self.sides[BACKWARD])? {
                return Ok(Some((met, backward - 1)));
            }
            self.least = (forward + backward.max(1) - 1) as u64;
            self.control.report(self.stats().visited, self.least)?;
            self.control.endure(self.stats().visited)?;
        }
    }

    /// The path comes with how many of its moves the backward search found.
    pub fn finish(self, contact: Option<(u64, usize)>) -> Ending<(Path, u64)> {
        let fault = self.sides[FORWARD].record.fault;
        let [mut forward, mut backward] = self.sides.map(Bfs::into_history);
        let Some((state, moves_left)) = contact else {
            return fault.map_or(Ok(None), |(state, kind)| {
                let path = forward.path_to(state)?;
                Err(Unfinished::Failed(SearchFault { path, kind }))
            });
        };
        let (mut path, space) = (forward.path_to(state)?, self.spaces[FORWARD]);
        for layer in (0..moves_left).rev() {
            step_into(layer, &mut path, &mut backward, space, &self.budget)?;
        }
        Ok(Some((path, moves_left as u64)))
    }
}

/// Adds the first move that leads into a backward layer.
fn step_into(
    layer: usize,
    path: &mut Path,
    backward: &mut History,
    space: &dyn Space,
    budget: &Budget,
) -> Result<(), Stop> {
    let (mut worker, mut successors) = (space.worker(), Successors::default());
    worker.expand(path.last_state(), &mut successors)?;
    let (mut options, mut numbers) = (KeyTable::new(space.width(), budget), Vec::new());
    let mut buffer = Vec::new();
    options.number(
        keys_of(space, &mut *worker, &successors.states, &mut buffer),
        &mut numbers,
    )?;
    // Numbers are given in order, so the least is that of the first move.
    let mut least = u32::MAX;
    backward.read_layer(layer, |states| {
        let keys = keys_of(space, &mut *worker, states, &mut buffer);
        options.find_each(keys, |_, number| {
            least = least.min(number.unwrap_or(u32::MAX))
        });
    })?;
    let choice = numbers
        .iter()
        .position(|&it| it == least)
        .ok_or(Stop::Inconsistent)?;
    path.choices.push(choice as u32);
    path.states
        .extend(nth(&successors.states, space.width(), choice));
    Ok(())
}
