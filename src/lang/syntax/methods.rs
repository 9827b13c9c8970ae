//! What to write for the method calls of other languages.

use super::ast::Name;
use super::codes;
use crate::lang::diagnostic::{Diagnostic, Span};

pub(super) fn method_call(
    receiver: &str,
    method: &Name,
    arguments: &str,
    whole: Span,
) -> Diagnostic {
    let name = method.text.as_str();
    let mistake = Diagnostic::error(
        codes::FOREIGN_SYNTAX,
        format!("Wend has no methods such as `.{name}(…)`"),
    )
    .with_label(method.span, "a method call");
    let right = match name {
        "append" | "push" | "push_back" => format!("{receiver} += [{arguments}]"),
        "extend" => format!("{receiver} += {arguments}"),
        "add" => format!("{receiver} |= {{{arguments}}}"),
        "remove" | "discard" | "erase" => format!("{receiver} -= {{{arguments}}}"),
        "pop" | "pop_back" if arguments.is_empty() => {
            format!("{receiver} = drop_last({receiver}, 1)")
        }
        "sort" => format!("{receiver} = sorted({receiver})"),
        "contains" | "includes" | "has" => format!("{arguments} in {receiver}"),
        "size" | "length" => format!("len({receiver})"),
        "is_empty" | "empty" => format!("len({receiver}) == 0"),
        "index" | "indexOf" => format!("find({receiver}, {arguments})"),
        "count" => format!("count(item == {arguments} for item in {receiver})"),
        "join" => format!("join({arguments}, {receiver})"),
        "copy" | "clone" => receiver.to_owned(),
        "items" => format!("zip(keys({receiver}), values({receiver}))"),
        "get" => return mistake.with_help(format!("write `{receiver}[key] ?? default`")),
        "len" | "keys" | "values" | "upper" | "lower" | "first" | "last" | "sum" | "min"
        | "max" | "abs" => {
            format!("{name}({receiver})")
        }
        _ => {
            return mistake.with_help(format!(
                "a function takes the value as an argument, as in `len({receiver})`"
            ));
        }
    };
    mistake
        .with_help(format!("write `{right}`"))
        .with_fix(whole, right)
}
