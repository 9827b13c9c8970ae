//! A local map whose keys vary, as its pairs of key and value. The keys that are there differ.

use crate::compile::lower::Lowerer;
use crate::compile::lower::flow::Escape;
use crate::compile::lower::form::{Compound, Entry, Form, Order};
use crate::compile::lower::graph::{FALSE, TRUE};

const MOST_PAIRS: usize = 32;

impl Lowerer<'_> {
    /// Any short map as pairs.
    pub(in crate::compile::lower) fn pairs(&mut self, map: &Form) -> Option<Vec<Entry>> {
        if let Form::Guarded(Order::Map, pairs) = map {
            return Some(pairs.to_vec());
        }
        let (keys, items) = self
            .map_items(map)
            .filter(|(keys, _)| keys.len() <= MOST_PAIRS as u64)?;
        let pairs = keys.iter().zip(self.flatten(&items));
        Some(
            pairs
                .map(|(key, item)| (TRUE, pair(Form::Known(key), item)))
                .collect(),
        )
    }

    pub(super) fn with_pair(&mut self, map: &Form, key: &Form, value: &Form) -> Option<Form> {
        let mut pairs = self.pairs(map).filter(|pairs| pairs.len() < MOST_PAIRS)?;
        for (guard, old) in &mut pairs {
            let old_key = self.part(old, 0);
            let is_replaced = self.equal(&old_key, key);
            *guard = self.graph.and_not(*guard, is_replaced);
        }
        pairs.retain(|(guard, _)| *guard != FALSE);
        pairs.push((TRUE, pair(key.clone(), value.clone())));
        Some(Form::Guarded(Order::Map, pairs.into()))
    }

    pub(super) fn value_among(&mut self, pairs: &[Entry], key: &Form) -> Form {
        let (mut found, mut value) = (FALSE, Form::Absent);
        for (guard, pair) in pairs {
            let [own_key, own_value] = [0, 1].map(|index| self.part(pair, index));
            let is_same = self.equal(&own_key, key);
            let is_here = self.graph.and(*guard, is_same);
            (found, value) = (
                self.graph.or(found, is_here),
                self.choose_form(is_here, &own_value, &value),
            );
        }
        self.raise_unless(found, Escape::Missing);
        value
    }

    /// The keys (0) or the values (1), in the order of the keys.
    pub(super) fn column(&mut self, pairs: &[Entry], index: usize) -> Option<Vec<Entry>> {
        let sorted = self.sort(pairs.to_vec())?.into_iter();
        Some(
            sorted
                .map(|(guard, pair)| (guard, self.part(&pair, index)))
                .collect(),
        )
    }
}

fn pair(key: Form, value: Form) -> Form {
    Form::Parts(Compound::Tuple, [key, value].into())
}
