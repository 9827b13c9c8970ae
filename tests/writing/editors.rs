//! Holds the lists of words that editors colour and complete to the grammar and the manual.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::read_in_repository;

type Words = BTreeSet<String>;

/// The runs of two or more small letters, but for a letter that follows a backslash.
fn words(text: &str) -> Words {
    let text = text.replace(r"\b", " ").replace(r"\ze", " ");
    let runs = text.split(|it: char| !it.is_ascii_alphabetic() && it != '_');
    let is_word = |run: &&str| run.len() > 1 && !run.contains(char::is_uppercase);
    runs.filter(is_word).map(str::to_owned).collect()
}

fn quoted(text: &str) -> Words {
    let code = text.lines().filter(|line| !line.starts_with("//"));
    let pieces = code.flat_map(|line| line.split('"').skip(1).step_by(2));
    pieces
        .filter(|it| words(it).contains(*it))
        .map(str::to_owned)
        .collect()
}

/// `match` is reserved, but means nothing.
fn keywords() -> Words {
    let grammar = read_in_repository("grammar/wend.pest").replace(r#"\""#, "");
    let keywords = &quoted(&grammar) - &words("match");
    assert!(keywords.len() > 40, "{keywords:?}");
    keywords
}

fn functions() -> Words {
    let manual = read_in_repository("docs/language.md");
    let tables = manual
        .split("\n\n")
        .filter(|it| it.starts_with("| Function |"));
    let usages = tables
        .flat_map(str::lines)
        .filter_map(|row| row.split(" | ").next());
    let names = usages.flat_map(|it| it.split('`').filter_map(|code| code.split_once('(')));
    names.map(|(name, _)| name.into()).collect()
}

#[test]
fn the_language_server_has_each_keyword() {
    let listed = quoted(&read_in_repository("src/lang/syntax/keywords.rs"));
    assert_eq!(&listed | &words("expect"), keywords());
}

#[test]
fn vim_has_each_keyword_and_function() {
    let syntax = read_in_repository("editors/vim/syntax/wend.vim");
    let of_groups = |groups: &[&str]| -> Words {
        let rules = syntax.lines().filter(|line| line.starts_with("syntax "));
        let after_group = |rule| {
            groups
                .iter()
                .find_map(|it| str::split_once(rule, &format!(" wend{it} ")))
        };
        rules
            .filter_map(after_group)
            .flat_map(|(_, rest)| words(rest))
            .collect()
    };
    let groups = [
        "Control",
        "Operator",
        "Boolean",
        "Link",
        "Declaration",
        "Statement",
    ];
    assert_eq!(of_groups(&groups), keywords());
    assert_eq!(of_groups(&["Function"]), functions());
}

#[test]
fn vs_code_has_each_keyword_and_function() {
    let grammar = read_in_repository("editors/vscode/wend.tmLanguage.json");
    let grammar: Value = serde_json::from_str(&grammar).unwrap();
    let of_scopes = |scopes: &[&str]| -> Words {
        let rules = grammar["repository"]["code"]["patterns"]
            .as_array()
            .unwrap()
            .iter();
        let is_wanted = |rule: &&Value| {
            let name = rule["name"]
                .as_str()
                .or(rule["captures"]["1"]["name"].as_str());
            scopes.iter().any(|scope| name.unwrap().starts_with(scope))
        };
        rules
            .filter(is_wanted)
            .flat_map(|rule| words(rule["match"].as_str().unwrap()))
            .collect()
    };
    assert_eq!(
        of_scopes(&["keyword", "storage", "constant.language"]),
        keywords()
    );
    assert_eq!(of_scopes(&["support.function"]), functions());
}
