//! Code for steps. A branch that is hard to predict costs as much as dozens of operations, so
//! a short move is always worked out and written, and only kept if it turns out to be legal.

use std::mem::offset_of;

use super::{CodeGenerator, ConditionCode, Opcode, Register};
use crate::compile::function::{CallFrame, RunStatus};
use crate::compile::lower::Step;
use crate::compile::routine::{Output, Purpose};

/// A wider state is copied by a call.
const MOST_WORDS_COPIED_IN_LINE: usize = 24;

impl CodeGenerator<'_> {
    /// `pending` is a condition on all that follows which has not been branched on.
    pub(super) fn block(&mut self, steps: &[Step<Output>], mut pending: Option<Register>) {
        for (index, step) in steps.iter().enumerate() {
            if let Some(condition) = pending.filter(|_| self.should_branch(&steps[index..])) {
                return self.branch(condition, &steps[index..]);
            }
            match step {
                Step::Need(condition) => {
                    let holds = self.value(*condition);
                    pending = Some(self.also(pending, holds));
                }
                Step::Bail(condition) => {
                    let holds = self.value(*condition);
                    let bails = self.also(pending, holds);
                    self.code.return_if(bails, RunStatus::Bailed);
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

    fn also(&mut self, pending: Option<Register>, condition: Register) -> Register {
        pending.map_or(condition, |pending| {
            self.code.binary(Opcode::And, pending, condition)
        })
    }

    fn branch(&mut self, condition: Register, steps: &[Step<Output>]) {
        self.hoist_shared(steps);
        self.code.begin_if(condition, false);
        self.apart(|this| this.block(steps, None));
        self.code.end_if();
    }

    fn emit(&mut self, output: &Output, mut pending: Option<Register>) {
        let words =
            Vec::from_iter((output.words.iter()).map(|&(index, id)| (index, self.value(id))));
        let emitted = self.code.get(self.emitted);
        let target = self.element(self.outputs, emitted, 8 * self.routine.output_width());
        self.copy_state_except(target, &words);
        for (index, word) in words {
            self.store(word, target, 8 * index);
        }
        if let Some(has_changed) = self.patch(target, output) {
            pending = Some(self.also(pending, has_changed));
        }
        let note = match self.routine.purpose {
            Purpose::Judge => Some(self.index),
            _ => output.cost.map(|cost| self.value(cost)),
        };
        if let Some(note) = note {
            let notes = self.field(offset_of!(CallFrame, notes));
            let place = self.element(notes, emitted, 8);
            self.store(note, place, 0);
        }
        let kept = pending.unwrap_or_else(|| self.code.number(1));
        let emitted = self.code.binary(Opcode::Add, emitted, kept);
        self.code.set(self.emitted, emitted);
    }

    fn copy_state_except(&mut self, target: Register, replaced: &[(usize, Register)]) {
        let width = self.routine.output_width();
        if width - replaced.len() > MOST_WORDS_COPIED_IN_LINE {
            return self.code.copy(target, self.state, 8 * width);
        }
        for index in
            (0..width).filter(|index| replaced.binary_search_by_key(index, |it| it.0).is_err())
        {
            let word = self.load(self.state, 8 * index);
            self.store(word, target, 8 * index);
        }
    }

    /// Where there are patches, gives whether they changed anything.
    fn patch(&mut self, target: Register, output: &Output) -> Option<Register> {
        let mut touched = Vec::new();
        for patch in &output.patches {
            let [index, keep, set] = [patch.word, patch.keep, patch.set].map(|id| self.value(id));
            let place = self.element(target, index, 8);
            let old = self.load(place, 0);
            let kept = self.code.binary(Opcode::And, old, keep);
            let new = self.code.binary(Opcode::Or, kept, set);
            self.store(new, place, 0);
            touched.extend((!touched.contains(&index)).then_some(index));
        }
        let differs = |index| {
            let [before, after] = [self.state, target].map(|words| {
                let place = self.element(words, index, 8);
                self.load(place, 0)
            });
            self.code.compare(ConditionCode::NotEqual, before, after)
        };
        let differences = Vec::from_iter(touched.into_iter().map(differs));
        (differences.into_iter()).reduce(|a, b| self.code.binary(Opcode::Or, a, b))
    }
}
