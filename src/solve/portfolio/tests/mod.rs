//! Holds every algorithm to plain search, and all that is derived to true distances.
//!
//! `WEND_SEEDS=1000..2000 cargo test --profile thorough portfolio -- --ignored` tries other generated puzzles.

mod truth;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::compile::NATIVE;
use crate::lang::check::{Flags, check};
use crate::lang::diagnostic::Sources;
use crate::lang::eval::fuse;
use crate::lang::model::{Instance, State};
use crate::search::{Shortcuts, Space, Successors};
use crate::solve::engine::{CodeCache, Effort, Engine};
use crate::solve::{Algorithm, Answer, EngineChoice, Planner, Settings, Solution, Wanted, codes};
use crate::tests::{
    TestHost, folder_of_puzzles, generators, instances, on_a_deep_stack, seeds, sound_starts,
};
use truth::Truth;

/// Enough for the eight places of the smallest tray that has tables of its own.
const MANY_STATES: usize = 21_000;
const FEW_STATES: usize = 2000;

/// How often each thing was derived or run, so that a test cannot pass by missing it.
type Coverage = BTreeMap<String, usize>;

#[test]
#[ignore = "slow"]
fn puzzles_made_for_reasoning_agree() {
    let coverage = try_seeds(0..77, MANY_STATES, generators::reasoning::puzzle);
    let expected = [
        "reversible",
        "invariant",
        "stranded",
        "predecessors",
        "dead places",
        "blockers",
        "grading",
        "heuristic",
        "patterns",
        "added patterns",
        "pivot distances",
        "pivot tables",
        "Bidirectional",
        "Astar",
        "Ida",
        "Dfs",
        "Auto",
    ];
    for name in expected {
        assert!(
            coverage.get(name).is_some_and(|&it| it >= 2),
            "{name}: {coverage:?}"
        );
    }
}

#[test]
fn puzzles_made_for_the_compiler_agree() {
    let coverage = try_seeds(0..50, FEW_STATES, |seed| {
        with_goal(&generators::shortcuts::puzzle(seed), seed)
    });
    assert!(
        coverage["Ida"] >= 10 && coverage["patterns"] >= 5,
        "{coverage:?}"
    );
}

#[test]
#[ignore = "slow"]
fn free_puzzles_agree() {
    let coverage = try_seeds(5..25, FEW_STATES, |seed| {
        with_goal(&generators::free::puzzle(seed), seed)
    });
    assert!(coverage["Ida"] >= 5, "{coverage:?}");
}

#[test]
#[ignore = "slow"]
fn the_gallery_and_the_semantics_agree() {
    let texts = ["puzzles", "tests/semantics"]
        .into_iter()
        .flat_map(folder_of_puzzles);
    let coverage = try_all(texts.collect(), FEW_STATES);
    assert!(coverage["Bidirectional"] >= 50, "{coverage:?}");
}

fn try_seeds(usual: Range<u64>, most_states: usize, generate: impl Fn(u64) -> String) -> Coverage {
    try_all(
        seeds(usual)
            .map(|seed| (format!("seed {seed}"), generate(seed)))
            .collect(),
        most_states,
    )
}

fn try_all(texts: Vec<(String, String)>, most_states: usize) -> Coverage {
    let mut coverage = Coverage::new();
    for (name, text) in texts {
        let trial = || {
            instances(&text)
                .iter()
                .for_each(|it| try_instance(it, most_states, &mut coverage))
        };
        let passed = on_a_deep_stack(|| catch_unwind(AssertUnwindSafe(trial)).is_ok());
        assert!(passed, "{name}:\n{text}");
    }
    println!("{coverage:?}");
    coverage
}

/// A generated goal is seldom both possible and far, so this takes the end of a random walk.
/// Generated promises are seldom true, and are dropped.
fn with_goal(text: &str, seed: u64) -> String {
    let (instance, mut rng) = (&instances(text)[0], fastrand::Rng::with_seed(seed));
    let is_spent = fuse(2_000_000);
    let engine = Engine::interpreted(instance, &sound_starts(instance), &is_spent).unwrap();
    let (mut state, mut next) = (engine.starts().to_vec(), Successors::default());
    state.truncate(engine.width());
    for _ in 0..rng.u8(2..12) {
        if engine.worker().expand(&state, &mut next).is_ok() {
            state = rng
                .choice(next.states.chunks(engine.width()))
                .unwrap_or(&state)
                .to_vec();
        }
    }
    if state.is_empty() {
        return text.into();
    }
    let is_dropped = |line: &&str| {
        ["goal ", "maximize ", "minimize ", "unordered ", "estimate "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let kept: String = text
        .lines()
        .filter(|it| !is_dropped(it))
        .map(|it| format!("{it}\n"))
        .collect();
    let mut changed = kept.clone();
    for (variable, value) in instance.program.variables.iter().zip(engine.decode(&state)) {
        changed += &format!(
            "goal {} == {}\n",
            variable.name,
            instance.printer().quoted(&value, &variable.ty)
        );
    }
    let checked = check(
        &Sources::default().add("puzzle", &changed),
        &Flags::default(),
    );
    let is_valid = checked.puzzle.is_some_and(|it| it.instance(None).is_ok());
    if is_valid { changed } else { kept }
}

fn try_instance(instance: &Instance, most_states: usize, coverage: &mut Coverage) {
    let program = &instance.program;
    if program.goals.is_empty() || program.objective.is_some() {
        return;
    }
    let mut note = |name: &str| *coverage.entry(name.into()).or_default() += 1;
    let is_spent = fuse(50_000_000);
    let interpreted = Engine::interpreted(instance, &sound_starts(instance), &is_spent).unwrap();
    let Ok(engine) = interpreted.compiled(Shortcuts::all(), None, &mut CodeCache::new(NATIVE))
    else {
        return;
    };
    let Some(truth) = Truth::of(&engine, most_states) else {
        return;
    };
    truth
        .check(&engine, Effort::Glance)
        .into_iter()
        .for_each(&mut note);
    let host = TestHost(2);
    let mut planner = Planner::new(
        Settings {
            engine: EngineChoice::Native,
            max_states: Some(5 * most_states as u64),
            ..Settings::default()
        },
        &host,
    );
    let mut solve = |algorithm| outcome(&mut planner, instance, algorithm);
    let expected = solve(if program.has_costs() {
        Algorithm::Dijkstra
    } else {
        Algorithm::Bfs
    });
    if expected == Outcome::None {
        return;
    }
    for algorithm in [
        Algorithm::Auto,
        Algorithm::Bidirectional,
        Algorithm::Astar,
        Algorithm::Ida,
        Algorithm::Dfs,
    ] {
        match (solve(algorithm), &expected) {
            (Outcome::None, _) => continue,
            // Only `auto` must meet the errors that plain search meets.
            (_, Outcome::Error) if algorithm != Algorithm::Auto || program.estimate.is_some() => {
                continue;
            }
            (Outcome::Any | Outcome::Error, Outcome::Optimal { .. })
                if algorithm == Algorithm::Dfs => {}
            (found, expected) => assert_eq!(found, *expected, "{algorithm}"),
        }
        note(&format!("{algorithm:?}"));
    }
    planner.settings.shortcuts = Shortcuts::empty();
    let plain = outcome(&mut planner, instance, Algorithm::Auto);
    let may_differ =
        plain == Outcome::None || expected == Outcome::Error && program.estimate.is_some();
    assert!(
        may_differ || plain == expected,
        "with no shortcut: {plain:?}, not {expected:?}"
    );
}

#[derive(Debug, PartialEq)]
enum Outcome {
    /// The states of the path, its labels, and how many solutions are as good.
    Optimal(Vec<State>, Option<Vec<String>>, String),
    Any,
    Unsolvable,
    Error,
    /// The algorithm does not fit, or is too slow.
    None,
}

fn outcome(planner: &mut Planner, instance: &Instance, algorithm: Algorithm) -> Outcome {
    planner.settings.algorithm = algorithm;
    let mut solve = |count| {
        let mut run = planner.run(instance);
        run.first_node_budget = 3;
        run.solve(Wanted { count, each: None })
    };
    let solving = match solve(false) {
        Ok(solving) => solving,
        Err(it) if it.diagnostic.code == codes::UNFIT_ALGORITHM => return Outcome::None,
        Err(it) => {
            assert_ne!(
                it.diagnostic.code,
                codes::INTERNAL_ERROR,
                "{algorithm}: {it:?}"
            );
            return Outcome::Error;
        }
    };
    match solving.answer {
        Answer::Solved { .. } if algorithm == Algorithm::Dfs => Outcome::Any,
        Answer::Solved { solution, .. } => match solve(true).map(|it| it.answer) {
            Ok(Answer::Solved {
                solution: Solution {
                    count: Some(count), ..
                },
                ..
            }) => {
                let path = solution.path;
                Outcome::Optimal(
                    path.states(instance).collect(),
                    path.labels(instance).ok(),
                    count.to_string(),
                )
            }
            Ok(Answer::Stopped { .. } | Answer::Solved { .. }) => Outcome::None,
            counted => panic!("{algorithm} cannot count: {counted:?}"),
        },
        Answer::Unsolvable => Outcome::Unsolvable,
        Answer::Stopped { .. } => Outcome::None,
    }
}
