//! The limits on a search.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use web_time::Instant;

use crate::search::{Control, Progress};
use crate::solve::engine::Shortcuts;
use crate::solve::{Algorithm, EngineChoice, Host, Settings, Trust};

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
    threads: Option<usize>,
    max_states: Option<u64>,
    max_moves: Option<u64>,
    max_time: Option<Duration>,
    max_memory: Option<u64>,
    interrupt: Arc<AtomicBool>,
    trust: Trust,
}

impl Options {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads, the caller's included. 0 stands for all cores.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads).filter(|&it| it > 0);
        self
    }

    /// Stops after meeting this many states.
    pub fn max_states(mut self, states: u64) -> Self {
        self.max_states = Some(states);
        self
    }

    /// Goes no further than this many moves from the start.
    pub fn max_moves(mut self, moves: u64) -> Self {
        self.max_moves = Some(moves);
        self
    }

    /// Stops after this long.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.max_time = Some(time);
        self
    }

    /// Stops rather than let the search's stores take more bytes than this.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.max_memory = Some(bytes);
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
        self.trust = Trust::Estimate;
        self
    }

    pub(super) fn settings(&self) -> Settings {
        Settings {
            algorithm: Algorithm::Auto,
            engine: EngineChoice::Auto,
            threads: self.threads,
            max_states: self.max_states,
            max_moves: self.max_moves,
            max_time: self.max_time,
            max_memory: self.max_memory,
            dense: true,
            shortcuts: Shortcuts::default(),
            trust: self.trust,
        }
    }

    /// The clock starts now.
    pub(super) fn control(&self) -> Control {
        Control {
            threads: self.threads.unwrap_or_else(|| self.host().cores()),
            max_states: self.max_states,
            max_moves: self.max_moves,
            deadline: (self.max_time).and_then(|time| Instant::now().checked_add(time)),
            max_memory: self.max_memory,
            interrupt: Arc::clone(&self.interrupt),
            ..Control::default()
        }
    }

    pub(super) fn host(&self) -> impl Host {
        Caller(Arc::clone(&self.interrupt))
    }
}

/// Another's process, whose memory is not ours to share out.
struct Caller(Arc<AtomicBool>);

impl Host for Caller {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    fn cores(&self) -> usize {
        std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
    }

    fn memory(&self) -> Option<u64> {
        None
    }

    fn watch(&self, _: &Arc<Progress>, _: bool) {}
}
