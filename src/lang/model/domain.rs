//! Domains: a type together with the values that are allowed.

use super::{MAX_ELEMENTS, Set, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// Every value of a type that is too large to list: `int`, `char`, `offset`, `text`.
    /// `bool`, `cell` and an enum are `Members`.
    Any,
    Members(Set),
    Tuple(Vec<Domain>),
    List {
        /// Ints that are not negative. `None` allows every length.
        lengths: Option<Set>,
        element: Box<Domain>,
    },
    Set {
        /// Ints that are not negative. `None` allows every size.
        sizes: Option<Set>,
        element: Box<Domain>,
    },
    Map {
        keys: Set,
        value: Box<Domain>,
    },
}

impl Domain {
    pub fn bools() -> Self {
        Self::Members(Set::ascending([false, true].map(Value::Bool)))
    }

    pub fn contains(&self, value: &Value) -> bool {
        let allows = |counts: &Option<Set>| {
            let count = Value::Int(value.elements().len().try_into().unwrap_or(i64::MAX));
            counts.as_ref().is_none_or(|counts| counts.contains(&count))
        };
        match (self, value) {
            (Self::Any, _) => value.is_defined(),
            (Self::Members(members), _) => members.contains(value),
            (Self::Tuple(domains), Value::Tuple(parts)) => {
                std::iter::zip(domains, &**parts).all(|(domain, part)| domain.contains(part))
            }
            (Self::List { lengths, element }, Value::List(elements)) => {
                allows(lengths) && elements.iter().all(|value| element.contains(value))
            }
            (Self::Set { sizes, element }, Value::Set(set)) => {
                allows(sizes)
                    && match &**element {
                        Self::Any => true,
                        Self::Members(members) => set.is_subset(members),
                        _ => set.iter().all(|member| element.contains(&member)),
                    }
            }
            (Self::Map { keys, value }, Value::Map(map)) => {
                map.keys() == keys
                    && map
                        .values()
                        .occurring()
                        .iter()
                        .all(|item| value.contains(item))
            }
            _ => false,
        }
    }

    /// All its values, where it is made of members and tuples and they are few enough to list.
    pub fn members(&self) -> Option<Set> {
        match self {
            Self::Members(members) => Some(members.clone()),
            Self::Tuple(domains) => {
                let parts: Vec<Set> = domains.iter().map(Self::members).collect::<Option<_>>()?;
                let count = parts
                    .iter()
                    .try_fold(1u64, |count, part| count.checked_mul(part.len()))
                    .filter(|&count| count <= MAX_ELEMENTS / (parts.len() as u64 + 1))?;
                let tuples = (0..count).map(|index| nth_tuple(&parts, index));
                Some(Set::ascending(tuples))
            }
            _ => None,
        }
    }
}

fn nth_tuple(parts: &[Set], mut index: u64) -> Value {
    let mut values = Vec::with_capacity(parts.len());
    for part in parts.iter().rev() {
        values.push(part.nth(index % part.len()));
        index /= part.len();
    }
    Value::tuple(values.into_iter().rev())
}
