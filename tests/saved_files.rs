//! Puzzles and data give the same answer however an editor saved them, or a message that says why not.

#[allow(dead_code)]
#[path = "command/support.rs"]
mod support;

use support::{puzzle, wend_with_input};

const SOKOBAN: &str = include_str!("../puzzles/sokoban.puzzle");
const LEVEL: &str = "; 第一关\n######\n#@ $.#\n#    #\n######\n";

/// The text in each of the ways that it may be saved.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let mut savings = vec![
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.replace(' ', "\u{a0}").into(),
        text.trim_end().into(),
        format!("\n\n{text}\n\n").into(),
        marked.clone().into(),
    ];
    savings.extend(["\r\n", "\r", "\r\r\n", "  \n"].map(|end| text.replace('\n', end).into()));
    savings
}

#[test]
fn a_level_reads_alike_however_it_was_saved() {
    for level in savings(LEVEL) {
        puzzle(SOKOBAN)
            .with("level", level)
            .wend("solve test.puzzle --input level --print moves")
            .exits(0)
            .prints("2\n");
    }
}

#[test]
fn a_puzzle_reads_alike_however_it_was_saved() {
    let text = "param 迷宫 = \"\"\"\n  S#G\n  . .\n\"\"\"\nboard like 迷宫 without '#'\n\
        state me = find(迷宫, 'S')\nmove step(d in orthogonal) {\n\tme += d\n}\ngoal 迷宫[me] == 'G'\n";
    for saved in savings(text) {
        puzzle("")
            .with("test.puzzle", saved)
            .wend("solve test.puzzle --print moves")
            .exits(0)
            .prints("4\n");
    }
}

#[test]
fn files_that_were_joined_may_keep_their_byte_order_marks() {
    let level = "\u{feff}#####\n#@$.#\n#####\n\n";
    wend_with_input(
        "solve puzzles/sokoban.puzzle --input - --print moves",
        &level.repeat(2),
    )
    .exits(0)
    .prints("1\n1\n");
}

#[test]
fn squares_read_alike_however_they_were_typed_or_pasted() {
    let data = "E2 E4\ne2;e4\ne2\te4\ne2\u{a0}e4\ne2\u{200b} e4\n\"e2\",\"e4\"";
    wend_with_input("solve puzzles/knight.puzzle --input - --print moves", data)
        .exits(0)
        .prints(&"2\n".repeat(6));
}

#[test]
fn a_square_off_a_chess_board_is_told_the_names_that_exist() {
    wend_with_input("solve puzzles/knight.puzzle --input -", "a9 b2")
        .exits(2)
        .complains("a1 to h8");
}

#[test]
fn a_short_row_is_not_blamed_on_a_leading_count() {
    let rover = "solve puzzles/rover.puzzle --input -";
    wend_with_input(rover, "1 2\n3")
        .exits(2)
        .complains("as in the first row");
    wend_with_input(rover, "1\n2 3\n4 5")
        .exits(2)
        .complains("--counted");
}

#[test]
fn one_fix_mends_all_the_lookalikes_of_a_line_but_not_its_texts() {
    for (typed, mended) in [
        ("goal （1 ＝＝ 1） # 好，", "goal (1 == 1) # 好，"),
        ("show “狼，羊”", "show \"狼，羊\""),
        ("show join（[1]，\"“，”\"）", "show join([1],\"“，”\")"),
    ] {
        puzzle(typed)
            .wend("check test.puzzle")
            .exits(2)
            .complains(&format!("fix: {mended}\n"));
    }
}
