//! The documentation of what is built in, read from the tables of the manual itself.

use std::sync::LazyLock;

use crate::lang::check::TYPE_WORDS;
use crate::lang::syntax::{DECLARATION_WORDS, FORMAT_WORDS, LINKING_WORDS, STATEMENT_WORDS};

const MANUAL: &str = include_str!("../../docs/language.md");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Keyword,
    Domain,
    Function,
    Value,
    Field,
    Result,
}

/// The tables that are read, by the heading of their first column.
const TABLES: [(&str, Topic); 9] = [
    ("Declaration", Topic::Keyword),
    ("Statement", Topic::Keyword),
    ("Line", Topic::Keyword),
    ("Option", Topic::Keyword),
    ("Domain", Topic::Domain),
    ("Function", Topic::Function),
    ("Name", Topic::Value),
    ("Field", Topic::Field),
    ("Result", Topic::Result),
];

/// One piece of code in a first column.
pub struct ReferenceEntry {
    pub topic: Topic,
    /// The first word of `usage`.
    pub name: &'static str,
    pub usage: &'static str,
    /// The rest of the row, as Markdown.
    pub description: String,
}

pub fn entries(topic: Topic) -> impl Iterator<Item = &'static ReferenceEntry> {
    static ENTRIES: LazyLock<Vec<ReferenceEntry>> =
        LazyLock::new(|| MANUAL.split("\n\n").flat_map(entries_of).collect());
    ENTRIES.iter().filter(move |entry| entry.topic == topic)
}

pub fn find(topic: Topic, name: &str) -> Option<&'static ReferenceEntry> {
    entries(topic).find(|entry| entry.name == name)
}

fn entries_of(paragraph: &'static str) -> Vec<ReferenceEntry> {
    let cells = |row: &'static str| row.trim_matches(['|', ' ', '\r']).split(" | ");
    let mut rows = paragraph.lines();
    let headings: Vec<_> = rows.next().map(cells).into_iter().flatten().collect();
    let Some(&(_, topic)) = TABLES.iter().find(|it| headings.first() == Some(&it.0)) else {
        return Vec::new();
    };
    let mut entries = Vec::new();
    for row in rows.skip(1) {
        let facts = std::iter::zip(&headings, cells(row)).skip(1);
        let facts: Vec<_> = facts
            .map(|(heading, it)| format!("**{heading}:** {it}"))
            .collect();
        let description = without_links(&facts.join("\n\n")).replace("\\|", "|");
        let usages = cells(row)
            .take(1)
            .flat_map(|it| it.split('`').skip(1).step_by(2));
        entries.extend(usages.map(|usage| ReferenceEntry {
            topic,
            name: first_word(usage.trim_start_matches('.')),
            usage,
            description: description.clone(),
        }));
    }
    entries.retain(ReferenceEntry::is_about_its_name);
    entries
}

impl ReferenceEntry {
    /// As `place = value` and `K -> D` are not.
    fn is_about_its_name(&self) -> bool {
        let words = match self.topic {
            Topic::Keyword => &[
                DECLARATION_WORDS,
                STATEMENT_WORDS,
                FORMAT_WORDS,
                LINKING_WORDS,
                &["expect"],
            ][..],
            Topic::Domain => &[&TYPE_WORDS, &["list", "set", "grid"][..]],
            _ => return true,
        };
        words.iter().any(|list| list.contains(&self.name))
    }
}

fn first_word(code: &str) -> &str {
    let end = code.find(|it: char| !it.is_ascii_lowercase() && it != '_');
    &code[..end.unwrap_or(code.len())]
}

/// `[words](page)` becomes `words`, since an editor has no such page.
fn without_links(markdown: &str) -> String {
    let (mut plain, mut rest) = (String::new(), markdown);
    while let Some((before, after)) = rest.split_once("](")
        && let Some((outside, words)) = before.rsplit_once('[')
        && let Some((_, after)) = after.split_once(')')
    {
        plain.extend([outside, words]);
        rest = after;
    }
    plain + rest
}
