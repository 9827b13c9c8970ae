//! The searches against a naive reference, on seeded random graphs and at their limits.

mod agreement;
mod graph;
mod informed;
mod large;
mod limits;
mod products;
mod reference;

use std::collections::BTreeMap;

use super::{Stats, StoreKind};

/// Counts what the random spaces led to, so that a test cannot pass by missing a case.
#[derive(Default)]
struct Coverage(BTreeMap<&'static str, usize>);

impl Coverage {
    fn note(&mut self, case: &'static str, met: bool) {
        *self.0.entry(case).or_default() += usize::from(met);
    }

    fn note_stats(&mut self, stats: Stats) {
        self.note("dense", stats.store == StoreKind::Dense);
        self.note("hash", stats.store == StoreKind::Hash);
        self.note("threads", stats.threads > 1);
    }

    fn confirm(self) {
        assert!(self.0.values().all(|&times| times >= 20), "{:?}", self.0);
    }
}
