//! The few instructions that a back end has to provide.

use crate::compile::function::RunStatus;
use crate::compile::lower::graph::Unary;

/// A 64-bit int that is set once. It can be read until the `if` or loop around it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register(pub u32);

/// A 64-bit int that can be set again.
#[derive(Clone, Copy)]
pub struct LocalVariable(pub u32);

/// Words that last for one call of the function.
#[derive(Clone, Copy)]
pub struct StackArray(pub u32);

/// As the graph's operators of the same names. The code never divides by 0 or -1.
#[derive(Clone, Copy)]
pub enum Opcode {
    Add,
    Subtract,
    Multiply,
    MultiplyHigh,
    DivideUnsigned,
    /// Rounds toward zero.
    DivideSigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Min,
    Max,
}

/// `Below` and `Above` read their operands as unsigned.
#[derive(Clone, Copy)]
pub enum ConditionCode {
    Equal,
    NotEqual,
    Less,
    NotLess,
    Greater,
    NotGreater,
    Below,
    NotBelow,
    Above,
    NotAbove,
}

/// How an int lies in memory.
#[derive(Clone, Copy)]
pub struct MemoryType {
    /// 1, 2, 4 or 8.
    pub bytes: usize,
    pub is_signed: bool,
}

/// Writes one function, whose control flow is nested. A bool is 0 or 1, and an address is an int.
pub trait Assembler {
    /// The address of the `CallFrame`.
    fn frame(&self) -> Register;
    fn number(&mut self, value: i64) -> Register;
    fn unary(&mut self, op: Unary, operand: Register) -> Register;
    fn binary(&mut self, op: Opcode, a: Register, b: Register) -> Register;
    fn compare(&mut self, code: ConditionCode, a: Register, b: Register) -> Register;
    fn not(&mut self, condition: Register) -> Register;
    fn select(&mut self, condition: Register, yes: Register, no: Register) -> Register;

    fn load(&mut self, ty: MemoryType, address: Register, offset: i32) -> Register;
    fn store(&mut self, ty: MemoryType, value: Register, address: Register, offset: i32);
    /// The two must not overlap.
    fn copy(&mut self, target: Register, source: Register, bytes: usize);
    fn array(&mut self, words: usize) -> StackArray;
    fn address(&mut self, array: StackArray, offset: i32) -> Register;

    fn variable(&mut self, first: Register) -> LocalVariable;
    fn get(&mut self, variable: LocalVariable) -> Register;
    fn set(&mut self, variable: LocalVariable, value: Register);

    fn begin_if(&mut self, condition: Register, is_rare: bool);
    fn end_if(&mut self);
    fn begin_loop(&mut self);
    fn end_loop(&mut self, again: Register);
    /// A function that runs to its end gives `RunStatus::Done`.
    fn return_if(&mut self, condition: Register, status: RunStatus);

    /// These two call the functions of their names in `function`.
    fn call_site(&mut self, site: usize, arguments: Register) -> Register;
    fn clear_handles(&mut self);
}

impl ConditionCode {
    pub fn negated(self) -> Self {
        use ConditionCode::*;
        match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => NotLess,
            NotLess => Less,
            Greater => NotGreater,
            NotGreater => Greater,
            Below => NotBelow,
            NotBelow => Below,
            Above => NotAbove,
            NotAbove => Above,
        }
    }

    /// For the operands in the other order.
    pub fn mirrored(self) -> Self {
        use ConditionCode::*;
        match self {
            Equal | NotEqual => self,
            Less => Greater,
            NotLess => NotGreater,
            Greater => Less,
            NotGreater => NotLess,
            Below => Above,
            NotBelow => NotAbove,
            Above => Below,
            NotAbove => NotBelow,
        }
    }
}

impl MemoryType {
    pub const WORD: Self = Self::unsigned(8);

    pub const fn unsigned(bytes: usize) -> Self {
        let is_signed = false;
        Self { bytes, is_signed }
    }
}
