//! A type with its domain: all that decides how a value is laid out.

use std::sync::Arc;

use crate::lang::model::{Board, Domain, Printer, Set, Type, Value};

#[derive(Clone, Copy, Debug)]
pub struct ValueSpec<'a> {
    pub ty: &'a Type,
    pub domain: &'a Domain,
}

impl<'a> ValueSpec<'a> {
    /// Every value of the type.
    pub fn any(ty: &'a Type) -> Self {
        Self {
            ty,
            domain: &Domain::Any,
        }
    }

    /// Of a list's or set's elements, or a map's values.
    pub fn item(self) -> Self {
        match self.domain {
            Domain::List {
                element: domain, ..
            }
            | Domain::Set {
                element: domain, ..
            }
            | Domain::Map { value: domain, .. } => Self {
                ty: self.ty.item(),
                domain,
            },
            _ => Self::any(self.ty.item()),
        }
    }

    pub fn part(self, index: usize) -> Self {
        match self.domain {
            Domain::Tuple(domains) => Self {
                ty: self.ty.part(index),
                domain: &domains[index],
            },
            _ => Self::any(self.ty.part(index)),
        }
    }

    pub fn members(self) -> Option<&'a Set> {
        match self.domain {
            Domain::Members(members) => Some(members),
            _ => None,
        }
    }

    /// The length of a list or set, where only one is allowed.
    pub fn fixed_length(self) -> Option<u64> {
        match self.domain {
            Domain::List {
                lengths: Some(counts),
                ..
            }
            | Domain::Set {
                sizes: Some(counts),
                ..
            } => (counts.len() == 1).then(|| counts.nth(0).int().unsigned_abs()),
            _ => None,
        }
    }

    /// The keys of a map, where its domain or its type says what they are.
    pub fn keys(self, board: Option<&Arc<Board>>) -> Option<Set> {
        match (self.domain, self.ty.element()) {
            (Domain::Map { keys, .. }, _) => Some(keys.clone()),
            (_, Type::Cell) => board.map(Set::board),
            (_, Type::Bool) => Domain::bools().members(),
            (_, Type::Enum(declared)) => Some(Set::ascending(
                (0..declared.members.len() as u32).map(Value::Member),
            )),
            _ => None,
        }
    }

    /// The board, if this is a map from all its cells.
    pub fn grid_of(self, board: Option<&Arc<Board>>) -> Option<&Board> {
        let is_grid = matches!(self.ty, Type::Map(key, _) if **key == Type::Cell);
        board
            .filter(|it| is_grid && self.keys(board) == Some(Set::board(it)))
            .map(|it| &**it)
    }

    /// Whether one character is enough for each value.
    pub fn packs(self) -> bool {
        match self.ty {
            Type::Char | Type::Bool => true,
            Type::Int => self
                .members()
                .is_some_and(|members| members.is_subset(&Set::range(0, 9))),
            _ => false,
        }
    }

    pub(super) fn lists(self, letter: char) -> bool {
        *self.ty == Type::Char
            && self
                .members()
                .is_some_and(|members| members.contains(&Value::Char(letter)))
    }

    /// Whether it is a list or set whose end the data must show.
    pub(super) fn is_open(self) -> bool {
        matches!(self.ty, Type::List(_) | Type::Set(_))
            && !self.ty.is_text()
            && self.fixed_length().is_none()
    }
}

/// The type with its article, as in "an int".
pub fn a_value_of(ty: &Type) -> String {
    match ty {
        Type::Unknown => "a value".to_owned(),
        Type::Braces => "`{}`".to_owned(),
        Type::List(element) if **element == Type::Unknown => "an empty list".to_owned(),
        Type::Set(element) if **element == Type::Unknown => "an empty set".to_owned(),
        Type::Int | Type::Offset => format!("an {ty}"),
        Type::Enum(_) => format!("a member of {ty}"),
        Type::Tuple(_) => format!("a tuple {ty}"),
        Type::Map(key, _) if **key != Type::Cell => format!("a map {ty}"),
        _ => format!("a {ty}"),
    }
}

/// A set as one would write it in a domain, cut short if it is long.
pub fn describe_members(members: &Set, ty: &Type, printer: Printer) -> String {
    const MOST_SHOWN: usize = 12;
    if let Some((first, last)) = members.as_range().filter(|_| members.len() > 2) {
        return format!("{first}..{last}");
    }
    let shown: Vec<_> = members
        .iter()
        .take(MOST_SHOWN)
        .map(|member| printer.quoted(&member, ty))
        .collect();
    let more = if members.len() > MOST_SHOWN as u64 {
        ", …"
    } else {
        ""
    };
    format!("{{{}{more}}}", shown.join(", "))
}

/// "1 row", "2 rows".
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
