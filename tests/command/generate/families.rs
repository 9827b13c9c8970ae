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
