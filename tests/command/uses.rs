//! `use`

use std::fs;

use crate::support::{Folder, puzzle};

const RULES: &str = "puzzle \"Rules\"
param top = 9
const spare = 0
state x: 0..top = 0
move one { x += 1 }
move two { x += 2 }
goal x > 2
goal x < 4
case \"three\" { expect moves == 2 }
";

fn using(text: &str) -> Folder {
    puzzle(text).with("rules.puzzle", RULES)
}

#[test]
fn a_file_replaces_what_it_declares_again_and_keeps_the_order() {
    let path = |text: &str| {
        using(&format!("use \"rules.puzzle\"\n{text}")).wend("solve test.puzzle --print path")
    };
    path("").prints("one\ntwo\n");
    path("move one { x += 1; label \"first\" }").prints("first\ntwo\n");
    path("goal x == 4").prints("two\ntwo\n");
    path("never x == 1").prints("two\none\n");
    path("const top = 2").exits(1);
    path("const top = 2; const top = 3")
        .exits(2)
        .complains("declared twice");
}

#[test]
fn the_title_the_cases_and_unused_names_stay_behind() {
    let folder = using("use \"rules.puzzle\"\ngoal x == 6\ncase \"six\" { expect moves == 3 }");
    folder
        .wend("test test.puzzle")
        .exits(0)
        .says("1 case passed");
    folder.wend("check test.puzzle --deny-warnings").exits(0);
    assert!(!folder.wend("solve test.puzzle").out.contains("Rules"));
}

#[test]
fn a_path_is_taken_from_the_file_that_names_it_and_each_file_comes_once() {
    let folder = using("use \"more/three.puzzle\"\nuse \"rules.puzzle\"");
    fs::create_dir(folder.path().join("more")).unwrap();
    let folder = folder.with(
        "more/three.puzzle",
        "\u{feff}use \"../rules.puzzle\"\r\nmove three { x += 3 }\r\n",
    );
    folder
        .wend("solve test.puzzle --print path")
        .exits(0)
        .prints("three\n");
}

#[test]
fn a_mistake_is_shown_in_the_file_that_has_it() {
    let solve = |text: &str| {
        using(text)
            .with("bad.puzzle", "\nconst y = z")
            .wend("solve test.puzzle")
    };
    solve("use \"bad.puzzle\"")
        .exits(2)
        .complains("bad.puzzle:2:11");
    solve("use \"test.puzzle\"")
        .exits(2)
        .complains("uses itself");
    solve("use \"notes.txt\"")
        .exits(2)
        .complains("ends in `.puzzle`");
    let missing = solve("use \"lost.puzzle\"\ngoal x == 1")
        .exits(2)
        .complains("no such file");
    assert!(!missing.err.contains("unknown-name"));
    solve("use \"rules.puzzle\"\ngoal x == 10").says("line 5 of rules.puzzle");
}

#[test]
fn a_saved_search_is_of_the_used_files_too() {
    let folder = using("use \"rules.puzzle\"");
    let line = "solve test.puzzle --set top=8 --work-dir saved --print moves";
    folder.wend(line).prints("2\n");
    folder.wend(line).prints("2\n");
    folder.wend(&line.replace("top=8", "top=7")).exits(2);
    folder
        .with("rules.puzzle", RULES.replace("+= 2", "+= 3"))
        .wend(line)
        .exits(2);
}
