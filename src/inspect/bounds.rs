//! Which part of a value is outside its domain.

use crate::lang::model::{Domain, Type, Value};

pub struct Stray<'a> {
    pub value: Value,
    pub ty: &'a Type,
}

/// The first part that is not among the members allowed there. Lengths and sizes are not
/// looked at: it is usual for a move to take one piece off and then put one on.
pub fn stray<'a>(value: &Value, ty: &'a Type, domain: &'a Domain) -> Option<Stray<'a>> {
    const MOST_ITEMS: usize = 1 << 16;
    match (domain, value) {
        (Domain::Members(allowed), _) if !allowed.contains(value) => {
            let value = value.clone();
            Some(Stray { value, ty })
        }
        (Domain::Tuple(domains), Value::Tuple(parts)) => {
            (0..parts.len()).find_map(|at| stray(&parts[at], ty.part(at), &domains[at]))
        }
        _ => {
            let domain = of_items(domain)?;
            value
                .items()
                .iter()
                .take(MOST_ITEMS)
                .find_map(|item| stray(&item, ty.item(), domain))
        }
    }
}

/// The domain of a collection's elements, or of a map's values.
pub fn of_items(domain: &Domain) -> Option<&Domain> {
    match domain {
        Domain::List { element, .. } | Domain::Set { element, .. } => Some(element),
        Domain::Map { value, .. } => Some(value),
        _ => None,
    }
}
