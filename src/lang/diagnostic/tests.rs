//! Holds the manual's list of codes to the program's.

use std::collections::BTreeSet;
use std::path::Path;

use super::Code;
use crate::compile::layout;
use crate::lang::{check, data, eval, syntax};
use crate::{cli, driver, inspect, solve};

const PAGE: &str = include_str!("../../../docs/diagnostics.md");

const CODES: &[&[Code]] = &[
    check::codes::ALL,
    cli::codes::ALL,
    data::codes::ALL,
    driver::codes::ALL,
    eval::codes::ALL,
    inspect::codes::ALL,
    layout::codes::ALL,
    solve::codes::ALL,
    syntax::codes::ALL,
];

#[test]
fn the_manual_has_each_code_with_an_example() {
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let names = files
        .into_iter()
        .map(|it| it.unwrap().file_name().to_owned());
    let with_codes = names.filter(|name| name == "codes.rs").count();
    assert_eq!(with_codes, CODES.len(), "a module is missing from `CODES`");

    let mut undescribed: BTreeSet<&str> = CODES.concat().iter().map(|code| code.0).collect();
    for section in PAGE.split("\n### `").skip(1) {
        let (code, text) = section.split_once('`').unwrap();
        assert!(
            undescribed.remove(code),
            "`{code}` is no code, or is listed twice"
        );
        let has_example = text.contains("```wend mistake") || text.contains("```console");
        assert!(
            has_example || code == solve::codes::INTERNAL_ERROR.0,
            "`{code}` has no example"
        );
    }
    assert!(undescribed.is_empty(), "not in the manual: {undescribed:?}");
}
