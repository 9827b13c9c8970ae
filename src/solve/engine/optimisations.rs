//! The off switches of what lets a search visit less.

/// None changes an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Optimisations {
    /// A bit for each `Optimisation` that is switched off.
    off: u8,
}

/// In the order of `Optimisations::NAMES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimisation {
    Invariants,
    DeadStates,
    Predecessors,
    Grading,
    Heuristics,
    Pivots,
}

impl Optimisations {
    pub const NAMES: &[&str] = &[
        "invariants",
        "dead-states",
        "predecessors",
        "grading",
        "heuristics",
        "pivots",
    ];

    pub fn allows(self, optimisation: Optimisation) -> bool {
        self.off >> optimisation as u8 & 1 == 0
    }

    pub fn without(self, name: &str) -> Option<Self> {
        let place = Self::NAMES.iter().position(|known| *known == name)?;
        Some(Self {
            off: self.off | 1 << place,
        })
    }
}
