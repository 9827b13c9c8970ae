//! The instances of a data file, by the one layout of `input` that fits it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builder::{Built, InstanceBuilder};
use super::layout::{InputLayout, Reading};
use super::origin::{Extent, Manner, Origin};
use super::split::FoundRound;
use super::{Variation, pack};
use crate::lang::check::{Case, Puzzle, codes};
use crate::lang::data::{self, Document};
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::model::{ConstantId, Instance};

/// Opens a file that the data names.
pub type Opener<'o> = &'o mut dyn FnMut(&str) -> Built<Arc<Source>>;

/// Each instance is made when it is asked for. A bad one gives its mistake, and the others still come.
pub struct Rounds<'a> {
    case: Option<&'a Case>,
    document: Arc<Document>,
    found: Arc<[FoundRound]>,
    /// By the names that the data gives them.
    files: FxHashMap<String, Built<Arc<Document>>>,
    builder: InstanceBuilder<'a>,
}

impl<'a> Rounds<'a> {
    pub(in crate::lang::check) fn read(
        puzzle: &'a Puzzle,
        case: Option<&'a Case>,
        source: Arc<Source>,
        counted: bool,
        open: Opener,
    ) -> Built<Self> {
        let own = pack::input_of(&source, puzzle)?;
        let Some(input) = own.as_ref().or(puzzle.recipe.input.as_ref()) else {
            return Err(Diagnostic::error(codes::BAD_INPUT, "the puzzle has no `input` line, so it cannot read a data file")
                .with_help("add one that names params in the order of the data, as in `input size, start`; or use `--set name=@file`"));
        };
        let format = match own {
            Some(_) => Arc::default(),
            None => Arc::clone(&puzzle.recipe.format),
        };
        let document = Arc::new(Document::of_file(source, format)?);
        let (mut readings, mut refusal) = (Vec::new(), None);
        for items in &input.layouts {
            match InputLayout::new(InstanceBuilder::new(puzzle, case), input, items, &document)
                .read(counted)
            {
                Ok(reading) => readings.push(reading),
                Err(mistake) if [codes::BAD_INPUT, codes::STOPPED].contains(&mistake.code) => {
                    return Err(mistake);
                }
                Err(mistake) => refusal = refusal.or(Some(mistake)),
            }
        }
        let best = readings.iter().map(Reading::merit).max();
        readings.retain(|it| Some(it.merit()) == best);
        let fits = readings.first().is_some_and(Reading::fits);
        if let Some(refusal) = refusal.filter(|_| !fits) {
            return Err(refusal);
        }
        let rounds = |reading: Reading| {
            let mut rounds = Self {
                case,
                document: Arc::clone(&document),
                found: reading.rounds.into(),
                files: FxHashMap::default(),
                builder: InstanceBuilder::new(puzzle, case),
            };
            rounds.open_files(open);
            rounds
        };
        // Of two that fail alike, the later tends to be the more particular.
        Self::only_one(readings.into_iter().rev().map(rounds).collect(), input.span)
    }

    /// Of several layouts that fit the lines equally well, the domains may leave one.
    fn only_one(mut rivals: Vec<Self>, input: Span) -> Built<Self> {
        rivals.dedup_by(|a, b| a.texts().eq(b.texts()));
        if rivals.len() > 1 {
            let share = |it: &mut Self| {
                let good = (0..it.len()).filter(|&index| it.instance(index).is_ok());
                good.count() as f64 / it.len() as f64
            };
            let shares: Vec<_> = rivals.iter_mut().map(share).collect();
            let best = shares.iter().copied().fold(0.0, f64::max);
            let fitting: Vec<_> = (0..rivals.len())
                .filter(|&it| best > 0.0 && shares[it] == best)
                .collect();
            if let [_, other, ..] = fitting[..] {
                let name = &rivals[other].document.source.name;
                return Err(Diagnostic::error(
                    data::codes::BAD_DATA,
                    format!("`{name}` can be read in two ways"),
                )
                .with_label(rivals[other].place(0), "from here on")
                .with_label(input, "it fits more than one of these layouts")
                .with_help(
                    "set the layouts apart by a pattern or a narrower domain, or keep only one",
                ));
            }
            rivals.swap(0, fitting.first().copied().unwrap_or(0));
        }
        Ok(rivals.swap_remove(0))
    }

    /// What each param of each round is read from.
    fn texts(&self) -> impl Iterator<Item = (ConstantId, &str)> {
        let extents = self
            .found
            .iter()
            .flat_map(|round| round.extents.iter().flatten());
        extents.map(|(param, extent)| (*param, self.text(extent)))
    }

    fn text(&self, extent: &Extent) -> &str {
        self.document.text()[extent.bytes.clone()].trim()
    }

    fn open_files(&mut self, open: Opener) {
        let (recipe, mut files) = (self.builder.recipe, FxHashMap::default());
        for (param, extent) in self
            .found
            .iter()
            .flat_map(|round| round.extents.iter().flatten())
        {
            let name = self.text(extent);
            if matches!(extent.manner, Manner::File)
                && !recipe.is_set(*param)
                && !files.contains_key(name)
            {
                let file = open(name.trim_matches('"'))
                    .and_then(|source| Document::of_file(source, Arc::clone(&recipe.format)));
                files.insert(name.to_owned(), file.map(Arc::new));
            }
        }
        self.files = files;
    }

    /// The same rounds, with nothing worked out yet.
    pub fn fork(&self) -> Self {
        Self {
            case: self.case,
            document: Arc::clone(&self.document),
            found: Arc::clone(&self.found),
            files: self.files.clone(),
            builder: InstanceBuilder::new(self.builder.puzzle, self.case),
        }
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// The mistake of the last round, after which there may have been more.
    pub fn cut_short(&self) -> Option<Diagnostic> {
        self.found.last()?.extents.as_ref().err().cloned()
    }

    /// What the data calls an instance.
    pub fn title(&self, index: usize) -> Option<&str> {
        self.found[index].title.as_deref()
    }

    /// The first line of an instance's data.
    pub fn place(&self, index: usize) -> Span {
        let (start, next) = (self.found[index].start, self.found.get(index + 1));
        let end = next.map(|it| it.start).filter(|&end| end > start);
        let bytes = start..end.unwrap_or(self.document.all().end);
        self.document.span(self.document.first_line(bytes))
    }

    pub fn instance(&mut self, index: usize) -> Built<Instance> {
        self.turn_to(index)?;
        self.builder.instance()
    }

    /// Others like this instance, with other values of the params of these names.
    pub fn variation(&mut self, index: usize, names: &[String]) -> Built<Variation<'a>> {
        self.turn_to(index)?;
        let mut builder = InstanceBuilder::new(self.builder.puzzle, self.case);
        builder.origins.clone_from(&self.builder.origins);
        Variation::new(builder, names)
    }

    fn turn_to(&mut self, index: usize) -> Built<()> {
        let recipe = self.builder.recipe;
        let mut origins = Vec::new();
        for (param, extent) in self.found[index].extents.as_ref().map_err(Clone::clone)? {
            origins.push((
                *param,
                match extent.manner {
                    _ if recipe.is_set(*param) => continue,
                    Manner::File => Origin::File(self.files[self.text(extent)].clone()?),
                    _ => Origin::Data(Arc::clone(&self.document), extent.clone()),
                },
            ));
        }
        // What was worked out from a file is kept for as long as the rounds name the same one.
        let is_new_file =
            |(param, origin): &(ConstantId, Origin)| match (origin, &self.builder.origins[param.0])
            {
                (Origin::File(new), Origin::File(old)) => !Arc::ptr_eq(new, old),
                _ => false,
            };
        if origins.iter().any(is_new_file) {
            self.builder = InstanceBuilder::new(self.builder.puzzle, self.case);
        }
        self.builder.forget_data();
        for (param, origin) in origins {
            self.builder.origins[param.0] = origin;
        }
        Ok(())
    }
}
