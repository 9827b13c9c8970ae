//! Keeps lists and maps cheap to carry round a loop.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Lowerer;
use super::flow::Escape;
use super::graph::{Binary, NodeId, TRUE};
use super::join::Join;
use super::symbolic::{PendingStore, StoredItems, Symbolic};
use crate::compile::layout::Shape;

/// A local list that grows in a loop is held in place up to this length. A state in which it
/// gets longer goes to the interpreter.
pub const ROOM_TO_GROW: usize = 20;

impl Lowerer<'_> {
    /// Where every round stores at the same indices, only the items there are carried.
    pub(super) fn carry_stores(&mut self, forms: &[Symbolic], how: &mut Join) -> Option<Symbolic> {
        let Join::Carry(carrier) = how else {
            return None;
        };
        let (mut carried, own_loop) = (forms[0].clone(), 1 << carrier.depth);
        let base = Arc::clone(&carried.items()?.base);
        let is_alike = |form: &Symbolic| match (form, &carried) {
            (Symbolic::List(a, items), Symbolic::List(b, _)) => {
                a == b && Arc::ptr_eq(&items.base, &base)
            }
            (Symbolic::Map(a, items), Symbolic::Map(b, _)) => {
                a == b && Arc::ptr_eq(&items.base, &base)
            }
            _ => false,
        };
        let all: Vec<&StoredItems> = forms
            .iter()
            .map(|form| form.items().filter(|_| is_alike(form)))
            .collect::<Option<_>>()?;
        let indices: BTreeSet<NodeId> = all
            .iter()
            .flat_map(|items| &items.stores)
            .map(|store| store.index)
            .collect();
        if indices
            .iter()
            .any(|&index| self.graph.facts(index).loops & own_loop != 0)
        {
            return None;
        }
        let is_settled = all[1]
            .stores
            .iter()
            .map(|it| (it.when, it.index))
            .eq(indices.iter().map(|&it| (TRUE, it)));
        let store = |(place, &index): (usize, &NodeId)| {
            let mut items: Vec<Symbolic> =
                all.iter().map(|items| self.read(items, index)).collect();
            // A read would allow for the indices being equal, and hide what is carried.
            if is_settled {
                items[1] = all[1].stores[place].value.clone();
            }
            PendingStore {
                when: TRUE,
                index,
                value: self.join(&items, how),
            }
        };
        let stores = indices.iter().enumerate().map(store).collect();
        if let Symbolic::List(_, items) | Symbolic::Map(_, items) = &mut carried {
            items.stores = stores;
        }
        Some(carried)
    }

    /// Cuts a state variable's lists down to their declared lengths, and bails out of a state
    /// in which one is longer. Otherwise a list that grows in a loop would have no bound.
    pub(super) fn within_capacity(&mut self, shape: &Shape, form: &Symbolic) -> Symbolic {
        let shapes = shape.items();
        let (Shape::List { .. } | Shape::Map { .. }, Some(item)) = (shape, shapes.first()) else {
            return form.clone();
        };
        let mut form = match shape {
            Shape::List { .. } => self.no_longer_than(shapes.len(), form),
            _ => form.clone(),
        };
        if let Symbolic::List(_, items) | Symbolic::Map(_, items) = &mut form
            && let Some(store) = items
                .stores
                .last_mut()
                .filter(|_| shapes.iter().all(|it| it == item))
            && let Some(value) =
                self.given(store.when, |this| this.within_capacity(item, &store.value))
        {
            store.value = value;
        }
        form
    }

    /// Likewise for a local list that has had its room to grow.
    pub(super) fn within_room(&mut self, before: &Symbolic, after: &Symbolic) -> Symbolic {
        match before {
            Symbolic::List(_, items) if items.base.len() == ROOM_TO_GROW => {
                self.no_longer_than(ROOM_TO_GROW, after)
            }
            _ => after.clone(),
        }
    }

    fn no_longer_than(&mut self, most: usize, list: &Symbolic) -> Symbolic {
        let may_be_longer = self.capacity(list).is_some_and(|it| it > most as u64);
        let Some((length, mut items)) = may_be_longer.then(|| self.dense(list)).flatten() else {
            return list.clone();
        };
        let is_too_long = self.graph.is_among(most, length);
        self.origins.growing_list.get_or_insert(self.at);
        self.raise(is_too_long, Escape::Bail);
        items.truncate(most);
        Symbolic::List(
            self.graph.with(Binary::Min, length, most as i64),
            items.into(),
        )
    }
}
