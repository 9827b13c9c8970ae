//! The contract that scripts rely on: flags, bare values, JSON and exit statuses.

use serde_json::json;

use crate::support::{puzzle, wend, wend_with_input};

const KNIGHT: &str = "solve puzzles/knight.puzzle";
const UNSOLVABLE: &str = "solve puzzles/missionaries.puzzle --case four";

/// Has 2^80 optimal solutions.
const FORKS: &str = "
    state x: 0..80 = 0
    move go(_ in 1..2) { x += 1 }
    goal x == 80
";

#[test]
fn set_wins_over_data_and_data_over_the_case() {
    let line = format!("{KNIGHT} --case `two squares up` --print (from,to)");
    wend(&line).prints("(e2, e4)\n");
    wend_with_input(&format!("{line} --input -"), "a1 b2").prints("(a1, b2)\n");
    wend_with_input(&format!("{line} --input - --set to=c3"), "a1 b2").prints("(a1, c3)\n");
}

#[test]
fn set_reads_a_file() {
    let folder = puzzle("param xs = [0]\nstate x = 0").with("xs.txt", "1 2\r\n3");
    folder
        .wend("eval test.puzzle xs --set xs=@xs.txt")
        .prints("[1, 2, 3]\n");
    folder
        .wend("eval test.puzzle xs --set xs=@lost")
        .exits(2)
        .complains("cannot read `lost`")
        .complains("`@` before a value names a file");
}

#[test]
fn goal_replaces_the_files() {
    wend(&format!("{KNIGHT} --goal `knight == b3` --print path")).prints("a1-b3\n");
    wend("solve puzzles/tree.puzzle")
        .exits(2)
        .complains("no-goal");
    wend("solve puzzles/tree.puzzle --goal `at == H` --print moves").prints("3\n");
}

#[test]
fn a_value_that_needs_a_solution_says_that_there_is_none() {
    for (flags, printed) in [
        ("--print moves+1", "-1"),
        ("--print path", "No solution"),
        ("--print `\"{moves} moves\"`", "No solution"),
        ("--print `sum(len(p) for p in path)`", "-1"),
        ("--print moves --else never", "never"),
        ("--print `moves ?? 7`", "7"),
        ("--print `if solvable then moves else 8`", "8"),
        ("--print solutions", "0"),
        ("--print solvable", "false"),
    ] {
        wend(&format!("{UNSOLVABLE} {flags}"))
            .exits(1)
            .prints(&format!("{printed}\n"));
    }
}

#[test]
fn grids_print_as_grids_with_their_holes() {
    let maze = "puzzles/maze.puzzle --case `walled in`";
    wend(&format!("explore {maze} --print distances")).prints("0 -1 -1\n-1 -1 -1\n");
    wend(&format!("explore {maze} --print maze")).prints("S # .\n# # G\n");
    wend("eval puzzles/energy-robot.puzzle energy").prints("14  6  9\n 4  9 20\n17 15  7\n");
    wend("explore puzzles/jugs.puzzle --print distances")
        .exits(2)
        .complains("distances");
}

#[test]
fn only_what_is_mentioned_is_worked_out() {
    let folder = puzzle("state x = 0\nmove go { label 1 / x; x += 1 }\ngoal x == 2");
    folder
        .wend("solve test.puzzle --print moves")
        .exits(0)
        .prints("2\n");
    folder
        .wend("solve test.puzzle --print path")
        .exits(2)
        .prints("")
        .complains("division by zero");
}

#[test]
fn solve_as_json() {
    wend(&format!("{KNIGHT} --set to=c1 --json --count"))
        .exits(0)
        .has_fields(json!({
            "status": "solved", "moves": 2, "cost": 2, "best": null, "path": ["a1-b3", "b3-c1"],
            "shown": ["knight=a1", "knight=b3", "knight=c1"], "optimal": "proven", "solutions": "1",
            "lower_bound": 2,
        }));
    wend(&format!("{UNSOLVABLE} --json"))
        .exits(1)
        .has_fields(json!({"status": "unsolvable", "moves": null, "visited": 11}));
    wend("solve puzzles/energy-robot.puzzle --json").has_fields(json!({"best": 28}));
    wend("solve lost.puzzle --json")
        .exits(2)
        .has_fields(json!({"status": "error"}));
}

#[test]
fn explore_as_json() {
    wend("explore puzzles/tree.puzzle --json --goal `at > G`")
        .exits(0)
        .has_fields(json!({
            "status": "complete", "states": 9, "depth": 3, "layers": [1, 2, 4, 2], "goals": 2,
        }));
}

#[test]
fn counts_pass_64_bits() {
    let (folder, count) = (puzzle(FORKS), (1u128 << 80).to_string());
    folder
        .wend("solve test.puzzle --print solutions")
        .prints(&format!("{count}\n"));
    folder
        .wend("solve test.puzzle --json --count")
        .has_fields(json!({"solutions": count}));
    folder
        .wend("solve test.puzzle --print solutions+1")
        .exits(2)
        .complains(&count);
}

#[test]
fn all_lists_each_solution_once_on_any_engine() {
    let listed = |flags| {
        wend(&format!("{KNIGHT} --all --print join(path) {flags}"))
            .exits(0)
            .out
    };
    let interpreted = listed("--engine interpreter");
    let distinct: std::collections::BTreeSet<&str> = interpreted.lines().collect();
    assert_eq!((interpreted.lines().count(), distinct.len()), (108, 108));
    assert_eq!(listed(""), interpreted);
    let object = &wend(&format!("{KNIGHT} --all --json")).objects()[0];
    assert_eq!(object["paths"][0], object["path"]);
    assert_eq!(object["paths"].as_array().unwrap().len(), 108);
}

#[test]
fn a_bad_instance_leaves_the_others_to_run() {
    let line = format!("{KNIGHT} --input - --json");
    let ran = wend_with_input(&line, "a1 b3\na1 z9\na1 c2\n")
        .exits(2)
        .complains("instance 2 of 3");
    let statuses: Vec<_> = ran
        .objects()
        .iter()
        .map(|it| it["status"].clone())
        .collect();
    assert_eq!(statuses, ["solved", "error", "solved"]);
}

#[test]
fn in_a_batch_a_mistake_wins_over_a_limit_and_unsolvable_is_an_answer() {
    let line = format!("{KNIGHT} --input - --max-moves 1 --print moves");
    wend_with_input(&line, "a1 h8\na1 b3")
        .exits(3)
        .prints("?\n1\n");
    wend_with_input(&line, "a1 h8\na1 z9").exits(2);
    let stuck = "solve puzzles/prisoners.puzzle --input tests/judge/prisoners-stuck.in";
    wend(stuck).exits(0).says("No solution");
}

#[test]
fn instances_go_by_their_titles() {
    let levels = "; First\n#####\n#@$.#\n#####\n\n; Second\n######\n#@$ .#\n######\n";
    let line = "solve puzzles/sokoban.puzzle --input -";
    wend_with_input(line, levels).says("instance 2 of 2: Second");
    assert_eq!(
        wend_with_input(&format!("{line} --json"), levels).objects()[0]["title"],
        "First"
    );
}

#[test]
fn algorithms_that_do_not_fit_are_refused() {
    wend("solve puzzles/bridge-and-torch.puzzle --algorithm bfs")
        .exits(2)
        .complains("has a `cost`");
    wend("explore puzzles/tree.puzzle --algorithm dijkstra")
        .exits(2)
        .complains("by move count");
}

#[test]
fn stats_go_to_standard_error() {
    let ran = wend("solve puzzles/bridge-and-torch.puzzle --stats --print cost").prints("17\n");
    ran.complains("Dijkstra's algorithm, because moves have costs")
        .complains("too small to pay for compiling");
}

#[test]
fn a_search_that_is_not_tiny_is_compiled() {
    let line = "explore puzzles/pancakes.puzzle --set n=8 --stats --print states";
    wend(line)
        .prints("40320\n")
        .complains("native, compiled in");
    wend(&format!("{line} --without dense")).complains("a hash table");
}

#[test]
fn mistakes_in_flags_have_status_two() {
    for flags in [
        "--threads 0",
        "--max-time soon",
        "--set to",
        "--set too=a1",
        "--case lost",
        "--counted",
        "--without all",
        "--print mves",
    ] {
        assert_ne!(
            wend(&format!("{KNIGHT} {flags}")).exits(2).prints("").err,
            ""
        );
    }
}

#[test]
fn a_failed_expect_shows_its_value() {
    let folder = puzzle(&format!(
        "{FORKS}\ncase \"a\" {{ expect solvable and moves == 79 }}\ncase \"b\" {{ expect depth == 80 }}"
    ));
    let ran = folder.wend("test .").exits(1).complains("this is 80");
    ran.says("FAILED  ./test.puzzle: a")
        .says("1 case passed, 1 failed.");
    folder.wend("test . --max-states 5").exits(3);
    folder
        .with("broken.puzzle", "state")
        .wend("test .")
        .exits(2);
}

#[test]
fn a_result_that_needs_a_solution_cannot_pass_without_one() {
    let folder = puzzle("state x: 0..9 = 0\nmove up { x += 2 }\ngoal x == 5");
    for read in [
        "not (moves > 3)",
        "all(p == \"down\" for p in path)",
        "count(true for _ in shown) == 0",
    ] {
        let ran = folder.wend(&format!("test test.puzzle --expect `{read}`"));
        ran.exits(1).complains("this needs a solution");
        folder
            .wend(&format!("solve test.puzzle --print `{read}`"))
            .exits(1)
            .prints("No solution\n");
    }
    for guarded in [
        "not solvable or moves > 3",
        "not defined(moves)",
        "(cost ?? -1) == -1",
    ] {
        folder
            .wend(&format!("test test.puzzle --expect `{guarded}`"))
            .exits(0);
    }
}

#[test]
fn a_domain_taken_from_a_start_value_is_pointed_out() {
    let rules = "param from: 1..31 = 4\nstate x = from\nmove double { x *= 2 }\nmove step(by in [-1, 1]) { x += by }\ngoal x == 31";
    let ran = puzzle(rules).wend("solve test.puzzle --print moves");
    ran.prints("5\n").complains("inherited-domain");
    let ran =
        puzzle(&rules.replace("state x", "state x: 1..99")).wend("solve test.puzzle --print moves");
    assert_eq!(ran.prints("4\n").err, "");
}
