//! Holds the reduced searches, and large maps, to plain search.

use std::collections::{BTreeMap, VecDeque};

use super::{Algorithm, Answer, EngineChoice, Planner, Settings, Wanted};
use crate::lang::model::Instance;
use crate::tests::{TestHost, generators, instances, seeds};

/// The answer with its whole path, or the error. Then why the search was chosen.
fn outcome(planner: &mut Planner, instance: &Instance) -> (String, &'static str) {
    let mut run = planner.run(instance);
    run.first_node_budget = 3;
    let said = match run.solve(Wanted::default()).map(|it| it.answer) {
        Ok(Answer::Solved { solution, .. }) => {
            let (states, labels) = (
                solution.path.states(instance),
                solution.path.labels(instance),
            );
            format!(
                "{:?} {:?} {:?}",
                solution.best,
                labels.ok(),
                Vec::from_iter(states)
            )
        }
        Ok(answer) => format!("{answer:?}"),
        Err(error) => format!("{:?} {:?}", error.diagnostic.code, error.diagnostic.labels),
    };
    (said, run.run_stats.last().map_or("", |it| it.method.reason))
}

fn planner(algorithm: Algorithm, engine: EngineChoice) -> Planner<'static> {
    Planner::new(
        Settings {
            algorithm,
            engine,
            ..Settings::default()
        },
        &TestHost(2),
    )
}

#[test]
fn reduced_searches_agree_with_plain_search() {
    let mut coverage = BTreeMap::<&str, usize>::new();
    for seed in seeds(0..210) {
        let text = generators::reductions::puzzle(seed);
        let mut reduced = planner(Algorithm::Auto, EngineChoice::Auto);
        for instance in instances(&text) {
            let algorithm = Algorithm::Auto
                .for_solving(&instance.program)
                .unwrap()
                .algorithm;
            let (expected, _) = outcome(&mut planner(algorithm, EngineChoice::Auto), &instance);
            let (found, reason) = outcome(&mut reduced, &instance);
            assert_eq!(found, expected, "seed {seed}, because {reason}:\n{text}");
            *coverage.entry(reason).or_default() += 1;
        }
    }
    for part in [
        "is as good",
        "share a long list",
        "replace parts",
        "serves all",
    ] {
        let is_met = coverage
            .iter()
            .any(|(reason, &count)| reason.contains(part) && count >= 5);
        assert!(is_met, "{part}: {coverage:#?}");
    }
}

/// Its grid is encoded, and its cells are found by rank.
#[test]
fn a_large_map_is_solved_as_a_search_by_hand_solves_it() {
    const SIDE: usize = 261;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut map = Vec::from_iter((0..SIDE * SIDE).map(|_| rng.choice(*b"......#~").unwrap()));
    let (start, goal) = (SIDE * SIDE - 2 * SIDE - 9, SIDE * (SIDE - 40) - 30);
    (map[start], map[goal]) = (b'S', b'G');
    let (mut moves, mut queue) = (BTreeMap::from([(start, 0)]), VecDeque::from([start]));
    while let Some(at) = queue.pop_front() {
        for next in [at.wrapping_sub(SIDE), at + SIDE, at.wrapping_sub(1), at + 1] {
            let is_open = matches!(map.get(next), Some(b'.' | b'G'));
            if is_open && (next % SIDE).abs_diff(at % SIDE) < 2 && !moves.contains_key(&next) {
                moves.insert(next, moves[&at] + 1);
                queue.push_back(next);
            }
        }
    }
    let rows = map.chunks(SIDE).map(String::from_utf8_lossy);
    let text = format!(
        "param map = \"\"\"\n{}\n\"\"\"
        board like map without '#'
        state me = find(map, 'S')
        move step(d in orthogonal) {{ me += d; require map[me] != '~' }}
        goal map[me] == 'G'",
        Vec::from_iter(rows).join("\n")
    );
    let instance = &instances(&text)[0];
    for engine in [EngineChoice::Interpreter, EngineChoice::Native] {
        let solving = planner(Algorithm::Bfs, engine)
            .run(instance)
            .solve(Wanted::default());
        let Answer::Solved { solution, .. } = solving.unwrap().answer else {
            panic!("{engine:?} finds no way");
        };
        assert_eq!(solution.path.states(instance).count() - 1, moves[&goal]);
    }
}
