//! Constructors that simplify as they build.

use super::{Binary, FALSE, Graph, Interval, Node, NodeId, Stride, TRUE, Unary, ZERO};

impl Graph {
    pub fn unary(&mut self, op: Unary, a: NodeId) -> NodeId {
        let node = Node::Unary(op, a);
        (self.collapse(node.clone(), [a], |[a]| op.apply(a)))
            .unwrap_or_else(|| self.bounded(node, op.range(self.facts(a)), u64::MAX))
    }

    pub fn binary(&mut self, op: Binary, mut a: NodeId, mut b: NodeId) -> NodeId {
        let order = |id| (self.as_constant(id).is_some(), id);
        if op.commutes() && order(a) > order(b) {
            std::mem::swap(&mut a, &mut b);
        }
        if let (Some(a), Some(b)) = (self.as_constant(a), self.as_constant(b)) {
            return self.constant(op.apply(a, b));
        }
        let node = Node::Binary(op, a, b);
        if let Some(simpler) = (self.by_identity(op, a, b))
            .or_else(|| self.collapse(node.clone(), [a, b], |[a, b]| op.apply(a, b)))
            .or_else(|| self.by_regrouping(op, a, b))
        {
            return simpler;
        }
        let (left, right) = (self.facts(a), self.facts(b));
        self.bounded(node, op.range(left, right), op.ones(left, right))
    }

    /// Rules whose result is one of the operands, or a constant.
    fn by_identity(&self, op: Binary, a: NodeId, b: NodeId) -> Option<NodeId> {
        use Binary::*;
        let (left, right) = (self.facts(a), self.facts(b));
        match (op, self.as_constant(b)) {
            (And | Or | Min | Max, _) if a == b => Some(a),
            (Subtract | Xor | Less | Below, _) if a == b => Some(ZERO),
            (Equal, _) if a == b => Some(TRUE),
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightSigned, Some(0)) => {
                Some(a)
            }
            (Multiply | Divide, Some(1)) => Some(a),
            (And, Some(mask)) if left.ones & !mask as u64 == 0 => Some(a),
            (Or, Some(mask)) if left.ones & !mask as u64 == 0 => Some(b),
            (Remainder, _) if left.range.lo >= 0 && left.range.hi < right.range.lo => Some(a),
            (Min | Max, _) if left.range.hi <= right.range.lo => {
                Some(if op == Min { a } else { b })
            }
            (Min | Max, _) if right.range.hi <= left.range.lo => {
                Some(if op == Min { b } else { a })
            }
            (And | Or, _) if self.has_operand(op, a, b) => Some(a),
            (And | Or, _) if self.has_operand(op, b, a) => Some(b),
            (Xor, _) => (self.other_operand(Xor, a, b)).or_else(|| self.other_operand(Xor, b, a)),
            (Subtract, _) => self.other_operand(Add, a, b),
            _ => None,
        }
    }

    fn has_operand(&self, op: Binary, id: NodeId, operand: NodeId) -> bool {
        self.other_operand(op, id, operand).is_some()
    }

    fn other_operand(&self, wanted: Binary, id: NodeId, operand: NodeId) -> Option<NodeId> {
        match *self.node(id) {
            Node::Binary(op, a, b) if op == wanted && a == operand => Some(b),
            Node::Binary(op, a, b) if op == wanted && b == operand => Some(a),
            _ => None,
        }
    }

    /// Rules that bring constants together, or choose a cheaper operation.
    fn by_regrouping(&mut self, op: Binary, a: NodeId, b: NodeId) -> Option<NodeId> {
        use Binary::*;
        let constant = self.as_constant(b)?;
        let is_power_of_two = constant > 0 && constant.count_ones() == 1;
        let exponent = constant.trailing_zeros().into();
        let inner = match *self.node(a) {
            Node::Binary(op, x, y) => self.as_constant(y).map(|y| (op, x, y)),
            _ => None,
        };
        Some(match (op, inner) {
            (Subtract, _) => self.with(Add, a, constant.wrapping_neg()),
            (Multiply, _) if is_power_of_two => self.with(ShiftLeft, a, exponent),
            (Divide, _) if is_power_of_two => self.with(ShiftRightSigned, a, exponent),
            (Remainder, _) if is_power_of_two => self.with(And, a, constant - 1),
            (Add | And | Or | Xor, Some((inner, x, y))) if inner == op => {
                self.with(op, x, op.apply(y, constant))
            }
            (Equal, Some((Add, x, y))) => self.with(Equal, x, constant.wrapping_sub(y)),
            (Equal, Some((Xor, x, y))) => self.with(Equal, x, constant ^ y),
            _ => return None,
        })
    }

    /// An operation whose right operand is a constant.
    pub fn with(&mut self, op: Binary, a: NodeId, b: i64) -> NodeId {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn select(&mut self, condition: NodeId, yes: NodeId, no: NodeId) -> NodeId {
        if condition == TRUE || yes == no {
            return yes;
        }
        if condition == FALSE {
            return no;
        }
        let (node, operands) = (Node::Select(condition, yes, no), [condition, yes, no]);
        let choose = |[condition, yes, no]: [i64; 3]| if condition != 0 { yes } else { no };
        if let Some(collapsed) = self.collapse(node.clone(), operands, choose) {
            return collapsed;
        }
        let range = self.range(yes).hull(self.range(no));
        let is_logic = Interval::BOOL.includes(range.hull(self.range(condition)));
        match (self.node(yes), self.node(no)) {
            (&Node::Select(inner, yes, _), _) if inner == condition => {
                self.select(condition, yes, no)
            }
            (_, &Node::Select(inner, _, no)) if inner == condition => {
                self.select(condition, yes, no)
            }
            _ if is_logic && yes == TRUE => self.or(condition, no),
            _ if is_logic && no == FALSE => self.and(condition, yes),
            _ if is_logic && yes == FALSE => self.and_not(no, condition),
            _ if is_logic && no == TRUE => self.implies(condition, yes),
            _ => self.bounded(node, range, self.facts(yes).ones | self.facts(no).ones),
        }
    }

    /// The option at `index`, which is kept among them. There must be one.
    pub fn pick(&mut self, options: &[NodeId], index: NodeId) -> NodeId {
        let index = self.clamp(index, Interval::indices(options.len()));
        let Interval { lo, hi } = self.range(index);
        let possible = &options[lo as usize..=hi as usize];
        if possible.iter().all(|&option| option == possible[0]) {
            return possible[0];
        }
        let constants: Option<Vec<i64>> = options.iter().map(|&id| self.as_constant(id)).collect();
        if let Some(constants) = constants {
            return self.look_up_in(constants, index);
        }
        if let Some(picked) = self.pick_input(options, index) {
            return picked;
        }
        if let [first, rest @ ..] = possible
            && rest.len() <= 2
        {
            return (lo + 1..).zip(rest).fold(*first, |others, (at, &option)| {
                let is_chosen = self.with(Binary::Equal, index, at);
                self.select(is_chosen, option, others)
            });
        }
        let range = possible
            .iter()
            .map(|&id| self.range(id))
            .reduce(Interval::hull);
        let ones = possible
            .iter()
            .fold(0, |ones, &id| ones | self.facts(id).ones);
        self.bounded(
            Node::Pick(options.into(), index),
            range.unwrap_or(Interval::ALL),
            ones,
        )
    }

    /// Where the options are a run of inputs, or one function of each, reads the input itself.
    fn pick_input(&mut self, options: &[NodeId], index: NodeId) -> Option<NodeId> {
        let offset_of = |id| match *self.node(id) {
            Node::Binary(Binary::Add, input, offset) if self.facts(id).function.is_none() => {
                (input, self.as_constant(offset))
            }
            _ => (self.root(id), Some(0)),
        };
        let describe = |id: NodeId| {
            let (input, offset) = offset_of(id);
            let Node::Input(number) = *self.node(input) else {
                return None;
            };
            let table = self.facts(id).function.map(|(_, table)| table);
            Some((number, (self.range(input), table, offset?)))
        };
        let (first, likeness) = describe(options[0])?;
        let stride = describe(options[1])?.0.checked_sub(first)?;
        let count = options.len();
        let run = Stride {
            first,
            stride,
            count,
        };
        if !run
            .iter()
            .zip(options)
            .all(|(at, &id)| describe(id) == Some((at, likeness)))
        {
            return None;
        }
        let (range, table, offset) = likeness;
        let max = if range.lo < 0 {
            u64::MAX
        } else {
            range.hi as u64
        };
        let input = self.input_at(run, index, max);
        Some(match table {
            Some(table) => self.look_up(table, input),
            None => self.with(Binary::Add, input, offset),
        })
    }

    pub fn clamp(&mut self, id: NodeId, range: Interval) -> NodeId {
        let raised = self.with(Binary::Max, id, range.lo);
        self.with(Binary::Min, raised, range.hi)
    }

    pub fn add(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.binary(Binary::Add, a, b)
    }

    pub fn subtract(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.binary(Binary::Subtract, a, b)
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.binary(Binary::And, a, b)
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.binary(Binary::Or, a, b)
    }

    pub fn xor(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.binary(Binary::Xor, a, b)
    }

    pub fn not(&mut self, a: NodeId) -> NodeId {
        self.xor(a, TRUE)
    }

    pub fn and_not(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn implies(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let not_a = self.not(a);
        self.or(not_a, b)
    }

    pub fn equal(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.binary(Binary::Equal, a, b)
    }

    pub fn differ(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let equal = self.equal(a, b);
        self.not(equal)
    }

    pub fn less(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.binary(Binary::Less, a, b)
    }

    pub fn at_most(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let greater = self.less(b, a);
        self.not(greater)
    }

    /// Whether a place is among the first `count`.
    pub fn is_among(&mut self, place: usize, count: NodeId) -> NodeId {
        let place = self.constant(place as i64);
        self.less(place, count)
    }

    pub fn is_within(&mut self, id: NodeId, range: Interval) -> NodeId {
        if range.includes(self.range(id)) {
            return TRUE;
        }
        let above_least = self.with(Binary::Subtract, id, range.lo);
        self.with(Binary::Below, above_least, range.len() as i64)
    }

    pub fn fold(
        &mut self,
        op: Binary,
        first: NodeId,
        rest: impl IntoIterator<Item = NodeId>,
    ) -> NodeId {
        rest.into_iter()
            .fold(first, |so_far, id| self.binary(op, so_far, id))
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.fold(Binary::And, TRUE, conditions)
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.fold(Binary::Or, FALSE, conditions)
    }

    /// The bool that a node negates, if it is written as a negation.
    pub fn negated(&self, id: NodeId) -> Option<NodeId> {
        (self.other_operand(Binary::Xor, id, TRUE))
            .filter(|&it| Interval::BOOL.includes(self.range(it)))
    }

    /// Bools that all hold exactly when `condition` does, in the order they were joined.
    pub fn conjuncts(&mut self, condition: NodeId) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut met = rustc_hash::FxHashSet::from_iter([TRUE]);
        let mut waiting = vec![condition];
        while let Some(id) = waiting.pop() {
            if !met.insert(id) {
                continue;
            }
            let are_bools = |a, b| Interval::BOOL.includes(self.range(a).hull(self.range(b)));
            match (
                self.node(id),
                self.negated(id).map(|inner| self.node(inner)),
            ) {
                (&Node::Binary(Binary::And, a, b), _) if are_bools(a, b) => waiting.extend([b, a]),
                (_, Some(&Node::Binary(Binary::Or, a, b))) if are_bools(a, b) => {
                    waiting.extend([self.not(b), self.not(a)]);
                }
                _ => found.push(id),
            }
        }
        found
    }
}
