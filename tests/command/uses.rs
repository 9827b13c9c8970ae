//! `use`

use std::fs;

use crate::generators::small::graph;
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
fn a_file_overrides_one_that_another_brought_in_first() {
    let variant = "use \"rules.puzzle\"\nparam top = 6\nmove two { x += 3 }\ngoal x == top";
    for names in [
        ["rules", "variant"],
        ["variant", "rules"],
        ["other", "variant"],
        ["variant", "other"],
    ] {
        let folder = using(&names.map(|it| format!("use \"{it}.puzzle\"\n")).concat())
            .with("variant.puzzle", variant)
            .with("other.puzzle", "use \"rules.puzzle\"\nnever x == 1");
        folder
            .wend("solve test.puzzle --print path")
            .prints("two\ntwo\n");
    }
}

#[test]
fn one_name_of_a_pattern_can_be_replaced() {
    let folder = puzzle("use \"pair.puzzle\"\nconst high = 8")
        .with("pair.puzzle", "const (low, high) = (1, 17)");
    folder.wend("eval test.puzzle low+high").prints("9\n");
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

#[test]
fn a_generated_puzzle_means_the_same_in_two_files() {
    for seed in 0..12 {
        let whole = graph(seed);
        let starts = ["\nconst ", "\nmove ", "\nnever "].map(|it| whole.find(it).unwrap());
        let (front, back) = whole.split_at(starts[seed as usize % 3]);
        let folder = puzzle(&format!("use \"front.puzzle\"{back}"))
            .with("front.puzzle", front)
            .with("whole.puzzle", &whole);
        let [parted, joined] =
            ["test", "whole"].map(|it| folder.wend(&format!("solve {it}.puzzle --all --json")));
        assert!(
            parted.status < 2 && parted.out == joined.out,
            "{whole}\n{}",
            parted.err
        );
    }
}

#[test]
fn the_formatter_lays_out_use_within_and_patterns() {
    let folder = puzzle("use   \"a.puzzle\" ;const(a ,( b,_ ) )=x;within  a+1   moves");
    folder.wend("fmt test.puzzle").exits(0);
    let formatted = fs::read_to_string(folder.path().join("test.puzzle")).unwrap();
    assert_eq!(
        formatted,
        "use \"a.puzzle\"\nconst (a, (b, _)) = x\nwithin a + 1 moves\n"
    );
}
