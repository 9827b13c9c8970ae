//! Spaces that are large, long or endless.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use num_bigint::BigUint;

use crate::search::*;

/// The numbers from 0 on, each repeated to fill a state's words.
struct Numbers<F> {
    start: Vec<u64>,
    goal: Option<u64>,
    rank_count: Option<u64>,
    /// Numbers count as one if they differ only in these bits.
    ignored_bits: u64,
    next: F,
}

trait Next: Fn(u64) -> Result<[u64; 2], Abandoned> + Sync {}
impl<F: Fn(u64) -> Result<[u64; 2], Abandoned> + Sync> Next for F {}

fn numbers<F: Next>(width: usize, goal: Option<u64>, next: F) -> Numbers<F> {
    Numbers {
        start: vec![0; width],
        goal,
        rank_count: None,
        ignored_bits: 0,
        next,
    }
}

fn endless_tree(number: u64) -> Result<[u64; 2], Abandoned> {
    Ok([2 * number + 1, 2 * number + 2])
}

impl<F: Next> Space for Numbers<F> {
    fn width(&self) -> usize {
        self.start.len()
    }

    fn starts(&self) -> &[u64] {
        &self.start
    }

    fn has_keys(&self) -> bool {
        self.ignored_bits != 0
    }

    fn rank_count(&self) -> Option<u64> {
        self.rank_count
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl<F: Next> Worker for &Numbers<F> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        for state in states.chunks(self.width()) {
            assert!(state.iter().all(|&word| word == state[0]));
            for number in (self.next)(state[0])? {
                out.states.extend(std::iter::repeat_n(number, self.width()));
            }
            out.ends.push(2 * out.ends.len() as u32 + 2);
        }
        Ok(())
    }

    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        *out = states
            .iter()
            .map(|word| word & !self.ignored_bits)
            .collect();
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        let verdict = Verdict::Goal { score: 0 };
        let places = (0..).zip(states.chunks(self.width()));
        let goals = places.filter(|(_, state)| Some(state[0]) == self.goal);
        out.extend(goals.map(|(index, _)| Judgement { index, verdict }));
        Ok(())
    }
}

fn threads(threads: usize) -> Control {
    let mut control = Control::default();
    control.tuning.shared_time = Tuning::EAGER.shared_time;
    Control { threads, ..control }
}

const BOTH_ALGORITHMS: [SolveOptions; 2] = {
    let aim = Aim::Nearest;
    [
        SolveOptions {
            aim,
            dijkstra: false,
        },
        SolveOptions {
            aim,
            dijkstra: true,
        },
    ]
};

fn solved(solving: SearchResult) -> OptimalPaths {
    match solving.ending {
        Ok(Some(solution)) => solution,
        answer => panic!("{answer:?}"),
    }
}

fn is_start_of_tree(layers: &[u64]) -> bool {
    (0..).zip(layers).all(|(depth, &size)| size == 1 << depth)
}

#[test]
fn a_space_of_many_blocks_is_counted_exactly() {
    const SIZE: u64 = 1 << 20;
    for (width, rank_count) in [(1, None), (1, Some(SIZE)), (2, None), (3, None)] {
        let space = Numbers {
            rank_count,
            ..numbers(width, Some(SIZE - 1), |n| {
                Ok([2 * n % SIZE, (2 * n + 1) % SIZE])
            })
        };
        let control = threads(3);
        let found = explore(&space, ExploreOptions { count_goals: true }, &control);
        assert_eq!((found.ending, found.goals), (Ok(()), Some(1)));
        assert!(found.layers.len() == 21 && is_start_of_tree(&found.layers[1..]));
        assert_eq!(found.stats.store == StoreKind::Dense, rank_count.is_some());
        assert_eq!(
            solved(solve(&space, SolveOptions::default(), &control))
                .path
                .choices,
            [1; 20]
        );
    }
}

#[test]
fn a_long_path_needs_no_deep_stack() {
    let space = numbers(1, Some(200_000), |n| Ok([n / 2, n + 1]));
    let control = threads(2);
    for options in BOTH_ALGORITHMS {
        let solving = solve(&space, options, &control);
        assert_eq!(solving.stats.threads, 1);
        let mut solution = solved(solving);
        assert!(solution.path.states.iter().copied().eq(0..=200_000));
        assert_eq!(solution.count(), Ok(1u8.into()));
    }
}

#[test]
fn solutions_are_counted_past_64_bits_and_listed_lazily() {
    let space = numbers(2, Some(200), |n| Ok([n + 1, n + 1]));
    let control = Control::default();
    for options in BOTH_ALGORITHMS {
        let mut solution = solved(solve(&space, options, &control));
        assert_eq!(solution.count(), Ok(BigUint::from(1u8) << 200));
        let mut endings = Vec::new();
        let listing = solution.list(|path| {
            endings.push(path.choices[198..].to_vec());
            if endings.len() < 3 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        assert_eq!(listing, Ok(()));
        assert_eq!(endings, [[0, 0], [0, 1], [1, 0]]);
    }
}

#[test]
fn a_tiny_search_is_cheap_whatever_its_ranks() {
    let space = Numbers {
        rank_count: Some(1 << 40),
        ..numbers(1, Some(9), |n| Ok([(n + 1) % 10, (n + 2) % 10]))
    };
    for options in BOTH_ALGORITHMS {
        let stats = solve(&space, options, &threads(64)).stats;
        assert_eq!((stats.store, stats.threads), (StoreKind::Hash, 1));
        assert!(stats.peak_bytes < 8192, "{stats:?}");
    }
}

#[test]
fn memory_stops_an_endless_search() {
    let control = Control {
        max_memory: Some(20 << 20),
        ..threads(2)
    };
    for width in [1, 5] {
        let space = numbers(width, None, endless_tree);
        let found = explore(&space, ExploreOptions::default(), &control);
        assert_eq!(found.ending, Err(Unfinished::Stopped(Stop::Memory)));
        assert!(is_start_of_tree(&found.layers));
        assert!((10 << 20..=20 << 20).contains(&found.stats.peak_bytes));
    }
}

#[test]
fn an_allocation_that_the_system_refuses_is_a_memory_stop() {
    let budget = memory::Budget::new(None);
    assert_eq!(
        memory::Words::zeroed(1 << 57, &budget).err(),
        Some(Stop::Memory)
    );
    assert_eq!(
        memory::List::filled(1 << 57, 0u64, &budget).err(),
        Some(Stop::Memory)
    );
}

#[test]
fn an_interrupt_is_noticed_in_the_middle_of_a_layer() {
    for control in [threads(1), threads(3)] {
        let space = numbers(1, None, |n| {
            control.interrupt.fetch_or(n == (1 << 18) + 5000, Relaxed);
            endless_tree(n)
        });
        let found = explore(&space, ExploreOptions::default(), &control);
        assert_eq!(found.ending, Err(Unfinished::Stopped(Stop::Interrupted)));
        assert_eq!(found.layers.len(), 19);
        assert!(found.stats.visited < (1 << 19) + 300_000);
        assert_eq!(control.progress.states(), found.stats.visited);
    }
}

#[test]
fn a_worker_can_abandon_the_search() {
    let space = numbers(1, None, |n| {
        if n == 6000 {
            Err(Abandoned)
        } else {
            endless_tree(n)
        }
    });
    for options in BOTH_ALGORITHMS {
        let control = threads(3);
        let SearchResult { ending, proven, .. } = solve(&space, options, &control);
        assert_eq!(ending.err(), Some(Stop::Abandoned.into()));
        assert!((12..=13).contains(&proven.lower_bound));
    }
}

#[test]
fn keys_that_join_unlike_states_are_caught_in_listing() {
    // 2 and 3 share a key, but only 2 leads to the goal.
    let space = Numbers {
        ignored_bits: 1,
        ..numbers(1, Some(8), |n| match n {
            0 => Ok([2, 3]),
            2 => Ok([8, 8]),
            _ => Ok([0, 0]),
        })
    };
    let control = Control::default();
    for options in BOTH_ALGORITHMS {
        let mut solution = solved(solve(&space, options, &control));
        assert_eq!(solution.path.states, [0, 2, 8]);
        assert_eq!(
            solution.list(|_| ControlFlow::Continue(())),
            Err(Stop::Inconsistent)
        );
    }
}

#[test]
fn a_deadline_stops_the_search() {
    let control = Control {
        deadline: Some(Instant::now()),
        ..Control::default()
    };
    let found = explore(
        &numbers(1, None, endless_tree),
        ExploreOptions::default(),
        &control,
    );
    assert_eq!(found.ending, Err(Unfinished::Stopped(Stop::Time)));
}

#[test]
#[should_panic(expected = "a broken worker")]
fn a_panic_in_a_worker_reaches_the_caller() {
    let space = numbers(1, None, |n| {
        assert_ne!(n, 600_000, "a broken worker");
        endless_tree(n)
    });
    explore(&space, ExploreOptions::default(), &threads(3));
}
