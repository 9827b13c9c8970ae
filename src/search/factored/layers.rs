//! Takes a product layer by layer, each in the way that is cheapest for its size.

use super::depths::{Ancestry, Depths};
use super::layout::{BitLayout, BitPlace};
use super::rows::Rows;
use super::thin::{Thin, admit};
use super::{Product, Reached, Sweep};
use crate::search::cpu::{has_wide_instructions, with_wide_instructions};
use crate::search::memory::{Budget, List, Words, footprint};
use crate::search::nodes::{Nodes, PathLength};
use crate::search::pool::LazyThreadPool;
use crate::search::shortest_paths::ShortestPathDag;
use crate::search::{
    Aim, Control, OptimalPaths, Proven, SearchResult, Shortcut, Shortcuts, Space, Stats, Stop,
    StoreKind,
};

/// Parents expanded between two looks at the limits.
const PARENTS_PER_CHECK: usize = 2048;

/// Visits the whole reachable part of the product, under the same limits as `explore`.
///
/// # Panics
/// If a table or a start does not fit the sizes.
pub fn sweep(product: &Product, allowed: Shortcuts, control: &Control) -> Sweep {
    assert!(
        product.is_well_formed(),
        "the tables and starts must fit the sizes"
    );
    let budget = Budget::new(control.max_memory);
    let mut sweep = Sweep {
        layers: Vec::new(),
        stop: Some(Stop::Memory),
        reached: Reached::nothing(),
        used: Shortcuts::empty(),
        stats: Stats {
            store: StoreKind::Dense,
            visited: 0,
            peak_bytes: 0,
            threads: 1,
        },
    };
    if let Some(mut sweeper) = Sweeper::new(product, allowed, control, &budget) {
        sweep.stop = sweeper.run(|_| Ok(false)).err();
        (sweep.used, sweep.stats) = (sweeper.used(), sweeper.stats());
        sweep.layers = sweeper.layers.into_vec();
        sweep.reached = Reached::new(sweeper.layout, sweeper.seen);
    }
    sweep
}

/// Gives what breadth-first search of `space` would, and the techniques used. The product is that
/// space, in which `state_of` gives the one word for some coordinates. Gives nothing if it cannot begin.
pub fn solve<'a>(
    space: &'a dyn Space,
    product: &Product,
    goals: &[Vec<u32>],
    state_of: impl Fn(&[u32]) -> u64,
    allowed: Shortcuts,
    control: &'a Control,
) -> Option<(SearchResult<'a>, Shortcuts)> {
    let (budget, mut depths) = (Budget::new(control.max_memory), Depths::default());
    let mut sweeper = Sweeper::new(product, allowed, control, &budget)?;
    let places = Vec::from_iter(
        goals
            .iter()
            .map(|it| sweeper.layout.place(it).locate(sweeper.layout.row_words())),
    );
    let swept = sweeper.run(|it| {
        let rows = it.rows.as_mut().filter(|_| it.list.is_empty());
        depths.record(
            it.counter.depth,
            &it.list,
            rows.map_or(&[], Rows::frontier),
            &it.layout,
            &budget,
        )?;
        Ok(places
            .iter()
            .any(|&(word, bit)| it.seen.plain()[word] & bit != 0))
    });
    let (depth, used) = (sweeper.counter.depth, sweeper.used());
    let retrace = |is_met: bool| {
        let (mut nodes, mut worker) = (Nodes::new(space, control, &budget), space.worker());
        let mut add = |depth, layer: &[u32]| {
            let states = Vec::from_iter(layer.chunks(product.sizes.len()).map(&state_of));
            nodes.add(&mut *worker, &states, PathLength::of_moves(depth as usize))
        };
        let (layout, seen) = (&sweeper.layout, sweeper.seen.plain());
        let ancestry = Ancestry {
            product,
            layout,
            depths,
            seen,
        };
        let traced = is_met
            .then(|| ancestry.trace(goals, depth, control, &budget, &mut add))
            .transpose()?;
        traced
            .map(|()| OptimalPaths::of_dag(ShortestPathDag::new(nodes, depth as usize)))
            .transpose()
    };
    let result = SearchResult {
        ending: swept.and_then(retrace).map_err(Into::into),
        proven: Proven::new(Aim::Nearest, depth, None),
        stats: sweeper.stats(),
    };
    Some((result, used))
}

pub fn most_bytes(product: &Product, layout: &BitLayout) -> u64 {
    let array = footprint(layout.words()).map_or(u64::MAX, |bytes| bytes as u64);
    // Two lists, each with room to grow. The last may outgrow the bound several times over.
    let list = thin_bound(product, layout).saturating_mul(3 * size_of::<BitPlace>() as u64 / 2);
    let parts = [
        array.saturating_mul(3),
        list.saturating_mul(2 + branching(product, layout) as u64),
        Thin::bytes(layout, product.rules.len()),
        Rows::bytes(layout, product.rules.len(), row_edges(product, layout)),
    ];
    parts.into_iter().fold(0, u64::saturating_add)
}

/// The rules that apply in a state picked at random.
fn branching(product: &Product, layout: &BitLayout) -> f64 {
    product.rules.iter().map(|rule| layout.chance(rule)).sum()
}

fn row_edges(product: &Product, layout: &BitLayout) -> u64 {
    product
        .rules
        .iter()
        .map(|rule| layout.row.legal_values(rule) as u64)
        .sum()
}

/// A frontier smaller than this is expanded sooner from a list than by visiting every row.
fn thin_bound(product: &Product, layout: &BitLayout) -> u64 {
    let words = layout.words() as u64;
    if layout.whole_words {
        let cost_per_state = 4.0 * (2.0 + branching(product, layout));
        (words / 8).min((row_edges(product, layout) as f64 / cost_per_state) as u64)
    } else {
        // A list keeps up for longer while the array is small enough for the cache.
        (words / 16).max((words / 4).min(1 << 14))
    }
}

/// Counts states as they are found, and holds them against the limits.
struct StateCounter<'a> {
    control: &'a Control,
    states: u64,
    depth: u64,
}

impl StateCounter<'_> {
    fn add(&mut self, states: u64) -> Result<(), Stop> {
        if states > 0 && !self.control.allows_moves(self.depth) {
            return Err(Stop::Moves);
        }
        self.states += states;
        self.control.report(self.states, self.depth)?;
        self.control.check()
    }
}

struct Sweeper<'a> {
    product: &'a Product,
    control: &'a Control,
    budget: &'a Budget,
    allowed: Shortcuts,
    layout: BitLayout,
    branching: f64,
    thin_bound: u64,
    seen: Words,
    layers: List<u64>,
    counter: StateCounter<'a>,
    pool: LazyThreadPool,
    /// The frontier while it is thin. While this is empty, `rows` has it.
    list: List<BitPlace>,
    next: List<BitPlace>,
    /// Each is set up when first needed.
    thin: Option<Thin>,
    rows: Option<Rows>,
}

impl<'a> Sweeper<'a> {
    fn new(
        product: &'a Product,
        allowed: Shortcuts,
        control: &'a Control,
        budget: &'a Budget,
    ) -> Option<Self> {
        let layout = BitLayout::new(&product.sizes, allowed.contains(Shortcut::WholeWords))?;
        Some(Self {
            product,
            control,
            budget,
            allowed,
            branching: branching(product, &layout),
            thin_bound: if allowed.contains(Shortcut::ThinLists) {
                thin_bound(product, &layout).max(control.tuning.thin_states)
            } else {
                0
            },
            seen: Words::zeroed(layout.words(), budget).ok()?,
            layout,
            layers: List::new(budget),
            counter: StateCounter {
                control,
                states: 0,
                depth: 0,
            },
            pool: LazyThreadPool::new(control.threads),
            list: List::new(budget),
            next: List::new(budget),
            thin: None,
            rows: None,
        })
    }

    /// Goes on until `is_last` says so of a finished layer, and says whether it did.
    fn run(
        &mut self,
        mut is_last: impl FnMut(&mut Self) -> Result<bool, Stop>,
    ) -> Result<bool, Stop> {
        loop {
            // Nothing may fail between finishing a layer and noting its size.
            self.layers.reserve(1)?;
            let before = self.counter.states;
            match self.layers.last() {
                None => self.list_step(Self::enter_starts)?,
                Some(&size) if size < self.thin_bound => self.list_step(Self::expand_list)?,
                Some(&size) => self.row_step(size)?,
            }
            if self.counter.states == before {
                return Ok(false);
            }
            self.layers.push(self.counter.states - before)?;
            if is_last(self)? {
                return Ok(true);
            }
            self.counter.depth += 1;
        }
    }

    fn stats(&self) -> Stats {
        Stats {
            store: StoreKind::Dense,
            visited: self.counter.states,
            peak_bytes: self.budget.peak(),
            threads: self.pool.size(),
        }
    }

    fn used(&self) -> Shortcuts {
        let taken = [
            (Shortcut::ThinLists, self.thin.is_some()),
            (
                Shortcut::WholeWords,
                self.rows.is_some() && self.layout.whole_words,
            ),
            (
                Shortcut::Backward,
                self.rows.as_ref().is_some_and(|rows| rows.went_backward),
            ),
            (
                Shortcut::Vectors,
                self.allowed.contains(Shortcut::Vectors) && has_wide_instructions(),
            ),
        ];
        taken.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    /// Makes the next list the frontier once `fill` has filled it, or else forgets its states.
    fn list_step(&mut self, fill: fn(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        self.next.clear();
        let outcome = fill(self);
        if outcome.is_err() {
            for place in self.next.iter() {
                let (word, bit) = place.locate(self.layout.row_words());
                self.seen.plain()[word] &= !bit;
            }
        }
        std::mem::swap(&mut self.list, &mut self.next);
        outcome
    }

    fn enter_starts(&mut self) -> Result<(), Stop> {
        for start in &self.product.starts {
            let place = self.layout.place(start);
            admit(
                place,
                self.layout.row_words(),
                self.seen.plain(),
                &mut self.next,
            )?;
        }
        self.counter.add(self.next.len() as u64)
    }

    fn expand_list(&mut self) -> Result<(), Stop> {
        if let Some(rows) = self.rows.as_mut().filter(|_| self.list.is_empty()) {
            rows.unload(&mut self.list)?;
        }
        let thin = match &mut self.thin {
            Some(thin) => thin,
            unset => unset.insert(Thin::new(
                self.product,
                &self.layout,
                self.control,
                self.budget,
            )?),
        };
        for parents in self.list.chunks(PARENTS_PER_CHECK) {
            let before = self.next.len();
            with_wide_instructions(
                self.allowed.contains(Shortcut::Vectors),
                #[inline(always)]
                || thin.expand(parents, self.seen.plain(), &mut self.next),
            )?;
            self.counter.add((self.next.len() - before) as u64)?;
        }
        Ok(())
    }

    fn row_step(&mut self, size: u64) -> Result<(), Stop> {
        let (control, budget) = (self.control, self.budget);
        let rows = match &mut self.rows {
            Some(rows) => rows,
            unset => unset.insert(Rows::new(
                self.product,
                &self.layout,
                self.allowed,
                control,
                budget,
            )?),
        };
        rows.load(&self.list);
        self.list.clear();
        let moves = size as f64 * self.branching;
        let count = |states| self.counter.add(states);
        rows.step(self.seen.plain(), moves, control, &mut self.pool, count)
    }
}
