//! Asks native code about the states that the interpreter walked, and compares the answers.

use std::iter::zip;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::lang::eval::Interpreter;
use crate::lang::model::{Instance, State};
use crate::search::{Space, Worker};
use crate::solve::engine::Engine;
use crate::tests::walk::{Answer, Walk, ask};

/// The walk ends at whichever of these comes first.
const MOST_VISITS: usize = 150;
const MOST_ROUNDS: u64 = 30_000;
const MOST_POLLS: u32 = 8;

/// A walk on the interpreter.
pub struct Reference {
    states: Vec<State>,
    /// For each state, the first that has its key.
    classes: Vec<usize>,
    pub visits: Vec<(usize, Answer<usize>)>,
}

impl Reference {
    pub fn walk(instance: &Instance, starts: &[State]) -> Result<Self, String> {
        let polls = AtomicU32::new(0);
        let interrupt = || polls.fetch_add(1, Relaxed) >= MOST_POLLS;
        let engine = Engine::interpreted(instance, starts, &interrupt)
            .map_err(|mistake| mistake.message.clone())?
            .with_allowance(MOST_ROUNDS);
        let (mut rng, mut keys) = (fastrand::Rng::with_seed(0), Vec::new());
        let Walk { met, visits, .. } = Walk::of(&engine, true, |open, walk| {
            // Mostly a recent state, to get further from the start than breadth would.
            let oldest = open
                .len()
                .saturating_sub(if rng.u8(..4) == 0 { usize::MAX } else { 12 });
            (open.swap_remove_back(rng.usize(oldest..open.len())))
                .filter(|_| walk.visits.len() < MOST_VISITS)
        });
        engine.worker().keys(&met, &mut keys);
        Ok(Self {
            states: met
                .chunks(engine.width())
                .map(|it| engine.decode(it))
                .collect(),
            classes: classes(keys.chunks(engine.width())),
            visits,
        })
    }
}

/// For each item, the place of the first that equals it.
fn classes<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    (items
        .enumerate()
        .map(|(place, item)| *firsts.entry(item).or_insert(place)))
    .collect()
}

pub struct Comparison<'a> {
    instance: &'a Instance,
    reference: &'a Reference,
    native: &'a Engine<'a>,
    /// The reference's states that native code has given so far, as it packed them.
    packed: Vec<u64>,
}

impl<'a> Comparison<'a> {
    /// Gives the first difference.
    pub fn run(
        instance: &'a Instance,
        reference: &'a Reference,
        native: &'a Engine<'a>,
    ) -> Result<(), String> {
        let mut this = Self {
            instance,
            reference,
            native,
            packed: Vec::new(),
        };
        let mut starts = native.starts().chunks(native.width()).enumerate();
        if !starts.all(|(place, words)| this.is_state(place, words)) {
            return Err("the starts differ".into());
        }
        let mut worker = native.worker();
        for visit in reference.visits.chunks(1) {
            this.compare_batch(&mut *worker, visit)?;
        }
        // All at once too, so that buffers grow and the interpreter steps in within a batch.
        this.compare_batch(&mut *native.worker(), &reference.visits)?;
        this.compare_keys_and_ranks(&mut *worker)
    }

    fn words_of(&self, place: usize) -> Option<&[u64]> {
        self.packed.chunks(self.native.width()).nth(place)
    }

    /// Once a state has been packed in one way, no other will do.
    fn is_state(&mut self, place: usize, words: &[u64]) -> bool {
        if let Some(known) = self.words_of(place) {
            return known == words;
        }
        self.packed.extend(words);
        self.native.decode(words) == self.reference.states[place]
    }

    fn compare_batch(
        &mut self,
        worker: &mut dyn Worker,
        visits: &[(usize, Answer<usize>)],
    ) -> Result<(), String> {
        let words = visits.iter().map(|(place, _)| self.words_of(*place));
        let batch: Vec<u64> = words.flatten().flatten().copied().collect();
        let answers = ask(self.native, worker, &batch).map_err(|_| {
            let state = self.show(&self.reference.states[visits[0].0]);
            format!(
                "native code gave up: {:?}\nin {state}",
                self.native.abandonment()
            )
        })?;
        assert_eq!(answers.len(), visits.len());
        for ((place, wanted), found) in zip(visits, answers) {
            let mut successors = zip(&wanted.successors, &found.successors);
            if wanted.outline() != found.outline()
                || !successors.all(|(place, words)| self.is_state(*place, words))
            {
                let states = &self.reference.states;
                return Err(format!(
                    "the answers differ, or the packings of one state\nin {}\ninterpreter: {}\nnative code: {}",
                    self.show(&states[*place]),
                    describe(&wanted.map(|&place| self.show(&states[place]))),
                    describe(&found.map(|words| self.show(&self.native.decode(words)))),
                ));
            }
        }
        Ok(())
    }

    fn compare_keys_and_ranks(&self, worker: &mut dyn Worker) -> Result<(), String> {
        let (mut keys, mut ranks) = (Vec::new(), Vec::new());
        worker.keys(&self.packed, &mut keys);
        assert!(
            self.native.has_keys() || keys == self.packed,
            "states are their own keys"
        );
        self.compare_classes("keys", &classes(keys.chunks(self.native.width())))?;

        let Some(count) = self.native.rank_count() else {
            return Ok(());
        };
        worker.ranks(&keys, &mut ranks);
        match zip(&self.reference.states, &ranks).find(|(_, rank)| **rank >= count) {
            Some((state, rank)) => Err(format!(
                "a rank is too large\n{} has {rank} of {count}",
                self.show(state)
            )),
            None => self.compare_classes("ranks", &classes(ranks.iter())),
        }
    }

    fn compare_classes(&self, what: &str, found: &[usize]) -> Result<(), String> {
        let Reference {
            states,
            classes: wanted,
            ..
        } = self.reference;
        assert_eq!(found.len(), wanted.len(), "{what} for every state");
        let Some(place) = (0..found.len()).find(|&place| found[place] != wanted[place]) else {
            return Ok(());
        };
        let [state, wanted, found] =
            [place, wanted[place], found[place]].map(|it| self.show(&states[it]));
        Err(format!(
            "the {what} differ\n{state} counts as\ninterpreter: {wanted}\nnative code: {found}"
        ))
    }

    fn show(&self, state: &State) -> String {
        let shown = Interpreter::new(self.instance).show(state);
        shown.unwrap_or_else(|_| format!("{state:?}"))
    }
}

fn describe(answer: &Answer<String>) -> String {
    let Answer {
        successors,
        costs,
        failure,
        verdict,
    } = answer;
    let successors = successors.join("\n  ");
    format!("verdict {verdict:?}, failure {failure:?}, costs {costs:?}\n  {successors}")
}
