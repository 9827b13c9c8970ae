//! Finds paths among the states that a breadth-first search has kept.

use super::queue::Queue;
use super::record::Signpost;
use super::{Breadth, take_front};
use crate::search::batch::{Expander, gather, nth};
use crate::search::corridor::Corridor;
use crate::search::crew::unpoisoned;
use crate::search::memory::{Budget, List};
use crate::search::nodes::{Label, Nodes};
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

impl<'a> Breadth<'a> {
    /// Frees the store and the threads. The search must have kept its paths.
    pub fn into_history(mut self) -> History<'a> {
        History {
            space: self.shared.space,
            control: self.shared.control,
            expander: self.lanes.swap_remove(0).expander,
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
    pub fn corridor(&mut self, moves: usize, score: Option<i64>) -> Result<Corridor<'a>, Stop> {
        let mut nodes = Nodes::new(self.space, self.control, &self.budget);
        let moves_label = |moves: usize| Label {
            cost: moves as u64,
            moves: moves as u32,
        };
        let (space, width) = (self.space, self.space.width());
        let (mut parents, mut kept, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let (mut findings, mut places) = (Vec::new(), Vec::new());
        // No such goal is any nearer, so all those among these states are just that deep.
        let mut add_goals = |nodes: &mut Nodes, worker: &mut dyn Worker, states: &[u64]| {
            worker.judge(states, &mut findings)?;
            for finding in &findings {
                if matches!(finding.verdict, Verdict::Goal { score: found } if score.is_none_or(|wanted| wanted == found))
                {
                    let goal = nth(states, width, finding.index as usize);
                    nodes.add(worker, goal, moves_label(moves))?;
                }
            }
            Ok::<_, Stop>(())
        };
        if moves == 0 {
            for starts in space.starts().chunks(super::PIECE * width) {
                self.control.check()?;
                add_goals(&mut nodes, &mut *self.expander.worker, starts)?;
            }
        }
        let mut end: u64 = self.layers[..moves].iter().sum();
        for depth in (0..moves).rev() {
            let mut layer = end - self.layers[depth]..end;
            end = layer.start;
            while !layer.is_empty() {
                self.control.check()?;
                self.queue.read(
                    take_front(&mut layer, self.expander.batch_len()),
                    &mut parents,
                );
                self.expander.expand(&parents)?;
                let (worker, successors) = (&mut *self.expander.worker, &self.expander.successors);
                if depth + 1 == moves && !successors.states.is_empty() {
                    add_goals(&mut nodes, worker, &successors.states)?;
                }
                nodes.look_up(worker, &successors.states, &mut numbers);
                let leads_on =
                    |place: usize| nodes.has_label(numbers[place], moves_label(depth + 1));
                places.clear();
                places.extend(
                    (0..successors.ends.len() as u32)
                        .filter(|&parent| successors.of(parent as usize).any(leads_on)),
                );
                kept.clear();
                gather(&parents, width, &places, &mut kept);
                nodes.add(worker, &kept, moves_label(depth))?;
            }
        }
        Ok(Corridor::new(nodes, moves))
    }
}
