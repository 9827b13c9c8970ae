//! The codes of what goes wrong with output and the terminal.

crate::lang::diagnostic::codes! {
    NO_ROOM = "no-room",
    UNWRITABLE_OUTPUT = "unwritable-output",
    FILE_EXISTS = "file-exists",
    NO_TERMINAL = "no-terminal",
    CANNOT_WATCH = "cannot-watch",
    NO_TOTAL = "no-total",
}
