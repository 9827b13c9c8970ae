use std::sync::Arc;

use super::{Reader, ValueSpec};
use crate::lang::model::{Board, BoardOptions, Domain, Printer, Set, Type, Value};

/// The value that all of `text` is on a 2 by 2 board, or the text that an error points at.
fn read(ty: &Type, domain: &Domain, text: &str) -> Result<String, String> {
    let board = Arc::new(Board::new(2, 2, BoardOptions::default()));
    match Reader::new(text, 0..text.len(), Some(&board)).whole(ValueSpec { ty, domain }, None) {
        Ok(value) => Ok(Printer {
            board: Some(&board),
        }
        .quoted(&value, ty)),
        Err(error) => Err(text[error.bytes].to_owned()),
    }
}

#[track_caller]
fn assert_reads(ty: &Type, domain: &Domain, expected: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(read(ty, domain, text).as_deref(), Ok(expected), "{text:?}");
    }
}

fn tuple(parts: &[Type]) -> Type {
    Type::Tuple(parts.into())
}

fn grid_of(members: Set) -> Domain {
    let keys = Set::board(&Arc::new(Board::new(2, 2, BoardOptions::default())));
    Domain::Map {
        keys,
        value: Box::new(Domain::Members(members)),
    }
}

#[test]
fn a_literal_is_the_whole_value_or_its_first_element() {
    let pairs = Type::list(tuple(&[Type::Int, Type::Int]));
    let texts = [
        "(1,2) (3,-4)",
        "[[1, 2],\n [3, -4]]",
        "[1,2]\n[3,-4]",
        "1 2; 3 -4",
        "(1, 2), 3,-4",
        "\"1 2 3 -4\"",
    ];
    assert_reads(&pairs, &Domain::Any, "[(1, 2), (3, -4)]", &texts);
    let words = ["\"a b\" c;d", "[\"a b\", \"c;d\"]", "['a b', 'c;d']"];
    assert_reads(
        &Type::list(Type::text()),
        &Domain::Any,
        r#"["a b", "c;d"]"#,
        &words,
    );
    assert_reads(
        &Type::list(Type::text()),
        &Domain::Any,
        r#"["a b"]"#,
        &["\"a b\""],
    );
    assert_reads(
        &Type::map(Type::text(), Type::Bool),
        &Domain::Any,
        r#"{"a": true}"#,
        &["{\"a\": true}", "{a: 1}"],
    );
}

#[test]
fn an_inner_list_runs_to_the_end_of_its_line() {
    let lists = Type::list(Type::list(Type::Int));
    assert_reads(
        &lists,
        &Domain::Any,
        "[[], [1, 2], [3]]",
        &["[]\n1 2\n3", "[] [1, 2] [3]", "[[], [1, 2], [3]]"],
    );
    let rows = Type::list(tuple(&[Type::Int, Type::list(Type::Int)]));
    assert_reads(
        &rows,
        &Domain::Any,
        "[(1, [2, 3]), (4, []), (5, [6])]",
        &["1 2 3\n4\n5 6"],
    );
}

#[test]
fn separators_are_optional_among_digits_and_chars() {
    let digits = ["1.23", "1 0\n2 3", "1,_;23", "[[1,0],[2,3]]", "[1,0,2,3]"];
    let grid = Type::map(Type::Cell, Type::Int);
    assert_reads(
        &grid,
        &grid_of(Set::range(0, 9)),
        "{(0,0): 1, (0,1): 0, (1,0): 2, (1,1): 3}",
        &digits,
    );
    let picture = Type::map(Type::Cell, Type::Char);
    let chars = grid_of(" #(".chars().map(Value::Char).collect());
    assert_reads(
        &picture,
        &chars,
        "{(0,0): '(', (0,1): ' ', (1,0): ' ', (1,1): '#'}",
        &["(\n #", "\n(    \n\u{a0}#  \n", "(  #"],
    );
}

#[test]
fn an_error_points_at_what_is_wrong() {
    let ints = Type::list(Type::Int);
    for (ty, text, wrong) in [
        (&ints, "1 2.5", "2.5"),
        (&ints, "1 _", "_"),
        (&ints, "1 99999999999999999999", "99999999999999999999"),
        (&ints, "[1, x]", "x"),
        (&ints, "[1, 2] 3", "3"),
        (&ints, "[[1], [2]]", "[[1], [2]]"),
        (&ints, "[1 2]", "["),
        (&Type::Cell, "1 2", "1 2"),
        (&Type::Cell, "a1", "a1"),
        (&Type::Char, "ab", "ab"),
        (&Type::Bool, "2", "2"),
        (&Type::text(), "two words", "words"),
    ] {
        assert_eq!(
            read(ty, &Domain::Any, text),
            Err(wrong.to_owned()),
            "{text}"
        );
    }
}
