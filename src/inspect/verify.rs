//! Replays a sequence of moves that is given by labels.
//!
//! Two moves may share a label, and a puzzle may have several starts, so every reading of
//! the sequence is followed at once. It is illegal only if they all are.

use std::collections::hash_map::Entry;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::codes;
use super::impasse::{Unmet, unmet};
use super::splitting::{Boundary, Spelled, is_separator, split};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Fault, Interpreter, Outcome, Rejection, Successor, fuse};
use crate::lang::model::{Instance, State};
use crate::solve::{Action, ActionPath, LegalMoves, RuntimeError};

/// The most readings that may branch from the starts.
const MOST_READINGS: usize = 100_000;
/// For learning what illegal moves would be called, in `Interpreter::work`.
const GUESSING_BUDGET: u64 = 1_000_000;

/// In chars, for the label of an illegal move that is run together with others.
const LONGEST_GUESS: usize = 40;

/// Places in `Verifier::readings`, or else why there are none.
type Followed = Result<Vec<usize>, Verification>;

pub struct Verification {
    /// The moves that were legal.
    pub path: ActionPath,
    pub ending: SequenceEnd,
}

impl Verification {
    pub fn solves(&self) -> bool {
        matches!(self.ending, SequenceEnd::Solved(_))
    }
}

pub enum SequenceEnd {
    /// With the goal's score.
    Solved(i64),
    Unfinished(Option<Unmet>),
    BrokenStart(Rejection),
    /// The next label names a move that is not legal there.
    Illegal {
        label: String,
        rejection: Rejection,
    },
    /// The next label names no move there. These do.
    Unknown {
        label: String,
        legal: Vec<String>,
    },
}

/// The start that `--start` names: by its `show` text, or else by its place from 1.
pub fn choose_start<'a>(instance: &'a Instance, name: &str) -> Result<&'a [State], RuntimeError> {
    const MOST_LISTED: usize = 10;
    let mut interpreter = Interpreter::new(instance);
    let mut shown = |start: &State| interpreter.show(start).unwrap_or_default();
    let by_number = || name.parse::<usize>().ok()?.checked_sub(1);
    let place = instance
        .starts
        .iter()
        .position(|start| is_same_label(&shown(start), name));
    if let Some(start) = place
        .or_else(by_number)
        .and_then(|place| instance.starts.get(place))
    {
        return Ok(std::slice::from_ref(start));
    }
    let mut listed: String = ((1..).zip(instance.starts.iter().take(MOST_LISTED)))
        .map(|(number, start)| format!("\n  {number}  {}", shown(start)))
        .collect();
    if instance.starts.len() > MOST_LISTED {
        listed += &format!("\n  … and so on to {}", instance.starts.len());
    }
    Err(
        Diagnostic::error(codes::UNKNOWN_START, format!("there is no start `{name}`"))
            .with_help(format!(
                "give the number or the text of one of these:{listed}"
            ))
            .into(),
    )
}

/// Each of `words` is a label, or several run together. There must be at least one start.
pub fn verify(
    instance: &Instance,
    starts: &[State],
    words: &[String],
) -> Result<Verification, RuntimeError> {
    let mut verifier = Verifier::new(instance);
    match verifier.read(starts, words)? {
        Ok(readings) => verifier.conclude(&readings),
        Err(refusal) => Ok(refusal),
    }
}

/// The states that some moves lead to from the starts, or else why there are none.
pub fn ends(
    instance: &Instance,
    moves: &str,
) -> Result<Result<Vec<State>, Verification>, RuntimeError> {
    let mut verifier = Verifier::new(instance);
    let words = Vec::from_iter((!moves.trim().is_empty()).then(|| moves.to_owned()));
    let readings = verifier.read(&instance.starts, &words)?;
    Ok(readings.map(|it| verifier.states(&it)))
}

/// People copy labels with and without the spaces after commas.
fn is_same_label(a: &str, b: &str) -> bool {
    let visible = |ch: &char| !ch.is_whitespace();
    a.chars().filter(visible).eq(b.chars().filter(visible))
}

/// One way to read the labels so far.
struct LabelReading {
    state: State,
    cost: u64,
    /// The reading before the last move, and that move.
    parent: Option<(usize, Action)>,
}

struct Verifier<'a> {
    instance: &'a Instance,
    interpreter: Interpreter<'a>,
    readings: Vec<LabelReading>,
}

impl<'a> Verifier<'a> {
    fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            interpreter: Interpreter::new(instance),
            readings: Vec::new(),
        }
    }

    /// The readings of all the words, or else why there is none.
    fn read(&mut self, starts: &[State], words: &[String]) -> Result<Followed, RuntimeError> {
        let (mut current, mut broken) = (Vec::new(), None);
        for start in starts {
            let path = || ActionPath::new(start.clone());
            match self.interpreter.broken_constraint(start) {
                Ok(None) => current.push(self.add(start.clone(), 0, None)),
                Ok(Some(rejection)) => broken = broken.or(Some((path(), rejection))),
                Err(fault) => {
                    return Err(RuntimeError::of_fault(&fault, self.instance, path(), None));
                }
            }
        }
        if let Some((path, rejection)) = broken.filter(|_| current.is_empty()) {
            let ending = SequenceEnd::BrokenStart(rejection);
            return Ok(Err(Verification { path, ending }));
        }
        // Among other words, `13` is more likely a mistaken move than two.
        let boundary = match words.len() {
            1 => Boundary::Anywhere,
            _ => Boundary::NotInNumber,
        };
        for word in words {
            current = match self.follow(&current, word, starts.len())? {
                next if !next.is_empty() => next,
                _ => match self.follow_several(&current, word, boundary, starts.len())? {
                    Ok(next) => next,
                    refusal => return Ok(refusal),
                },
            };
        }
        Ok(Ok(current))
    }

    /// For a word that is no legal label. It is taken for one that is mistaken, unless it splits
    /// into legal ones, or begins with at least two labels.
    fn follow_several(
        &mut self,
        current: &[usize],
        word: &str,
        boundary: Boundary,
        starts: usize,
    ) -> Result<Followed, RuntimeError> {
        let as_one = self.refuse(current, word);
        if matches!(&as_one, Ok(it) if matches!(it.ending, SequenceEnd::Illegal { .. })) {
            return as_one.map(Err);
        }
        let Spelled { labels, rest } =
            split(word, &self.states(current), boundary, &mut self.interpreter)?;
        let mut next = current.to_vec();
        for label in &labels {
            next = self.follow(&next, label, starts)?;
        }
        if rest.is_empty() && !labels.is_empty() {
            return Ok(Ok(next));
        }
        let ends = rest.char_indices().map(|(at, ch)| at + ch.len_utf8());
        for label in ends.take(LONGEST_GUESS).map(|end| &rest[..end]) {
            let refusal = self.refuse(&next, label)?;
            let is_spaced = rest[label.len()..].starts_with(is_separator);
            if matches!(refusal.ending, SequenceEnd::Illegal { .. })
                && (!labels.is_empty() || is_spaced || label.chars().count() == 1)
            {
                return Ok(Err(refusal));
            }
        }
        let is_spaced = word[..word.len() - rest.len()].ends_with(is_separator);
        match labels.len() + usize::from(is_spaced) {
            0 | 1 => as_one.map(Err),
            _ => self
                .refuse(&next, rest.split_whitespace().next().unwrap_or(rest))
                .map(Err),
        }
    }

    fn states(&self, readings: &[usize]) -> Vec<State> {
        readings
            .iter()
            .map(|&it| self.readings[it].state.clone())
            .collect()
    }

    fn add(&mut self, state: State, cost: u64, parent: Option<(usize, Action)>) -> usize {
        self.readings.push(LabelReading {
            state,
            cost,
            parent,
        });
        self.readings.len() - 1
    }

    /// The readings after one more label: for each state that it can lead to, the cheapest.
    fn follow(
        &mut self,
        current: &[usize],
        wanted: &str,
        starts: usize,
    ) -> Result<Vec<usize>, Diagnostic> {
        let (mut next, mut by_state) = (Vec::new(), FxHashMap::<State, usize>::default());
        for &from in current {
            let mut legal = self.legal_moves(from);
            let is_exact = legal.iter().any(|(label, ..)| label == wanted);
            legal
                .retain(|(label, ..)| label == wanted || !is_exact && is_same_label(label, wanted));
            for (_, action, Successor { state, cost }) in legal {
                let cost = self.readings[from].cost.saturating_add(cost);
                let reading = self.add(state.clone(), cost, Some((from, action)));
                match by_state.entry(state) {
                    Entry::Vacant(entry) => {
                        entry.insert(next.len());
                        next.push(reading);
                    }
                    Entry::Occupied(at) if cost < self.readings[next[*at.get()]].cost => {
                        next[*at.get()] = reading
                    }
                    Entry::Occupied(_) => drop(self.readings.pop()),
                }
            }
        }
        if next.len() > MOST_READINGS + starts {
            let message = format!(
                "so many moves share a label that these can be read in more than {MOST_READINGS} ways"
            );
            return Err(Diagnostic::error(codes::SAME_LABEL, message)
                .with_help("`wend check` shows two of them"));
        }
        Ok(next)
    }

    fn legal_moves(&mut self, reading: usize) -> Vec<(String, Action, Successor)> {
        LegalMoves::labelled(&self.readings[reading].state, &mut self.interpreter)
    }

    /// Says why a label leads nowhere, in the first reading where it names a move at all.
    fn refuse(&mut self, current: &[usize], wanted: &str) -> Result<Verification, RuntimeError> {
        let label = wanted.to_owned();
        for &reading in current {
            if let Some(rejection) = self.rejection(reading, wanted)? {
                let (path, ending) = (
                    self.path_to(reading),
                    SequenceEnd::Illegal { label, rejection },
                );
                return Ok(Verification { path, ending });
            }
        }
        let legal = self
            .legal_moves(current[0])
            .into_iter()
            .map(|(label, ..)| label)
            .collect();
        let (path, ending) = (
            self.path_to(current[0]),
            SequenceEnd::Unknown { label, legal },
        );
        Ok(Verification { path, ending })
    }

    /// An error counts if it is in the move that is named, or may be hiding that move.
    fn rejection(
        &mut self,
        reading: usize,
        wanted: &str,
    ) -> Result<Option<Rejection>, RuntimeError> {
        let (state, mut describer) = (
            &self.readings[reading].state,
            Interpreter::new(self.instance),
        );
        // Without its `require` lines a move may run for ever.
        let fuse = fuse(GUESSING_BUDGET);
        let mut guesser = Interpreter::new(self.instance).with_interrupt(&fuse);
        let mut hiding = None;
        let named = self.interpreter.attempts(state, |attempt| {
            let (action, outcome) = Action::of(attempt);
            let Action {
                move_index,
                arguments,
            } = &action;
            if let Outcome::Failed(fault) = outcome {
                let is_named =
                    is_same_label(&describer.default_label(*move_index, arguments), wanted);
                if is_named || hiding.is_none() {
                    hiding = Some((fault, action));
                }
                return if is_named {
                    ControlFlow::Break(None)
                } else {
                    ControlFlow::Continue(())
                };
            }
            let described = describer.describe(state, *move_index, arguments);
            let Outcome::Illegal(rejection) = described.outcome else {
                hiding = hiding
                    .take()
                    .or(described.label.err().map(|fault| (fault, action)));
                return ControlFlow::Continue(());
            };
            let is_named =
                |label: Option<String>| label.is_some_and(|it| is_same_label(&it, wanted));
            match is_named(described.label.ok())
                || is_named(guesser.intended_label(state, *move_index, arguments))
            {
                true => ControlFlow::Break(Some(rejection)),
                false => ControlFlow::Continue(()),
            }
        });
        match (named.break_value().flatten(), hiding) {
            (None, Some((fault, action))) => Err(self.failed(&fault, reading, Some(action))),
            (rejection, _) => Ok(rejection),
        }
    }

    /// The best of the readings that solve, or else the first.
    fn conclude(&mut self, current: &[usize]) -> Result<Verification, RuntimeError> {
        let mut solving = Vec::new();
        for &reading in current {
            let LabelReading { state, cost, .. } = &self.readings[reading];
            match self.interpreter.judge(state) {
                Ok(score) => solving.extend(score.map(|score| (score, *cost, reading))),
                Err(fault) => return Err(self.failed(&fault, reading, None)),
            }
        }
        let (reading, ending) = match solving.into_iter().min() {
            Some((score, _, reading)) => (reading, SequenceEnd::Solved(score)),
            None => (
                current[0],
                SequenceEnd::Unfinished(unmet(self.instance, &self.readings[current[0]].state)),
            ),
        };
        let path = self.path_to(reading);
        Ok(Verification { path, ending })
    }

    fn failed(&self, fault: &Fault, reading: usize, attempt: Option<Action>) -> RuntimeError {
        RuntimeError::of_fault(fault, self.instance, self.path_to(reading), attempt)
    }

    fn path_to(&self, reading: usize) -> ActionPath {
        let (last, mut moves) = (&self.readings[reading], Vec::new());
        let mut first = last;
        while let Some((parent, action)) = &first.parent {
            moves.push(action.clone());
            first = &self.readings[*parent];
        }
        moves.reverse();
        ActionPath {
            start: first.state.clone(),
            moves,
            end: last.state.clone(),
            cost: last.cost,
        }
    }
}
