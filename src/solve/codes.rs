//! The codes of searches that cannot be made, or cannot be trusted.

crate::lang::diagnostic::codes! {
    NO_GOAL = "no-goal",
    UNFIT_ALGORITHM = "unfit-algorithm",
    NOT_COMPILED = "not-compiled",
    NO_DISTANCES = "no-distances",
    UNFIT_LARGE_SEARCH = "unfit-large-search",
    UNUSABLE_WORK_DIR = "unusable-work-dir",
    DAMAGED_WORK_DIR = "damaged-work-dir",
    UNUSABLE_CLUSTER = "unusable-cluster",
    REFUSED_LEVEL = "refused-level",
    BROKEN_PROMISE = "broken-promise",
    INTERNAL_ERROR = "internal-error",
}
