//! The improver on a thread of its own, beside an exact search.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::Builder;
use std::time::Duration;

use super::Improver;
use crate::lang::model::Instance;
use crate::search::platform::{STACK_BYTES, address_space_limit};
use crate::search::{Aim, Control, Incumbent, Pace};
use crate::solve::replay::Stage;
use crate::solve::{Phase, Trust};

/// A search that ends sooner has no company.
const LONG: Duration = Duration::from_millis(500);
/// The improver has one part in so many of the time, on one thread…
const PARTS_OF_THE_TIME: u32 = 10;
/// …and so little of the memory that it fits in the margin of the limit.
const PARTS_OF_THE_MEMORY: u64 = 64;
const MOST_MEMORY: u64 = 256 << 20;

/// The best solution that is known while exact searches run.
#[derive(Default)]
pub struct BestKnown {
    best: Mutex<Option<Incumbent>>,
    /// Whether no better one is looked for meanwhile.
    is_settled: bool,
}

impl BestKnown {
    pub(super) fn settled(best: Option<Incumbent>) -> Self {
        Self {
            best: Mutex::new(best),
            is_settled: true,
        }
    }

    pub(super) fn best(&self) -> Option<Incumbent> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Option<Incumbent>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes an exact search, which is told of each better solution.
    pub fn accompany<T>(&self, stage: &Stage, search: impl FnOnce() -> T) -> T {
        let &Stage {
            instance,
            engine,
            control: exact,
            settings,
            ..
        } = stage;
        let aim = (instance.program.objective.as_ref()).map_or(Aim::Nearest, |_| Aim::Best);
        let publish = |best: &Incumbent| {
            *self.lock() = Some(best.clone());
            show(best, instance, exact);
            // A bound that is only trusted may be too high, and would then cut off every path.
            if aim == Aim::Nearest && settings.trust == Trust::Nothing {
                exact.progress.set_upper_bound(best.cost);
            }
        };
        if engine.allowance() != u64::MAX {
            return search();
        }
        self.best().iter().for_each(publish);
        if self.is_settled || address_space_limit().is_some() {
            return search();
        }
        let pace = Arc::new(Pace::new(PARTS_OF_THE_TIME));
        let control = &Control {
            threads: 1,
            max_moves: exact.max_moves,
            deadline: exact.deadline,
            max_memory: Some((exact.max_memory).map_or(MOST_MEMORY, |it| {
                (it / PARTS_OF_THE_MEMORY).min(MOST_MEMORY)
            })),
            pace: Some(Arc::clone(&pace)),
            ..Control::default()
        };
        let improve = || {
            pace.rest(LONG);
            let interrupt = || control.check().is_err();
            if !interrupt() {
                let mut improver = Improver::new(aim, settings.shortcuts);
                improver.best = self.best();
                let (engine, endless) = (&engine.twin(&interrupt), u64::MAX);
                // Whatever stops it, the exact search goes on.
                improver
                    .advance(engine, control, endless, endless, false, &publish)
                    .ok();
            }
        };
        let found = std::thread::scope(|scope| {
            let thread = Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, improve);
            let _stop = OnDrop(|| {
                control.interrupt.store(true, Relaxed);
                thread.iter().for_each(|it| it.thread().unpark());
            });
            search()
        });
        if self.lock().is_some() {
            stage.host.enter(Phase::Holding);
        }
        found
    }
}

/// So that a panic in the search does not wait for the improver.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// In the progress line.
pub(super) fn show(best: &Incumbent, instance: &Instance, control: &Control) {
    let objective = instance.program.objective.as_ref();
    (control.progress).set_best(objective.map_or(best.cost as i64, |it| it.score(best.score)));
}
