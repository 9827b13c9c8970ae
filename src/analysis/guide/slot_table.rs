//! Guides with one term for each slot, and quick sums of several.

use std::collections::BTreeMap;

use crate::analysis::ground::Slots;
use crate::compile::layout::BitField;
use crate::search::guide::GuideFn;

/// Slots that lie side by side are looked up together, up to this many bits.
const BITS_PER_LOOKUP: u32 = 10;

/// For some slots, a term for each number that is stored there.
#[derive(Clone, Default)]
pub struct SlotTable(pub(super) Vec<(BitField, Vec<f32>)>);

impl SlotTable {
    /// There is none if every term is 0.
    pub fn new(terms: BTreeMap<usize, Vec<f32>>, slots: &Slots) -> Option<Self> {
        let telling = terms
            .into_iter()
            .filter(|it| it.1.iter().any(|&term| term != 0.0));
        let terms =
            Vec::from_iter(telling.map(|(slot, terms)| (slots.places[slot].clone(), terms)));
        (!terms.is_empty()).then_some(Self(terms))
    }

    /// The table in which far things count for more, if that is another.
    pub fn squared(&self) -> Option<Self> {
        let square = |terms: &[f32]| terms.iter().map(|it| it * it).collect();
        let is_graded = self.0.iter().flat_map(|it| &it.1).any(|&term| term > 1.0);
        is_graded.then(|| {
            Self(
                self.0
                    .iter()
                    .map(|it| (it.0.clone(), square(&it.1)))
                    .collect(),
            )
        })
    }
}

pub struct TableSum {
    lookups: Vec<Lookup>,
    terms: Vec<f32>,
}

struct Lookup {
    word: u32,
    shift: u32,
    mask: u32,
    /// Where its terms begin.
    first: u32,
}

impl TableSum {
    /// Each table comes with its weight.
    pub fn new<'a>(tables: impl IntoIterator<Item = (&'a SlotTable, f32)>) -> Self {
        let mut by_place: BTreeMap<(usize, u32), Vec<f32>> = BTreeMap::new();
        for (SlotTable(table), weight) in tables {
            for (place, terms) in table.iter().filter(|it| it.0.bits() > 0) {
                let sums = by_place.entry((place.word, place.shift)).or_default();
                sums.resize(1 << place.bits(), 0.0);
                (sums.iter_mut().zip(terms)).for_each(|(sum, term)| *sum += weight * term);
            }
        }
        let (mut lookups, mut terms) = (Vec::<Lookup>::new(), Vec::new());
        for ((word, shift), own) in by_place {
            let is_joined = |last: &Lookup| {
                let end = last.shift + last.mask.count_ones();
                (last.word, end) == (word as u32, shift)
                    && end - last.shift + own.len().ilog2() <= BITS_PER_LOOKUP
            };
            match lookups.last_mut().filter(|it| is_joined(it)) {
                Some(last) => {
                    let lower = terms.split_off(last.first as usize);
                    terms.extend(
                        own.iter()
                            .flat_map(|high| lower.iter().map(move |low| high + low)),
                    );
                    last.mask = (lower.len() * own.len()) as u32 - 1;
                }
                None => {
                    lookups.push(Lookup {
                        word: word as u32,
                        shift,
                        mask: own.len() as u32 - 1,
                        first: terms.len() as u32,
                    });
                    terms.extend(own);
                }
            }
        }
        Self { lookups, terms }
    }
}

impl GuideFn for TableSum {
    #[inline]
    fn rating(&self, state: &[u64]) -> f32 {
        let term = |it: &Lookup| {
            let stored = (state[it.word as usize] >> it.shift) as u32 & it.mask;
            self.terms[(it.first + stored) as usize]
        };
        // Two sums, so that the additions need not wait for each other.
        let (pairs, rest) = self.lookups.as_chunks();
        let add = |sums: [f32; 2], [a, b]: &[Lookup; 2]| [sums[0] + term(a), sums[1] + term(b)];
        let [even, odd] = pairs
            .iter()
            .fold([rest.first().map_or(0.0, term), 0.0], add);
        even + odd
    }
}
