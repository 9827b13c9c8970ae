//! Writing instances as data, and the line by which such data names its own params.

use super::builder::Built;
use crate::lang::check::recipe::{Input, InputItem};
use crate::lang::check::{Puzzle, advice, codes};
use crate::lang::data::{INPUT_MARK, LinePattern, input_line, normalized};
use crate::lang::diagnostic::{Diagnostic, Source};
use crate::lang::model::{ConstantId, Instance, Printer, Type, Value};

/// One way to write instances. Only reading them back shows whether it suits them.
pub struct PackFormat<'a> {
    puzzle: &'a Puzzle,
    /// One of the puzzle's `input`. Without it the data names `params`.
    layout: Option<&'a [InputItem]>,
    params: Vec<ConstantId>,
    /// Whether values have their brackets and quotes.
    is_literal: bool,
}

/// What the first line of some data says of its layout, if it does.
pub(super) fn input_of(source: &Source, puzzle: &Puzzle) -> Built<Option<Input>> {
    let Some((line, names)) = input_line(&source.text) else {
        return Ok(None);
    };
    let (span, mut items) = (source.span(line), Vec::<InputItem>::new());
    for name in names.split(',').map(|it| normalized(it.trim())) {
        let Some((param, _)) = puzzle.params().find(|it| it.1 == name) else {
            let mistake = advice::unknown("param", &name, puzzle.params().map(|it| it.1));
            return Err(mistake.with_label(span, "the data names it here"));
        };
        if items
            .iter()
            .flat_map(InputItem::params)
            .any(|it| it == param)
        {
            let message = format!("the data names `{name}` twice");
            return Err(Diagnostic::error(codes::DUPLICATE, message).with_label(span, "here"));
        }
        let (count, each) = (None, None);
        items.push(InputItem::Param { param, count, each });
    }
    let (layouts, until) = (vec![items], None);
    Ok(Some(Input {
        layouts,
        until,
        span,
    }))
}

impl Puzzle {
    /// The ways to write instances in which these params are not as by default, the plainest first.
    pub fn pack_formats(&self, params: &[ConstantId]) -> Vec<PackFormat<'_>> {
        let has_files = |item: &InputItem| matches!(item, InputItem::Line { slots, .. } if slots.iter().any(|it| it.is_file));
        let layouts = self.recipe.input.iter().flat_map(|it| &it.layouts);
        let layouts = layouts.filter(|it| !it.iter().any(has_files));
        let format = |layout, is_literal| PackFormat {
            puzzle: self,
            layout,
            params: params.to_vec(),
            is_literal,
        };
        (layouts.map(|it| Some(&it[..])).chain([None]))
            .flat_map(|layout| [false, true].map(|it| format(layout, it)))
            .collect()
    }
}

impl PackFormat<'_> {
    /// The line that the data must start with, if any.
    pub fn header(&self) -> Option<String> {
        let name = |&param: &ConstantId| self.puzzle.recipe.target(param).name.as_str();
        let names = Vec::from_iter(self.params.iter().map(name));
        (self.layout.is_none()).then(|| format!("{INPUT_MARK}{}\n", names.join(", ")))
    }

    /// One param as a literal, whatever the format.
    pub fn value(&self, param: ConstantId, instance: &Instance, picture: &[Value]) -> String {
        let format = &PackFormat {
            params: Vec::new(),
            is_literal: true,
            ..*self
        };
        let writer = ParamWriter {
            format,
            instance,
            picture,
        };
        writer.rows(param).concat()
    }

    /// The lines of one instance. `picture` has the squares of the grid that sizes the board.
    pub fn write(&self, instance: &Instance, picture: &[Value]) -> String {
        let writer = ParamWriter {
            format: self,
            instance,
            picture,
        };
        let lines: Vec<String> = match self.layout {
            Some(layout) => layout.iter().map(|it| writer.item(it)).collect(),
            None => self
                .params
                .iter()
                .map(|&it| writer.rows(it).join("\n"))
                .collect(),
        };
        lines.into_iter().map(|it| it + "\n").collect()
    }
}

struct ParamWriter<'a> {
    format: &'a PackFormat<'a>,
    instance: &'a Instance,
    picture: &'a [Value],
}

impl ParamWriter<'_> {
    fn item(&self, item: &InputItem) -> String {
        match item {
            InputItem::Param {
                param, each: None, ..
            } => self.rows(*param).join("\n"),
            InputItem::Param {
                param,
                each: Some(pattern),
                ..
            } => self.each(*param, pattern),
            InputItem::Line { pattern, slots } => pattern.filled(slots.iter().map(|slot| {
                let is_of_chars = *self.param(slot.param).1.item() == Type::Char;
                let is_packed = is_of_chars && !self.format.is_literal;
                self.rows(slot.param).join(if is_packed { "" } else { " " })
            })),
        }
    }

    fn each(&self, param: ConstantId, pattern: &LinePattern) -> String {
        let (value, ty) = self.param(param);
        let line = |element: Value| match &element {
            Value::Tuple(parts) if parts.len() == pattern.value_count() => {
                let part = |(index, part)| self.line(part, ty.item().part(index));
                pattern.filled(parts.iter().enumerate().map(part))
            }
            _ => pattern.filled([self.line(&element, ty.item())]),
        };
        Vec::from_iter(value.elements().iter().map(line)).join("\n")
    }

    fn param(&self, param: ConstantId) -> (&Value, &Type) {
        let ty = &self.format.puzzle.recipe.target(param).ty;
        (&self.instance.constants[param.0], ty)
    }

    fn rows(&self, param: ConstantId) -> Vec<String> {
        let (value, ty) = self.param(param);
        let rows: Vec<String> = match (value, self.instance.board.as_deref()) {
            (Value::Map(grid), Some(board)) if grid.board().is_some() => {
                // What stands in a hole is not kept, so any value will do there.
                let square = |cell| grid.get(&Value::Cell(cell)).unwrap_or(grid.values().get(0));
                let squares = match self.format.puzzle.recipe.sizes_the_board(param) {
                    true => self.picture.to_vec(),
                    false => board.squares().map(square).cloned().collect(),
                };
                let row = |row: &[Value]| Value::list(row.iter().cloned());
                let rows = squares.chunks(board.cols as usize).map(row);
                let ty = Type::list(ty.item().clone());
                if self.format.is_literal {
                    return vec![self.line(&Value::list(rows), &Type::list(ty))];
                }
                rows.map(|row| self.line(&row, &ty)).collect()
            }
            (Value::List(_) | Value::Set(_), _) if !self.format.is_literal && is_row(ty.item()) => {
                let items = value.items();
                items.iter().map(|it| self.line(&it, ty.item())).collect()
            }
            _ => vec![self.line(value, ty)],
        };
        rows.into_iter()
            .map(|it| it.trim_end().to_owned())
            .collect()
    }

    fn line(&self, value: &Value, ty: &Type) -> String {
        match self.format.is_literal {
            true => self.instance.printer().quoted(value, ty),
            false => tokens(value, ty, self.instance.printer()),
        }
    }
}

fn is_row(ty: &Type) -> bool {
    matches!(ty, Type::Tuple(_) | Type::List(_) | Type::Set(_)) && !ty.is_text()
}

fn tokens(value: &Value, ty: &Type, printer: Printer) -> String {
    let parts: Vec<String> = match value {
        Value::Tuple(parts) => {
            let part = |(index, part)| tokens(part, ty.part(index), printer);
            parts.iter().enumerate().map(part).collect()
        }
        _ if value.is_compound() && !ty.is_text() => {
            let items = value.items();
            items
                .iter()
                .map(|it| tokens(&it, ty.item(), printer))
                .collect()
        }
        _ => return printer.bare(value, ty),
    };
    parts.join(" ")
}
