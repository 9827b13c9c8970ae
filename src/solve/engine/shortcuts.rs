//! The off switches of native code's shortcuts.

use super::Optimisations;
use crate::compile::{Idiom, Idioms};
use crate::search::factored::Techniques;

/// None changes an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shortcuts {
    /// A bit for each `Shortcut` that is switched off.
    off: u32,
    pub optimisations: Optimisations,
}

/// In the order of `Shortcuts::NAMES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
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
}

impl Shortcuts {
    pub const NAMES: &[&str] = &[
        "unrolling",
        "tables",
        "narrowing",
        "permutations",
        "products",
        "thin-lists",
        "whole-words",
        "backward",
        "vectors",
        "merged-stores",
        "scans",
        "swaps",
        "slides",
        "memos",
        "rank-tables",
    ];

    pub fn allows(self, shortcut: Shortcut) -> bool {
        self.off >> shortcut as u32 & 1 == 0
    }

    pub fn without(self, name: &str) -> Option<Self> {
        Some(match Self::NAMES.iter().position(|known| *known == name) {
            Some(place) => Self {
                off: self.off | 1 << place,
                ..self
            },
            None => Self {
                optimisations: self.optimisations.without(name)?,
                ..self
            },
        })
    }

    pub fn techniques(self) -> Techniques {
        Techniques {
            thin_lists: self.allows(Shortcut::ThinLists),
            whole_words: self.allows(Shortcut::WholeWords),
            backward: self.allows(Shortcut::Backward),
            wide_instructions: self.allows(Shortcut::Vectors),
        }
    }

    pub fn idioms(self) -> Idioms {
        let switch = |idiom| match idiom {
            Idiom::Scans => Shortcut::Scans,
            Idiom::Swaps => Shortcut::Swaps,
            Idiom::Slides => Shortcut::Slides,
            Idiom::Memos => Shortcut::Memos,
            Idiom::RankTables => Shortcut::RankTables,
        };
        (Idiom::ALL.into_iter().filter(|&it| self.allows(switch(it)))).collect()
    }

    /// Without those that count on what the reachable states are like.
    #[must_use]
    pub fn for_any_state(self) -> Self {
        Self {
            off: self.off | 1 << Shortcut::Narrowing as u32 | 1 << Shortcut::Permutations as u32,
            ..self
        }
    }
}
