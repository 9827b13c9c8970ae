//! What people see.

use insta::assert_snapshot;

use crate::support::{puzzle, wend};

#[test]
fn solutions_of_each_kind() {
    for name in [
        "bloxorz",
        "bridge-and-torch",
        "eight-puzzle",
        "energy-robot",
        "knight",
        "maze",
        "prisoners",
        "sokoban",
        "theseus",
        "wolf-goat-cabbage",
    ] {
        assert_snapshot!(
            name,
            wend(&format!("solve puzzles/{name}.puzzle")).exits(0).out
        );
    }
}

#[test]
fn layers() {
    assert_snapshot!(wend("explore puzzles/pancakes.puzzle").exits(0).out);
}

#[test]
fn wide_characters_line_up() {
    let folder = puzzle(
        "board 2 by 2
        state 位置: set of cell = {(0, 0)}
        state 步 = 0
        move 走(d in [right, down]) { 位置 += d; 步 += 1 }
        goal 步 == 2
        draw c: if c in 位置 then '狼' else '.'",
    );
    assert_snapshot!(folder.wend("solve test.puzzle").exits(0).out);
}

#[test]
fn control_characters_never_get_out() {
    let folder = puzzle(
        "puzzle \"a\x1b[2Jb\"
        const bad = [char(27), char(155), char(7)]
        board 1 by 1
        state x: 0..2 = 0
        move go { require x < 1 because \"{bad}\"; label bad; x += 1 }
        goal x == 1 # \x1b[31m
        show bad
        draw c: bad[x]
        case \"\x1b\" { expect shown == [] }",
    );
    for line in [
        "solve test.puzzle --explain",
        "solve test.puzzle --all",
        "solve test.puzzle --json",
        "solve test.puzzle --print path",
        "solve test.puzzle --goal x==2",
        "solve test.puzzle --goal \x1b",
        "eval test.puzzle bad",
        "verify test.puzzle go \x1b",
        "verify test.puzzle \x1b\u{9b}\x07 go",
        "test test.puzzle",
    ] {
        let ran = folder.wend(line);
        let all = ran.out + &ran.err;
        assert!(
            all.contains('␛') || all.contains("\\u001b"),
            "{line}: {all}"
        );
        assert!(
            all.chars().all(|ch| ch == '\n' || !ch.is_control()),
            "{line}: {all:?}"
        );
    }
}

#[test]
fn an_error_in_a_search_shows_its_values_state_and_path() {
    let folder = puzzle(
        "board 2 by 3
state me: cell = (0, 0)
const toll = [1, 2]
move step(d in [down, right]) { me += d; cost toll[me.col] }
goal me == (1, 2)",
    );
    let ran = folder.wend("solve test.puzzle").exits(2).prints("");
    assert_eq!(folder.wend("explore test.puzzle").exits(2).err, ran.err);
    assert_snapshot!(ran.err);
}
