//! The codes of errors that show only when an expression is worked out.

crate::lang::diagnostic::codes! {
    OVERFLOW = "overflow",
    DIVISION_BY_ZERO = "division-by-zero",
    MISSING_VALUE = "missing-value",
    BAD_ARGUMENT = "bad-argument",
    BAD_STORE = "bad-store",
    NO_SUCH_CELL = "no-such-cell",
    NEGATIVE_COST = "negative-cost",
    ENDLESS_LOOP = "endless-loop",
    NO_RETURN = "no-return",
    SHAPE_CHANGED = "shape-changed",
    TOO_LARGE = "too-large",
    TOO_MUCH_WORK = "too-much-work",
}
