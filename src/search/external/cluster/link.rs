//! A connection as timely sees it. It counts the bytes, and turns a break into an error.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

use crate::search::external::ClusterError;

/// What all the links of a process share.
#[derive(Default)]
pub struct Health {
    /// The first break.
    pub broken: OnceLock<ClusterError>,
    pub sent: AtomicU64,
}

pub struct PeerConnection {
    socket: TcpStream,
    process: usize,
    patience: Duration,
    health: Arc<Health>,
}

impl PeerConnection {
    pub fn new(
        socket: TcpStream,
        process: usize,
        patience: Duration,
        health: &Arc<Health>,
    ) -> io::Result<Self> {
        /// Timely looks for connections once a second, so the others may begin that much later.
        const SLACK: Duration = Duration::from_secs(2);
        socket.set_read_timeout(Some(patience.saturating_add(SLACK)))?;
        Ok(Self {
            socket,
            process,
            patience,
            health: Arc::clone(health),
        })
    }

    /// Timely would answer an error with a panic in every thread, so it never hears of one.
    fn patiently(&self, mut transfer: impl FnMut(&TcpStream) -> io::Result<usize>) -> usize {
        let error = loop {
            match transfer(&self.socket).map_err(|error| error.kind()) {
                Ok(count @ 1..) => return count,
                Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    break ClusterError::Silent(self.process, self.patience);
                }
                Ok(0) | Err(_) => break ClusterError::Lost(self.process),
            }
        };
        self.health.broken.get_or_init(|| error);
        loop {
            thread::park();
        }
    }
}

impl Read for PeerConnection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.patiently(|mut socket| socket.read(buffer)))
    }
}

impl Write for PeerConnection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.patiently(|mut socket| socket.write(bytes));
        self.health.sent.fetch_add(count as u64, Relaxed);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.socket.flush()
    }
}

impl Stream for PeerConnection {
    fn try_clone(&self) -> io::Result<Self> {
        Self::new(
            self.socket.try_clone()?,
            self.process,
            self.patience,
            &self.health,
        )
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.socket.shutdown(how)
    }
}
