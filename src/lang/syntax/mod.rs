//! Text to a tree with byte spans, by way of `grammar/wend.pest`.
//!
//! Every tree is at most [`MAX_NESTING`] deep, so it can be walked by recursion on a 64 MB stack.

pub mod ast;
mod blanked;
pub mod codes;
mod data_literal;
mod declarations;
mod expressions;
mod format;
mod habits;
mod input;
mod json_literal;
mod keywords;
mod literals;
mod lookalikes;
mod methods;
mod mistakes;
mod parser;
mod spelling;
mod statements;
#[cfg(test)]
mod tests;
mod uses;
mod walk;

use crate::lang::diagnostic::{Diagnostic, Source};
use parser::{Rule, TreeBuilder};

pub use blanked::{BlankedText, without_comments};
pub use data_literal::{Literal, LiteralError, LiteralKind, parse_literal};
pub use format::{Unformatted, format};
pub use keywords::*;
pub use spelling::nearest;
pub use uses::{FindUsed, Linked, UsedFile, find_no_file, link, seen_from_main};

/// The size of the largest puzzle file.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// How deep brackets and blocks may nest. Each operator of a chain and each `else if` is a level.
pub const MAX_NESTING: usize = 1000;

/// Parses a puzzle file. What cannot be read is reported, and stands in the tree as `Broken`.
pub fn parse_file(source: &Source) -> (ast::File, Vec<Diagnostic>) {
    let mut builder = TreeBuilder::new(source);
    let file = match builder.parse(Rule::file) {
        Ok(pair) => builder.file(pair),
        Err(refusal) => return (ast::File::default(), vec![refusal]),
    };
    (file, builder.finish())
}

/// Parses a text that is one expression, such as the value of a flag.
pub fn parse_expression(source: &Source) -> Result<ast::Expr, Diagnostic> {
    let mut builder = TreeBuilder::new(source);
    let pair = builder.parse(Rule::lone_expression)?;
    builder.reject_marks(&pair)?;
    builder.expr(parser::Parts::of(pair).expect(Rule::expr))
}
