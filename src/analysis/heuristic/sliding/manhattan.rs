//! Manhattan distance and its kin: one term for each value, by the place that it is in.

use super::tree::{NodeBatch, Outlet, TileHeuristic, Word};
use crate::analysis::ground::Slots;
use crate::analysis::{Slides, Tray};

pub struct ManhattanDistance {
    constant: i32,
    /// By place, and then by value.
    terms: Box<[[i32; 32]; 32]>,
    pivot: usize,
}

impl ManhattanDistance {
    fn new(slides: &Slides, constant: i32, term: impl Fn(usize, usize) -> i32) -> Self {
        let of_place = |place: usize| {
            std::array::from_fn(|value| {
                if place.max(value) < slides.len() {
                    term(place, value)
                } else {
                    0
                }
            })
        };
        Self {
            constant,
            terms: Box::new(std::array::from_fn(of_place)),
            pivot: slides.pivot,
        }
    }

    /// How far each value is from its home.
    pub fn of_distances(slides: &Slides) -> Self {
        let distances: Vec<_> = (0..slides.len())
            .map(|it| slides.distances(it, None))
            .collect();
        let far =
            |place: usize, value: usize| distances[place][value].filter(|_| value != slides.pivot);
        Self::new(slides, 0, |place, value| {
            far(place, value).unwrap_or(0) as i32
        })
    }

    /// A sum by slot and stored value, if only the values' places matter to it.
    pub fn of_sum(
        (constant, terms): &(i64, Vec<Vec<i64>>),
        slides: &Slides,
        tray: &Tray,
        slots: &Slots,
    ) -> Option<Self> {
        let is_idle =
            |slot: usize| tray.group.contains(&slot) || terms[slot].iter().all(|&it| it == 0);
        let largest = terms
            .iter()
            .flatten()
            .chain([constant])
            .map(|it| it.abs())
            .max()?;
        (largest < 1 << 20 && (0..slots.len()).all(is_idle)).then(|| {
            Self::new(slides, *constant as i32, |place, value| {
                let slot = tray.group[place];
                slots
                    .stored(slot, tray.wanted[value])
                    .map_or(0, |it| terms[slot][it as usize] as i32)
            })
        })
    }
}

impl<W: Word> TileHeuristic<W> for ManhattanDistance {
    type Reading = ();
    type Scratch = ();

    fn read(&self, arrangement: &[usize]) -> ((), i32) {
        let terms = self
            .terms
            .iter()
            .zip(arrangement)
            .map(|(terms, &value)| terms[value]);
        ((), self.constant + terms.sum::<i32>())
    }

    #[inline(always)]
    fn children(
        &self,
        batch: NodeBatch<W, ()>,
        most: i32,
        (): &mut (),
        out: &mut Outlet<W, ()>,
    ) -> i32 {
        let (mut least_cut, pivot) = (i32::MAX, self.pivot % 32);
        for &tried in batch.tries {
            let (parent, slide, value) = batch.unpack(tried);
            let [from, to] =
                [slide.from, slide.to].map(|place| &self.terms[usize::from(place) % 32]);
            let value = value as usize % 32;
            let bound = parent.bound + from[value] - to[value] + to[pivot] - from[pivot];
            let is_kept = bound.max(0) <= most;
            least_cut = least_cut.min(std::hint::select_unpredictable(
                is_kept,
                i32::MAX,
                bound.max(0),
            ));
            batch.offer(tried, ((), bound), is_kept, out);
        }
        least_cut
    }
}
