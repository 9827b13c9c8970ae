//! The wording of type mistakes, and the fixes that go with them.

use super::checker::Checker;
use super::codes;
use super::typing::{fits, is_pair};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Expr, ExprKind, Type, Value};
use crate::lang::reference::Topic;
use crate::lang::resolve::NameKind;
use crate::lang::syntax::nearest;

/// The label for one side of a mismatch.
pub fn this_is(ty: &Type) -> String {
    format!("this is {}", a_value_of(ty))
}

/// A mismatch whose main label says what `found` is.
pub fn mismatch(message: impl Into<String>, found: &Expr) -> Diagnostic {
    Diagnostic::error(codes::TYPE_MISMATCH, message).with_label(found.span, this_is(&found.ty))
}

/// A mismatch between two expressions, the first of which is blamed.
pub fn clash(message: impl Into<String>, blamed: &Expr, other: &Expr) -> Diagnostic {
    mismatch(message, blamed).with_label(other.span, this_is(&other.ty))
}

/// The error for a name in a flag that the puzzle does not have.
pub fn unknown<'n>(
    noun: &str,
    name: &str,
    known: impl Iterator<Item = &'n str> + Clone,
) -> Diagnostic {
    const MOST_SHOWN: usize = 20;
    let shown: Vec<_> = known
        .clone()
        .take(MOST_SHOWN)
        .map(|name| format!("`{name}`"))
        .collect();
    let help = match nearest(name, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if shown.is_empty() => format!("it has no {noun} at all"),
        None => format!(
            "it has {}{}",
            shown.join(", "),
            if known.count() > MOST_SHOWN {
                ", …"
            } else {
                ""
            }
        ),
    };
    Diagnostic::error(
        codes::UNKNOWN_NAME,
        format!("the puzzle has no {noun} named `{name}`"),
    )
    .with_help(help)
}

pub fn suggest(mistake: Diagnostic, span: Span, replacement: String) -> Diagnostic {
    const LONGEST_QUOTED: usize = 120;
    if replacement.len() > LONGEST_QUOTED || replacement.contains('\n') {
        return mistake.with_fix(span, replacement);
    }
    mistake
        .with_help(format!("write `{replacement}`"))
        .with_fix(span, replacement)
}

pub fn did_you_mean(mistake: Diagnostic, span: Span, name: &str) -> Diagnostic {
    mistake
        .with_help(format!("did you mean `{name}`?"))
        .with_fix(span, name)
}

/// The text that a value is, if it is one.
pub fn as_text(value: &Value) -> String {
    value
        .elements()
        .iter()
        .filter_map(|it| {
            if let Value::Char(letter) = it {
                Some(letter)
            } else {
                None
            }
        })
        .collect()
}

impl Checker<'_> {
    /// Adds the usual way to make `found` into what is wanted, if there is one.
    pub fn advise(&self, mistake: Diagnostic, found: &Expr, wanted: &Type) -> Diagnostic {
        let written = self.text(found.span);
        let literal = if let ExprKind::Literal(value) = &found.kind {
            Some(value)
        } else {
            None
        };
        let replacement = match (&found.ty, wanted, literal) {
            (Type::List(_), Type::Char, Some(text))
                if found.ty.is_text() && text.elements().len() == 1 =>
            {
                let quoted = crate::lang::model::Printer { board: None }
                    .quoted(&text.elements().nth(0), &Type::Char);
                return mistake
                    .with_help(format!("a char takes single quotes: `{quoted}`"))
                    .with_fix(found.span, quoted);
            }
            (Type::Char, _, Some(Value::Char(letter)))
                if wanted.is_text() && letter.is_alphanumeric() =>
            {
                format!("\"{letter}\"")
            }
            (Type::Char, Type::Int, Some(Value::Char(digit @ '0'..='9'))) => digit.to_string(),
            (Type::Int, Type::Char, Some(Value::Int(digit @ 0..=9))) => format!("'{digit}'"),
            (Type::Int, Type::Bool, Some(Value::Int(bit @ 0..=1))) => (*bit == 1).to_string(),
            (_, Type::Enum(declared), Some(text))
                if found.ty.is_text() && declared.members.contains(&as_text(text)) =>
            {
                as_text(text)
            }
            (_, Type::Bool, Some(Value::Int(_) | Value::Char(_) | Value::Member(_))) => {
                return mistake.with_help("each side of `and` or `or` is a whole test: write `x == a or x == b`, or `x in {a, b}`");
            }
            (Type::Int, Type::Bool, _) => format!("{written} != 0"),
            (Type::List(item), Type::Bool, _) if **item == Type::Bool => {
                return mistake.with_help("to make one bool of several, use `all(…)` or `any(…)`");
            }
            (Type::List(_) | Type::Set(_), Type::Bool, _) => format!("len({written}) > 0"),
            (Type::Cell, Type::Bool, _) => format!("defined({written})"),
            (Type::Bool | Type::Enum(_), Type::Int, _) => format!("int({written})"),
            (Type::Char, Type::Int, _) => {
                return mistake
                    .with_help("`int(c)` gives a digit's value, and `code(c)` any char's code");
            }
            (Type::List(item), Type::Set(wanted), _) if fits(item, wanted) => {
                format!("set({written})")
            }
            (Type::Set(item), Type::List(wanted), _) if fits(item, wanted) => {
                format!("list({written})")
            }
            (Type::Map(_, item), Type::List(wanted), _) if fits(item, wanted) => {
                format!("values({written})")
            }
            (item, Type::List(wanted), _) if fits(item, wanted) => format!("[{written}]"),
            (item, Type::Set(wanted), _) if fits(item, wanted) => format!("{{{written}}}"),
            (_, _, _) if wanted.is_text() => format!("text({written})"),
            (Type::Cell | Type::Offset, pair, _) if is_pair(pair) => {
                return mistake.with_help(
                    "a pair stays a tuple unless something says what it is: declare the variable `: cell` or `: offset`, or start it as `cell(r, c)` or `offset(r, c)`",
                );
            }
            _ => return mistake,
        };
        suggest(mistake, found.span, replacement)
    }

    /// Where a mismatch is about a name that hides a built-in one, shows what hides it.
    pub fn point_out_hiding(&self, mistake: Diagnostic) -> Diagnostic {
        if !matches!(
            mistake.code,
            codes::TYPE_MISMATCH | codes::ARGUMENT_COUNT | codes::BAD_DOMAIN
        ) {
            return mistake;
        }
        let hider = mistake.labels.iter().find_map(|label| {
            let name = self.text(label.span);
            let symbol = self.symbols.symbol_at(label.span)?;
            let topic = match (mistake.code, symbol.kind) {
                (codes::ARGUMENT_COUNT, NameKind::Def) => Topic::Function,
                (codes::ARGUMENT_COUNT, _) | (_, NameKind::Move) => return None,
                _ => Topic::Value,
            };
            topic.find(name).map(|_| (name, symbol.name.span))
        });
        match hider {
            Some((name, span)) if mistake.labels.iter().any(|label| label.span == span) => mistake
                .with_note(format!(
                    "this `{name}` hides the built-in one; rename it to use both"
                )),
            Some((name, span)) => mistake
                .with_label(span, format!("this hides the built-in `{name}`"))
                .with_note(format!(
                    "if the built-in `{name}` is meant, rename this one"
                )),
            None => mistake,
        }
    }
}
