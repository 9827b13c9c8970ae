//! Decodes files, and reads a param's value by its type and the puzzle's declared format.
//!
//! Nothing is guessed: data that fits two readings is an error, and so is a line that would
//! otherwise be skipped though it could be data.

pub mod codes;
mod decode;
mod document;
mod error;
mod format;
mod legend;
mod lines;
mod literal;
mod notes;
mod packed;
mod pattern;
mod picture;
mod reader;
mod rectangle;
mod run_length;
mod scalar;
mod sequence;
mod shape;
mod table;
#[cfg(test)]
mod tests;

pub use decode::{MAX_DATA_BYTES, decode, normalized};
pub use document::Document;
pub use error::DataError;
pub use format::{Format, INPUT_MARK, TITLE_MARK, input_line};
pub use legend::Alphabet;
pub use pattern::{LinePattern, Piece};
pub use reader::Reader;
pub use rectangle::Rectangle;
pub use scalar::{chess_square, packed_value};
pub use shape::{ValueSpec, a_value_of, describe_members, plural};
