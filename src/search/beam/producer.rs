//! Expands the states of one shard, and offers their best successors to all.

use super::Beam;
use super::candidates::{Candidate, Outbox, Selector};
use super::shard::{Link, Shard};
use crate::search::batch::{Expander, STARTS_PER_BATCH, gather, keys_of, nth};
use crate::search::guide::{FAR, Rater};
use crate::search::store::hash_of;
use crate::search::{Control, Judgement, Stop, Verdict};

/// How many times its own quota a producer offers. Others may offer the same states.
const SURPLUS: usize = 3;

#[derive(Clone, Copy)]
pub struct Cutoffs {
    /// The states that each shard keeps.
    pub quota: usize,
    pub most_cost: u64,
}

/// The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GoalReached {
    pub score: i64,
    pub cost: u64,
    pub link: Link,
}

#[repr(align(128))]
pub struct Producer<'a> {
    beam: &'a Beam<'a>,
    control: &'a Control,
    index: usize,
    pub outbox: Outbox,
    /// The best among the latest successors.
    pub goal: Option<GoalReached>,
    pub visited: u64,
    offered: Vec<Candidate>,
    /// No candidate with a greater order has a chance.
    threshold: u64,
    expander: Expander<'a>,
    rater: Box<dyn Rater + 'a>,
    selector: Selector,
    /// The successors in hand that are worth rating, with their states.
    batch: Vec<Candidate>,
    states: Vec<u64>,
    places: Vec<u32>,
    ratings: Vec<f32>,
    findings: Vec<Judgement>,
    buffer: Vec<u64>,
}

impl<'a> Producer<'a> {
    pub fn bytes_per_state(width: usize) -> usize {
        3 * SURPLUS * (8 * width + size_of::<Candidate>()) + 4 * SURPLUS * size_of::<u32>()
    }

    pub fn new(beam: &'a Beam, control: &'a Control, index: usize, shards: usize) -> Self {
        Self {
            beam,
            control,
            index,
            outbox: Outbox {
                states: Vec::new(),
                addressed: vec![Vec::new(); shards],
            },
            goal: None,
            visited: 0,
            offered: Vec::new(),
            threshold: u64::MAX,
            expander: Expander::new(beam.space, &control.tuning),
            rater: beam.guide.rater(),
            selector: Selector::default(),
            batch: Vec::new(),
            states: Vec::new(),
            places: Vec::new(),
            ratings: Vec::new(),
            findings: Vec::new(),
            buffer: Vec::new(),
        }
    }

    pub fn offer_starts(&mut self, shards: &[Shard], bounds: Cutoffs) -> Result<(), Stop> {
        let (width, mut choices) = (self.beam.space.width(), 0..);
        for starts in self.beam.space.starts().chunks(STARTS_PER_BATCH * width) {
            self.control.check()?;
            starts.clone_into(&mut self.states);
            self.batch.clear();
            self.batch.extend(
                starts
                    .chunks(width)
                    .zip(&mut choices)
                    .map(|(state, choice)| Candidate {
                        order: 0,
                        hash: hash_of(state, self.beam.seed),
                        cost: 0,
                        link: Link { parent: 0, choice },
                        place: 0,
                        origin: 0,
                    }),
            );
            self.offer_batch(shards, bounds)?;
        }
        self.address();
        Ok(())
    }

    pub fn expand(&mut self, shards: &[Shard], bounds: Cutoffs) -> Result<(), Stop> {
        let (shard, width) = (&shards[self.index], self.beam.space.width());
        (self.goal, self.threshold) = (None, u64::MAX);
        self.outbox.states.clear();
        let mut done = 0;
        while done < shard.len() {
            self.control.check()?;
            let end = shard.len().min(done + self.expander.batch_len());
            self.expander
                .expand(&shard.states[done * width..end * width])?;
            self.take_successors(shards, done, bounds.most_cost);
            self.offer_batch(shards, bounds)?;
            done = end;
        }
        self.address();
        Ok(())
    }

    /// Makes the batch. The parents are those of its shard from `first` on.
    fn take_successors(&mut self, shards: &[Shard], first: usize, most_cost: u64) {
        let Beam { space, seed, .. } = *self.beam;
        let (width, has_costs) = (space.width(), space.has_costs());
        let (shard, successors) = (&shards[self.index], &self.expander.successors);
        self.batch.clear();
        self.places.clear();
        self.visited += (successors.states.len() / width) as u64;
        for (index, at) in (0..successors.ends.len()).zip(first..) {
            let origin = hash_of(nth(&shard.states, width, at), seed) as u32;
            let (kept, parent) = (&shard.kept[at], (at * shards.len() + self.index) as u32);
            for (choice, place) in (0..).zip(successors.of(index)) {
                let hash = hash_of(nth(&successors.states, width, place), seed);
                let cost = kept.cost + successors.cost(place, has_costs);
                if hash as u32 != kept.origin && cost <= most_cost {
                    self.places.push(place as u32);
                    self.batch.push(Candidate {
                        order: 0,
                        hash,
                        cost,
                        link: Link { parent, choice },
                        place: 0,
                        origin,
                    });
                }
            }
        }
        self.states.clear();
        gather(&successors.states, width, &self.places, &mut self.states);
    }

    fn offer_batch(&mut self, shards: &[Shard], bounds: Cutoffs) -> Result<(), Stop> {
        let Beam {
            space,
            seed,
            cost_weight,
            ..
        } = *self.beam;
        let (width, worker) = (space.width(), &mut *self.expander.worker);
        if self.batch.is_empty() {
            return Ok(());
        }
        worker.judge(&self.states, &mut self.findings)?;
        for finding in &self.findings {
            if let Verdict::Goal { score } = finding.verdict {
                let Candidate { cost, link, .. } = self.batch[finding.index as usize];
                self.goal = self
                    .goal
                    .into_iter()
                    .chain([GoalReached { score, cost, link }])
                    .min();
            }
        }
        self.rater.rate(&self.states, width, &mut self.ratings)?;
        let first = self.offered.len();
        self.places.clear();
        for (place, (candidate, &rating)) in (0..).zip(self.batch.iter().zip(&self.ratings)) {
            let order = Candidate::order_of(rating.min(FAR) + cost_weight * candidate.cost as f32);
            if order <= self.threshold {
                let at = self.offered.len() as u32;
                self.places.push(place);
                self.offered.push(Candidate {
                    order,
                    place: at,
                    ..*candidate
                });
            }
        }
        gather(&self.states, width, &self.places, &mut self.outbox.states);
        let states = &self.outbox.states[first * width..];
        let keys = keys_of(space, worker, states, &mut self.buffer);
        for (candidate, key) in self.offered[first..].iter_mut().zip(keys.chunks(width)) {
            if space.has_keys() {
                candidate.hash = hash_of(key, seed);
            }
            candidate.order |= candidate.hash >> 16 & u64::from(u32::MAX);
        }
        if self.offered.len() >= 2 * SURPLUS * bounds.quota {
            self.thin_out(shards, SURPLUS * bounds.quota);
        }
        Ok(())
    }

    fn thin_out(&mut self, shards: &[Shard], most: usize) {
        let width = self.beam.space.width();
        let is_new = |it: &Candidate| shards[it.shard(shards.len())].is_new(it);
        self.selector.select(&mut self.offered, most, is_new);
        if let Some(worst) = self.offered.get(most - 1) {
            self.threshold = worst.order;
        }
        self.places.clear();
        for (place, candidate) in (0..).zip(&mut self.offered) {
            self.places
                .push(std::mem::replace(&mut candidate.place, place));
        }
        self.buffer.clear();
        gather(&self.outbox.states, width, &self.places, &mut self.buffer);
        self.outbox.states.clone_from(&self.buffer);
    }

    fn address(&mut self) {
        let addressed = &mut self.outbox.addressed;
        addressed.iter_mut().for_each(Vec::clear);
        let shards = addressed.len();
        for candidate in self.offered.drain(..) {
            addressed[candidate.shard(shards)].push(candidate);
        }
    }
}
