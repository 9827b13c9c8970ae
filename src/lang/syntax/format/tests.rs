use std::path::Path;

use fastrand::Rng;

use super::{Unformatted, format};
use crate::lang::diagnostic::Sources;
use crate::lang::syntax::parse_file;

fn formatted(text: &str) -> String {
    format(&Sources::default().add("test", text)).unwrap_or_else(|why| panic!("{why:?}\n{text}"))
}

#[track_caller]
fn becomes(untidy: &str, tidy: &str) {
    assert_eq!(formatted(untidy), tidy);
    assert_eq!(formatted(tidy), tidy);
}

#[test]
fn spaces_go_around_operators_and_after_commas() {
    becomes(
        "state  x :list [ 2 ]of 0 .. 9=[ 1,-2, ]\ngoal(x [0]+- 1)not   in{1 :f ( a ) .row}and 0..<n",
        "state x: list[2] of 0..9 = [1, -2]\ngoal (x[0] + -1) not in {1: f(a).row} and 0 ..< n\n",
    );
    becomes(
        "enum E{a,b,};input n ,xs [ n, ]until n==0;move m (( a,b )in p){;a,b=b,a;;f ( );}",
        "enum E { a, b }\ninput n, xs[n] until n == 0\nmove m((a, b) in p) { a, b = b, a; f() }\n",
    );
}

#[test]
fn a_block_is_on_one_line_or_has_a_line_for_each_statement() {
    becomes(
        "move m\n{ a = 1; if a { b = 2\n}\nelse\nif c { d = 1 }\n\t\telse {\n\n} }",
        "move m {\n  a = 1\n  if a {\n    b = 2\n  } else if c { d = 1 }\n  else {}\n}\n",
    );
}

#[test]
fn vary_is_a_block_like_any_other() {
    becomes(
        "vary  level{allow 0 .. 2 of( 'a','b' );overlay\"$.\"as'*';upright}",
        "vary level { allow 0..2 of ('a', 'b'); overlay \"$.\" as '*'; upright }\n",
    );
    becomes(
        "vary xs\n{ # why\nfixed[ 0 ]\n\trequire a and # one\nb}",
        "vary xs {  # why\n  fixed [0]\n  require a and  # one\n    b\n}\n",
    );
}

#[test]
fn a_format_is_a_block_like_any_other() {
    becomes(
        "input \"{a}- {b}\",xs [ n ]each\"{c}\"or ys{comment\"#\" ,'%';read'x'as'0' ;notes}",
        "input \"{a}- {b}\", xs[n] each \"{c}\" or ys { comment \"#\", '%'; read 'x' as '0'; notes }\n",
    );
    becomes(
        "input a # plain\nor b until b{ # why\ntitle  \"T{_}\"below;run_length'|'\n\theader \"a\", # one\n\"b\"}",
        "input a           # plain\n  or b until b {  # why\n  title \"T{_}\" below\n  run_length '|'\n  header \"a\",  # one\n    \"b\"\n}\n",
    );
}

#[test]
fn lines_that_run_on_are_indented() {
    becomes(
        "move m {\nrequire a\nand f([\n1\n,2\n])\nbecause \"{ a }\"\n}",
        "move m {\n  require a\n    and f([\n      1,\n      2,\n    ])\n    because \"{ a }\"\n}\n",
    );
}

#[test]
fn blank_lines_come_singly_and_only_between_things() {
    becomes(
        "\n\n# a\n\n\n\nmove m {\n\n  a = 1\n\n\n  b = 1\n\n}\n\n\n",
        "# a\n\nmove m {\n  a = 1\n\n  b = 1\n}\n",
    );
    becomes(" \n;\n", "");
}

#[test]
fn comments_stay_even_in_awkward_places() {
    becomes(
        "const 狼 = [ # a\n1 # b\n, 22 #c  \n    # d\n]\nmove m # e\n{ x = '#' } # f\n  # g",
        "const 狼 = [  # a\n  1,          # b\n  22,         #c\n  # d\n]\nmove m {  # e\n  x = '#'\n}  # f\n# g\n",
    );
}

#[test]
fn a_picture_moves_as_a_whole() {
    becomes(
        "case \"a\" { g = \"\"\"\n # a;  \n\n#  b\n      \"\"\" }",
        "case \"a\" {\n  g = \"\"\"\n     # a;\n\n    #  b\n  \"\"\"\n}\n",
    );
    let touching = "const g = \"\"\"ab\n      cd\"\"\"\n";
    becomes(touching, touching);
}

#[test]
fn a_file_that_does_not_parse_is_refused() {
    let refusal = format(&Sources::default().add("test", "state x = (1"));
    assert!(matches!(refusal, Err(Unformatted::Mistakes(it)) if it.len() == 1));
}

fn puzzles_in(folder: &str) -> Vec<String> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(folder)
        .read_dir();
    let mut paths: Vec<_> = entries.unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "puzzle"));
    paths.sort();
    (paths.iter().map(|it| std::fs::read_to_string(it).unwrap())).collect()
}

/// The tree without its places in the text, if the text parses.
fn meaning(text: &str) -> Option<String> {
    let (file, mistakes) = parse_file(&Sources::default().add("test", text));
    let tree = format!("{file:?}");
    let pieces = tree.split("Span {");
    let pieces = pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
    mistakes.is_empty().then(|| pieces.collect())
}

/// A few lines of a puzzle, with layout and numbered comments dropped in at random.
fn disturbed(text: &str, rng: &mut Rng) -> String {
    const LITTER: [&str; 10] = [
        " ",
        "\t",
        "\u{a0}",
        "\n",
        "\n",
        "\n\n\n",
        ";",
        ",",
        " #§N\n",
        "\n#§N\n\n",
    ];
    let mut text = rng
        .choice(text.split("\n\n").collect::<Vec<_>>())
        .unwrap()
        .to_owned();
    for number in 0..20 {
        let mut changed = text.clone();
        let edges = changed.match_indices(|ch: char| !ch.is_alphanumeric() && ch != '§');
        let edges: Vec<_> = edges.map(|(at, sign)| at..at + sign.len()).collect();
        let Some(edge) = rng.choice(edges) else { break };
        let litter = rng
            .choice(LITTER)
            .unwrap()
            .replace('N', &number.to_string());
        match rng.u8(..5) {
            0 if changed[edge.clone()].trim().is_empty() => changed.replace_range(edge, ""),
            0..3 => changed.insert_str(edge.start, &litter),
            _ => changed.insert_str(edge.end, &litter),
        }
        if parse_file(&Sources::default().add("test", &changed))
            .1
            .is_empty()
        {
            text = changed;
        }
    }
    text
}

#[test]
fn any_layout_keeps_its_meaning_and_comments_and_settles_at_once() {
    let rounds = std::env::var("WEND_ROUNDS").map_or(8, |it| it.parse().unwrap());
    let (mut rng, mut tried, mut changed) = (Rng::with_seed(7), 0, 0);
    let letters =
        |text: &str| text.replace(|ch: char| ch.is_whitespace() || ",;{".contains(ch), "");
    for puzzle in [puzzles_in("puzzles"), puzzles_in("tests/semantics")].concat() {
        let parts = (0..rounds).map(|_| disturbed(&puzzle, &mut rng));
        for text in parts.chain([puzzle.clone()]) {
            let Some(meant) = meaning(&text) else {
                continue;
            };
            let once = formatted(&text);
            assert_eq!(meaning(&once), Some(meant), "{text}\n-----\n{once}");
            assert_eq!(letters(&once), letters(&text), "{text}\n-----\n{once}");
            assert_eq!(formatted(&once), once, "{text}");
            tried += 1;
            changed += usize::from(once != text);
        }
    }
    assert!(
        changed > 400 && changed * 10 > tried * 7,
        "{changed} of {tried}"
    );
}
