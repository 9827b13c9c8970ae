//! Which levels a family has, and what its pieces are.

use serde_json::json;

use super::brute_force::Yard;
use super::example;
use crate::support::{Folder, puzzle};

#[track_caller]
fn has_candidates(folder: &Folder, flags: &str, candidates: u64, refused: u64) {
    let ran = folder.wend(&format!("generate test.puzzle --json --take 1 {flags}"));
    ran.has_fields(json!({"candidates": candidates, "refused": refused, "exhaustive": true}));
}

#[test]
fn the_outer_wall_stays_and_pieces_overlay_as_the_rules_read_them() {
    // Of four squares: the target's, then the box's, then the keeper's, which is not the box's.
    for level in [
        "######\n#@$. #\n######",
        "######\n#@*  #\n######",
        " ####\n##+$#\n#   #\n#####",
    ] {
        let squares = if level.starts_with(' ') { 5 } else { 4 };
        let folder = example("sokoban").with("level", level);
        has_candidates(
            &folder,
            "--set level=@level",
            squares * squares * (squares - 1),
            0,
        );
    }
}

#[test]
fn a_fixed_piece_stays_and_can_be_overlaid() {
    let level = "#######\n#@$.# #\n#######";
    for (pieces, candidates) in [("'#'", 4 * 4 * 3), ("\"#.\"", 4 * 3), ("\"#.$\"", 3)] {
        let text = format!("use \"test.puzzle\"\nvary level {{ fixed {pieces} }}");
        let folder = example("sokoban")
            .with("level", level)
            .with("fixed.puzzle", text);
        let ran = folder.wend("generate fixed.puzzle --input level --json");
        ran.has_fields(json!({"candidates": candidates, "refused": 0}));
    }
}

#[test]
fn a_border_is_a_wall_only_if_it_encloses_the_moves() {
    let walk = "board like level\nstate me = find(level, '@')\ngoal level[me] == '*'
        move step(d in orthogonal) { me += d; require level[me] != 'X' and level[me] in floor }";
    let (open, walled) = (15 * 14 * 13, 4 * 3);
    let cases = [
        ([".....", ".@X*.", "....."], open),
        (["~~~~~", "~@X*~", "~~~~~"], open),
        (["XXXXXX", "X@..*X", "XXXXXX"], walled),
        (["XXXXXX", "X@~~*X", "XXXXXX"], walled),
    ];
    for (rows, candidates) in cases {
        let rows = rows.join("\n");
        let floor = "const floor = {level[c] for c in cells(level, '.', '~', '@', '*')}";
        let text = format!("param level = \"\"\"\n{rows}\n\"\"\"\n{floor}\n{walk}");
        has_candidates(&puzzle(&text), "", candidates, 0);
    }
    let terrain = "board 3 by 4\nparam height: grid of 1..9 = \"1111 1991 1111\"
        state me = board.top_left\ngoal me == board.bottom_right
        move step(d in orthogonal) { me += d; cost height[me] }";
    has_candidates(&puzzle(terrain), "", 12 * 11 / 2, 0);
}

#[test]
fn equal_items_that_touch_are_a_shape_only_if_the_rules_treat_them_so() {
    let level = "board 2 by 3\nparam level: grid of \"AB.\" = \"AA. B..\"";
    let (singles, domino) = (6 * 5 / 2 * 4, 7 * 4);
    let cases = [
        (
            "state me = board.top_left\ngoal me == board.bottom_right
            move step(d in orthogonal) { me += d; cost {'A': 3, 'B': 2, '.': 1}[level[me]] }",
            singles,
        ),
        (
            "state now = level\ngoal now[0, 2] == 'B'
            move roll(c in board, d in orthogonal) { require now[c + d] == '.'; now[c + d] = now[c]; now[c] = '.' }",
            singles,
        ),
        (
            "state gems = cells(level, 'A')\ngoal gems == {}\nmove take(c in gems) { gems -= {c} }",
            singles,
        ),
        (
            "state now = level\ngoal all(now[c] == 'A' for c in board)
            move spread(c in cells(now, 'A'), d in orthogonal) { now[c + d] = 'A' }",
            singles,
        ),
        (
            "state now = level\ngoal now[0, 2] == 'B'
            move slide(v in \"AB\", d in orthogonal) {
              let body = cells(now, v)
              for c in body { now[c] = '.' }
              for c in body { require now[c + d] == '.'; now[c + d] = v }
            }",
            domino,
        ),
        (
            "def squares(picture, v) = cells(picture, v)
            state bodies = [squares(level, v) for v in \"AB\"]\ngoal (0, 2) in bodies[1]
            move slide(i in 0..1, d in orthogonal) { bodies[i] = bodies[i] + d; require disjoint(bodies[0], bodies[1]) }",
            domino,
        ),
    ];
    for (rules, candidates) in cases {
        has_candidates(&puzzle(&format!("{level}\n{rules}")), "", candidates, 0);
    }
}

#[test]
fn shapes_stay_whole() {
    let rules = "board 2 by 3\nparam level: grid of \"AB.\" = \"AA. B..\"
        const shape = {v: cells(level, v) - find(level, v) for v in \"AB\"}
        state at = {v: find(level, v) for v in \"AB\"}
        move slide(v in at, d in orthogonal) {
          at[v] += d
          require disjoint(at['A'] + shape['A'], at['B'] + shape['B'])
        }
        goal at['B'] == (0, 0)\n";
    // A domino lies in 4 ways and stands in 3, and leaves 4 squares.
    has_candidates(&puzzle(rules), "", 7 * 4, 0);
    has_candidates(
        &puzzle(&format!("{rules}vary level {{ upright }}")),
        "",
        4 * 4,
        0,
    );
    has_candidates(
        &puzzle(&format!("{rules}vary level {{ fixed (0, 0) }}")),
        "",
        4,
        0,
    );
    // Beside A, a second domino that lies has two positions, and leaves B two.
    let more = rules.replace("of \"AB.\"", "of \"ABC.\"")
        + "vary level { upright; allow 0..1 of 'C' like 'A' }";
    has_candidates(&puzzle(&more), "", 4 * 4 + 4 * 2 * 2, 0);
}

#[test]
fn vary_says_what_is_fixed_counted_and_valid() {
    let yard = Yard {
        rows: 2,
        cols: 3,
        steps: vec![(0, 1), (1, 0)],
        contents: "@o#",
    };
    let cases = [
        ("", 6 * 5 * 4, 0),
        ("fixed cells(level, '#')", 5 * 4, 0),
        ("fixed '#'; allow 0..1 of '#'", 5 * 4 * (1 + 3), 0),
        (
            "fixed [(0, 0), (1, 0)]; allow 0..2 of 'o'",
            4 * (1 + 3 + 3),
            0,
        ),
        ("fixed (0, 0); allow 0..1 of \"o#\"", 1 + 5 + 5 + 5 * 4, 0),
        (
            "fixed (0, 0); allow 0..2 of ('o', '#')",
            1 + 5 * 4 + 10 * 3,
            0,
        ),
        ("fixed (0, 0); values \"o.\"", 32, 0),
        ("require me.col == 0 and level[0, 1] != 'o'", 6 * 5 * 4, 88),
    ];
    for (lines, candidates, refused) in cases {
        let folder = puzzle(&format!("{}\nvary level {{ {lines} }}", yard.text()));
        has_candidates(&folder, "", candidates, refused);
    }
}

#[test]
fn vary_is_still_a_name() {
    let text = "const vary = 2\nconst fixed = 1 +\nvary\nstate allow: 0..9 = 0
        move upright { allow +=\nvary * 1 }\ngoal allow == fixed + 1\nwithin\nvary moves";
    puzzle(text)
        .wend("solve test.puzzle --print moves")
        .prints("2\n");
}

#[test]
fn analyze_says_which_pieces_are_needed() {
    let yard = Yard {
        rows: 2,
        cols: 4,
        steps: vec![(0, 1), (1, 0), (-1, 0)],
        contents: "@#.D...o",
    };
    let report = &puzzle(&yard.text())
        .wend("analyze test.puzzle --json")
        .objects()[0];
    let pieces = report["pieces"].as_array().unwrap().iter();
    let pieces = Vec::from_iter(pieces.map(|it| json!([it["piece"], it["needed"], it["moves"]])));
    let expected = json!([
        ["'@'", true, null],
        ["'#'", true, 3],
        ["'D'", true, null],
        ["'o'", false, 5]
    ]);
    assert_eq!(report["moves"], 5);
    assert_eq!(json!(pieces), expected);
}

#[test]
fn a_member_of_a_set_is_a_piece() {
    let text = "param steps: set of 1..4 = {1, 3}\nvary steps { allow 1..2 }
        state n: 0..9 = 0\nmove add(k in steps) { n += k }\ngoal n == 6";
    let ran = puzzle(text).wend("analyze test.puzzle");
    ran.says("1 in steps  solved in 2 moves, so it is not needed");
}

#[test]
fn the_summary_says_what_was_taken_for_the_pieces() {
    let vary = |lines: &str| {
        let folder = example("sokoban").with("level", "######\n#@$. #\n######");
        let text = format!("use \"test.puzzle\"\nvary level {{ {lines} }}");
        folder
            .with("varied.puzzle", text)
            .wend("generate varied.puzzle --input level")
    };
    vary("allow {0, 2} of '#'").complains(
        "on 4 squares of ' ' inside its wall: 1 of '@', 1 of '$', 1 of '.', 0 or 2 of '#'.",
    );
    vary("fixed board")
        .exits(2)
        .complains("there is nothing to vary");
}
