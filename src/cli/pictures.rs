//! `--html`, `--svg` and `--dot`: where the pictures go, and making them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::files::unwritable;
use super::instances::Subject;
use super::{codes, save};
use crate::lang::diagnostic::Diagnostic;
use crate::render::drawing::{
    self, Animation, MOST_STATES_DRAWN, MOST_STATES_SAMPLED, MOST_STEPS, SIGNATURE, SpaceSummary,
};
use crate::render::words::{counted, number};
use crate::render::{Reporter, Theme, clean};
use crate::solve::{ActionPath, Answer, Exploration, Halt, Network, Run, RuntimeError, Solving};

/// Stands in a file's name for the number of the instance.
const NUMBER: &str = "{}";
const MOST_STATES_IN_DOT: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Html,
    Svg,
    Dot,
}

/// The files to write for one instance.
pub struct PictureFiles<'a> {
    subject: &'a Subject<'a>,
    files: Vec<(PictureFormat, PathBuf)>,
    title: String,
}

impl PictureFormat {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Html => &["html", "htm"],
            Self::Svg => &["svg"],
            Self::Dot => &["dot", "gv"],
        }
    }
}

impl<'a> PictureFiles<'a> {
    /// Refuses before the search whatever can be seen to be wrong with the names.
    pub fn new(
        subject: &'a Subject<'a>,
        puzzle: &Path,
        named: &[(PictureFormat, &Option<PathBuf>)],
    ) -> Result<Self, Diagnostic> {
        let mut files: Vec<(PictureFormat, PathBuf)> = Vec::new();
        for (format, path) in named
            .iter()
            .filter_map(|(format, it)| Some((*format, it.as_ref()?)))
        {
            let path = numbered(path, format, subject)?;
            if is_read_by(subject, &path) {
                let reason = "this command reads it, and it would be lost";
                return Err(unwritable(&path, reason).with_help("choose another name"));
            }
            if files
                .iter()
                .any(|(_, other)| *other == path || is_same(other, &path))
            {
                return Err(unwritable(&path, "two flags name it"));
            }
            check_room(&path, format)?;
            files.push((format, path));
        }
        let name = puzzle.file_stem().unwrap_or_default().to_string_lossy();
        let title = match (&subject.puzzle.program.title, subject.heading()) {
            (Some(_), heading) => heading,
            (None, heading) if heading.is_empty() => name.into(),
            (None, heading) => format!("{name} · {heading}"),
        };
        Ok(Self {
            subject,
            files,
            title,
        })
    }

    /// Whether a picture goes to standard output, which must then have nothing else.
    pub fn takes_the_output(&self) -> bool {
        self.files.iter().any(|(_, path)| path == Path::new("-"))
    }

    pub fn has(&self, format: PictureFormat) -> bool {
        self.files.iter().any(|it| it.0 == format)
    }

    fn plain(&self) -> Reporter<'a> {
        Reporter {
            theme: Theme::PLAIN,
            ..self.subject.reporter()
        }
    }

    /// Without a solution, the pictures show the start and say why.
    pub fn draw_solution(&self, solving: &Solving) -> Result<(), RuntimeError> {
        let instance = self.subject.instance;
        let start = instance.starts.first().cloned().map(ActionPath::new);
        let path = match &solving.answer {
            Answer::Solved { solution, .. } => Some(&solution.path),
            _ => start.as_ref(),
        };
        if let Some(moves) = path.map(|it| it.moves.len()).filter(|&it| it > MOST_STEPS) {
            let help = "`--print path` lists them";
            return Err(too_large(
                "solution",
                counted(moves, "move"),
                MOST_STEPS as u64,
                help,
            ));
        }
        let verdict = self.plain().verdict(solving);
        let animation = Animation::new(instance, path, &self.title, &verdict)?;
        self.write(PictureFormat::Html, || Ok(animation.page()))?;
        self.write(PictureFormat::Svg, || Ok(animation.strip()))
    }

    pub fn draw_space(&self, exploration: &Exploration, run: &mut Run) -> Result<(), RuntimeError> {
        let network = match self.network(exploration, run) {
            Ok(network) => Ok(network),
            Err(halt) => Err(halt.into_limit()?),
        };
        let summary = self.plain().extent(exploration) + &self.plain().caveat(&run.trusted());
        let survey = SpaceSummary {
            instance: self.subject.instance,
            title: &self.title,
            summary: &summary,
            exploration,
            network: network.as_ref().ok(),
        };
        self.write(PictureFormat::Html, || {
            survey
                .why_no_graph()
                .inspect(|why| self.subject.tell(&format!("{why}\n")));
            survey.page()
        })?;
        let states = exploration.states();
        match &network {
            _ if !self.has(PictureFormat::Dot) => Ok(()),
            _ if states > MOST_STATES_IN_DOT => {
                let help = "`--max-moves` keeps to the first layers";
                Err(too_large(
                    "graph",
                    counted(states, "state"),
                    MOST_STATES_IN_DOT,
                    help,
                ))
            }
            Ok(network) => self.write(PictureFormat::Dot, || {
                Ok(drawing::dot(survey.instance, &self.title, network))
            }),
            Err(limit) => {
                let message = format!(
                    "the graph was not written. {}",
                    self.plain().theme.no_answer(*limit).trim_end()
                );
                Err(Diagnostic::error(crate::lang::check::codes::STOPPED, message).into())
            }
        }
    }

    /// All that was explored if that can be drawn, and else as many layers as are of use.
    fn network(&self, exploration: &Exploration, run: &mut Run) -> Result<Network, Halt> {
        let states = exploration.states();
        let needs_sample = self.subject.instance.board.is_some() && exploration.distances.is_none();
        let most = match self.has(PictureFormat::Dot) && states <= MOST_STATES_IN_DOT {
            true => MOST_STATES_IN_DOT,
            false if needs_sample && self.has(PictureFormat::Html) => MOST_STATES_SAMPLED,
            false => MOST_STATES_DRAWN,
        };
        let totals = exploration.layers.iter().scan(0, |total, size| {
            *total += size;
            Some(*total)
        });
        let layers = totals.take_while(|&total| total <= most).count();
        match (layers.checked_sub(1), exploration.limit) {
            (_, None) if states <= most => run.network(None),
            (None, Some(limit)) if states == 0 => Err(Halt::Limit(limit)),
            (None, _) => Ok(Network::default()),
            (Some(depth), _) => run.network(Some(depth as u64)),
        }
    }

    fn write(
        &self,
        format: PictureFormat,
        make: impl FnOnce() -> Result<String, RuntimeError>,
    ) -> Result<(), RuntimeError> {
        let Some((_, path)) = self.files.iter().find(|it| it.0 == format) else {
            return Ok(());
        };
        let (console, contents) = (self.subject.console, make()?);
        if path == Path::new("-") {
            console.print(&contents);
            return Ok(());
        }
        match path.exists() && !path.is_file() {
            // A pipe or a device holds nothing that could be lost.
            true => fs::write(path, contents).map_err(|error| unwritable(path, error))?,
            false => save::replace(path, contents.as_bytes())?,
        }
        console.tell(&format!("Wrote {}.\n", clean(&path.display().to_string())));
        Ok(())
    }
}

fn numbered(path: &Path, format: PictureFormat, subject: &Subject) -> Result<PathBuf, Diagnostic> {
    let total = subject.batch_size();
    match path.to_str().filter(|name| name.contains(NUMBER)) {
        Some(name) => {
            let digits = total.to_string().len();
            Ok(name
                .replace(NUMBER, &format!("{:0digits$}", subject.number()))
                .into())
        }
        None if total == 1 => Ok(path.into()),
        None => {
            let reason = format!(
                "the data has {}, and a file holds one",
                counted(total, "instance")
            );
            let extension = format.extensions()[0];
            Err(unwritable(path, &reason).with_help(format!(
                "put `{NUMBER}` in the name for the instance's number, as in `--{extension} 'level-{NUMBER}.{extension}'`"
            )))
        }
    }
}

/// Whether it is the puzzle or its data, under any name.
fn is_read_by(subject: &Subject, path: &Path) -> bool {
    let mut sources = subject.reporter().sources.iter();
    let is_input = || Some(Handle::from_path(path).ok()? == Handle::stdin().ok()?);
    sources.any(|source| is_same(Path::new(&source.name), path))
        || path.is_file() && is_input() == Some(true)
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// A slip such as `--html a.puzzle b.puzzle` must not cost anyone a file.
fn check_room(path: &Path, format: PictureFormat) -> Result<(), Diagnostic> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let is_of_its_kind = || {
        let extension = path.extension().unwrap_or_default();
        format
            .extensions()
            .iter()
            .any(|it| extension.eq_ignore_ascii_case(it))
    };
    match fs::metadata(path) {
        _ if path == Path::new("-") => Ok(()),
        _ if folder.is_some_and(|it| !it.is_dir()) => {
            Err(unwritable(path, "there is no such folder"))
        }
        Ok(it) if it.is_dir() => Err(unwritable(path, "it is a folder")),
        Ok(it) if it.is_file() && it.len() > 0 && !is_of_its_kind() && !is_ours(path) => {
            let help = format!(
                "choose a new name, or one that ends in `.{}`",
                format.extensions()[0]
            );
            Err(unwritable(path, "it holds something else, which would be lost").with_help(help))
        }
        _ => Ok(()),
    }
}

fn is_ours(path: &Path) -> bool {
    let mut beginning = Vec::new();
    let read = File::open(path).and_then(|file| file.take(300).read_to_end(&mut beginning));
    read.is_ok() && String::from_utf8_lossy(&beginning).contains(SIGNATURE)
}

fn too_large(what: &str, size: String, most: u64, help: &str) -> RuntimeError {
    let message = format!(
        "the {what} is too large to draw: it has {size}, and the limit is {}",
        number(most)
    );
    Diagnostic::error(codes::TOO_LARGE_TO_DRAW, message)
        .with_help(help)
        .into()
}
