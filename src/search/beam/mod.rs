//! Beam search: layer by layer, keeping only the states that a guide rates best.
//!
//! A wide beam is split into shards by the states' hashes, and each keeps its own best. The width
//! alone decides how many there are, so threads change nothing.

mod candidates;
mod producer;
mod shard;

use web_time::Instant;

use super::guide::Guide;
use super::memory::Budget;
use super::pool::LazyThreadPool;
use super::{Aim, Control, Incumbent, Space, Stop};
use producer::{Cutoffs, GoalReached, Producer};
use shard::{Link, Shard};

/// Threads gain nothing on a shard with fewer states than this.
const LEAST_QUOTA: usize = 256;
const MOST_SHARDS: usize = 32;

#[derive(Clone, Copy)]
pub struct Beam<'a> {
    pub space: &'a dyn Space,
    pub aim: Aim,
    pub guide: &'a dyn Guide,
    /// What each unit of the cost so far adds to a rating.
    pub cost_weight: f32,
    /// Says how close the beam has come, in the same way whatever the guide.
    pub yardstick: &'a dyn Guide,
    pub width: usize,
    /// How many layers may come no closer, besides half of those that did.
    pub patience: usize,
    /// With `Aim::Nearest`, no path may cost more.
    pub most_cost: u64,
    /// Decides between states with equal ratings.
    pub seed: u64,
    /// The beam narrows as it must, to have made so many layers by then.
    pub schedule: Option<(usize, Instant)>,
}

#[derive(Debug)]
pub struct BeamResult {
    pub best: Option<Incumbent>,
    /// By the yardstick.
    pub closest: f32,
    /// The successors that it made.
    pub visited: u64,
    pub peak_bytes: u64,
    /// Whether a wider beam would have kept more.
    pub was_full: bool,
    pub stop: Option<Stop>,
}

impl Beam<'_> {
    /// About the memory that it needs for each unit of its width.
    pub fn bytes_per_state(space: &dyn Space, layers: usize) -> u64 {
        let fixed =
            Shard::bytes_per_state(space.width()) + Producer::bytes_per_state(space.width());
        (fixed + layers * 3 / 2 * size_of::<Link>()) as u64
    }

    pub fn search(&self, control: &Control) -> BeamResult {
        let budget = Budget::new(control.max_memory);
        let mut result = BeamResult {
            best: None,
            closest: f32::INFINITY,
            visited: 0,
            peak_bytes: 0,
            was_full: false,
            stop: None,
        };
        result.stop = self.run(control, &budget, &mut result).err();
        result.peak_bytes = budget.peak();
        result
    }

    fn run(&self, control: &Control, budget: &Budget, result: &mut BeamResult) -> Result<(), Stop> {
        let (space, mut claim) = (self.space, budget.claim());
        claim.resize(
            self.width
                .saturating_mul(Self::bytes_per_state(space, 0) as usize),
        )?;
        let count = (self.width / LEAST_QUOTA).clamp(1, MOST_SHARDS);
        let most_quota = self.width.div_ceil(count);
        let mut shards = Vec::from_iter((0..count).map(|_| Shard::new(most_quota, budget)));
        let mut producers =
            Vec::from_iter((0..count).map(|it| Producer::new(self, control, it, count)));
        let mut pool = LazyThreadPool::new(control.threads.min(count));
        let (mut yardstick, mut ratings) = (self.yardstick.rater(), Vec::new());
        let mut bounds = Cutoffs {
            quota: most_quota,
            most_cost: self.most_cost,
        };
        let mut last_progress = 0;
        producers[0].offer_starts(&shards, bounds)?;
        for layer in 0.. {
            let began = Instant::now();
            let goal = producers.iter().filter_map(|it| it.goal).min();
            let is_better = |goal: &GoalReached| {
                (result.best.as_ref())
                    .is_none_or(|it| (goal.score, goal.cost) < (it.score, it.cost))
            };
            if let Some(goal) = goal.filter(is_better) {
                (result.best, last_progress) = (Some(retrace(goal, layer, &shards)), layer);
                match (self.aim, goal.cost.checked_sub(1)) {
                    (Aim::Best, _) => {}
                    (Aim::Nearest, Some(less)) if space.has_costs() => bounds.most_cost = less,
                    (Aim::Nearest, _) => break,
                }
            }
            let outboxes = Vec::from_iter(producers.iter().map(|it| &it.outbox));
            pool.try_for_each(shards.iter_mut().enumerate(), |(index, shard)| {
                shard.admit(&outboxes, index, bounds.quota, space.width())
            })?;
            result.was_full |= shards.iter().any(|it| it.len() == bounds.quota);
            let Some((_, leader)) = shards
                .iter()
                .filter_map(|it| it.leader(space.width()))
                .min()
            else {
                break;
            };
            yardstick.rate(leader, space.width(), &mut ratings)?;
            if ratings[0] < result.closest {
                (result.closest, last_progress) = (ratings[0], layer);
            }
            let is_stalled = layer - last_progress > self.patience + last_progress / 2;
            if is_stalled || !control.allows_moves(layer as u64 + 1) {
                break;
            }
            let expanded = pool.try_for_each(&mut producers, |it| it.expand(&shards, bounds));
            result.visited = producers.iter().map(|it| it.visited).sum();
            expanded.and(control.report(result.visited, layer as u64))?;
            if let Some((layers, end)) = self.schedule {
                let share = end.saturating_duration_since(began).as_secs_f64()
                    / layers.saturating_sub(layer).max(1) as f64;
                let held: usize = shards.iter().map(Shard::len).sum();
                let affordable = held as f64 * share / began.elapsed().as_secs_f64() / count as f64;
                // One slow layer is no reason to lose most of the beam.
                bounds.quota =
                    (affordable as usize).clamp(bounds.quota - bounds.quota / 8, most_quota);
            }
        }
        Ok(())
    }
}

/// The goal was offered to this layer.
fn retrace(goal: GoalReached, layer: usize, shards: &[Shard]) -> Incumbent {
    let (mut choices, mut link) = (vec![goal.link.choice], goal.link);
    for earlier in (0..layer).rev() {
        let parent = link.parent as usize;
        link = shards[parent % shards.len()].link(earlier, parent / shards.len());
        choices.push(link.choice);
    }
    choices.reverse();
    Incumbent {
        choices,
        cost: goal.cost,
        score: goal.score,
    }
}
