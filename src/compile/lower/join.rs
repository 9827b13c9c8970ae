//! Joins forms that meet: the sides of a branch, the options of an index, or a loop's rounds.
//! They are brought to one structure, and then combined node by node.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Lowerer;
use super::graph::{FALSE, Interval, NodeId, TRUE};
use super::loops::Carrier;
use super::symbolic::{
    Class, CollectionKind, GuardedElement, PendingStore, StoredItems, Sym, Symbolic,
};
use crate::lang::model::{Set, Value};

/// Constants are joined into one table while it has at most this many more than the largest had.
const TABLE_GROWTH: usize = 32;

pub enum Join<'a> {
    /// The first form where this holds, and else the second.
    Select(NodeId),
    Pick(NodeId),
    /// The forms before the loop, at the start of a round, and at its end.
    Carry(&'a mut Carrier),
}

impl Lowerer<'_> {
    pub(super) fn choose(&mut self, condition: NodeId, yes: &Sym, no: &Sym) -> Sym {
        Sym {
            defined: self.graph.select(condition, yes.defined, no.defined),
            form: self.choose_form(condition, &yes.form, &no.form),
        }
    }

    pub(super) fn choose_form(
        &mut self,
        condition: NodeId,
        yes: &Symbolic,
        no: &Symbolic,
    ) -> Symbolic {
        match (condition, yes, no) {
            (TRUE, ..) => yes.clone(),
            (FALSE, ..) => no.clone(),
            (_, Symbolic::Map(keys, a), Symbolic::Map(others, b))
                if Arc::ptr_eq(&a.base, &b.base) && keys == others =>
            {
                Symbolic::Map(keys.clone(), self.choose_stores(condition, a, b))
            }
            (_, Symbolic::List(m, a), Symbolic::List(n, b)) if Arc::ptr_eq(&a.base, &b.base) => {
                Symbolic::List(
                    self.graph.select(condition, *m, *n),
                    self.choose_stores(condition, a, b),
                )
            }
            _ => self.join(&[yes.clone(), no.clone()], &mut Join::Select(condition)),
        }
    }

    fn choose_stores(
        &mut self,
        condition: NodeId,
        yes: &StoredItems,
        no: &StoredItems,
    ) -> StoredItems {
        let shared = yes
            .stores
            .iter()
            .zip(&no.stores)
            .take_while(|(a, b)| a == b)
            .count();
        let mut stores = yes.stores[..shared].to_vec();
        for (side, taken) in [(yes, condition), (no, self.graph.not(condition))] {
            stores.extend(side.stores[shared..].iter().map(|store| PendingStore {
                when: self.graph.and(taken, store.when),
                ..store.clone()
            }));
        }
        let base = Arc::clone(&yes.base);
        StoredItems { base, stores }
    }

    /// The option at `index`, which is kept among them.
    pub(super) fn pick_form(&mut self, options: &[Symbolic], index: NodeId) -> Symbolic {
        let index = self.graph.clamp(index, Interval::indices(options.len()));
        match self.graph.as_constant(index) {
            Some(at) => options
                .get(at as usize)
                .cloned()
                .unwrap_or(Symbolic::Absent),
            None => self.join(options, &mut Join::Pick(index)),
        }
    }

    pub(super) fn join(&mut self, forms: &[Symbolic], how: &mut Join) -> Symbolic {
        let mut present = forms.iter().filter(|form| **form != Symbolic::Absent);
        let Some(sample) = present.next() else {
            return Symbolic::Absent;
        };
        // What first appears inside a loop has to be carried out of it.
        let is_born_inside = matches!(how, Join::Carry(_)) && forms[0] == Symbolic::Absent;
        if present.clone().all(|form| form == sample)
            && (!is_born_inside || sample.as_known().is_some())
        {
            return sample.clone();
        }
        let class = sample.class(self.board());
        let joined = match class {
            _ if present.any(|form| form.class(self.board()) != class) => None,
            Class::Scalar(kind) => {
                let column = self.each(forms, |this, form| Some(this.scalar(form)));
                let id = self.join_nodes(&column.unwrap_or_default(), how);
                Some(self.scalar_form(kind, id))
            }
            Class::Parts(compound) => {
                let rows: Vec<Vec<Symbolic>> = forms.iter().map(Symbolic::parts).collect();
                let parts = self.join_rows(&rows, how);
                Some(self.parts_form(compound, parts))
            }
            Class::Opaque => None,
            _ if matches!(how, Join::Carry(carrier) if carrier.handles_collections) => None,
            _ => self
                .carry_stores(forms, how)
                .or_else(|| self.join_constants(forms, how))
                .or_else(|| match class {
                    Class::List => self.join_lists(forms, how),
                    Class::Set => self.join_sets(forms, how),
                    _ => self.join_maps(forms, how).or_else(|| {
                        self.join_entries(forms, CollectionKind::Map, Self::pairs, how)
                    }),
                }),
        };
        joined.unwrap_or_else(|| {
            let handles = self.each(forms, |this, form| Some(this.boxed(form)));
            Symbolic::Boxed(self.join_nodes(&handles.unwrap_or_default(), how))
        })
    }

    pub(super) fn join_nodes(&mut self, column: &[Option<NodeId>], how: &mut Join) -> NodeId {
        let sample = column.iter().find_map(|id| *id).unwrap_or(FALSE);
        let filled = || {
            column
                .iter()
                .map(|id| id.unwrap_or(sample))
                .collect::<Vec<_>>()
        };
        match how {
            Join::Select(condition) => self.graph.select(*condition, filled()[0], filled()[1]),
            Join::Pick(index) => self.graph.pick(&filled(), *index),
            Join::Carry(carrier) => {
                carrier.carry(&mut self.graph, [column[0], column[1], column[2]])
            }
        }
    }

    /// Converts each form that is not absent, unless one cannot be.
    fn each<T>(
        &mut self,
        forms: &[Symbolic],
        mut convert: impl FnMut(&mut Self, &Symbolic) -> Option<T>,
    ) -> Option<Vec<Option<T>>> {
        let converted = forms.iter().map(|form| match form {
            Symbolic::Absent => Some(None),
            _ => convert(self, form).map(Some),
        });
        converted.collect()
    }

    /// Joins the first forms of all rows, then the second, and so on. Rows may be short.
    fn join_rows(&mut self, rows: &[Vec<Symbolic>], how: &mut Join) -> Vec<Symbolic> {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let column = |at: usize| {
            rows.iter()
                .map(move |row| row.get(at).cloned().unwrap_or(Symbolic::Absent))
        };
        (0..width)
            .map(|at| self.join(&column(at).collect::<Vec<_>>(), how))
            .collect()
    }

    fn join_constants(&mut self, forms: &[Symbolic], how: &mut Join) -> Option<Symbolic> {
        let tables = self.each(forms, |_, form| match form {
            Symbolic::Known(value) => Some((Arc::new(vec![value.clone()]), FALSE)),
            Symbolic::Lookup(values, index) => Some((Arc::clone(values), *index)),
            _ => None,
        })?;
        let mut present = tables.iter().flatten().map(|(values, _)| values);
        let (sample, largest) = (present.next()?, present.clone().map(|it| it.len()).max());
        if present.clone().all(|values| values == sample) {
            let column: Vec<_> = tables.iter().map(|it| Some(it.as_ref()?.1)).collect();
            return Some(Symbolic::Lookup(
                Arc::clone(sample),
                self.join_nodes(&column, how),
            ));
        }
        let all: BTreeSet<&Value> = present
            .chain([sample])
            .flat_map(|values| values.iter())
            .collect();
        let room = largest?.max(sample.len()) + TABLE_GROWTH.max(forms.len());
        if all.len() > room || matches!(how, Join::Carry(carrier) if !carrier.may_grow_tables()) {
            return None;
        }
        let all: Vec<Value> = all.into_iter().cloned().collect();
        let renumber = |table: &Option<(Arc<Vec<Value>>, NodeId)>| {
            let (values, index) = table.as_ref()?;
            let places: Vec<i64> = values
                .iter()
                .map(|value| all.partition_point(|other| other < value) as i64)
                .collect();
            Some(self.graph.look_up_in(places, *index))
        };
        let column: Vec<_> = tables.iter().map(renumber).collect();
        Some(Symbolic::Lookup(
            Arc::new(all),
            self.join_nodes(&column, how),
        ))
    }

    fn join_lists(&mut self, forms: &[Symbolic], how: &mut Join) -> Option<Symbolic> {
        let lists = self.each(forms, Self::dense)?;
        let lengths: Vec<_> = lists.iter().map(|list| Some(list.as_ref()?.0)).collect();
        let mut rows: Vec<_> = lists
            .into_iter()
            .map(|list| list.map_or(Vec::new(), |it| it.1))
            .collect();
        if let Join::Carry(carrier) = how {
            carrier.make_room(&mut rows);
        }
        Some(Symbolic::List(
            self.join_nodes(&lengths, how),
            self.join_rows(&rows, how).into(),
        ))
    }

    fn join_maps(&mut self, forms: &[Symbolic], how: &mut Join) -> Option<Symbolic> {
        let maps = self.each(forms, Self::map_items)?;
        let keys: Set = maps.iter().flatten().next()?.0.clone();
        if maps.iter().flatten().any(|(others, _)| *others != keys) {
            return None;
        }
        let rows: Vec<_> = maps
            .iter()
            .map(|map| map.as_ref().map_or(Vec::new(), |it| self.flatten(&it.1)))
            .collect();
        Some(Symbolic::Map(keys, self.join_rows(&rows, how).into()))
    }

    fn join_sets(&mut self, forms: &[Symbolic], how: &mut Join) -> Option<Symbolic> {
        if let Some(ranges) = self.each(forms, Self::range_ends) {
            let column = |end: usize| {
                ranges
                    .iter()
                    .map(|ends| Some((*ends)?[end]))
                    .collect::<Vec<_>>()
            };
            return Some(Symbolic::Range(
                self.join_nodes(&column(0), how),
                self.join_nodes(&column(1), how),
            ));
        }
        if let Some(universe) = self.shared_universe(forms)
            && let Some(rows) = self.each(forms, |this, form| this.bits_over(form, &universe))
        {
            let column = |at: usize| {
                rows.iter()
                    .map(|row| Some(row.as_ref()?[at]))
                    .collect::<Vec<_>>()
            };
            let words = (0..universe.len().div_ceil(64) as usize)
                .map(|at| self.join_nodes(&column(at), how));
            return Some(Symbolic::Bits(universe.clone(), words.collect()));
        }
        self.join_entries(forms, CollectionKind::Bag, Self::members, how)
    }

    /// For collections whose entries may come in any order.
    fn join_entries(
        &mut self,
        forms: &[Symbolic],
        order: CollectionKind,
        entries_of: fn(&mut Self, &Symbolic) -> Option<Vec<GuardedElement>>,
        how: &mut Join,
    ) -> Option<Symbolic> {
        let bags = self.each(forms, entries_of)?;
        let width = bags.iter().flatten().map(Vec::len).max()?;
        let entry = |at: usize| {
            let entries = bags.iter().map(|bag| {
                Some(
                    bag.as_ref()?
                        .get(at)
                        .cloned()
                        .unwrap_or((FALSE, Symbolic::Absent)),
                )
            });
            let (guards, members): (Vec<_>, Vec<_>) = entries
                .map(|entry| {
                    entry.map_or((None, Symbolic::Absent), |(guard, it)| (Some(guard), it))
                })
                .unzip();
            (self.join_nodes(&guards, how), self.join(&members, how))
        };
        Some(Symbolic::Guarded(order, (0..width).map(entry).collect()))
    }
}
