//! A state as the `state` lines that would make it the start.

use crate::lang::diagnostic::Sources;
use crate::lang::model::{Board, Instance, Type, Value};

/// One line for each variable, with the domain that it has now.
pub fn declarations(instance: &Instance, sources: &Sources, state: &[Value]) -> String {
    let mut lines = String::new();
    for (variable, value) in instance.program.declared_variables().iter().zip(state) {
        let ty = &variable.ty;
        let domain = match variable.domain_span {
            Some(span) => Some(sources.text(span).to_owned()),
            // An empty set does not say what it would hold.
            None => {
                (matches!(ty, Type::Set(_)) && value.elements().is_empty()).then(|| ty.to_string())
            }
        };
        let compact = domain
            .as_ref()
            .and(instance.board.as_deref())
            .and_then(|it| digits(value, ty, it));
        lines += &format!(
            "state {}{} = {}\n",
            variable.name,
            domain.map(|it| format!(": {it}")).unwrap_or_default(),
            compact.unwrap_or_else(|| literal(value, ty, instance))
        );
    }
    if let (Some(_), Some(left)) = (instance.program.move_bound, state.last()) {
        lines += &format!("within {} moves\n", left.int());
    }
    lines
}

/// A full grid of single digits or plain chars as one text, which its domain reads back.
fn digits(value: &Value, ty: &Type, board: &Board) -> Option<String> {
    let is_grid = matches!(ty, Type::Map(key, _) if **key == Type::Cell);
    if !is_grid || board.has_holes() || value.elements().len() != board.cell_count() {
        return None;
    }
    let single = |item: Value| match item {
        Value::Int(digit) => char::from_digit(digit.try_into().ok()?, 10),
        Value::Char(ch) => Some(ch).filter(|it| it.is_alphanumeric() || ".#_".contains(*it)),
        _ => None,
    };
    let text: String = value.items().iter().map(single).collect::<Option<_>>()?;
    Some(format!("\"{text}\""))
}

/// As a value prints, but for what would be read back as something else.
fn literal(value: &Value, ty: &Type, instance: &Instance) -> String {
    let printed = || instance.printer().quoted(value, ty);
    let elements = || {
        let each = value
            .elements()
            .iter()
            .map(|it| literal(&it, ty.element(), instance));
        each.collect::<Vec<_>>().join(", ")
    };
    match value {
        Value::Cell(cell) => match instance.board.as_deref().filter(|it| !it.options.chess) {
            Some(board) => format!("cell{:?}", board.numbers(*cell)),
            None => printed(),
        },
        Value::Offset(offset) => format!("offset({}, {})", offset.row, offset.col),
        Value::List(_) if ty.is_text() => printed().replace('{', "{{").replace('}', "}}"),
        Value::List(_) => format!("[{}]", elements()),
        Value::Set(_) => format!("{{{}}}", elements()),
        Value::Tuple(parts) => {
            let each =
                (parts.iter().enumerate()).map(|(at, it)| literal(it, ty.part(at), instance));
            format!("({})", each.collect::<Vec<_>>().join(", "))
        }
        Value::Map(map) => {
            let entry = |(key, item)| {
                let key = literal(&key, ty.element(), instance);
                format!("{key}: {}", literal(item, ty.item(), instance))
            };
            format!(
                "{{{}}}",
                map.entries().map(entry).collect::<Vec<_>>().join(", ")
            )
        }
        _ => printed(),
    }
}
