use std::sync::Arc;

use fastrand::Rng;

use super::Draft;
use crate::lang::resolve::{NameKind, Referent};
use crate::tests::folder_of_puzzles;

/// The draft of a text in which `‸` marks the cursor.
fn at_cursor(text: &str) -> (Draft, usize) {
    (draft_of(&text.replace('‸', "")), text.find('‸').unwrap())
}

fn hover(text: &str) -> String {
    let (draft, offset) = at_cursor(text);
    draft
        .hover(offset)
        .map(|(_, text)| text)
        .unwrap_or_default()
}

#[track_caller]
fn hover_says(text: &str, parts: &[&str]) {
    let said = hover(text);
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

#[track_caller]
fn offers(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let (draft, offset) = at_cursor(text);
    let words: Vec<_> = draft
        .completions(offset)
        .into_iter()
        .map(|it| it.word)
        .collect();
    let has = |word: &&str| words.iter().any(|it| it == word);
    assert!(
        wanted.iter().all(has) && !unwanted.iter().any(has),
        "{words:?}"
    );
}

fn renamed(text: &str, name: &str) -> Result<String, String> {
    let (draft, offset) = at_cursor(text);
    Ok(draft.replaced(&draft.rename(offset, name)?, name))
}

fn puzzles() -> Vec<String> {
    let named = ["puzzles", "tests/semantics"].map(folder_of_puzzles);
    named.into_iter().flatten().map(|it| it.1).collect()
}

#[test]
fn the_format_of_input_has_its_words_and_a_pattern_its_params() {
    offers(
        "param n = 1\ninput n {\n  ‸\n}",
        &["comment", "run_length"],
        &["require", "n"],
    );
    hover_says(
        "param n = 1\ninput n { comm‸ent \"#\" }",
        &["start a comment"],
    );
    assert_eq!(
        renamed(
            "param ‸n = [1]\ninput \"= {n}\" or \"{file(n)}\" or n each \"{n}\"",
            "m"
        )
        .unwrap(),
        "param m = [1]\ninput \"= {m}\" or \"{file(m)}\" or m each \"{n}\""
    );
}

#[test]
fn hover_gives_type_domain_value_and_comment() {
    let text = "param n: 1..9 = 3\n# Twice `n`.\nconst m = 2 * n\nstate x = n\n";
    assert_eq!(
        hover(&format!("{text}goal x == ‸m")),
        "```wend\nconst m: int\n```\n\n**Value:** `6`\n\n```text\nTwice `n`.\n```"
    );
    hover_says(
        &format!("{text}goal x‸ == m"),
        &["state x: int", "**Domain:** `1..9`", "**Start:** `3`"],
    );
    hover_says(
        "board 2 by 2\nconst ‸g: grid of int = 7",
        &["grid of int", "```text\n7 7\n7 7\n```"],
    );
    hover_says(
        "def f(‸a) = a\nconst b = (f(1), f('c'))",
        &["a: int or char"],
    );
    hover_says(
        "def f { let ‸xs = []; xs += [1]; return xs }",
        &["xs: list of int\n"],
    );
    assert!(!hover("state ‸x = one of 1..2").contains("Start"));
    assert!(!hover("const ‸huge = 0..1_000_000").contains("Value"));
}

#[test]
fn hover_tells_built_ins_from_names_that_hide_them() {
    hover_says(
        "const count = ‸count([true])",
        &["count(bools)", "how many are true"],
    );
    hover_says("def abs(n) = n\nconst a = ‸abs(1)", &["def abs(n): int"]);
    hover_says(
        "param cost = 1\ncase \"a\" { expect ‸cost == 1 }",
        &["the cost of the solution"],
    );
    hover_says("param cost = 1\nmove m { ‸cost cost }", &["cost amount"]);
    hover_says(
        "param cost = 1\nmove m { cost ‸cost }",
        &["param cost: int"],
    );
    hover_says("state cell: ‸cell = (0, 0)", &["every value of the type"]);
    hover_says("‸unordered x", &["a symmetry"]);
    assert_eq!(hover("const a = 1 # ‸a\n") + &hover("const a = \"‸a\""), "");
}

#[test]
fn a_half_written_file_still_has_its_names() {
    let text = "const size = 2 + 3\nconst bad = (\nstate x: 0..size = 0\nmove m(d in 1..2) {\n  let far = d\n";
    hover_says(
        &format!("{text}  x += si‸ze *"),
        &["const size: int", "`5`"],
    );
    hover_says(&format!("{text}  require abs(‸far"), &["far: int"]);
    offers(
        &format!("{text}  x += ‸"),
        &["far", "d", "bad", "size", "abs", "up"],
        &["m", "moves", "require"],
    );
    offers("move m((a, b) in ps, c in ‸", &["a", "b", "c"], &[]);
    offers("def f(a, b) = [k for k in a if ‸", &["a", "b", "k"], &[]);
}

#[test]
fn completion_suits_the_place() {
    let text = "enum E { a, b }\nparam n = 1\nconst c = 2\nmove m(i in 1..2) { let j = i }\n";
    let after = |more: &str| format!("{text}{more}");
    offers(&after("st‸"), &["state", "goal"], &["n", "require"]);
    offers(
        &after("move k {\n  ‸\n}"),
        &["require", "n"],
        &["goal", "i", "j"],
    );
    offers(
        &after("move k {\n  label \"{n}\"\n  ‸\n}"),
        &["require"],
        &[],
    );
    offers(&after("goal E.‸"), &["a", "b"], &["n", "row"]);
    offers(&after("goal board.‸"), &["rows", "top_left"], &["row"]);
    offers(&after("goal 1..‸"), &["n"], &["row"]);
    offers(&after("state s: ‸"), &["bool", "grid", "E"], &[]);
    offers(&after("case \"x\" { ‸ }"), &["n", "expect"], &["c"]);
    offers(&after("case \"x\" { expect ‸ }"), &["moves", "c"], &[]);
    offers(&after("show \"at {‸}\""), &["n"], &[]);
    for prose in [
        "# see ‸",
        "show \"at ‸\"",
        "show \"{n} ‸",
        "const g = \"\"\"\n.‸\n\"\"\"",
    ] {
        offers(&after(prose), &[], &["n", "state", "row"]);
    }
}

#[test]
fn rename_follows_scopes_and_namespaces() {
    assert_eq!(
        renamed("state x = 0 # x\nmove x { label \"x {‸x}\"; x += 1 }", "狼").unwrap(),
        "state 狼 = 0 # x\nmove x { label \"x {狼}\"; 狼 += 1 }"
    );
    assert_eq!(
        renamed("const a = [i for ‸i in 1..2] + [i for i in 1..2]", "j").unwrap(),
        "const a = [j for j in 1..2] + [i for i in 1..2]"
    );
}

#[test]
fn rename_refuses_what_would_change_a_meaning() {
    let text =
        "param ‸n = 1\nconst m = up\nconst k = [i for i in 1..n]\ncase \"a\" { expect n == 1 }";
    for name in [
        "m", "up", "i", "moves", "if", "_", "", "1a", "a b", "(a)", "a # b",
    ] {
        assert!(renamed(text, name).is_err(), "{name}");
    }
    assert!(renamed("const a = ‸abs(1)", "b").is_err());
    for broken in ["goal n +", "case \"b\" { n = }"] {
        assert!(
            renamed(&format!("{text}\n{broken}"), "size")
                .unwrap_err()
                .contains("line 5")
        );
    }
    assert!(renamed(&format!("{text}\ngoal m +"), "size").is_ok());
}

/// The checker is the judge: a mention that is missed, or wrongly taken, makes a name unknown.
#[test]
fn renaming_every_name_leaves_the_checker_content() {
    for text in puzzles() {
        let draft = draft_of(&text);
        let mut renamed = text.clone();
        for (span, &target) in draft.symbols.mentions.iter().rev() {
            if let Referent::Symbol(id) = target {
                renamed.insert_str(span.end as usize, &format!("_{id}"));
            }
        }
        let codes = |it: &Draft| {
            it.diagnostics()
                .iter()
                .map(|it| it.code)
                .collect::<Vec<_>>()
        };
        assert_eq!(codes(&draft_of(&renamed)), codes(&draft), "{renamed}");
        assert!(
            draft
                .symbols
                .all
                .iter()
                .any(|it| it.kind == NameKind::State)
        );
    }
}

#[test]
fn any_place_in_any_fragment_can_be_asked_about() {
    let (mut rng, mut answers) = (Rng::with_seed(1), 0);
    for text in puzzles() {
        let mut place = |text: &str| text.floor_char_boundary(rng.usize(..=text.len()));
        let (a, b) = (place(&text), place(&text));
        for fragment in [
            &text[..a],
            &(text[..a.min(b)].to_owned() + &text[a.max(b)..]),
        ] {
            let draft = draft_of(fragment);
            for heading in draft.outline() {
                assert_eq!(heading.span.to(heading.name_span), heading.span);
            }
            for offset in [place(fragment), place(fragment), fragment.len()] {
                answers += usize::from(draft.hover(offset).is_some());
                answers += usize::from(!draft.completions(offset).is_empty());
                answers += usize::from(draft.rename(offset, "other").is_ok());
            }
        }
    }
    assert!(answers > 300, "{answers}");
}

fn draft_of(text: &str) -> Draft {
    Draft::new(
        "",
        text,
        Arc::new(|_, user, name| crate::lang::syntax::find_no_file(user, name)),
    )
}
