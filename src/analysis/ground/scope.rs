//! Works nodes out as far as a region of states decides them.

use rustc_hash::FxHashMap;

use super::partial::{Bit, Partial, SlotFunction, tabulated, word};
use super::{Region, Slots, Values};
use crate::compile::lower::graph::{Binary, Facts, Graph, Interval, Node, NodeId, Unary};

/// A region, and what has been worked out in it.
pub struct Scope<'a> {
    pub graph: &'a Graph,
    pub slots: &'a Slots,
    allowed: Vec<Values>,
    /// What each slot was allowed before it was restricted.
    trail: Vec<(usize, Values)>,
    carried: FxHashMap<NodeId, Partial>,
    memo: Vec<(u64, Partial)>,
    /// When the region last changed, and when that or a carried value did.
    region_time: u64,
    time: u64,
    pub effort_left: u64,
}

impl<'a> Scope<'a> {
    pub fn new(graph: &'a Graph, slots: &'a Slots, effort: u64) -> Self {
        Self {
            graph,
            slots,
            allowed: (0..slots.len())
                .map(|it| slots.values(it).clone())
                .collect(),
            trail: Vec::new(),
            carried: FxHashMap::default(),
            memo: vec![(0, Partial::Known(0)); graph.len()],
            region_time: 1,
            time: 1,
            effort_left: effort,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.effort_left == 0
    }

    pub fn spend(&mut self, effort: usize) {
        self.effort_left = self.effort_left.saturating_sub(effort as u64);
    }

    pub fn allowed(&self, slot: usize) -> &Values {
        &self.allowed[slot]
    }

    pub fn region(&self) -> Region {
        let mut named: Vec<usize> = self.trail.iter().map(|it| it.0).collect();
        named.sort_unstable();
        named.dedup();
        let with_values = |slot: usize| (slot, self.allowed[slot].clone());
        Region(named.into_iter().map(with_values).collect())
    }

    /// How many restrictions there are, to undo the later ones by.
    pub fn depth(&self) -> usize {
        self.trail.len()
    }

    /// `values` are among those allowed. Fails if there are none.
    pub fn restrict(&mut self, slot: usize, values: Values) -> Option<()> {
        (!values.is_empty()).then_some(())?;
        if values.len() < self.allowed[slot].len() {
            let before = std::mem::replace(&mut self.allowed[slot], values);
            self.trail.push((slot, before));
            self.forget();
        }
        Some(())
    }

    pub fn undo(&mut self, depth: usize) {
        for (slot, values) in self.trail.drain(depth..).rev() {
            self.allowed[slot] = values;
        }
        self.forget();
    }

    fn forget(&mut self) {
        self.time += 1;
        self.region_time = self.time;
    }

    pub fn bind(&mut self, carried: NodeId, value: Partial) {
        self.carried.insert(carried, value);
        self.time += 1;
    }

    pub fn value(&mut self, id: NodeId) -> Partial {
        let fresh_since = match self.graph.facts(id).loops {
            0 => self.region_time,
            _ => self.time,
        };
        if self.memo[id.index()].0 < fresh_since {
            if self.is_spent() {
                return Partial::ANYTHING;
            }
            self.spend(1);
            let value = stacker::maybe_grow(1 << 18, 1 << 24, || self.work_out(id));
            self.memo[id.index()] = (self.time, value);
        }
        self.memo[id.index()].1.clone()
    }

    fn work_out(&mut self, id: NodeId) -> Partial {
        let graph = self.graph;
        let unsettled = |by: Partial| Partial::Tangled(by.split(), graph.range(id));
        // A range may be proved only of the moves that are made, so indices are clamped again.
        let among = |at: i64, count: usize| at.clamp(0, count as i64 - 1) as usize;
        match graph.node(id) {
            Node::Const(value) => Partial::Known(*value),
            Node::Input(field) => self.field(*field),
            Node::InputAt(fields, at) => match self.value(*at) {
                Partial::Known(at) => {
                    self.field(fields.first + among(at, fields.count) * fields.stride)
                }
                at => unsettled(at),
            },
            Node::Pick(options, at) => match self.value(*at) {
                Partial::Known(at) => self.value(options[among(at, options.len())]),
                at => unsettled(at),
            },
            Node::Table {
                table,
                first,
                index,
            } => {
                let (entries, index) = (graph.table(*table), self.value(*index));
                let entry =
                    |[at]: [i64; 1]| entries[among(at.saturating_sub(*first), entries.len())];
                (self.pointwise([&index], entry))
                    .or_else(|| self.through_bits(&index, |at| entry([at])))
                    .unwrap_or_else(|| unsettled(index))
            }
            Node::Unary(op, a) => match (op, self.value(*a)) {
                (Unary::CountOnes, Partial::Bits(bits)) => {
                    let [off, on] = [false, true].map(|held| word(&bits, held));
                    let [least, most] = [off & on, off | on].map(|it| it.count_ones().into());
                    Partial::Tangled(Partial::Bits(bits).split(), Interval::new(least, most))
                }
                (_, a) => self
                    .pointwise([&a], |[a]| op.apply(a))
                    .unwrap_or_else(|| unsettled(a)),
            },
            Node::Binary(op, a, b) => self.binary(*op, *a, *b),
            Node::Select(condition, yes, no) => match self.value(*condition) {
                Partial::Known(holds) => self.value(if holds != 0 { *yes } else { *no }),
                condition => {
                    let (yes, no) = (self.value(*yes), self.value(*no));
                    let choose = |[holds, yes, no]: [i64; 3]| if holds != 0 { yes } else { no };
                    self.pointwise([&condition, &yes, &no], choose)
                        .unwrap_or_else(|| {
                            Partial::tangled(condition.split(), yes.range().hull(no.range()))
                        })
                }
            },
            Node::Within(_, inner) => self.value(*inner),
            Node::Carried(_) => self.carried.get(&id).cloned().unwrap_or(Partial::ANYTHING),
            Node::After(index, place) => self.after(*index, *place).unwrap_or_else(unsettled),
            Node::Call { .. } => Partial::ANYTHING,
        }
    }

    fn field(&mut self, field: usize) -> Partial {
        let slots = self.slots.of_field(field);
        if slots.len() == 1 && !self.slots.is_bit(slots.start) {
            let (slot, allowed) = (slots.start, self.allowed[slots.start].clone());
            self.spend(allowed.len() / 8);
            let meanings = allowed
                .iter()
                .map(|&it| self.slots.meaning(slot, it) as i64);
            return match allowed.len() {
                0 => Partial::ANYTHING,
                _ => Partial::of(slot, meanings.collect()),
            };
        }
        self.spend(4);
        let mut bits = [Bit::default(); 64];
        for (bit, slot) in bits.iter_mut().zip(slots) {
            match self.allowed[slot][..] {
                [held] => bit.is_flipped = held == 1,
                _ => bit.slot = Some(slot as u16),
            }
        }
        Partial::of_bits(bits)
    }

    /// Applies an operation where its operands depend on one slot at most.
    fn pointwise<const N: usize>(
        &mut self,
        operands: [&Partial; N],
        operation: impl Fn([i64; N]) -> i64,
    ) -> Option<Partial> {
        let mut slot = None;
        for operand in operands {
            match operand {
                Partial::Known(_) => {}
                Partial::Of(split) if *slot.get_or_insert(split.slot) == split.slot => {}
                _ => return None,
            }
        }
        let entry = |at: usize| {
            operation(operands.map(|operand| match operand {
                Partial::Of(split) => split.table[at],
                _ => operand.known().unwrap_or_default(),
            }))
        };
        let Some(slot) = slot else {
            return Some(Partial::Known(entry(0)));
        };
        let count = self.allowed[slot].len();
        self.spend(count / 8);
        Some(Partial::of(slot, (0..count).map(entry).collect()))
    }

    /// Lowering makes tables of small sets, which hide that most bits do not matter.
    fn through_bits(&mut self, value: &Partial, function: impl Fn(i64) -> i64) -> Option<Partial> {
        let Partial::Bits(bits) = value else {
            return None;
        };
        let (result, tried) = tabulated(bits, function)?;
        self.spend(8 + tried / 4);
        Some(result)
    }

    fn binary(&mut self, op: Binary, left: NodeId, right: NodeId) -> Partial {
        let (a, b) = (self.value(left), self.value(right));
        if let Some(value) = (self.pointwise([&a, &b], |[a, b]| op.apply(a, b)))
            .or_else(|| self.bitwise(op, &a, &b))
            .or_else(|| {
                b.known()
                    .and_then(|b| self.through_bits(&a, |a| op.apply(a, b)))
            })
        {
            return value;
        }
        let facts = |value: &Partial, id| Facts {
            range: value.range(),
            ones: value.range().ones(),
            ..*self.graph.facts(id)
        };
        let (left, right) = (facts(&a, left), facts(&b, right));
        let covers = |value: &Partial, other: &Facts| {
            value.known().filter(|&it| other.ones & !(it as u64) == 0)
        };
        if op == Binary::Or
            && let Some(value) = covers(&a, &right).or(covers(&b, &left))
        {
            return Partial::Known(value);
        }
        // Settling an index first usually leaves only a few bits of a set that matter.
        let splits = [a.split(), b.split()].into_iter().flatten();
        let split = splits.min_by_key(|split| self.slots.is_bit(split.slot));
        Partial::tangled(
            split,
            op.range(&left, &right).with_ones(op.ones(&left, &right)),
        )
    }

    pub fn bits(&self, value: &Partial) -> Option<[Bit; 64]> {
        let (slot, off, on) = match value {
            Partial::Bits(bits) => return Some(**bits),
            Partial::Known(value) => (0, *value, *value),
            Partial::Of(SlotFunction { slot, table }) if self.slots.is_bit(*slot) => {
                (*slot as u16, table[0], table[1])
            }
            _ => return None,
        };
        Some(std::array::from_fn(|at| Bit {
            slot: ((off ^ on) >> at & 1 == 1).then_some(slot),
            is_flipped: off >> at & 1 == 1,
        }))
    }

    fn bitwise(&mut self, op: Binary, a: &Partial, b: &Partial) -> Option<Partial> {
        let (mut bits, others) = (self.bits(a)?, self.bits(b)?);
        self.spend(8);
        let shifted = |by: isize| {
            let moved = |at: usize| at.checked_add_signed(by).and_then(|at| bits.get(at));
            std::array::from_fn(|at| moved(at).copied().unwrap_or_default())
        };
        match op {
            Binary::ShiftLeft => bits = shifted(-((b.known()? & 63) as isize)),
            Binary::ShiftRight => bits = shifted((b.known()? & 63) as isize),
            Binary::And | Binary::Or | Binary::Xor => {
                for (bit, other) in bits.iter_mut().zip(others) {
                    *bit = bit.combined(op, other)?;
                }
            }
            Binary::Equal => {
                let surely_differ = |(a, b): (&Bit, Bit)| a.slot == b.slot && *a != b;
                return (bits.iter().zip(others).any(surely_differ)).then_some(Partial::Known(0));
            }
            _ => return None,
        }
        Some(Partial::of_bits(bits))
    }

    /// Runs a loop, or fails with the condition that the region does not decide.
    fn after(&mut self, index: usize, place: usize) -> Result<Partial, Partial> {
        let repeated = self.graph.loop_at(index);
        let carried = &repeated.carried;
        let mut goes_on = self.value(repeated.enter);
        let mut values: Vec<Partial> = carried.iter().map(|it| self.value(it.first)).collect();
        while goes_on.known().ok_or(goes_on)? != 0 {
            if self.is_spent() {
                return Err(Partial::ANYTHING);
            }
            self.spend(1);
            for (carry, value) in carried.iter().zip(values) {
                self.bind(carry.inside, value);
            }
            goes_on = self.value(repeated.again);
            values = carried.iter().map(|it| self.value(it.next)).collect();
        }
        Ok(values.swap_remove(place))
    }
}
