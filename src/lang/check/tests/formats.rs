//! What `input` can declare: patterns, layouts and the lines of a format.

use super::ambiguity::{COUNTED, LINKS, MAZE, PAIRS, SIZE, assert_reads};
use super::{Trial, assert_errors};

const SOKOBAN: &str = include_str!("../../../../puzzles/sokoban.puzzle");

#[test]
fn a_pattern_is_a_text_read_backward() {
    let valves = "param v = [(\"\", 0, [\"\"])]\n\
        input v each \"Valve {name} has flow rate={rate}; {_} to valve{_} {next}\"";
    assert_reads(
        valves,
        "v",
        "",
        &[
            (
                "Valve AA has flow rate=0; tunnels lead to valves B, C\nValve B has  flow rate=13; tunnel leads to valve AA",
                r#"[("AA", 0, ["B", "C"]), ("B", 13, ["AA"])]"#,
            ),
            (
                "Valve AA has flow rate=high; tunnel leads to valve B",
                "1:1 bad-data: reading `v`: expected a line like",
            ),
        ],
    );
    let machines = "param lights = \"\"\nparam buttons = [[0]]\nparam joltage = [0]\n\
        input \"[{lights}] {buttons} {{{joltage}}}\"";
    assert_reads(
        machines,
        "(lights, buttons, joltage)",
        "",
        &[(
            "[.#] (1) (0,1) {5,3}\nnothing\n[#] (0) {2}",
            "(\".#\", [[1], [0, 1]], [5, 3]) / 2:1 bad-data / (\"#\", [[0]], [2])",
        )],
    );
    assert_reads(
        &format!("{LINKS} each \"{{a}}-{{b}}\""),
        "e",
        "",
        &[
            (
                "a-b\nNew York - c\n\nd-e",
                r#"[("a", "b"), ("New York", "c")] / [("d", "e")]"#,
            ),
            (
                "a-b-c",
                "1:1 bad-data: reading `e`: expected a line like \"{a}-{b}\", but this one fits in two ways",
            ),
            ("a-b 5", "1:1 bad-data"),
        ],
    );
    assert_reads(
        &format!("{COUNTED} each \"{{a}}-{{b}}\""),
        "e",
        "",
        &[
            ("2\n1--2\n\n-3-4", "[(1, -2), (-3, 4)]"),
            ("2\n1-2", "2:3 data-ends-early"),
        ],
    );
    let set = Trial::default().set("e", "@1 2 x\n\n3 4 y");
    assert_eq!(
        set.eval(&format!("{PAIRS} each \"{{a}} {{b}} {{_}}\""), "e"),
        "[(1, 2), (3, 4)]"
    );
}

#[test]
fn a_line_may_name_a_file() {
    let puzzle = "param xs = [0]\nparam i = 0\nconst total = sum(xs)\ninput \"{file(xs)} {i}\"";
    assert_reads(
        puzzle,
        "(total, xs[i])",
        "",
        &[(
            "1/2 0\n1/2 1\n5/6 0\nx 0",
            "(3, 1) / (3, 2) / (11, 5) / 1:1 bad-data",
        )],
    );
}

#[test]
fn one_layout_must_fit() {
    let puzzle = "param a = 0\nparam b: 0..9 = 0\ninput a or \"{a}:{b}\" or \"{b}:{a}\" or \"{a}\"";
    assert_reads(
        puzzle,
        "(a, b)",
        "",
        &[
            ("1\n2", "(1, 0) / (2, 0)"),
            ("1:20", "(20, 1)"),
            ("1:2\nx", "1:1 bad-data: `data` can be read in two ways"),
            ("1:2", "1:1 bad-data: `data` can be read in two ways"),
            ("10:2\nx\n30:4", "(10, 2) / 2:1 bad-data / (30, 4)"),
        ],
    );
}

#[test]
fn data_that_fits_no_layout_is_blamed_by_the_one_that_gets_furthest() {
    let tiles = include_str!("../../../../puzzles/sliding-tiles.puzzle");
    assert_reads(
        tiles,
        "size",
        "",
        &[
            ("2\n1 2\n3 x", "2"),
            (
                "2\n1 2\n3",
                "3:1 data-ends-early: reading `start`: expected 4 values",
            ),
            (
                "1 2\n3",
                "2:1 data-ends-early: reading `start`: expected 16 values",
            ),
        ],
    );
}

#[test]
fn declared_lines_are_passed_over() {
    let puzzle = format!("{LINKS} {{ comment \"#\"; header \"from to\" }}");
    assert_reads(
        &puzzle,
        "e",
        "",
        &[
            (
                "# by me\nFrom, To\na b#1 # one\n# more\nc d",
                r#"[("a", "b#1"), ("c", "d")]"#,
            ),
            ("a b\nfrom to", r#"[("a", "b"), ("from", "to")]"#),
        ],
    );
    let numbers = "param xs: list[2] of int = 0\ninput xs";
    assert_reads(
        &format!("{numbers} {{ notes }}"),
        "xs",
        "",
        &[
            (
                "Grid 1\n1 2\nGrid 2\n3\n4\nThe end",
                "Grid 1: [1, 2] / Grid 2: [3, 4]",
            ),
            ("1 2\nx 4\n5 6", "[1, 2] / 2:1 bad-data / [5, 6]"),
        ],
    );
    assert_reads(
        &format!("{numbers} {{ title \"= {{name}}\" below }}"),
        "xs",
        "",
        &[("1 2\n= A\n3 4\n\n= B", "A: [1, 2] / B: [3, 4]")],
    );
}

#[test]
fn a_title_goes_to_the_side_that_is_declared_or_that_the_file_shows() {
    let (above, below) = (
        "Title: A\n\nS\n\nTitle: B\n\nSG",
        "S\n\nTitle: A\n\nSG\n\nTitle: B",
    );
    assert_reads(
        MAZE,
        "board.cols",
        "",
        &[(above, "A: 1 / B: 2"), (below, "A: 1 / B: 2")],
    );
    let declared = |side| format!("{MAZE} {{ title \"# {{name}} #\" {side} }}");
    assert_reads(
        &declared("above"),
        "board.cols",
        "",
        &[("S\n# A #\nSG", "1 / A: 2")],
    );
    assert_reads(
        &declared("below"),
        "board.cols",
        "",
        &[("S\n# A #\nSG", "A: 1 / 2")],
    );
}

#[test]
fn a_picture_may_have_blank_rows() {
    assert_reads(
        &format!("{MAZE} {{ blank_rows }}"),
        SIZE,
        "",
        &[("\nS.\n\n  \n.G\n\n; Two\n\nSG\n\n", "(4, 2) / Two: (1, 2)")],
    );
}

#[test]
fn the_gallery_reads_all_of_sok() {
    let collection = ":: a #@$. comment\nCollection: Mine\n\n-------\n\n\
        First\n#####\n#pb.#\n#####\nAuthor: Bob\n*** fun ***\n\nSolution\n3r2(uL)\n\n\
        2.\n5#|#P$-#|-|#B2(-)#|\n5#\n\n\
        ---------\n\n4#\n#@*#\n4#\nTitle: Third\n";
    assert_reads(
        SOKOBAN,
        "(board.rows, board.cols, len(boxes))",
        "",
        &[
            (
                collection,
                "First: (3, 5, 1) / 2.: (5, 5, 2) / Third: (3, 4, 1)",
            ),
            ("#####\n#@x.#\n#####", "2:3 bad-data"),
            ("5#\n#@$.#\n2#3x#", "3:1 bad-data"),
            ("#@$.#3", "1:1 bad-data"),
            ("9999(9999(9999#))", "1:1 data-too-large"),
            ("99999999999999999999999#", "1:1 data-too-large"),
        ],
    );
}

#[test]
fn a_format_is_checked() {
    assert_errors(&[
        ("param n = 1\ninput n each \"{a}\"", "`each` is for a list"),
        (
            &format!("{PAIRS} each \"{{a}} {{b}} {{c}}\""),
            "this has 3 names",
        ),
        (&format!("{PAIRS} each \"{{a}}{{b}}\""), "two names touch"),
        (&format!("{PAIRS} each \"{{file(a)}}\""), "only a param"),
        ("param n = 1\ninput \"{n} {n}\"", "value for `n`"),
        ("param n = 1\ninput \"{n + 1}\"", "works none out"),
        ("param size = 1\ninput \"{sise}\"", "did you mean `size`"),
        (
            &format!("{PAIRS} {{ title \"{{name}}\" }}"),
            "lines of data too",
        ),
        (&format!("{LINKS} {{ notes }}"), "may start with a word"),
        (&format!("{PAIRS} {{ run_length }}"), "for a picture"),
        (
            &format!("{PAIRS} {{ read \"abc\" as \"de\" }}"),
            "one for each",
        ),
        (&format!("{PAIRS} {{ comment \"\" }}"), "at least one"),
        (
            &format!("{PAIRS} {{ comments \"#\" }}"),
            "a line of a format",
        ),
        (&format!("{PAIRS} {{ read 'x' }}"), "expected `as`"),
        (
            &format!("{PAIRS} {{\n  notes\nconst _a = 1"),
            "never closed",
        ),
    ]);
}
