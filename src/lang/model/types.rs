//! Static types.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Fits anywhere: the elements of a collection that stays empty, or a mistake already reported.
    Unknown,
    /// `{}` where nothing has said whether it is a set or a map. Its value is the empty set.
    Braces,
    Bool,
    Int,
    Char,
    Enum(Arc<Enum>),
    Cell,
    Offset,
    Tuple(Arc<[Type]>),
    /// A text is a list of char.
    List(Arc<Type>),
    Set(Arc<Type>),
    /// A grid is a map from cells.
    Map(Arc<Type>, Arc<Type>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub name: String,
    pub members: Vec<String>,
}

impl Type {
    pub fn list(element: Self) -> Self {
        Self::List(Arc::new(element))
    }

    pub fn set(element: Self) -> Self {
        Self::Set(Arc::new(element))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new(key), Arc::new(value))
    }

    pub fn text() -> Self {
        Self::list(Self::Char)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::List(element) if **element == Self::Char)
    }

    /// Whether this type or any within it passes the test.
    pub fn any_part(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Tuple(parts) => parts.iter().any(|part| part.any_part(test)),
                Self::List(element) | Self::Set(element) => element.any_part(test),
                Self::Map(key, value) => key.any_part(test) || value.any_part(test),
                _ => false,
            }
    }

    pub fn mentions(&self, other: &Self) -> bool {
        self.any_part(&|part| part == other)
    }

    /// What iterating gives: a list's or set's elements, or a map's keys.
    pub fn element(&self) -> &Self {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element, _) => element,
            _ => &Self::Unknown,
        }
    }

    /// What indexing gives: a map's values, or else its elements.
    pub fn item(&self) -> &Self {
        match self {
            Self::Map(_, value) => value,
            _ => self.element(),
        }
    }

    /// What a pattern binds at `index`.
    pub fn part(&self, index: usize) -> &Self {
        match self {
            Self::Tuple(parts) => &parts[index],
            Self::Cell | Self::Offset => &Self::Int,
            _ => &Self::Unknown,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown => out.write_str("anything"),
            Self::Braces => out.write_str("empty set or map"),
            Self::Bool => out.write_str("bool"),
            Self::Int => out.write_str("int"),
            Self::Char => out.write_str("char"),
            Self::Enum(declared) => out.write_str(&declared.name),
            Self::Cell => out.write_str("cell"),
            Self::Offset => out.write_str("offset"),
            Self::Tuple(parts) => {
                let parts: Vec<String> = parts.iter().map(Self::to_string).collect();
                write!(out, "({})", parts.join(", "))
            }
            Self::List(_) if self.is_text() => out.write_str("text"),
            Self::List(element) => write!(out, "list of {element}"),
            Self::Set(element) => write!(out, "set of {element}"),
            Self::Map(key, value) if **key == Self::Cell => write!(out, "grid of {value}"),
            Self::Map(key, value) => write!(out, "{key} -> {value}"),
        }
    }
}
