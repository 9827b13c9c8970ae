//! `--html`, `--svg` and `--dot`, as far as they can be judged without a browser.

use std::path::Path;
use std::{env, fs};

use serde_json::json;

use crate::support::{ENDLESS, puzzle, wend};

/// Markup in every place where a puzzle's own text is drawn.
const HOSTILE: &str = include_str!("../pages/markup.puzzle");

#[test]
fn the_readme_shows_what_is_drawn_today() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/river.svg");
    let drawn = wend("solve puzzles/wolf-goat-cabbage.puzzle --svg -")
        .exits(0)
        .out;
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &drawn).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == drawn,
        "`UPDATE_DOCS=1` draws it again"
    );
    assert!(include_str!("../../README.md").contains("(docs/river.svg)"));
}

#[test]
fn every_puzzle_of_the_gallery_can_be_drawn() {
    let folder = puzzle("");
    let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles");
    for path in fs::read_dir(gallery)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        for (command, flags) in [
            ("solve", "--html a --svg b"),
            ("explore", "--html a --dot b"),
        ] {
            let line = format!(
                "{command} `{}` --engine interpreter --max-states 30",
                path.display()
            );
            let status = folder.wend(&line).status;
            let drawn = folder.wend(&format!("{line} {flags}")).exits(status);
            assert_eq!(
                drawn.err.contains("Wrote b."),
                status != 2,
                "{line}\n{}",
                drawn.err
            );
        }
    }
}

#[test]
fn markup_stays_text() {
    let folder = puzzle(HOSTILE);
    for line in [
        "solve test.puzzle --html -",
        "solve test.puzzle --svg -",
        "explore test.puzzle --html -",
    ] {
        let drawn = folder
            .wend(line)
            .exits(0)
            .says("&lt;/script&gt;&lt;b&gt;&quot;&amp;")
            .out;
        assert!(
            !drawn.contains("<b>") && !drawn.contains("<!--\\"),
            "{line}"
        );
    }
    (folder.wend("explore test.puzzle --dot -").exits(0))
        .says(r#"0 -> 1 [label="</script><b>\"&amp;""#)
        .says(r#"1 [label="<!--\\""#)
        .says(r#"2 [label="]]>&amp;amp;""#);
}

#[test]
fn the_graph_marks_starts_goals_dead_ends_and_optimal_paths() {
    let text = "state x: 0..4 = 0\nmove step(by in [1, 3]) { x += by; cost by * by }\ngoal x == 3";
    let dot = puzzle(text)
        .wend("explore test.puzzle --dot -")
        .exits(0)
        .out;
    let having = |part: &str| -> Vec<&str> {
        let lines = dot.lines().filter(|line| line.contains(part));
        lines.map(|line| line.split('"').nth(1).unwrap()).collect()
    };
    assert_eq!(having("peripheries"), ["x=0"]);
    assert_eq!(having("filled"), ["x=3"]);
    assert_eq!(having("dashed"), ["x=4"]);
    let step = r"step(1)\ncost 1";
    assert_eq!(
        having("penwidth"),
        ["x=0", "x=1", "x=3", "x=2", step, step, step]
    );
}

#[test]
fn part_of_a_space_claims_no_dead_ends() {
    let dot = puzzle(ENDLESS)
        .wend("explore test.puzzle --dot - --max-moves 2")
        .exits(3);
    assert_eq!(dot.out.matches(" -> ").count(), 6);
    assert!(
        !dot.says("only the states within 2 moves")
            .out
            .contains("dashed")
    );
}

#[test]
fn a_large_space_gets_the_chart_and_says_so() {
    let folder = puzzle(ENDLESS);
    (folder
        .wend("explore test.puzzle --html - --max-moves 60")
        .exits(3))
    .says("id=\"chart\"")
    .says("too large to draw: it has 1,891 states")
    .complains("too large to draw");
    (folder
        .wend("explore test.puzzle --dot a.dot --max-moves 500")
        .exits(2))
    .complains("too-large-to-draw");
    assert!(!folder.path().join("a.dot").exists());
}

#[test]
fn no_other_file_is_overwritten() {
    let folder = puzzle(HOSTILE)
        .with("notes", "mine")
        .with("old.html", "<p>");
    for name in ["test.puzzle", "notes"] {
        (folder
            .wend(&format!("solve test.puzzle --html {name}"))
            .exits(2))
        .complains("would be lost");
    }
    assert_eq!(
        fs::read_to_string(folder.path().join("notes")).unwrap(),
        "mine"
    );
    folder.wend("solve test.puzzle --html old.html").exits(0);
    folder
        .wend("solve test.puzzle --html a --svg a")
        .exits(2)
        .complains("two flags");
    folder
        .wend("solve test.puzzle --svg no/a.svg")
        .exits(2)
        .complains("no such folder");
}

#[test]
fn each_instance_needs_a_file_of_its_own() {
    let text = "param n = 1\ninput n\nstate x: 0..9 = 0\nmove up { x += 1 }\ngoal x == n";
    let folder = puzzle(text).with("data", "2 5 12");
    let refused = folder
        .wend("solve test.puzzle --input data --html a.html")
        .exits(2);
    assert_eq!(refused.err.matches("a file holds one").count(), 1);
    (folder
        .wend("solve test.puzzle --input data --svg {}.svg --print moves")
        .exits(0))
    .prints("2\n5\n-1\n");
    let drawn = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(drawn("2.svg").matches("class=\"frame\"").count(), 6);
    assert!(drawn("3.svg").contains("No solution."));
}

#[test]
fn json_goes_with_a_file_but_not_with_standard_output() {
    let folder = puzzle(HOSTILE);
    folder
        .wend("solve test.puzzle --html a.html --json")
        .exits(0)
        .has_fields(json!({"moves": 2}));
    folder
        .wend("solve test.puzzle --html - --json")
        .exits(2)
        .complains("standard output");
}

#[cfg(unix)]
#[test]
fn a_picture_never_takes_the_place_of_what_is_read() {
    let rules = "param n = 1\ninput n\nstate x: 0..9 = 0\nmove up { x += 1 }\ngoal x == n";
    let folder = puzzle(rules)
        .with("data.html", "2")
        .with("kept.html", "old");
    let path = |name| folder.path().join(name);
    std::os::unix::fs::symlink("test.puzzle", path("soft.html")).unwrap();
    std::fs::hard_link(path("test.puzzle"), path("hard.html")).unwrap();
    for flags in [
        "soft.html",
        "hard.html",
        "./data.html --input data.html",
        "data.html --set n=@data.html",
    ] {
        let ran = folder.wend(&format!("solve test.puzzle --html {flags}"));
        ran.exits(2).complains("this command reads it");
    }
    assert_eq!(std::fs::read_to_string(path("test.puzzle")).unwrap(), rules);
    assert_eq!(std::fs::read_to_string(path("data.html")).unwrap(), "2");

    std::os::unix::fs::symlink("kept.html", path("link.html")).unwrap();
    folder.wend("solve test.puzzle --html link.html").exits(0);
    assert!(path("link.html").is_symlink());
    assert!(
        std::fs::read_to_string(path("kept.html"))
            .unwrap()
            .contains("<html")
    );
}
