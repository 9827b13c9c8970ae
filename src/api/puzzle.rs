//! Loading a puzzle, and choosing an instance of it.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::{Diagnostic, Error, Instance, on_large_stack};
use crate::lang::check::{self, Flags, SetFlag};
use crate::lang::data::{MAX_DATA_BYTES, decode, normalized};
use crate::lang::diagnostic::{Source, Sources};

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
    source: Arc<Source>,
    sources: Sources,
    checked: Arc<check::Puzzle>,
    warnings: Vec<Diagnostic>,
}

impl Puzzle {
    /// Reads a puzzle from its text.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], with all its mistakes.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::new("puzzle", text.as_bytes())
    }

    /// Reads a puzzle from a file, in UTF-8 or in the encoding that its byte order mark says.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] or [`Error::Invalid`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let file = File::open(path).map(|file| file.take(MAX_DATA_BYTES as u64 + 1));
        match file.and_then(|mut file| file.read_to_end(&mut bytes)) {
            Ok(_) => Self::new(&path.display().to_string(), &bytes),
            Err(source) => Err(Error::Read {
                path: path.into(),
                source,
            }),
        }
    }

    fn new(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let (text, _) = decode(name, bytes, None).map_err(|it| Error::invalid(&[it], &sources))?;
        let source = sources.add(name, text);
        let found = on_large_stack(|| check::check(&source, &Flags::default()));
        let checked = (found.puzzle).ok_or_else(|| Error::invalid(&found.diagnostics, &sources))?;
        let warnings = found.diagnostics.iter();
        Ok(Self {
            warnings: warnings.map(|it| Diagnostic::new(it, &sources)).collect(),
            checked: Arc::new(checked),
            source,
            sources,
        })
    }

    /// That of its `puzzle` line.
    pub fn title(&self) -> Option<&str> {
        self.checked.program.title.as_deref()
    }

    /// The names of its cases.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.checked.cases.iter().map(|case| case.name.as_str())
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
            case: None,
            settings: Vec::new(),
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
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup<'a> {
    puzzle: &'a Puzzle,
    case: Option<String>,
    settings: Vec<(String, String)>,
}

impl Setup<'_> {
    /// Starts from the settings of this case.
    pub fn case(mut self, name: &str) -> Self {
        self.case = Some(name.into());
        self
    }

    /// Sets a param, over the case. The value is printed and then read as `--set` reads it, so
    /// `5`, `"[3, 5]"`, `"e4"` and the rows of a picture all do. It never names a file.
    pub fn set(mut self, name: &str, value: impl Display) -> Self {
        self.settings.push((name.into(), value.to_string()));
        self
    }

    /// Works out the constants, the board and the starts.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such case or param, a value does not suit its param, or a
    /// constant cannot be worked out.
    pub fn instance(&self) -> Result<Instance, Error> {
        let mut sources = self.puzzle.sources.clone();
        let sets = self.settings.iter().map(|(name, value)| SetFlag {
            name: name.clone(),
            value: sources.add(name, normalized(value)),
            from_file: false,
        });
        let flags = Flags {
            sets: sets.collect(),
            ..Flags::default()
        };
        let made = on_large_stack(|| {
            let checked = match flags.sets.is_empty() {
                true => Arc::clone(&self.puzzle.checked),
                false => {
                    let found = check::check(&self.puzzle.source, &flags);
                    Arc::new(found.puzzle.ok_or(found.diagnostics)?)
                }
            };
            let case = self
                .case
                .as_deref()
                .map(|name| checked.case(name))
                .transpose();
            (case.and_then(|case| checked.instance(case))).map_err(|mistake| vec![mistake])
        });
        match made {
            Ok(instance) => Ok(Instance::new(instance, sources)),
            Err(found) => Err(Error::invalid(&found, &sources)),
        }
    }
}
