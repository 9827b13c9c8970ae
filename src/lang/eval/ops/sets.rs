//! Operations on sets. None walks the larger operand if the smaller will do.

use super::collections::count_of;
use super::{Computed, Operations, Problem};
use crate::lang::model::{MAX_ELEMENTS, Op, Sequence, Set, Value};

impl Operations<'_, '_> {
    pub(super) fn combine_sets(&mut self, op: &Op, a: &Set, b: &Set) -> Result<Set, Problem> {
        let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        match (op, a.as_range(), b.as_range()) {
            (Op::BitAnd, Some(a), Some(b)) => Ok(Set::range(a.0.max(b.0), a.1.min(b.1))),
            (Op::BitAnd, ..) => self.filter(small, |member| large.contains(member)),
            (Op::Subtract, ..) => self.filter(a, |member| !b.contains(member)),
            (Op::BitOr, ..) if small.is_subset(large) => Ok(large.clone()),
            _ => {
                self.fuel.reserve(a.len())?;
                self.fuel.reserve(b.len())?;
                let combined = merge(&a.spelled_out(), &b.spelled_out(), *op == Op::BitOr);
                self.fuel.reserve(combined.len())?;
                Ok(combined)
            }
        }
    }

    fn filter(&mut self, set: &Set, keeps: impl Fn(&Value) -> bool) -> Result<Set, Problem> {
        Ok(Set::ascending(
            self.fuel.walk(Sequence::Set(set))?.filter(keeps),
        ))
    }

    pub(super) fn set_of(&mut self, collection: &Value) -> Result<Set, Problem> {
        match collection {
            Value::Set(set) => Ok(set.clone()),
            Value::List(elements) => {
                self.fuel.reserve(elements.len() as u64)?;
                Ok(elements.iter().cloned().collect())
            }
            _ => Ok(self.fuel.walk(collection.elements())?.collect()),
        }
    }

    pub(super) fn disjoint(&mut self, a: &Value, b: &Value) -> Result<bool, Problem> {
        let (a, b) = (self.set_of(a)?, self.set_of(b)?);
        Ok(self.combine_sets(&Op::BitAnd, &a, &b)?.is_empty())
    }

    pub(super) fn subsets(&mut self, collection: &Value, sizes: &Value) -> Computed {
        let members = self.set_of(collection)?;
        let sizes = match sizes {
            &Value::Int(size) => Set::range(size, size),
            _ => self.set_of(sizes)?,
        };
        let mut possible = Vec::new();
        let mut weight = 0u64;
        for size in sizes.iter() {
            let size = count_of(size.int())?;
            if size > members.len() {
                break;
            }
            weight = weight.saturating_add(choose(members.len(), size).saturating_mul(size + 1));
            if weight > MAX_ELEMENTS {
                return Err(Problem::TooLarge);
            }
            possible.push(size);
        }
        self.fuel.reserve(weight)?;
        let mut subsets = Vec::new();
        for size in possible {
            let mut chosen: Vec<u64> = (0..size).collect();
            loop {
                let subset = Set::ascending(chosen.iter().map(|&index| members.nth(index)));
                subsets.push(Value::Set(subset));
                if !next_combination(&mut chosen, members.len()) {
                    break;
                }
            }
        }
        self.weighed(Value::list(subsets))
    }
}

/// The members of two ascending lists, with or without those that are in both.
fn merge(mut a: &[Value], mut b: &[Value], keeps_common: bool) -> Set {
    let mut merged = Vec::with_capacity(a.len() + b.len());
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
        let order = x.compare(y);
        if order.is_ne() || keeps_common {
            merged.push(if order.is_le() { x } else { y }.clone());
        }
        a = if order.is_le() { after_x } else { a };
        b = if order.is_ge() { after_y } else { b };
    }
    merged.extend_from_slice(a);
    merged.extend_from_slice(b);
    Set::ascending(merged)
}

/// The binomial coefficient, or anything above `MAX_ELEMENTS` where it is.
fn choose(n: u64, k: u64) -> u64 {
    let mut count = 1u128;
    for taken in 0..k.min(n - k) {
        count = count * u128::from(n - taken) / u128::from(taken + 1);
        if count > MAX_ELEMENTS.into() {
            return u64::MAX;
        }
    }
    count as u64
}

/// Steps ascending indices below `n` to the next such list in order, if there is one.
fn next_combination(chosen: &mut [u64], n: u64) -> bool {
    let size = chosen.len();
    let Some(rising) = (0..size).rfind(|&at| chosen[at] + ((size - at) as u64) < n) else {
        return false;
    };
    let first = chosen[rising] + 1;
    for (index, value) in chosen[rising..].iter_mut().zip(first..) {
        *index = value;
    }
    true
}
