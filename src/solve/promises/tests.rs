//! Holds puzzles with true and false promises to plain search without them.
//!
//! `WEND_SEEDS=1000..2000 cargo test --profile thorough promises -- --ignored` tries other generated puzzles.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{PromiseKind, Standing, Trust};
use crate::lang::check::Flags;
use crate::lang::model::Instance;
use crate::solve::{Algorithm, Answer, Gather, Optimality, Planner, Run, Settings, Wanted};
use crate::tests::generators::promising;
use crate::tests::{TestHost, checked, seeds};

/// The labels of the solution and the number of optimal ones, if there is one.
type Found = Option<(Vec<String>, String)>;

fn instance(text: &str, goal: Option<&str>) -> Instance {
    let puzzle = checked(text, |source| Flags {
        goal: goal.map(source),
        ..Flags::default()
    });
    puzzle.instance(None).unwrap()
}

fn in_a_run<T>(
    instance: &Instance,
    algorithm: Algorithm,
    trust: Trust,
    work: impl FnOnce(&mut Run) -> T,
) -> T {
    let settings = Settings {
        algorithm,
        threads: Some(1),
        trust,
        ..Settings::default()
    };
    let mut planner = Planner::new(settings, &TestHost(1));
    let mut run = planner.run(instance);
    run.first_node_budget = 3;
    work(&mut run)
}

/// It must rest on nothing but proofs.
fn solve(run: &mut Run) -> Found {
    let (count, each) = (true, None);
    let solving = run.solve(Wanted { count, each }).unwrap();
    assert_eq!(solving.evidence.optimality, Optimality::Proven);
    assert_eq!(solving.evidence.trusted, []);
    match solving.answer {
        Answer::Solved { solution, .. } => Some((
            solution.path.labels(run.instance).unwrap(),
            solution.count.unwrap().to_string(),
        )),
        Answer::Unsolvable => None,
        stopped => panic!("{stopped:?}"),
    }
}

fn layers(instance: &Instance, trust: Trust) -> Vec<u64> {
    let explore = |run: &mut Run| run.explore(Gather::default()).unwrap().layers;
    in_a_run(instance, Algorithm::Bfs, trust, explore)
}

#[test]
#[ignore = "slow"]
fn no_promise_changes_an_answer_and_most_true_ones_are_proved() {
    let mut counts = BTreeMap::<(&str, bool, bool), usize>::new();
    for seed in seeds(0..160) {
        let generated = promising::puzzle(&mut Rng::with_seed(seed));
        let goal = generated.goal.as_deref();
        println!(
            "seed {seed}, with the goal {goal:?}:\n{}",
            generated.promising
        );
        let (plain, promising) = (
            instance(&generated.plain, goal),
            instance(&generated.promising, goal),
        );
        let expected = in_a_run(&plain, Algorithm::Dijkstra, Trust::Nothing, solve);
        // Another goal voids even a promise that is trusted.
        let trust = goal.map_or(Trust::Nothing, |_| Trust::Everything);
        for algorithm in [
            Algorithm::Auto,
            Algorithm::Dijkstra,
            Algorithm::Ida,
            Algorithm::Astar,
        ] {
            let (found, promises) = in_a_run(&promising, algorithm, trust, |run| {
                (solve(run), run.promises())
            });
            assert_eq!(found, expected, "{algorithm}");
            for promise in promises
                .iter()
                .filter(|_| algorithm == Algorithm::Astar && goal.is_none())
            {
                let is_proved = promise.standing == Standing::Proved;
                *counts
                    .entry((promise.kind.keyword(), generated.is_true, is_proved))
                    .or_default() += 1;
                if promise.kind == PromiseKind::Unordered && generated.is_true {
                    assert_eq!(
                        layers(&promising, Trust::Nothing),
                        layers(&promising, Trust::Everything)
                    );
                }
            }
        }
    }
    println!("{counts:?}");
    for kind in ["unordered", "estimate"] {
        let count = |is_true, is_proved| {
            counts
                .get(&(kind, is_true, is_proved))
                .copied()
                .unwrap_or(0)
        };
        assert!(
            count(true, true) >= 10.max(2 * count(true, false)),
            "{counts:?}"
        );
        assert!(
            count(true, false) > 0 && count(false, false) >= 10,
            "{counts:?}"
        );
    }
}
