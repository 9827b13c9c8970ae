//! A puzzle with its data and settings, as the playground keeps it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use crate::driver::{FileSource, Job, Loader, Only, Patience, SetValue, codes};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::syntax::FindUsed;
use crate::render::{Theme, draw_diagnostic};
use crate::solve::Settings;

/// What messages call the two texts.
pub const PUZZLE: &str = "puzzle";
const DATA: &str = "data";

pub const THEME: Theme = Theme {
    colour: true,
    columns: 80,
};

/// A text that is blank is not given.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Project {
    pub puzzle: String,
    /// Those that it may `use`, by their names without folders.
    files: BTreeMap<String, String>,
    data: String,
    counted: bool,
    only: String,
    case: String,
    params: BTreeMap<String, String>,
    goal: String,
    print: String,
    max_seconds: Option<u64>,
    max_moves: Option<u64>,
    max_megabytes: Option<u64>,
}

impl Project {
    pub fn file(&self) -> FileSource {
        given(PUZZLE, &self.puzzle)
    }

    pub fn job(&self, loader: &mut Loader) -> Option<Job> {
        let input = unless_blank(&self.data).map(|_| given(DATA, &self.data));
        let only = unless_blank(&self.only)
            .map(|it| Only::parse(&it))
            .transpose();
        let only =
            only.map_err(|it| Diagnostic::error(codes::NO_INSTANCE, format!("`--only`: {it}")));
        let setting = |(name, text): (&String, &String)| {
            let (label, text) = (format!("--set {name}"), unless_blank(text)?);
            Some((name.clone(), SetValue::Typed { label, text }))
        };
        Some(Job {
            case: Some(self.case.clone()).filter(|it| !it.is_empty()),
            counted: self.counted && input.is_some(),
            input,
            only: Vec::from_iter(loader.note(only)?),
            sets: self.params.iter().filter_map(setting).collect(),
            goal: unless_blank(&self.goal),
            print: unless_blank(&self.print),
            find_used: Some(self.finder()),
            ..Job::new(self.file())
        })
    }

    pub fn settings(&self) -> Settings {
        Settings {
            max_time: self.max_seconds.map(Duration::from_secs),
            max_moves: self.max_moves,
            max_memory: self.max_megabytes.map(|it| it.saturating_mul(1 << 20)),
            ..Settings::default()
        }
    }

    pub fn finder(&self) -> FindUsed {
        let files = self.files.clone();
        Arc::new(move |sources: &mut Sources, _, path: &str| {
            let name = without_folders(path);
            let Some(text) = files.get(name) else {
                let message = format!("there is no file `{name}` here");
                let help = "drop it on the page, or add it under Setup";
                return Err(Diagnostic::error(codes::UNREADABLE_FILE, message).with_help(help));
            };
            let known = sources.find(|it| it.name == name);
            Ok(known.unwrap_or_else(|| sources.add_normalized(name, text)))
        })
    }
}

pub fn patience(settings: &Settings) -> Patience {
    Patience {
        max_time: settings.max_time,
        ..Patience::default()
    }
}

/// As the terminal shows them.
pub fn drawn<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    sources: &Sources,
) -> String {
    let each = diagnostics
        .into_iter()
        .map(|it| draw_diagnostic(it, sources, THEME));
    Vec::from_iter(each).join("\n")
}

pub fn without_folders(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn given(name: &str, text: &str) -> FileSource {
    FileSource::Given {
        name: name.into(),
        bytes: text.as_bytes().into(),
    }
}

pub fn unless_blank(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| text.into())
}
