//! Solves the coming instances of a batch on the other cores.
//!
//! It only saves time. An instance that is not solved quickly and cleanly is left to the session,
//! which has all the cores and reports whatever goes wrong.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{Builder, Scope};
use std::time::Duration;

use web_time::Instant;

use super::{Batch, Intent, STACK_BYTES, Session};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::Instance;
use crate::solve::{OneCore, Planner, Presolved, Settings};

/// A batch that is over sooner does not pay for threads.
const WARM_UP: Duration = Duration::from_millis(20);
/// Instances that take longer than this, on average, are better off with all the cores each.
const QUICK: Duration = Duration::from_millis(250);
const MOST_TIME: Duration = Duration::from_secs(1);
const MOST_BYTES: u64 = 256 << 20;
/// It is given up once one instance in so many is left to the session.
const HITS_PER_MISS: usize = 4;

type Foreseen = Option<(Instance, Presolved)>;

pub struct Lookahead<'s, 'e> {
    scope: &'s Scope<'s, 'e>,
    began: Instant,
    /// Whether the number of threads has been chosen, which may be none.
    is_settled: bool,
    /// A member's result comes through the one whose place is the remainder of its number.
    inboxes: Vec<Receiver<Foreseen>>,
    hits: usize,
    misses: usize,
}

impl<'s, 'e> Lookahead<'s, 'e> {
    pub fn new(scope: &'s Scope<'s, 'e>) -> Self {
        Self {
            scope,
            began: Instant::now(),
            is_settled: false,
            inboxes: Vec::new(),
            hits: 0,
            misses: 0,
        }
    }

    /// The instance, if it has been solved already and `session` now has the result. Members must
    /// be asked for in order.
    pub fn take(
        &mut self,
        member: usize,
        batch: &Batch<'e>,
        session: &mut Session,
    ) -> Option<Instance> {
        session.presolved = None;
        if !self.is_settled && matches!(session.intent, Intent::Solve { .. }) {
            self.consider(member, batch, session);
        }
        let inbox = self.inboxes.get(member.checked_rem(self.inboxes.len())?)?;
        let Some((instance, presolved)) = inbox.recv().ok().flatten() else {
            self.misses += 1;
            if self.misses > 1 + self.hits / HITS_PER_MISS {
                self.inboxes.clear();
            }
            return None;
        };
        self.hits += 1;
        session.presolved = Some(presolved);
        Some(instance)
    }

    /// Starts the threads, if the members so far show that to pay.
    fn consider(&mut self, next: usize, batch: &Batch<'e>, session: &Session) {
        let elapsed = self.began.elapsed();
        if next < 2
            || elapsed < WARM_UP
            || elapsed / next as u32 > QUICK
            || !session.planner.may_presolve(next)
        {
            return;
        }
        self.is_settled = true;
        let whole = session.standalone_settings();
        let threads = whole.threads.unwrap_or(1).min((batch.size() - next) / 2);
        let share = whole
            .max_memory
            .map_or(MOST_BYTES, |it| it / 4 / threads.max(1) as u64);
        for first in (0..threads).filter(|_| threads > 1) {
            let settings = Settings {
                threads: Some(1),
                max_time: Some(whole.max_time.map_or(MOST_TIME, |it| it.min(MOST_TIME))),
                max_memory: Some(share.min(MOST_BYTES)),
                ..whole.clone()
            };
            let members = (next..batch.size()).filter(move |it| it % threads == first);
            let (mut batch, host) = (batch.fork(), OneCore::of(session.planner.host));
            let (outbox, inbox) = sync_channel(2);
            let work = move || {
                presolve(
                    members.map(|it| batch.instance(it)),
                    Planner::new(settings, &host),
                    &outbox,
                )
            };
            // Without its thread, an inbox gives only misses.
            Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(self.scope, work)
                .ok();
            self.inboxes.push(inbox);
        }
    }
}

fn presolve(
    instances: impl Iterator<Item = Result<Instance, Diagnostic>>,
    mut planner: Planner,
    outbox: &SyncSender<Foreseen>,
) {
    for instance in instances {
        let foreseen = instance
            .ok()
            .and_then(|it| planner.presolve(&it).map(|presolved| (it, presolved)));
        if outbox.send(foreseen).is_err() {
            return;
        }
    }
}
