//! Why one move is illegal, or one state is no goal: the line, and the values in it.

use super::Reporter;
use super::theme::{TextStyle, clean, indented};
use super::words::brief;
use crate::inspect::Unmet;
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Obstacle, Rejection, Seen};
use crate::lang::model::{Type, Value};

const LONGEST_QUOTE: usize = 72;
const LONGEST_VALUE: usize = 48;
const MOST_VALUES: usize = 8;

impl Reporter<'_> {
    /// In a few words, and in the author's own where there are any. It is not yet clean.
    pub fn reason(&self, rejection: &Rejection) -> String {
        let line = self.line(rejection.span);
        match (&rejection.because, rejection.obstacle) {
            (Some(because), _) => because.clone(),
            (_, Obstacle::Require) => format!("the `require` on {line} does not hold"),
            (_, Obstacle::Constraint(_)) => format!("the constraint on {line} is broken"),
            (_, Obstacle::Edge) => "it goes off the board".into(),
            (_, Obstacle::Domain(variable)) => {
                format!("it ends outside {}", self.domain_of(variable.0))
            }
            (_, Obstacle::NoChange) => "it changes nothing".into(),
        }
    }

    /// Like `analysis`, but a rule without a `because` is quoted.
    pub fn reason_or_rule(&self, rejection: &Rejection) -> String {
        match (&rejection.because, rejection.obstacle) {
            (None, Obstacle::Require | Obstacle::Constraint(_)) => {
                let line = self.line(rejection.span);
                format!("`{}` on {line}", self.quote_rule(rejection.span))
            }
            _ => self.reason(rejection),
        }
    }

    /// The line that stopped a move, and the values involved.
    pub(super) fn evidence(&self, rejection: &Rejection) -> String {
        let values = match (rejection.obstacle, &rejection.values[..]) {
            (Obstacle::NoChange, _) => return String::new(),
            (Obstacle::Domain(variable), [seen]) => {
                let name = &self.instance.program.variables[variable.0].name;
                vec![clean(&format!(
                    "{name} would be {}",
                    seen.brief(self.instance.printer())
                ))]
            }
            (_, values) => self.values(rejection.span, values),
        };
        self.cite(rejection.span, values)
    }

    pub fn broken_starts(&self, rejections: &[Rejection]) -> String {
        let broken = |it| {
            format!(
                "A start is skipped: {}.\n{}",
                clean(&self.reason(it)),
                self.evidence(it)
            )
        };
        rejections.iter().map(broken).collect()
    }

    pub(super) fn unmet(&self, unmet: &Unmet) -> String {
        let cited = self.cite(unmet.span, self.values(unmet.span, &unmet.values));
        format!("There this part of the goal does not hold:\n{cited}")
    }

    fn cite(&self, span: Span, values: Vec<String>) -> String {
        let line = format!(
            "{}  {}",
            self.theme.paint(TextStyle::Faint, self.place(span)),
            self.quote_rule(span)
        );
        indented(2, [line]) + &indented(4, values)
    }

    /// `part is value` for the parts that tell something and are short enough to take in.
    fn values(&self, whole: Span, parts: &[Seen]) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for part in parts.iter().filter(|part| part.span != whole) {
            let text = self.sources.text(part.span);
            let value = match part.value {
                Value::Undefined => "undefined (off the board)".into(),
                _ => part.brief(self.instance.printer()),
            };
            let is_test = part.ty == Type::Bool && text.contains(char::is_whitespace);
            let is_plain = text.replace(' ', "") == value.replace(' ', "");
            let line = format!("{} is {}", self.quote(part.span), clean(&value));
            if !is_test
                && !is_plain
                && value.chars().count() <= LONGEST_VALUE
                && !lines.contains(&line)
            {
                lines.push(line);
            }
        }
        lines.split_off(lines.len().saturating_sub(MOST_VALUES))
    }

    /// "the domain of `x`", with the domain as it is written.
    pub(super) fn domain_of(&self, variable: usize) -> String {
        let variable = &self.instance.program.variables[variable];
        let written = |span| format!(", `{}` on {}", self.quote(span), self.line(span));
        format!(
            "the domain of `{}`{}",
            clean(&variable.name),
            variable.domain_span.map(written).unwrap_or_default()
        )
    }

    /// A `require` or constraint without its `because`, which is only a form with blanks to fill.
    pub(super) fn quote_rule(&self, span: Span) -> String {
        let text = self.sources.text(span);
        let starts_reason =
            |&(at, word): &(usize, &str)| text[at + word.len()..].trim_start().starts_with('"');
        let length = text
            .match_indices("because")
            .find(starts_reason)
            .map_or(text.len(), |(at, _)| at);
        clean(&brief(&text[..length], LONGEST_QUOTE))
    }

    pub(super) fn quote(&self, span: Span) -> String {
        clean(&brief(self.sources.text(span), LONGEST_QUOTE))
    }
}
