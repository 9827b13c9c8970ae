//! The codes of mistakes in a command, and of tests that fail.

crate::lang::diagnostic::codes! {
    UNREADABLE_FILE = "unreadable-file",
    NO_ROOM = "no-room",
    UNWRITABLE_OUTPUT = "unwritable-output",
    FILE_EXISTS = "file-exists",
    UNKNOWN_EXAMPLE = "unknown-example",
    NO_PUZZLES = "no-puzzles",
    NO_INSTANCE = "no-instance",
    NO_START = "no-start",
    TOO_LARGE_TO_DRAW = "too-large-to-draw",
    NO_TERMINAL = "no-terminal",
    CANNOT_WATCH = "cannot-watch",
    FAILED_EXPECT = "failed-expect",
}
