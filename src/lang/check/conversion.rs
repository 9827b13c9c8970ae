//! Which of the conversions takes a value to a declared domain. Types alone decide.

use super::recipe::DomainExpr;
use super::typing::{changes, fits, is_pair};
use crate::lang::model::Type;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conversion {
    Same,
    ToCell,
    ToOffset,
    /// A char of a row, to the digit or bool that it stands for.
    Digit,
    /// One value for every key or index.
    Fill(Box<Conversion>),
    /// A text, read as data.
    Data,
    /// A list of rows, to a grid.
    Rows(Box<Conversion>),
    /// A list or set, to the values of a list, set or map.
    InOrder(Box<Conversion>),
    Parts(Vec<Conversion>),
    /// A map, by its keys and its values.
    Entries(Box<[Conversion; 2]>),
}

#[derive(Clone, Copy)]
pub struct Allowed {
    pub filling: bool,
    pub data: bool,
}

impl Conversion {
    pub fn choose(from: &Type, to: &Type, domain: &DomainExpr, allowed: Allowed) -> Option<Self> {
        let is_empty = *from == Type::Braces
            || matches!(from, Type::List(element) if **element == Type::Unknown);
        let as_it_is = fits(from, to) && !changes(from, to);
        if (is_empty || !as_it_is)
            && let Some(fill) = Self::fill(from, to, domain, allowed)
        {
            return Some(fill);
        }
        if as_it_is {
            return Some(Self::Same);
        }
        if from.is_text() && allowed.data {
            return Some(Self::Data);
        }
        let item = |from: &Type| Self::choose(from, to.item(), domain.item(), allowed);
        let square = |from: &Type| match (from, to.item()) {
            (Type::Char, Type::Int | Type::Bool) if allowed.data => Some(Self::Digit),
            _ => item(from),
        };
        let is_grid = matches!(to, Type::Map(key, _) if **key == Type::Cell);
        Some(match (from, to) {
            (_, Type::Cell) if is_pair(from) => Self::ToCell,
            (_, Type::Offset) if is_pair(from) => Self::ToOffset,
            (Type::List(row), _)
                if is_grid
                    && matches!(**row, Type::List(_))
                    && let Some(square) = square(row.element()) =>
            {
                Self::Rows(Box::new(square))
            }
            (
                Type::List(_) | Type::Set(_) | Type::Braces,
                Type::List(_) | Type::Set(_) | Type::Map(..),
            ) => Self::InOrder(Box::new(item(from.element())?)),
            (Type::Tuple(from), Type::Tuple(to)) if from.len() == to.len() => {
                let part = |index: usize| {
                    Self::choose(&from[index], &to[index], domain.part(index), allowed)
                };
                Self::Parts((0..from.len()).map(part).collect::<Option<_>>()?)
            }
            (Type::Map(key, value), Type::Map(wanted_key, _)) => {
                let keys = Self::choose(
                    key,
                    wanted_key,
                    &DomainExpr::Any,
                    Allowed {
                        filling: false,
                        ..allowed
                    },
                )?;
                Self::Entries(Box::new([
                    keys,
                    if is_grid {
                        square(value)?
                    } else {
                        item(value)?
                    },
                ]))
            }
            _ => return None,
        })
    }

    fn fill(from: &Type, to: &Type, domain: &DomainExpr, allowed: Allowed) -> Option<Self> {
        let has_places =
            domain.is_fixed_list() || matches!(to, Type::Map(..)) && has_known_keys(to, domain);
        if !allowed.filling || !has_places || from.is_text() && !to.item().is_text() {
            return None;
        }
        let each = Self::choose(
            from,
            to.item(),
            domain.item(),
            Allowed {
                data: false,
                ..allowed
            },
        )?;
        Some(Self::Fill(Box::new(each)))
    }
}

fn has_known_keys(map: &Type, domain: &DomainExpr) -> bool {
    matches!(domain, DomainExpr::Map(..))
        || matches!(map.element(), Type::Cell | Type::Bool | Type::Enum(_))
}
