//! Solves from the player's state on a thread of its own, so that the game never waits.

use std::cell::RefCell;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, Scope};

use crate::driver::Session;
use crate::lang::model::{Instance, State};
use crate::search::platform::STACK_BYTES;
use crate::solve::{Action, Answer, Host, Planner, Promise, RuntimeError, Wanted};

/// What lies ahead of a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    Way {
        /// The first move of a solution from here. A goal has none.
        next: Option<Action>,
        moves: usize,
        cost: u64,
        best: Option<i64>,
        /// If not, it is the best that was found before a limit.
        is_optimal: bool,
    },
    DeadEnd,
    /// A limit came first. No solution costs less than this.
    Unknown(u64),
    /// The search met an error in the puzzle.
    Failed(String),
}

/// Of a solution's states, so many get their advice from it without a search of their own.
const MOST_STATES_ADVISED: usize = 10_000;

pub(super) type Answers = (Vec<(State, Advice)>, Vec<Promise>);

pub struct Adviser {
    questions: Sender<(State, Arc<AtomicBool>)>,
    answers: Receiver<Answers>,
    /// The unproved promises that the advice so far rests on.
    pub trusted: Vec<Promise>,
    /// The state being searched from, and the flag that calls that search off.
    asked: Option<(State, Arc<AtomicBool>)>,
}

/// The settings give the threads and the memory, so this has only to pass on an interrupt.
#[derive(Default)]
struct Background(RefCell<Arc<AtomicBool>>);

impl Adviser {
    pub fn new<'a>(
        scope: &'a Scope<'a, '_>,
        instance: &'a Instance,
        session: &Session,
    ) -> io::Result<Self> {
        let settings = session.standalone_settings();
        let ((questions, inbox), (outbox, answers)) = (channel(), channel());
        let advise_all = move || {
            let host = Background::default();
            let mut planner = Planner::new(settings, &host);
            for (state, is_called_off) in inbox {
                host.0.replace(is_called_off);
                let advice = advise(&mut planner, instance, state);
                if !host.interrupt().load(Relaxed) {
                    // Once the game is over no one listens.
                    outbox.send(advice).ok();
                }
            }
        };
        Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, advise_all)?;
        Ok(Self {
            questions,
            answers,
            trusted: Vec::new(),
            asked: None,
        })
    }

    /// Starts a search from this state, unless one is under way, and calls off any other.
    pub fn ask(&mut self, state: &State) {
        if self.asked.as_ref().is_some_and(|(asked, _)| asked == state) {
            return;
        }
        self.call_off();
        let question = self.asked.insert((state.clone(), Arc::default()));
        self.questions.send(question.clone()).ok();
    }

    pub fn answers(&mut self) -> impl Iterator<Item = (State, Advice)> {
        self.answers.try_iter().flat_map(|(advice, trusted)| {
            Promise::gather(&mut self.trusted, &trusted);
            advice
        })
    }

    fn call_off(&mut self) {
        if let Some((_, is_called_off)) = self.asked.take() {
            is_called_off.store(true, Relaxed);
        }
    }
}

impl Drop for Adviser {
    fn drop(&mut self) {
        self.call_off();
    }
}

pub(super) fn advise(planner: &mut Planner, instance: &Instance, state: State) -> Answers {
    let from_here = Instance {
        starts: vec![state.clone()],
        ..instance.clone()
    };
    let mut run = planner.run(&from_here);
    let answer = run.solve(Wanted::default()).map(|it| it.answer);
    (advice(answer, instance, state), run.trusted())
}

/// For a state, and for those that its solution passes through.
fn advice(
    answer: Result<Answer, RuntimeError>,
    instance: &Instance,
    state: State,
) -> Vec<(State, Advice)> {
    let (solution, is_optimal) = match answer {
        Ok(Answer::Solved { solution, .. }) => (solution, true),
        Ok(Answer::Stopped {
            best_so_far: Some(solution),
            ..
        }) => (*solution, false),
        Ok(Answer::Unsolvable) => return vec![(state, Advice::DeadEnd)],
        Ok(Answer::Stopped { lower_bound, .. }) => {
            return vec![(state, Advice::Unknown(lower_bound))];
        }
        Err(RuntimeError { diagnostic, .. }) => {
            return vec![(state, Advice::Failed(diagnostic.message.clone()))];
        }
    };
    let (path, mut spent) = (&solution.path, 0);
    let steps = path.steps(instance).map(|step| (step.state, step.cost));
    let states = std::iter::once((state, 0)).chain(steps);
    let advice = states.enumerate().map(|(made, (state, cost))| {
        spent += cost;
        let way = Advice::Way {
            next: path.moves.get(made).cloned(),
            moves: path.moves.len() - made,
            cost: path.cost - spent,
            best: solution.best,
            is_optimal,
        };
        (state, way)
    });
    advice.take(MOST_STATES_ADVISED).collect()
}

impl Host for Background {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0.borrow())
    }
}
