//! Patterns in the rules that have quicker code than their plain translation.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Idiom {
    /// A value is looked for in all the fields of a word at once.
    Scans,
    /// Two fields trade values by one xor.
    Swaps,
    /// The moves of one piece are tables over its position.
    Slides,
    /// The outcome of a long move that reads few fields is remembered.
    Memos,
    /// Ranks are looked up for several fields at once.
    RankTables,
}

impl Idiom {
    pub const ALL: [Self; 5] = [
        Self::Scans,
        Self::Swaps,
        Self::Slides,
        Self::Memos,
        Self::RankTables,
    ];
}

/// Those that are allowed, or those that were used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Idioms(u8);

impl Idioms {
    pub fn has(self, idiom: Idiom) -> bool {
        self.0 >> idiom as u8 & 1 != 0
    }

    pub fn add(&mut self, idiom: Idiom) {
        self.0 |= 1 << idiom as u8;
    }
}

impl FromIterator<Idiom> for Idioms {
    fn from_iter<T: IntoIterator<Item = Idiom>>(idioms: T) -> Self {
        let mut all = Self::default();
        idioms.into_iter().for_each(|idiom| all.add(idiom));
        all
    }
}
