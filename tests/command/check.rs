//! What `wend check` reports beyond the files in `tests/mistakes`, and what it leaves alone.

use serde_json::json;

use crate::support::{puzzle, wend};

fn codes(text: &str) -> Vec<String> {
    let objects = puzzle(text).wend("check test.puzzle --json").objects();
    objects
        .iter()
        .map(|it| it["code"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn json_counts_columns_in_characters() {
    let ran = puzzle("state 狼狼 = 0\ngoal 狼狼 == 羊羊\n").wend("check test.puzzle --json");
    ran.exits(2).has_fields(json!({
        "file": "test.puzzle", "severity": "error", "code": "unknown-name",
        "line": 2, "column": 12, "end_line": 2, "end_column": 14,
    }));
}

#[test]
fn warnings_fail_only_when_denied() {
    let line = "check tests/mistakes/move-never-legal.puzzle";
    wend(line).exits(0).says("1 warning");
    wend(&format!("{line} --deny-warnings")).exits(2);
}

#[test]
fn a_path_without_puzzles_is_a_mistake_and_the_others_are_checked() {
    wend("check lost.puzzle tests/judge puzzles/maze.puzzle")
        .exits(2)
        .says("2 errors");
}

#[test]
fn one_case_can_clear_a_warning() {
    let text = "param top = 3\nstate x: 0..top = 0\nmove add { x += 1 }\nmove leap { require x > 4; x = 0 }\ngoal x == 2";
    assert_eq!(codes(text), ["never-legal"]);
    assert!(codes(&format!("{text}\ncase \"high\" {{ top = 5 }}")).is_empty());
}

#[test]
fn an_error_that_only_one_case_meets_names_it() {
    let folder = puzzle(
        "param n = 9\nstate x: 0..3 = 0\nmove add { x += 1; cost 6 / (n - x) }\ngoal x == 3\ncase \"low\" { n = 2 }",
    );
    folder
        .wend("check test.puzzle")
        .exits(2)
        .complains("in the case \"low\"");
}

#[test]
fn an_error_past_the_goal_is_no_mistake() {
    let text = "state x = 0\nmove add { x += [1, 1][x] }\ngoal x == 2";
    assert!(codes(text).is_empty());
    assert_eq!(codes(&text.replace("== 2", "== 3")), ["missing-value"]);
}

#[test]
fn what_happens_only_deep_in_a_large_puzzle_is_seen() {
    let text = "
        state depth = 0
        state trail = 0
        move dig(way in 0..3) { depth += 1; trail = (trail * 4 + way) % 1_000_000_007 }
        move rest { require depth > 100; depth = 0 }
        goal trail < 0";
    assert!(codes(text).is_empty());
}

#[test]
fn an_expected_impossibility_is_not_warned_of() {
    let text = "state x: 0..9 = 0\nmove add { x += 2 }\ngoal x == 7";
    assert!(codes(&format!("{text}\ncase \"odd\" {{ expect not solvable }}")).is_empty());
}

#[test]
fn taking_a_piece_off_and_putting_one_on_does_not_leave_the_domain() {
    let text =
        "state s: set[1] of 0..3 = {0}\nmove go(n in s) { s -= {n}; s |= {n + 1} }\ngoal s == {3}";
    assert!(codes(text).is_empty());
}

#[test]
fn unordered_is_held_to_moves_and_to_its_groups() {
    let text = "
        const size = [2, 2, 3]
        state water: list[3] of 0..3 = 0
        unordered water by size
        move add(j in 0..2) { require water[j] < size[j]; water[j] += 1 }
        goal sum(water) == 7";
    assert!(codes(text).is_empty());
    assert_eq!(codes(&text.replace(" by size", "")), ["false-unordered"]);
}

#[test]
fn a_move_too_long_to_try_gives_no_warning() {
    let text = "state x = 0\nmove m { x = count(a < b for a in 0..5000 for b in 0..5000 + x) }\ngoal x > 0";
    assert!(codes(text).is_empty());
}

#[test]
fn a_goal_is_held_to_the_domains_of_a_space_too_large_to_search() {
    let text = "state x: 0..9 = 0\nstate n = 0\nmove add { x = (x + 1) % 10; n += 1 }\ngoal n > 5 and x * x == 50";
    assert_eq!(codes(text), ["impossible-goal"]);
    assert_eq!(codes(&text.replace("x * x", "x")), ["always-false"]);
    assert!(codes(&text.replace("50", "49")).is_empty());
}
