//! How large a puzzle may be. Each limit is far above anything real, and refused by name.

/// Levels of expressions and blocks, counted through calls.
pub const MAX_DEPTH: usize = 2500;

/// Parts that a declaration gains when each call in it is replaced by its `def`.
pub const MAX_INLINED: u64 = 1_000_000;

/// Lists of argument types that one `def` is called with.
pub const MAX_TYPINGS: usize = 256;

/// Parts of expressions that are typed in all, counting a `def` again for each of its typings.
pub const MAX_TYPED_PARTS: u64 = 4_000_000;

pub const MAX_TYPE_DEPTH: usize = 16;
pub const MAX_TYPE_PARTS: usize = 1000;

/// Times that a body is checked for the types of its `[]` and `{}` to settle.
pub const MAX_PASSES: usize = 32;

/// Rows times columns.
pub const MAX_SQUARES: u64 = 100_000_000;

/// Values in all the constants and starts of an instance.
pub const MAX_VALUES: u64 = 25_000_000;

/// Rounds of loops in all the constants and starts of an instance.
pub const MAX_WORK: u64 = 100_000_000;

/// Rounds of loops spent on proving comparisons false. Past it they get the benefit of the doubt.
pub const MAX_LINT_WORK: u64 = 1_000_000;

pub const MAX_STARTS: usize = 1_000_000;

/// In a param that is varied.
pub const MAX_PLACES: u64 = 10_000;

/// That one of those places may hold.
pub const MAX_VARIED_VALUES: u64 = 1_000_000;

/// Instances in one data file.
pub const MAX_ROUNDS: usize = 1_000_000;

/// Past this many, further diagnostics would not help.
pub const MAX_DIAGNOSTICS: usize = 100;
