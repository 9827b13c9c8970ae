//! `wend analyze`, its results in `expect`, and `--tally`.

use serde_json::json;

use crate::support::{ENDLESS, puzzle, wend, wend_with_input};

const LEVELS: &str = "; Short\n\n#####\n#@$.#\n#####\n\n; Stuck\n\n#####\n#$@.#\n#####\n\n; Longer\n\n#######\n#@ $ .#\n#######\n";

#[test]
fn the_eight_puzzle_has_two_hardest_starts_at_31_moves() {
    let ran = wend("analyze puzzles/eight-puzzle.puzzle --case `nearly sorted` --json").exits(0);
    let ran = ran.has_fields(json!({
        "states": 181_440, "dead_ends": 0, "hardest": 31, "hardest_count": 2, "moves": 2,
    }));
    let starts = ran.objects()[0]["hardest_starts"].to_string();
    assert!(
        starts.contains("867254301") && starts.contains("647850321"),
        "{starts}"
    );
}

#[test]
fn a_hardest_start_can_be_pasted_into_its_puzzle() {
    let gallery = [
        "bloxorz",
        "bridge-and-torch",
        "guarini",
        "hanoi",
        "jealous-husbands",
        "jugs",
        "knight",
        "maze",
        "queens",
        "rover",
        "sokoban",
        "theseus",
        "toads-and-frogs",
        "water-sort",
    ];
    for name in gallery {
        let path = format!("{}/puzzles/{name}.puzzle", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        let analysis = &puzzle(&text).wend("analyze test.puzzle --json").objects()[0];
        let rules: Vec<&str> = text
            .lines()
            .filter(|it| !it.starts_with("state "))
            .collect();
        let start = &analysis["hardest_starts"][0];
        let pasted = format!(
            "{}\n{}",
            rules.join("\n"),
            start["source"].as_str().unwrap()
        );
        let solved = &puzzle(&pasted)
            .wend("solve test.puzzle --json")
            .exits(0)
            .objects()[0];
        assert_eq!(solved["cost"], analysis["hardest"], "{name}");
        assert_eq!(solved["shown"][0], start["shown"], "{name}");
    }
}

#[test]
fn moves_and_constraints_are_judged() {
    wend("analyze puzzles/wolf-goat-cabbage.puzzle --json")
        .exits(0)
        .has_fields(json!({
            "needed": {
                "moves": ["cross"], "complete": true,
                "labels": ["cross(cabbage)", "cross(farmer)", "cross(goat)", "cross(wolf)"],
            },
            "unused": {"moves": [], "labels": [], "complete": true},
            "constraints": [{"line": 17, "status": "solved", "moves": 5, "cost": 5, "best": null}],
        }));
}

#[test]
fn a_constraint_that_guards_against_an_error_or_an_endless_space_is_reported() {
    let guarded = "state x = 2\nmove down { x -= 1 }\nnever x == 0\ngoal 6 / x == 7";
    (puzzle(guarded).wend("analyze test.puzzle").exits(1)).says("an error: ");
    let bounded = format!("{ENDLESS}\nalways x + y < 3");
    (puzzle(&bounded)
        .wend("analyze test.puzzle --max-states 100")
        .exits(1))
    .says("not known. Stopped at the limit of 100 states.");
}

#[test]
fn a_limit_leaves_only_what_is_known() {
    let folder = puzzle(&ENDLESS.replace("x * y == -1", "x == 2 and y == 1"));
    folder
        .wend("analyze test.puzzle --max-states 500 --json")
        .exits(3)
        .has_fields(json!({
            "status": "limit", "limit": "states", "moves": 3, "solutions": "3",
            "states": null, "dead_ends": null, "hardest": null, "needed": null,
        }));
    for limit in ["--max-moves 9", "--max-memory 1M", "--max-time 200ms"] {
        (folder
            .wend(&format!("analyze test.puzzle {limit}"))
            .exits(3))
        .says("Stopped at the");
        (folder
            .wend(&format!("solve test.puzzle --print hardest {limit}"))
            .exits(3))
        .prints("");
    }
}

#[test]
fn a_puzzle_without_a_goal_is_refused() {
    let folder = puzzle("state x: 0..3 = 0\nmove up { x += 1 }");
    folder
        .wend("analyze test.puzzle")
        .exits(2)
        .complains("no-goal");
    folder
        .wend("explore test.puzzle --print dead_ends")
        .exits(2)
        .complains("no-goal");
}

#[test]
fn an_error_past_the_solution_is_reported_with_its_path() {
    let folder = puzzle("state x = 3\nmove down { x -= 1; require 6 / x > 0 }\ngoal x == 2");
    folder
        .wend("analyze test.puzzle")
        .exits(2)
        .complains("reached in 2 moves");
    folder
        .wend("solve test.puzzle --tally x")
        .exits(0)
        .says("2 distinct values");
}

#[test]
fn a_collection_is_ranked() {
    let objects = wend_with_input("analyze puzzles/sokoban.puzzle --input - --json", LEVELS)
        .exits(0)
        .objects();
    let ranks: Vec<_> = objects
        .iter()
        .map(|it| json!([it["title"], it["rank"]]))
        .collect();
    assert_eq!(
        json!(ranks),
        json!([["Short", 2], ["Stuck", null], ["Longer", 1]])
    );
    let table = wend_with_input("analyze puzzles/sokoban.puzzle --input -", LEVELS).out;
    let places = ["Longer", "Short", "Stuck"].map(|name| table.find(name).unwrap());
    assert!(places.is_sorted(), "{table}");
}

#[test]
fn expect_holds_dead_ends_and_hardest() {
    let text = "state x: 0..5 = 0\nmove up { x += 1; cost 10 }\ngoal x == 3\n";
    let folder = puzzle(&format!(
        "{text}case \"a\" {{ expect dead_ends == 2 and hardest == 30 }}"
    ));
    folder.wend("test test.puzzle").exits(0);
    folder
        .wend("explore test.puzzle --print `states - dead_ends`")
        .exits(0)
        .prints("4\n");
    folder
        .wend("solve test.puzzle --goal `x == 9` --print hardest")
        .exits(1)
        .prints("-1\n");
    let wrong = puzzle(&format!("{text}case \"a\" {{ expect dead_ends == 0 }}"));
    wrong
        .wend("test test.puzzle")
        .exits(1)
        .complains("this is 2");
}

#[test]
fn a_tally_covers_every_optimal_solution_of_an_endless_space() {
    let folder = puzzle(&ENDLESS.replace("x * y == -1", "x == 2 and y == 1"));
    folder
        .wend("solve test.puzzle --tally `x + y` --json")
        .exits(0)
        .has_fields(json!({
            "status": "solved", "states": 6, "distinct": 4,
            "values": ["0", "1", "2", "3"], "counts": [1, 2, 2, 1],
        }));
    (folder
        .wend("solve test.puzzle --tally x --max-moves 2 --json")
        .exits(3))
    .has_fields(json!({"status": "limit", "values": null}));
}

#[test]
fn a_tally_of_a_space_keeps_to_whole_layers() {
    let folder = puzzle(ENDLESS);
    (folder
        .wend("explore test.puzzle --tally `(x, y)` --max-moves 50 --json")
        .exits(3))
    .has_fields(json!({"limit": "moves", "depth": 50, "distinct": 51 * 52 / 2}));
    let object = &folder
        .wend("explore test.puzzle --tally x --max-states 40 --json")
        .objects()[0];
    let layers = object["depth"].as_u64().unwrap() + 1;
    assert_eq!(object["distinct"], layers);
    assert_eq!(object["states"], layers * (layers + 1) / 2);
}

#[test]
fn a_tally_reports_undefined_values_errors_and_no_solution() {
    (wend("explore puzzles/knight.puzzle --tally `knight + up`").exits(0))
        .says("56 distinct values")
        .says("undefined in 8");
    wend("solve puzzles/maze.puzzle --tally `1 / me.row`")
        .exits(2)
        .complains("at the start");
    wend("solve puzzles/maze.puzzle --tally nothing")
        .exits(2)
        .complains("unknown-name");
    wend("solve puzzles/maze.puzzle --case `walled in` --tally me")
        .exits(1)
        .says("No solution.");
}
