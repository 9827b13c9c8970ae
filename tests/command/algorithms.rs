//! The algorithms that search less, as users meet them.

use serde_json::json;

use crate::support::{puzzle, wend};

/// Korf's instance 12, whose published length is 45.
const FIFTEEN: &str =
    "puzzles/sliding-tiles.puzzle --set start=14,1,9,6,4,8,12,5,7,2,3,0,10,11,13,15";

/// `jump` is the way that the estimate, which is far too high there, hides.
const MISLEADING: &str = "
    state x: 0..9 = 0
    move walk { require x < 8; x += 1 }
    move jump { require x == 0 or x == 9; x = if x == 0 then 9 else 8 }
    goal x == 8
    estimate if x == 9 then 50 else 0
";

#[test]
fn the_fifteen_puzzle_needs_no_estimate() {
    let ran = wend(&format!("solve {FIFTEEN} --json --stats"));
    ran.complains("IDA*")
        .has_fields(json!({"moves": 45, "optimal": "proven"}));
}

#[test]
fn threads_and_tables_do_not_change_the_path() {
    let path =
        |flags: &str| wend(&format!("solve {FIFTEEN} --json {flags}")).objects()[0]["path"].clone();
    let expected = path("--algorithm ida --without heuristics --threads 1");
    for flags in [
        "--threads 3",
        "--algorithm astar",
        "--algorithm ida --without pivots --threads 2",
    ] {
        assert_eq!(path(flags), expected, "{flags}");
    }
}

#[test]
fn a_tray_of_more_than_sixteen_places_is_solved() {
    let start = "5,1,0,4,8,10,6,2,7,3,15,17,16,13,9,12,11,18,19,14";
    let path = |flags: &str| {
        let line = format!(
            "solve puzzles/sliding-tiles.puzzle --set cols=5 --set start={start} --json {flags}"
        );
        wend(&line).objects()[0]["path"].clone()
    };
    assert!(path("").as_array().is_some_and(|it| it.len() > 12));
    assert_eq!(path(""), path("--algorithm bidirectional"));
}

#[test]
fn an_estimate_is_trusted_only_with_a_word_about_it() {
    let folder = puzzle(MISLEADING);
    folder
        .wend("solve test.puzzle --json")
        .has_fields(json!({"moves": 2, "optimal": "proven"}));
    for algorithm in ["astar", "ida"] {
        let line = format!("solve test.puzzle --algorithm {algorithm} --without heuristics");
        let ran = folder.wend(&format!("{line} --json"));
        ran.has_fields(json!({"moves": 2, "optimal": "proven"}));
        let line = line + " --trust";
        folder
            .wend(&line)
            .exits(0)
            .says("if the `estimate` on line 6 holds");
        let ran = folder.wend(&format!("{line} --json"));
        ran.has_fields(json!({"moves": 8, "optimal": "if-estimate-holds", "lower_bound": 0}));
    }
}

#[test]
fn an_error_in_the_estimate_is_reported() {
    let folder = puzzle("state x: 0..9 = 0\nmove up { x += 1 }\ngoal x == 9\nestimate 1 / (x - 4)");
    for flags in ["astar", "ida", "astar --engine interpreter"] {
        folder
            .wend(&format!(
                "solve test.puzzle --trust --without grading --algorithm {flags}"
            ))
            .exits(2)
            .complains("division-by-zero");
    }
}

#[test]
fn a_limit_gives_the_bound_that_is_proved() {
    for algorithm in ["auto", "astar", "ida", "bidirectional"] {
        let ran = wend(&format!(
            "solve {FIFTEEN} --json --max-states 30k --algorithm {algorithm}"
        ))
        .exits(3);
        let bound = ran.objects()[0]["lower_bound"].as_u64().unwrap();
        assert!((15..=45).contains(&bound), "{algorithm}: {bound}");
    }
}

#[test]
fn invariants_refute_with_their_reason() {
    let french = "
        const hole = {c for c in board if abs(c.row - 3) + abs(c.col - 3) <= 4}
        board 7 by 7
        state pegs = hole - {cell(3, 3)}
        move jump(p in pegs, d in orthogonal) {
          require p + d in pegs and p + 2 * d in hole and p + 2 * d not in pegs
          pegs ^= {p, p + d, p + 2 * d}
        }
        goal pegs == {cell(3, 3)}
    ";
    puzzle(french)
        .wend("solve test.puzzle")
        .exits(1)
        .says("how many of these are in `pegs`");
    wend("solve puzzles/lights-out.puzzle --set size=9 --set start={(0,0)}")
        .exits(1)
        .says("At the start it is 1, which is odd");
    wend("solve puzzles/pocket-cube.puzzle --set twists=1000000")
        .exits(1)
        .says("divided by 3")
        .says("the sum of `twist`");
    let crowded = "#######\n#     #\n# $$@ #\n#    .#\n#######\n";
    let folder = puzzle(include_str!("../../puzzles/sokoban.puzzle")).with("level.txt", crowded);
    folder
        .wend("solve test.puzzle --input level.txt --algorithm ida")
        .says("No move changes how many members `boxes` has");
}

#[test]
fn a_box_in_a_corner_is_dead() {
    let level = "#######\n#$    #\n#  @  #\n#    .#\n#######\n";
    let folder = puzzle(include_str!("../../puzzles/sokoban.puzzle")).with("level.txt", level);
    folder
        .wend("solve test.puzzle --input level.txt --algorithm astar")
        .says("`boxes` holds (1,1)");
}

#[test]
fn large_classics_are_solved() {
    wend("solve puzzles/peg-solitaire.puzzle --print moves").prints("31\n");
    let queens = "solve puzzles/queens.puzzle --set n=14 --json";
    wend(queens).has_fields(json!({"moves": 14, "optimal": "proven"}));
    wend(&format!("{queens} --algorithm dfs --max-memory 40k"))
        .has_fields(json!({"moves": 14, "optimal": "no"}));
    // The hardest stacks of ten pancakes take eleven flips (OEIS A058986).
    wend("solve puzzles/pancakes.puzzle --set n=10 --goal stack==[3,10,8,5,9,6,2,4,7,1] --print moves").prints("11\n");
}

#[test]
fn an_algorithm_that_does_not_fit_is_refused() {
    for (line, why) in [
        (
            "solve puzzles/bridge-and-torch.puzzle --algorithm bidirectional",
            "not the least cost",
        ),
        (
            "solve puzzles/hanoi.puzzle --algorithm dfs --count",
            "takes any solution",
        ),
        (
            "verify puzzles/hanoi.puzzle --algorithm dfs",
            "takes any solution",
        ),
        (
            "explore puzzles/hanoi.puzzle --algorithm astar",
            "exploring goes by move count",
        ),
        (
            "solve puzzles/queens.puzzle --set n=12 --algorithm bidirectional",
            "states to start back from",
        ),
    ] {
        wend(line)
            .exits(2)
            .complains("unfit-algorithm")
            .complains(why);
    }
    let folder = puzzle("state x: 0..9 = 0\nmove up { x += 1 }\nmaximize x");
    folder
        .wend("solve test.puzzle --algorithm ida")
        .exits(2)
        .complains("the best value may be anywhere");
}

#[test]
fn the_algorithms_are_compared() {
    let objects = wend("solve puzzles/knight.puzzle --compare --json")
        .exits(0)
        .objects();
    let names: Vec<&str> = objects
        .iter()
        .filter_map(|it| it["algorithm"].as_str())
        .collect();
    assert_eq!(
        names,
        [
            "auto",
            "bfs",
            "bidirectional",
            "dijkstra",
            "astar",
            "ida",
            "dfs"
        ]
    );
    assert!(
        objects[..6]
            .iter()
            .all(|it| it["path"] == objects[0]["path"])
    );
    wend("solve puzzles/bridge-and-torch.puzzle --compare")
        .says("cost 17")
        .says("`bfs` does not fit");
}

#[test]
fn every_algorithm_can_be_traced() {
    for (algorithm, part) in [
        ("bfs", "queue"),
        ("bidirectional", "back from the goal"),
        ("astar", "more)"),
        ("ida", "A round with the bound"),
        ("dfs", "stack"),
    ] {
        wend(&format!(
            "solve puzzles/knight.puzzle --trace --algorithm {algorithm}"
        ))
        .exits(0)
        .says("1. take")
        .says(part);
    }
    wend("solve puzzles/hanoi.puzzle --set discs=6 --trace").says("more steps that are not shown");
}

#[test]
fn an_error_that_is_caught_makes_an_early_clock_the_worse() {
    let text = "board 60 by 60
        state me = board.top_left
        state time: 0..999 = 0
        def second(a, b) = b
        move step(d in orthogonal) { me += d; time += 1 + me.row % 3 }
        goal me == board.bottom_right and ";
    for late in [
        "(second(time < 300 and [1][me.row] == 1, true) ?? false)",
        "defined(second(time < 300 and [1][me.row] == 1, 0))",
    ] {
        puzzle(&format!("{text}{late}"))
            .wend("solve test.puzzle --print moves")
            .prints("120\n");
    }
}

#[test]
fn dominance_is_given_up_where_resources_trade_off() {
    let text = "state gold: 0..30_000 = 30_000
        state wood: 0..30_000 = 0
        move buy(k in [1, 100]) { gold -= k; wood += k }
        goal wood >= 29_995";
    let ran = puzzle(text)
        .wend("solve test.puzzle --print moves --stats")
        .prints("300\n");
    assert!(!ran.err.contains("never worse"), "{}", ran.err);
}

#[test]
fn a_shared_list_hides_no_error_and_passes_no_limit() {
    let text = "const kind = [i % 2 * int(i < 1190) + 2 * int(i >= 1190) for i in 0..<1200]
        const same = group((kind[i], i) for i in keys(kind))
        state at: keys(kind) = 0
        state xs: list[1..2] of 0..1 = [0, 0]
        move step { at += 1 }
        maximize at
        move jump(j in same[kind[at]])";
    let folder = puzzle(&format!("{text} {{ at = j }}"));
    folder
        .wend("solve test.puzzle --max-moves 3")
        .says("is 1190");
    let text = text.replace("step { at += 1 }", "step { at += 1; require false }");
    let folder = puzzle(&format!("{text} {{ at = j; xs[1] = 1; xs = [0] }}"));
    folder.wend("solve test.puzzle").complains("bad-store");
}

#[test]
fn instances_solved_side_by_side_come_out_as_they_would_in_turn() {
    let text = "param by = 1
        param last = 1
        input by, last
        state x: 0..last = 0
        move add { x += by }
        move back { x -= 7 + 0 / (by - 13) }
        always last != 505
        goal x == last - 1";
    // Among them are errors, instances with no start, and some that meet the limit.
    let rows = (0..150).map(|it| {
        format!(
            "{} {}\n",
            8 + it % 29,
            500 + it % 40 * it % 41 * 5 + it / 140 * 9000
        )
    });
    let folder = puzzle(text).with("data", String::from_iter(rows));
    for output in ["--print path", "--max-moves 200", "--print solutions"] {
        let run = |flags| {
            folder.wend(&format!(
                "solve test.puzzle --input data {output} --threads 3 {flags}"
            ))
        };
        let (ahead, in_turn) = (run(""), run("--without lookahead"));
        assert_eq!(
            (ahead.status, ahead.out, ahead.err),
            (in_turn.status, in_turn.out, in_turn.err)
        );
    }
    // Only a thread that looks ahead has so little memory.
    folder
        .wend("solve test.puzzle --input data --print moves --threads 3 --stats")
        .complains("of 256 MiB allowed");
}

#[test]
fn an_invariant_of_a_map_is_found_within_any_limit() {
    let folder = puzzle(
        "board 400 by 400
        state me = board.top_left
        move step(d in diagonal) { me += d }
        goal me == board.top_right",
    );
    for limit in ["", "--max-states 30000", "--max-moves 300"] {
        folder
            .wend(&format!("solve test.puzzle {limit}"))
            .exits(1)
            .says("even");
    }
}
