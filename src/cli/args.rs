//! The commands and their flags. The comments here are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use encoding_rs::Encoding;

use super::amounts;
use super::analyze::AnalyzeArgs;
use super::console::Console;
use super::large::LargeFlags;
use super::machine::Machine;
use super::only::Only;
use super::play::PlayArgs;
use super::teaching::TeachingFlags;
use super::views::{ExploreViews, SolveViews};
use super::watch::WatchFlag;
use crate::solve::engine::{Optimisations, Shortcuts};
use crate::solve::{Algorithm, EngineChoice, Settings, Trust};

const EXIT_STATUSES: &str = "\
Exit status:
  0  done
  1  the answer is no: unsolvable, a failed `expect`, or moves that do not solve
  2  a mistake in the puzzle, the data or the command
  3  a limit came first, and nothing is claimed";

/// Solves, explores and checks puzzles written in the Wend language.
#[derive(Parser)]
#[command(name = "wend", version, after_help = EXIT_STATUSES, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print an optimal solution
    Solve(SolveArgs),
    /// Visit the whole reachable space, by move count and on through goals
    Explore(ExploreArgs),
    /// Find mistakes without solving
    Check(CheckArgs),
    /// Run the `expect` lines of puzzles
    Test(TestArgs),
    /// Print a value: a constant, a param as it was read, or something of the start state
    Eval(EvalArgs),
    /// Judge a sequence of moves, and compare it with the best
    Verify(VerifyArgs),
    /// Report on dead ends, the hardest starts, and which moves and constraints matter
    Analyze(AnalyzeArgs),
    /// Play in the terminal, with undo and hints
    Play(PlayArgs),
    /// Write a new puzzle to start from
    New(super::gallery::NewArgs),
    /// List the puzzles that come with Wend, or print one
    Examples(super::gallery::ExamplesArgs),
    /// Lay puzzles out in the one style
    Fmt(super::fmt::FmtArgs),
    /// Serve an editor, by the Language Server Protocol
    Lsp(super::lsp::LspArgs),
    /// Print a script that lets a shell complete commands and flags
    Completions(super::help::CompletionsArgs),
    /// Print the manual page, for `man`
    Man,
}

#[derive(Args)]
pub struct SolveArgs {
    /// The puzzle
    pub file: PathBuf,
    /// List the optimal solutions
    #[arg(long)]
    pub all: bool,
    /// Count the optimal solutions
    #[arg(long, conflicts_with = "print")]
    pub count: bool,
    /// Show which lines stopped each move and how often, as is done where there is no solution
    #[arg(long, conflicts_with_all = ["print", "json"])]
    pub explain: bool,
    #[command(flatten)]
    pub teaching: TeachingFlags,
    #[command(flatten)]
    pub watch: WatchFlag,
    #[command(flatten)]
    pub instance: InstanceFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub views: SolveViews,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub large: LargeFlags,
}

#[derive(Args)]
pub struct ExploreArgs {
    /// The puzzle
    pub file: PathBuf,
    #[command(flatten)]
    pub instance: InstanceFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub views: ExploreViews,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub large: LargeFlags,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Puzzles, or folders of them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Print one JSON object a line for each diagnostic
    #[arg(long)]
    pub json: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    #[command(flatten)]
    pub watch: WatchFlag,
    #[command(flatten)]
    pub instance: InstanceFlags,
}

#[derive(Args)]
pub struct TestArgs {
    /// Puzzles, or folders of them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Hold every instance to this condition [default with `--input`: that of `--case`, or `solvable`]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub expect: Option<String>,
    #[command(flatten)]
    pub watch: WatchFlag,
    #[command(flatten)]
    pub instance: InstanceFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

#[derive(Args)]
pub struct EvalArgs {
    /// The puzzle
    pub file: PathBuf,
    /// What to work out. With several starts, it sees the first
    #[arg(allow_hyphen_values = true)]
    pub expr: String,
    #[command(flatten)]
    pub instance: InstanceFlags,
}

#[derive(Args)]
#[command(
    after_help = "The verdict needs no search. Comparing with the best does, and unless a limit is given each such search stops after 5 seconds."
)]
pub struct VerifyArgs {
    /// The puzzle
    pub file: PathBuf,
    /// The moves by their labels, as `solve --print path` gives them. Put `--` before one that starts with a hyphen
    #[arg(value_name = "MOVE", allow_negative_numbers = true)]
    pub labels: Vec<String>,
    /// Read the moves from a file, one a line; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "labels")]
    pub moves: Option<PathBuf>,
    /// With `one of`, the start: its `show` text, or else its number from 1 [default: the one that suits the moves best]
    #[arg(long, allow_hyphen_values = true)]
    pub start: Option<String>,
    /// Print one JSON object a line for each instance
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub instance: InstanceFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

#[derive(Args, Default)]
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
}

impl InstanceFlags {
    pub fn data_files(&self) -> impl Iterator<Item = &Path> {
        let settings = self
            .set
            .iter()
            .filter_map(|(_, value)| file_of_setting(value));
        settings.chain(self.input.as_deref())
    }
}

/// The file that the value of `--set name=@file` names.
pub fn file_of_setting(value: &str) -> Option<&Path> {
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
    /// Print one JSON object a line for each instance
    #[arg(long, conflicts_with = "print")]
    pub json: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub struct SearchFlags {
    /// One that does not fit the puzzle is refused
    #[arg(long, value_name = "NAME", default_value = "auto")]
    algorithm: AlgorithmName,
    /// What runs the moves; never changes an answer
    #[arg(long, value_name = "NAME", default_value = "auto")]
    engine: EngineName,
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
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = shortcut_names())]
    without: Vec<String>,
    /// Take an `unordered` or an `estimate` at its word where it is not proved; the result says so
    #[arg(long)]
    trust: bool,
    /// Say on standard error how the search was made, and what it took
    #[arg(long)]
    pub stats: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AlgorithmName {
    Auto,
    Bfs,
    Bidirectional,
    Dijkstra,
    Astar,
    Ida,
    Dfs,
}

impl AlgorithmName {
    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::Auto => Algorithm::Auto,
            Self::Bfs => Algorithm::Bfs,
            Self::Bidirectional => Algorithm::Bidirectional,
            Self::Dijkstra => Algorithm::Dijkstra,
            Self::Astar => Algorithm::Astar,
            Self::Ida => Algorithm::Ida,
            Self::Dfs => Algorithm::Dfs,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Interpreter,
    Native,
}

/// The search's own shortcut. The others are the engine's.
const DENSE: &str = "dense";

fn shortcut_names() -> clap::builder::PossibleValuesParser {
    [DENSE]
        .iter()
        .chain(Shortcuts::NAMES)
        .chain(Optimisations::NAMES)
        .copied()
        .into()
}

impl SearchFlags {
    pub fn machine<'a>(&self, console: &'a Console) -> Machine<'a> {
        Machine::new(console, self.max_time, self.max_memory)
    }

    pub fn settings(&self) -> Settings {
        Settings {
            algorithm: self.algorithm.algorithm(),
            engine: match self.engine {
                EngineName::Auto => EngineChoice::Auto,
                EngineName::Interpreter => EngineChoice::Interpreter,
                EngineName::Native => EngineChoice::Native,
            },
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
            dense: !self.without.iter().any(|name| name == DENSE),
            shortcuts: (self.without.iter()).fold(Shortcuts::default(), |left, name| {
                left.without(name).unwrap_or(left)
            }),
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
