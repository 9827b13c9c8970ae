//! The codes of mistakes that show when a state is laid out.

crate::lang::diagnostic::codes! {
    STATE_TOO_WIDE = "state-too-wide",
    UNORDERED_KEYS = "unordered-keys",
}
