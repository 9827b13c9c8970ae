//! The driver on a host with no code generator, as in a browser.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{FileSource, Intent, Job, Loader, Patience, Session, Task};
use crate::compile::Backend;
use crate::solve::{Algorithm, Answer, EngineUsed, Host, Proof, Settings, Solving, Wanted};

struct Interpreting;

impl Host for Interpreting {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    fn backend(&self) -> Option<&'static dyn Backend> {
        None
    }
}

const FIFTEEN: &str = "board 4 by 4
    const target: grid of 0..15 = [[1,2,3,4],[5,6,7,8],[9,10,11,12],[13,14,15,0]]
    state tile: grid of 0..15 = START
    move slide(d in orthogonal) { let gap = find(tile, 0); swap tile[gap], tile[gap + d] }
    goal tile == target";

/// Within far fewer states than plain search would take.
fn solve_tiles(algorithm: Algorithm, tiles: &str) -> Solving {
    let bytes = FIFTEEN.replace("START", tiles).as_bytes().into();
    let name = "fifteen".into();
    let job = Job::new(FileSource::Given { name, bytes });

    let mut loader = Loader::default();
    let puzzle = &loader.puzzle(&job, Patience::default()).unwrap();
    let mut batch = loader.batch(puzzle, &job).unwrap();
    let task = Task {
        job: &job,
        puzzle,
        sources: &loader.sources,
        instance: &batch.instance(0).unwrap(),
        name: &batch.name(0),
    };
    let settings = Settings {
        algorithm,
        max_states: Some(100_000),
        ..Settings::default()
    };
    Session::new(Intent::Any, settings, &Interpreting).search(&task, |search| {
        let solving = search.solve(Wanted::default()).unwrap();
        let engine = &search.stats().last().unwrap().engine;
        assert!(matches!(engine, EngineUsed::Fallback { .. }), "{engine:?}");
        solving
    })
}

#[test]
fn an_invariant_refutes_the_odd_fifteen_puzzle() {
    let tiles = "[[1,2,3,4],[5,6,7,8],[9,10,11,12],[13,15,14,0]]";
    let solving = solve_tiles(Algorithm::Auto, tiles);
    assert!(matches!(solving.answer, Answer::Unsolvable));
    assert!(matches!(solving.evidence.proof, Proof::Reasons(reasons) if !reasons.is_empty()));
}

#[test]
fn a_derived_heuristic_solves_an_even_one() {
    // The gap has gone twice round the rim, which takes 24 moves and adds 24 to the tiles' distances.
    let tiles = "[[3,4,8,12],[2,6,7,15],[1,10,11,14],[5,9,13,0]]";
    let Answer::Solved { solution, .. } = solve_tiles(Algorithm::Astar, tiles).answer else {
        panic!("not solved");
    };
    assert_eq!(solution.path.cost, 24);
}
