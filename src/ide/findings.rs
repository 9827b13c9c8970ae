//! A diagnostic in the words that an editor shows beside the text.

use crate::lang::diagnostic::{Diagnostic, Fix};
use crate::render::words::brief;

/// With its main label, its notes and its help, a line for each.
pub fn full_message(diagnostic: &Diagnostic) -> String {
    let main_label = (diagnostic.labels.first()).filter(|it| !["", "here"].contains(&&*it.text));
    let notes = diagnostic.notes.iter();
    let lines = std::iter::once(diagnostic.message.clone())
        .chain(main_label.map(|label| format!("here: {}", label.text)))
        .chain(notes.map(|note| format!("note: {}", note.trim_end())))
        .chain(diagnostic.help.iter().map(|help| format!("help: {help}")));
    Vec::from_iter(lines).join("\n")
}

/// `text` is that of the file which the fix is in.
pub fn fix_title(fix: &Fix, text: &str) -> String {
    const LONGEST: usize = 40;
    let [old, new] = [&text[fix.span.bytes()], &fix.replacement].map(|it| brief(it, LONGEST));
    match (old.is_empty(), new.is_empty()) {
        (true, _) => format!("Insert `{new}`"),
        (_, true) => format!("Remove `{old}`"),
        _ => format!("Replace `{old}` with `{new}`"),
    }
}
