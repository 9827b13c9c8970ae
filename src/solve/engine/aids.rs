//! The off switches of what lets a search visit less.

/// None changes an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Aids {
    /// A bit for each `Aid` that is switched off.
    off: u8,
}

/// In the order of `Aids::NAMES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aid {
    Invariants,
    DeadStates,
    Predecessors,
    Grading,
    Heuristics,
    Pivots,
}

impl Aids {
    pub const NAMES: &[&str] = &[
        "invariants",
        "dead-states",
        "predecessors",
        "grading",
        "heuristics",
        "pivots",
    ];

    pub fn allows(self, aid: Aid) -> bool {
        self.off >> aid as u8 & 1 == 0
    }

    pub fn without(self, name: &str) -> Option<Self> {
        let place = Self::NAMES.iter().position(|known| *known == name)?;
        Some(Self {
            off: self.off | 1 << place,
        })
    }
}
