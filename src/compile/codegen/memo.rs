//! Code that remembers an outcome by its key. Each key has one place, and the latest keeps it.

use std::mem::offset_of;

use super::{CodeGenerator, ConditionCode, Opcode, Register};
use crate::compile::function::{CallFrame, MEMO_ENTRIES};
use crate::compile::lower::graph::NodeId;
use crate::search::Shortcut;

/// Multiplying by it spreads a key over the highest bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

impl CodeGenerator<'_> {
    pub(super) fn recall(&mut self, key: NodeId, outcome: NodeId) -> Register {
        assert!(
            self.routine.idioms.contains(Shortcut::Memos),
            "there is a memo"
        );
        let key = self.value(key);
        let spread = self.times(key, SPREAD as i64);
        let surplus = u64::BITS - MEMO_ENTRIES.ilog2();
        let place = self.with(Opcode::ShiftRight, spread, surplus.into());
        let memo = self.field(offset_of!(CallFrame, memo));
        let entry = self.element(memo, place, 16);
        let [known_key, known] = [0, 8].map(|offset| self.load(entry, offset));
        let result = self.code.variable(known);
        let is_missed = self.code.compare(ConditionCode::NotEqual, known_key, key);
        self.code.begin_if(is_missed, true);
        let fresh = self.apart(|this| this.value(outcome));
        self.store(key, entry, 0);
        self.store(fresh, entry, 8);
        self.code.set(result, fresh);
        self.code.end_if();
        self.code.get(result)
    }
}
