//! A local map whose keys vary, as its pairs of key and value. The keys that are there differ.

use crate::compile::lower::Lowerer;
use crate::compile::lower::flow::Escape;
use crate::compile::lower::graph::{FALSE, TRUE};
use crate::compile::lower::symbolic::{CollectionKind, Compound, GuardedElement, Symbolic};

const MOST_PAIRS: usize = 32;

impl Lowerer<'_> {
    /// Any short map as pairs.
    pub(in crate::compile::lower) fn pairs(
        &mut self,
        map: &Symbolic,
    ) -> Option<Vec<GuardedElement>> {
        if let Symbolic::Guarded(CollectionKind::Map, pairs) = map {
            return Some(pairs.to_vec());
        }
        let (keys, items) = self
            .map_items(map)
            .filter(|(keys, _)| keys.len() <= MOST_PAIRS as u64)?;
        let pairs = keys.iter().zip(self.flatten(&items));
        Some(
            pairs
                .map(|(key, item)| (TRUE, pair(Symbolic::Known(key), item)))
                .collect(),
        )
    }

    pub(super) fn with_pair(
        &mut self,
        map: &Symbolic,
        key: &Symbolic,
        value: &Symbolic,
    ) -> Option<Symbolic> {
        let mut pairs = self.pairs(map).filter(|pairs| pairs.len() < MOST_PAIRS)?;
        for (guard, old) in &mut pairs {
            let old_key = self.part(old, 0);
            let is_replaced = self.equal(&old_key, key);
            *guard = self.graph.and_not(*guard, is_replaced);
        }
        pairs.retain(|(guard, _)| *guard != FALSE);
        pairs.push((TRUE, pair(key.clone(), value.clone())));
        Some(Symbolic::Guarded(CollectionKind::Map, pairs.into()))
    }

    pub(super) fn value_among(&mut self, pairs: &[GuardedElement], key: &Symbolic) -> Symbolic {
        let (mut found, mut value) = (FALSE, Symbolic::Absent);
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
    pub(super) fn column(
        &mut self,
        pairs: &[GuardedElement],
        index: usize,
    ) -> Option<Vec<GuardedElement>> {
        let sorted = self.sort(pairs.to_vec())?.into_iter();
        Some(
            sorted
                .map(|(guard, pair)| (guard, self.part(&pair, index)))
                .collect(),
        )
    }
}

fn pair(key: Symbolic, value: Symbolic) -> Symbolic {
    Symbolic::Parts(Compound::Tuple, [key, value].into())
}
