//! Finds paths among the states that a breadth-first search has kept.

use super::queue::Queue;
use super::record::Signpost;
use super::{Bfs, PIECE, take_front};
use crate::search::batch::{Expander, STARTS_PER_BATCH, nth};
use crate::search::memory::{Budget, List};
use crate::search::nodes::{Nodes, PathLength};
use crate::search::pool::unpoisoned;
use crate::search::shortest_paths::ShortestPathDag;
use crate::search::{Control, Path, Space, Stop, Verdict, Worker};

/// Parents expanded at once while looking for a state's own.
const PARENTS_PER_TRY: usize = 32;

pub struct History<'a> {
    space: &'a dyn Space,
    control: &'a Control,
    expander: Expander<'a>,
    queue: Queue,
    signposts: List<Signpost>,
    layers: List<u64>,
    budget: Budget,
}

impl<'a> Bfs<'a> {
    /// Frees the store and the threads. The search must have kept its paths.
    pub fn into_history(mut self) -> History<'a> {
        History {
            space: self.shared.space,
            control: self.shared.control,
            expander: self.workers.swap_remove(0).expander,
            queue: unpoisoned(self.shared.queue.into_inner()),
            signposts: self.record.signposts.expect("paths were kept"),
            layers: self.layers,
            budget: self.budget,
        }
    }
}

impl<'a> History<'a> {
    /// The first shortest path, in move order, to the state with this number.
    pub fn path_to(&mut self, mut number: u64) -> Result<Path, Stop> {
        let width = self.space.width();
        let (mut states, mut choices) = (List::new(&self.budget), List::new(&self.budget));
        let (mut state, mut parents) = (Vec::new(), Vec::new());
        let mut posts = self.signposts.len();
        loop {
            self.control.check()?;
            self.queue.read(number..number + 1, &mut state);
            states.extend(&state)?;
            while posts > 0 && self.signposts[posts - 1].child > number {
                posts -= 1;
            }
            if posts == 0 {
                break;
            }
            let choice;
            (number, choice) = self.find_parent(self.signposts[posts - 1], &state, &mut parents)?;
            choices.push(choice)?;
        }
        choices.reverse();
        states.reverse();
        states.chunks_mut(width).for_each(<[u64]>::reverse);
        let mut starts = self.space.starts().chunks(width);
        Ok(Path {
            start: starts
                .position(|start| start == state)
                .ok_or(Stop::Inconsistent)?,
            choices: choices.into_vec(),
            states: states.into_vec(),
        })
    }

    /// Visits a finished layer, a piece at a time.
    pub fn read_layer(&mut self, depth: usize, mut visit: impl FnMut(&[u64])) -> Result<(), Stop> {
        let first: u64 = self.layers[..depth].iter().sum();
        let (mut layer, mut states) = (first..first + self.layers[depth], Vec::new());
        while !layer.is_empty() {
            self.control.check()?;
            self.queue.read(take_front(&mut layer, PIECE), &mut states);
            visit(&states);
        }
        Ok(())
    }

    /// The first parent from the signpost on that leads to `state`, and by which successor.
    fn find_parent(
        &mut self,
        signpost: Signpost,
        state: &[u64],
        parents: &mut Vec<u64>,
    ) -> Result<(u64, u32), Stop> {
        let mut untried = signpost.parent..signpost.child;
        while !untried.is_empty() {
            let run = take_front(&mut untried, self.expander.batch_len().min(PARENTS_PER_TRY));
            self.queue.read(run.clone(), parents);
            self.expander.expand(parents)?;
            let successors = &self.expander.successors;
            let mut children = successors.states.chunks(state.len());
            if let Some(place) = children.position(|child| child == state) {
                let parent = successors
                    .ends
                    .partition_point(|&end| end as usize <= place);
                let choice = place - successors.of(parent).start;
                return Ok((run.start + parent as u64, choice as u32));
            }
        }
        Err(Stop::Inconsistent)
    }

    /// Sweeps back through the layers for the states that lead to a goal `moves` deep.
    /// If scores matter, the goal must have this one.
    pub fn dag(&mut self, moves: usize, score: Option<i64>) -> Result<ShortestPathDag<'a>, Stop> {
        let width = self.space.width();
        let mut nodes = Nodes::new(self.space, self.control, &self.budget);
        if moves == 0 {
            for starts in self.space.starts().chunks(STARTS_PER_BATCH * width) {
                self.control.check()?;
                add_goals(&mut nodes, &mut *self.expander.worker, starts, score, 0)?;
            }
        }
        let (mut parents, mut numbers) = (Vec::new(), Vec::new());
        let mut end: u64 = self.layers[..moves].iter().sum();
        for depth in (0..moves).rev() {
            let mut layer = end - self.layers[depth]..end;
            end = layer.start;
            while !layer.is_empty() {
                self.control.check()?;
                let run = take_front(&mut layer, self.expander.batch_len());
                self.queue.read(run, &mut parents);
                self.expander.expand(&parents)?;
                let (worker, successors) = (&mut *self.expander.worker, &self.expander.successors);
                if depth + 1 == moves && !successors.states.is_empty() {
                    // No such goal is any nearer, so all of these are just that deep.
                    add_goals(&mut nodes, worker, &successors.states, score, moves)?;
                }
                nodes.look_up(worker, &successors.states, &mut numbers);
                let leads_on =
                    |place: usize| nodes.has_label(numbers[place], PathLength::of_moves(depth + 1));
                let mut kept = Vec::new();
                for (index, parent) in parents.chunks(width).enumerate() {
                    if successors.of(index).any(leads_on) {
                        kept.extend_from_slice(parent);
                    }
                }
                nodes.add(worker, &kept, PathLength::of_moves(depth))?;
            }
        }
        Ok(ShortestPathDag::new(nodes, moves))
    }
}

fn add_goals(
    nodes: &mut Nodes,
    worker: &mut dyn Worker,
    states: &[u64],
    wanted_score: Option<i64>,
    depth: usize,
) -> Result<(), Stop> {
    let (mut findings, mut goals) = (Vec::new(), Vec::new());
    worker.judge(states, &mut findings)?;
    for finding in findings {
        if let Verdict::Goal { score } = finding.verdict
            && wanted_score.is_none_or(|wanted| wanted == score)
        {
            goals.extend_from_slice(nth(states, nodes.space.width(), finding.index as usize));
        }
    }
    nodes.add(worker, &goals, PathLength::of_moves(depth))
}
