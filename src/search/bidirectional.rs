//! Bidirectional breadth-first search, a layer at a time from whichever has less to do.

use super::batch::{keys_of, nth};
use super::bfs::{Bfs, BfsAim, History};
use super::memory::Budget;
use super::store::KeyTable;
use super::trace::Event;
use super::{Control, Path, SearchFault, Space, Stats, Stop, Successors};

/// A space run backward: its starts are all the goals, and its successors are predecessors.
/// It need not be right about states that cannot be reached.
#[derive(Clone, Copy)]
pub struct Backward<'a> {
    pub space: &'a dyn Space,
    /// About how many steps forward take as long as one of its own.
    pub slowness: u64,
}

pub enum Met {
    /// With how many of its moves the backward search found.
    Solved(Path, u64),
    Failed(SearchFault),
    Never,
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

/// How the search ended, before there is a path.
pub enum Contact {
    /// At the forward state with this number, which is so many moves from a goal.
    At(u64, usize),
    Fault,
    /// One side has run out of states.
    None,
}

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

    pub fn run(&mut self) -> Result<Contact, Stop> {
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
            match (forward.best, forward.fault) {
                (Some(goal), _) => return Ok(Contact::At(goal.state, 0)),
                (_, Some(_)) => return Ok(Contact::Fault),
                _ if !has_grown => return Ok(Contact::None),
                _ => {}
            }
            let [forward, backward] = self.sides.each_ref().map(|side| side.layers.len());
            if let Some(met) = self.sides[FORWARD].first_visited_by(&self.sides[BACKWARD])? {
                return Ok(Contact::At(met, backward - 1));
            }
            self.least = (forward + backward.max(1) - 1) as u64;
            self.control.report(self.stats().visited, self.least)?;
            self.control.endure(self.stats().visited)?;
        }
    }

    pub fn finish(self, contact: Contact) -> Result<Met, Stop> {
        let fault = self.sides[FORWARD].record.fault;
        let [mut forward, mut backward] = self.sides.map(Bfs::into_history);
        Ok(match contact {
            Contact::None => Met::Never,
            Contact::Fault => {
                let (state, kind) = fault.ok_or(Stop::Inconsistent)?;
                let path = forward.path_to(state)?;
                Met::Failed(SearchFault { path, kind })
            }
            Contact::At(state, moves_left) => {
                let mut path = forward.path_to(state)?;
                for layer in (0..moves_left).rev() {
                    step_into(
                        layer,
                        &mut path,
                        &mut backward,
                        self.spaces[FORWARD],
                        &self.budget,
                    )?;
                }
                Met::Solved(path, moves_left as u64)
            }
        })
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
