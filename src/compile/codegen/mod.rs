//! Writes a routine as a function that runs over a batch of states, for any [`Assembler`].
//!
//! A node is worked out where it is first needed, and remembered for as long as that code
//! dominates what follows.

mod assembler;
mod loops;
mod memo;
mod nodes;
mod schedule;
mod steps;
mod tables;

use std::mem::offset_of;
use std::sync::Arc;

pub use assembler::{
    Assembler, ConditionCode, LocalVariable, MemoryType, Opcode, Register, StackArray,
};

use super::MOST_ROUNDS;
use super::function::{CallFrame, RunStatus};
use super::lower::Step;
use super::lower::graph::{Graph, NodeId};
use super::routine::{Purpose, Routine};
use tables::TableImage;

struct CodeGenerator<'a> {
    code: &'a mut dyn Assembler,
    routine: &'a Routine,
    graph: &'a Graph,
    tables: TableImage,
    /// For each node, how many of the blocks that emit need it.
    users: Vec<u32>,

    /// For each node that has been worked out.
    values: Vec<Option<Register>>,
    /// Those nodes in order, so that a branch can forget its own.
    known: Vec<NodeId>,
    /// The options of picks that are on the stack.
    arrays: Vec<(Arc<[NodeId]>, StackArray)>,
    /// A bit for each loop that is running.
    open_loops: u64,

    table_base: Register,
    outputs: Register,
    index: Register,
    state: Register,
    emitted: LocalVariable,
    fuel: LocalVariable,
}

/// Writes the whole function, and gives the tables that it reads.
pub fn generate(routine: &Routine, code: &mut dyn Assembler) -> Vec<u64> {
    let frame = code.frame();
    let [index, emitted, table_base, outputs] = [
        offset_of!(CallFrame, index),
        offset_of!(CallFrame, emitted),
        offset_of!(CallFrame, tables),
        offset_of!(CallFrame, outputs),
    ]
    .map(|offset| code.load(MemoryType::WORD, frame, offset as i32));
    let mut generator = CodeGenerator {
        emitted: code.variable(emitted),
        fuel: code.variable(index),
        code,
        routine,
        graph: &routine.graph,
        tables: TableImage::default(),
        users: Step::users(&routine.steps, &routine.graph),
        values: vec![None; routine.graph.len()],
        known: Vec::new(),
        arrays: Vec::new(),
        open_loops: 0,
        table_base,
        outputs,
        index,
        state: frame,
    };
    generator.each_state();
    generator.tables.into_words()
}

impl CodeGenerator<'_> {
    fn each_state(&mut self) {
        let (index, has_any) = (self.code.variable(self.index), self.is_in_batch(self.index));
        self.code.begin_if(has_any, false);
        self.code.begin_loop();
        self.index = self.code.get(index);
        self.one_state();
        // Only now does the state count as done, so that the code may return at any point.
        let (next, emitted) = (self.plus(self.index, 1), self.code.get(self.emitted));
        self.store(next, self.code.frame(), offset_of!(CallFrame, index));
        self.store(emitted, self.code.frame(), offset_of!(CallFrame, emitted));
        self.code.set(index, next);
        let has_more = self.is_in_batch(next);
        self.code.end_loop(has_more);
        self.code.end_if();
    }

    fn is_in_batch(&mut self, index: Register) -> Register {
        let count = self.field(offset_of!(CallFrame, state_count));
        self.code.compare(ConditionCode::Below, index, count)
    }

    fn one_state(&mut self) {
        let states = self.field(offset_of!(CallFrame, states));
        self.state = self.element(states, self.index, 8 * self.routine.state_width);
        let fuel = self.code.number(MOST_ROUNDS as i64);
        self.code.set(self.fuel, fuel);
        self.ensure_room();
        if self.routine.makes_calls() {
            self.code.clear_handles();
        }
        self.block(&self.routine.steps, None);
        if let Purpose::Expand { .. } = self.routine.purpose {
            let ends = self.field(offset_of!(CallFrame, ends));
            let (end, emitted) = (
                self.element(ends, self.index, 4),
                self.code.get(self.emitted),
            );
            self.code.store(MemoryType::unsigned(4), emitted, end, 0);
        }
    }

    fn ensure_room(&mut self) {
        let emitted = self.code.get(self.emitted);
        let most = self.field(offset_of!(CallFrame, most_emitted));
        let is_full = self.code.compare(ConditionCode::Above, emitted, most);
        self.code.return_if(is_full, RunStatus::Full);
    }

    /// Writes code that may not run, and forgets what it worked out.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (known, arrays) = (self.known.len(), self.arrays.len());
        let result = write(self);
        self.known
            .drain(known..)
            .for_each(|id| self.values[id.index()] = None);
        self.arrays.truncate(arrays);
        result
    }

    fn field(&mut self, offset: usize) -> Register {
        self.load(self.code.frame(), offset)
    }

    fn load(&mut self, address: Register, offset: usize) -> Register {
        self.code.load(MemoryType::WORD, address, offset as i32)
    }

    fn store(&mut self, value: Register, address: Register, offset: usize) {
        (self.code).store(MemoryType::WORD, value, address, offset as i32);
    }

    /// The address of an array's element.
    fn element(&mut self, array: Register, index: Register, bytes_each: usize) -> Register {
        let offset = self.times(index, bytes_each as i64);
        self.code.binary(Opcode::Add, array, offset)
    }

    fn with(&mut self, op: Opcode, value: Register, constant: i64) -> Register {
        let constant = self.code.number(constant);
        self.code.binary(op, value, constant)
    }

    fn compare_with(&mut self, code: ConditionCode, value: Register, constant: i64) -> Register {
        let constant = self.code.number(constant);
        self.code.compare(code, value, constant)
    }

    fn plus(&mut self, value: Register, constant: i64) -> Register {
        match constant {
            0 => value,
            _ => self.with(Opcode::Add, value, constant),
        }
    }

    fn times(&mut self, value: Register, factor: i64) -> Register {
        match factor {
            1 => value,
            2.. if factor.count_ones() == 1 => {
                self.with(Opcode::ShiftLeft, value, factor.trailing_zeros().into())
            }
            _ => self.with(Opcode::Multiply, value, factor),
        }
    }
}
