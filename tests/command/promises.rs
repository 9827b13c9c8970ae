//! An answer rests on a promise only if that is proved, or trusted and named.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::generators::promising;
use crate::support::{puzzle, wend};

/// The jugs differ, so the promise on line 3 is false.
const JUGS: &str = "const cap = [3, 5]
    state jug: list[2] of 0..5 = 0
    unordered jug
    move fill(i in 0..1) { jug[i] = cap[i] }
    move empty(i in 0..1) { jug[i] = 0 }
    move pour(i in 0..1) { let q = min(jug[i], cap[1-i] - jug[1-i]); jug[i] -= q; jug[1-i] += q }
    goal 4 in jug
    case \"four litres\" { expect moves == 6 }";

/// The promise on line 2 is true, but the `break` hides that.
const HIDDEN: &str = "state h: list[3] of 0..3 = 3
    unordered h
    move trim { for i in 0..2 { if h[i] == max(h) { h[i] -= 1; break } } }
    move halve(i in 0..2) { h[i] /= 2 }
    goal sum(h) == 0";

const PORTAL: &str = "board 400 by 400
    const exit: cell = (399, 399)
    state me: cell = (200, 200)
    move step(d in orthogonal) { me += d }
    move portal { require me == (120, 120); me = exit }
    goal me == exit
    estimate manhattan(me, exit)";

#[test]
#[ignore = "slow"]
fn every_form_of_an_answer_is_that_of_plain_search() {
    for seed in 0..24 {
        let generated = promising::puzzle(&mut Rng::with_seed(seed));
        let folder = puzzle(&generated.promising).with("plain.puzzle", &generated.plain);
        let goal = (generated.goal.iter()).map(|it| format!("--goal `{it}` --trust"));
        let goal: String = goal.collect();
        let both = |command: &str, flags: &str| {
            let run = |file, more| folder.wend(&format!("{command} {file} {flags} {goal} {more}"));
            (run("test.puzzle", ""), run("plain.puzzle", ""))
        };
        let context = format!(
            "seed {seed}, true: {}\n{}",
            generated.is_true, generated.promising
        );
        let (found, expected) = both("solve", "--print path");
        assert_eq!(
            (found.status, &found.out),
            (expected.status, &expected.out),
            "{context}"
        );
        if expected.status == 0 {
            let (found, expected) = both("solve", "");
            assert_eq!(found.out, expected.out, "{context}");
        }
        let fields = [
            (
                "solve",
                "--json --count --algorithm astar",
                &["status", "path", "optimal", "solutions", "lower_bound"][..],
            ),
            ("verify", "--json", &["optimal_moves", "optimal_cost"]),
            (
                "analyze",
                "--json",
                &["solvable", "cost", "solutions", "hardest", "needed"],
            ),
        ];
        for (command, flags, names) in fields {
            let (found, expected) = both(command, flags);
            let pick = |object: &Value| {
                Vec::from_iter(
                    names
                        .iter()
                        .chain(&["trusted"])
                        .map(|it| object[it].clone()),
                )
            };
            assert_eq!(
                pick(&found.objects()[0]),
                pick(&expected.objects()[0]),
                "{command}, {context}"
            );
        }
        let cost = both("solve", "--print cost").1.out;
        let expect = format!("--expect `(cost ?? -1) == {}`", cost.trim());
        both("test", &expect).0.exits(0);
        if !generated.plain.contains("cost") {
            let saved = folder.wend(&format!(
                "solve test.puzzle {goal} --work-dir w --print path"
            ));
            assert_eq!(saved.out, expected.out, "{context}");
        }
    }
}

#[test]
fn another_goal_is_not_bound_by_the_gallerys_promises() {
    for trust in ["", "--trust"] {
        wend(&format!(
            "solve puzzles/sliding-tiles.puzzle --goal `tile[3,0] == 3` --print moves {trust}"
        ))
        .prints("18\n");
        wend(&format!(
            "solve puzzles/water-sort.puzzle --goal `tube[4] == \"aaaa\"` --print moves {trust}"
        ))
        .prints("9\n");
    }
}

#[test]
fn the_line_in_the_way_of_a_proof_is_named() {
    let folder = puzzle(JUGS);
    let ran = folder.wend("solve test.puzzle --print moves --stats");
    ran.prints("6\n")
        .complains("test.puzzle:4 may tell the items apart");
    folder.wend("test test.puzzle").exits(0);
    let ran = puzzle(HIDDEN).wend("check test.puzzle");
    ran.complains("unproved-unordered")
        .complains("this may tell the items apart");
}

#[test]
fn states_count_as_one_just_where_the_promise_is_true() {
    puzzle(JUGS)
        .wend("explore test.puzzle --print states")
        .prints("16\n");
    let folder = puzzle(HIDDEN);
    for flags in ["", "--work-dir w", "--max-moves 2", "--engine native"] {
        let line = format!("explore test.puzzle {flags} --print (states,layers)");
        folder
            .wend(&line)
            .prints(&folder.wend(&format!("{line} --trust")).out);
    }
    let ran = folder.wend("analyze test.puzzle --json");
    ran.has_fields(json!({"states": 20, "goals": 1}));
    // At a limit, the finished layers are still those of the states that count as one.
    let whole = folder.wend("explore test.puzzle --print layers").out;
    let part = folder
        .wend("explore test.puzzle --print layers --max-states 20")
        .exits(3)
        .out;
    assert!(
        part.lines().count() >= 2 && whole.starts_with(&part),
        "{part}"
    );
}

#[test]
fn a_trusted_promise_is_named_in_every_form() {
    let (folder, condition) = (puzzle(HIDDEN), "if the `unordered` on line 2 holds");
    for command in ["solve", "explore", "verify", "analyze"] {
        let line = format!("{command} test.puzzle --trust");
        folder.wend(&line).says(condition);
        let ran = folder.wend(&format!("{line} --json"));
        ran.has_fields(json!({"trusted": [{"promise": "unordered", "line": 2}]}));
        assert!(
            !folder
                .wend(&format!("{command} test.puzzle"))
                .out
                .contains(condition)
        );
    }
    for line in [
        "solve test.puzzle --print moves",
        "explore test.puzzle --print states",
        "test test.puzzle --expect solvable",
    ] {
        folder
            .wend(&format!("{line} --trust"))
            .exits(0)
            .complains(condition);
        assert_eq!(folder.wend(line).err, "");
    }
    let ran = folder.wend("solve test.puzzle --trust --json");
    ran.has_fields(json!({"optimal": "if-unordered-holds", "lower_bound": 0}));
    let ran = folder.wend("solve test.puzzle --trust --json --max-moves 2");
    ran.has_fields(json!({"lower_bound": 0, "lower_bound_if_unordered_holds": 3}));
}

#[test]
fn a_proved_promise_needs_no_word() {
    let ran = wend("solve puzzles/water-sort.puzzle --trust --json --stats");
    let ran = ran
        .complains("is proved")
        .has_fields(json!({"optimal": "proven"}));
    assert!(!ran.out.contains("trusted"));
}

#[test]
fn a_false_estimate_is_left_out() {
    let folder = puzzle(PORTAL);
    for algorithm in ["auto", "astar"] {
        let ran = folder.wend(&format!(
            "solve test.puzzle --json --stats --algorithm {algorithm}"
        ));
        ran.complains("is not relied on")
            .has_fields(json!({"moves": 161, "optimal": "proven"}));
    }
    let ran = folder.wend("solve test.puzzle --json --algorithm astar --trust");
    ran.has_fields(
        json!({"optimal": "if-estimate-holds", "trusted": [{"promise": "estimate", "line": 7}]}),
    );
}

#[test]
fn distances_on_a_map_and_of_tiles_are_proved() {
    let walls = "const map = [[if (r * 7 + c * 3) % 11 == 5 then '#' else if r == c == 59 then 'G' else '.' for c in 0..59] for r in 0..59]
        const maze: grid of char = map
        const exit = find(maze, 'G')
        state me = cell(0, 0)\n";
    let walk = "move step(d in orthogonal) { me += d; require maze[me] != '#' }\nestimate manhattan(me, exit)";
    let octile = "move step(d in king_moves) { me += d; cost if d in diagonal then 14 else 10 }
        def apart = [abs(me.row - exit.row), abs(me.col - exit.col)]
        estimate 10 * max(apart) + 4 * min(apart)";
    for board in ["board like maze", "board like maze without '#'"] {
        for goal in ["goal me == exit", "goal maze[me] == 'G'"] {
            for rules in [walk, octile] {
                let folder = puzzle(&format!("{walls}{board}\n{goal}\n{rules}"));
                let cost = folder
                    .wend("solve test.puzzle --algorithm dijkstra --print cost")
                    .exits(0)
                    .out;
                let ran = folder.wend("solve test.puzzle --algorithm astar --print cost --stats");
                ran.prints(&cost).complains(" is proved");
            }
        }
    }
    wend("solve puzzles/sliding-tiles.puzzle --case `a short scramble` --algorithm ida --stats")
        .complains(" is proved");
}

#[test]
fn an_estimate_that_does_not_help_costs_few_states() {
    let rules = "board 5 by 5
        state bot: list[4] of cell = [(0,0), (0,1), (1,0), (1,1)]
        move go(i in 0..3, d in king_moves) { require bot[i] + d not in bot; bot[i] += d }
        never bot[0].row > bot[1].row + 1
        goal bot[0] == (4, 4) and bot[1] == (0, 4)
        estimate max(4 - bot[0].row, 4 - bot[0].col)";
    let ran = puzzle(rules)
        .wend("solve test.puzzle --json --threads 1")
        .exits(1);
    let visited = ran.objects()[0]["visited"].as_u64().unwrap();
    assert!(visited < 3 * 227_700, "{visited}");
}

#[test]
fn a_search_saved_under_a_false_promise_is_not_resumed_without_it() {
    let folder = puzzle(JUGS);
    let trusting = "solve test.puzzle --work-dir w --print moves --trust";
    folder.wend(trusting).prints("-1\n");
    folder
        .wend("solve test.puzzle --work-dir w --print moves")
        .prints("6\n");
    folder
        .wend("explore test.puzzle --work-dir w --print states")
        .prints("16\n");
    folder
        .wend(&format!("{trusting} --stats"))
        .prints("-1\n")
        .complains("resumed");
}
