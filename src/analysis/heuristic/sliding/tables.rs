//! Additive pattern databases, read as they are and through a mirror.

use super::bits_for;
use super::partition::{mirror, partition};
use super::table::{Table, footprint, placings};
use super::tree::{NodeBatch, Outlet, TileHeuristic, Try, Word};
use crate::analysis::Slides;
use crate::search::memory::Budget;
use crate::search::{Control, Stop, side_by_side};

/// A byte for each fits in a word.
const MOST_PATTERNS: usize = 8;
const MOST_INDEX_BITS: usize = 30;

pub struct AdditiveTables {
    /// The most values in a pattern.
    pub size: usize,
    patterns: Vec<Vec<usize>>,
    tables: Vec<Table>,
    views: Vec<TableView>,
    pub bytes: u64,
}

/// One way to read the tables.
struct TableView {
    /// Where each place seems to be.
    images: [u8; 32],
    /// By value.
    seats: [Seat; 32],
}

/// Where a value is among the patterns laid end to end.
#[derive(Clone, Copy, Default)]
struct Seat {
    at: u8,
    pattern: u8,
    /// Where its pattern starts, and which bits from there are the index.
    shift: u8,
    mask: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Sight<W> {
    /// The place of each value, by seat.
    places: W,
    /// A byte for each pattern.
    distances: u64,
    total: i32,
}

/// A try that is still in the running.
#[derive(Clone, Copy, Default)]
pub struct Pending {
    tried: Try,
    index: u32,
    /// A byte each: the pattern, and what each view's table says of it in the child.
    notes: u32,
}

impl AdditiveTables {
    /// How much building takes, in placings, if patterns of this size are possible within `memory`.
    pub fn work(slides: &Slides, size: usize, memory: u64) -> Option<u64> {
        let patterns = partition(slides, size);
        let fits = patterns.len() <= MOST_PATTERNS
            && size + 2 < slides.len()
            && size * bits_for(slides.len()) as usize <= MOST_INDEX_BITS;
        let bytes = |pattern: &Vec<usize>| {
            let (kept, passing) = footprint(slides.len(), pattern.len());
            kept + passing
        };
        (fits && patterns.iter().map(bytes).sum::<u64>() <= memory / 2).then(|| {
            patterns
                .iter()
                .map(|it| placings(slides.len(), it.len()))
                .sum()
        })
    }

    pub fn build(slides: &Slides, size: usize, control: &Control) -> Result<Self, Stop> {
        let (patterns, budget) = (partition(slides, size), Budget::new(control.max_memory));
        let build = |pattern: &Vec<usize>| Table::build(slides, pattern, &budget, control);
        let tables = side_by_side(patterns.iter().collect(), control, build);
        let (bits, mut seats, mut at) = (bits_for(slides.len()) as u8, [Seat::default(); 32], 0);
        for (pattern, values) in (0..).zip(&patterns) {
            let (shift, mask) = (at * bits, (1 << (bits as usize * values.len())) - 1);
            for &value in values {
                seats[value] = Seat {
                    at,
                    pattern,
                    shift,
                    mask,
                };
                at += 1;
            }
        }
        let view = |images: Vec<usize>| {
            let image = |place: usize| images.get(place).copied().unwrap_or(0);
            TableView {
                images: std::array::from_fn(|place| image(place) as u8),
                seats: std::array::from_fn(|value| seats[image(value)]),
            }
        };
        let plain = Vec::from_iter(0..slides.len());
        Ok(Self {
            size,
            tables: tables.into_iter().collect::<Result<_, _>>()?,
            views: [plain]
                .into_iter()
                .chain(mirror(slides))
                .map(view)
                .collect(),
            bytes: patterns
                .iter()
                .map(|it| footprint(slides.len(), it.len()).0)
                .sum(),
            patterns,
        })
    }

    pub fn description(&self) -> String {
        let sizes: Vec<String> = self
            .patterns
            .iter()
            .map(|it| it.len().to_string())
            .collect();
        let mirror = if self.views.len() > 1 {
            ", and read again through a symmetry"
        } else {
            ""
        };
        format!(
            "pattern databases for {} values, added up{mirror}",
            sizes.join(" + ")
        )
    }
}

impl TableView {
    /// The places of the values once one has slid, and its seat.
    #[inline(always)]
    fn slid<W: Word>(&self, sight: &Sight<W>, value: u32, [from, to]: [u8; 2]) -> (W, Seat) {
        let seat = self.seats[value as usize % 32];
        let by = self.images[usize::from(from) % 32] ^ self.images[usize::from(to) % 32];
        (sight.places.toggled(seat.at.into(), by.into()), seat)
    }
}

impl Seat {
    #[inline(always)]
    fn index<W: Word>(self, places: W) -> u32 {
        (places >> self.shift.into()).low() & self.mask
    }
}

impl<W> Sight<W> {
    #[inline(always)]
    fn distance(&self, pattern: u8) -> u8 {
        (self.distances >> (8 * (pattern % 8))) as u8
    }

    #[inline(always)]
    fn with(&self, places: W, pattern: u8, distance: u8) -> Self {
        let before = self.distance(pattern);
        Self {
            places,
            distances: self.distances ^ u64::from(before ^ distance) << (8 * (pattern % 8)),
            total: self.total - i32::from(before) + i32::from(distance),
        }
    }
}

impl<W: Word> TileHeuristic<W> for AdditiveTables {
    type Reading = [Sight<W>; 2];
    type Scratch = Vec<Pending>;

    fn read(&self, arrangement: &[usize]) -> (Self::Reading, i32) {
        let mut sights = [Sight::default(); 2];
        for (sight, view) in sights.iter_mut().zip(&self.views) {
            let seated = (view.images.iter().zip(arrangement))
                .map(|(&image, &value)| (image, view.seats[value]));
            let seated = seated.filter(|it| it.1.mask != 0);
            let places = (seated.clone()).fold(W::default(), |all, (image, seat)| {
                all.toggled(seat.at.into(), image.into())
            });
            for (_, seat) in
                seated.filter(|it| u32::from(it.1.at) * W::BITS_EACH == u32::from(it.1.shift))
            {
                let distance = self.tables[usize::from(seat.pattern)].distance(seat.index(places));
                *sight = sight.with(places, seat.pattern, distance);
            }
        }
        (sights, sights[0].total.max(sights[1].total))
    }

    /// Each view first asks for all its entries and then reads them, so that the waits overlap.
    #[inline(always)]
    fn children(
        &self,
        batch: NodeBatch<W, Self::Reading>,
        most: i32,
        pending: &mut Vec<Pending>,
        out: &mut Outlet<W, Self::Reading>,
    ) -> i32 {
        pending.clear();
        pending.extend(batch.tries.iter().map(|&tried| Pending {
            tried,
            ..Pending::default()
        }));
        let (mut least_cut, mut pending) = (i32::MAX, &mut pending[..]);
        for (side, view) in (0..2).zip(&self.views) {
            for entry in pending.iter_mut() {
                let (parent, slide, value) = batch.unpack(entry.tried);
                let (places, seat) =
                    view.slid(&parent.reading[side], value, [slide.from, slide.to]);
                entry.index = seat.index(places);
                entry.notes = entry.notes & !0xff | u32::from(seat.pattern);
                self.tables[usize::from(seat.pattern)].prefetch(entry.index);
            }
            let mut kept = 0;
            for at in 0..pending.len() {
                let Pending {
                    tried,
                    index,
                    notes,
                } = pending[at];
                let distance = self.tables[usize::from(notes as u8)].distance(index);
                let sight = &batch.unpack(tried).0.reading[side];
                let total =
                    sight.total - i32::from(sight.distance(notes as u8)) + i32::from(distance);
                let notes = notes | u32::from(distance) << (8 + 8 * side);
                pending[kept] = Pending {
                    tried,
                    index,
                    notes,
                };
                kept += usize::from(total <= most);
                least_cut = least_cut.min(std::hint::select_unpredictable(
                    total <= most,
                    i32::MAX,
                    total,
                ));
            }
            pending = &mut pending[..kept];
        }
        for entry in pending.iter() {
            let (parent, slide, value) = batch.unpack(entry.tried);
            let mut sights = parent.reading;
            let [_, distances @ .., _] = entry.notes.to_le_bytes();
            for ((sight, view), distance) in sights.iter_mut().zip(&self.views).zip(distances) {
                let (places, seat) = view.slid(sight, value, [slide.from, slide.to]);
                *sight = sight.with(places, seat.pattern, distance);
            }
            batch.offer(entry.tried, (sights, 0), true, out);
        }
        least_cut
    }
}
