//! Writes a routine as a Cranelift function that runs over a batch of states.
//!
//! A node is worked out where it is first needed, and remembered for as long as that code
//! dominates what follows.

mod loops;
mod memo;
mod nodes;
mod schedule;
mod steps;
mod tables;

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self, AbiParam, Block, InstBuilder, MemFlagsData, Signature, StackSlot, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::function::{CallFrame, clear_handles, status};
use crate::compile::lower::Step;
use crate::compile::lower::graph::{Graph, NodeId};
use crate::compile::routine::{Purpose, Routine};
use tables::TableImage;

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

struct CodeGenerator<'a> {
    code: FunctionBuilder<'a>,
    config: TargetFrontendConfig,
    routine: &'a Routine,
    graph: &'a Graph,
    tables: TableImage,
    /// For each node, how many of the blocks that emit need it.
    users: Vec<u32>,

    /// For each node that has been worked out. A comparison's is a byte.
    values: Vec<Option<Value>>,
    /// Those nodes in order, so that a branch can forget its own.
    known: Vec<NodeId>,
    /// The options of picks that are on the stack.
    arrays: Vec<(Arc<[NodeId]>, StackSlot)>,
    /// A bit for each loop that is running.
    open_loops: u64,

    frame: Value,
    table_base: Value,
    outputs: Value,
    index: Value,
    state: Value,
    emitted: Variable,
    fuel: Variable,
    /// These two leave the state in hand undone.
    full: Block,
    bailed: Block,
}

/// Fills in `function`, and gives the tables that it reads.
pub fn build(
    routine: &Routine,
    function: &mut ir::Function,
    config: TargetFrontendConfig,
) -> Vec<u64> {
    function.signature = signature(config, 1, 1);
    let mut context = FunctionBuilderContext::new();
    let mut code = FunctionBuilder::new(function, &mut context);
    let [entry, next_state, begin_state, done, full, bailed] =
        [(); 6].map(|()| code.create_block());
    code.append_block_params_for_function_params(entry);
    let [index, emitted_before] = [(); 2].map(|()| code.append_block_param(next_state, I64));

    code.switch_to_block(entry);
    let frame = code.block_params(entry)[0];
    let starting = [offset_of!(CallFrame, index), offset_of!(CallFrame, emitted)]
        .map(|at| load(&mut code, frame, at).into());
    let table_base = load(&mut code, frame, offset_of!(CallFrame, tables));
    let outputs = load(&mut code, frame, offset_of!(CallFrame, outputs));
    code.ins().jump(next_state, &starting);

    code.switch_to_block(next_state);
    let state_count = load(&mut code, frame, offset_of!(CallFrame, state_count));
    let has_more = code.ins().icmp(IntCC::UnsignedLessThan, index, state_count);
    code.ins().brif(has_more, begin_state, &[], done, &[]);

    for (block, status) in [
        (done, status::DONE),
        (full, status::FULL),
        (bailed, status::BAILED),
    ] {
        code.switch_to_block(block);
        code.set_cold_block(block);
        code.ins()
            .store(TRUSTED, index, frame, offset_of!(CallFrame, index) as i32);
        code.ins().store(
            TRUSTED,
            emitted_before,
            frame,
            offset_of!(CallFrame, emitted) as i32,
        );
        let status = code.ins().iconst(I64, status);
        code.ins().return_(&[status]);
    }

    code.switch_to_block(begin_state);
    let mut generator = CodeGenerator {
        emitted: code.declare_var(I64),
        fuel: code.declare_var(I64),
        code,
        config,
        routine,
        graph: &routine.graph,
        tables: TableImage::default(),
        users: Step::users(&routine.steps, &routine.graph),
        values: vec![None; routine.graph.len()],
        known: Vec::new(),
        arrays: Vec::new(),
        open_loops: 0,
        frame,
        table_base,
        outputs,
        index,
        state: frame,
        full,
        bailed,
    };
    let following = generator.one_state(emitted_before).map(Into::into);
    generator.code.ins().jump(next_state, &following);
    generator.code.seal_all_blocks();
    generator.code.finalize(config);
    generator.tables.into_words()
}

impl CodeGenerator<'_> {
    /// Gives the next state's place, and the number of outputs so far.
    fn one_state(&mut self, emitted_before: Value) -> [Value; 2] {
        let (states, fuel) = (
            self.field(offset_of!(CallFrame, states)),
            self.number(crate::compile::MOST_ROUNDS as i64),
        );
        self.state = self.element(states, self.index, 8 * self.routine.state_width);
        self.code.def_var(self.emitted, emitted_before);
        self.code.def_var(self.fuel, fuel);
        self.ensure_room();
        if self.routine.makes_calls() {
            self.call_rust(clear_handles as *const (), &[self.frame], 0);
        }
        self.block(&self.routine.steps, None);
        let emitted = self.code.use_var(self.emitted);
        if let Purpose::Expand { .. } = self.routine.purpose {
            let ends = self.field(offset_of!(CallFrame, ends));
            let end = self.element(ends, self.index, 4);
            self.code.ins().istore32(TRUSTED, emitted, end, 0);
        }
        let one = self.number(1);
        [self.code.ins().iadd(self.index, one), emitted]
    }

    fn ensure_room(&mut self) {
        let (emitted, most) = (
            self.code.use_var(self.emitted),
            self.field(offset_of!(CallFrame, most_emitted)),
        );
        let is_full = self
            .code
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, emitted, most);
        self.leave_if(is_full, self.full);
    }

    fn leave_if(&mut self, condition: Value, exit: Block) {
        let onward = self.code.create_block();
        self.code.ins().brif(condition, exit, &[], onward, &[]);
        self.code.switch_to_block(onward);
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

    fn call_rust(&mut self, function: *const (), arguments: &[Value], results: usize) -> ir::Inst {
        let signature =
            self.code
                .import_signature(signature(self.config, arguments.len(), results));
        let address = self.number(function.expose_provenance() as i64);
        self.code.ins().call_indirect(signature, address, arguments)
    }

    fn field(&mut self, offset: usize) -> Value {
        load(&mut self.code, self.frame, offset)
    }

    fn number(&mut self, value: i64) -> Value {
        self.code.ins().iconst(I64, value)
    }

    /// The address of an array's element.
    fn element(&mut self, array: Value, index: Value, bytes_each: usize) -> Value {
        let offset = self.times(index, bytes_each as i64);
        self.code.ins().iadd(array, offset)
    }

    fn times(&mut self, value: Value, factor: i64) -> Value {
        match factor {
            1 => value,
            2.. if factor.count_ones() == 1 => {
                let places = self.number(factor.trailing_zeros().into());
                self.code.ins().ishl(value, places)
            }
            _ => {
                let factor = self.number(factor);
                self.code.ins().imul(value, factor)
            }
        }
    }
}

fn load(code: &mut FunctionBuilder, address: Value, offset: usize) -> Value {
    code.ins().load(I64, TRUSTED, address, offset as i32)
}

fn signature(config: TargetFrontendConfig, parameters: usize, results: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); parameters],
        returns: vec![AbiParam::new(I64); results],
        call_conv: config.default_call_conv,
    }
}
