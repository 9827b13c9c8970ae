//! The language: from text and data to a checked instance, and the interpreter that defines it.

pub mod check;
pub mod data;
pub mod diagnostic;
pub mod eval;
pub mod model;
pub mod reference;
pub mod resolve;
pub mod syntax;
