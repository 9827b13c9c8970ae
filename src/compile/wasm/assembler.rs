//! The instructions of `codegen` in WebAssembly. Each register is an `i64` local, or a constant.

use wasm_encoder::Instruction::{self, *};
use wasm_encoder::{BlockType, Function, MemArg, MemArgTarget, ValType};

use super::{WasmFunction, locals};
use crate::compile::codegen::{
    Assembler, ConditionCode, LocalVariable, MemoryType, Opcode, Register, StackArray,
};
use crate::compile::function::RunStatus;
use crate::compile::lower::graph::Unary;

/// The function's parameters, which are its first locals.
const CONTEXT: u32 = 0;
const ARRAYS: u32 = 1;
const PARAMETERS: u32 = 2;

const FRAME: Register = Register(PARAMETERS);
const FIRST_ARRAY: Register = Register(PARAMETERS + 1);

const PLAIN: MemArg = MemArg {
    offset: 0,
    align: 0,
    target: MemArgTarget::Memory(0),
    ordering: None,
};

pub struct WasmAssembler {
    /// Each register has a local of its own, until `finish` lets them share.
    code: Vec<Instruction<'static>>,
    /// For each register, its value if that is known.
    constants: Vec<Option<i64>>,
    pub array_words: usize,
}

impl WasmAssembler {
    pub fn new() -> Self {
        let mut assembler = Self {
            code: Vec::new(),
            constants: vec![None; PARAMETERS as usize],
            array_words: 0,
        };
        for parameter in [CONTEXT, ARRAYS] {
            assembler.give([], [LocalGet(parameter), I64ExtendI32U]);
        }
        assembler
    }

    pub fn finish(mut self) -> Function {
        self.code.extend([I64Const(RunStatus::Done as i64), End]);
        let count = locals::share(&mut self.code, PARAMETERS, self.constants.len());
        let mut function = Function::new([(count, ValType::I64)]);
        for instruction in &self.code {
            function.instruction(instruction);
        }
        function
    }

    fn register(&mut self, constant: Option<i64>) -> Register {
        self.constants.push(constant);
        Register(self.constants.len() as u32 - 1)
    }

    /// Puts the operands on the stack, and then writes the instructions.
    fn write<const N: usize, const M: usize>(
        &mut self,
        operands: [Register; N],
        instructions: [Instruction<'static>; M],
    ) {
        let push = |it: Register| self.constants[it.0 as usize].map_or(LocalGet(it.0), I64Const);
        self.code.extend(operands.map(push));
        self.code.extend(instructions);
    }

    /// Likewise, and keeps what they leave.
    fn give<const N: usize, const M: usize>(
        &mut self,
        operands: [Register; N],
        instructions: [Instruction<'static>; M],
    ) -> Register {
        self.write(operands, instructions);
        let result = self.register(None);
        self.code.push(LocalSet(result.0));
        result
    }

    /// An instruction's own offset cannot be negative, nor make up for an address that is.
    fn push_address(&mut self, address: Register, offset: i32) {
        match offset {
            0 => self.write([address], [I32WrapI64]),
            _ => self.write([address], [I32WrapI64, I32Const(offset), I32Add]),
        }
    }

    /// From products of 32-bit halves, as in Warren's "Hacker's Delight", section 8-2.
    fn multiply_high(&mut self, a: Register, b: Register) -> Register {
        let low = |this: &mut Self, it| this.give([it], [I64Const(u32::MAX.into()), I64And]);
        let high = |this: &mut Self, it| this.give([it], [I64Const(32), I64ShrS]);
        let [a_low, b_low] = [a, b].map(|it| low(self, it));
        let [a_high, b_high] = [a, b].map(|it| high(self, it));
        let carry = self.give([a_low, b_low], [I64Mul, I64Const(32), I64ShrU]);
        let first = self.give([carry, a_high, b_low], [I64Mul, I64Add]);
        let first_low = low(self, first);
        let second = self.give([first_low, a_low, b_high], [I64Mul, I64Add]);
        let [first, second] = [first, second].map(|it| high(self, it));
        self.give([first, second, a_high, b_high], [I64Mul, I64Add, I64Add])
    }
}

impl Assembler for WasmAssembler {
    fn frame(&self) -> Register {
        FRAME
    }

    fn number(&mut self, value: i64) -> Register {
        self.register(Some(value))
    }

    fn unary(&mut self, op: Unary, operand: Register) -> Register {
        let instruction = match op {
            Unary::CountOnes => I64Popcnt,
            Unary::TrailingZeros => I64Ctz,
        };
        self.give([operand], [instruction])
    }

    fn binary(&mut self, op: Opcode, a: Register, b: Register) -> Register {
        let instruction = match op {
            Opcode::Add => I64Add,
            Opcode::Subtract => I64Sub,
            Opcode::Multiply => I64Mul,
            Opcode::MultiplyHigh => return self.multiply_high(a, b),
            Opcode::DivideUnsigned => I64DivU,
            Opcode::DivideSigned => I64DivS,
            Opcode::And => I64And,
            Opcode::Or => I64Or,
            Opcode::Xor => I64Xor,
            Opcode::ShiftLeft => I64Shl,
            Opcode::ShiftRight => I64ShrU,
            Opcode::ShiftRightSigned => I64ShrS,
            Opcode::Min => return self.give([a, b, a, b], [I64LtS, Select]),
            Opcode::Max => return self.give([a, b, a, b], [I64GtS, Select]),
        };
        self.give([a, b], [instruction])
    }

    fn compare(&mut self, code: ConditionCode, a: Register, b: Register) -> Register {
        let instruction = match code {
            ConditionCode::Equal => I64Eq,
            ConditionCode::NotEqual => I64Ne,
            ConditionCode::Less => I64LtS,
            ConditionCode::NotLess => I64GeS,
            ConditionCode::Greater => I64GtS,
            ConditionCode::NotGreater => I64LeS,
            ConditionCode::Below => I64LtU,
            ConditionCode::NotBelow => I64GeU,
            ConditionCode::Above => I64GtU,
            ConditionCode::NotAbove => I64LeU,
        };
        self.give([a, b], [instruction, I64ExtendI32U])
    }

    fn not(&mut self, condition: Register) -> Register {
        self.give([condition], [I64Const(1), I64Xor])
    }

    fn select(&mut self, condition: Register, yes: Register, no: Register) -> Register {
        self.give([yes, no, condition], [I32WrapI64, Select])
    }

    fn load(&mut self, ty: MemoryType, address: Register, offset: i32) -> Register {
        let load = match (ty.bytes, ty.is_signed) {
            (1, false) => I64Load8U,
            (1, true) => I64Load8S,
            (2, false) => I64Load16U,
            (2, true) => I64Load16S,
            (4, false) => I64Load32U,
            (4, true) => I64Load32S,
            _ => I64Load,
        };
        self.push_address(address, offset);
        self.give([], [load(PLAIN)])
    }

    fn store(&mut self, ty: MemoryType, value: Register, address: Register, offset: i32) {
        let store = match ty.bytes {
            1 => I64Store8,
            2 => I64Store16,
            4 => I64Store32,
            _ => I64Store,
        };
        self.push_address(address, offset);
        self.write([value], [store(PLAIN)]);
    }

    fn copy(&mut self, target: Register, source: Register, bytes: usize) {
        let (src_mem, dst_mem) = (0, 0);
        self.push_address(target, 0);
        self.push_address(source, 0);
        self.write(
            [],
            [I32Const(bytes as i32), MemoryCopy { src_mem, dst_mem }],
        );
    }

    fn array(&mut self, words: usize) -> StackArray {
        self.array_words += words;
        StackArray(8 * (self.array_words - words) as u32)
    }

    fn address(&mut self, array: StackArray, offset: i32) -> Register {
        let offset = i64::from(array.0) + i64::from(offset);
        self.give([FIRST_ARRAY], [I64Const(offset), I64Add])
    }

    fn variable(&mut self, first: Register) -> LocalVariable {
        LocalVariable(self.give([first], []).0)
    }

    fn get(&mut self, variable: LocalVariable) -> Register {
        self.give([], [LocalGet(variable.0)])
    }

    fn set(&mut self, variable: LocalVariable, value: Register) {
        self.write([value], [LocalSet(variable.0)]);
    }

    fn begin_if(&mut self, condition: Register, _: bool) {
        self.write([condition], [I32WrapI64, If(BlockType::Empty)]);
    }

    fn end_if(&mut self) {
        self.write([], [End]);
    }

    fn begin_loop(&mut self) {
        self.write([], [Loop(BlockType::Empty)]);
    }

    fn end_loop(&mut self, again: Register) {
        self.write([again], [I32WrapI64, BrIf(0), End]);
    }

    fn return_if(&mut self, condition: Register, status: RunStatus) {
        self.begin_if(condition, true);
        self.write([], [I64Const(status as i64), Return, End]);
    }

    fn call_site(&mut self, site: usize, arguments: Register) -> Register {
        self.write([], [LocalGet(CONTEXT), I32Const(site as i32)]);
        self.give(
            [arguments],
            [I32WrapI64, Call(WasmFunction::CallSite as u32)],
        )
    }

    fn clear_handles(&mut self) {
        self.write(
            [],
            [LocalGet(CONTEXT), Call(WasmFunction::ClearHandles as u32)],
        );
    }
}
