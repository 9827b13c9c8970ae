use super::Trial;

const KNIGHT: &str = "board 8 by 8 chess\nparam a = a1\nparam b = a1\ninput a, b";
const TILES: &str = "board 2 by 2\nparam a: grid of 0..3 = 0\nparam b = a\ninput a";
const PAIRS: &str =
    "board 2 by 2\nparam a: grid of 0..3 = 0\nparam b: grid of 0..3 = 0\ninput a, b";
const LEVELS: &str = "param g: grid of \"# .@\" = \"@\"\nboard like g without '#'\ninput g";
const SIZE: &str = "(board.rows, board.cols, find(g, '@'))";

/// Holds each round to its value, or to how its message starts.
#[track_caller]
fn assert_rounds(text: &str, expression: &str, data: &str, expected: &[&str]) {
    let (counted, data) = data
        .strip_prefix("--counted ")
        .map_or((false, data), |data| (true, data));
    let found = Trial::default().rounds(text, expression, data, counted);
    let agree = found.len() == expected.len()
        && std::iter::zip(&found, expected).all(|(it, start)| it.starts_with(start));
    assert!(agree, "{data:?}: {found:#?}");
}

#[test]
fn the_order_repeats_however_the_data_is_spaced() {
    for data in [
        "e2 e4\na1 b2\n",
        "E2,e4 a1;b2",
        "\n\te2\u{a0}e4 \r\n\r\na1\nb2",
        "(6, 4) [4, 4]\n\"a1\" 6 1",
    ] {
        assert_rounds(KNIGHT, "(a, b)", data, &["(e2, e4)", "(a1, b2)"]);
    }
}

#[test]
fn a_bad_round_does_not_shift_the_others() {
    let both = "join(values(a) + values(b))";
    assert_rounds(
        KNIGHT,
        "(a, b)",
        "e2 e9\na1 b2",
        &["1:4 bad-data: reading `b`", "(a1, b2)"],
    );
    assert_rounds(
        KNIGHT,
        "(a, b)",
        "e2 e4\na1\nb2 c3\nd4 d5",
        &["(e2, e4)", "2:2 data-ends-early", "(b2, c3)", "(d4, d5)"],
    );
    assert_rounds(
        KNIGHT,
        "(a, b)",
        "e2 e4 e5\nb2 c3\nd4 d5",
        &["1:7 excess-data", "(b2, c3)", "(d4, d5)"],
    );
    assert_rounds(
        PAIRS,
        both,
        "012\n0123\n3210\n1111",
        &["1:1 bad-data", "\"32101111\""],
    );
    assert_rounds(
        PAIRS,
        both,
        "01230\n0123\n3210\n1111",
        &["1:5 bad-data", "\"32101111\""],
    );
    assert_rounds(
        PAIRS,
        both,
        "0123\n0193\n3210\n1111",
        &["2:3 bad-data", "\"32101111\""],
    );
    assert_rounds(
        PAIRS,
        both,
        "0123\n\n3210\n1111\n\n2222\n3333",
        &["1:4 data-ends-early", "\"32101111\"", "\"22223333\""],
    );
    assert_rounds(PAIRS, both, "x\n0123\n3210\n1111\n2222", &["1:1 bad-data"]);
}

#[test]
fn truncated_data_is_never_accepted() {
    assert_rounds(KNIGHT, "a", "e2 e4\na1", &["e2", "2:2 data-ends-early"]);
    assert_rounds(KNIGHT, "a", " \n", &["0:0 data-ends-early"]);
    assert_rounds(
        KNIGHT,
        "a",
        "--counted 2\ne2 e4",
        &["e2", "1:1 data-ends-early"],
    );
    assert_rounds(
        "param n = 0\nparam xs = [1]\ninput n, xs[n]",
        "xs",
        "3\n1 2",
        &["2:3 data-ends-early"],
    );
    assert_rounds(
        "param n = 0\nparam xs = [1]\ninput n, xs",
        "xs",
        "3",
        &["1:1 data-ends-early"],
    );
    assert_rounds(
        "param xs = [\"a\"]\ninput xs",
        "xs",
        "[\"a\", \"b",
        &["1:1 bad-data"],
    );
}

#[test]
fn a_leading_count_needs_its_flag() {
    let values = "join(values(b))";
    assert_rounds(
        TILES,
        values,
        "--counted 2\n0123\n3210",
        &["\"0123\"", "\"3210\""],
    );
    assert_rounds(TILES, values, "2\n0123\n3210", &["1:1 leading-count"]);
    assert_rounds(KNIGHT, "a", "2\ne2 e4\na1 b2", &["1:1 leading-count"]);
    assert_rounds(
        TILES,
        values,
        "--counted 1\n0123\n3210",
        &["3:1 excess-data"],
    );
}

#[test]
fn counts_and_until_see_the_data_itself() {
    let text = "param n: 1..3 = 1\nparam xs = [1]\ninput n, xs[n] until n == 0";
    assert_rounds(
        text,
        "xs",
        "2 5 6\n4 1 2 3 4\n1 7\n0\nrest",
        &["[5, 6]", "2:1 bad-data", "[7]"],
    );
    assert_eq!(
        Trial::default()
            .set("n", "3")
            .rounds(text, "(n, xs)", "1 7 0", false),
        ["(3, [7])"]
    );
}

#[test]
fn a_size_in_the_data_shapes_what_follows() {
    let text = "param n = 1\nboard n by n\nparam g: grid of 0 ..< n * n = 0\ninput n, g";
    let sixteen: String = (0..16).map(|tile| format!(" {tile}")).collect();
    assert_rounds(
        text,
        "sum(values(g))",
        &format!("2 0123\n4{sixteen}\n1 0"),
        &["6", "120", "0"],
    );
    assert_rounds(
        &text.replace("n, g", "g, n"),
        "g",
        "0 1",
        &["1:7 bad-input"],
    );
    let text = "param at: cell = (0, 0)\nparam n = 1\nparam g: grid of char = \"a\"\nboard like g\ninput at, n, g[n]";
    assert_rounds(text, "g[at]", "1 0 2\nab\ncd\n0 2 1\nxyz", &["'c'", "'z'"]);
}

#[test]
fn pictures_come_with_their_titles() {
    let data = "; A set\n; of levels\n; by me\n\n; 1\n\n ##\n#@.# \n\n; 2\n'Two'\n\n@\n; the end";
    assert_rounds(
        LEVELS,
        SIZE,
        data,
        &["1: (2, 4, (1,1))", "2 'Two': (1, 1, (0,0))"],
    );
    let data = "1\n.@\nTitle: One\nAuthor: me\n\n2\n@#\n.\n3\n@.\n";
    assert_rounds(
        LEVELS,
        SIZE,
        data,
        &["One: (1, 2, (0,1))", "2: (2, 2, (0,0))", "3: (1, 2, (0,0))"],
    );
    assert_rounds(
        LEVELS,
        SIZE,
        "type octile\nheight 1\nwidth 2\nmap\n.@\n",
        &["(1, 2, (0,1))"],
    );
    assert_rounds(
        LEVELS,
        SIZE,
        "#@x#\n####\n\n#\t@\n\n@",
        &["1:3 bad-data", "4:2 bad-data", "(1, 1"],
    );
}

#[test]
fn a_grid_of_numbers_sizes_the_board() {
    let text = "param g: grid of int = [[0]]\nboard like g\ninput g";
    let data = "1 2 3\n4 . 6\n\n[[1],\n [2]]\n1 2\n3\n\n0110\n1001";
    assert_rounds(
        text,
        "(board.rows, board.cols)",
        data,
        &["(2, 3)", "(2, 1)", "7:1 bad-data", "9:1 bad-data"],
    );
    assert_rounds(
        &text.replace("int", "0..1"),
        "board.cols",
        "0110\n1 0 0 1",
        &["4"],
    );
}
