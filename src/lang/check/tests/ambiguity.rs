//! Data has one reading, or is refused: lines, digits, tables, JSON and pictures.

use super::Trial;

pub const PAIRS: &str = "param e = [(1, 2)]\ninput e";
pub const LINKS: &str = "param e = [(\"a\", \"b\")]\ninput e";
pub const ROADS: &str = "param e = [(\"a\", \"b\", 1)]\ninput e";
pub const COUNTED: &str = "param m = 1\nparam e = [(1, 2)]\ninput m, e[m]";
pub const NUMBERS: &str = "param g: grid of int = [[0]]\nboard like g\ninput g";
pub const MAZE: &str = "param g: grid of \"SG.# \" = \"S\"\nboard like g without '#'\ninput g";
pub const SIZE: &str = "(board.rows, board.cols)";

/// Holds the rounds of each text, joined by ` / `, to how they start.
#[track_caller]
pub fn assert_reads(puzzle: &str, expression: &str, ending: &'static str, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(data, expected)| {
        let found = Trial::of_files(ending).rounds(puzzle, expression, data, false);
        let expected: Vec<_> = expected.split(" / ").collect();
        let agree = found.len() == expected.len()
            && std::iter::zip(&found, &expected).all(|(it, start)| it.starts_with(start));
        (!agree).then(|| format!("{data:?}: {found:#?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_list_keeps_to_its_lines() {
    let both = "[(1, 2), (3, 4)]";
    assert_reads(
        PAIRS,
        "e",
        "",
        &[
            ("1 2\n3 4", both),
            ("1 2 3 4", both),
            ("1\n2\n3\n4", both),
            ("1 2, 3 4\n5 6", "[(1, 2), (3, 4), (5, 6)]"),
            ("(1,2) (3,4)\n(5,6)", "[(1, 2), (3, 4), (5, 6)]"),
            (
                "1 2 9\n3 4 9",
                "1:1 bad-data: reading `e`: expected a tuple (int, int) on each line, but this line has 3",
            ),
            ("1 2 9 9\n3 4 9 9", "1:1 bad-data"),
            ("1,2,9,9\n3,4,9,9", "1:1 bad-data"),
            ("1 2\n3 4 9\n5 6 9", "2:1 bad-data"),
            ("1 2\n3\n4\n5 6", "2:1 bad-data"),
        ],
    );
}

#[test]
fn a_line_with_a_mark_in_it_is_not_taken_for_one_name() {
    assert_reads(
        LINKS,
        "e",
        "",
        &[
            ("a;b\nc;d", "1:1 bad-data"),
            ("a->b\nc->d", "1:1 bad-data"),
            ("a-b\nc", r#"[("a-b", "c")]"#),
        ],
    );
}

#[test]
fn a_row_of_a_table_is_one_instance_or_one_row_of_a_picture() {
    assert_reads(
        "param n = 1\ninput n",
        "n",
        ".csv",
        &[
            ("1,2", "1 / 2"),
            ("1,8\n2,9", "1:3 excess-data / 2:3 excess-data"),
        ],
    );
    assert_reads(
        MAZE,
        SIZE,
        ".csv",
        &[
            ("c1,c2,c3\nS,,#\n,#,G", "c1"),
            ("S,.,G\no,,o", "2:1 bad-data"),
            ("\"S .\"\n\" #G\"", "(2, 3)"),
        ],
    );
    assert_reads(MAZE, SIZE, "", &[("S,.,G\no,o,o", "2:1 bad-data")]);
}

#[test]
fn counted_tokens_flow_freely_unless_they_could_be_a_wider_table() {
    let both = "[(1, 2), (3, 4)]";
    assert_reads(
        COUNTED,
        "e",
        "",
        &[
            ("2 1 2 3 4", both),
            ("2 1\n2 3\n4", both),
            ("2\n1 2 3\n4", both),
            ("2\n1 2 0\n3 4 0", "2:1 bad-data"),
            ("2\n1 2\n3 4 7", "3:5 excess-data"),
            ("4\n1 2 9 9\n3 4 9 9\n5 6 9 9\n7 8 9 9", "2:1 bad-data"),
        ],
    );
}

#[test]
fn rounds_keep_to_their_lines() {
    assert_reads(
        "param a = 1\nparam b = 1\ninput a, b",
        "(a, b)",
        "",
        &[
            ("1 2 9\n3 4 9", "1:5 excess-data"),
            (
                "1 2\n3 4 9\n5 6 9\n7 8\n1 1",
                "(1, 2) / 2:5 excess-data / 3:5 excess-data / (7, 8) / (1, 1)",
            ),
            ("1\n2 3\n4", "(1, 2) / (3, 4)"),
        ],
    );
}

#[test]
fn digits_are_values_or_numbers_but_never_either() {
    assert_reads(
        NUMBERS,
        "values(g)",
        "",
        &[
            ("129\n914", "1:1 bad-data"),
            ("129\n14", "[129, 14]"),
            ("7.0 1.2e3\n-2.00 1.0e+00", "[7, 1200, -2, 1]"),
            ("1 1.000", "1:3 bad-data"),
            ("1 1.5", "1:3 bad-data"),
            ("1 1e19", "1:3 bad-data"),
        ],
    );
    assert_reads(
        &NUMBERS.replace("int", "0..9"),
        "values(g)",
        "",
        &[
            ("0.0,1.0\n0.0,0.0", "[0, 1, 0, 0]"),
            ("1.2\n..3", "[1, 0, 2, 0, 0, 3]"),
            ("10 11\n12 13", "1:1 outside-domain"),
        ],
    );
    assert_reads(
        "param xs: list[6] of 0..9 = 0\ninput xs",
        "xs",
        "",
        &[
            ("123 456", "[1, 2, 3, 4, 5, 6]"),
            ("12 3 4 5 6", "1:1 bad-data"),
            ("1 2 3 4 56", "1:9 bad-data"),
            ("1.0 2.0", "1:1 bad-data"),
        ],
    );
}

#[test]
fn a_table_has_fields() {
    assert_reads(
        LINKS,
        "e",
        ".csv",
        &[
            ("a b,\"c,\"\"d\"\"\"", r#"[("a b", "c,\"d\"")]"#),
            ("a, b;c\nd;e", r#"[("a, b", "c"), ("d", "e")]"#),
            ("sep=;\na,b;c", r#"[("a,b", "c")]"#),
            (
                "a, \"b c\",,\n(d),'e',,",
                r#"[("a", "b c"), ("(d)", "'e'")]"#,
            ),
            (
                "a,b\n\"\",c\nd,\"\"",
                r#"[("a", "b"), ("", "c"), ("d", "")]"#,
            ),
            (
                "a,b\nb,\nc,a",
                "2:2 bad-data: reading `e`: expected a text, but the field is empty",
            ),
            ("a,b\n,b", "2:1 bad-data"),
            ("Report,\na,b", "1:1 bad-data"),
            ("a,b;c", "1:1 bad-data: ',' and ';' could each be"),
            ("a,b,c,d", "1:1 bad-data"),
            ("\u{feff}\"\",b", r#"[("", "b")]"#),
            ("\"a\" ,\"b \" ", r#"[("a", "b")]"#),
            ("\"a\"b,c", "1:1 bad-data: the quotes"),
            ("\"\"0\"ba\", ", "1:1 bad-data: the quotes"),
            ("a,b\nc,\"d\ne,f", "2:3 bad-data: the quotes"),
            ("a,b\n,\nc,d", "3:1 bad-data"),
        ],
    );
    assert_reads(
        NUMBERS,
        "values(g)",
        ".csv",
        &[
            ("1;2\n3;4\n", "[1, 2, 3, 4]"),
            ("1,5;2\n3;4", "1:1 bad-data"),
            (
                "1,,2",
                "1:2 bad-data: reading `g`: expected an int, but the field is empty",
            ),
            ("1,2\n,\n3,4", "3:1 bad-data"),
            ("1,2\n\n3,4,5", "[1, 2] / [3, 4, 5]"),
        ],
    );
    let set = Trial::of_files(".csv").set("g", "@1,2\n,\n3,4");
    assert_eq!(set.eval(NUMBERS, SIZE), "(2, 2)");
}

#[test]
fn a_header_row_is_one_that_cannot_be_data() {
    assert_reads(
        ROADS,
        "e",
        ".tsv",
        &[
            (
                "from\tto\tkm\nAlder\tBirch\t7",
                r#"[("Alder", "Birch", 7)]"#,
            ),
            ("Alder\tBirch\t7x\nCedar\tDale\t2", "1:13 bad-data"),
            ("Alder\tBirch\tseven\nBirch\tDale\t2", "1:13 bad-data"),
            ("My roads\nAlder\tBirch\t7", "1:1 bad-data"),
        ],
    );
    assert_reads(
        "param low = 1\nparam high = 1\ninput low, high",
        "(low, high)",
        ".csv",
        &[
            ("Low,High\n1,2\n3,4", "(1, 2) / (3, 4)"),
            (
                "high,low\n1,2",
                "1:1 bad-data: the header names the params in another order",
            ),
            ("1,2,8,9\n3,4", "1:5 excess-data / (3, 4)"),
        ],
    );
}

#[test]
fn json_is_json() {
    assert_reads(
        LINKS,
        "e",
        ".json",
        &[
            (r#"[["cafe\u0301", "a\/b"]]"#, "[(\"caf\u{e9}\", \"a/b\")]"),
            ("[[\"a\",\n null]]", "2:2 bad-data"),
            (
                "[[\"a\", \"b\"],\n]",
                "2:1 bad-data: `data.json` is not well-formed JSON",
            ),
        ],
    );
}

#[test]
fn no_line_that_could_be_a_row_is_skipped() {
    assert_reads(
        MAZE,
        SIZE,
        "",
        &[
            (
                "Maze 1\nS....G\nAuthor: me\n\n2\nSG",
                "Maze 1: (1, 6) / 2: (1, 2)",
            ),
            ("S#G\n.#.\nooo", "3:1 bad-data"),
            ("xxx\nS.G", "1:1 bad-data"),
            ("[\"S.\",\n \"#G\"\nS.G", "1:1 bad-data"),
            ("S.G\nabc", "2:1 bad-data"),
            ("S.G\n\nabc\ndef", "3:1 bad-data"),
            ("One\n###\nS.G", "One: (2, 3)"),
            ("height 1\nmap\nS.G", "height 1 map: (1, 3)"),
            (
                "[\"S.\",\n \"#G\"]\n[Two]\n[[\"S\"]]",
                "(2, 2) / [Two]: (1, 1)",
            ),
            ("S.G\nxx.\n...", "2:1 bad-data"),
            ("S.G\n\nxoo\nxxo\n\nG.S", "(1, 3) / 3:1 bad-data"),
            ("S.G\n\nxoo\nxxo", "3:1 bad-data"),
            ("S#G\n   \n...", "2:1 bad-data"),
            ("S . G\n# # .", "1:1 bad-data"),
            ("S G \n##. ", "1:1 bad-data"),
            ("S.G \n##. ", "(2, 3)"),
            ("S,.,G\n#,#,.", "(2, 3)"),
        ],
    );
    assert_reads(
        &MAZE.replace("# ", "#"),
        SIZE,
        "",
        &[("S . G\n# # .", "(2, 3)")],
    );
}
