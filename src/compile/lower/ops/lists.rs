//! Built-in functions that make lists.

use crate::compile::lower::Lowerer;
use crate::compile::lower::flow::Escape;
use crate::compile::lower::graph::{Binary, Interval, NodeId, ONE, ZERO};
use crate::compile::lower::symbolic::{Class, CollectionKind, Compound, ScalarKind, Symbolic};
use crate::lang::model::{Op, Value};

/// Moving items by an amount that varies picks each from all the others.
const MOST_MOVED: usize = 256;
const LONGEST_RESULT: u64 = 20_000;

impl Lowerer<'_> {
    pub(super) fn on_lists(&mut self, op: &Op, operands: &[Symbolic]) -> Option<Symbolic> {
        let is_map = self.class(&operands[0]) == Class::Map;
        Some(match (op, operands) {
            (Op::Keys, [Symbolic::Guarded(CollectionKind::Map, pairs)]) => {
                Symbolic::Guarded(CollectionKind::Set, self.column(pairs, 0)?.into())
            }
            (Op::Values, [Symbolic::Guarded(CollectionKind::Map, pairs)]) => {
                Symbolic::Guarded(CollectionKind::Prefix, self.column(pairs, 1)?.into())
            }
            (Op::Keys, [map]) if is_map => Symbolic::Known(Value::Set(self.map_items(map)?.0)),
            (Op::Keys, [list]) => {
                let length = self.length(list)?;
                match self.graph.as_constant(length) {
                    Some(length) => {
                        Symbolic::Known(Value::Set(crate::lang::model::Set::range(0, length - 1)))
                    }
                    None => Symbolic::Range(ZERO, self.graph.subtract(length, ONE)),
                }
            }
            (Op::Values, [map]) if is_map => {
                let (keys, items) = self.map_items(map)?;
                Symbolic::List(self.graph.constant(keys.len() as i64), items)
            }
            (Op::List | Op::Values, [list]) if self.class(list) == Class::List => list.clone(),
            (Op::Sorted, [list]) if self.class(list) == Class::List => {
                let entries = self.entries(list)?;
                Symbolic::Guarded(CollectionKind::Prefix, self.sort(entries)?.into())
            }
            (Op::List | Op::Values | Op::Sorted, [set]) => {
                Symbolic::Guarded(set.list_order(), self.entries(set)?.into())
            }
            (Op::Reverse, [list @ Symbolic::List(..)]) => {
                let (length, items) = self.dense(list)?;
                let last = self.graph.subtract(length, ONE);
                self.rearranged(length, &items, |this, at| this.graph.subtract(last, at))?
            }
            (Op::Reverse, [list]) => Symbolic::Guarded(
                CollectionKind::List,
                self.entries(list)?.into_iter().rev().collect(),
            ),
            (Op::Flatten, [lists]) => {
                let mut all = Vec::new();
                for (has_list, list) in self
                    .entries(lists)?
                    .into_iter()
                    .filter(|it| it.1 != Symbolic::Absent)
                {
                    let entries = self.entries(&list)?.into_iter();
                    all.extend(entries.map(|(guard, it)| (self.graph.and(has_list, guard), it)));
                }
                self.guarded(CollectionKind::List, all)
            }
            (Op::Add, [front, back]) => self.concatenate(front, back)?,
            (Op::Zip, [a, b]) => {
                let ((m, left), (n, right)) = (self.dense(a)?, self.dense(b)?);
                let pairs = left
                    .into_iter()
                    .zip(right)
                    .map(|(a, b)| self.parts_form(Compound::Tuple, vec![a, b]));
                let pairs: Vec<Symbolic> = pairs.collect();
                Symbolic::List(self.graph.binary(Binary::Min, m, n), pairs.into())
            }
            (Op::Multiply, [times, list])
                if self.class(times) == Class::Scalar(ScalarKind::Int) =>
            {
                self.repeated(list, times)?
            }
            (Op::Multiply, [list, times]) => self.repeated(list, times)?,
            (Op::Rotate, [list, places]) => {
                let ((length, items), places) = (self.dense(list)?, self.scalar(places));
                let places = self.graph.binary(Binary::Remainder, places, length);
                self.rearranged(length, &items, |this, at| {
                    let back = this.graph.subtract(at, places);
                    let (wraps, around) =
                        (this.graph.less(back, ZERO), this.graph.add(back, length));
                    this.graph.select(wraps, around, back)
                })?
            }
            (Op::Take | Op::Drop | Op::TakeLast | Op::DropLast, [list, count]) => {
                self.slice(op, list, count)?
            }
            _ => return None,
        })
    }

    fn count(&mut self, count: &Symbolic) -> NodeId {
        let count = self.scalar(count);
        let is_negative = self.graph.less(count, ZERO);
        self.raise(is_negative, Escape::Bail);
        self.graph.with(Binary::Max, count, 0)
    }

    fn slice(&mut self, op: &Op, list: &Symbolic, count: &Symbolic) -> Option<Symbolic> {
        let (length, items) = self.dense(list)?;
        let count = self.count(count);
        let counted = self.graph.binary(Binary::Min, count, length);
        let rest = self.graph.subtract(length, counted);
        let rest = self.graph.with(Binary::Max, rest, 0);
        let (skipped, kept) = match op {
            Op::Take => (ZERO, counted),
            Op::DropLast => (ZERO, rest),
            // Where `count` is past the end nothing is kept, so it matters not what is skipped.
            Op::Drop => (
                self.graph.with(Binary::Min, count, items.len() as i64),
                rest,
            ),
            _ => (rest, counted),
        };
        self.rearranged(kept, &items, |this, at| this.graph.add(at, skipped))
    }

    /// A list whose item at each place is the one of `items` that `source` names.
    fn rearranged(
        &mut self,
        length: NodeId,
        items: &[Symbolic],
        source: impl Fn(&mut Self, NodeId) -> NodeId,
    ) -> Option<Symbolic> {
        let capacity = self.graph.range(length).hi.clamp(0, items.len() as i64) as usize;
        let mut moved = Vec::new();
        for place in 0..capacity {
            let place = self.graph.constant(place as i64);
            let from = source(self, place);
            if items.len() > MOST_MOVED && self.graph.as_constant(from).is_none() {
                return None;
            }
            moved.push(self.pick_form(items, from));
        }
        Some(Symbolic::List(length, moved.into()))
    }

    fn concatenate(&mut self, front: &Symbolic, back: &Symbolic) -> Option<Symbolic> {
        if !front.has_no_gaps() || !back.has_no_gaps() {
            let entries = [self.entries(front)?, self.entries(back)?].concat();
            return Some(self.guarded(CollectionKind::List, entries));
        }
        let ((m, mut items), (n, added)) = (self.dense(front)?, self.dense(back)?);
        let m = self.graph.clamp(m, Interval::new(0, items.len() as i64));
        let n = self.graph.clamp(n, Interval::new(0, added.len() as i64));
        let shortest = self.graph.range(m).lo as usize;
        let varying = items.len() - shortest;
        if (varying + 1).saturating_mul(added.len()) as u64 > LONGEST_RESULT {
            return None;
        }
        items.resize(items.len() + added.len(), Symbolic::Absent);
        for place in (shortest..items.len()).filter(|_| !added.is_empty()) {
            let (is_front, at) = (
                self.graph.is_among(place, m),
                self.graph.constant(place as i64),
            );
            let into_back = self.graph.subtract(at, m);
            let from_back = self.pick_form(&added, into_back);
            items[place] = self.choose_form(is_front, &items[place], &from_back);
        }
        Some(Symbolic::List(self.graph.add(m, n), items.into()))
    }

    fn repeated(&mut self, list: &Symbolic, times: &Symbolic) -> Option<Symbolic> {
        let (entries, times) = (self.entries(list)?, self.count(times));
        let most = self.graph.range(times).hi as u64;
        if most.saturating_mul(entries.len().max(1) as u64) > MOST_MOVED as u64
            && self.graph.as_constant(times).is_none()
            || most.saturating_mul(entries.len().max(1) as u64) > LONGEST_RESULT
        {
            return None;
        }
        let mut all = Vec::new();
        for round in 0..most as usize {
            let is_made = self.graph.is_among(round, times);
            all.extend(
                entries
                    .iter()
                    .map(|(guard, it)| (self.graph.and(is_made, *guard), it.clone())),
            );
        }
        let is_whole = entries.iter().all(|(guard, _)| *guard == ONE);
        Some(self.guarded(
            if is_whole {
                CollectionKind::Prefix
            } else {
                CollectionKind::List
            },
            all,
        ))
    }
}
