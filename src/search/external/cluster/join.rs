//! Has timely make the connections, and gives up on it in time: by itself it waits for ever.

use std::io;
use std::net::TcpStream;
use std::ops::Range;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use timely::communication::networking::{await_connections, start_connections};

use super::quiet;
use crate::search::Control;
use crate::search::external::{ClusterError, ExternalError};

const GLANCE: Duration = Duration::from_millis(10);
const THREAD_NAME: &str = "joining";

/// One for each process but this.
type Sockets = Vec<Option<TcpStream>>;
type Connect = fn(Arc<Vec<String>>, usize, bool) -> io::Result<Sockets>;

/// Making the connections to some of the processes.
struct Half {
    processes: Range<usize>,
    thread: Option<JoinHandle<io::Result<Sockets>>>,
    sockets: Sockets,
}

/// A process calls those before it, and listens on its own address for those after.
pub fn sockets(
    addresses: &[String],
    own: usize,
    patience: Duration,
    control: &Control,
) -> Result<Sockets, ExternalError> {
    quiet::hush_panics_of(THREAD_NAME);
    let (began, addresses) = (Instant::now(), Arc::new(addresses.to_vec()));
    let mut halves = [
        Half::start(start_connections, 0..own, &addresses, own)?,
        Half::start(await_connections, own + 1..addresses.len(), &addresses, own)?,
    ];
    loop {
        halves
            .iter_mut()
            .try_for_each(|it| it.look(&addresses[own]))?;
        let waiting = halves.iter().filter(|it| it.thread.is_some());
        let mut waiting = waiting.peekable();
        if waiting.peek().is_none() {
            let [before, after] = halves.map(|it| it.sockets);
            return Ok(before.into_iter().chain([None]).chain(after).collect());
        }
        if began.elapsed() > patience {
            let missing = waiting.flat_map(|it| it.processes.clone()).collect();
            return Err(ExternalError::Cluster(ClusterError::Missing(
                missing, patience,
            )));
        }
        control.check()?;
        thread::sleep(GLANCE);
    }
}

impl Half {
    fn start(
        connect: Connect,
        processes: Range<usize>,
        addresses: &Arc<Vec<String>>,
        own: usize,
    ) -> Result<Self, ExternalError> {
        let addresses = Arc::clone(addresses);
        let builder = thread::Builder::new().name(THREAD_NAME.into());
        let thread = builder.spawn(move || connect(addresses, own, false));
        Ok(Self {
            processes,
            thread: Some(thread.map_err(unjoined)?),
            sockets: Vec::new(),
        })
    }

    fn look(&mut self, own_address: &str) -> Result<(), ExternalError> {
        if let Some(thread) = self.thread.take_if(|it| it.is_finished()) {
            // Timely panics at a caller that does not give the number of a later process.
            let stranger = |_| unjoined("a caller is not one of the later lines of the hosts file");
            // It retries calls for ever, so only listening can fail.
            let unlistening = |error: io::Error| {
                ExternalError::Cluster(ClusterError::Unlistening(
                    own_address.into(),
                    error.to_string(),
                ))
            };
            self.sockets = thread.join().map_err(stranger)?.map_err(unlistening)?;
        }
        Ok(())
    }
}

fn unjoined(reason: impl ToString) -> ExternalError {
    ExternalError::Cluster(ClusterError::Unjoined(reason.to_string()))
}
