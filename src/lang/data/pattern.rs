//! A line as a pattern: a text with insertions, read backward.

use std::ops::Range;

use regex::{Regex, RegexBuilder, escape};

use super::document::is_blank;
use super::reader::{Read, Reader};
use super::{DataError, ValueSpec, plural};
use crate::lang::model::{Type, Value};

pub enum Piece<'a> {
    Letters(&'a str),
    Ignored,
    Value(&'a Type),
}

/// Where each value of a pattern stands in the data.
type Places = Vec<Range<usize>>;

#[derive(Debug)]
pub struct LinePattern {
    written: String,
    /// The letters before each value, and after the last. A `0` stands for what is passed over.
    between: Vec<String>,
    /// Gives each value as little of the line as it can.
    lazy: Regex,
    /// Gives each as much as it can, if that may differ. Where the two disagree, the line is ambiguous.
    greedy: Option<Regex>,
}

impl LinePattern {
    /// For a line of data. `None` if it is too large.
    pub fn new(written: &str, pieces: &[Piece]) -> Option<Self> {
        let [lazy, greedy] = ["?", ""].map(|laziness| expression(pieces, laziness));
        Some(Self {
            written: written.to_owned(),
            between: between(pieces),
            greedy: if greedy == lazy {
                None
            } else {
                Some(Regex::new(&greedy).ok()?)
            },
            lazy: Regex::new(&lazy).ok()?,
        })
    }

    /// For a title or a header, where letter case does not count and a space stands for any
    /// separators.
    pub fn of_prose(written: &str, pieces: &[Piece]) -> Option<Self> {
        let piece = |piece: &Piece| match piece {
            Piece::Letters(letters) => literal(letters, r"[\s,;]+"),
            Piece::Ignored => ".*?".to_owned(),
            Piece::Value(_) => "(.*?)".to_owned(),
        };
        let expression = format!("^{}$", pieces.iter().map(piece).collect::<String>());
        Some(Self {
            written: written.to_owned(),
            between: between(pieces),
            lazy: RegexBuilder::new(&expression)
                .case_insensitive(true)
                .build()
                .ok()?,
            greedy: None,
        })
    }

    /// The line that has these values.
    pub fn filled(&self, values: impl IntoIterator<Item = String>) -> String {
        let values = values.into_iter().chain([String::new()]);
        let pairs = self.between.iter().zip(values);
        pairs
            .map(|(letters, value)| format!("{letters}{value}"))
            .collect()
    }

    pub fn value_count(&self) -> usize {
        self.between.len() - 1
    }

    /// If the line matches: what stands at the pattern's name, or without one the whole line.
    pub(super) fn caption<'t>(&self, line: &'t str) -> Option<&'t str> {
        let line = Some(line.trim()).filter(|line| self.lazy.is_match(line))?;
        let name = self.lazy.captures(line)?.get(1);
        Some(name.map_or(line, |it| it.as_str().trim()))
    }
}

fn between(pieces: &[Piece]) -> Vec<String> {
    let spelled = |piece: &Piece| match piece {
        Piece::Letters(letters) => (*letters).to_owned(),
        _ => "0".to_owned(),
    };
    let runs = pieces.split(|it| matches!(it, Piece::Value(_)));
    runs.map(|run| run.iter().map(spelled).collect()).collect()
}

fn expression(pieces: &[Piece], laziness: &str) -> String {
    let is_visible = |piece: &Piece| matches!(piece, Piece::Letters(it) if !it.trim().is_empty());
    let last_visible = pieces.iter().rposition(is_visible);
    let mut expression = "^".to_owned();
    for (index, piece) in pieces.iter().enumerate() {
        expression += &match piece {
            Piece::Letters(letters) => match pieces[index + 1..] {
                // A list at the end may be empty, and the space before it is then gone too.
                [Piece::Value(ty)] if is_collection(ty) && letters.ends_with(' ') => {
                    literal(letters.trim_end(), r"\s+") + r"(?:\s+|$)"
                }
                _ => literal(letters, r"\s+"),
            },
            Piece::Ignored => ".*?".to_owned(),
            Piece::Value(ty) => {
                let is_enclosed = last_visible.is_some_and(|last| last > index);
                format!(r"\s*({})\s*", value_expression(ty, is_enclosed, laziness))
            }
        };
    }
    expression + "$"
}

fn is_collection(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_)) && !ty.is_text()
}

/// A text has spaces only where a mark ends it, or else it would take in a column too many.
fn value_expression(ty: &Type, is_enclosed: bool, laziness: &str) -> String {
    match ty {
        Type::Int => "[-+−]?[0-9][0-9_]*".to_owned(),
        Type::Char => r"\S".to_owned(),
        Type::Bool => "(?i:true|false|0|1)".to_owned(),
        Type::Enum(declared) => {
            let mut members: Vec<_> = declared.members.iter().map(|it| escape(it)).collect();
            members.sort_by_key(|it| std::cmp::Reverse(it.len()));
            members.join("|")
        }
        _ if ty.is_text() && is_enclosed => format!(r"\S[^\t\x00]*{laziness}"),
        _ if ty.is_text() => format!(r#""[^"]*"|\S+{laziness}"#),
        _ if is_collection(ty) => format!(".*{laziness}"),
        _ => format!(r"\S.*{laziness}"),
    }
}

/// A comma or a semicolon also matches the end of a table's field, which is a tab by then.
fn literal(letters: &str, space: &str) -> String {
    let mut expression = String::new();
    for letter in letters.chars() {
        match letter {
            ',' | ';' => expression += &format!(r"[{letter}\t]"),
            _ if !letter.is_whitespace() => expression += &escape(letter.encode_utf8(&mut [0; 4])),
            _ if !expression.ends_with(space) => expression += space,
            _ => {}
        }
    }
    expression
}

impl<'a> Reader<'a> {
    /// Takes the next line, and finds the values of a pattern in it. Where it could be divided in
    /// two ways, `fits` says whether the values of each can be read.
    pub fn line_of(
        &mut self,
        pattern: &LinePattern,
        mut fits: impl FnMut(&Self, &Places) -> bool,
    ) -> Result<Places, DataError> {
        let expected = || format!("a line like {}", pattern.written);
        self.skip_while(|_, letter| letter.is_whitespace());
        if self.rest().is_empty() {
            return Err(self.ends_early(expected(), ""));
        }
        let (start, line) = (self.at, self.text[self.at..self.line_end()].trim_end());
        self.at = start + line.len();
        let places = |regex: &Regex| -> Option<Places> {
            let place = |found: regex::Match| {
                let first = start + found.start();
                first..first + found.as_str().trim_end().len()
            };
            Some(
                regex
                    .captures(line)?
                    .iter()
                    .skip(1)
                    .flatten()
                    .map(place)
                    .collect(),
            )
        };
        let lazy = places(&pattern.lazy)
            .ok_or_else(|| DataError::found(self.text, start..self.at, expected()))?;
        match pattern.greedy.as_ref().and_then(places) {
            Some(greedy) if greedy != lazy && fits(self, &greedy) => {
                if !fits(self, &lazy) {
                    return Ok(greedy);
                }
                let (short, long) =
                    (lazy.into_iter().zip(greedy).find(|(a, b)| a != b)).expect("they differ");
                let (short, long) = (&self.text[short], &self.text[long]);
                Err(DataError::new(start..self.at, expected(), "this one fits in two ways")
                    .with_help(format!("a value could be `{short}` or `{long}`: mend the line, or say more in the pattern")))
            }
            _ => Ok(lazy),
        }
    }

    /// Reads the value that a pattern found in these bytes, which are all its own.
    pub fn inserted(&self, bytes: Range<usize>, shape: ValueSpec) -> Result<Value, DataError> {
        let text = &self.text[bytes.clone()];
        let mut reader = self.within(bytes.clone());
        reader.is_table &= text.contains('\t');
        let is_quoted =
            !self.is_table && text.len() > 1 && text.starts_with('"') && text.ends_with('"');
        if *shape.ty != Type::Char && (!shape.ty.is_text() || is_quoted) {
            return reader.whole(shape, None);
        }
        reader.at = bytes.end;
        let value = reader.word(shape, bytes, super::reader::Nesting::Inner);
        reader.conclude(Ok(value))
    }

    /// Reads a list or a set with an element on each line: `count` of them, or else up to a blank
    /// line. Look for a slip afterwards.
    pub fn each(&mut self, shape: ValueSpec, count: Option<u64>, pattern: &LinePattern) -> Read {
        self.elements_of_lines(shape, count, pattern, true)
    }

    /// The same for a value that is all the data.
    pub fn whole_each(
        mut self,
        shape: ValueSpec,
        count: Option<u64>,
        pattern: &LinePattern,
    ) -> Read {
        let value = self.elements_of_lines(shape, count, pattern, false);
        self.conclude(value)
    }

    fn elements_of_lines(
        &mut self,
        shape: ValueSpec,
        count: Option<u64>,
        pattern: &LinePattern,
        ends_at_blank: bool,
    ) -> Read {
        let (item, count) = (shape.item(), count.or(shape.fixed_length()));
        let mut values = Vec::new();
        self.open_ended |= count.is_none();
        while count != Some(values.len() as u64) {
            let is_over = self.rest().trim_start().is_empty();
            match count {
                Some(count) if is_over => {
                    let progress = format!(" after {}", values.len());
                    return Err(self.ends_early(plural(count, "line"), &progress));
                }
                None if values.is_empty() && ends_at_blank => {}
                None if is_over || ends_at_blank && self.blank_line_follows() => break,
                _ => {}
            }
            let places = self.line_of(pattern, |it, places| it.element(places, item).is_ok());
            let value = match places.and_then(|places| self.element(&places, item)) {
                Err(error) if is_over => return Err(error),
                read => read.unwrap_or_else(|error| self.slip(error)),
            };
            self.pay_for(value.weight())?;
            values.push(value);
        }
        if count.is_none() {
            self.refuse_empty_row()?;
        }
        Ok(match shape.ty {
            Type::Set(_) => Value::set(values),
            _ => Value::list(values),
        })
    }

    fn blank_line_follows(&self) -> bool {
        let lines = self.rest().split('\n').skip(1);
        lines
            .take_while(|line| line.trim().is_empty())
            .any(is_blank)
    }

    fn element(&self, places: &Places, item: ValueSpec) -> Read {
        match &places[..] {
            [only] => self.inserted(only.clone(), item),
            _ => (places.iter().enumerate())
                .map(|(index, place)| self.inserted(place.clone(), item.part(index)))
                .collect::<Read<_>>()
                .map(Value::Tuple),
        }
    }
}
