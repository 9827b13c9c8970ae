//! The operators and built-in functions that work out all their operands first.

use super::Type;

/// If any operand is undefined, so is the result. Operands come in the order written, with
/// optional ones left out, and the overload follows from their types.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    MakeTuple,
    MakeList,
    MakeSet,
    /// Keys and values in turn.
    MakeMap,
    /// To this type, at any depth: pairs of ints become cells or offsets, and `{}` a map.
    /// A pair that names no cell makes the result undefined, or an error if it is constant.
    Coerce(Type),

    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    /// `|`, on ints or sets; likewise the next two.
    BitOr,
    BitXor,
    BitAnd,
    /// `..`
    Through,
    /// `..<`
    Until,

    Index,
    /// Indexing by a list or set of keys.
    Gather,
    /// A tuple's part, or a cell's or offset's `.row` (0) or `.col` (1).
    Part(usize),

    Abs,
    Sign,
    Gcd,
    Pow,
    /// Of one collection, or of several values.
    Min,
    Max,
    Digits,
    Number,

    /// Of a collection. A bare comprehension has a `Collector` instead, as with `First`.
    All,
    Any,
    Count,
    Distinct,
    Disjoint,

    Len,
    Sum,
    First,
    Last,
    Sorted,
    Reverse,
    List,
    Set,
    Keys,
    Values,
    Take,
    Drop,
    TakeLast,
    DropLast,
    Rotate,
    Zip,
    Union,
    Flatten,
    Find,
    Subsets,
    Group,

    /// With the operand's type.
    Text(Type),
    /// With the type of the values joined.
    Join(Type),
    Upper,
    Lower,
    Code,
    Char,
    Int,
    /// `int` of a text.
    ParseInt,
    Ints,
    Split,

    Cell,
    Offset,
    Cells,
    Neighbours,
    Ray,
    Between,
    Flood,
    Manhattan,
    Clockwise,
    Counterclockwise,

    /// The sources are always a collection.
    DistancesFrom(Edges),
}

/// What leads from a node to others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Offsets on the board.
    Steps,
    Targets,
    /// Pairs of a target and a cost, or a map from one to the other.
    Weighted,
}

impl Op {
    /// Whether it gives a run of a list's elements, by their count.
    pub fn is_slice(&self) -> bool {
        matches!(
            self,
            Self::Take | Self::Drop | Self::TakeLast | Self::DropLast
        )
    }

    /// Whether its result may be something that an operand holds, and so no new value.
    pub fn may_give_a_part(&self) -> bool {
        use Op::*;
        matches!(self, Index | Part(_) | First | Last | Min | Max | Keys)
    }
}
