//! The puzzles, and the files with one mistake each.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Trial, codes};

/// The name and text of each puzzle in a folder.
fn puzzles_in(folder: &str) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "puzzle"));
    paths
        .map(|path| {
            (
                path.display().to_string(),
                std::fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

#[test]
fn the_gallery_has_no_findings_and_the_semantics_no_errors() {
    let mut wrong = Vec::new();
    for (folder, may_warn) in [("puzzles", false), ("tests/semantics", true)] {
        for (name, text) in puzzles_in(folder) {
            for text in [
                text.clone(),
                text.replace('\n', " \u{a0}\t\r\n").replace("  ", "\u{a0} "),
            ] {
                let mut trial = Trial::default();
                let findings = trial
                    .findings(&text)
                    .into_iter()
                    .filter(|it| it.is_error() || !may_warn);
                wrong.extend(findings.map(|it| format!("{name}:{}", trial.describe(&it))));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The mistakes that only a search shows are tested with `wend check`.
#[test]
fn each_mistake_gives_what_its_first_line_says() {
    let (mut wrong, mut seen) = (Vec::new(), BTreeSet::new());
    for (name, text) in puzzles_in("tests/mistakes") {
        let heading = text.lines().next().unwrap();
        let (place, word) = heading.split_once(": ").unwrap_or((heading, ""));
        let mut trial = Trial::default();
        let findings = trial.findings(&text);
        let Some(finding) = findings
            .iter()
            .find(|it| it.is_error())
            .or(findings.first())
        else {
            continue;
        };
        if !finding.is_error() && place.contains("error") {
            continue;
        }
        seen.insert(finding.code);
        let severity = if finding.is_error() {
            "error"
        } else {
            "warning"
        };
        let found = format!(
            "# {severity} line {}",
            trial.sources.line(finding.span().unwrap())
        );
        let says = finding.message.contains(word)
            || finding
                .help
                .as_ref()
                .is_some_and(|help| help.contains(word));
        if found != place
            || !says
            || findings
                .iter()
                .filter(|it| it.severity == finding.severity)
                .count()
                > 1
        {
            wrong.push(format!(
                "{name}: {:#?}",
                findings
                    .iter()
                    .map(|it| trial.describe(it))
                    .collect::<Vec<_>>()
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));

    let needs_more_than_a_small_file = [
        "file-too-large",
        "data-too-large",
        "encoding",
        "leading-count",
        "stopped",
    ];
    let all = [
        crate::lang::syntax::codes::ALL,
        codes::ALL,
        crate::lang::data::codes::ALL,
    ]
    .concat();
    let unseen: Vec<_> = all
        .iter()
        .filter(|code| !seen.contains(code) && !needs_more_than_a_small_file.contains(&code.0))
        .collect();
    assert!(unseen.is_empty(), "no file shows {unseen:?}");
}
