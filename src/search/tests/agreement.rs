//! Every way of running a search gives the reference's answer.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::Coverage;
use super::graph::Graph;
use super::reference::{self, Expected, Layer};
use crate::search::*;

const GRAPHS: u64 = 1500;

fn controls(rng: &mut Rng) -> [Control; 4] {
    let max_moves = (rng.usize(..4) == 0).then(|| rng.u64(..8));
    let control = |threads, dense, tuning| Control {
        threads,
        dense,
        tuning,
        max_moves,
        ..Control::default()
    };
    let dense = rng.bool();
    [
        control(1, dense, Tuning::default()),
        control(1, !dense, Tuning::EAGER),
        control(2, dense, Tuning::EAGER),
        control(3, !dense, Tuning::EAGER),
    ]
}

#[test]
fn exploring_agrees() {
    let mut coverage = Coverage::default();
    for seed in 0..GRAPHS {
        let rng = &mut Rng::with_seed(seed);
        let (graph, count_goals) = (Graph::random(rng, false), rng.bool());
        let controls = controls(rng);
        let (mut states, mut goals, mut ending) = (Vec::new(), 0, Ok(()));
        for (depth, layer) in (0..).zip(reference::layers_by_moves(&graph, count_goals)) {
            if !controls[0].allows_moves(depth) {
                ending = Err(Unfinished::Stopped(Stop::Moves));
                break;
            }
            if let Some(fault) = layer.fault {
                ending = Err(Unfinished::Failed(fault));
                break;
            }
            let ends: Vec<_> = layer.routes.iter().map(|route| route.end()).collect();
            goals += ends
                .iter()
                .filter(|end| graph.verdicts[end.vertex].is_some())
                .count() as u64;
            states.push(graph.encode_all(&ends));
        }
        let sizes: Vec<_> = states
            .iter()
            .map(|layer| (layer.len() / graph.width()) as u64)
            .collect();
        for control in &controls {
            let mut visited: Vec<Vec<u64>> = Vec::new();
            let mut visitor = |depth, batch: &[u64]| {
                visited.resize(depth as usize + 1, Vec::new());
                visited[depth as usize].extend(batch);
                Ok(())
            };
            let found = explore_with(
                &graph,
                ExploreOptions { count_goals },
                control,
                &mut visitor,
            );
            assert_eq!(found.ending, ending, "seed {seed}");
            assert_eq!(found.layers, sizes, "seed {seed}");
            assert_eq!(found.goals, count_goals.then_some(goals), "seed {seed}");
            assert_eq!(visited, states, "seed {seed}");
            coverage.note_stats(found.stats);
        }
        coverage.note("complete", ending == Ok(()));
        coverage.note("bounded", ending == Err(Unfinished::Stopped(Stop::Moves)));
        coverage.note("failed", matches!(ending, Err(Unfinished::Failed(_))));
    }
    coverage.confirm();
}

#[test]
fn the_nearest_goal_agrees() {
    solving_agrees(Aim::Nearest);
}

#[test]
fn the_best_goal_agrees() {
    solving_agrees(Aim::Best);
}

fn solving_agrees(aim: Aim) {
    let mut coverage = Coverage::default();
    for seed in 0..GRAPHS {
        let rng = &mut Rng::with_seed(seed);
        let graph = Graph::random(rng, aim == Aim::Best);
        let dijkstra = rng.usize(..5) == 0;
        let layers = match dijkstra || graph.has_costs() {
            true => reference::layers_by_cost(&graph),
            false => reference::layers_by_moves(&graph, true),
        };
        let controls = controls(rng);
        let expected = reference::solve(&graph, &layers, aim, controls[0].max_moves);
        for control in &controls {
            let found = solve(&graph, SolveOptions { aim, dijkstra }, control);
            coverage.note_stats(found.stats);
            match (found.ending, &expected) {
                (Ok(Some(mut solution)), Expected::Solved { route, score }) => {
                    assert_eq!(solution.path, route.path(&graph), "seed {seed}");
                    assert_eq!(u128::from(solution.cost), route.cost, "seed {seed}");
                    assert_eq!(solution.score, (aim == Aim::Best).then_some(*score));
                    let Some(all) = reference::optimal_routes(&graph, &layers, route) else {
                        continue;
                    };
                    let all: Vec<_> = all.iter().map(|route| route.path(&graph)).collect();
                    assert_eq!(solution.count(), Ok(all.len().into()), "seed {seed}");
                    assert_eq!(listed(&mut solution), all, "seed {seed}");
                    coverage.note("several with keys", all.len() > 1 && graph.has_keys());
                    coverage.note("several with costs", all.len() > 1 && graph.has_costs());
                }
                (Err(Unfinished::Failed(fault)), Expected::Failed(first)) => {
                    assert_eq!(&fault, first, "seed {seed}");
                    coverage.note("judging fails", fault.kind == FaultKind::Judging);
                    coverage.note("a move fails", fault.kind != FaultKind::Judging);
                }
                (Err(Unfinished::Stopped(Stop::Moves)), Expected::TooManyMoves)
                | (Err(Unfinished::Stopped(Stop::CostOverflow)), Expected::Overflow) => {
                    assert!(bound_holds(&graph, &layers, found.proven), "seed {seed}");
                }
                (Ok(None), Expected::Unsolvable) => {}
                (answer, _) => panic!("seed {seed}: {answer:?} is not {expected:?}"),
            }
            coverage.note("unsolvable", matches!(expected, Expected::Unsolvable));
            coverage.note("bounded", matches!(expected, Expected::TooManyMoves));
            coverage.note("overflow", matches!(expected, Expected::Overflow));
        }
    }
    coverage.confirm();
}

fn listed(solution: &mut OptimalPaths) -> Vec<Path> {
    let mut paths = Vec::new();
    let listing = solution.list(|path| {
        paths.push(path.clone());
        ControlFlow::Continue(())
    });
    assert_eq!(listing, Ok(()));
    paths
}

fn bound_holds(graph: &Graph, layers: &[Layer], proven: Proven) -> bool {
    let routes = layers.iter().flat_map(|layer| &layer.routes);
    routes
        .filter(|route| {
            matches!(
                graph.verdicts[route.end().vertex],
                Some(Verdict::Goal { .. })
            )
        })
        .all(|route| route.cost >= u128::from(proven.lower_bound))
}

/// Wherever a limit strikes, the search gives the true answer or a true bound.
#[test]
fn a_limit_never_changes_an_answer() {
    let mut coverage = Coverage::default();
    for seed in 0..GRAPHS {
        let rng = &mut Rng::with_seed(seed);
        let graph = Graph::random(rng, false);
        let free = Control::default();
        let truth = solve(&graph, SolveOptions::default(), &free).ending;
        let control = Control {
            threads: rng.usize(1..4),
            tuning: Tuning::EAGER,
            max_states: rng.bool().then(|| rng.u64(..60)),
            max_memory: rng.bool().then(|| rng.u64(..12_000)),
            ..Control::default()
        };
        let found = solve(&graph, SolveOptions::default(), &control);
        assert!(
            control
                .max_memory
                .is_none_or(|most| found.stats.peak_bytes <= most)
        );
        match found.ending {
            Err(Unfinished::Stopped(stop @ (Stop::States | Stop::Memory))) => {
                let layers = reference::layers_by_cost(&graph);
                assert!(bound_holds(&graph, &layers, found.proven), "seed {seed}");
                coverage.note(
                    "states",
                    stop == Stop::States && found.proven.lower_bound > 1,
                );
                coverage.note(
                    "memory",
                    stop == Stop::Memory && found.proven.lower_bound > 1,
                );
            }
            answer => assert_eq!(format!("{answer:?}"), format!("{truth:?}"), "seed {seed}"),
        }
    }
    coverage.confirm();
}
