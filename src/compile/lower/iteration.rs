//! Going through a collection: unrolled where that is short, and else with a counter.

use super::graph::{Binary, Carry, Interval, NodeId, ONE, TRUE, Unary, ZERO};
use super::loops::Onward;
use super::site::CallKind;
use super::symbolic::{GuardedElement, ScalarKind, Sym, Symbolic};
use super::{Lowered, Lowerer};
use crate::lang::model::{Expr, Op, Type, Value};
use crate::search::Shortcut;

/// In nodes, for one loop and all within it.
pub const UNROLLING_ALLOWANCE: u64 = 6000;
const MOST_UNROLLED: u64 = 512;
/// A list or range of varying length is usually much shorter than it could be.
const MOST_UNROLLED_IF_VARYING: u64 = 32;

/// A loop's view of a collection. Its last three parts depend on the counter.
pub struct Cursor {
    pub count: NodeId,
    pub counter: NodeId,
    pub next: NodeId,
    /// Whether there is an element at the counter.
    pub guard: NodeId,
    pub element: Symbolic,
}

impl Lowerer<'_> {
    pub(super) fn for_each(
        &mut self,
        source: &Expr,
        collection: &Sym,
        body: &mut dyn FnMut(&mut Self, Symbolic) -> Lowered<()>,
    ) -> Lowered<()> {
        let mut visit = |this: &mut Self, guard, element| {
            this.when(guard, |this| {
                this.with_own_locals(|this| body(this, element))
            })
        };
        self.when(collection.defined, |this| {
            let unrolled = this.attempt(UNROLLING_ALLOWANCE, |this| {
                let Some(entries) = this.unrollable(&collection.form) else {
                    return Ok(None);
                };
                this.unroll_each(entries, &mut visit)
            })?;
            if unrolled.is_some() {
                return Ok(());
            }
            let cursor = this.cursor(&collection.form, source.ty.element());
            let enter = this.graph.less(ZERO, cursor.count);
            this.repeat(enter, source.span, |this| {
                visit(this, cursor.guard, cursor.element.clone())?;
                Ok(Onward {
                    again: this.graph.less(cursor.next, cursor.count),
                    counter: Some(Carry {
                        inside: cursor.counter,
                        first: ZERO,
                        next: cursor.next,
                    }),
                })
            })
        })
    }

    pub(super) fn unrollable(&mut self, collection: &Symbolic) -> Option<Vec<GuardedElement>> {
        let limit = match collection {
            Symbolic::Absent => return Some(Vec::new()),
            _ if !self.allowed.contains(Shortcut::Unrolling) => 0,
            Symbolic::List(length, _) if self.graph.as_constant(*length).is_none() => {
                MOST_UNROLLED_IF_VARYING
            }
            Symbolic::Range(..) | Symbolic::Lookup(..) | Symbolic::Line(_) => {
                MOST_UNROLLED_IF_VARYING
            }
            _ => MOST_UNROLLED,
        };
        self.capacity(collection)
            .filter(|&capacity| capacity <= limit)?;
        self.entries(collection)
    }

    /// For a loop at the current depth.
    pub(super) fn cursor(&mut self, collection: &Symbolic, element_type: &Type) -> Cursor {
        if let Some([first, last]) = self.range_ends(collection) {
            return self.range_cursor(first, last);
        }
        match collection {
            Symbolic::Known(value) => self.known_cursor(value),
            Symbolic::Map(keys, _) => self.known_cursor(&Value::Set(keys.clone())),
            Symbolic::Line(line) => {
                self.counting(line.length, |this, at| this.along(line, at).form)
            }
            Symbolic::List(length, items) => {
                let length = self
                    .graph
                    .with(Binary::Min, *length, items.base.len() as i64);
                self.counting(length, |this, at| this.read(items, at))
            }
            Symbolic::Lookup(values, index)
                if let Some((all, start, length)) =
                    self.end_to_end(values, *index, Value::elements) =>
            {
                self.counting(length, |this, at| {
                    let place = this.graph.add(start, at);
                    this.one_of(&all, place)
                })
            }
            Symbolic::Bits(universe, words) => {
                let mut cursor = self.known_cursor(&Value::Set(universe.clone()));
                (cursor.guard, cursor.next) = self.bit_and_next(words, cursor.counter);
                cursor
            }
            Symbolic::Guarded(..) if let Some(entries) = self.entries(collection) => {
                let (mut guards, elements): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
                let count = self.graph.constant(guards.len() as i64);
                let mut cursor = self.counting(count, |this, at| this.pick_form(&elements, at));
                guards.push(ZERO);
                cursor.guard = self.graph.pick(&guards, cursor.counter);
                cursor
            }
            _ => self.boxed_cursor(collection, element_type),
        }
    }

    fn counting(
        &mut self,
        count: NodeId,
        element: impl FnOnce(&mut Self, NodeId) -> Symbolic,
    ) -> Cursor {
        let last = self.graph.range(count).hi.max(1) - 1;
        let counter = self.graph.carried(self.depth, Interval::new(0, last));
        Cursor {
            count,
            counter,
            next: self.graph.add(counter, ONE),
            guard: TRUE,
            element: element(self, counter),
        }
    }

    fn known_cursor(&mut self, collection: &Value) -> Cursor {
        let count = self
            .graph
            .constant(collection.elements().len().min(i64::MAX as u64) as i64);
        self.counting(count, |this, at| match collection {
            Value::Set(set) => this.nth_member(set, at),
            Value::Map(map) => this.nth_member(map.keys(), at),
            _ => this.one_of(&collection.elements().iter().collect::<Vec<_>>(), at),
        })
    }

    fn range_cursor(&mut self, first: NodeId, last: NodeId) -> Cursor {
        /// No loop gets this far before it bails out.
        const FAR: i64 = 1 << 62;
        let graph = &mut self.graph;
        let (firsts, lasts) = (graph.range(first), graph.range(last));
        let mut span = graph.subtract(last, first);
        if Binary::Subtract
            .exact_range(lasts, firsts)
            .is_none_or(|it| it.hi > FAR)
        {
            let (is_near, far) = (graph.with(Binary::Below, span, FAR), graph.constant(FAR));
            let near = graph.select(is_near, span, far);
            span = graph.clamp(near, Interval::new(0, FAR));
        }
        let (is_empty, count) = (graph.less(last, first), graph.add(span, ONE));
        let count = graph.select(is_empty, ZERO, count);
        self.counting(count, |this, at| {
            let member = this.graph.add(first, at);
            let possible = Interval::new(firsts.lo, lasts.hi.max(firsts.lo));
            Symbolic::Scalar(ScalarKind::Int, this.graph.within(member, possible))
        })
    }

    /// Whether a bit is set, and the next place worth a look.
    fn bit_and_next(&mut self, words: &[NodeId], at: NodeId) -> (NodeId, NodeId) {
        let rest = self.bits_from(words, at);
        let graph = &mut self.graph;
        let later = graph.with(Binary::ShiftRight, rest, 1);
        let gap = graph.unary(Unary::TrailingZeros, later);
        let (found, word_end) = (graph.add(at, gap), graph.with(Binary::Or, at, 63));
        let before_next = graph.binary(Binary::Min, found, word_end);
        (graph.and(rest, ONE), graph.add(before_next, ONE))
    }

    fn boxed_cursor(&mut self, collection: &Symbolic, element_type: &Type) -> Cursor {
        let list = Symbolic::Boxed(
            self.call_checked(CallKind::Apply(Op::List), std::slice::from_ref(collection)),
        );
        let length = self.call(CallKind::Apply(Op::Len), std::slice::from_ref(&list), TRUE);
        let length = self.unbox(length, &Type::Int);
        let count = self.scalar(&length);
        self.counting(count, |this, at| {
            let element = this.call(
                CallKind::Apply(Op::Index),
                &[list, Symbolic::Scalar(ScalarKind::Int, at)],
                TRUE,
            );
            this.unbox(element, element_type)
        })
    }
}
