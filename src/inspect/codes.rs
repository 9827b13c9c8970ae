//! The codes of what a short search finds, and of a start that cannot be found.

crate::lang::diagnostic::codes! {
    NEVER_LEGAL = "never-legal",
    IDLE_CONSTRAINT = "idle-constraint",
    START_IS_GOAL = "start-is-goal",
    START_BREAKS_CONSTRAINT = "start-breaks-constraint",
    IMPOSSIBLE_GOAL = "impossible-goal",
    ESTIMATE_TOO_HIGH = "estimate-too-high",
    FALSE_UNORDERED = "false-unordered",
    UNPROVED_UNORDERED = "unproved-unordered",
    INHERITED_DOMAIN = "inherited-domain",
    LEAVES_DOMAIN = "leaves-domain",
    SAME_LABEL = "same-label",
    AMBIGUOUS_MOVES = "ambiguous-moves",
    UNKNOWN_START = "unknown-start",
}
