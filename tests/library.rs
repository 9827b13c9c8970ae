//! The public interface, as another crate sees it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use fastrand::Rng;
use wend::{
    Algorithm, Error, Instance, Limit, Moves, Options, Puzzle, Space, State, Value, Verdict,
};

fn instance(text: &str) -> Instance {
    Puzzle::parse(text).unwrap().instance().unwrap()
}

fn code<T: std::fmt::Debug>(result: Result<T, Error>) -> &'static str {
    match result {
        Err(Error::Invalid(mistakes)) => mistakes[0].code,
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_mistake_has_its_type() {
    let missing = Puzzle::load("lost.puzzle");
    assert!(
        matches!(missing, Err(Error::Read { source, .. }) if source.kind() == std::io::ErrorKind::NotFound)
    );
    let puzzle = Puzzle::parse("param n: 1..3 = 1; state x = n").unwrap();
    assert_eq!(code(puzzle.setup().set("m", 1).instance()), "unknown-name");
    assert_eq!(code(puzzle.setup().case("none").instance()), "unknown-name");
    assert_eq!(
        code(puzzle.setup().set("n", 4).instance()),
        "outside-domain"
    );
    assert_eq!(
        code(puzzle.instance().unwrap().solve(&Options::new())),
        "no-goal"
    );

    let faulty = instance("state i = 0; move on { i += [1, 1][i] }; goal i == 9");
    let Err(Error::Failed { mistake, path, .. }) = faulty.solve(&Options::new()) else {
        panic!()
    };
    assert_eq!(
        (mistake.code, path),
        ("missing-value", vec!["on".to_owned(); 2])
    );
}

#[test]
fn every_limit_stops_both_kinds_of_search() {
    struct Plane;
    impl Space for Plane {
        type State = (i64, i64);
        fn starts(&self) -> Vec<(i64, i64)> {
            vec![(0, 0)]
        }
        fn moves(&self, &(x, y): &(i64, i64), moves: &mut Moves<Self>) {
            moves.add((x + 1, y));
            moves.add((x, y + 1));
        }
        fn is_goal(&self, _: &(i64, i64)) -> bool {
            false
        }
    }
    let plane = instance(
        "state x = 0; state y = 0; move a { x += 1 }; move b { y += 1 }; goal x * y == 7 and x == y",
    );
    for (options, wanted) in [
        (Options::new().max_states(50), Limit::States),
        (Options::new().max_moves(3), Limit::Moves),
        (
            Options::new().max_time(Duration::from_millis(20)),
            Limit::Time,
        ),
        (Options::new().max_memory(1 << 20), Limit::Memory),
        (
            Options::new().interrupt(Arc::new(AtomicBool::new(true))),
            Limit::Interrupt,
        ),
    ] {
        for error in [
            plane.solve(&options).unwrap_err(),
            plane.explore(&options).unwrap_err(),
            Plane.solve(&options).unwrap_err(),
            Plane.explore(&options).unwrap_err(),
        ] {
            assert!(
                matches!(error, Error::Stopped { limit, .. } if limit == wanted),
                "{error:?}"
            );
        }
    }
}

#[test]
fn stepping_by_hand_meets_the_states_that_exploring_counts() {
    let puzzle = Puzzle::load("puzzles/guarini.puzzle")
        .unwrap()
        .instance()
        .unwrap();
    let (mut layer, mut layers) = (puzzle.starts().unwrap(), Vec::new());
    let mut seen: HashSet<State> = layer.iter().cloned().collect();
    while !layer.is_empty() {
        layers.push(layer.len() as u64);
        let next = layer
            .iter()
            .flat_map(|it| it.moves().unwrap())
            .map(|it| it.state);
        layer = next.filter(|it| seen.insert(it.clone())).collect();
    }
    assert_eq!(layers, puzzle.explore(&Options::new()).unwrap().layers);
}

#[test]
fn values_come_as_the_puzzle_writes_them() {
    let text = "board 2 by 2 origin 1; state a = (board.top_right, up, \"ab\", [1], {true})";
    let parts = vec![
        Value::Cell(1, 2),
        Value::Offset(-1, 0),
        Value::Text("ab".into()),
        Value::List(vec![Value::Int(1)]),
        Value::Set(vec![Value::Bool(true)]),
    ];
    let start = &instance(text).starts().unwrap()[0];
    assert_eq!(
        (start.get("a"), start.get("b")),
        (Some(Value::Tuple(parts)), None)
    );
}

#[test]
fn a_deep_puzzle_needs_no_deep_stack_and_crosses_threads() {
    let sum = format!("{}x{}", "(1 + ".repeat(300), ")".repeat(300));
    let text = format!("state x = 0; move add {{ x = {sum} }}; goal x == 600");
    let small = std::thread::Builder::new().stack_size(1 << 20);
    let solving = small.spawn(move || instance(&text).solve(&Options::new()));
    assert_eq!(solving.unwrap().join().unwrap().unwrap().unwrap().cost, 2);
}

/// The moves from each node, with their costs. The last node is the goal.
struct Graph {
    starts: Vec<usize>,
    moves: Vec<Vec<(usize, u32)>>,
}

impl Space for Graph {
    /// Wider than a word, and of odd length.
    type State = ([bool; 3], usize);
    const HAS_COSTS: bool = true;

    fn starts(&self) -> Vec<Self::State> {
        self.starts.iter().map(|&it| ([true; 3], it)).collect()
    }

    fn moves(&self, &(padding, node): &Self::State, moves: &mut Moves<Self>) {
        for &(next, cost) in &self.moves[node] {
            moves.add_with_cost((padding, next), cost);
        }
    }

    fn is_goal(&self, &(padding, node): &Self::State) -> bool {
        padding == [true; 3] && node + 1 == self.moves.len()
    }
}

impl Graph {
    /// The least cost and moves to each node, by relaxing until nothing changes.
    fn distances(&self) -> Vec<Option<(u64, usize)>> {
        let nodes = 0..self.moves.len();
        let mut best: Vec<_> = nodes
            .clone()
            .map(|it| self.starts.contains(&it).then_some((0, 0)))
            .collect();
        for from in nodes.clone().flat_map(|_| nodes.clone()) {
            for &(to, cost) in &self.moves[from] {
                let through =
                    best[from].map(|(so_far, moves)| (so_far + u64::from(cost), moves + 1));
                best[to] = best[to].into_iter().chain(through).min();
            }
        }
        best
    }
}

#[test]
fn a_space_gets_the_answers_of_bellman_and_ford() {
    let (mut rng, mut kinds) = (Rng::with_seed(3), BTreeSet::new());
    for _ in 0..300 {
        let (nodes, rarity) = (rng.usize(1..30), rng.choice([1, 10, u32::MAX]).unwrap());
        let mut random_moves = |_| {
            let count = rng.usize(..4);
            let one = |_| {
                (
                    rng.usize(..nodes),
                    if rng.u32(..rarity) == 0 {
                        rng.u32(..5)
                    } else {
                        1
                    },
                )
            };
            (0..count).map(one).collect()
        };
        let graph = Graph {
            moves: (0..nodes).map(&mut random_moves).collect(),
            starts: (0..rng.usize(..4)).map(|_| rng.usize(..nodes)).collect(),
        };
        let (distances, options) = (graph.distances(), Options::new().threads(2));
        let found = graph
            .solve(&options)
            .unwrap()
            .map(|it| (it.cost, it.states.len() - 1));
        assert_eq!(found, distances[nodes - 1]);
        let reachable = distances.iter().flatten().count();
        assert_eq!(graph.explore(&options).unwrap().states(), reachable as u64);
        kinds.insert(found.map(|(cost, moves)| cost.cmp(&(moves as u64))));
    }
    assert_eq!(kinds.len(), 4);
}

#[test]
fn a_space_without_costs_gets_the_first_of_its_shortest_routes() {
    struct Doubling;
    impl Space for Doubling {
        type State = u8;
        fn starts(&self) -> Vec<u8> {
            vec![1, 1]
        }
        fn moves(&self, &n: &u8, moves: &mut Moves<Self>) {
            moves.add(n.wrapping_add(1));
            moves.add(n.wrapping_mul(2));
        }
        fn is_goal(&self, &n: &u8) -> bool {
            n == 9 || n == 12
        }
    }
    let route = Doubling.solve(&Options::new()).unwrap().unwrap();
    assert_eq!((route.states, route.cost), (vec![1, 2, 3, 6, 12], 4));
    assert_eq!(Doubling.explore(&Options::new()).unwrap().states(), 256);
}

/// A tree that is wide enough to be shared among threads, and misbehaves in the way given.
struct Unsound<F>(F);

impl<F: Fn(u32) -> u32 + Sync> Space for Unsound<F> {
    type State = u32;

    fn starts(&self) -> Vec<u32> {
        vec![1]
    }

    fn moves(&self, &n: &u32, moves: &mut Moves<Self>) {
        (0..4).for_each(|it| moves.add(self.0(4 * n + it)));
    }

    fn is_goal(&self, &n: &u32) -> bool {
        n > 1 << 20
    }
}

#[test]
fn a_space_that_changes_its_mind_gets_no_answer() {
    let calls = AtomicU32::new(0);
    let fickle = Unsound(|n| n + (calls.fetch_add(1, Ordering::Relaxed) << 12));
    assert!(matches!(
        fickle.solve(&Options::new()),
        Err(Error::Inconsistent)
    ));
}

#[test]
#[should_panic]
fn a_panic_in_a_space_reaches_the_caller() {
    let panicky = Unsound(|n| {
        if n == 400_000 {
            panic!("in the space")
        } else {
            n
        }
    });
    drop(panicky.solve(&Options::new().threads(2)));
}

#[test]
fn every_algorithm_finds_the_same_solution_or_is_refused() {
    let labels = |instance: &Instance, algorithm| {
        let solution = instance.solve(&Options::new().algorithm(algorithm))?;
        Ok::<_, Error>(Vec::from_iter(
            solution.unwrap().steps.into_iter().map(|it| it.label),
        ))
    };
    let tiles = Puzzle::load("puzzles/eight-puzzle.puzzle")
        .unwrap()
        .instance()
        .unwrap();
    let plain = labels(&tiles, Algorithm::Bfs).unwrap();
    use Algorithm::{AStar, Bidirectional, Dijkstra, IdaStar};
    for algorithm in [AStar, Bidirectional, Dijkstra, IdaStar] {
        assert_eq!(labels(&tiles, algorithm).unwrap(), plain, "{algorithm:?}");
    }
    let costly = instance("state x = 0; move add { x += 1; cost 2 }; goal x == 1");
    let refusal = labels(&costly, Algorithm::Bfs);
    assert!(matches!(refusal, Err(Error::Invalid(it)) if it[0].code == "unfit-algorithm"));
}

#[test]
fn a_listener_sees_a_search_go_on_and_can_stop_it() {
    let stop = Arc::new(AtomicBool::new(false));
    let options = Options::new().interrupt(Arc::clone(&stop));
    let options = options.on_progress(move |it| {
        stop.fetch_or(it.states > 0 && it.depth > 0, Ordering::Relaxed);
    });
    let stopped =
        instance("state x = 0; move add { x += 1 }").explore(&options.max_memory(1 << 32));
    assert!(matches!(
        stopped,
        Err(Error::Stopped {
            limit: Limit::Interrupt,
            ..
        })
    ));
}

#[test]
fn data_gives_titled_instances_and_each_has_its_own_mistakes() {
    let sokoban = Puzzle::load("puzzles/sokoban.puzzle").unwrap();
    let levels = "; One\n#####\n#@$.#\n#####\n\n; None\n#####\n# $.#\n#####\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, levels).unwrap();
    let read = sokoban.setup().load_data(&file).unwrap();
    let [Ok(one), Err(Error::Invalid(_))] = &read[..] else {
        panic!("{read:?}");
    };
    assert_eq!(one.title(), Some("One"));
    assert_eq!(one.count(&Options::new()).unwrap(), 1u8.into());
    assert_eq!(one.verify([""; 0]).unwrap(), Verdict::Unfinished);
    let missing = sokoban.setup().load_data("no such file");
    assert!(matches!(missing, Err(Error::Read { .. })));
}
