//! Code for steps. A branch that is hard to predict costs as much as dozens of operations, so
//! a short move is always worked out and written, and only kept if it turns out to be legal.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{CodeGenerator, TRUSTED, load};
use crate::compile::cranelift::function::CallFrame;
use crate::compile::lower::Step;
use crate::compile::routine::{Output, Purpose};

/// A wider state is copied by a call.
const MOST_WORDS_COPIED_IN_LINE: usize = 24;

impl CodeGenerator<'_> {
    /// `pending` is a condition on all that follows which has not been branched on.
    pub(super) fn block(&mut self, steps: &[Step<Output>], mut pending: Option<Value>) {
        for (index, step) in steps.iter().enumerate() {
            if let Some(condition) = pending.filter(|_| self.should_branch(&steps[index..])) {
                return self.branch(condition, &steps[index..]);
            }
            match step {
                Step::Need(condition) => {
                    let holds = self.flag(*condition);
                    pending = Some(self.also(pending, holds));
                }
                Step::Bail(condition) => {
                    let holds = self.flag(*condition);
                    let bails = self.also(pending, holds);
                    self.leave_if(bails, self.bailed);
                }
                Step::Block(body) => self.block(body, pending),
                Step::Repeat {
                    counter,
                    next,
                    count,
                    body,
                } => self.repeat(*counter, *next, *count, body),
                Step::Emit(output) => self.emit(output, pending),
            }
        }
    }

    fn also(&mut self, pending: Option<Value>, condition: Value) -> Value {
        pending.map_or(condition, |pending| {
            self.code.ins().band(pending, condition)
        })
    }

    fn branch(&mut self, condition: Value, steps: &[Step<Output>]) {
        self.hoist_shared(steps);
        let (taken, after) = (self.code.create_block(), self.code.create_block());
        self.code.ins().brif(condition, taken, &[], after, &[]);
        self.code.switch_to_block(taken);
        self.apart(|this| this.block(steps, None));
        self.code.ins().jump(after, &[]);
        self.code.switch_to_block(after);
    }

    fn emit(&mut self, output: &Output, mut pending: Option<Value>) {
        let words: Vec<(usize, Value)> = output
            .words
            .iter()
            .map(|&(index, id)| (index, self.int(id)))
            .collect();
        let emitted = self.code.use_var(self.emitted);
        let target = self.element(self.outputs, emitted, 8 * self.routine.output_width());
        self.copy_state_except(target, &words);
        for (index, word) in words {
            self.code
                .ins()
                .store(TRUSTED, word, target, 8 * index as i32);
        }
        if let Some(has_changed) = self.patch(target, output) {
            pending = Some(self.also(pending, has_changed));
        }
        let note = match self.routine.purpose {
            Purpose::Judge => Some(self.index),
            _ => output.cost.map(|cost| self.int(cost)),
        };
        if let Some(note) = note {
            let notes = self.field(offset_of!(CallFrame, notes));
            let place = self.element(notes, emitted, 8);
            self.code.ins().store(TRUSTED, note, place, 0);
        }
        let kept = match pending {
            Some(is_legal) => self.widened(is_legal),
            None => self.number(1),
        };
        let emitted = self.code.ins().iadd(emitted, kept);
        self.code.def_var(self.emitted, emitted);
    }

    fn copy_state_except(&mut self, target: Value, replaced: &[(usize, Value)]) {
        let width = self.routine.output_width();
        if width - replaced.len() > MOST_WORDS_COPIED_IN_LINE {
            let bytes = self.number(8 * width as i64);
            return self
                .code
                .call_memcpy(self.config, target, self.state, bytes);
        }
        for index in
            (0..width).filter(|index| replaced.binary_search_by_key(index, |it| it.0).is_err())
        {
            let word = load(&mut self.code, self.state, 8 * index);
            self.code
                .ins()
                .store(TRUSTED, word, target, 8 * index as i32);
        }
    }

    /// Where there are patches, gives whether they changed anything.
    fn patch(&mut self, target: Value, output: &Output) -> Option<Value> {
        let mut touched = Vec::new();
        for patch in &output.patches {
            let [index, keep, set] = [patch.word, patch.keep, patch.set].map(|id| self.int(id));
            let place = self.element(target, index, 8);
            let old = load(&mut self.code, place, 0);
            let kept = self.code.ins().band(old, keep);
            let new = self.code.ins().bor(kept, set);
            self.code.ins().store(TRUSTED, new, place, 0);
            touched.extend((!touched.contains(&index)).then_some(index));
        }
        let differs = |index| {
            let [before, after] = [self.state, target].map(|words| {
                let place = self.element(words, index, 8);
                load(&mut self.code, place, 0)
            });
            self.code.ins().icmp(IntCC::NotEqual, before, after)
        };
        let differences: Vec<Value> = touched.into_iter().map(differs).collect();
        differences
            .into_iter()
            .reduce(|a, b| self.code.ins().bor(a, b))
    }
}
