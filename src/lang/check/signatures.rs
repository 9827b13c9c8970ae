//! The built-in functions by name, and how many arguments each takes. What they give is told in
//! `docs/language.md`, whose tables a test holds to this list.

use super::checker::Typed;
use super::codes;
use crate::lang::data::plural;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Op, Type};
use crate::lang::syntax::ast::Name;

pub struct Signature {
    /// How a call is written. The name and the number of arguments are read from it.
    pub usage: &'static str,
    /// `None` for `defined`, which is no operation.
    pub op: Option<Op>,
}

const fn of(usage: &'static str, op: Op) -> Signature {
    Signature {
        usage,
        op: Some(op),
    }
}

static SIGNATURES: &[Signature] = &[
    of("abs(n)", Op::Abs),
    of("sign(n)", Op::Sign),
    of("gcd(a, b)", Op::Gcd),
    of("pow(base, exponent)", Op::Pow),
    of("min(values, …)", Op::Min),
    of("max(values, …)", Op::Max),
    of("digits(n)", Op::Digits),
    of("number(digits)", Op::Number),
    of("all(bools)", Op::All),
    of("any(bools)", Op::Any),
    of("count(bools)", Op::Count),
    of("distinct(xs)", Op::Distinct),
    of("disjoint(a, b)", Op::Disjoint),
    Signature {
        usage: "defined(value)",
        op: None,
    },
    of("len(xs)", Op::Len),
    of("sum(ints)", Op::Sum),
    of("first(xs)", Op::First),
    of("last(xs)", Op::Last),
    of("sorted(xs)", Op::Sorted),
    of("reverse(xs)", Op::Reverse),
    of("list(xs)", Op::List),
    of("set(xs)", Op::Set),
    of("keys(xs)", Op::Keys),
    of("values(xs)", Op::Values),
    of("take(xs, n)", Op::Take),
    of("drop(xs, n)", Op::Drop),
    of("take_last(xs, n)", Op::TakeLast),
    of("drop_last(xs, n)", Op::DropLast),
    of("rotate(xs, n)", Op::Rotate),
    of("zip(xs, ys)", Op::Zip),
    of("union(sets)", Op::Union),
    of("flatten(lists)", Op::Flatten),
    of("find(xs, value, …)", Op::Find),
    of("subsets(xs, sizes)", Op::Subsets),
    of("group(pairs)", Op::Group),
    of("text(value)", Op::Text(Type::Unknown)),
    of("join(values [, separator])", Op::Join(Type::Unknown)),
    of("upper(text)", Op::Upper),
    of("lower(text)", Op::Lower),
    of("code(char)", Op::Code),
    of("char(code)", Op::Char),
    of("int(value)", Op::Int),
    of("cell(row, col)", Op::Cell),
    of("offset(rows, cols)", Op::Offset),
    of("cells(grid, value, …)", Op::Cells),
    of("neighbours(cell [, offsets])", Op::Neighbours),
    of("neighbors(cell [, offsets])", Op::Neighbours),
    of("ray(cell, offset)", Op::Ray),
    of("between(a, b)", Op::Between),
    of("flood(cell, through [, offsets])", Op::Flood),
    of("manhattan(a [, b])", Op::Manhattan),
    of("clockwise(offset)", Op::Clockwise),
    of("counterclockwise(offset)", Op::Counterclockwise),
];

pub fn find(name: &str) -> Option<&'static Signature> {
    SIGNATURES.iter().find(|it| {
        it.usage
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with('('))
    })
}

#[cfg(test)]
pub fn usages() -> impl Iterator<Item = &'static str> {
    SIGNATURES.iter().map(|signature| signature.usage)
}

pub fn names<'n>() -> impl Iterator<Item = &'n str> {
    SIGNATURES
        .iter()
        .filter_map(|signature| signature.usage.split('(').next())
}

impl Signature {
    pub fn check_count(&self, name: &Name, given: usize) -> Typed<()> {
        let (optional, open) = (self.usage.contains('['), self.usage.contains('…'));
        let least = self.usage.split(',').count() - usize::from(optional || open);
        if given == least || optional && given == least + 1 || open && given > least {
            return Ok(());
        }
        let wanted = match (optional, open) {
            (true, _) => format!("{least} or {} arguments", least + 1),
            (_, true) => format!("at least {}", plural(least as u64, "argument")),
            _ => plural(least as u64, "argument"),
        };
        let help = match (name.text.as_str(), given) {
            ("set", 0) => "the empty set is `{}`".to_owned(),
            ("list", 0) => "the empty list is `[]`".to_owned(),
            ("count", 2) => "to count a value, write `count(x == value for x in xs)`".to_owned(),
            _ => format!("call it as `{}`", self.usage),
        };
        Err(Diagnostic::error(
            codes::ARGUMENT_COUNT,
            format!("`{}` takes {wanted}, not {given}", name.text),
        )
        .with_label(
            name.span,
            format!("given {}", plural(given as u64, "argument")),
        )
        .with_help(help))
    }
}
