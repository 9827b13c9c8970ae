//! Grades every level of a family, a wave of them at a time.
//!
//! The size of a wave depends only on the states met so far, so a limit on states strikes at the
//! same level with any number of threads.

use std::ops::ControlFlow::{Break, Continue};

use super::GeneratorRun;
use super::criteria::Grade;
use super::examiner::Examiner;
use super::family::ItemId;
use super::rules::SharedRules;
use crate::compile::layout::Layout;
use crate::lang::model::Instance;
use crate::solve::Halt;

const FIRST_WAVE: usize = 64;
const LARGEST_WAVE: usize = 1 << 16;
/// Waves grow until one meets about so many states.
const STATES_OF_A_WAVE: u64 = 500_000;
/// How many parts a wave is shared out in.
const JOBS: usize = 64;
/// Fewer levels than this are quicker searched one by one, each only as far as its nearest goal.
const SMALLEST_GROUP: usize = 4;
/// A group is closed once its levels have so many places in all.
const PLACES_OF_A_GROUP: usize = 1 << 26;
pub const STATES_OF_A_GROUP: u64 = 10_000_000;
/// The most levels that are confirmed side by side.
const LARGEST_BLOCK: usize = 256;

/// Levels in a row that differ only in their start.
struct StartGroup {
    first: Instance,
    /// Absent if that has several starts.
    layout: Option<Layout>,
    /// End to end, as are the starts.
    levels: Vec<ItemId>,
    starts: Vec<u64>,
}

/// Some levels, and the places among them of those that qualify or are still to be graded.
#[derive(Default)]
struct Graded {
    levels: Vec<ItemId>,
    qualified: Vec<(usize, i64)>,
    ungraded: Vec<usize>,
}

struct Enumeration<'c, 'a> {
    run: &'c mut GeneratorRun<'a>,
    /// Places in a level.
    width: usize,
    wave_size: usize,
    /// The last, which the next wave may go on with.
    open: Option<StartGroup>,
}

pub fn enumerate(run: &mut GeneratorRun) -> Result<(), Halt> {
    let generator = run.generator;
    let mut enumeration = Enumeration {
        run,
        width: generator.family.own.len(),
        wave_size: FIRST_WAVE,
        open: None,
    };
    let mut wave = Vec::new();
    let mut take = |level: Option<&[ItemId]>| {
        let Some(level) = level else {
            return generator.check();
        };
        if wave.len() >= enumeration.wave_size * enumeration.width {
            enumeration.wave(&wave, false)?;
            enumeration.run.check_in()?;
            wave.clear();
        }
        wave.extend_from_slice(level);
        Ok(())
    };
    match (generator.family).for_each(&mut |level| take(level).map_or_else(Break, Continue)) {
        Break(halt) => Err(halt),
        Continue(()) => enumeration.wave(&wave, true),
    }
}

impl Enumeration<'_, '_> {
    fn wave(&mut self, levels: &[ItemId], is_last: bool) -> Result<(), Halt> {
        let before = self.run.counts.states;
        match self.run.generator.shares_graphs {
            true => self.by_groups(levels, is_last)?,
            false => self.one_by_one(levels)?,
        }
        self.wave_size = match self.run.counts.states - before < self.states_of_a_wave() {
            true => (2 * self.wave_size).min(LARGEST_WAVE),
            false => (self.wave_size / 2).max(FIRST_WAVE),
        };
        Ok(())
    }

    fn states_of_a_wave(&self) -> u64 {
        STATES_OF_A_WAVE.min(self.run.states_left() / 4)
    }

    fn jobs<'l>(&self, levels: &'l [ItemId]) -> Vec<&'l [ItemId]> {
        let each = (levels.len() / self.width).div_ceil(JOBS).max(1);
        levels.chunks(each * self.width).collect()
    }

    fn one_by_one(&mut self, levels: &[ItemId]) -> Result<(), Halt> {
        let (graded, halt) = self
            .run
            .share(self.jobs(levels), |it, job| it.grade_each(job));
        self.admit(&graded).and(halt)
    }

    fn by_groups(&mut self, levels: &[ItemId], is_last: bool) -> Result<(), Halt> {
        let (parts, halt) = self.run.share(self.jobs(levels), |it, job| it.groups(job));
        halt?;
        let (generator, mut closed) = (self.run.generator, Vec::new());
        for next in parts.into_iter().flatten() {
            match &mut self.open {
                Some(open) if open.goes_on_with(&next, &generator.rules) => {
                    open.levels.extend(next.levels);
                    open.starts.extend(next.starts);
                }
                open => closed.extend(open.replace(next)),
            }
        }
        closed.extend(self.open.take_if(|_| is_last));
        let most = STATES_OF_A_GROUP.min(self.run.states_left());
        let (graded, halt) = self
            .run
            .share(closed, |it, group| it.grade_group(group, most));
        self.admit(&graded).and(halt)?;
        let width = self.width;
        let rest = graded.iter().flat_map(|it| {
            it.ungraded
                .iter()
                .flat_map(|at| &it.levels[at * width..][..width])
        });
        let rest = Vec::from_iter(rest.copied());
        for (index, levels) in rest.chunks(FIRST_WAVE * width).enumerate() {
            if index > 0 {
                self.run.check_in()?;
            }
            self.one_by_one(levels)?;
        }
        Ok(())
    }

    /// Confirms the levels that qualify, the best first, for as long as the shortlist wants them.
    fn admit(&mut self, graded: &[Graded]) -> Result<(), Halt> {
        let (width, shortlist) = (self.width, &self.run.shortlist);
        let mut ranked = Vec::new();
        for Graded {
            levels, qualified, ..
        } in graded
        {
            let levels = qualified
                .iter()
                .map(|&(at, score)| (score, &levels[at * width..][..width]));
            let levels = levels.map(|(score, level)| (shortlist.rank(score, level), level));
            ranked.extend(levels.filter(|it| shortlist.wants(it.0)));
        }
        ranked.sort_unstable();
        let (mut rest, mut most) = (&ranked[..], self.run.shortlist.vacancies().max(1));
        while let Some(&(best, _)) = rest.first().filter(|it| self.run.shortlist.wants(it.0)) {
            let block = Vec::from_iter(
                rest.iter()
                    .take(most)
                    .take_while(|it| it.0.score == best.score),
            );
            rest = &rest[block.len()..];
            let (records, halt) = self.run.share(block, |examiner, (rank, level)| {
                let (shortfall, score) = (0, rank.score);
                let record = examiner.record(level, Grade { shortfall, score });
                Ok(examiner.note(record)?.flatten())
            });
            (records.into_iter().flatten())
                .try_for_each(|it| self.run.admit(it))
                .and(halt)?;
            most = (2 * most).min(LARGEST_BLOCK);
            if rest
                .first()
                .is_some_and(|it| self.run.shortlist.wants(it.0))
            {
                self.run.check_in()?;
            }
        }
        Ok(())
    }
}

impl Examiner<'_> {
    fn grade_each(&mut self, levels: &[ItemId]) -> Result<Graded, Halt> {
        let mut qualified = Vec::new();
        for (at, level) in levels.chunks(self.generator.family.own.len()).enumerate() {
            let grade = self.instance(level).and_then(|it| self.grade(&it));
            qualified.extend(
                self.count(grade)?
                    .filter(|it| it.qualifies())
                    .map(|it| (at, it.score)),
            );
        }
        Ok(Graded {
            levels: levels.to_vec(),
            qualified,
            ..Graded::default()
        })
    }

    fn groups(&mut self, levels: &[ItemId]) -> Result<Vec<StartGroup>, Halt> {
        let (generator, mut groups) = (self.generator, Vec::<StartGroup>::new());
        generator.check()?;
        for level in levels.chunks(generator.family.own.len()) {
            let instance = match self.instance(level) {
                Ok(instance) => instance,
                Err(failure) => {
                    self.count(Err(failure))?;
                    continue;
                }
            };
            let joins = |group: &mut StartGroup| group.add_start_of(&instance, &generator.rules);
            if !groups.last_mut().is_some_and(joins) {
                groups.push(StartGroup::of(instance));
            }
            let last = groups.len() - 1;
            groups[last].levels.extend_from_slice(level);
        }
        Ok(groups)
    }

    fn grade_group(&mut self, group: StartGroup, most_states: u64) -> Result<Graded, Halt> {
        let (generator, width) = (self.generator, self.generator.family.own.len());
        let StartGroup {
            first,
            levels,
            starts,
            ..
        } = group;
        let size = levels.len() / width;
        let budget = generator
            .budget
            .saturating_mul(size as u64)
            .min(most_states);
        // Criteria that read the level need each instance again, while the graph is in hand.
        let mut maker = generator
            .criteria_read_level
            .then(|| Self::new(generator))
            .transpose()?;
        let grades = match size < SMALLEST_GROUP {
            true => None,
            false => self.with_grader(&first, Some(&starts), budget, |grader| {
                let nodes = &grader.state_graph.graph.starts;
                let grade = |(&node, level): (&u32, &[ItemId])| {
                    let instance = maker
                        .as_mut()
                        .map(|it| it.instance(level))
                        .transpose()
                        .ok()?;
                    grader.grade(node, instance.as_ref())?.ok()
                };
                Vec::from_iter(nodes.iter().zip(levels.chunks(width)).map(grade))
            })?,
        };
        let mut graded = Graded {
            levels,
            ..Graded::default()
        };
        for at in 0..size {
            match grades.as_ref().and_then(|it| it[at]) {
                Some(grade) => {
                    self.count(Ok(grade))?;
                    graded
                        .qualified
                        .extend(grade.qualifies().then_some((at, grade.score)));
                }
                None => graded.ungraded.push(at),
            }
        }
        Ok(graded)
    }
}

impl StartGroup {
    fn of(first: Instance) -> Self {
        let mut starts = Vec::new();
        let layout = Layout::new(&first).ok().filter(|layout| {
            matches!(&first.starts[..], [start] if layout.pack_if_fitting(start, &mut starts))
        });
        Self {
            first,
            layout,
            levels: Vec::new(),
            starts,
        }
    }

    /// Does nothing unless the instance belongs here.
    fn add_start_of(&mut self, instance: &Instance, rules: &SharedRules) -> bool {
        let (Some(layout), [start]) = (&self.layout, &instance.starts[..]) else {
            return false;
        };
        rules.differ_only_in_start(&self.first, instance)
            && layout.pack_if_fitting(start, &mut self.starts)
    }

    fn goes_on_with(&self, next: &Self, rules: &SharedRules) -> bool {
        let (Some(layout), Some(next_layout)) = (&self.layout, &next.layout) else {
            return false;
        };
        self.levels.len() < PLACES_OF_A_GROUP
            && layout.shapes == next_layout.shapes
            && rules.differ_only_in_start(&self.first, &next.first)
    }
}
