//! The off switch of every fast path, here and in the folders that build on this one.

use enumset::{EnumSet, EnumSetType, enum_set};
use strum::{EnumString, VariantNames};

/// None changes an answer. `docs/architecture.md` and `docs/searches.md` say what each is.
#[derive(Debug, PartialOrd, Ord, EnumSetType, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Shortcut {
    Dense,
    Unrolling,
    Tables,
    Narrowing,
    Permutations,
    Products,
    ThinLists,
    WholeWords,
    Backward,
    Vectors,
    MergedStores,
    Scans,
    Swaps,
    Slides,
    Memos,
    RankTables,
    Invariants,
    DeadStates,
    Predecessors,
    Grading,
    Heuristics,
    Pivots,
    Dominance,
    SharedTargets,
    GoalTables,
    Lookahead,
    Elimination,
    BestSoFar,
}

/// Those that are allowed, or those that were taken.
pub type Shortcuts = EnumSet<Shortcut>;

impl Shortcut {
    /// Those that count on what the reachable states are like.
    pub const OF_REACHABLE_STATES: Shortcuts =
        enum_set!(Shortcut::Narrowing | Shortcut::Permutations);
}
