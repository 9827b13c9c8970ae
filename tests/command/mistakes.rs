//! Each file in `tests/mistakes` gets the diagnostic that its first line describes:
//! `# error line 4: word`, where the word, if there is one, is in the message or the help.

use std::fs;

use crate::support::wend;

/// Each file's path from the root of the repository, and its text.
fn files() -> Vec<(String, String)> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mistakes")).unwrap();
    let named = |entry: fs::DirEntry| {
        let path = format!("tests/mistakes/{}", entry.file_name().display());
        (path, fs::read_to_string(entry.path()).unwrap())
    };
    let mut files: Vec<_> = folder.map(Result::unwrap).map(named).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

#[test]
fn each_gets_what_its_first_line_describes() {
    let mut missed = Vec::new();
    for (path, text) in files() {
        let first_line = text.lines().next().unwrap();
        let (place, word) = first_line.split_once(": ").unwrap_or((first_line, ""));
        let ran = wend(&format!("check {path} --json"));
        let is_described = |object: &serde_json::Value| {
            let text = |field: &str| object[field].as_str().unwrap_or_default();
            place == format!("# {} line {}", text("severity"), object["line"])
                && (text("message").contains(word) || text("help").contains(word))
        };
        let status = if place.contains("error") { 2 } else { 0 };
        if ran.status != status || !ran.objects().iter().any(is_described) {
            missed.push(format!("{path}: {first_line}\n{}{}", ran.out, ran.err));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn each_reads_as_it_was_reviewed() {
    for (path, _) in files() {
        let name = path
            .trim_start_matches("tests/mistakes/")
            .trim_end_matches(".puzzle");
        insta::with_settings!({snapshot_path => "snapshots/mistakes", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, wend(&format!("check {path}")).err);
        });
    }
}
