//! Code that remembers an outcome by its key. Each key has one place, and the latest keeps it.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{CodeGenerator, TRUSTED, load};
use crate::compile::cranelift::function::{CallFrame, MEMO_ENTRIES};
use crate::compile::lower::graph::NodeId;
use crate::search::Shortcut;

/// Multiplying by it spreads a key over the highest bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

impl CodeGenerator<'_> {
    pub(super) fn recall(&mut self, key: NodeId, outcome: NodeId) -> Value {
        assert!(
            self.routine.idioms.contains(Shortcut::Memos),
            "there is a memo"
        );
        let key = self.int(key);
        let spread = self.times(key, SPREAD as i64);
        let surplus = self.number((u64::BITS - MEMO_ENTRIES.ilog2()).into());
        let place = self.code.ins().ushr(spread, surplus);
        let memo = self.field(offset_of!(CallFrame, memo));
        let entry = self.element(memo, place, 16);
        let [known_key, known] = [0, 8].map(|offset| load(&mut self.code, entry, offset));
        let is_known = self.code.ins().icmp(IntCC::Equal, known_key, key);

        let (missed, after) = (self.code.create_block(), self.code.create_block());
        let result = self.code.append_block_param(after, I64);
        (self.code.ins()).brif(is_known, after, &[known.into()], missed, &[]);
        self.code.switch_to_block(missed);
        self.code.set_cold_block(missed);
        let fresh = self.apart(|this| this.int(outcome));
        self.code.ins().store(TRUSTED, key, entry, 0);
        self.code.ins().store(TRUSTED, fresh, entry, 8);
        self.code.ins().jump(after, &[fresh.into()]);
        self.code.switch_to_block(after);
        result
    }
}
