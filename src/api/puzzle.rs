//! Loading a puzzle, and choosing an instance of it.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Diagnostic, Error, Instance, on_large_stack};
use crate::driver::{FileSource, Job, Loader, Patience, SetValue, read_file};
use crate::lang::check;
use crate::lang::diagnostic::Sources;
use crate::solve::engine::CodeCache;

/// A puzzle with nothing wrong in its syntax, names and types. It is cheap to clone.
///
/// ```
/// let puzzle = wend::Puzzle::load("puzzles/hanoi.puzzle")?;
/// assert_eq!(puzzle.title(), Some("Tower of Hanoi"));
/// assert_eq!(puzzle.cases().collect::<Vec<_>>(), ["three discs", "four pegs"]);
/// assert!(puzzle.warnings().is_empty());
/// # Ok::<(), wend::Error>(())
/// ```
#[derive(Clone)]
pub struct Puzzle {
    loaded: Arc<LoadedJob>,
    warnings: Vec<Diagnostic>,
}

/// What the instances of one setup share.
pub(super) struct LoadedJob {
    pub job: Job,
    pub puzzle: Arc<check::Puzzle>,
    pub sources: Sources,
    /// That of all the puzzle's setups. A search takes it out, and puts it back.
    pub code: Arc<Mutex<Option<CodeCache>>>,
}

impl Puzzle {
    /// Reads a puzzle from its text.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], with all its mistakes.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::new(given("puzzle", text.as_bytes()))
    }

    /// Reads a puzzle from a file, in UTF-8 or in the encoding that its byte order mark says.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] or [`Error::Invalid`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(FileSource::Read(
            path.as_ref().into(),
            read(path.as_ref())?.into(),
        ))
    }

    fn new(file: FileSource) -> Result<Self, Error> {
        let (mut job, mut loader) = (Job::new(file), Loader::default());
        let puzzle = on_large_stack(|| loader.puzzle(&job, Patience::default()));
        let puzzle = Arc::new(puzzle.ok_or_else(|| refusal(&loader))?);
        let used = Vec::from_iter(puzzle.used.iter().map(|it| Arc::clone(&it.source)));
        job.find_used = Some(crate::driver::find_among(used));
        let Loader {
            sources,
            diagnostics,
        } = loader;
        Ok(Self {
            warnings: Vec::from_iter(diagnostics.iter().map(|it| Diagnostic::new(it, &sources))),
            loaded: Arc::new(LoadedJob {
                job,
                puzzle,
                sources,
                code: Arc::default(),
            }),
        })
    }

    /// That of its `puzzle` line.
    pub fn title(&self) -> Option<&str> {
        self.loaded.puzzle.program.title.as_deref()
    }

    /// The names of its cases.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.loaded
            .puzzle
            .cases
            .iter()
            .map(|case| case.name.as_str())
    }

    /// The warnings that need no search, such as that of a name which is never used.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The instance in which every param has its default.
    ///
    /// # Errors
    ///
    /// As for [`Setup::instance`].
    pub fn instance(&self) -> Result<Instance, Error> {
        self.setup().instance()
    }

    /// Begins to choose another instance.
    pub fn setup(&self) -> Setup<'_> {
        Setup {
            puzzle: self,
            job: self.loaded.job.clone(),
        }
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Puzzle").field("title", &self.title())).finish_non_exhaustive()
    }
}

/// A choice of values for a puzzle's params.
///
/// ```
/// let puzzle = wend::Puzzle::load("puzzles/hanoi.puzzle")?;
/// let instance = puzzle.setup().case("four pegs").set("discs", 2).instance()?;
/// assert_eq!(instance.explore(&wend::Options::new())?.states(), 4 * 4);
/// # Ok::<(), wend::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Setup<'a> {
    puzzle: &'a Puzzle,
    job: Job,
}

impl Setup<'_> {
    /// Starts from the settings of this case.
    pub fn case(mut self, name: &str) -> Self {
        self.job.case = Some(name.into());
        self
    }

    /// Sets a param, over the case. The value is printed and then read as `--set` reads it, so
    /// `5`, `"[3, 5]"`, `"e4"` and the rows of a picture all do. It never names a file.
    pub fn set(mut self, name: &str, value: impl Display) -> Self {
        let (label, text) = (name.into(), value.to_string());
        (self.job.sets).push((name.into(), SetValue::Typed { label, text }));
        self
    }

    /// Works out the constants, the board and the starts.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such case or param, a value does not suit its param, or a
    /// constant cannot be worked out.
    pub fn instance(&self) -> Result<Instance, Error> {
        self.instances(None)?.remove(0)
    }

    /// An instance for each round of the puzzle's `input` in a data file, as `--input` reads it.
    /// The data wins over the case, and [`set`](Self::set) over both.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], or [`Error::Invalid`] if the data holds no instance. One with a mistake of
    /// its own is an error in its place.
    pub fn load_data(&self, path: impl AsRef<Path>) -> Result<Vec<Result<Instance, Error>>, Error> {
        let path = path.as_ref();
        self.instances(Some(FileSource::Read(path.into(), read(path)?.into())))
    }

    /// As [`load_data`](Self::load_data), from a text. It can name no other file.
    ///
    /// ```
    /// use wend::{Options, Puzzle};
    ///
    /// let knight = Puzzle::load("puzzles/knight.puzzle")?;
    /// let mut moves = Vec::new();
    /// for instance in knight.setup().parse_data("e2 e4\na1 h8")? {
    ///     moves.extend(instance?.solve(&Options::new())?.map(|it| it.cost));
    /// }
    /// assert_eq!(moves, [2, 6]);
    /// # Ok::<(), wend::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], likewise.
    pub fn parse_data(&self, text: &str) -> Result<Vec<Result<Instance, Error>>, Error> {
        self.instances(Some(given("data", text.as_bytes())))
    }

    fn instances(&self, input: Option<FileSource>) -> Result<Vec<Result<Instance, Error>>, Error> {
        let (plain, mut loader) = (&self.puzzle.loaded, Loader::default());
        let job = Job {
            input,
            ..self.job.clone()
        };
        on_large_stack(|| {
            let puzzle = if job.sets.is_empty() {
                loader.sources = plain.sources.clone();
                Arc::clone(&plain.puzzle)
            } else {
                let puzzle = loader.puzzle(&job, Patience::default());
                let mut puzzle = puzzle.ok_or_else(|| refusal(&loader))?;
                // Settings change no rule, and code is kept for one program by its address.
                puzzle.program = Arc::clone(&plain.puzzle.program);
                Arc::new(puzzle)
            };
            let mut batch = loader
                .batch(&puzzle, &job)
                .ok_or_else(|| refusal(&loader))?;
            let loaded = Arc::new(LoadedJob {
                job,
                puzzle: Arc::clone(&puzzle),
                sources: loader.sources,
                code: Arc::clone(&plain.code),
            });
            let instances = (0..batch.size()).map(|member| {
                let name = batch.name(member);
                match batch.instance(member) {
                    Ok(model) => Ok(Instance::new(model, name, &loaded)),
                    Err(it) => Err(Error::invalid(&[name.place_in_data(it)], &loaded.sources)),
                }
            });
            Ok(instances.collect())
        })
    }
}

impl fmt::Debug for Setup<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("Setup");
        fields
            .field("puzzle", self.puzzle)
            .field("case", &self.job.case);
        fields.field("settings", &self.job.sets).finish()
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let path = path.to_owned();
    read_file(&path).map_err(|source| Error::Read { path, source })
}

fn given(name: &str, bytes: &[u8]) -> FileSource {
    let (name, bytes) = (name.into(), bytes.into());
    FileSource::Given { name, bytes }
}

fn refusal(loader: &Loader) -> Error {
    Error::invalid(&loader.diagnostics, &loader.sources)
}
