//! The instructions of `codegen` in Cranelift's IR.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, Inst, InstBuilder, MemFlagsData, Signature, StackSlot, StackSlotData,
    StackSlotKind, Type, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};

use crate::compile::codegen::{
    Assembler, ConditionCode, LocalVariable, MemoryType, Opcode, Register, StackArray,
};
use crate::compile::function::{RunStatus, call_site, clear_handles};
use crate::compile::lower::graph::Unary;

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// What a comparison gives stays a byte until it is needed as an int.
pub struct CraneliftAssembler<'a> {
    code: FunctionBuilder<'a>,
    config: TargetFrontendConfig,
    frame: Value,
    /// For each `RunStatus`, the block that returns it.
    exits: [Block; 3],
    /// What follows each open `if`, and the head of each open loop.
    open: Vec<Block>,
}

impl<'a> CraneliftAssembler<'a> {
    pub fn new(mut code: FunctionBuilder<'a>, config: TargetFrontendConfig) -> Self {
        code.func.signature = signature(config, 2, 1);
        let entry = code.create_block();
        code.append_block_params_for_function_params(entry);
        code.switch_to_block(entry);
        code.seal_block(entry);
        Self {
            frame: code.block_params(entry)[0],
            exits: [(); 3].map(|()| code.create_block()),
            code,
            config,
            open: Vec::new(),
        }
    }

    pub fn finish(mut self) {
        self.code
            .ins()
            .jump(self.exits[RunStatus::Done as usize], &[]);
        for (status, exit) in (0..).zip(self.exits) {
            self.enter(exit);
            self.code.set_cold_block(exit);
            let status = self.code.ins().iconst(I64, status);
            self.code.ins().return_(&[status]);
        }
        self.code.finalize(self.config);
    }

    /// Goes on in a block that nothing later will jump to.
    fn enter(&mut self, block: Block) {
        self.code.switch_to_block(block);
        self.code.seal_block(block);
    }

    fn branch(&mut self, condition: Register, yes: Block, no: Block) {
        self.code.ins().brif(value(condition), yes, &[], no, &[]);
    }

    fn type_of(&self, register: Register) -> Type {
        self.code.func.dfg.value_type(value(register))
    }

    fn int(&mut self, register: Register) -> Value {
        match self.type_of(register) {
            I64 => value(register),
            _ => self.code.ins().uextend(I64, value(register)),
        }
    }

    fn call(&mut self, function: *const (), arguments: &[Value], results: usize) -> Inst {
        let signature = signature(self.config, arguments.len(), results);
        let signature = self.code.import_signature(signature);
        let address = value(self.number(function.expose_provenance() as i64));
        self.code.ins().call_indirect(signature, address, arguments)
    }
}

impl Assembler for CraneliftAssembler<'_> {
    fn frame(&self) -> Register {
        register(self.frame)
    }

    fn number(&mut self, number: i64) -> Register {
        register(self.code.ins().iconst(I64, number))
    }

    fn unary(&mut self, op: Unary, operand: Register) -> Register {
        let operand = self.int(operand);
        register(match op {
            Unary::CountOnes => self.code.ins().popcnt(operand),
            Unary::TrailingZeros => self.code.ins().ctz(operand),
        })
    }

    fn binary(&mut self, op: Opcode, a: Register, b: Register) -> Register {
        let stays_a_byte = matches!(op, Opcode::And | Opcode::Or | Opcode::Xor)
            && [a, b].map(|it| self.type_of(it)) == [I8; 2];
        let [a, b] = [a, b].map(|it| {
            if stays_a_byte {
                value(it)
            } else {
                self.int(it)
            }
        });
        let ins = self.code.ins();
        register(match op {
            Opcode::Add => ins.iadd(a, b),
            Opcode::Subtract => ins.isub(a, b),
            Opcode::Multiply => ins.imul(a, b),
            Opcode::MultiplyHigh => ins.smulhi(a, b),
            Opcode::DivideUnsigned => ins.udiv(a, b),
            Opcode::DivideSigned => ins.sdiv(a, b),
            Opcode::And => ins.band(a, b),
            Opcode::Or => ins.bor(a, b),
            Opcode::Xor => ins.bxor(a, b),
            Opcode::ShiftLeft => ins.ishl(a, b),
            Opcode::ShiftRight => ins.ushr(a, b),
            Opcode::ShiftRightSigned => ins.sshr(a, b),
            Opcode::Min => ins.smin(a, b),
            Opcode::Max => ins.smax(a, b),
        })
    }

    fn compare(&mut self, code: ConditionCode, a: Register, b: Register) -> Register {
        let code = match code {
            ConditionCode::Equal => IntCC::Equal,
            ConditionCode::NotEqual => IntCC::NotEqual,
            ConditionCode::Less => IntCC::SignedLessThan,
            ConditionCode::NotLess => IntCC::SignedGreaterThanOrEqual,
            ConditionCode::Greater => IntCC::SignedGreaterThan,
            ConditionCode::NotGreater => IntCC::SignedLessThanOrEqual,
            ConditionCode::Below => IntCC::UnsignedLessThan,
            ConditionCode::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
            ConditionCode::Above => IntCC::UnsignedGreaterThan,
            ConditionCode::NotAbove => IntCC::UnsignedLessThanOrEqual,
        };
        let (a, b) = (self.int(a), self.int(b));
        register(self.code.ins().icmp(code, a, b))
    }

    fn not(&mut self, condition: Register) -> Register {
        let ty = self.type_of(condition);
        let one = self.code.ins().iconst(ty, 1);
        register(self.code.ins().bxor(value(condition), one))
    }

    fn select(&mut self, condition: Register, yes: Register, no: Register) -> Register {
        let (yes, no) = (self.int(yes), self.int(no));
        register(self.code.ins().select(value(condition), yes, no))
    }

    fn load(&mut self, ty: MemoryType, address: Register, offset: i32) -> Register {
        let loaded = (self.code.ins()).load(type_in_memory(ty), TRUSTED, value(address), offset);
        register(match (ty.bytes, ty.is_signed) {
            (8, _) => loaded,
            (_, true) => self.code.ins().sextend(I64, loaded),
            (_, false) => self.code.ins().uextend(I64, loaded),
        })
    }

    fn store(&mut self, ty: MemoryType, stored: Register, address: Register, offset: i32) {
        let mut stored = self.int(stored);
        if ty.bytes < 8 {
            stored = self.code.ins().ireduce(type_in_memory(ty), stored);
        }
        (self.code.ins()).store(TRUSTED, stored, value(address), offset);
    }

    fn copy(&mut self, target: Register, source: Register, bytes: usize) {
        let bytes = self.number(bytes as i64);
        (self.code).call_memcpy(self.config, value(target), value(source), value(bytes));
    }

    fn array(&mut self, words: usize) -> StackArray {
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words as u32, 3);
        StackArray(self.code.create_sized_stack_slot(slot).as_u32())
    }

    fn address(&mut self, array: StackArray, offset: i32) -> Register {
        register((self.code.ins()).stack_addr(I64, StackSlot::from_u32(array.0), offset))
    }

    fn variable(&mut self, first: Register) -> LocalVariable {
        let variable = LocalVariable(self.code.declare_var(I64).as_u32());
        self.set(variable, first);
        variable
    }

    fn get(&mut self, variable: LocalVariable) -> Register {
        register(self.code.use_var(Variable::from_u32(variable.0)))
    }

    fn set(&mut self, variable: LocalVariable, to: Register) {
        let to = self.int(to);
        self.code.def_var(Variable::from_u32(variable.0), to);
    }

    fn begin_if(&mut self, condition: Register, is_rare: bool) {
        let (taken, after) = (self.code.create_block(), self.code.create_block());
        self.branch(condition, taken, after);
        self.enter(taken);
        if is_rare {
            self.code.set_cold_block(taken);
        }
        self.open.push(after);
    }

    fn end_if(&mut self) {
        let after = self.open.pop().expect("an `if` is open");
        self.code.ins().jump(after, &[]);
        self.enter(after);
    }

    fn begin_loop(&mut self) {
        let head = self.code.create_block();
        self.code.ins().jump(head, &[]);
        self.code.switch_to_block(head);
        self.open.push(head);
    }

    fn end_loop(&mut self, again: Register) {
        let (head, after) = (
            self.open.pop().expect("a loop is open"),
            self.code.create_block(),
        );
        self.branch(again, head, after);
        self.code.seal_block(head);
        self.enter(after);
    }

    fn return_if(&mut self, condition: Register, status: RunStatus) {
        let onward = self.code.create_block();
        self.branch(condition, self.exits[status as usize], onward);
        self.enter(onward);
    }

    fn call_site(&mut self, site: usize, arguments: Register) -> Register {
        let arguments = [self.frame(), self.number(site as i64), arguments].map(value);
        let call = self.call(call_site as *const (), &arguments, 1);
        register(self.code.inst_results(call)[0])
    }

    fn clear_handles(&mut self) {
        self.call(clear_handles as *const (), &[self.frame], 0);
    }
}

fn value(register: Register) -> Value {
    Value::from_u32(register.0)
}

fn register(value: Value) -> Register {
    Register(value.as_u32())
}

fn type_in_memory(ty: MemoryType) -> Type {
    Type::int_with_byte_size(ty.bytes as u16).expect("a size of int")
}

fn signature(config: TargetFrontendConfig, parameters: usize, results: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); parameters],
        returns: vec![AbiParam::new(I64); results],
        call_conv: config.default_call_conv,
    }
}
