//! The puzzles that come with Wend.

use super::codes;
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::model::{Printer, Type, Value};
use crate::lang::syntax::ast::DeclarationKind;
use crate::lang::syntax::{nearest, parse_file};
use crate::render::clean;

/// The name and text of each puzzle, as `build.rs` lists them.
pub const GALLERY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));
const STARTER: &str = include_str!("starter.puzzle");

pub fn title(text: &str) -> Option<String> {
    let (file, _) = parse_file(&Sources::default().add("", text));
    file.declarations.into_iter().find_map(|it| match it.kind {
        DeclarationKind::Puzzle(title) => Some(title.text),
        _ => None,
    })
}

pub fn example(name: &str) -> Result<&'static str, Diagnostic> {
    let name = name.strip_suffix(".puzzle").unwrap_or(name);
    let names = || GALLERY.iter().map(|&(name, _)| name);
    let found = GALLERY.iter().find(|(it, _)| *it == name);
    found.map(|&(_, text)| text).ok_or_else(|| {
        let near = nearest(name, names()).or_else(|| names().find(|it| it.contains(name)));
        let guess = near.map_or_else(String::new, |near| format!("did you mean `{near}`? "));
        Diagnostic::error(
            codes::UNKNOWN_EXAMPLE,
            format!("there is no example `{name}`"),
        )
        .with_help(format!("{guess}`wend examples` lists them"))
    })
}

pub fn starter(title: &str) -> String {
    let title = Value::text(&clean(title).replace('{', "{{").replace('}', "}}"));
    let quoted = Printer { board: None }.quoted(&title, &Type::text());
    STARTER.replacen("\"Starter\"", &quoted, 1)
}
