//! What is known of a value in two states, of which one is the better.

use crate::lang::model::Value;

/// How a value in the better state compares with that in the worse. False is below true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Fixed,
    Rises,
    Falls,
}

/// The least and the greatest of the ints at any depth in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds(pub i128, pub i128);

/// Only an int or a bool may have a trend, and whether it is defined is the same in both states.
#[derive(Clone, Copy, Debug)]
pub struct Abstract {
    pub trend: Trend,
    pub bounds: Bounds,
    /// A bit for each preference in which a real gain is sure to change this value.
    pub strict: u32,
    /// Whether working it out might be an error. If it is, then it is in both states.
    pub may_fail: bool,
}

impl Trend {
    pub fn reversed(self) -> Self {
        match self {
            Self::Fixed => Self::Fixed,
            Self::Rises => Self::Falls,
            Self::Falls => Self::Rises,
        }
    }

    pub fn fits(self, wanted: Self) -> bool {
        self == Self::Fixed || self == wanted
    }

    /// That of anything that rises with both.
    pub fn with(self, other: Self) -> Option<Self> {
        match self {
            Self::Fixed => Some(other),
            _ => other.fits(self).then_some(self),
        }
    }
}

impl Bounds {
    pub const ANY: Self = Self(i64::MIN as i128, i64::MAX as i128);
    pub const NONE: Self = Self(Self::ANY.1, Self::ANY.0);

    pub fn of(value: &Value) -> Self {
        let all = |values: &[Value]| {
            values
                .iter()
                .fold(Self::NONE, |all, it| all.hull(Self::of(it)))
        };
        match value {
            &Value::Int(number) => Self(number.into(), number.into()),
            Value::Tuple(parts) => all(parts),
            Value::List(elements) => all(elements),
            Value::Set(set) => set
                .as_range()
                .map_or_else(|| all(set.listed()), |it| Self(it.0.into(), it.1.into())),
            Value::Map(map) => {
                all(map.values().occurring()).hull(Self::of(&Value::Set(map.keys().clone())))
            }
            _ => Self::NONE,
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    /// Of an operation whose extremes are at the corners.
    pub fn combined(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        let corners = [self.0, self.1]
            .into_iter()
            .flat_map(|a| [other.0, other.1].map(|b| operation(a, b)));
        corners.fold(Self(i128::MAX, i128::MIN), |all, it| all.hull(Self(it, it)))
    }

    pub fn fits_an_int(self) -> bool {
        self.hull(Self::ANY) == Self::ANY
    }
}

impl Abstract {
    pub fn fixed(bounds: Bounds) -> Self {
        Self {
            trend: Trend::Fixed,
            bounds: if bounds.fits_an_int() {
                bounds
            } else {
                Bounds::ANY
            },
            strict: 0,
            may_fail: false,
        }
    }

    pub fn is_fixed(&self) -> bool {
        self.trend == Trend::Fixed
    }

    pub fn reversed(self) -> Self {
        Self {
            trend: self.trend.reversed(),
            ..self
        }
    }

    /// One or the other, and the same one in both states.
    pub fn either(self, other: Self) -> Option<Self> {
        Some(Self {
            trend: self.trend.with(other.trend)?,
            bounds: self.bounds.hull(other.bounds),
            strict: self.strict & other.strict,
            may_fail: self.may_fail || other.may_fail,
        })
    }
}
