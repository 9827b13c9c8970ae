//! Where the value of a constant comes from.

use std::ops::Range;
use std::sync::Arc;

use crate::lang::check::recipe::Given;
use crate::lang::data::{Document, LinePattern};
use crate::lang::diagnostic::Span;
use crate::lang::model::Value;

#[derive(Clone)]
pub enum Origin<'a> {
    Given(&'a Given),
    /// A part of a data file.
    Data(Arc<Document>, Extent),
    /// All of a file that the data names.
    File(Arc<Document>),
    /// `input` has not come to it yet.
    Unread,
    /// One of many that are tried in turn. The grid that sizes the board is a list of rows.
    Varied(Value),
}

#[derive(Clone, Debug)]
pub struct Extent {
    pub bytes: Range<usize>,
    pub manner: Manner,
}

#[derive(Clone, Debug)]
pub enum Manner {
    /// With the `n` of `xs[n]`, and the pattern of `xs each "…"`.
    Flowing(Option<u64>, Option<Arc<LinePattern>>),
    /// At a name in a pattern.
    Inserted,
    /// The name of a file that holds the value.
    File,
}

impl Origin<'_> {
    pub fn span(&self) -> Option<Span> {
        match self {
            Self::Given(given) => Some(given.span()),
            Self::Data(document, extent) => {
                let text = document.text()[extent.bytes.clone()].trim_start();
                Some(document.span(extent.bytes.end - text.len()..extent.bytes.end))
            }
            Self::File(document) => Some(document.span(document.first_line(document.all()))),
            Self::Unread | Self::Varied(_) => None,
        }
    }
}
