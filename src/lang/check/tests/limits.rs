use std::fmt::Write;

use super::{assert_errors, eval};

/// Lines 1 to `count`, each with `N` for its number and `M` for the one before.
fn chain(first: &str, line: &str, count: usize) -> String {
    (1..=count).fold(format!("{first}\n"), |mut text, number| {
        writeln!(
            text,
            "{}",
            line.replace('N', &number.to_string())
                .replace('M', &(number - 1).to_string())
        )
        .unwrap();
        text
    })
}

#[test]
fn hostile_sizes_are_refused_by_name() {
    let doubling = chain("def f0(x) = x", "def fN(x) = fM(x) + fM(x + 1)", 40) + "goal f40(1) == 1";
    let deep = chain("def f0(x) = x", "def fN(x) = fM(x)", 5000) + "goal f5000(1) == 1";
    let typings =
        chain("def f0(x) = 0", "def fN(x) = fM([x]) + fM((x, 1))", 12) + "goal f12(1) == 1";
    assert_errors(&[
        (&doubling, "limit of 1000000 parts"),
        (&deep, "limit of 2500 levels"),
        (&typings, "limit of 256 lists"),
        (
            &chain("const a0 = 1", "const aN = (aM, aM)", 40),
            "1000 parts",
        ),
        (
            &chain("const a0 = [0] * 9_000_000", "const aN = aM", 40),
            "limit of 25000000 values",
        ),
        (
            &chain("", "state aN = one of 1..1001", 2),
            "more starts than the limit",
        ),
        (
            "state a = one of 0..1_000_000_000_000",
            "more starts than the limit",
        ),
        (
            "board 10_000 by 10_000\nstate g: grid of bool = false",
            "limit of 10000000 values",
        ),
        (
            "const xs: list[100_000] of list[100_000] of int = 0",
            "limit of 10000000 values",
        ),
        (
            "const xs: list of int = 0..1_000_000_000_000",
            "limit of 10000000 values",
        ),
        (
            "const xs: (0..99_999, 0..99_999) -> int = 0",
            "limit of 10000000 values",
        ),
        (
            "const xs: list[1_000_000_000_000] of int = \"1\"",
            "ends after 1",
        ),
    ]);
}

#[test]
fn long_chains_and_huge_boards_are_fine() {
    let backwards: Vec<_> = chain("const a0 = 0", "const aN = aM + 1", 20_000)
        .lines()
        .rev()
        .map(str::to_owned)
        .collect();
    assert_eq!(eval(&backwards.join("\n"), "a20000"), "20000");
    let text =
        "board 10_000 by 10_000\nstate me: cell = (9_999, 0)\nstate lit: set of cell = board";
    assert_eq!(eval(text, "(me, len(lit))"), "((9999,0), 100000000)");
}
