//! `wend verify`

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{puzzle, wend, wend_with_input};

const RIVER: &str = "verify puzzles/wolf-goat-cabbage.puzzle";

#[test]
fn what_solve_prints_is_verified_as_optimal() {
    for name in ["bridge-and-torch", "energy-robot", "guarini", "water-sort"] {
        let path = wend(&format!("solve puzzles/{name}.puzzle --print path")).out;
        let line = format!("verify puzzles/{name}.puzzle --moves -");
        wend_with_input(&line, &path)
            .exits(0)
            .says("That is optimal.");
    }
}

#[test]
fn an_illegal_step_shows_the_line_the_reason_and_the_board() {
    assert_snapshot!(
        wend("verify puzzles/sokoban.puzzle step(up) step(right)")
            .exits(1)
            .out
    );
    let ran = wend(&format!("{RIVER} cross(goat) cross(wolf) --json")).exits(1);
    ran.has_fields(json!({"status": "illegal", "step": 2, "reason": "wolf is on the other bank"}));
}

#[test]
fn a_move_stopped_before_its_label_line_is_still_known() {
    wend("verify puzzles/guarini.puzzle a3-c2 a1-c2")
        .exits(1)
        .says("g[to] is 'W'");
}

#[test]
fn an_unknown_label_gets_the_nearest() {
    wend(&format!("{RIVER} cross(gaot)"))
        .exits(1)
        .says("Did you mean cross(goat)?");
}

#[test]
fn the_step_that_lost_ground_is_found() {
    let ran = wend(
        "verify puzzles/hanoi.puzzle --set discs=2 shift(1,2) shift(2,3) shift(1,1) shift(1,3)",
    );
    ran.exits(0)
        .says("in 3 moves, 1 fewer")
        .says("Step 3, shift(1, 1), first lost ground.");
}

#[test]
fn the_step_that_made_the_goal_unreachable_is_found() {
    let folder = puzzle("state x: 0..9 = 0\nmove add(k in 1..2) { x += k }\ngoal x == 4");
    let ran = folder
        .wend("verify test.puzzle add(2) add(1) add(2) add(1) --json")
        .exits(1);
    ran.has_fields(
        json!({"status": "unfinished", "lost_ground": 2, "dead_end": 3, "optimal_moves": 2}),
    );
    folder
        .wend("verify test.puzzle add(2)")
        .exits(1)
        .says("So far it is optimal: 1 more move");
}

#[test]
fn any_start_that_suits_the_moves_will_do_unless_one_is_picked() {
    let folder = puzzle("state x: 0..9 = one of [5, 7]\nmove add { x += 1 }\ngoal x == 8");
    folder
        .wend("verify test.puzzle add")
        .exits(0)
        .says("From start 2");
    folder.wend("verify test.puzzle add --start x=5").exits(1);
    folder
        .wend("verify test.puzzle add add add --start 1")
        .exits(0)
        .says("The choice of start first lost ground");
    folder
        .wend("verify test.puzzle add --start 3")
        .exits(2)
        .complains("2  x=7");
}

#[test]
fn a_shared_label_is_read_in_every_way() {
    let folder =
        puzzle("state x: 0..9 = 0\nmove add(k in 1..3) { label \"go\"; x += k }\ngoal x == 5");
    folder.wend("verify test.puzzle go go").exits(0);
    folder.wend("verify test.puzzle go").exits(1);
}

#[test]
fn an_error_in_a_move_is_not_called_illegal() {
    let folder = puzzle("state x = 0\nmove go { x = 1 / x }\ngoal x == 1");
    folder
        .wend("verify test.puzzle go")
        .exits(2)
        .complains("division by zero");
}

#[test]
fn the_verdict_stands_when_the_comparison_meets_a_limit() {
    let ran = wend("verify puzzles/knight.puzzle --set to=c1 a1-b3 b3-c1 --max-states 1");
    ran.exits(0).says("That solves it").says("is not known");
}
