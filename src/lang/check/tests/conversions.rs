use super::{Trial, assert_errors, eval};

const HEAD: &str = "board 2 by 2 chess\nenum K { p, q }\n";

#[test]
fn a_value_takes_the_first_conversion_that_fits_its_type() {
    for (declaration, expected) in [
        ("K -> list[0..2] of int = []", "{p: [], q: []}"),
        ("list[2] of set of int = {}", "[{}, {}]"),
        ("list[2] of list[2] of int = 7", "[[7, 7], [7, 7]]"),
        ("K -> list[2] of int = [1, 2]", "{p: [1, 2], q: [1, 2]}"),
        ("K -> text = \"ab\"", "{p: \"ab\", q: \"ab\"}"),
        ("K -> char = \"ab\"", "{p: 'a', q: 'b'}"),
        ("K -> cell = (0, 1)", "{p: b2, q: b2}"),
        (
            "K -> list[2] of int = {p: 1, q: 2}",
            "{p: [1, 1], q: [2, 2]}",
        ),
        ("set of char = [',', ' ']", "{' ', ','}"),
        ("list of cell = [\"a1\", \"B2\"]", "[a1, b2]"),
        (
            "grid of char = [\"ab\", \"cd\"]",
            "{a2: 'a', b2: 'b', a1: 'c', b1: 'd'}",
        ),
        (
            "grid of bool = [\"10\", \"01\"]",
            "{a2: true, b2: false, a1: false, b1: true}",
        ),
        (
            "(K, bool) -> int = 1..4",
            "{(p, false): 1, (p, true): 2, (q, false): 3, (q, true): 4}",
        ),
    ] {
        assert_eq!(
            eval(&format!("{HEAD}const v: {declaration}"), "v"),
            expected,
            "{declaration}"
        );
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    assert_errors(&[
        (
            "const v: list[3] of int = [1, 2]",
            "has 2 elements; this allows a length of 3",
        ),
        ("const v: 0..2 -> int = [1, 2]", "expected 3 values"),
        ("const v: 0..1 -> int = {0: 1}", "has no key 1"),
        (
            "const v: set of 0..9 = 5..1_000_000_000_000",
            "holds 1000000000000",
        ),
        ("const v: list[-1] of int = 0", "negative"),
        ("const v: int = [1]", "does not convert"),
        ("const v: list of 0..5 = \"1 2 7\"", "1:30 bad-data"),
        ("board 2 by 2\nconst v: cell = (2, 0)", "names no cell"),
        (
            "board 2 by 3\nconst v = \"\"\"\n ab\n cd\n ef\n\"\"\"",
            "3 rows of 2",
        ),
        (
            "board 2 by 3\nconst v: grid of int = \"\"\"\n 1 2\n 3 4\n 5 6\n\"\"\"",
            "3 rows of 2",
        ),
        (
            "const v: grid of int = \"\"\"\n 1 2\n 3 x\n\"\"\"\nboard like v",
            "3:4 bad-data",
        ),
        ("const v = \"\"\"\n a\tb\n\"\"\"\nboard like v", "tab"),
        (
            "const v: grid of int = [[1, 2], [3]]\nboard like v",
            "row 2 has 1",
        ),
        (
            "state xs: list[2] of 0..1 = 0\ngoal xs == \"02\"",
            "bad-data",
        ),
        (
            "state xs: list[2] of 0..1 = 0\ngoal xs == 0",
            "cannot be compared",
        ),
    ]);
}

#[test]
fn holes_have_a_place_in_rows_but_not_in_a_list_of_values() {
    let text = "const map = \"\"\"\n .#\n ..\n\"\"\"\nboard like map without '#'
        const a: grid of 1..3 = \"1# 23\"
        const b: grid of 1..3 = [[1, 0], [2, 3]]
        const c: grid of 1..3 = [1, 2, 3]";
    assert_eq!(eval(text, "(a == b == c, values(a))"), "(true, [1, 2, 3])");
}

#[test]
fn starts_combine_in_order_and_once_each() {
    let text = "state a = one of [2, 1, 2]\nstate b: set of 0..9 = one of [[a], [0, a], [a, 0]]";
    assert_eq!(
        eval(text, "(a, b)"),
        "(2, {2}) | (2, {0, 2}) | (1, {1}) | (1, {0, 1})"
    );
}

#[test]
fn a_replaced_default_is_never_worked_out() {
    let text = "param a = 1 / 0\nparam b = 1 / 0\ncase \"c\" { a = 1; b = 1 / 0 }";
    assert_eq!(
        Trial::default()
            .set("b", "5")
            .set("b", "a + 1")
            .eval(text, "(a, b)"),
        "(1, 2)"
    );
}

#[test]
fn a_set_flag_is_a_text_an_expression_or_data() {
    for (declaration, value, expected) in [
        ("text = \"\"", "1 + 1", "\"1 + 1\""),
        ("list of int = []", "1..3", "[1, 2, 3]"),
        ("list of int = []", "1 -2", "[1, -2]"),
        ("list of int = []", "4", "[4]"),
        ("list of int = []", "", "[]"),
        ("list of int = []", "@1\n\n2\n", "[1, 2]"),
        ("list[4] of 0..9 = 0", "1..2", "[1, 0, 0, 2]"),
        ("list of offset = []", "[up, (1, 2)]", "[up, (1,2)]"),
        ("cell = a1", "B2", "b2"),
        ("char = 'a'", "#", "'#'"),
        ("K = p", "q", "q"),
    ] {
        let text = format!("{HEAD}param v: {declaration}");
        assert_eq!(
            Trial::default().set("v", value).eval(&text, "v"),
            expected,
            "{value}"
        );
    }
    let text = "param size: list[2] of int = 0";
    assert!(
        Trial::default()
            .set("size", "7")
            .eval(text, "size")
            .contains("data-ends-early")
    );
    assert!(
        Trial::default()
            .set("szie", "7")
            .eval(text, "size")
            .contains("did you mean `size`")
    );
}
