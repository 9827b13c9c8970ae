//! Splits labels that are run together, as in `uurrDull` or `R U2 F'`, by what is legal on the way.

use std::collections::BTreeMap;

use super::codes;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Interpreter;
use crate::lang::model::State;
use crate::solve::LegalMoves;

/// Beyond one for each byte of the text.
const MOST_PREFIXES: usize = 100_000;

/// Where one label may end and the next begin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Boundary {
    Separator,
    NotInNumber,
    Anywhere,
}

/// The legal labels that a text begins with, and the rest of it.
pub struct Spelled<'t> {
    pub labels: Vec<String>,
    pub rest: &'t str,
}

/// Some labels that spell the start of the text: the last, and the prefix before it.
type Prefix = Option<(usize, String)>;

struct LabelSplitter<'s, 'a> {
    interpreter: &'s mut Interpreter<'a>,
    prefixes: Vec<Prefix>,
}

/// The one way to spell all of the text, or else the one that gets furthest. A way that parts
/// labels only at spaces and commas comes before any other.
pub fn split<'t>(
    text: &'t str,
    states: &[State],
    loosest: Boundary,
    interpreter: &mut Interpreter,
) -> Result<Spelled<'t>, Diagnostic> {
    let prefixes = Vec::new();
    let mut splitter = LabelSplitter {
        interpreter,
        prefixes,
    };
    let spaced = splitter.run(text, states, Boundary::Separator)?;
    match spaced.rest {
        "" => Ok(spaced),
        _ => splitter.run(text, states, loosest),
    }
}

pub fn is_separator(ch: char) -> bool {
    ch.is_whitespace() || ch == ','
}

impl LabelSplitter<'_, '_> {
    fn run<'t>(
        &mut self,
        text: &'t str,
        states: &[State],
        boundary: Boundary,
    ) -> Result<Spelled<'t>, Diagnostic> {
        self.prefixes = vec![None];
        let offset = |rest: &str| text.len() - rest.trim_start_matches(is_separator).len();
        // By where prefixes end and the states that they may lead to, at most two of them.
        let mut waiting = BTreeMap::from([((offset(text), states.to_vec()), vec![0])]);
        let (mut furthest, mut whole) = ((offset(text), 0), Vec::new());
        while let Some(((at, states), prefixes)) = waiting.pop_first() {
            furthest = (at, prefixes[0]);
            if at == text.len() {
                whole.extend(prefixes);
                continue;
            }
            for (label, next) in self.steps(&states) {
                let Some(rest) =
                    after(&label, &text[at..]).filter(|it| boundary.allows(&label, it))
                else {
                    continue;
                };
                let known = waiting.entry((offset(rest), next)).or_default();
                for &prefix in prefixes.iter().take(2 - known.len()) {
                    known.push(self.prefixes.len());
                    self.prefixes.push(Some((prefix, label.clone())));
                }
            }
            if self.prefixes.len() > text.len() + MOST_PREFIXES {
                return Err(ambiguous("in a great many ways".into()));
            }
        }
        if let [first, second, ..] = whole[..] {
            return Err(difference(&self.labels(first), &self.labels(second)));
        }
        Ok(Spelled {
            labels: self.labels(furthest.1),
            rest: &text[furthest.0..],
        })
    }

    /// For each legal label, the states that it may lead to.
    fn steps(&mut self, states: &[State]) -> BTreeMap<String, Vec<State>> {
        let mut steps = BTreeMap::<_, Vec<State>>::new();
        for state in states {
            for (label, _, next) in LegalMoves::labelled(state, self.interpreter) {
                steps.entry(label).or_default().push(next.state);
            }
        }
        for states in steps.values_mut() {
            states.sort();
            states.dedup();
        }
        steps
    }

    fn labels(&self, prefix: usize) -> Vec<String> {
        let last = self.prefixes[prefix].as_ref();
        let links = std::iter::successors(last, |it| self.prefixes[it.0].as_ref());
        let mut labels = Vec::from_iter(links.map(|it| it.1.clone()));
        labels.reverse();
        labels
    }
}

impl Boundary {
    fn allows(self, label: &str, rest: &str) -> bool {
        let is_digit = |ch: char| ch.is_ascii_digit();
        match self {
            Self::Separator => rest.is_empty() || rest.starts_with(is_separator),
            Self::NotInNumber => !(label.ends_with(is_digit) && rest.starts_with(is_digit)),
            Self::Anywhere => true,
        }
    }
}

/// What follows the label, if the text begins with it. Spaces may be left out, and added anywhere
/// but inside a word.
fn after<'t>(label: &str, text: &'t str) -> Option<&'t str> {
    let (mut rest, mut is_in_word) = (text, false);
    for ch in label.chars() {
        if !(is_in_word && ch.is_alphanumeric()) {
            rest = rest.trim_start();
        }
        if !ch.is_whitespace() {
            rest = rest.strip_prefix(ch)?;
        }
        is_in_word = ch.is_alphanumeric();
    }
    (!label.trim().is_empty()).then_some(rest)
}

fn difference(one: &[String], other: &[String]) -> Diagnostic {
    let step = std::iter::zip(one, other)
        .take_while(|(a, b)| a == b)
        .count();
    let [one, other] = [one, other].map(|it| it.get(step).map_or("", String::as_str));
    ambiguous(format!(
        "in two ways: step {} may be `{one}` or `{other}`",
        step + 1
    ))
}

fn ambiguous(how: String) -> Diagnostic {
    Diagnostic::error(
        codes::AMBIGUOUS_MOVES,
        format!("the moves can be split {how}"),
    )
    .with_help("put a space or a comma between them")
}
