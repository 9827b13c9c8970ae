//! Generated values are written in each format, and must read back as they were.

use csv::{QuoteStyle, WriterBuilder};
use fastrand::Rng;
use serde_json::json;

use super::Trial;

const SEEDS: u64 = 150;

/// One way to write a value: the ending of the file, what follows the param in `input`, and the text.
type Writing = (&'static str, &'static str, String);

/// Reads each writing of `x` both as `--input` and as `--set x=@file`.
fn assert_reads_back(puzzle: &str, expression: &str, expected: &str, writings: Vec<Writing>) {
    for (ending, declared, data) in writings {
        let puzzle = format!("{puzzle}\ninput x {declared}");
        let rounds = Trial::of_files(ending).rounds(&puzzle, expression, &data, false);
        assert_eq!(rounds, [expected], "x{ending} {declared}\n{data}");
        let set = Trial::of_files(ending).set("x", &format!("@{data}"));
        assert_eq!(
            set.eval(&puzzle, expression),
            expected,
            "x{ending} {declared}\n{data}"
        );
    }
}

fn word(rng: &mut Rng, letters: &str) -> String {
    let letters: Vec<_> = letters.chars().collect();
    let inside: String = (0..rng.usize(..5))
        .map(|_| letters[rng.usize(..letters.len())])
        .collect();
    format!("{}{inside}{}", rng.lowercase(), rng.uppercase())
}

fn tables(rng: &mut Rng, rows: &[Vec<String>]) -> Vec<Writing> {
    let write = |(ending, delimiter, start): (_, _, &str)| {
        let style = if rng.bool() {
            QuoteStyle::Always
        } else {
            QuoteStyle::Necessary
        };
        let mut writer = WriterBuilder::new()
            .delimiter(delimiter)
            .quote_style(style)
            .from_writer(Vec::from(start));
        rows.iter()
            .for_each(|row| writer.write_record(row).unwrap());
        (
            ending,
            "",
            String::from_utf8(writer.into_inner().unwrap()).unwrap(),
        )
    };
    // Bare commas in a table of semicolons, or the reverse, could be what parts its fields.
    let has = |mark| rows.iter().flatten().any(|field| field.contains(mark));
    let starts = [
        if has(';') { "sep=,\n" } else { "" },
        if has(',') { "sep=;\n" } else { "" },
    ];
    [
        (".csv", b',', starts[0]),
        (".csv", b';', starts[1]),
        (".tsv", b'\t', ""),
    ]
    .map(write)
    .into()
}

fn lines(rows: &[Vec<String>], line: impl Fn(&[String]) -> String) -> String {
    rows.iter().map(|row| line(row) + "\n").collect()
}

#[test]
fn edge_lists() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let is_plain = seed % 2 == 0;
        let letters = if is_plain {
            "aé狼_/."
        } else {
            "aé狼 ,;\"'[(#"
        };
        let edge = |_| {
            (
                word(rng, letters),
                word(rng, letters),
                rng.i64(-999..99_999),
            )
        };
        let edges: Vec<_> = (0..1 + seed % 5).map(edge).collect();
        let rows: Vec<_> = edges
            .iter()
            .map(|(a, b, n)| vec![a.clone(), b.clone(), n.to_string()])
            .collect();
        let mut writings = tables(rng, &rows);
        writings.push((".json", "", serde_json::to_string_pretty(&edges).unwrap()));
        writings.push((
            "",
            "",
            lines(&rows, |it| {
                format!("{} {} {}", json!(it[0]), json!(it[1]), it[2])
            }),
        ));
        if is_plain {
            let headed = "from,to,length\n".to_owned() + &lines(&rows, |it| it.join(","));
            writings.extend([" ", "\t", ", "].map(|gap| ("", "", lines(&rows, |it| it.join(gap)))));
            writings.extend([
                (".csv", "", headed),
                (
                    "",
                    "{ comment '%' }",
                    lines(&rows, |it| format!("% an edge\n{} % here", it.join(" "))),
                ),
                (
                    "",
                    "each \"{_}: {a} -> {b} ({n})\"",
                    lines(&rows, |it| {
                        format!("road: {} -> {} ({})", it[0], it[1], it[2])
                    }),
                ),
            ]);
        }
        let expected = json!(lines(&rows, |it| it.join("|")).replace('\n', "~")).to_string();
        let expression = "join(\"{a}|{b}|{n}~\" for (a, b, n) in x)";
        assert_reads_back(
            "param x = [(\"\", \"\", 0)]",
            expression,
            &expected,
            writings,
        );
    }
}

#[test]
fn grids_of_numbers() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (height, width) = (rng.usize(1..5), rng.usize(2..5));
        let (domain, values) = if seed % 2 == 0 {
            ("0..9", 0..10)
        } else {
            ("int", -50..500)
        };
        let mut row = |_| Vec::from_iter((0..width).map(|_| rng.i64(values.clone())));
        let grid: Vec<_> = (0..height).map(&mut row).collect();
        let rows: Vec<Vec<_>> = grid
            .iter()
            .map(|row| row.iter().map(i64::to_string).collect())
            .collect();
        let mut writings = tables(rng, &rows);
        writings.push((".json", "", json!(grid).to_string()));
        writings
            .extend([" ", "\t", ",", "; "].map(|gap| ("", "", lines(&rows, |it| it.join(gap)))));
        if domain != "int" {
            writings.push(("", "", lines(&rows, |it| it.concat())));
            writings.push((
                "",
                "{ read 'x' as '0' }",
                lines(&rows, |it| it.join(" ").replace('0', "x")),
            ));
        }
        let expected = format!("({height}, {:?})", grid.concat());
        for board in ["like x".to_owned(), format!("{height} by {width}")] {
            let puzzle = format!("param x: grid of {domain} = \"0\"\nboard {board}");
            assert_reads_back(
                &puzzle,
                "(board.rows, values(x))",
                &expected,
                writings.clone(),
            );
        }
    }
}

fn run_length(row: &[String]) -> String {
    let run = |run: &[String]| match run.len() {
        1 => run[0].clone(),
        4 => format!("2(2{})", run[0]),
        length => format!("{length}{}", run[0]),
    };
    row.chunk_by(|a, b| a == b).map(run).collect()
}

#[test]
fn pictures() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (height, width) = (rng.usize(1..5), rng.usize(2..14));
        let mut row = |_| {
            Vec::from_iter((0..width).map(|_| ["#", "#", "#", "-", "é"][rng.usize(..5)].to_owned()))
        };
        let rows: Vec<_> = (0..height).map(&mut row).collect();
        let mut writings = tables(rng, &rows);
        let runs = lines(&rows, run_length);
        writings.extend(["", " ", ",", "\t"].map(|gap| ("", "", lines(&rows, |it| it.join(gap)))));
        writings.extend([
            (".json", "", json!(rows).to_string()),
            (
                ".json",
                "",
                json!(Vec::from_iter(rows.iter().map(|it| it.concat()))).to_string(),
            ),
            (
                "",
                "{ read 'W' as '#' }",
                lines(&rows, |it| it.concat().replace('#', "W")),
            ),
            ("", "{ run_length '|' }", runs.replace('\n', "|")),
            ("", "{ run_length }", runs),
        ]);
        let expected = format!("({height}, \"{}\")", rows.concat().concat());
        let puzzle = "param x: grid of \"#-é\" = \"#\"\nboard like x";
        assert_reads_back(puzzle, "(board.rows, values(x))", &expected, writings);
    }
}
