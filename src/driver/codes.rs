//! The codes of mistakes in what is asked for, and of tests that fail.

crate::lang::diagnostic::codes! {
    UNREADABLE_FILE = "unreadable-file",
    UNKNOWN_EXAMPLE = "unknown-example",
    NO_PUZZLES = "no-puzzles",
    NO_INSTANCE = "no-instance",
    NO_START = "no-start",
    BAD_AFTER = "bad-after",
    TOO_LARGE_TO_DRAW = "too-large-to-draw",
    UNWRITABLE_LEVEL = "unwritable-level",
    FAILED_EXPECT = "failed-expect",
}
