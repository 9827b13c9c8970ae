//! What the targets in `fuzz/` run. Each draws its diagnostics, so that a bad span panics too.

use std::sync::{Arc, LazyLock};

use crate::lang::check::{self, Flags, Puzzle};
use crate::lang::data::decode;
use crate::lang::diagnostic::{Diagnostic, Source, Sources};
use crate::lang::syntax;
use crate::render::{Look, draw_diagnostic};

/// Between them these read every kind of value, and use every form of `input`.
const READERS: [&str; 20] = [
    include_str!("../puzzles/eight-puzzle.puzzle"),
    include_str!("../puzzles/knight.puzzle"),
    include_str!("../puzzles/links.puzzle"),
    include_str!("../puzzles/maze.puzzle"),
    include_str!("../puzzles/moving-ai.puzzle"),
    include_str!("../puzzles/prisoners.puzzle"),
    include_str!("../puzzles/rover.puzzle"),
    include_str!("../puzzles/rush-hour.puzzle"),
    include_str!("../puzzles/sliding-tiles.puzzle"),
    include_str!("../puzzles/sokoban.puzzle"),
    include_str!("../puzzles/sudoku.puzzle"),
    "param v = [(\"a\", 1, [\"b\"])]; input v each \"Valve {a} has {n}; {_} to{_} {bs}\" { comment '#' }",
    "param t = \"\"; param b = [[1]]; param c = 'a'; input \"[{t}] {b} {c}\" or \"{t}-{c}\", b { title \"= {t}\" below }",
    "param g: grid of \"ab \" = \"a\"; board like g; input g { blank_rows; title \"-{t}\" above; run_length }",
    "param n = 1; param e = [(1, 2)]; param w = [\"a\"]; input n, e[n], w",
    "param n = 1; param g: grid of int = [[1]]; board like g; input n, g[n] until n == 0",
    "enum E { a, b }; param m: E -> (bool, offset) = (true, up); param t = \"\"; input m, t",
    "param xs: list of list of int = []; param s: set[0..3] of char = {}; input xs, s",
    "param n = 1; board n by n wrap; param g: grid of bool = false; param c: set of cell = {}; input n, g, c",
    "param m = {1: \"a\"}; param xs: list[3] of 0..9 = 0; input xs, m",
];

/// Parses the bytes as a file and as an expression.
pub fn parse(bytes: &[u8]) {
    with_source("input", bytes, Sources::default(), |source| {
        let mut mistakes = syntax::parse_file(source).1;
        mistakes.extend(syntax::parse_expression(source).err());
        mistakes
    });
}

/// Checks the bytes as a file, and builds the instance of its defaults and of each case.
pub fn check(bytes: &[u8]) {
    with_source("input", bytes, Sources::default(), |source| {
        let mut checked = check::check(source, &Flags::default());
        if let Some(puzzle) = &checked.puzzle {
            for case in std::iter::once(None).chain(puzzle.cases.iter().map(Some)) {
                match puzzle.instance(case) {
                    Ok(it) => checked.diagnostics.extend(puzzle.false_comparisons(&[it])),
                    Err(mistake) => checked.diagnostics.push(mistake),
                }
            }
        }
        checked.diagnostics
    });
}

/// Reads the bytes as data. The first chooses the puzzle and whether the data is counted, and the
/// second the kind of file.
pub fn data(bytes: &[u8]) {
    static PUZZLES: LazyLock<(Vec<Puzzle>, Sources)> = LazyLock::new(|| {
        let mut sources = Sources::default();
        let puzzles = READERS.map(|text| {
            let checked = check::check(&sources.add("puzzle", text), &Flags::default());
            checked.puzzle.expect("the readers have no mistakes")
        });
        (puzzles.into(), sources)
    });
    let [choice, kind, bytes @ ..] = bytes else {
        return;
    };
    let (puzzles, sources) = &*PUZZLES;
    let puzzle = &puzzles[usize::from(choice / 2) % puzzles.len()];
    let name = ["input", "input.csv", "input.tsv", "input.json"][usize::from(kind % 4)];
    with_source(name, bytes, sources.clone(), |source| {
        // Each file that the data names is the data itself.
        let mut open = |_: &str| Ok(Arc::clone(source));
        match puzzle.rounds(None, Arc::clone(source), choice % 2 == 1, &mut open) {
            // A few bytes of run-length rows make a large level.
            Ok(mut rounds) => (0..rounds.len().min(16))
                .filter_map(|index| {
                    let mistake = rounds.instance(index).err()?;
                    Some(mistake.with_label(rounds.place(index), "here"))
                })
                .collect(),
            Err(mistake) => vec![mistake],
        }
    });
}

fn with_source(
    name: &str,
    bytes: &[u8],
    mut sources: Sources,
    work: impl FnOnce(&Arc<Source>) -> Vec<Diagnostic>,
) {
    let Ok((text, _)) = decode(name, bytes, None) else {
        return;
    };
    let source = sources.add(name, text);
    let diagnostics = stacker::grow(crate::driver::STACK_BYTES, || work(&source));
    // Drawing is slow beside the rest.
    for diagnostic in diagnostics.iter().take(2) {
        draw_diagnostic(diagnostic, &sources, Look::PLAIN);
    }
}
