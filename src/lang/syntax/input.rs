//! Building `input`: its layouts, its patterns and its format.

use super::ast::{Expr, ExprKind, Input, InputItem, Name, TextPart};
use super::codes;
use super::parser::{Pair, Parsed, Parts, Rule, TreeBuilder};
use crate::lang::diagnostic::{Diagnostic, Span};

/// A text with insertions, to be read backward.
#[derive(Clone, Debug)]
pub struct PatternSyntax {
    pub parts: Vec<PatternPart>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternPart {
    Letters(String),
    /// `{_}`
    Ignored,
    /// `{name}`
    Value(Name),
    /// `{file(name)}`
    File(Name),
}

#[derive(Clone, Debug)]
pub enum FormatLine {
    Comment(Vec<String>),
    Header(Vec<PatternSyntax>),
    Title(PatternSyntax, Option<Side>),
    Notes,
    /// Each character with the one that it stands for.
    Read(Vec<(char, char)>),
    /// With the character that parts the rows of one line.
    RunLength(Option<char>),
    BlankRows,
}

/// Where a title stands, seen from its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Above,
    Below,
}

impl PatternSyntax {
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.parts.iter().filter_map(|part| match part {
            PatternPart::Value(name) | PatternPart::File(name) => Some(name),
            PatternPart::Letters(_) | PatternPart::Ignored => None,
        })
    }
}

impl InputItem {
    pub fn params(&self) -> Vec<&Name> {
        match self {
            Self::Param { name, .. } => vec![name],
            Self::Line(pattern) => pattern.names().collect(),
        }
    }
}

impl TreeBuilder<'_> {
    pub fn input(&mut self, parts: &mut Parts) -> Parsed<Input> {
        let mut layouts = Vec::new();
        while let Some(layout) = parts.accept(Rule::layout) {
            let items = Parts::of(layout).map(|item| self.input_item(item));
            layouts.push(items.collect::<Parsed<_>>()?);
            parts.accept(Rule::OR);
        }
        let until = self.expr_after(parts, Rule::UNTIL)?;
        let mut format = Vec::new();
        if let Some(body) = parts.accept(Rule::format_body) {
            for line in Parts::of(body).all(Rule::format_line) {
                let span = self.trimmed_span(&line);
                format.push((self.format_line(line)?, span));
            }
        }
        Ok(Input {
            layouts,
            until,
            format,
        })
    }

    fn input_item(&mut self, item: Pair) -> Parsed<InputItem> {
        let mut parts = Parts::of(item);
        if let Some(text) = parts.accept(Rule::text) {
            return self.line_pattern(text).map(InputItem::Line);
        }
        let name = self.name(&parts.any());
        let count = self.optional(&mut parts, Rule::expr, Self::expr)?;
        let each = parts.all(Rule::text).next();
        let each = each.map(|text| self.line_pattern(text)).transpose()?;
        Ok(InputItem::Param { name, count, each })
    }

    fn line_pattern(&mut self, text: Pair) -> Parsed<PatternSyntax> {
        let Expr { kind, span } = self.quoted_text(text)?;
        let ExprKind::Text(parts) = kind else {
            unreachable!("a quoted text is a text")
        };
        let parts = parts.into_iter().map(pattern_part).collect::<Parsed<_>>()?;
        Ok(PatternSyntax { parts, span })
    }

    fn format_line(&mut self, line: Pair) -> Parsed<FormatLine> {
        let mut parts = Parts::of(line);
        Ok(match parts.any().as_rule() {
            Rule::COMMENT_WORD => {
                FormatLine::Comment(parts.map(|it| self.marks(&it)).collect::<Parsed<_>>()?)
            }
            Rule::HEADER => {
                let patterns = parts.map(|text| self.line_pattern(text));
                FormatLine::Header(patterns.collect::<Parsed<_>>()?)
            }
            Rule::TITLE => {
                let pattern = self.line_pattern(parts.any())?;
                let side = parts.next().map(|side| match side.as_rule() {
                    Rule::ABOVE => Side::Above,
                    _ => Side::Below,
                });
                FormatLine::Title(pattern, side)
            }
            Rule::READ => {
                let (written, _, meant) = (parts.any(), parts.any(), parts.any());
                FormatLine::Read(self.spellings(&written, &meant)?)
            }
            Rule::RUN_LENGTH => {
                FormatLine::RunLength(parts.next().map(|it| self.character(&it)).transpose()?)
            }
            Rule::NOTES => FormatLine::Notes,
            _ => FormatLine::BlankRows,
        })
    }

    fn marks(&self, quoted: &Pair) -> Parsed<String> {
        let marks = match quoted.as_rule() {
            Rule::character => self.character(quoted)?.into(),
            _ => self.title(quoted)?.text,
        };
        if marks.is_empty() {
            let message = "expected at least one character in the quotes";
            return Err(Diagnostic::error(codes::SYNTAX, message)
                .with_label(self.span(quoted), "this is empty"));
        }
        Ok(marks)
    }

    fn spellings(&self, written: &Pair, meant: &Pair) -> Parsed<Vec<(char, char)>> {
        let (from, to) = (self.marks(written)?, self.marks(meant)?);
        let (wanted, found) = (from.chars().count(), to.chars().count());
        if found != 1 && found != wanted {
            let message = "after `as` comes one character, or one for each before it";
            return Err(Diagnostic::error(codes::SYNTAX, message)
                .with_label(self.span(meant), format!("this holds {found}"))
                .with_label(self.span(written), format!("this holds {wanted}")));
        }
        Ok(from.chars().zip(to.chars().cycle()).collect())
    }
}

fn pattern_part(part: TextPart) -> Parsed<PatternPart> {
    let inserted = match part {
        TextPart::Letters(letters) => return Ok(PatternPart::Letters(letters)),
        TextPart::Insertion(inserted) => inserted,
    };
    let name = |expr: &Expr| match &expr.kind {
        ExprKind::Name(text) => Some(Name {
            text: text.clone(),
            span: expr.span,
        }),
        _ => None,
    };
    let part = match &inserted.kind {
        ExprKind::Name(text) if text == "_" => Some(PatternPart::Ignored),
        ExprKind::Call(function, arguments) if function.text == "file" && arguments.len() == 1 => {
            name(&arguments[0]).map(PatternPart::File)
        }
        _ => name(&inserted).map(PatternPart::Value),
    };
    part.ok_or_else(|| {
        Diagnostic::error(codes::SYNTAX, "a pattern reads values, and works none out")
            .with_label(inserted.span, "expected a name, `_` or `file(name)`")
            .with_help("read the value into a param, and work the rest out in a `const`")
    })
}
