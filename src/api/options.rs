//! How to search, and how far.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::search::{self, Control};
use crate::solve::{self, Host, Settings, Trust};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// How far a search may go. The default is all cores and no limits, not even on memory.
///
/// No limit changes an answer, though it may come before one.
///
/// ```
/// use wend::{Error, Limit, Options, Puzzle};
///
/// let endless = Puzzle::parse("state x = 0; move add { x += 1 }; goal x < 0")?.instance()?;
/// let stopped = endless.solve(&Options::new().max_moves(100));
/// assert!(matches!(stopped, Err(Error::Stopped { limit: Limit::Moves, lower_bound: 101, .. })));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) settings: Settings,
    interrupt: Arc<AtomicBool>,
    listener: Option<Listener>,
}

/// A way to find an optimal solution. They all find the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whichever suits the puzzle.
    #[default]
    Auto,
    /// Breadth-first search, where every move costs 1.
    Bfs,
    /// Breadth-first search from both ends.
    Bidirectional,
    /// Dijkstra's algorithm.
    Dijkstra,
    /// A*, on the bounds that Wend derives or proves.
    AStar,
    /// IDA*, on the same bounds and in little memory.
    IdaStar,
}

/// How far a search has come. One call may make several, and each counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The states that it has met.
    pub states: u64,
    /// The number of moves, or the cost, that it has got to.
    pub depth: u64,
}

#[derive(Clone)]
struct Listener(Arc<AssertUnwindSafe<Box<Callback>>>);

type Callback = dyn Fn(Progress) + Send + Sync;

impl Options {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Solves a puzzle in this way. One that does not fit it is an [`Error::Invalid`](crate::Error).
    /// Exploring, and a [`Space`](crate::Space), take no notice.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.settings.algorithm = match algorithm {
            Algorithm::Auto => solve::Algorithm::Auto,
            Algorithm::Bfs => solve::Algorithm::Bfs,
            Algorithm::Bidirectional => solve::Algorithm::Bidirectional,
            Algorithm::Dijkstra => solve::Algorithm::Dijkstra,
            Algorithm::AStar => solve::Algorithm::Astar,
            Algorithm::IdaStar => solve::Algorithm::Ida,
        };
        self
    }

    /// Calls this from another thread, about ten times a second while a search runs.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Listener(Arc::new(AssertUnwindSafe(Box::new(listener)))));
        self
    }

    /// Uses at most this many threads, the caller's included. 0 stands for all cores.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = Some(threads).filter(|&it| it > 0);
        self
    }

    /// Stops after meeting this many states.
    pub fn max_states(mut self, states: u64) -> Self {
        self.settings.max_states = Some(states);
        self
    }

    /// Goes no further than this many moves from the start.
    pub fn max_moves(mut self, moves: u64) -> Self {
        self.settings.max_moves = Some(moves);
        self
    }

    /// Stops after this long.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.settings.max_time = Some(time);
        self
    }

    /// Stops rather than let the search's stores take more bytes than this.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.settings.max_memory = Some(bytes);
        self
    }

    /// Stops once this flag is set, which any thread may do.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = flag;
        self
    }

    /// Takes the puzzle's `estimate` at its word where it is not proved. A solution then says
    /// whether it [rests on that](crate::Solution::rests_on_estimate).
    pub fn trust_estimate(mut self) -> Self {
        self.settings.trust = Trust::Estimate;
        self
    }

    pub(super) fn with_host<T>(&self, work: impl FnOnce(&dyn Host) -> T) -> T {
        let caller = &Caller {
            interrupt: Arc::clone(&self.interrupt),
            watched: Mutex::default(),
        };
        let Some(Listener(listener)) = &self.listener else {
            return work(caller);
        };
        std::thread::scope(|scope| {
            let (_until_done, done) = channel::<()>();
            let report = move || {
                while done.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Timeout) {
                    caller.progress().into_iter().for_each(&*listener.0);
                }
            };
            // The search is worth making even where no thread can be had.
            std::thread::Builder::new().spawn_scoped(scope, report).ok();
            work(caller)
        })
    }

    /// For a search that needs no planner. The clock starts now.
    pub(super) fn with_control<T>(&self, work: impl FnOnce(&Control) -> T) -> T {
        self.with_host(|host| {
            let settings = &self.settings;
            let control = Control {
                threads: settings.threads.unwrap_or_else(|| host.cores()),
                ..settings.control(host)
            };
            host.watch(&control.progress, false);
            work(&control)
        })
    }
}

/// Another's process, whose memory is not ours to share out.
struct Caller {
    interrupt: Arc<AtomicBool>,
    watched: Mutex<Option<Arc<search::Progress>>>,
}

impl Caller {
    fn progress(&self) -> Option<Progress> {
        let watched = self.watched.lock().unwrap_or_else(PoisonError::into_inner);
        watched.as_ref().map(|it| Progress {
            states: it.states(),
            depth: it.depth(),
        })
    }
}

impl Host for Caller {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupt)
    }

    fn watch(&self, progress: &Arc<search::Progress>, _: bool) {
        *self.watched.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::clone(progress));
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Listener")
    }
}
