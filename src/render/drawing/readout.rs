//! The variables of each state as HTML, with what has just changed marked.

use super::markup::escape;
use crate::lang::model::{Printer, Type, Value};
use crate::render::words::brief;

const MOST_PARTS: u64 = 100;
const LONGEST_PART: usize = 120;

/// `before` is absent in the first state.
pub fn value(now: &Value, before: Option<&Value>, ty: &Type, printer: Printer) -> String {
    let written =
        |value: &Value, ty: &Type| escape(&brief(&printer.quoted(value, ty), LONGEST_PART));
    let marked = |html: String, is_new: bool| match is_new {
        true => format!("<mark>{html}</mark>"),
        false => html,
    };
    let (open, close) = match now {
        Value::List(_) if !ty.is_text() => ('[', ']'),
        Value::Set(_) | Value::Map(_) => ('{', '}'),
        _ => return marked(written(now, ty), before.is_some_and(|it| it != now)),
    };
    let part = |place: u64| {
        let item = now.items().nth(place);
        let is_new = before.is_some_and(|before| match before {
            Value::Set(set) => !set.contains(&item),
            _ => place >= before.items().len() || before.items().nth(place) != item,
        });
        let key = match now {
            Value::Map(_) => written(&now.key_at(place), ty.element()) + ": ",
            _ => String::new(),
        };
        marked(key + &written(&item, ty.item()), is_new)
    };
    let mut parts: Vec<String> = (0..now.items().len().min(MOST_PARTS)).map(part).collect();
    parts.extend((now.items().len() > MOST_PARTS).then(|| "…".into()));
    let html = format!("{open}{}{close}", parts.join(", "));
    // What was taken out, or lies past the end, leaves no part to mark.
    let is_unmarked = !parts.iter().any(|it| it.starts_with("<mark>"));
    marked(html, is_unmarked && before.is_some_and(|it| it != now))
}
