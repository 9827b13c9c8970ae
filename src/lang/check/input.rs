//! Typing `input`: its layouts, its patterns and its format.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checker::{Checker, Typed};
use super::codes;
use super::recipe::{Input, InputItem, Slot};
use crate::lang::data::{Format, LinePattern, Piece, a_value_of, plural};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{ConstantId, Type};
use crate::lang::syntax::ast::{self, BoardShape, FormatLine, Name, PatternPart};

type ParamsSeen<'n> = FxHashMap<&'n str, Span>;

impl Checker<'_> {
    pub fn input(&mut self, written: &ast::Input, span: Span) -> Typed<()> {
        let mut layouts = Vec::new();
        for layout in &written.layouts {
            let mut seen = ParamsSeen::default();
            let items = layout
                .iter()
                .filter_map(|item| self.input_item(item, &mut seen));
            layouts.push(items.collect::<Vec<_>>());
        }
        let mut format = Format::default();
        for (line, span) in &written.format {
            let declared = self.format_line(line, *span, &layouts, &mut format);
            self.recover(declared);
        }
        let until = written
            .until
            .as_ref()
            .map(|until| self.condition(until, "`until`"));
        let until = until
            .map(|until| self.constant(until, "`until`"))
            .transpose()?;
        self.recipe.format = Arc::new(format);
        self.recipe.input = Some(Input {
            layouts,
            until,
            span,
        });
        Ok(())
    }

    fn input_item<'n>(
        &mut self,
        item: &'n ast::InputItem,
        seen: &mut ParamsSeen<'n>,
    ) -> Option<InputItem> {
        for name in item.params() {
            self.names.mention(&name.text);
        }
        let (name, count, each) = match item {
            ast::InputItem::Line(pattern) => return self.line_item(pattern, seen),
            ast::InputItem::Param { name, count, each } => (name, count, each),
        };
        let count = count
            .as_ref()
            .map(|count| self.expr_of(count, &Type::Int, "a count"));
        let param = self.param_once(name, seen)?;
        let count = count.map(|count| {
            self.countable(param, name)
                .and_then(|()| self.constant(count, "a count"))
        });
        let each = each.as_ref().map(|pattern| self.each(param, name, pattern));
        Some(InputItem::Param {
            param,
            count: self.recover(count.transpose())?,
            each: self.recover(each.transpose())?.map(Arc::new),
        })
    }

    fn line_item<'n>(
        &mut self,
        written: &'n ast::PatternSyntax,
        seen: &mut ParamsSeen<'n>,
    ) -> Option<InputItem> {
        let slot = |part: &'n PatternPart| match part {
            PatternPart::Value(name) | PatternPart::File(name) => {
                let is_file = matches!(part, PatternPart::File(_));
                Some(
                    self.param_once(name, seen)
                        .map(|param| Slot { param, is_file }),
                )
            }
            _ => None,
        };
        let slots: Vec<_> = written.parts.iter().filter_map(slot).collect();
        let slots: Vec<_> = slots.into_iter().collect::<Option<_>>()?;
        let type_of = |slot: &Slot| match slot.is_file {
            true => Type::text(),
            false => self.recipe.target(slot.param).ty.clone(),
        };
        let pattern = self.data_pattern(written, &slots.iter().map(type_of).collect::<Vec<_>>());
        let pattern = self.recover(pattern)?;
        Some(InputItem::Line { pattern, slots })
    }

    fn each(
        &self,
        param: ConstantId,
        name: &Name,
        written: &ast::PatternSyntax,
    ) -> Typed<LinePattern> {
        let ty = &self.recipe.target(param).ty;
        if !matches!(ty, Type::List(_) | Type::Set(_) | Type::Unknown) {
            return Err(
                Diagnostic::error(codes::BAD_INPUT, "`each` is for a list or a set")
                    .with_label(name.span, format!("this is {}", a_value_of(ty)))
                    .with_help(format!(
                        "for one line, write the pattern alone, with `{{{}}}` in it",
                        name.text
                    )),
            );
        }
        refuse_files(written)?;
        let found = written.names().count();
        match ty.item() {
            Type::Tuple(parts) if parts.len() == found => self.data_pattern(written, parts),
            item if found == 1 || *ty == Type::Unknown => self.data_pattern(written, &vec![item.clone(); found]),
            item => Err(Diagnostic::error(
                codes::BAD_INPUT,
                "after `each`, a pattern has one name for the element, or one for each part of a tuple",
            )
            .with_label(written.span, format!("this has {}", plural(found as u64, "name")))
            .with_label(name.span, format!("an element of this is {}", a_value_of(item)))
            .with_help("write `{_}` for what is to be passed over")),
        }
    }

    /// `types` are those of the pattern's names.
    fn data_pattern(&self, written: &ast::PatternSyntax, types: &[Type]) -> Typed<LinePattern> {
        let pieces = pieces(written, types);
        let has_own_end = |ty: &Type| matches!(ty, Type::Char | Type::Enum(_) | Type::Unknown);
        let runs_together = |pair: &[Piece]| matches!(pair, [Piece::Value(a), Piece::Value(b)] if !has_own_end(a) && !has_own_end(b));
        if pieces.windows(2).any(runs_together) {
            return Err(Diagnostic::error(
                codes::BAD_INPUT,
                "nothing shows where one value of this pattern ends and the next starts",
            )
            .with_label(written.span, "two names touch in this")
            .with_help("write what stands between them"));
        }
        LinePattern::new(self.text(written.span), &pieces).ok_or_else(|| too_long(written))
    }

    fn prose_pattern(&self, written: &ast::PatternSyntax) -> Typed<LinePattern> {
        refuse_files(written)?;
        let has_letters =
            |part: &PatternPart| matches!(part, PatternPart::Letters(it) if !it.trim().is_empty());
        if !written.parts.iter().any(has_letters) {
            return Err(Diagnostic::error(
                codes::BAD_INPUT,
                "this pattern would take lines of data too",
            )
            .with_label(written.span, "it has nothing but insertions")
            .with_help("write what such a line always has; `notes` passes over any prose"));
        }
        let types = vec![Type::text(); written.names().count()];
        LinePattern::of_prose(self.text(written.span), &pieces(written, &types))
            .ok_or_else(|| too_long(written))
    }

    fn format_line(
        &self,
        line: &FormatLine,
        span: Span,
        layouts: &[Vec<InputItem>],
        format: &mut Format,
    ) -> Typed<()> {
        let is_picture = |param: ConstantId| self.sizes_board(&self.recipe.target(param).name);
        let params = || layouts.iter().flatten().flat_map(InputItem::params);
        let misplaced = |message: &str, help: &str| {
            Err(Diagnostic::error(codes::BAD_INPUT, message)
                .with_label(span, "this cannot apply")
                .with_help(help))
        };
        match line {
            FormatLine::Comment(marks) => format.comments.extend_from_slice(marks),
            FormatLine::Header(patterns) => {
                for pattern in patterns {
                    format.headers.push(self.prose_pattern(pattern)?);
                }
            }
            FormatLine::Title(pattern, side) => {
                format.titles.push((self.prose_pattern(pattern)?, *side))
            }
            FormatLine::Read(spellings) => format.spellings.extend(spellings),
            FormatLine::Notes => {
                let is_wordy = |ty: &Type| {
                    matches!(ty, Type::Char | Type::Bool | Type::Enum(_) | Type::Offset)
                };
                let reads_words = |item: &InputItem| match item {
                    InputItem::Param {
                        param, each: None, ..
                    } => {
                        let ty = &self.recipe.target(*param).ty;
                        ty.any_part(&is_wordy) && !(is_picture(*param) && *ty.item() == Type::Char)
                    }
                    _ => true,
                };
                if layouts
                    .iter()
                    .filter_map(|layout| layout.first())
                    .any(reads_words)
                {
                    return misplaced(
                        "notes could not be told from data that may start with a word",
                        "say what such lines look like, with `comment`, `header` or `title`",
                    );
                }
                format.has_notes = true;
            }
            FormatLine::RunLength(_) | FormatLine::BlankRows => {
                let is_of_chars = |param| {
                    matches!(
                        self.recipe.target(param).ty.item(),
                        Type::Char | Type::Unknown
                    )
                };
                if params().next().is_some()
                    && !params().any(|it| is_picture(it) && is_of_chars(it))
                {
                    return misplaced(
                        "this is for a picture, and `input` reads none",
                        "a picture is a grid of chars that sizes the board, as in `board like level`",
                    );
                }
                match line {
                    FormatLine::RunLength(separator) => {
                        (format.has_runs, format.row_separator) = (true, *separator)
                    }
                    _ => format.has_blank_rows = true,
                }
            }
        }
        Ok(())
    }

    fn sizes_board(&self, name: &str) -> bool {
        self.names.board.map_or(
            self.names.board_is_doubtful,
            |board| matches!(&board.shape, BoardShape::Like { grid, .. } if grid.text == name),
        )
    }

    fn countable(&self, param: ConstantId, name: &Name) -> Typed<()> {
        let ty = &self.recipe.target(param).ty;
        if self.sizes_board(&name.text)
            || matches!(ty, Type::List(_) | Type::Set(_) | Type::Unknown)
        {
            return Ok(());
        }
        Err(Diagnostic::error(
            codes::BAD_INPUT,
            "a count is for a list, a set, or the grid that sizes the board",
        )
        .with_label(name.span, format!("this is {}", a_value_of(ty)))
        .with_help("leave the count out"))
    }
}

fn pieces<'a>(written: &'a ast::PatternSyntax, types: &'a [Type]) -> Vec<Piece<'a>> {
    let (mut types, last) = (types.iter(), written.parts.len().saturating_sub(1));
    let piece = |(index, part): (usize, &'a PatternPart)| match part {
        // A line is matched without the spaces at its ends.
        PatternPart::Letters(letters) => {
            let letters = if index == 0 {
                letters.trim_start()
            } else {
                letters
            };
            Piece::Letters(if index == last {
                letters.trim_end()
            } else {
                letters
            })
        }
        PatternPart::Ignored => Piece::Ignored,
        _ => Piece::Value(types.next().expect("each name has a type")),
    };
    written.parts.iter().enumerate().map(piece).collect()
}

fn refuse_files(written: &ast::PatternSyntax) -> Typed<()> {
    match written
        .parts
        .iter()
        .find(|it| matches!(it, PatternPart::File(_)))
    {
        Some(PatternPart::File(name)) => Err(Diagnostic::error(
            codes::BAD_INPUT,
            "only a param can be read from a file",
        )
        .with_label(name.span, "in this pattern, a name is no param")),
        _ => Ok(()),
    }
}

fn too_long(written: &ast::PatternSyntax) -> Diagnostic {
    Diagnostic::error(codes::TOO_COMPLEX, "this pattern is too long")
        .with_label(written.span, "read the line in parts")
}
