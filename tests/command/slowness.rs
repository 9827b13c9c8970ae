//! `--stats` names the line that makes a search slow.

use crate::support::{Ran, puzzle};

fn stats(text: &str, flags: &str) -> Ran {
    puzzle(text).wend(&format!(
        "solve test.puzzle --stats --print solvable {flags}"
    ))
}

#[test]
fn an_operation_with_no_native_form() {
    let text = "state x: 0..99_999 = 0
        move add(by in [1, 7]) { x += by; require len(text(x * x)) != 4 }
        goal x == 20";
    stats(text, "--engine native").complains("`text(x * x)` at test.puzzle:2 has no native form");
}

#[test]
fn a_list_that_sends_states_to_the_interpreter() {
    let text = "state x: 0..200 = 0
        def total(n) {
          let xs = []
          while len(xs) < n { xs += [n] }
          return sum(xs)
        }
        move add { x += 1; require total(x) >= 0 }
        goal x == 200";
    stats(text, "--engine native")
        .complains("states went to the interpreter, since")
        .complains("at test.puzzle:4 may outgrow its room");
}

#[test]
fn a_possible_error_that_rules_out_a_better_search() {
    let text = "state left: set of 0..15 = 0..15
        state x: 0..15 = 0
        move take(i in 0..15) {
          x = MIN
          left -= {i}
        }
        goal left == {3} and x == 2";
    let ran = stats(&text.replace("MIN", "min(left)"), "")
        .complains("`min(left)` at test.puzzle:4 might have no value; give it one with `??`");
    assert!(!ran.err.contains("every move costs 1"), "{}", ran.err);
    let mended = stats(&text.replace("MIN", "min(left) ?? 0"), "").prints("true\n");
    assert!(!mended.err.contains("might have"), "{}", mended.err);
}
