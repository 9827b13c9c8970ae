//! The flags that several commands share. The comments here are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;
use strum::VariantNames;

use super::amounts;
use super::console::Console;
use super::machine::Machine;
use super::total::TotalKind;
use crate::driver::{FileSource, Job, Only, SetValue};
use crate::search::{Shortcut, Shortcuts};
use crate::solve::{Algorithm, EngineChoice, Settings, Trust};

#[derive(Args)]
#[command(next_help_heading = "Choosing the instance")]
pub struct InstanceFlags {
    /// Start from this case's settings
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// Read one instance for each round of the puzzle's `input`; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The data starts with the number of instances
    #[arg(long, requires = "input")]
    pub counted: bool,
    /// Keep to these instances of the data: a number from 1, a range such as `3..9`, or a title
    #[arg(long, value_name = "WHICH", requires = "input", value_parser = Only::parse)]
    pub only: Vec<Only>,
    /// The encoding of the data files, or of the puzzle if there are none [default: UTF-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Set one param, over the case and the data; `name=@file` reads the value from a file
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Use this goal instead of the file's
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub goal: Option<String>,
    /// Start from where these moves lead, such as "R U2 F'"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub after: Option<String>,
}

impl InstanceFlags {
    pub fn job(&self, puzzle: &Path) -> Job {
        let setting = |(name, text): &(String, String)| {
            let typed = || SetValue::Typed {
                label: format!("--set {name}"),
                text: text.clone(),
            };
            let file = file_of_setting(text).map(|path| SetValue::File(path.into()));
            (name.clone(), file.unwrap_or_else(typed))
        };
        Job {
            case: self.case.clone(),
            input: self.input.as_deref().map(FileSource::named),
            counted: self.counted,
            only: self.only.clone(),
            encoding: self.encoding,
            sets: self.set.iter().map(setting).collect(),
            goal: self.goal.clone(),
            after: self.after.clone(),
            ..Job::new(FileSource::Path(puzzle.into()))
        }
    }

    pub fn data_files(&self) -> impl Iterator<Item = &Path> {
        let settings = self
            .set
            .iter()
            .filter_map(|(_, value)| file_of_setting(value));
        settings.chain(self.input.as_deref())
    }
}

/// The file that the value of `--set name=@file` names.
fn file_of_setting(value: &str) -> Option<&Path> {
    value
        .strip_prefix('@')
        .filter(|it| !it.is_empty())
        .map(Path::new)
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Print only this value, such as `moves`, `path`, `shown`, `solutions`, `layers` or `distances`
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub print: Option<String>,
    /// What `--print` prints without a solution, in place of `-1` or `No solution`
    #[arg(
        long = "else",
        value_name = "TEXT",
        requires = "print",
        allow_hyphen_values = true
    )]
    pub otherwise: Option<String>,
    /// Print one int for all the instances, in place of one for each
    #[arg(long, value_name = "HOW", requires = "print")]
    pub total: Option<TotalKind>,
    /// Print one JSON object a line for each instance
    #[arg(long, conflicts_with = "print")]
    pub json: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub struct SearchFlags {
    /// One that does not fit the puzzle is refused
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = by_name::<Algorithm>())]
    algorithm: Algorithm,
    /// What runs the moves; never changes an answer
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = by_name::<EngineChoice>())]
    engine: EngineChoice,
    /// Never changes an answer [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Stop after meeting this many states, such as 5000 or 10M
    #[arg(long, value_name = "N", value_parser = amounts::count)]
    max_states: Option<u64>,
    /// Go no further than this many moves from the start
    #[arg(long, value_name = "N", value_parser = amounts::count)]
    max_moves: Option<u64>,
    /// Stop each instance after this long, such as 500ms, 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = amounts::time)]
    pub max_time: Option<Duration>,
    /// Stop rather than use more, such as 500M or 2G [default: most of what is available]
    #[arg(long, value_name = "SIZE", value_parser = amounts::bytes)]
    max_memory: Option<u64>,
    /// Turn shortcuts off; never changes an answer
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = by_name::<Shortcut>())]
    without: Vec<Shortcut>,
    /// Take an `unordered` or an `estimate` at its word where it is not proved; the result says so
    #[arg(long)]
    trust: bool,
    /// Say on standard error how the search was made, and what it took
    #[arg(long)]
    pub stats: bool,
}

fn by_name<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

impl SearchFlags {
    pub fn machine<'a>(&self, console: &'a Console) -> Machine<'a> {
        Machine::new(console, self.max_time, self.max_memory)
    }

    pub fn settings(&self) -> Settings {
        Settings {
            algorithm: self.algorithm,
            engine: self.engine,
            threads: self.threads.map(NonZeroUsize::get),
            max_states: self.max_states,
            max_moves: self.max_moves,
            max_time: self.max_time,
            max_memory: self.max_memory,
            trust: if self.trust {
                Trust::Everything
            } else {
                Trust::Nothing
            },
            is_anytime: false,
            shortcuts: !Shortcuts::from_iter(self.without.iter().copied()),
        }
    }
}

pub fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or(
        "expected a label such as `utf-8`, `utf-16le`, `windows-1252`, `gb18030` or `shift_jis`",
    )
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => Err("expected `name=value` or `name=@file`"),
    }
}

/// The first of the flags that is given.
pub fn first_given<const N: usize>(flags: [(&'static str, bool); N]) -> Option<&'static str> {
    flags.into_iter().find(|it| it.1).map(|it| it.0)
}
