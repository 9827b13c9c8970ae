//! The states near a start, which show what a short solution does not: how full a jug can be.

use indexmap::IndexSet;

use crate::lang::eval::{Interpreter, fuse};
use crate::lang::model::{Instance, State};
use crate::solve::LegalMoves;

const MOST_STATES: usize = 300;
/// In rounds of the interpreter.
const BUDGET: u64 = 500_000;

#[derive(Default)]
pub struct Nearby {
    pub states: IndexSet<State>,
    /// From one place in `states` to another.
    pub moves: Vec<[usize; 2]>,
}

impl Nearby {
    pub fn new(instance: &Instance, start: &State) -> Self {
        let (fuse, mut nearby) = (fuse(BUDGET), Self::default());
        let mut interpreter = Interpreter::new(instance).with_interrupt(&fuse);
        nearby.states.insert(start.clone());
        for from in 0..MOST_STATES {
            let Some(state) = nearby
                .states
                .get_index(from)
                .filter(|_| nearby.states.len() < MOST_STATES)
            else {
                break;
            };
            for (_, next) in LegalMoves::of(state, &mut interpreter).moves {
                let (to, _) = nearby.states.insert_full(next.state);
                nearby.moves.push([from, to]);
            }
        }
        nearby
    }
}
