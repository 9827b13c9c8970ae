//! The codes of searches that cannot be made, or cannot be trusted.

crate::diagnostic::codes! {
    NO_GOAL = "no-goal",
    UNFIT_ALGORITHM = "unfit-algorithm",
    NOT_COMPILED = "not-compiled",
    NO_DISTANCES = "no-distances",
    BROKEN_PROMISE = "broken-promise",
    INTERNAL_ERROR = "internal-error",
}
