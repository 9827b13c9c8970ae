//! Holds analyses and tallies to brute force, on generated puzzles.

use super::{Analysis, Detail, MoveUsage, varied};
use crate::lang::check::Flags;
use crate::lang::model::{Expr, Instance};
use crate::solve::{Answer, EngineChoice, Planner, Settings};
use crate::tests::brute::Brute;
use crate::tests::generators::small;
use crate::tests::walk::Worth;
use crate::tests::{TestHost, checked};

/// How many of the puzzles had something to get wrong.
#[derive(Debug, Default)]
struct Coverage {
    compared: usize,
    with_dead_ends: usize,
    with_needed_moves: usize,
    with_unused_moves: usize,
    with_several_solutions: usize,
    with_binding_constraints: usize,
}

#[test]
fn analyses_agree_with_brute_force_on_random_graphs() {
    let coverage = compare_all((0..300).map(small::graph), "at % 5");
    let counts = [
        coverage.with_dead_ends,
        coverage.with_needed_moves,
        coverage.with_unused_moves,
        coverage.with_several_solutions,
        coverage.with_binding_constraints,
    ];
    assert!(coverage.compared == 300, "{coverage:?}");
    assert!(counts.iter().all(|&count| count >= 15), "{coverage:?}");
}

#[test]
fn analyses_agree_with_brute_force_on_free_puzzles() {
    let coverage = compare_all((0..80).map(small::free_puzzle), "n");
    assert!(coverage.compared >= 15, "{coverage:?}");
    assert!(coverage.with_dead_ends >= 5, "{coverage:?}");
}

#[test]
fn moves_and_tallies_are_of_the_real_pieces_under_unordered() {
    let heaps = |top| {
        format!(
            "state heap: list[3] of 0..3 = [{top}, 2, 1]
            unordered heap
            move left {{ heap[0] -= 1 }}
            move other(i in 1..2) {{ heap[i] -= 1 }}
            move refill(i in 0..2) {{ require sum(heap) == 1; heap[i] += 1 }}
            never sum(heap) == 2 and max(heap) == 2
            goal sum(heap) == 0"
        )
    };
    assert_eq!(compare_all((0..4).map(heaps), "heap[0]").compared, 4);
}

fn compare_all(texts: impl Iterator<Item = String>, tallied: &str) -> Coverage {
    let mut coverage = Coverage::default();
    for (number, text) in texts.enumerate() {
        let puzzle = checked(&text, |source| Flags {
            eval: Some(source(tallied)),
            ..Flags::default()
        });
        let instance = puzzle.instance(None).unwrap();
        let Some(brute) = Brute::new(&instance) else {
            continue;
        };
        println!("{text}\n");
        let settings = Settings {
            engine: [EngineChoice::Interpreter, EngineChoice::Native]
                [usize::from(number % 10 == 1)],
            max_states: Some(2000),
            ..Settings::default()
        };
        let mut planner = Planner::new(settings, &TestHost(1));
        let analysis = planner
            .analyze(&instance, None, Detail::Everything)
            .unwrap();
        if instance.program.unordered.is_empty() {
            compare_terrain(&analysis, &brute, &instance);
        }
        compare_moves(&analysis, &brute, &mut coverage);
        compare_constraints(&analysis, &instance, &mut coverage);
        compare_tallies(
            &mut planner,
            puzzle.eval.as_ref().unwrap(),
            &brute,
            &instance,
        );
        coverage.compared += 1;
        coverage.with_dead_ends += usize::from(brute.optimum().is_some() && brute.dead_ends() > 0);
    }
    coverage
}

fn worth_of(answer: &Answer) -> Option<Worth> {
    match answer {
        Answer::Solved { solution, .. } => Some((solution.path.cost, solution.path.moves.len())),
        Answer::Unsolvable => None,
        Answer::Stopped { .. } => panic!("brute force finished"),
    }
}

fn compare_terrain(analysis: &Analysis, brute: &Brute, instance: &Instance) {
    let terrain = analysis.terrain.as_ref().unwrap();
    assert_eq!(terrain.states, brute.states.len() as u64);
    assert_eq!(terrain.dead_ends, brute.dead_ends());
    assert_eq!(terrain.goals, brute.at(Some((0, 0))).len() as u64);
    let way_in = terrain.first_dead_end.as_ref();
    assert_eq!(way_in.map(|it| it.moves.len()), brute.moves_to_dead_end());
    if let Some(path) = way_in {
        assert!(
            brute
                .at(None)
                .contains(&path.states(instance).last().unwrap())
        );
    }
    let hardest = terrain.hardest.as_ref();
    assert_eq!(hardest.map(|it| (it.cost, it.moves)), brute.farthest());
    if let Some(hardest) = hardest {
        let expected = brute.at(brute.farthest());
        assert_eq!(hardest.count, expected.len() as u64);
        assert_eq!(hardest.states, expected[..hardest.states.len()]);
    }
}

fn compare_moves(analysis: &Analysis, brute: &Brute, coverage: &mut Coverage) {
    assert_eq!(worth_of(&analysis.solving.answer), brute.optimum());
    let Answer::Solved { solution, .. } = &analysis.solving.answer else {
        return assert!(analysis.usage.is_none());
    };
    let solutions = brute.optimal_solutions().len();
    assert_eq!(solution.count, Some(solutions.into()));
    let usage = analysis.usage.as_ref().unwrap().as_ref().unwrap();
    let names = |moves: &MoveUsage| {
        assert!(moves.is_complete);
        let labels = moves.labels.iter().map(|(_, label)| label.clone());
        (moves.declared.iter().copied().collect(), labels.collect())
    };
    assert_eq!(names(&usage.needed), brute.needed());
    assert_eq!(names(&usage.unused), brute.unused());
    coverage.with_needed_moves += usize::from(!usage.needed.labels.is_empty());
    coverage.with_unused_moves += usize::from(!usage.unused.labels.is_empty());
    coverage.with_several_solutions += usize::from(solutions > 1);
}

fn compare_constraints(analysis: &Analysis, instance: &Instance, coverage: &mut Coverage) {
    assert_eq!(analysis.relaxed.len(), instance.program.constraints.len());
    for (index, answer) in analysis.relaxed.iter().enumerate() {
        let relaxed = varied(instance, |program| drop(program.constraints.remove(index)));
        if let Some(brute) = Brute::new(&relaxed) {
            assert_eq!(worth_of(answer.as_ref().unwrap()), brute.optimum());
            let binds = brute.optimum() != worth_of(&analysis.solving.answer);
            coverage.with_binding_constraints += usize::from(binds);
        }
    }
}

fn compare_tallies(planner: &mut Planner, expr: &Expr, brute: &Brute, instance: &Instance) {
    let on_solutions = planner.run(instance).tally_solutions(expr).unwrap();
    assert_eq!(
        on_solutions.counts,
        brute.tally(expr, brute.optimal_states())
    );
    let (everywhere, _) = planner.run(instance).tally_space(expr).unwrap();
    assert_eq!(everywhere.counts, brute.tally(expr, 0..brute.states.len()));
}
