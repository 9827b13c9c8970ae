//! The timely worker of a process. It exchanges letters, and its probe says when a round is whole.

use std::cell::RefCell;
use std::io;
use std::mem::ManuallyDrop;
use std::net::TcpStream;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{AllocatorBuilder, Hooks};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::{Exchange, Input, Operator, Probe};
use timely::dataflow::{InputHandleVec, ProbeHandle};
use timely::execute::execute_from;
use timely::worker::Worker;

use super::link::{Health, PeerConnection};
use crate::search::external::ClusterError;
use crate::search::pool::unpoisoned;

/// How often a process tells the others that it lives.
const HEARTBEAT: Duration = Duration::from_millis(250);
/// How soon a broken link is noticed.
const GLANCE: Duration = Duration::from_millis(20);

/// Releases tell each other apart by their first notes, so this must not change its layout.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Payload {
    pub stop: Option<usize>,
    pub note: String,
    /// The bytes of each block of each run.
    pub runs: Vec<Vec<Vec<u8>>>,
}

impl Payload {
    pub fn note(note: String) -> Self {
        Self {
            note,
            ..Self::default()
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Letter {
    from: usize,
    to: usize,
    round: u64,
    /// A heartbeat has none.
    contents: Option<Payload>,
}

enum Instruction {
    Round(Vec<Payload>),
    Leave,
}

type Delivery = Result<Vec<Payload>, ClusterError>;

pub struct Post {
    /// To and from the worker's thread.
    orders: Sender<Instruction>,
    replies: Mutex<Receiver<Delivery>>,
    thread: Thread,
    own: usize,
    health: Arc<Health>,
    /// Whether a stop has come for the next round.
    stop_has_come: Arc<AtomicBool>,
}

impl Post {
    pub fn start(
        sockets: Vec<Option<TcpStream>>,
        own: usize,
        patience: Duration,
    ) -> io::Result<Self> {
        let (health, stop_has_come) = <(Arc<Health>, Arc<AtomicBool>)>::default();
        let link = |(process, socket): (usize, Option<TcpStream>)| {
            (socket.map(|it| PeerConnection::new(it, process, patience, &health))).transpose()
        };
        let links = sockets
            .into_iter()
            .enumerate()
            .map(link)
            .collect::<io::Result<_>>()?;
        let hooks = Hooks::default();
        let workers = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (builders, threads) =
            initialize_networking_from_sockets(workers, links, own, 1, hooks)?;
        let builders = builders.into_iter().map(AllocatorBuilder::Tcp).collect();
        let ((orders, ordered), (replied, replies)) = (mpsc::channel(), mpsc::channel());
        let desk = Mutex::new(Some((ordered, replied)));
        let shared = (Arc::clone(&health), Arc::clone(&stop_has_come));
        let serve = move |worker: &mut Worker| {
            let (orders, replies) = unpoisoned(desk.lock()).take().expect("there is one worker");
            Transport::new(worker, shared.0.clone(), shared.1.clone()).serve(&orders, &replies)
        };
        let guards = execute_from(builders, Box::new(threads), WorkerConfig::default(), serve);
        // Timely's threads end with the process. Joining them would wait for the other machines.
        let guards = ManuallyDrop::new(guards.map_err(io::Error::other)?);
        Ok(Self {
            orders,
            replies: Mutex::new(replies),
            thread: guards.guards()[0].thread().clone(),
            own,
            health,
            stop_has_come,
        })
    }

    /// Gives something to each process, and waits for something from each.
    pub fn round(&self, sent: Vec<Payload>) -> Delivery {
        self.order(Instruction::Round(sent))
    }

    fn order(&self, order: Instruction) -> Delivery {
        let has_ended = || ClusterError::Lost(self.own);
        self.orders.send(order).map_err(|_| has_ended())?;
        self.thread.unpark();
        unpoisoned(self.replies.lock())
            .recv()
            .map_err(|_| has_ended())?
    }

    pub fn check(&self) -> Result<(), ClusterError> {
        self.health.broken.get().cloned().map_or(Ok(()), Err)
    }

    pub fn has_news_of_a_stop(&self) -> bool {
        self.stop_has_come.load(Relaxed)
    }

    pub fn sent(&self) -> u64 {
        self.health.sent.load(Relaxed)
    }
}

impl Drop for Post {
    fn drop(&mut self) {
        self.order(Instruction::Leave).ok();
    }
}

struct Transport<'a> {
    worker: &'a mut Worker,
    input: InputHandleVec<u64, Letter>,
    probe: ProbeHandle<u64>,
    /// Some letters may be for the round after this one.
    inbox: Rc<RefCell<Vec<Letter>>>,
    health: Arc<Health>,
    stop_has_come: Arc<AtomicBool>,
    last_heartbeat: Instant,
}

impl<'a> Transport<'a> {
    fn new(worker: &'a mut Worker, health: Arc<Health>, stop_has_come: Arc<AtomicBool>) -> Self {
        let (mut input, probe) = (InputHandleVec::new(), ProbeHandle::new());
        let inbox = Rc::<RefCell<Vec<Letter>>>::default();
        let arrived = Rc::clone(&inbox);
        worker.dataflow(|scope| {
            let letters = scope
                .input_from(&mut input)
                .exchange(|it: &Letter| it.to as u64);
            // The probe sits after the inbox, so it passes a round only once that is all there.
            let kept = letters.unary::<CapacityContainerBuilder<Vec<()>>, _, _, _>(
                Pipeline,
                "Inbox",
                |_, _| {
                    move |letters, _| {
                        letters.for_each(|_, letters| {
                            let letters = letters.drain(..).filter(|it| it.contents.is_some());
                            arrived.borrow_mut().extend(letters);
                        });
                    }
                },
            );
            kept.probe_with(&probe);
        });
        Self {
            worker,
            input,
            probe,
            inbox,
            health,
            stop_has_come,
            last_heartbeat: Instant::now(),
        }
    }

    fn serve(mut self, orders: &Receiver<Instruction>, replies: &Sender<Delivery>) {
        loop {
            match orders.try_recv() {
                Ok(Instruction::Round(sent)) => _ = replies.send(self.round(sent)),
                Ok(Instruction::Leave) | Err(TryRecvError::Disconnected) => break,
                Err(TryRecvError::Empty) => self.step(),
            }
        }
        // Nobody leaves until all have had the last true round, and so have come to this one.
        replies.send(self.round(Vec::new())).ok();
        loop {
            thread::park();
        }
    }

    fn round(&mut self, sent: Vec<Payload>) -> Delivery {
        let round = *self.input.time();
        self.send(sent.into_iter().map(Some));
        self.input.advance_to(round + 1);
        while self.probe.less_equal(&round) {
            let broken = self.health.broken.get().cloned();
            self.step();
            if let Some(error) = broken.filter(|_| self.probe.less_equal(&round)) {
                return Err(error);
            }
        }
        let mut received = vec![None; self.worker.peers()];
        for letter in self
            .inbox
            .borrow_mut()
            .extract_if(.., |it| it.round == round)
        {
            received[letter.from] = letter.contents;
        }
        self.look_for_stops();
        let whole =
            |(process, contents): (usize, Option<_>)| contents.ok_or(ClusterError::Lost(process));
        let received: Delivery = received.into_iter().enumerate().map(whole).collect();
        received.inspect_err(|error| _ = self.health.broken.set(error.clone()))
    }

    /// One for each process in turn.
    fn send(&mut self, contents: impl Iterator<Item = Option<Payload>>) {
        let (from, round) = (self.worker.index(), *self.input.time());
        for (to, contents) in contents.enumerate() {
            self.input.send(Letter {
                from,
                to,
                round,
                contents,
            });
        }
        self.input.flush();
    }

    fn step(&mut self) {
        if self.last_heartbeat.elapsed() >= HEARTBEAT {
            self.last_heartbeat = Instant::now();
            self.send(std::iter::repeat_n(None, self.worker.peers()));
        }
        self.worker.step_or_park(Some(GLANCE));
        self.look_for_stops();
    }

    fn look_for_stops(&self) {
        let is_stop =
            |letter: &Letter| letter.contents.as_ref().is_some_and(|it| it.stop.is_some());
        (self.stop_has_come).store(self.inbox.borrow().iter().any(is_stop), Relaxed);
    }
}
