//! From a contest's input to its answer: bounds, states as values, totals and run-together moves.

use std::fs;

use fastrand::Rng;
use serde_json::json;

use crate::generators::small::graph;
use crate::support::{puzzle, wend, wend_with_input};

const DOUBLING: &str = "
    param to = 10
    input to
    state x: 0..20 = 0
    move add { x += 1; label \"a\" }
    move double { x *= 2; label \"d\" }
    goal x == to
";

#[test]
fn each_problem_is_one_command() {
    for line in fs::read_to_string("tests/contest/commands.tsv")
        .unwrap()
        .lines()
    {
        let [name, command, input, answer] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let (verb, flags) = command.split_once(' ').unwrap();
        let line =
            format!("{verb} tests/contest/{name}.puzzle {flags} --input -").replace('\'', "`");
        let [input, answer] = [input, answer].map(|it| it.replace("\\n", "\n") + "\n");
        wend_with_input(&line, &input).exits(0).prints(&answer);
    }
}

#[test]
fn a_bound_is_a_counter_written_by_hand() {
    let (mut cut_off, mut solved) = (0, 0);
    for seed in 0..60 {
        let (text, most) = (graph(seed), seed % 3);
        let by_hand = text.replace("0..1) {", "0..1) { fuel -= 1\n");
        let folder = puzzle(&format!("{text}\nwithin {most} moves"))
            .with(
                "hand.puzzle",
                format!("{by_hand}\nstate fuel: 0..{most} = {most}"),
            )
            .with("free.puzzle", &text);
        let print = "--print `(cost, solutions, path, {s.at for s in optimal_states})`";
        let [bounded, counted, free] =
            ["test", "hand", "free"].map(|it| folder.wend(&format!("solve {it}.puzzle {print}")));
        assert_eq!(
            (bounded.status, &bounded.out),
            (counted.status, &counted.out),
            "{text}"
        );
        cut_off += usize::from(bounded.out != free.out);
        solved += usize::from(bounded.status == 0);
    }
    assert!(cut_off >= 5 && solved >= 20, "{cut_off} {solved}");
}

#[test]
fn every_algorithm_keeps_to_a_bound() {
    let folder = puzzle(&format!("{DOUBLING}param most = 5\nwithin most moves"));
    let ways = [
        "auto",
        "bfs",
        "bidirectional",
        "dijkstra",
        "astar",
        "ida",
        "dfs",
    ]
    .map(|it| format!("--algorithm {it}"));
    for way in ways
        .iter()
        .map(String::as_str)
        .chain(["--good", "--work-dir saved-{}"])
    {
        let solve = |most| {
            folder.wend(&format!(
                "solve test.puzzle {} --set most={most} --json",
                way.replace("{}", most)
            ))
        };
        solve("5").exits(0).has_fields(json!({"moves": 5}));
        solve("4")
            .exits(1)
            .has_fields(json!({"status": "unsolvable"}));
    }
    folder.wend("solve test.puzzle --max-moves 3").exits(3);
    folder
        .wend("solve test.puzzle --set most=4")
        .says("within 4 moves");
    folder
        .wend("solve test.puzzle --print `last(shown)`")
        .prints("x=10\n");
    folder
        .wend("explore test.puzzle --set most=3 --print layers")
        .exits(0)
        .prints("1\n1\n1\n2\n");
    folder
        .wend("verify test.puzzle aaaaaa")
        .exits(1)
        .says("Step 6, a, is illegal: no moves are left");
}

#[test]
fn a_saved_search_that_counts_moves_is_kept_apart_from_one_that_does_not() {
    let text =
        "state x: 0..9 = 0; move up { x += 1 }; move down { x -= 1 }; maximize x; within 4 moves";
    let questions = [("explore", "states", "5\n"), ("solve", "best", "4\n")];
    for order in [[0, 1, 0], [1, 0, 1]] {
        let folder = puzzle(text);
        for (command, result, answer) in order.map(|it| questions[it]) {
            folder
                .wend(&format!(
                    "{command} test.puzzle --print {result} --work-dir saved"
                ))
                .exits(0)
                .prints(answer);
        }
    }
}

#[test]
fn an_error_past_a_bound_is_not_met() {
    for rule in [
        "a { x = xs[x][0] }",
        "a(t in xs[x]) { x = t }",
        "a(t in xs[x]) { x = t; cost 1 }",
    ] {
        let text = format!(
            "const xs = [[1], [2]]; state x: 0..9 = 0; move {rule}; goal x == 5; param n = 2; within n moves"
        );
        let folder = puzzle(&text);
        for way in ["auto", "dijkstra", "astar", "ida", "dfs"] {
            for engine in ["interpreter", "native"] {
                let line = format!("solve test.puzzle --algorithm {way} --engine {engine}");
                folder.wend(&line).exits(1).says("within 2 moves");
                folder
                    .wend(&format!("{line} --set n=3"))
                    .exits(2)
                    .complains("missing-value");
            }
        }
        folder
            .wend("solve test.puzzle --set n=-1")
            .complains("may not be negative");
    }
}

#[test]
fn distances_are_those_of_a_search() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let roads =
            Vec::from_iter((0..14).map(|_| (random.u8(..8), random.u8(..8), random.u8(..5))));
        let graph = format!(
            "const roads = {roads:?}
            const out = group((a, (b, w)) for (a, b, w) in roads)
            const lists = [[b for (a, b, _) in roads if a == node] for node in 0..7]
            const nested = {{a: {{b: min(w for (to, w) in out[a] if to == b) for (b, _) in out[a]}} for a in out}}
            param weighted = true
            state at: 0..7 = one of [0, 1]
            move go((b, w) in out[at] ?? []) {{ at = b; cost if weighted then w else 1 }}
            def searched(all) = {{s.at: s.cost for s in all}}
            case \"costs\" {{ expect searched(reached_states) == distances_from([0, 1], out) == distances_from({{0, 1}}, nested) }}
            case \"steps\" {{ weighted = false; expect searched(reached_states) == distances_from(0..1, lists) }}"
        );
        puzzle(&graph)
            .wend("test test.puzzle")
            .exits(0)
            .says("2 cases passed");
        let rows = Vec::from_iter((0..4).map(|_| Vec::from_iter((0..5).map(|_| random.u8(..4)))));
        let board = format!(
            "board 4 by 5 {}
            const toll: grid of int = {rows:?}
            const open = {{c: toll[c] for c in board if toll[c] < 3}}
            param steps = orthogonal
            state me = board.top_left
            move go(d in steps) {{ me += d; require me in open; cost toll[me] }}
            case \"costs\" {{ expect {{s.me: s.cost for s in reached_states}} == distances_from((0, 0), open) }}
            case \"jumps\" {{
              steps = knight_moves
              expect distances_from(board.top_left, keys(open), steps) == {{c: distances[c] for c in board if distances[c] >= 0}}
            }}",
            ["", "wrap"][seed as usize % 2]
        );
        puzzle(&board)
            .wend("test test.puzzle")
            .exits(0)
            .says("2 cases passed");
    }
}

#[test]
fn a_bad_graph_is_an_error() {
    let eval = |expr: &str| {
        puzzle("")
            .wend(&format!("eval test.puzzle `{expr}`"))
            .exits(2)
    };
    eval("distances_from(0, {0: [(1, -1)]})").complains("negative");
    eval("distances_from(0, [[1], [2]])").complains("missing-value");
    eval("distances_from(0, {0: [true]})").complains("needs a graph");
    eval("distances_from(0, [[0]], orthogonal)").complains("offsets are for a board");
}

#[test]
fn states_as_values_are_not_merged_by_unordered() {
    let folder = puzzle(
        "state heap: list[2] of 0..2 = 2
        unordered heap
        move remove(i in 0..1) { heap[i] -= 1 }
        goal sum(heap) == 0",
    );
    let print = "(states, len(reached_states), count(s.heap[0] == 0 for s in optimal_states))";
    folder
        .wend(&format!("solve test.puzzle --print `{print}`"))
        .prints("(6, 9, 3)\n");
    folder
        .wend("solve test.puzzle --print `len(reached_states)` --max-states 4")
        .exits(3)
        .prints("");
    folder
        .wend("solve test.puzzle --print `len(optimal_states)` --goal false")
        .exits(1)
        .prints("-1\n");
    folder
        .wend("solve test.puzzle --print `optimal_states[0].hep`")
        .complains("`.heap`, `.moves`, `.cost`");
}

#[test]
fn a_declaration_keeps_the_name_of_a_newer_result() {
    let folder = puzzle("const instance = 7; const reached_states = 8");
    folder
        .wend("explore test.puzzle --print `instance + reached_states`")
        .prints("15\n");
}

#[test]
fn a_total_is_given_only_when_it_is_whole() {
    let folder = puzzle(DOUBLING)
        .with("all", "10\n3\n2\n")
        .with("gap", "10\n99\n3\n")
        .with("bad", "10\nx\n");
    let total =
        |flags: &str| folder.wend(&format!("solve test.puzzle --print moves --total {flags}"));
    for (how, value) in [("sum", 10), ("product", 30), ("min", 2), ("max", 5)] {
        total(&format!("{how} --input all"))
            .exits(0)
            .prints(&format!("{value}\n"));
    }
    total("sum --input gap")
        .exits(1)
        .prints("")
        .complains("instance 2 of 3");
    total("product --input gap --else 2")
        .exits(0)
        .prints("30\n");
    total("min --input gap --else ``").exits(0).prints("3\n");
    total("sum --input all --max-moves 4").exits(3).prints("");
    total("min --input gap --only 2 --else ``")
        .exits(1)
        .complains("No instance has a solution");
    total("min --input gap --else none")
        .exits(2)
        .complains("`--else none`");
    total("sum --input bad").exits(2).prints("");
    let line = "solve test.puzzle --input all --print `moves << 60` --total product";
    folder
        .wend(line)
        .prints(&format!("{}\n", num_bigint::BigUint::from(30u8) << 180u8));
    let line = "solve test.puzzle --input all --only 2..3 --print `\"Case #{instance}: {moves}\"`";
    folder.wend(line).prints("Case #2: 3\nCase #3: 2\n");
    folder
        .wend(&format!("{line} --total sum"))
        .exits(2)
        .complains("no-total");
}

#[test]
fn moves_that_are_run_together_are_split_by_what_is_legal() {
    let folder = puzzle(DOUBLING);
    for moves in ["aadad", "`a a d, a d`", "aa dad", "a a d a d"] {
        folder
            .wend(&format!("verify test.puzzle {moves}"))
            .exits(0)
            .says("solves it in 5 moves");
    }
    let verdict = |moves: &str| {
        folder
            .wend(&format!("verify test.puzzle {moves} --json"))
            .exits(1)
    };
    verdict("aaddddd").has_fields(json!({"status": "illegal", "step": 6}));
    verdict("aaxd").has_fields(json!({"status": "illegal", "step": 3}));
    verdict("ax").has_fields(json!({"status": "illegal", "step": 1}));

    let folder =
        puzzle("state x: 0..99 = 0; move add(k in [1, 2, 12]) { x += k; label k }; goal x == 13");
    folder
        .wend("verify test.puzzle 112")
        .exits(2)
        .complains("step 2 may be");
    folder.wend("verify test.puzzle `1 12`").exits(0);
    folder
        .wend("verify test.puzzle 1 21 --json")
        .has_fields(json!({"status": "illegal", "step": 2}));
}

#[test]
fn any_command_can_start_after_some_moves() {
    let folder = puzzle(DOUBLING);
    folder
        .wend("solve test.puzzle --after aad --print path")
        .prints("a\nd\n");
    folder
        .wend("eval test.puzzle x --after `a a d d`")
        .prints("8\n");
    folder
        .wend("explore test.puzzle --after aadddaa --print states")
        .prints("3\n");
    folder
        .wend("test test.puzzle --after aad --expect `moves == 2`")
        .exits(0);
    folder.wend("verify test.puzzle --after aad ad").exits(0);
    folder
        .wend("solve test.puzzle --after aadddd")
        .exits(2)
        .complains("step 6 of `--after`, `d`, is illegal");
    folder
        .wend("solve test.puzzle --after `a x`")
        .exits(2)
        .complains("step 2 of `--after`, `x`, names no move");
    folder
        .wend("solve test.puzzle --after a --work-dir saved")
        .exits(0);
    folder
        .wend("solve test.puzzle --after aa --work-dir saved")
        .exits(2);
    wend("solve puzzles/cube.puzzle --set scramble=[] --after `R U2F'` --print path")
        .prints("F\nU2\nR'\n");
}

#[test]
fn a_diagnostic_in_json_has_its_labels() {
    let ran = puzzle("const a = 1\nconst a = 2").wend("check test.puzzle --json");
    let label = |line, text| json!({"file": "test.puzzle", "text": text, "line": line, "column": 7, "end_line": line, "end_column": 8});
    ran.has_fields(
        json!({"labels": [label(2, "declared again here"), label(1, "first declared here")]}),
    );
}
