//! A record of a search's first steps, for showing how it works.

use std::sync::Mutex;

use super::Successors;
use super::batch::nth;
use super::pool::unpoisoned;

#[derive(Debug)]
pub struct Trace {
    most: usize,
    events: Mutex<(Vec<Event>, u64)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// IDA* starts again, with this bound.
    Round(u64),
    /// A bidirectional search takes up a layer from the goals, or else from the starts.
    Side { is_backward: bool },
    /// A state's successors, each with the cost of its move.
    Expanded {
        state: Vec<u64>,
        successors: Vec<(Vec<u64>, u64)>,
    },
}

impl Trace {
    pub fn new(most: usize) -> Self {
        Self {
            most,
            events: Mutex::default(),
        }
    }

    /// Empties it. The number says how many more states were expanded.
    pub fn take(&self) -> (Vec<Event>, u64) {
        std::mem::take(&mut *unpoisoned(self.events.lock()))
    }

    pub(super) fn note(&self, event: Event) {
        let (events, untold) = &mut *unpoisoned(self.events.lock());
        match event {
            _ if events.len() < self.most => events.push(event),
            Event::Expanded { .. } => *untold += 1,
            _ => {}
        }
    }

    pub(super) fn note_batch(&self, parents: &[u64], successors: &Successors) {
        let width = parents.len() / successors.ends.len().max(1);
        let with_cost = |place| {
            let cost = successors.cost(place, !successors.costs.is_empty());
            (nth(&successors.states, width, place).to_vec(), cost)
        };
        for parent in 0..successors.ends.len() {
            self.note(Event::Expanded {
                state: nth(parents, width, parent).to_vec(),
                successors: successors.of(parent).map(with_cost).collect(),
            });
        }
    }
}
