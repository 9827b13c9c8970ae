//! Built-in functions that make one value of a collection.

use super::sequences::MOST_FOR_QUADRATIC;
use crate::compile::lower::Lowerer;
use crate::compile::lower::flow::Escape;
use crate::compile::lower::graph::{Binary, FALSE, Interval, NodeId, ONE, ZERO};
use crate::compile::lower::symbolic::{
    Class, CollectionKind, GuardedElement, ScalarKind, Symbolic,
};
use crate::lang::model::{Op, Set, Type, Value};

impl Lowerer<'_> {
    pub(super) fn reduce_entries(
        &mut self,
        op: &Op,
        collection: &Symbolic,
        ty: &Type,
    ) -> Option<Symbolic> {
        let (kind, result) = match op {
            Op::Len => (ScalarKind::Int, self.length(collection)?),
            Op::First | Op::Last | Op::Min | Op::Max => return self.one_element(op, collection),
            Op::Union => return self.union(collection, ty),
            Op::Distinct => (ScalarKind::Bool, self.are_distinct(collection)?),
            Op::Number => (ScalarKind::Int, self.number(collection)?),
            _ => {
                let mut total = if *op == Op::All { ONE } else { ZERO };
                for (guard, element) in self.entries(collection)? {
                    let element = self.scalar(&element);
                    let term =
                        self.graph
                            .select(guard, element, if *op == Op::All { ONE } else { ZERO });
                    total = match op {
                        Op::All => self.graph.and(total, term),
                        Op::Any => self.graph.or(total, term),
                        _ => self.checked(Binary::Add, total, term),
                    };
                }
                (
                    if *ty == Type::Bool {
                        ScalarKind::Bool
                    } else {
                        ScalarKind::Int
                    },
                    total,
                )
            }
        };
        Some(self.scalar_form(kind, result))
    }

    pub(super) fn length(&mut self, collection: &Symbolic) -> Option<NodeId> {
        Some(match collection {
            Symbolic::List(length, _) => *length,
            Symbolic::Line(line) => line.length,
            Symbolic::Known(_) | Symbolic::Map(..) => {
                let length = self.capacity(collection)?.try_into().ok()?;
                self.graph.constant(length)
            }
            Symbolic::Lookup(values, index) => {
                let lengths = values.iter().map(|it| it.elements().len().try_into().ok());
                self.graph
                    .look_up_in(lengths.collect::<Option<Vec<i64>>>()?, *index)
            }
            Symbolic::Bits(_, words) => self.count_bits(words),
            &Symbolic::Range(first, last) => {
                let span = self.checked(Binary::Subtract, last, first);
                let length = self.checked(Binary::Add, span, ONE);
                self.graph.with(Binary::Max, length, 0)
            }
            Symbolic::Guarded(CollectionKind::Bag, _)
                if let Some((_, words)) = self.bits(collection) =>
            {
                self.count_bits(&words)
            }
            _ => {
                let entries = self.entries(collection)?;
                self.graph.fold(
                    Binary::Add,
                    ZERO,
                    entries.into_iter().map(|(guard, _)| guard),
                )
            }
        })
    }

    pub(super) fn is_empty(&mut self, collection: &Symbolic) -> Option<NodeId> {
        let something = match collection {
            &Symbolic::Range(first, last) => return Some(self.graph.less(last, first)),
            Symbolic::Bits(_, words) => self.graph.any(words.iter().copied()),
            Symbolic::Guarded(_, entries) => {
                self.graph.any(entries.iter().map(|(guard, _)| *guard))
            }
            _ => self.length(collection)?,
        };
        Some(self.graph.equal(something, ZERO))
    }

    fn one_element(&mut self, op: &Op, collection: &Symbolic) -> Option<Symbolic> {
        let is_from_front = matches!(op, Op::First | Op::Min);
        let is_extreme = matches!(op, Op::Min | Op::Max);
        let element = match collection {
            &Symbolic::Range(first, last) => {
                Symbolic::Scalar(ScalarKind::Int, if is_from_front { first } else { last })
            }
            Symbolic::List(length, items) if !is_extreme => {
                let place = if is_from_front {
                    ZERO
                } else {
                    self.graph.subtract(*length, ONE)
                };
                self.read(items, place)
            }
            Symbolic::Line(line) if !is_extreme => {
                let place = if is_from_front {
                    ZERO
                } else {
                    self.graph.subtract(line.length, ONE)
                };
                self.along(line, place).form
            }
            Symbolic::Bits(universe, words) if is_from_front && !words.is_empty() => {
                let place = self.first_bit(words);
                self.nth_member(universe, place)
            }
            Symbolic::Guarded(CollectionKind::Bag, members) => self.extreme(is_from_front, members),
            _ if is_extreme && self.class(collection) == Class::List => {
                let entries = self.entries(collection)?;
                self.extreme(is_from_front, &entries)
            }
            _ => {
                let mut entries = self.entries(collection)?;
                if is_from_front {
                    entries.reverse();
                }
                entries.iter().fold(Symbolic::Absent, |other, (guard, it)| {
                    self.choose_form(*guard, it, &other)
                })
            }
        };
        let is_empty = self.is_empty(collection)?;
        self.raise(is_empty, Escape::Missing);
        Some(element)
    }

    fn extreme(&mut self, is_least: bool, entries: &[GuardedElement]) -> Symbolic {
        let (mut has_begun, mut best) = (FALSE, Symbolic::Absent);
        for (guard, element) in entries {
            let better = match self.class(element) {
                _ if best == Symbolic::Absent => element.clone(),
                Class::Scalar(kind) => {
                    let (a, b) = (self.scalar(&best), self.scalar(element));
                    let better =
                        self.graph
                            .binary(if is_least { Binary::Min } else { Binary::Max }, a, b);
                    self.scalar_form(kind, better)
                }
                _ => {
                    let wins = if is_least {
                        self.precedes(element, &best)
                    } else {
                        self.precedes(&best, element)
                    };
                    self.choose_form(wins, element, &best)
                }
            };
            let better = self.choose_form(has_begun, &better, element);
            best = self.choose_form(*guard, &better, &best);
            has_begun = self.graph.or(has_begun, *guard);
        }
        best
    }

    fn union(&mut self, sets: &Symbolic, ty: &Type) -> Option<Symbolic> {
        let nothing = Symbolic::Known(Value::Set(Set::default()));
        let mut union = nothing.clone();
        for (guard, set) in self
            .members(sets)?
            .into_iter()
            .filter(|(_, set)| *set != Symbolic::Absent)
        {
            let set = self.as_set(&set)?;
            let part = self.choose_form(guard, &set, &nothing);
            union = self.apply(&Op::BitOr, &[union, part], ty).form;
            if union == Symbolic::Absent {
                break;
            }
        }
        Some(union)
    }

    fn are_distinct(&mut self, collection: &Symbolic) -> Option<NodeId> {
        let entries = self
            .entries(collection)
            .filter(|it| it.len() <= 4 * MOST_FOR_QUADRATIC)?;
        let firsts = self.first_occurrences(entries.clone());
        let kept = entries
            .iter()
            .zip(firsts)
            .map(|(entry, first)| self.graph.implies(entry.0, first.0));
        let kept: Vec<NodeId> = kept.collect();
        Some(self.graph.all(kept))
    }

    fn number(&mut self, digits: &Symbolic) -> Option<NodeId> {
        let (mut number, ten) = (ZERO, self.graph.constant(10));
        for (guard, digit) in self.entries(digits)? {
            let digit = self.scalar(&digit);
            let longer = self.given(guard, |this| {
                let is_digit = this.graph.is_within(digit, Interval::new(0, 9));
                this.raise_unless(is_digit, Escape::Bail);
                let tens = this.checked(Binary::Multiply, number, ten);
                this.checked(Binary::Add, tens, digit)
            });
            number = self.graph.select(guard, longer.unwrap_or(number), number);
        }
        Some(number)
    }
}
