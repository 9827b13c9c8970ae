//! The codes of mistakes in data.

crate::lang::diagnostic::codes! {
    ENCODING = "encoding",
    DATA_TOO_LARGE = "data-too-large",
    BAD_DATA = "bad-data",
    DATA_ENDS_EARLY = "data-ends-early",
    EXCESS_DATA = "excess-data",
}
