//! The one style of `wend fmt`.
//!
//! Where a line breaks is mostly the author's choice. Spaces, indentation, blank lines, separators
//! and the places of braces are not.

mod page;
mod printer;
#[cfg(test)]
mod tests;

use super::parse_file;
use super::parser::{Pair, Rule, TreeBuilder};
use crate::lang::diagnostic::{Diagnostic, Source, Sources};
use printer::Formatter;

#[derive(Debug)]
pub enum Unformatted {
    /// The file does not parse.
    Mistakes(Vec<Diagnostic>),
    /// The result would not read as the same puzzle.
    Altered,
}

/// The file in the one style. Its lines must end in `\n` alone.
pub fn format(source: &Source) -> Result<String, Unformatted> {
    let (_, mistakes) = parse_file(source);
    if !mistakes.is_empty() {
        return Err(Unformatted::Mistakes(mistakes));
    }
    let builder = TreeBuilder::new(source);
    let file = (builder.parse(Rule::file)).map_err(|it| Unformatted::Mistakes(vec![it]))?;
    let formatted = Formatter::new(&builder).file(file.clone());

    let result = Sources::default().add(&source.name, &formatted);
    let rereader = TreeBuilder::new(&result);
    match rereader.parse(Rule::file) {
        Ok(reread) if essence(reread.clone(), &rereader).eq(essence(file, &builder)) => {
            Ok(formatted)
        }
        Ok(_) => Err(Unformatted::Altered),
        Err(past_a_limit) => Err(Unformatted::Mistakes(vec![Diagnostic::error(
            past_a_limit.code,
            format!("once formatted, {}", past_a_limit.message),
        )])),
    }
}

/// All that the tree is built from: each rule in order, with its number of children and its words.
fn essence<'a>(
    file: Pair<'a>,
    builder: &'a TreeBuilder,
) -> impl Iterator<Item = (Rule, usize, Vec<String>)> + 'a {
    file.into_inner().flatten().map(|pair| {
        let (rule, children) = (pair.as_rule(), pair.clone().into_inner().len());
        let words = match rule {
            Rule::picture => (builder.picture(&pair).into_iter().map(|row| row.text)).collect(),
            _ if children == 0 => vec![spelling(&pair).to_owned()],
            _ => Vec::new(),
        };
        (rule, children, words)
    })
}

/// How a token is written. Only `not in` has a choice.
fn spelling<'a>(token: &Pair<'a>) -> &'a str {
    match token.as_str() {
        text if token.as_rule() == Rule::infix && text.starts_with("not") => "not in",
        text => text,
    }
}
