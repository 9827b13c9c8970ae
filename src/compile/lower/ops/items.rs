//! Reading and storing the items of lists and maps.

use std::collections::BTreeMap;

use crate::compile::lower::Lowerer;
use crate::compile::lower::flow::Escape;
use crate::compile::lower::graph::{Binary, FALSE, Interval, NodeId, TRUE};
use crate::compile::lower::site::CallKind;
use crate::compile::lower::symbolic::{
    Class, CollectionKind, PendingStore, ScalarKind, StoredItems, Sym, Symbolic,
};
use crate::lang::model::{Column, Op, Scatter, Set, Type, Value};

/// Each store that is laid over the items makes every read dearer.
const FEW_STORES: usize = 8;
const MOST_ITEMS: u64 = 20_000;

impl Lowerer<'_> {
    pub(in crate::compile::lower) fn read(
        &mut self,
        items: &StoredItems,
        index: NodeId,
    ) -> Symbolic {
        let mut item = self.pick_form(&items.base, index);
        for store in &items.stores {
            let is_same_place = self.is_same_place(index, store.index);
            let is_replaced = self.graph.and(store.when, is_same_place);
            item = self.choose_form(is_replaced, &store.value, &item);
        }
        item
    }

    /// With `to in tubes - {from}`, a store to one tube is known to leave the other alone.
    pub(in crate::compile::lower) fn is_same_place(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let is_same = self.graph.equal(a, b);
        let is_ruled_out =
            (self.assumed.iter()).any(|&fact| self.graph.and(fact, is_same) == FALSE);
        if is_ruled_out { FALSE } else { is_same }
    }

    /// The items with their stores made.
    pub(in crate::compile::lower) fn flatten(&mut self, items: &StoredItems) -> Vec<Symbolic> {
        let mut flat = items.base.to_vec();
        for store in &items.stores {
            let Interval { lo, hi } = self.graph.range(store.index);
            for place in lo.max(0)..=hi.min(flat.len() as i64 - 1) {
                let is_here = self.graph.with(Binary::Equal, store.index, place);
                let is_replaced = self.graph.and(store.when, is_here);
                flat[place as usize] =
                    self.choose_form(is_replaced, &store.value, &flat[place as usize]);
            }
        }
        flat
    }

    fn lay_over(&mut self, items: &mut StoredItems, store: PendingStore) {
        if store.when == FALSE {
            return;
        }
        if store.when == TRUE {
            items.stores.retain(|earlier| earlier.index != store.index);
        }
        items.stores.push(store);
        if items.stores.len() > FEW_STORES.max(items.base.len() / 2) {
            *items = self.flatten(items).into();
        }
    }

    pub(in crate::compile::lower) fn map_items(
        &mut self,
        map: &Symbolic,
    ) -> Option<(Set, StoredItems)> {
        match map {
            Symbolic::Map(keys, items) => Some((keys.clone(), items.clone())),
            Symbolic::Known(Value::Map(map)) if map.keys().len() <= MOST_ITEMS => {
                let items: Vec<Symbolic> =
                    map.values().iter().cloned().map(Symbolic::Known).collect();
                Some((map.keys().clone(), items.into()))
            }
            Symbolic::Lookup(maps, index) => {
                let keys = shared_keys(maps).filter(|keys| keys.len() <= MOST_ITEMS)?;
                let column = |at| {
                    maps.iter()
                        .map(|map| map.items().nth(at))
                        .collect::<Vec<_>>()
                };
                let items: Vec<Symbolic> = (0..keys.len())
                    .map(|at| self.one_of(&column(at), *index))
                    .collect();
                Some((keys.clone(), items.into()))
            }
            _ => None,
        }
    }

    pub(super) fn map_with_known_keys<'f>(
        &mut self,
        entries: impl Iterator<Item = (&'f Symbolic, &'f Symbolic)>,
    ) -> Option<Symbolic> {
        let entries = entries.map(|(key, item)| Some((key.as_known()?.clone(), item.clone())));
        let (keys, items): (Vec<_>, Vec<_>) = entries
            .collect::<Option<BTreeMap<_, _>>>()?
            .into_iter()
            .unzip();
        Some(Symbolic::Map(Set::ascending(keys), items.into()))
    }

    pub(in crate::compile::lower) fn map_of_pairs(&mut self, pairs: &Symbolic, ty: &Type) -> Sym {
        let certain = |(guard, pair): (NodeId, Symbolic)| {
            Some(pair.parts()).filter(|it| guard == TRUE && it.len() == 2)
        };
        let parts = self
            .entries(pairs)
            .and_then(|it| it.into_iter().map(certain).collect::<Option<Vec<_>>>());
        match parts
            .and_then(|it| self.map_with_known_keys(it.iter().map(|pair| (&pair[0], &pair[1]))))
        {
            Some(map) => map.into(),
            None => self.call_runtime(CallKind::MapOfPairs, std::slice::from_ref(pairs), ty),
        }
    }

    /// Whether a key is there, and its item's place.
    fn locate(&mut self, collection: &Symbolic, key: &Symbolic) -> Option<(NodeId, NodeId)> {
        let keys = match collection {
            Symbolic::Map(keys, _) => keys,
            Symbolic::Known(Value::Map(map)) => map.keys(),
            Symbolic::Lookup(maps, _) if self.class(collection) == Class::Map => shared_keys(maps)?,
            _ if self.class(collection) == Class::Map => return None,
            _ if self.class(key) == Class::Scalar(ScalarKind::Int) => {
                let (index, length) = (self.scalar(key), self.length(collection)?);
                return Some((self.graph.binary(Binary::Below, index, length), index));
            }
            _ => return None,
        };
        Some(self.position_in(keys, key))
    }

    pub(super) fn index(&mut self, collection: &Symbolic, key: &Symbolic) -> Option<Symbolic> {
        if let Symbolic::Guarded(CollectionKind::Map, pairs) = collection {
            return Some(self.value_among(pairs, key));
        }
        let (found, place) = self.locate(collection, key)?;
        let item = match collection {
            Symbolic::List(_, items) | Symbolic::Map(_, items) => self.read(items, place),
            Symbolic::Line(line) => self.along(line, place).form,
            Symbolic::Known(Value::List(items)) => self.one_of(items, place),
            Symbolic::Known(Value::Map(map)) => self.in_column(map.values(), place),
            Symbolic::Known(Value::Set(set)) => self.nth_member(set, place),
            Symbolic::Lookup(collections, index) => {
                let (all, start, _) = self.end_to_end(collections, *index, Value::items)?;
                let place = self.graph.add(start, place);
                self.one_of(&all, place)
            }
            _ => {
                let (_, items) = self.dense(collection)?;
                self.pick_form(&items, place)
            }
        };
        self.raise_unless(found, Escape::Missing);
        Some(item)
    }

    /// An encoded column stays so, with eight codes to a word.
    fn in_column(&mut self, column: &Column, place: NodeId) -> Symbolic {
        let Column::Encoded(encoded) = column else {
            return self.one_of(column.as_slice(), place);
        };
        let word = |codes: &[u8]| {
            codes
                .iter()
                .rfold(0, |word, &code| word << 8 | i64::from(code))
        };
        let index = self.graph.with(Binary::ShiftRight, place, 3);
        let word = self
            .graph
            .look_up_in(encoded.codes.chunks(8).map(word), index);
        let shift = self.graph.with(Binary::ShiftLeft, place, 3);
        let shift = self.graph.with(Binary::And, shift, 56);
        let shifted = self.graph.binary(Binary::ShiftRight, word, shift);
        let code = self.graph.with(Binary::And, shifted, 255);
        self.one_of(&encoded.dictionary, code)
    }

    pub(super) fn gather(
        &mut self,
        collection: &Symbolic,
        keys: &Symbolic,
        item_type: &Type,
    ) -> Option<Symbolic> {
        let entries = self.entries(keys)?;
        let index = |this: &mut Self, key: &Symbolic| {
            Some(this.apply(&Op::Index, &[collection.clone(), key.clone()], item_type))
        };
        Some(self.map_entries(keys.list_order(), entries, index)?.form)
    }

    /// The keys, and for each whether its item is one of those wanted.
    fn matches(
        &mut self,
        collection: &Symbolic,
        wanted: &[Symbolic],
    ) -> Option<(Set, Vec<NodeId>)> {
        let (keys, length, items) = match self.map_items(collection) {
            Some((keys, items)) => (keys, self.graph.constant(i64::MAX), self.flatten(&items)),
            None if self.class(collection) == Class::Map => return None,
            None => {
                let (length, items) = self.dense(collection)?;
                (Set::range(0, items.len() as i64 - 1), length, items)
            }
        };
        let is_match = |(at, item): (usize, &Symbolic)| {
            let each: Vec<NodeId> = wanted.iter().map(|value| self.equal(item, value)).collect();
            let (is_used, is_wanted) = (self.graph.is_among(at, length), self.graph.any(each));
            self.graph.and(is_used, is_wanted)
        };
        Some((keys, items.iter().enumerate().map(is_match).collect()))
    }

    pub(super) fn find(&mut self, collection: &Symbolic, wanted: &[Symbolic]) -> Option<Symbolic> {
        let (keys, matches) = self.matches(collection, wanted)?;
        let (found, place) = self.first_match(matches);
        self.raise_unless(found, Escape::Missing);
        Some(self.nth_member(&keys, place))
    }

    pub(super) fn cells_holding(
        &mut self,
        grid: &Symbolic,
        wanted: &[Symbolic],
    ) -> Option<Symbolic> {
        let (keys, matches) = self.matches(grid, wanted)?;
        Some(
            self.guarded(
                CollectionKind::Set,
                matches
                    .into_iter()
                    .zip(keys.iter().map(Symbolic::Known))
                    .collect(),
            ),
        )
    }

    /// Takes a collection, a value and the indices to store it at, and gives the collection then.
    pub(in crate::compile::lower) fn store(
        &mut self,
        operands: &[Symbolic],
        scatter: Option<Scatter>,
        may_add_key: bool,
    ) -> Symbolic {
        let task = CallKind::Store {
            scatter,
            may_add_key,
        };
        if operands.iter().all(|operand| operand.as_known().is_some()) {
            return self.call_runtime(task, operands, &Type::Braces).form;
        }
        let stored = self.store_within(
            &operands[0],
            &operands[2..],
            &operands[1],
            scatter,
            may_add_key,
        );
        stored.unwrap_or_else(|| self.call_runtime(task, operands, &Type::Braces).form)
    }

    fn store_within(
        &mut self,
        collection: &Symbolic,
        indices: &[Symbolic],
        value: &Symbolic,
        scatter: Option<Scatter>,
        may_add_key: bool,
    ) -> Option<Symbolic> {
        if let ([key], None, true) = (
            indices,
            scatter,
            may_add_key && self.class(collection) == Class::Map,
        ) && self
            .locate(collection, key)
            .is_none_or(|(found, _)| found == FALSE)
        {
            return self.with_pair(collection, key, value);
        }
        let mut collection = match collection {
            Symbolic::List(..) => collection.clone(),
            _ if self.class(collection) == Class::Map => self
                .map_items(collection)
                .map(|(k, v)| Symbolic::Map(k, v))?,
            _ => self
                .dense(collection)
                .map(|(length, items)| Symbolic::List(length, items.into()))?,
        };
        let (key, deeper) = indices.split_first()?;
        let stores = match scatter {
            _ if !deeper.is_empty() => {
                let (_, place) = self.locate(&collection, key)?;
                let inner = self.read(collection.items()?, place);
                vec![(
                    TRUE,
                    key.clone(),
                    self.store_within(&inner, deeper, value, scatter, may_add_key)?,
                )]
            }
            None => vec![(TRUE, key.clone(), value.clone())],
            Some(Scatter::Fill) => (self.members(key)?.into_iter())
                .map(|(when, key)| (when, key, value.clone()))
                .collect(),
            Some(Scatter::Each) => {
                let ((key_count, keys), (value_count, values)) =
                    (self.dense(key)?, self.dense(value)?);
                let differ = self.graph.differ(key_count, value_count);
                self.raise(differ, Escape::Bail);
                let pairs = keys.into_iter().zip(values).enumerate();
                pairs
                    .map(|(at, (key, value))| (self.graph.is_among(at, key_count), key, value))
                    .collect()
            }
        };
        for (when, key, value) in stores {
            let (found, index) = self.locate(&collection, &key)?;
            // A map that starts empty is meant to grow. Any other seldom does, and then bails out.
            if may_add_key
                && deeper.is_empty()
                && found == FALSE
                && matches!(collection, Symbolic::Map(..))
            {
                return None;
            }
            let fails = self.graph.and_not(when, found);
            self.raise(fails, Escape::Bail);
            if let Symbolic::List(_, items) | Symbolic::Map(_, items) = &mut collection
                && !items.base.is_empty()
            {
                let index = self.graph.clamp(index, Interval::indices(items.base.len()));
                self.lay_over(items, PendingStore { when, index, value });
            }
        }
        Some(collection)
    }
}

impl Symbolic {
    pub fn items(&self) -> Option<&StoredItems> {
        match self {
            Self::List(_, items) | Self::Map(_, items) => Some(items),
            _ => None,
        }
    }
}

fn shared_keys(maps: &[Value]) -> Option<&Set> {
    fn keys(map: &Value) -> Option<&Set> {
        match map {
            Value::Map(map) => Some(map.keys()),
            _ => None,
        }
    }
    keys(&maps[0]).filter(|&first| maps.iter().all(|map| keys(map) == Some(first)))
}
