//! The generator's own types, and the notation for them in templates.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Int,
    Char,
    Colour,
    Cell,
    Offset,
    Pair(Box<Type>, Box<Type>),
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    /// `T` or `U` in a template: any type that has an order.
    Variable(usize),
}

/// What `T` and `U` stand for.
pub type Bindings = [Option<Type>; 2];

impl Type {
    pub fn list(self) -> Self {
        Self::List(self.into())
    }

    pub fn set(self) -> Self {
        Self::Set(self.into())
    }

    pub fn with(self, second: Self) -> Self {
        Self::Pair(self.into(), second.into())
    }

    pub fn to(self, value: Self) -> Self {
        Self::Map(self.into(), value.into())
    }

    /// Takes `int`, `(T,U)`, `[T]`, `{T}`, `{T:U}` or the like from the front of a text.
    pub fn read(text: &mut &str) -> Self {
        let words = [
            ("bool", Self::Bool),
            ("int", Self::Int),
            ("char", Self::Char),
            ("colour", Self::Colour),
            ("cell", Self::Cell),
            ("offset", Self::Offset),
            ("T", Self::Variable(0)),
            ("U", Self::Variable(1)),
        ];
        if let Some((_, ty)) = words.into_iter().find(|(word, _)| eat(text, word)) {
            return ty;
        }
        let (bracket, rest) = text.split_at(1);
        *text = rest;
        let first = Self::read(text);
        let ty = match bracket {
            "[" => first.list(),
            "(" if eat(text, ",") => first.with(Self::read(text)),
            "{" if eat(text, ":") => first.to(Self::read(text)),
            "{" => first.set(),
            _ => panic!("no type starts with {bracket}"),
        };
        *text = &text[1..];
        ty
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(a) | Self::Set(a) => vec![a],
            Self::Pair(a, b) | Self::Map(a, b) => vec![a, b],
            _ => Vec::new(),
        }
    }

    pub fn depth(&self) -> usize {
        let depths = self.parts().into_iter().map(|part| part.depth() + 1);
        depths.max().unwrap_or(0)
    }

    pub fn is_ordered(&self) -> bool {
        !matches!(self, Self::Map(..)) && self.parts().into_iter().all(Self::is_ordered)
    }

    pub fn has_cells(&self) -> bool {
        *self == Self::Cell || self.parts().into_iter().any(Self::has_cells)
    }

    /// Whether this pattern can stand for `ty`, and with which bindings.
    pub fn matches(&self, ty: &Self, bindings: &mut Bindings) -> bool {
        if let Self::Variable(at) = *self {
            return ty.is_ordered() && bindings[at].get_or_insert_with(|| ty.clone()) == ty;
        }
        std::mem::discriminant(self) == std::mem::discriminant(ty)
            && std::iter::zip(self.parts(), ty.parts()).all(|(a, b)| a.matches(b, bindings))
    }

    pub fn substitute(&self, variable: &mut impl FnMut(usize) -> Self) -> Self {
        match self {
            Self::Variable(at) => variable(*at),
            Self::List(a) => a.substitute(variable).list(),
            Self::Set(a) => a.substitute(variable).set(),
            Self::Pair(a, b) => a.substitute(variable).with(b.substitute(variable)),
            Self::Map(a, b) => a.substitute(variable).to(b.substitute(variable)),
            scalar => scalar.clone(),
        }
    }
}

/// Takes `prefix` from the front of a text, if it is there.
pub fn eat(text: &mut &str, prefix: &str) -> bool {
    let rest = text.strip_prefix(prefix);
    *text = rest.unwrap_or(text);
    rest.is_some()
}
