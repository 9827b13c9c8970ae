//! Holds the improver to exact search, on generated puzzles.

use super::Improver;
use crate::lang::model::Instance;
use crate::search::{Control, Shortcuts};
use crate::solve::engines::Requirement;
use crate::solve::{Answer, Method, Optimality, Planner, Settings, Solving, Wanted};
use crate::tests::{TestHost, generators, instances, on_a_deep_stack, seeds};

fn solve(instance: &Instance, is_anytime: bool, states: u64) -> Option<Solving> {
    let settings = Settings {
        is_anytime,
        max_states: Some(states),
        ..Settings::default()
    };
    let mut planner = Planner::new(settings, &TestHost(2));
    let mut run = planner.run(instance);
    run.first_node_budget = 3;
    let solving = run.solve(Wanted::default());
    let is_internal =
        |it: &crate::solve::RuntimeError| it.diagnostic.code == crate::solve::codes::INTERNAL_ERROR;
    assert!(!solving.as_ref().is_err_and(is_internal), "{solving:?}");
    solving.ok()
}

/// Says whether there was a solution to compare.
fn agrees_with_exact_search(instance: &Instance) -> bool {
    let (Some(exact), Some(good)) = (
        solve(instance, false, 20_000),
        solve(instance, true, 20_000),
    ) else {
        return false;
    };
    match (exact.answer, good.answer) {
        (Answer::Solved { solution: best, .. }, Answer::Solved { solution, .. }) => {
            let (least, found) = (
                (best.best, best.path.cost),
                (solution.best, solution.path.cost),
            );
            match (good.evidence.optimality, &instance.program.objective) {
                (Optimality::Proven, _) => assert_eq!(found, least),
                (_, Some(objective)) => assert!(
                    found.0.map(|it| objective.score(it)) >= least.0.map(|it| objective.score(it))
                ),
                (_, None) => {
                    assert!((good.evidence.proven_bound.unwrap()..=found.1).contains(&least.1))
                }
            }
            true
        }
        (Answer::Solved { solution, .. }, Answer::Stopped { lower_bound, .. }) => {
            assert!(lower_bound <= solution.path.cost);
            false
        }
        (Answer::Solved { .. }, Answer::Unsolvable)
        | (Answer::Unsolvable, Answer::Solved { .. }) => {
            panic!("only one of the two finds a solution")
        }
        _ => false,
    }
}

fn compared(usual: std::ops::Range<u64>, generate: impl Fn(u64) -> String) -> usize {
    let of_seed = |seed| {
        let text = generate(seed);
        println!("seed {seed}:\n{text}");
        let has_aim = |it: &&Instance| it.program.has_aim();
        on_a_deep_stack(|| {
            instances(&text)
                .iter()
                .filter(has_aim)
                .filter(|it| agrees_with_exact_search(it))
                .count()
        })
    };
    seeds(usual).map(of_seed).sum()
}

#[test]
fn good_solutions_and_their_bounds_enclose_the_optimum() {
    assert!(compared(0..12, generators::reasoning::puzzle) >= 4);
    assert!(compared(0..12, generators::reductions::puzzle) >= 4);
}

#[test]
#[ignore = "slow"]
fn good_solutions_of_many_puzzles_enclose_the_optimum() {
    assert!(compared(12..90, generators::reasoning::puzzle) >= 25);
    assert!(compared(0..60, generators::free::puzzle) >= 5);
}

/// The cost that the improver comes to by itself, and what it says of how.
fn improved(text: &str, states: u64, threads: usize) -> (Option<u64>, String) {
    let instance = &instances(text)[0];
    let mut planner = Planner::new(Settings::default(), &TestHost(1));
    let mut run = planner.run(instance);
    let mut improver = Improver::new(run.aim(), Shortcuts::all());
    let control = &Control {
        threads,
        ..Control::default()
    };
    let advanced = run.on_engines(Method::IMPROVING, Requirement::Rules, |stage| {
        let advanced = improver.advance(stage.engine, control, states, states, false, &|_| {});
        (advanced, improver.stats(control))
    });
    advanced.unwrap().unwrap();
    let solution = improver.best.as_ref().map(|it| run.replayed(it).unwrap());
    (solution.map(|it| it.path.cost), improver.notes().join("\n"))
}

#[test]
fn the_cheapest_way_is_found_where_the_shortest_is_dear() {
    let text = "state x: 0..60 = 0
        move walk { x += 1; cost 1 }
        move fly { x += 20; cost 50 }
        goal x == 60";
    assert_eq!(improved(text, 20_000, 1).0, Some(60));
}

#[test]
fn a_walker_is_folded_in_however_a_push_is_written() {
    let rules = [
        "me += d; if me in boxes { require me + d not in boxes; boxes ^= {me, me + d} }",
        "let to = me + d; if to in boxes { require to + d not in boxes; boxes -= {to}; boxes |= {to + d} }; me = to",
    ];
    for rule in rules {
        let text = format!(
            "board 7 by 7
            state me = board.top_left
            state boxes: set of cell = {{(2, 2), (2, 3), (3, 2)}}
            move step(d in orthogonal) {{ {rule} }}
            goal boxes == {{(4, 4), (4, 5), (5, 4)}} and me == board.top_right"
        );
        let (cost, notes) = improved(&text, 3000, 1);
        assert!(
            cost.is_some() && notes.contains("walker") && !notes.contains("beam"),
            "{rule}: {notes}"
        );
    }
}

#[test]
fn threads_do_not_change_what_is_found() {
    let text = include_str!("../../../puzzles/pancakes.puzzle")
        .split("\ncase")
        .next()
        .unwrap();
    let text = format!(
        "{text}\ncase \"tall\" {{ n = 12; start = [7, 2, 11, 5, 9, 1, 12, 4, 8, 3, 10, 6] }}"
    );
    let alone = improved(&text, 30_000, 1);
    assert!(alone.0.is_some());
    assert_eq!(improved(&text, 30_000, 3), alone);
}

#[test]
fn elimination_gives_the_path_of_breadth_first_search() {
    use crate::search::Shortcut;
    let mut eliminated = 0;
    for seed in 0..24 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (prime, dials) = [(2, 9), (3, 5), (5, 3)][seed as usize % 3];
        let mut vector = || Vec::from_iter((0..dials).map(|_| random.u8(..prime)));
        let (start, buttons) = (vector(), Vec::from_iter((0..dials + 3).map(|_| vector())));
        let text = format!(
            "const buttons = {buttons:?}
            state dial: list[{dials}] of 0..<{prime} = {start:?}
            move press(b in keys(buttons)) {{ dial = [(x + y) % {prime} for (x, y) in zip(dial, buttons[b])] }}
            goal all(x == 1 for x in drop(dial, {}))",
            seed % 2
        );
        let instance = &instances(&text)[0];
        let [(with, method), (without, _)] =
            [Shortcuts::all(), !Shortcut::Elimination].map(|shortcuts| {
                let settings = Settings {
                    shortcuts,
                    max_states: Some(1 << 30),
                    ..Settings::default()
                };
                let mut planner = Planner::new(settings, &TestHost(1));
                let mut run = planner.run(instance);
                run.first_node_budget = 1;
                let answer = run.solve(Wanted::default()).unwrap().answer;
                (
                    answer.solution().map(|it| it.path.moves.clone()),
                    run.run_stats.pop().unwrap().method,
                )
            });
        assert_eq!(with, without, "{text}");
        eliminated += usize::from(method == Method::ELIMINATING);
    }
    assert!(eliminated >= 12, "{eliminated}");
}
