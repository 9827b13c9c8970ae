//! All that is built in, for the checker, the editor and the manual alike.

mod tables;

use std::iter::zip;
use std::sync::LazyLock;

use super::model::{BoardProperty, Op, ResultName};
use tables::TABLES;

pub enum BuiltIn {
    Keyword,
    TypeWord,
    /// What stands before `of` in a domain.
    Container,
    Function(Op),
    /// These three are functions that are no operations.
    Defined,
    Places,
    Splice,
    Value,
    BoardField(BoardProperty),
    /// Of a cell or an offset.
    Part,
    Result(ResultName),
}

/// A namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Keyword,
    Domain,
    Function,
    Value,
    Field,
    Result,
}

pub struct ReferenceEntry {
    pub name: &'static str,
    /// How it is written. A function's number of arguments is read from this.
    pub usage: &'static str,
    pub meaning: &'static BuiltIn,
    /// The other cells of its row, each with its heading.
    pub facts: Vec<(&'static str, &'static str)>,
}

impl BuiltIn {
    fn topic(&self) -> Topic {
        match self {
            Self::Keyword => Topic::Keyword,
            Self::TypeWord | Self::Container => Topic::Domain,
            Self::Function(_) | Self::Defined | Self::Places | Self::Splice => Topic::Function,
            Self::Value => Topic::Value,
            Self::BoardField(_) | Self::Part => Topic::Field,
            Self::Result(_) => Topic::Result,
        }
    }
}

static ENTRIES: LazyLock<Vec<ReferenceEntry>> = LazyLock::new(|| {
    let mut entries = Vec::new();
    for &(headings, rows) in TABLES {
        for &(first, meanings, others) in rows {
            for (usage, meaning) in zip(first.split('`').skip(1).step_by(2), meanings) {
                let word = usage.trim_start_matches('.');
                entries.push(ReferenceEntry {
                    name: word.split([' ', '(', '[']).next().unwrap_or(word),
                    usage,
                    meaning,
                    facts: zip(&headings[1..], others).map(|(a, b)| (*a, *b)).collect(),
                });
            }
        }
    }
    entries
});

impl Topic {
    pub fn entries(self) -> impl Iterator<Item = &'static ReferenceEntry> + Clone {
        ENTRIES.iter().filter(move |it| it.meaning.topic() == self)
    }

    pub fn names<'n>(self) -> impl Iterator<Item = &'n str> + Clone {
        self.entries().map(|it| it.name)
    }

    pub fn find(self, name: &str) -> Option<&'static ReferenceEntry> {
        self.entries().find(|it| it.name == name)
    }

    pub fn meaning(self, name: &str) -> Option<&'static BuiltIn> {
        self.find(name).map(|it| it.meaning)
    }
}

pub fn type_words<'n>() -> impl Iterator<Item = &'n str> + Clone {
    let entries = Topic::Domain.entries();
    entries.filter_map(|it| matches!(it.meaning, BuiltIn::TypeWord).then_some(it.name))
}

#[test]
fn the_manual_has_these_tables() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/language.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let line = |cells: &[&str]| {
        format!("| {} |", cells.join("\t").replace('|', "\\|")).replace('\t', " | ")
    };
    let mut paragraphs = Vec::from_iter(manual.split("\n\n").map(String::from));
    let mut rest = paragraphs.iter_mut();
    for &(headings, rows) in TABLES {
        let mut lines = vec![line(headings), "|---".repeat(headings.len()) + "|"];
        lines.extend(rows.iter().map(|it| line(&[&[it.0], it.2].concat())));
        let table = rest.find(|it| it.starts_with(&lines[0])).expect(&lines[0]);
        table.replace_range(..table.trim_end().len(), &lines.join("\n"));
    }
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => std::fs::write(path, paragraphs.join("\n\n")).unwrap(),
        None => zip(manual.split("\n\n"), paragraphs).for_each(|(a, b)| assert_eq!(a, b)),
    }
}
