//! Searching a state space that is written in Rust.

use std::marker::PhantomData;

use rustc_hash::FxHashSet;

use super::{Error, Exploration, Limit, Options, Packed};
use crate::search::{self, Abandoned, Judgement, Stop, Successors, Unfinished, Verdict};

/// A state space written in Rust, for Wend's parallel searches and compact stores to work on.
///
/// Its methods are called from several threads, and more than once for a state, and must give the
/// same answer each time.
///
/// ```
/// use wend::{Moves, Options, Space};
///
/// /// Reach this number from 1, by adding one or by doubling, which costs 2.
/// struct Reach(u32);
///
/// impl Space for Reach {
///     type State = u32;
///     const HAS_COSTS: bool = true;
///
///     fn starts(&self) -> Vec<u32> {
///         vec![1]
///     }
///
///     fn moves(&self, &n: &u32, moves: &mut Moves<Self>) {
///         if n < self.0 {
///             moves.add(n + 1);
///             moves.add_with_cost(2 * n, 2);
///         }
///     }
///
///     fn is_goal(&self, &n: &u32) -> bool {
///         n == self.0
///     }
/// }
///
/// let route = Reach(13).solve(&Options::new())?.expect("adding gets there");
/// assert_eq!((route.states, route.cost), (vec![1, 2, 3, 6, 12, 13], 7));
/// assert_eq!(Reach(4).explore(&Options::new())?.layers, [1, 1, 2, 1]);
/// # Ok::<(), wend::Error>(())
/// ```
pub trait Space: Sync {
    /// All that can change.
    type State: Packed;

    /// Whether moves may cost other than 1. That takes Dijkstra's algorithm in place of
    /// breadth-first search, which is faster and needs less memory.
    const HAS_COSTS: bool = false;

    /// The states to set out from.
    fn starts(&self) -> Vec<Self::State>;

    /// Adds the state that each legal move leads to.
    fn moves(&self, state: &Self::State, moves: &mut Moves<Self>);

    /// Whether a solution may end here.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Finds the route of least cost and, among those, of fewest moves, or proves with `None` that
    /// there is none. Of several, it gives the first in the order of the starts and the moves.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit, or [`Error::Inconsistent`].
    fn solve(&self, options: &Options) -> Result<Option<Route<Self::State>>, Error> {
        let batched = Batched::new(self);
        options.with_control(|control| {
            let found = search::solve(&batched, Default::default(), control);
            let route = |found: search::OptimalPaths| Route {
                states: Moves::<Self>::unpack(&found.path.states).collect(),
                cost: found.cost,
            };
            let stopped = |it| error(it, found.proven.lower_bound, Vec::new());
            Ok(found.ending.map_err(stopped)?.map(route))
        })
    }

    /// Visits every state that can be reached, by move count and on through goals.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit.
    fn explore(&self, options: &Options) -> Result<Exploration, Error> {
        let batched = Batched::new(self);
        let search::LayerCounts { layers, ending, .. } =
            options.with_control(|control| search::explore(&batched, Default::default(), control));
        match ending {
            Ok(()) => Ok(Exploration { layers }),
            Err(unfinished) => Err(error(unfinished, 0, layers)),
        }
    }
}

/// An optimal way through a [`Space`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route<State> {
    /// From a start to a goal, both included.
    pub states: Vec<State>,
    /// The sum of its moves' costs.
    pub cost: u64,
}

/// Gathers the moves from one state of a [`Space`].
#[derive(Debug)]
pub struct Moves<S: ?Sized> {
    bytes: Vec<u8>,
    costs: Vec<u64>,
    space: PhantomData<fn(&S)>,
}

impl<S: Space + ?Sized> Moves<S> {
    const WORDS: usize = match S::State::BYTES {
        0 => 1,
        bytes => bytes.div_ceil(8),
    };

    /// Adds a move that costs 1.
    pub fn add(&mut self, next: S::State) {
        self.push(&next, 1);
    }

    /// Adds a move that costs this much, which may be nothing. So that costs are never passed
    /// over, it does not compile unless [`Space::HAS_COSTS`] is true:
    ///
    /// ```compile_fail,E0080
    /// # struct Forgetful;
    /// impl wend::Space for Forgetful {
    ///     type State = u8;
    ///     fn moves(&self, _: &u8, moves: &mut wend::Moves<Self>) {
    ///         moves.add_with_cost(1, 5);
    ///     }
    /// #   fn starts(&self) -> Vec<u8> { vec![0] }
    /// #   fn is_goal(&self, _: &u8) -> bool { false }
    /// }
    /// # drop(wend::Space::solve(&Forgetful, &wend::Options::new()));
    /// ```
    pub fn add_with_cost(&mut self, next: S::State, cost: u32) {
        const {
            assert!(
                S::HAS_COSTS,
                "this `Space` needs `const HAS_COSTS: bool = true`"
            )
        };
        self.push(&next, cost);
    }

    fn new() -> Self {
        Self {
            bytes: Vec::new(),
            costs: Vec::new(),
            space: PhantomData,
        }
    }

    fn push(&mut self, state: &S::State, cost: u32) {
        let start = self.bytes.len();
        self.bytes.resize(start + 8 * Self::WORDS, 0);
        state.pack(&mut self.bytes[start..][..S::State::BYTES]);
        self.costs.push(cost.into());
    }

    fn words(&self) -> impl Iterator<Item = u64> {
        let (words, _) = self.bytes.as_chunks();
        words.iter().map(|&word| u64::from_le_bytes(word))
    }

    /// The states that lie end to end in `words`.
    fn unpack(words: &[u64]) -> impl Iterator<Item = S::State> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let starts = (0..bytes.len()).step_by(8 * Self::WORDS);
        starts.map(move |start| S::State::unpack(&bytes[start..][..S::State::BYTES]))
    }
}

/// A space as the searches want it.
struct Batched<'a, S: ?Sized> {
    space: &'a S,
    starts: Vec<u64>,
}

impl<'a, S: Space + ?Sized> Batched<'a, S> {
    fn new(space: &'a S) -> Self {
        let mut starts = Moves::<S>::new();
        for start in space.starts() {
            starts.add(start);
        }
        let (words, mut seen) = (starts.words().collect::<Vec<_>>(), FxHashSet::default());
        let distinct = words
            .chunks(Moves::<S>::WORDS)
            .filter(|&it| seen.insert(it));
        let starts = distinct.flatten().copied().collect();
        Self { space, starts }
    }
}

impl<S: Space + ?Sized> search::Space for Batched<'_, S> {
    fn width(&self) -> usize {
        Moves::<S>::WORDS
    }

    fn starts(&self) -> &[u64] {
        &self.starts
    }

    fn has_costs(&self) -> bool {
        S::HAS_COSTS
    }

    fn worker(&self) -> Box<dyn search::Worker + '_> {
        let moves = Moves::new();
        Box::new(Worker {
            space: self.space,
            moves,
        })
    }
}

struct Worker<'a, S: Space + ?Sized> {
    space: &'a S,
    moves: Moves<S>,
}

impl<S: Space + ?Sized> search::Worker for Worker<'_, S> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        self.moves.bytes.clear();
        self.moves.costs.clear();
        for state in Moves::<S>::unpack(states) {
            self.space.moves(&state, &mut self.moves);
            out.ends.push(self.moves.costs.len() as u32);
        }
        out.states.extend(self.moves.words());
        if S::HAS_COSTS {
            out.costs.extend(&self.moves.costs);
        }
        Ok(())
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        let verdict = Verdict::Goal { score: 0 };
        let goals = (0..)
            .zip(Moves::<S>::unpack(states))
            .filter(|(_, it)| self.space.is_goal(it));
        out.clear();
        out.extend(goals.map(|(index, _)| Judgement { index, verdict }));
        Ok(())
    }
}

fn error(unfinished: Unfinished, lower_bound: u64, layers: Vec<u64>) -> Error {
    let Unfinished::Stopped(stop) = unfinished else {
        return Error::Inconsistent;
    };
    let limit = match stop {
        Stop::States => Limit::States,
        Stop::Moves => Limit::Moves,
        Stop::Time => Limit::Time,
        Stop::Memory => Limit::Memory,
        Stop::Interrupted => Limit::Interrupt,
        Stop::CostOverflow => Limit::Cost,
        _ => return Error::Inconsistent,
    };
    Error::stopped(limit, lower_bound, layers)
}
