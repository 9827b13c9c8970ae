//! `--html`, `--svg` and `--dot`: where the pictures go.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::codes;
use super::flags::OutputFlags;
use super::save::{self, unwritable};
use super::subject::Subject;
use crate::driver::Search;
use crate::lang::diagnostic::Diagnostic;
use crate::render::clean;
use crate::render::drawing::SIGNATURE;
use crate::render::words::counted;
use crate::solve::{Exploration, RuntimeError, Solving};

/// Stands in a file's name for the number of the instance.
const NUMBER: &str = "{}";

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
    /// By a picture, JSON or a bare value.
    is_output_taken: bool,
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
    /// `None` if no file is named. It refuses before the search whatever can be seen to be wrong
    /// with the names, which would be wrong for the later instances too.
    pub fn new(
        subject: &'a Subject<'a>,
        puzzle: &Path,
        named: &[(PictureFormat, &Option<PathBuf>)],
        output: &OutputFlags,
    ) -> Result<Option<Self>, Diagnostic> {
        let files = checked(subject, named).inspect_err(|_| subject.is_last.set(true))?;
        if files.is_empty() {
            return Ok(None);
        }
        let takes_the_output = files.iter().any(|(_, path)| path == Path::new("-"));
        let is_for_programs = output.json || output.print.is_some();
        if takes_the_output && is_for_programs {
            let message = "standard output cannot take a picture as well as `--json` or `--print`";
            return Err(Diagnostic::error(codes::UNWRITABLE_OUTPUT, message));
        }
        let name = puzzle.file_stem().unwrap_or_default().to_string_lossy();
        let title = match (&subject.puzzle.program.title, subject.heading()) {
            (Some(_), heading) => heading,
            (None, heading) if heading.is_empty() => name.into(),
            (None, heading) => format!("{name} · {heading}"),
        };
        Ok(Some(Self {
            subject,
            files,
            title,
            is_output_taken: takes_the_output || is_for_programs,
        }))
    }

    pub fn sum_up(&self, summary: &str) {
        if !self.is_output_taken {
            self.subject.print_heading();
            self.subject.console.paragraph(summary);
        }
    }

    pub fn draw_solution(&self, solving: &Solving, search: &Search) -> Result<(), RuntimeError> {
        search.animate(solving, &self.title, |animation| {
            self.write(PictureFormat::Html, || Ok(animation.page()))?;
            self.write(PictureFormat::Svg, || Ok(animation.strip()))
        })
    }

    pub fn draw_space(
        &self,
        exploration: &Exploration,
        search: &mut Search,
    ) -> Result<(), RuntimeError> {
        let [for_page, for_dot] = [PictureFormat::Html, PictureFormat::Dot]
            .map(|format| self.files.iter().any(|it| it.0 == format));
        let space = search.drawn_space(exploration, &self.title, for_page, for_dot)?;
        self.write(PictureFormat::Html, || {
            let summary = space.summary();
            (summary.why_no_graph()).inspect(|why| self.subject.tell(&format!("{why}\n")));
            summary.page()
        })?;
        self.write(PictureFormat::Dot, || space.dot())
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

fn checked(
    subject: &Subject,
    named: &[(PictureFormat, &Option<PathBuf>)],
) -> Result<Vec<(PictureFormat, PathBuf)>, Diagnostic> {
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
    Ok(files)
}

fn numbered(path: &Path, format: PictureFormat, subject: &Subject) -> Result<PathBuf, Diagnostic> {
    let total = subject.name.batch_size;
    match path.to_str().filter(|name| name.contains(NUMBER)) {
        Some(name) => {
            let digits = total.to_string().len();
            Ok(name
                .replace(NUMBER, &format!("{:0digits$}", subject.name.number()))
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
    let mut sources = subject.sources.iter();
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
