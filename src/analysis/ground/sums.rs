//! A lowered value as sums of small tables.

use std::collections::BTreeSet;

use super::Slots;
use super::partial::Partial;
use super::scope::Scope;
use crate::compile::lower::graph::{Binary, Node, NodeId, Unary};
use crate::compile::lower::{Rules, Step};

/// Small enough that no sum of them overflows.
const LARGEST_TERM: u64 = 1 << 32;
const MOST_ENTRIES: usize = 1 << 21;
/// In nodes worked out.
const EFFORT: u64 = 1 << 23;

/// A function of a few slots. The last slot's value varies fastest in the table.
pub struct Summand {
    pub slots: Vec<usize>,
    pub table: Vec<i64>,
}

/// The factors added up, divided and rounded down.
pub struct FactorSum {
    pub factors: Vec<Summand>,
    pub divisor: i64,
}

/// Sums of which the greatest is a lone value, or 0 where that is undefined. Nothing is said of
/// the states where it bails out.
pub fn as_sums(rules: &Rules, slots: &Slots) -> Option<Vec<FactorSum>> {
    let (mut scope, mut needs) = (Scope::new(&rules.graph, slots, EFFORT), Vec::new());
    for step in &rules.steps {
        match step {
            Step::Need(node) if scope.value(*node).known() != Some(1) => needs.push(*node),
            Step::Need(_) | Step::Bail(_) => {}
            Step::Emit(effect) if needs.is_empty() => return scope.greatest_of(effect.cost),
            Step::Emit(effect) => {
                let factors = vec![scope.tabulate(effect.cost, &needs)?];
                return Some(vec![FactorSum {
                    factors,
                    divisor: 1,
                }]);
            }
            Step::Block(_) | Step::Repeat { .. } => return None,
        }
    }
    Some(Vec::new())
}

impl FactorSum {
    /// Its constant part and a term for each slot and value, if no factor reads two slots.
    pub fn by_slot(&self, slots: &Slots) -> Option<(i64, Vec<Vec<i64>>)> {
        let blank = |slot| vec![0; slots.values(slot).len()];
        let (mut constant, mut terms) = (0, Vec::from_iter((0..slots.len()).map(blank)));
        for factor in &self.factors {
            match factor.slots[..] {
                [] => constant += factor.table[0],
                [slot] => {
                    (terms[slot].iter_mut().zip(&factor.table)).for_each(|(sum, it)| *sum += it)
                }
                _ => return None,
            }
        }
        (self.divisor == 1).then_some((constant, terms))
    }
}

impl Scope<'_> {
    fn greatest_of(&mut self, value: NodeId) -> Option<Vec<FactorSum>> {
        let (mut sums, mut waiting) = (Vec::new(), vec![(value, 1i64)]);
        while let Some((value, divisor)) = waiting.pop() {
            let is_tangled = matches!(self.value(value), Partial::Tangled(..));
            let divided = |by: i64| divisor.checked_mul(by).filter(|&it| it > 0);
            match *self.graph.node(value) {
                _ if self.is_spent() => return None,
                Node::Within(_, inner) => waiting.push((inner, divisor)),
                Node::Binary(Binary::Max, a, b) if is_tangled => {
                    waiting.extend([(a, divisor), (b, divisor)]);
                }
                Node::Binary(op, a, b) if is_tangled && let Some(by) = self.divisor(op, a, b) => {
                    waiting.push((a, divided(by)?));
                }
                _ => sums.push(FactorSum {
                    factors: self.factors(value)?,
                    divisor,
                }),
            }
            self.spend(1);
        }
        Some(sums)
    }

    fn divisor(&self, op: Binary, left: NodeId, right: NodeId) -> Option<i64> {
        match (op, self.graph.as_constant(right)?) {
            (Binary::Divide, by) => Some(by),
            (Binary::ShiftRightSigned, by @ 0..32) => Some(1 << by),
            (Binary::ShiftRight, by @ 0..32) if self.graph.range(left).lo >= 0 => Some(1 << by),
            _ => None,
        }
    }

    fn factors(&mut self, sum: NodeId) -> Option<Vec<Summand>> {
        let (mut factors, mut entries, mut terms) = (Vec::new(), 0, vec![(sum, 1i64)]);
        while let Some((term, scale)) = terms.pop() {
            self.spend(1);
            let (first, constant) = (factors.len(), |node| self.graph.as_constant(node));
            let multiple = match *self.graph.node(term) {
                Node::Binary(Binary::Multiply, a, b) => {
                    (constant(b).zip(Some(a))).or(constant(a).zip(Some(b)))
                }
                Node::Binary(Binary::ShiftLeft, a, b) => {
                    (constant(b).filter(|it| (0..32).contains(it))).map(|by| (1 << by, a))
                }
                _ => None,
            };
            match (self.value(term), self.graph.node(term)) {
                _ if self.is_spent() || entries > MOST_ENTRIES => return None,
                (Partial::Known(value), _) => factors.push(Summand::new(None, &[value])),
                (Partial::Of(split), _) => {
                    factors.push(Summand::new(Some(split.slot), &split.table))
                }
                (_, &Node::Within(_, inner)) => terms.push((inner, scale)),
                (_, &Node::Binary(Binary::Add, a, b)) => terms.extend([(a, scale), (b, scale)]),
                (_, &Node::Binary(Binary::Subtract, a, b)) => {
                    terms.extend([(a, scale), (b, scale.checked_neg()?)]);
                }
                _ if let Some((times, inner)) = multiple => {
                    terms.push((inner, scale.checked_mul(times)?));
                }
                (_, &Node::Unary(Unary::CountOnes, set))
                    if let Partial::Bits(bits) = self.value(set) =>
                {
                    factors.extend(bits.iter().map(|bit| {
                        let off = i64::from(bit.is_flipped);
                        match bit.slot {
                            Some(slot) => Summand::new(Some(slot.into()), &[off, 1 - off]),
                            None => Summand::new(None, &[off]),
                        }
                    }));
                }
                _ => factors.push(self.tabulate(term, &[])?),
            }
            for entry in factors[first..].iter_mut().flat_map(|it| &mut it.table) {
                *entry = small(entry.checked_mul(scale)?)?;
                entries += 1;
            }
        }
        Some(factors)
    }

    /// A value for all that the slots which it reads may hold, and 0 unless `needs` hold.
    fn tabulate(&mut self, value: NodeId, needs: &[NodeId]) -> Option<Summand> {
        let mut read = BTreeSet::new();
        for node in self.graph.needed_by(needs.iter().copied().chain([value])) {
            match *self.graph.node(node) {
                Node::Input(field) => read.extend(self.slots.of_field(field)),
                Node::InputAt(run, _) => {
                    read.extend(run.iter().flat_map(|it| self.slots.of_field(it)))
                }
                _ => {}
            }
        }
        let mut slots = Vec::from_iter(read);
        slots.sort_by_key(|&slot| self.slots.values(slot).len());
        let mut sizes = slots.iter().map(|&slot| self.slots.values(slot).len());
        let size = sizes.try_fold(1, usize::checked_mul)?;
        (1..=MOST_ENTRIES).contains(&size).then_some(())?;
        let mut table = Vec::with_capacity(size);
        self.fill(value, needs, &slots, &mut table)?;
        Some(Summand { slots, table })
    }

    /// Pins all the slots but the last, whose values are worked out together.
    fn fill(
        &mut self,
        value: NodeId,
        needs: &[NodeId],
        slots: &[usize],
        table: &mut Vec<i64>,
    ) -> Option<()> {
        let (&slot, rest) = slots.split_first()?;
        let (count, depth) = (self.slots.values(slot).len(), self.depth());
        if !rest.is_empty() {
            for held in 0..count as u32 {
                self.restrict(slot, [held].into())?;
                self.fill(value, needs, rest, table)?;
                self.undo(depth);
            }
            return Some(());
        }
        let mut row = |node| match self.value(node) {
            Partial::Known(value) => Some(vec![value; count]),
            Partial::Of(split) if split.slot == slot => Some(split.table.to_vec()),
            _ => None,
        };
        let (values, needs) = (
            row(value)?,
            needs
                .iter()
                .map(|&it| row(it))
                .collect::<Option<Vec<_>>>()?,
        );
        for (at, value) in values.into_iter().enumerate() {
            table.push(if needs.iter().all(|it| it[at] != 0) {
                small(value)?
            } else {
                0
            });
        }
        Some(())
    }
}

impl Summand {
    fn new(slot: Option<usize>, table: &[i64]) -> Self {
        Self {
            slots: Vec::from_iter(slot),
            table: table.into(),
        }
    }
}

fn small(term: i64) -> Option<i64> {
    (term.unsigned_abs() < LARGEST_TERM).then_some(term)
}
