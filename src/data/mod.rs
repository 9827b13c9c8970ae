//! Decodes files, and reads a param's value by its type.

pub mod codes;
mod decode;

pub use decode::{Decoded, MAX_DATA_BYTES, decode};
