use super::ast::{DeclarationKind, Expr, ExprKind};
use super::*;
use crate::lang::diagnostic::Sources;

fn on_big_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn expression(text: &str) -> Expr {
    parse_expression(&Sources::default().add("test", text)).unwrap()
}

/// The expression with brackets around every operation.
fn grouped(text: &str) -> String {
    let whole = expression(text);
    let (mut marks, mut waiting) = (Vec::new(), vec![&whole]);
    while let Some(expr) = waiting.pop() {
        expr.for_each_child(&mut |child| waiting.push(child));
        if !matches!(
            expr.kind,
            ExprKind::Name(_) | ExprKind::Int(_) | ExprKind::Parenthesized(_)
        ) {
            marks.extend([(expr.span.start, '<'), (expr.span.end, '>')]);
        }
    }
    marks.sort_unstable();
    let mut text = text.to_owned();
    for (at, mark) in marks.into_iter().rev() {
        text.insert(at as usize, if mark == '<' { '⟨' } else { '⟩' });
    }
    text
}

/// The line, code, message and help of each mistake.
fn mistakes(text: &str) -> Vec<String> {
    let source = Sources::default().add("test", text);
    let describe = |mistake: Diagnostic| {
        let line = mistake
            .span()
            .map_or(0, |span| source.position(span.start).0);
        format!(
            "{line} {}: {}; {}",
            mistake.code.0,
            mistake.message,
            mistake.help.as_deref().unwrap_or("")
        )
    };
    on_big_stack(|| parse_file(&source).1)
        .into_iter()
        .map(describe)
        .collect()
}

#[test]
fn operators_group_by_precedence() {
    for expected in [
        "⟨⟨a - b⟩ - ⟨c * d⟩⟩",
        "⟨⟨⟨not ⟨a == b⟩⟩ and c⟩ or d⟩",
        "⟨0 <= x < ⟨n + 1⟩⟩",
        "⟨(⟨a < b⟩) == c⟩",
        "⟨⟨-⟨a[1]⟩⟩ % 3⟩",
        "⟨⟨⟨x[1]⟩ ?? ⟨8 | ⟨1..⟨a << 2⟩⟩⟩⟩ not in s⟩",
        "⟨1 + ⟨if a then b else ⟨c + d⟩⟩⟩",
        "(⟨a -> ⟨⟨list of ⟨set of b⟩⟩ -> c⟩⟩)",
        "⟨sum(⟨x for x in xs if p⟩ )⟩",
        "⟨a # why\n  + b⟩  # comment",
    ] {
        assert_eq!(grouped(&expected.replace(['⟨', '⟩'], "")), expected);
    }
}

#[test]
fn the_least_int_can_be_written() {
    assert!(matches!(
        expression("-9_223_372_036_854_775_808").kind,
        ExprKind::Int(i64::MIN)
    ));
}

#[test]
fn pictures_read_alike_however_they_were_saved() {
    for text in [
        "\"\"\"\n   a\n  b c\n\"\"\"",
        "\"\"\" \r\n   a  \r\n  b c\t\r\n  \"\"\"",
        "\"\"\"\n\t a\n\tb\u{a0}c\n\"\"\"",
        "\"\"\"\n\u{a0}  a\n \u{a0}b c\"\"\"",
    ] {
        let ExprKind::Picture(rows) = expression(text).kind else {
            panic!()
        };
        assert_eq!(
            rows.iter().map(|row| &row.text).collect::<Vec<_>>(),
            [" a", "b c"],
            "{text:?}"
        );
    }
}

#[test]
fn spans_leave_out_spaces_and_comments() {
    let lines = [
        "goal x == \"a\"",
        "move m { x = 1 }",
        "board 3 by 3",
        "never a for a in b",
        "input a, b[2]",
    ];
    let source = Sources::default().add("test", lines.join("  # note\n"));
    let (file, _) = parse_file(&source);
    let texts: Vec<_> = file
        .declarations
        .iter()
        .map(|line| &source.text[line.span.bytes()])
        .collect();
    assert_eq!(texts, lines);
}

#[test]
fn habits_get_one_message_that_says_what_to_write() {
    for (text, expected) in [
        ("goal x = 5", "write `==`"),
        ("goal a && b || c", "write `and`"),
        ("goal !a", "write `not`"),
        ("// note", "write `#`"),
        ("const a = 7 // 2", "already rounds down"),
        ("const a = 2 ** 3", "pow("),
        ("const a = b ? 1 : 2", "if condition then"),
        ("const a = 1 if b else 2", "condition comes first"),
        ("const a = xs[1:2]", "xs[a ..< b]"),
        ("const a = xs[:2]", "xs[a ..< b]"),
        ("const a = 0x10", "write `16`"),
        ("const a = 'abc'", "\"abc\""),
        ("const a = \"{\"", "`{{`"),
        ("const a = [\n  1\n  2,\n]", "3 syntax: expected `,` or `]`"),
        ("const a = 1 +\nconst b = 2", "1 syntax: expected a value"),
        ("const a = [1, 2\nconst b = 2", "1 unclosed"),
        (
            "def f(x):\n  if x:\n    return 1\n  return 2\ngoal true",
            "def f(x) = value",
        ),
        ("def f(x: int) = x", "no type"),
        ("state x in 0..5 = 0", "write `:`"),
        ("move m { require a, \"why\" }", "because"),
        ("move m { (a, b) = (1, 2) }", "a, b = 1, 2"),
        ("move m { x = 1 }}", "closes nothing"),
        ("size = 3", "const size"),
        ("stat x = 3", "write `state`"),
        ("state x：0..5 = 0", "write `:`"),
        ("puzzle “a”", "write `\"`"),
        (
            "state match = 1\nmove m { match -= 1 }\ngoal match == 0",
            "reserved",
        ),
        ("move m { x++ }", "+= 1"),
        ("move m { x == 1 }", "write `=`"),
        ("move m { if x = 1 { y = 1 } }", "write `==`"),
        (
            "move m {\n if a { b = 1 }\n elif c { b = 2 }\n else { b = 3 }\n}",
            "3 unknown-keyword",
        ),
        ("move m { for (i = 0; i < 3; i++) { x += 1 } }", "for i in"),
        (
            "move m { if a { b = 1 } elif c { b = 2 } }",
            "write `else if`",
        ),
        ("move m { let a, b = 1, 2 }", "let (a, b) = (1, 2)"),
        ("move m { let (a, b) = 1, 2 }", "let (a, b) = (1, 2)"),
        ("def f(x) = match x { a => 1 }", "no `match`"),
        ("move m { var y = 1 }", "write `let`"),
        ("move m { xs.append(1) }", "xs += [1]"),
        ("move m { swap(a, b) }", "swap a, b"),
        ("move m {\n  x = 1\ngoal x == 1", "1 unclosed"),
        ("move m(d: orthogonal) { x = 1 }", "write `in`"),
        ("case \"a\" { expects moves == 1 }", "write `expect`"),
    ] {
        let found = mistakes(text);
        assert!(
            found.len() == 1 && found[0].contains(expected),
            "{text}: {found:#?}"
        );
    }
}

#[test]
fn independent_mistakes_are_all_reported() {
    let found = mistakes("const a = (1\nmove m(k) {\n  x++\n  y = 1\n  require !y\n}\ngoal x = 1");
    let lines: Vec<_> = found.iter().map(|mistake| &mistake[..1]).collect();
    assert_eq!(lines, ["1", "2", "3", "5", "7"]);
}

#[test]
fn a_broken_declaration_keeps_its_names() {
    let (file, _) = parse_file(&Sources::default().add("test", "enum E { a，b }"));
    let DeclarationKind::Broken(words) = &file.declarations[0].kind else {
        panic!()
    };
    assert_eq!(
        words.iter().map(|word| &word.text).collect::<Vec<_>>(),
        ["enum", "E", "a", "b"]
    );
}

#[test]
fn deep_trees_are_refused() {
    for (head, piece, times) in [
        ("goal ", "(", 100_000),
        ("goal ", "[{", 300_000),
        ("goal ", "1 + ", 2000),
        ("goal ", "not ", 2000),
        ("goal ", "if a then b else ", 2000),
        ("goal x", "[0]", 2000),
        ("move m { ", "if a { } else ", 2000),
        ("move m { ", "if a { ", 2000),
    ] {
        let tail = if piece.ends_with("} else ") {
            "{ } }"
        } else if piece == "[0]" {
            ""
        } else {
            "x"
        };
        let found = mistakes(&format!("{head}{}{tail}", piece.repeat(times)));
        assert!(
            found
                .iter()
                .any(|mistake| mistake.contains("nested-too-deeply")),
            "{piece}: {found:?}"
        );
    }
}

#[test]
fn a_huge_file_is_refused() {
    assert!(mistakes(&" ".repeat(MAX_FILE_BYTES + 1))[0].contains("file-too-large"));
}

#[test]
fn any_mix_of_tokens_is_parsed_to_the_end() {
    let tokens: Vec<_> = "move|def|goal|case|state|x|if|else|for|in|1|=|+|,|:|;|\n|\n|(|)|[|]|{|}|\"|'|\"\"\"|#|\\|狼|，|.".split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let words: Vec<_> = (0..random.usize(1..20))
            .map(|_| tokens[random.usize(..tokens.len())])
            .collect();
        let source =
            Sources::default().add("test", words.join(if random.bool() { " " } else { "" }));
        for mistake in parse_file(&source)
            .1
            .into_iter()
            .chain(parse_expression(&source).err())
        {
            assert_ne!(mistake.code, codes::NESTED_TOO_DEEPLY, "{:?}", source.text);
            assert!(
                source.text.get(mistake.span().unwrap().bytes()).is_some(),
                "{:?}",
                source.text
            );
        }
    }
}

#[test]
fn a_data_literal_ends_at_its_bracket() {
    let literal = parse_literal("[[1,-2],\n \"a{b\"] [3]", 0).unwrap();
    assert_eq!(literal.bytes, 0..16);
    assert!(
        matches!(&literal.kind, LiteralKind::List(items) if items[1].kind == LiteralKind::Quoted("a{b".into()))
    );
    assert_eq!(parse_literal("[1, 2", 0), Err(LiteralError::Malformed));
    assert_eq!(
        on_big_stack(|| parse_literal(&"[".repeat(1_000_000), 0)),
        Err(LiteralError::TooDeep)
    );
}
