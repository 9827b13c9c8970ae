//! Explores a space whose coordinates move independently, by tables alone.
//!
//! Describe it as a [`Product`], ask [`appraise`] whether that is worth it, and [`sweep`] or [`solve`].
//!
//! The states are the bits of an array. The [`layout`] lets some factors choose a row of
//! it and the others a column, so a rule carries each row into one other row, moving its
//! columns the same way wherever it is. A layer is then built in one of two ways:
//!
//! - a thin one from a list of its parents, in [`thin`];
//! - a thick one by [`rows`], each gathering from those that lead to it, so that threads
//!   never write to the same memory. Columns move a word at a time in [`word_moves`] where
//!   small factors fill a word, and otherwise a bit at a time in [`bit_moves`].

mod bit_moves;
mod depths;
mod layers;
mod layout;
mod reached;
mod rows;
mod thin;
mod word_moves;

use super::{Control, Stats, Stop};
use crate::search::{Shortcut, Shortcuts};
pub use layers::{solve, sweep};
use layout::BitLayout;
pub use reached::Reached;

/// In a table, marks a value in which the rule does not apply.
pub const ILLEGAL: u32 = u32::MAX;

/// A state has one coordinate for each factor, below that factor's size.
#[derive(Clone, Debug, Default)]
pub struct Product {
    /// At least one.
    pub sizes: Vec<u32>,
    /// The coordinates of each start.
    pub starts: Vec<Vec<u32>>,
    pub rules: Vec<ProductRule>,
}

/// Applies where all its factors allow it. It may be one-way, or many-to-one.
#[derive(Clone, Debug, Default)]
pub struct ProductRule {
    /// For each factor, the new value of each of its values, or [`ILLEGAL`].
    /// Without a table, every value is allowed and stays as it is.
    pub tables: Vec<Option<Vec<u32>>>,
}

pub struct Sweep {
    /// The size of each finished layer, none of them empty.
    pub layers: Vec<u64>,
    /// Why those are not all the layers, if they are not.
    pub stop: Option<Stop>,
    /// Exactly the states of the finished layers.
    pub reached: Reached,
    pub used: Shortcuts,
    pub stats: Stats,
}

/// What sweeping a product would take, whatever part of it turns out to be reachable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appraisal {
    /// The product of the sizes.
    pub states: u64,
    /// About the most memory that the sweep will hold.
    pub bytes: u64,
    /// An ordinary search meets about this many states in the time that the sweep takes to
    /// set up. Sweeping pays when more than that are reachable.
    pub break_even_states: u64,
}

/// Takes time in proportion to the tables. Gives nothing if the sweep would not fit the memory.
pub fn appraise(product: &Product, allowed: Shortcuts, control: &Control) -> Option<Appraisal> {
    /// Bytes of tables and arrays that are set up while an ordinary search meets one state.
    const BYTES_PER_STATE: u64 = 256;
    /// For the small lists, and the tables that are held only while setting up.
    const SLACK: u64 = 64 << 10;

    let layout = BitLayout::new(&product.sizes, allowed.contains(Shortcut::WholeWords))?;
    let bytes = layers::most_bytes(product, &layout).saturating_add(SLACK);
    let appraisal = Appraisal {
        states: product.sizes.iter().map(|&size| u64::from(size)).product(),
        bytes,
        break_even_states: bytes / BYTES_PER_STATE,
    };
    control
        .max_memory
        .is_none_or(|most| bytes <= most)
        .then_some(appraisal)
}

impl Product {
    fn is_well_formed(&self) -> bool {
        let fits = |(table, &size): (&Option<Vec<u32>>, &u32)| {
            table.as_ref().is_none_or(|table| {
                table.len() == size as usize && table.iter().all(|&to| to < size || to == ILLEGAL)
            })
        };
        let is_rule = |rule: &ProductRule| {
            rule.tables.len() == self.sizes.len() && rule.tables.iter().zip(&self.sizes).all(fits)
        };
        let is_state = |state: &Vec<u32>| {
            state.len() == self.sizes.len()
                && state.iter().zip(&self.sizes).all(|(at, size)| at < size)
        };
        self.rules.iter().all(is_rule) && self.starts.iter().all(is_state)
    }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Each value that a table allows, with its new value.
pub fn legal_entries(table: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    table
        .iter()
        .copied()
        .enumerate()
        .filter(|&(_, to)| to != ILLEGAL)
}
