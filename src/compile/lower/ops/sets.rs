//! Operations on sets: on bits where there is a small universe, and else member by member.

use crate::compile::lower::Lowerer;
use crate::compile::lower::graph::{Binary, NodeId, TRUE, ZERO};
use crate::compile::lower::site::CallKind;
use crate::compile::lower::symbolic::{Class, CollectionKind, GuardedElement, Symbolic};
use crate::lang::model::{Op, Set, Value};

/// A set of so few entries is quicker to go through than to turn into several words.
const FEW_MEMBERS: u64 = 4;
const MOST_SUBSETS: u64 = 20_000;

impl Lowerer<'_> {
    pub(in crate::compile::lower) fn range_ends(&mut self, set: &Symbolic) -> Option<[NodeId; 2]> {
        match set {
            &Symbolic::Range(first, last) => Some([first, last]),
            Symbolic::Known(Value::Set(set)) => set
                .as_range()
                .map(|(a, b)| [a, b].map(|end| self.graph.constant(end))),
            _ => None,
        }
    }

    pub(super) fn as_set(&mut self, collection: &Symbolic) -> Option<Symbolic> {
        match collection {
            _ if self.class(collection) == Class::Set => Some(collection.clone()),
            Symbolic::Known(value) => Some(Symbolic::Known(Value::set(value.elements().iter()))),
            _ => {
                let members = self.members(collection)?;
                let ascends = members.iter().all(|it| it.1.as_known().is_some())
                    && members.is_sorted_by(|a, b| a.1.as_known() < b.1.as_known());
                Some(self.guarded(
                    if ascends {
                        CollectionKind::Set
                    } else {
                        CollectionKind::Bag
                    },
                    members,
                ))
            }
        }
    }

    /// Both sets as bits over a universe that holds all the members of those in `covered`.
    fn both_as_bits(
        &mut self,
        a: &Symbolic,
        b: &Symbolic,
        covered: &[Symbolic],
    ) -> Option<(Set, Vec<[NodeId; 2]>)> {
        let universe = self.shared_universe(covered)?;
        let is_sparse = |this: &mut Self, set: &Symbolic| {
            !set.prefers_bits() && this.capacity(set).is_some_and(|it| it <= FEW_MEMBERS)
        };
        if universe.len() > 64 && covered.iter().all(|set| is_sparse(self, set)) {
            return None;
        }
        let (left, right) = (self.bits_over(a, &universe)?, self.bits_over(b, &universe)?);
        Some((
            universe,
            left.into_iter().zip(right).map(|(a, b)| [a, b]).collect(),
        ))
    }

    pub(super) fn combine_sets(&mut self, op: &Op, a: &Symbolic, b: &Symbolic) -> Option<Symbolic> {
        let (a, b) = match op {
            Op::BitOr | Op::BitXor if a.is_known_empty() => return Some(b.clone()),
            Op::BitAnd if self.is_better_base(b, a) => (b, a),
            _ => (a, b),
        };
        let both = [a.clone(), b.clone()];
        let covered = if matches!(op, Op::BitAnd | Op::Subtract) {
            &both[..1]
        } else {
            &both
        };
        if let Some((universe, pairs)) = self.both_as_bits(a, b, covered) {
            let words = pairs.into_iter().map(|[a, b]| match op {
                Op::BitOr => self.graph.or(a, b),
                Op::BitXor => self.graph.xor(a, b),
                Op::BitAnd => self.graph.and(a, b),
                _ => self.without_bits(a, b),
            });
            return Some(Symbolic::Bits(universe, words.collect()));
        }
        let entries = match op {
            Op::BitAnd | Op::Subtract => self.filtered(a, b, *op == Op::BitAnd)?,
            Op::BitOr => [self.members(a)?, self.members(b)?].concat(),
            _ => [self.filtered(a, b, false)?, self.filtered(b, a, false)?].concat(),
        };
        let keeps_order = matches!(op, Op::BitAnd | Op::Subtract)
            && !matches!(a, Symbolic::Guarded(CollectionKind::Bag, _));
        Some(self.guarded(
            if keeps_order {
                CollectionKind::Set
            } else {
                CollectionKind::Bag
            },
            entries,
        ))
    }

    /// Whether an intersection is better taken as a part of `a` than of `b`.
    fn is_better_base(&mut self, a: &Symbolic, b: &Symbolic) -> bool {
        let mut rank = |set: &Symbolic| {
            (
                !matches!(set, Symbolic::Bits(..)),
                self.capacity(set).unwrap_or(u64::MAX),
            )
        };
        rank(a) < rank(b)
    }

    pub(super) fn without_bits(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let others = self.graph.with(Binary::Xor, b, -1);
        self.graph.and(a, others)
    }

    /// The members of one set that are, or are not, in another.
    fn filtered(
        &mut self,
        set: &Symbolic,
        other: &Symbolic,
        are_in: bool,
    ) -> Option<Vec<GuardedElement>> {
        let members = self.members(set)?;
        let keep = |(guard, member): GuardedElement| {
            let is_in = self.compare(crate::lang::model::Comparison::In, &member, other);
            (
                if are_in {
                    self.graph.and(guard, is_in)
                } else {
                    self.graph.and_not(guard, is_in)
                },
                member,
            )
        };
        Some(members.into_iter().map(keep).collect())
    }

    pub(super) fn are_disjoint(&mut self, a: &Symbolic, b: &Symbolic) -> Option<NodeId> {
        let (a, b) = (self.as_set(a)?, self.as_set(b)?);
        let shared = self.combine_sets(&Op::BitAnd, &a, &b)?;
        self.is_empty(&shared)
    }

    pub(in crate::compile::lower) fn is_subset(
        &mut self,
        inner: &Symbolic,
        outer: &Symbolic,
    ) -> Option<NodeId> {
        if let Symbolic::Known(Value::Set(outer)) = outer
            && self
                .possible_members(inner)
                .is_some_and(|possible| possible.is_subset(outer))
        {
            return Some(TRUE);
        }
        let outside = self.combine_sets(&Op::Subtract, inner, outer)?;
        self.is_empty(&outside)
    }

    pub(super) fn are_equal_sets(&mut self, a: &Symbolic, b: &Symbolic) -> Option<NodeId> {
        let each_way = match self.both_as_bits(a, b, &[a.clone(), b.clone()]) {
            Some((_, pairs)) => pairs
                .into_iter()
                .map(|[a, b]| self.graph.equal(a, b))
                .collect(),
            None => vec![self.is_subset(a, b)?, self.is_subset(b, a)?],
        };
        Some(self.graph.all(each_way))
    }

    /// Every subset of the possible members, there where all its members are.
    pub(super) fn subsets(&mut self, collection: &Symbolic, sizes: &Value) -> Option<Symbolic> {
        let set = self.as_set(collection)?;
        let (universe, words) = self.bits(&set)?;
        let possible = self
            .bit_entries(&universe, &words)
            .into_iter()
            .filter_map(|it| it.1.as_known().cloned());
        let operands = [Value::set(possible), sizes.clone()];
        let all = CallKind::Apply(Op::Subsets)
            .perform(&operands, self.board)
            .ok()?;
        let entry = |subset: Value| {
            let subset = Symbolic::Known(subset);
            let wanted = self.bits_over(&subset, &universe)?;
            let mut is_there = TRUE;
            for (&word, mask) in words.iter().zip(wanted).filter(|(_, mask)| *mask != ZERO) {
                let held = self.graph.and(word, mask);
                let has_all = self.graph.equal(held, mask);
                is_there = self.graph.and(is_there, has_all);
            }
            Some((is_there, subset))
        };
        let few = (all.elements().len() <= MOST_SUBSETS).then(|| all.elements().iter())?;
        let entries = few.map(entry).collect::<Option<_>>()?;
        Some(self.guarded(CollectionKind::List, entries))
    }
}
