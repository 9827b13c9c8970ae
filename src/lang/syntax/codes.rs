//! The codes of syntax mistakes.

crate::lang::diagnostic::codes! {
    SYNTAX = "syntax",
    UNCLOSED = "unclosed",
    UNKNOWN_KEYWORD = "unknown-keyword",
    RESERVED_WORD = "reserved-word",
    FOREIGN_SYNTAX = "foreign-syntax",
    LOOKALIKE_CHARACTER = "lookalike-character",
    BAD_NUMBER = "bad-number",
    BAD_TEXT = "bad-text",
    BAD_USE = "bad-use",
    FILE_TOO_LARGE = "file-too-large",
    NESTED_TOO_DEEPLY = "nested-too-deeply",
}
