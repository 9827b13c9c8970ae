//! A portfolio of searches for ever better solutions. The one that found the best gets most of the
//! work, which is counted in states.

use std::sync::Arc;

use web_time::Instant;

use super::beams::Beams;
use super::searchers::{Context, Pushing, Searcher, Shortening, Staging, ends_all};
use crate::compile::layout::Packing;
use crate::search::{Aim, Control, Incumbent, Shortcut, Shortcuts, Space, Stats, Stop, StoreKind};
use crate::solve::engine::{Effort, Engine, TaskAnalysis};

/// The favourite has this many times the work of another.
const FAVOUR: u64 = 8;
/// In states: until then the rules get only a glance, and the guides are the quick ones.
const BEFORE_STUDY: u64 = 300_000;

pub struct Improver {
    aim: Aim,
    shortcuts: Shortcuts,
    pub best: Option<Incumbent>,
    /// No solution costs less.
    pub lower_bound: u64,
    pub visited: u64,
    /// What had been visited when the best was found.
    visited_then: u64,
    peak_bytes: u64,
    began: Instant,
    team: Option<Team>,
}

/// The searchers, which hold states as one packing has them.
struct Team {
    packing: Packing,
    beams: Beams,
    /// The first only shortens what others find.
    others: Vec<Box<dyn Searcher>>,
    /// For the beams and then for each of the others.
    spent: Vec<u64>,
    favourite: usize,
    has_rules: bool,
    has_studied: bool,
}

const BEAMS: usize = 0;
const SHORTENING: usize = 1;

impl Improver {
    pub fn new(aim: Aim, shortcuts: Shortcuts) -> Self {
        Self {
            aim,
            shortcuts,
            best: None,
            lower_bound: 0,
            visited: 0,
            visited_then: 0,
            peak_bytes: 0,
            began: Instant::now(),
            team: None,
        }
    }

    pub fn is_optimal(&self) -> bool {
        self.aim == Aim::Nearest
            && self
                .best
                .as_ref()
                .is_some_and(|it| it.cost <= self.lower_bound)
    }

    /// What an exact search deserves now: little while solutions improve, and most once they stop.
    pub fn states_for_proving(&self) -> u64 {
        let expanded = self.visited / self.team.as_ref().map_or(1, |it| it.beams.branching());
        match self.best {
            None => expanded / 4,
            Some(_) if self.visited / 8 > self.visited_then => 2 * expanded,
            Some(_) => expanded / 16,
        }
    }

    pub fn stats(&self, control: &Control) -> Stats {
        Stats {
            store: StoreKind::Hash,
            visited: self.visited,
            peak_bytes: self.peak_bytes,
            threads: control.threads,
        }
    }

    /// For `--stats`.
    pub fn notes(&self) -> Vec<String> {
        let others = self
            .team
            .iter()
            .flat_map(|it| it.others.iter().map(|it| it.note()));
        self.team
            .iter()
            .map(|it| it.beams.note())
            .chain(others)
            .flatten()
            .collect()
    }

    /// Works until `visited` passes `turn`, and tries not to pass `end`. If it `may_hurry`, the
    /// clock decides how much it does at once.
    pub fn advance(
        &mut self,
        engine: &Engine,
        control: &Control,
        turn: u64,
        end: u64,
        may_hurry: bool,
        on_better: &dyn Fn(&Incumbent),
    ) -> Result<(), Stop> {
        if engine.starts().is_empty() {
            return Err(Stop::States);
        }
        self.best.iter().for_each(on_better);
        self.team
            .take_if(|it| it.packing != engine.layout().packing);
        while self.visited < turn.min(end) && !self.is_optimal() {
            control.check()?;
            let _ = control.report(self.visited, self.lower_bound);
            let control = &Control {
                max_states: Some(end - self.visited),
                max_memory: control.max_memory.map(|it| it / 2),
                progress: Arc::default(),
                ..control.clone()
            };
            let team = self.team.get_or_insert_with(|| Team::new(engine));
            if !team.has_studied && (self.visited == 0 || self.visited >= BEFORE_STUDY.min(end / 4))
            {
                team.has_studied = self.visited > 0;
                let bound = team.derive(engine, self.shortcuts, control);
                self.lower_bound = self.lower_bound.max(bound);
            }
            let context = Context {
                engine,
                control,
                aim: self.aim,
                best: self.best.as_ref(),
                clock: (control
                    .deadline
                    .filter(|_| may_hurry && team.favourite == BEAMS))
                .map(|it| self.began..it),
            };
            let member = team.next(&context).ok_or(Stop::Memory)?;
            let searcher = team.member(member);
            let (step, slowness) = (searcher.step(&context), searcher.slowness());
            team.spent[member] += step.visited.max(1) * slowness;
            self.visited += step.visited.max(1);
            self.peak_bytes = self.peak_bytes.max(step.peak_bytes);
            let is_better = |found: &Incumbent| {
                control
                    .max_moves
                    .is_none_or(|most| found.moves() as u64 <= most)
                    && self
                        .best
                        .as_ref()
                        .is_none_or(|it| found.standing() < it.standing())
            };
            if let Some(found) = step.found.filter(is_better) {
                on_better(self.best.insert(found));
                self.visited_then = self.visited;
                if member != SHORTENING {
                    team.favourite = member;
                }
            }
            if let Some(stop) = step.stop.filter(ends_all) {
                return Err(stop);
            }
        }
        Ok(())
    }
}

impl Team {
    fn new(engine: &Engine) -> Self {
        let mut beams = Beams::new(engine);
        beams.add(engine.plain_guides(), engine);
        Self {
            packing: engine.layout().packing.clone(),
            beams,
            others: vec![Box::new(Shortening::default())],
            spent: vec![0; 2],
            favourite: BEAMS,
            has_rules: false,
            has_studied: false,
        }
    }

    /// Takes in what the ground rules offer, and gives the lower bound that they prove.
    fn derive(&mut self, engine: &Engine, shortcuts: Shortcuts, control: &Control) -> u64 {
        let task = match self.has_studied {
            true => engine.task(Effort::Study),
            false => engine.task(Effort::Glance).filter(|it| !it.was_hurried()),
        };
        let Some(task) = task else {
            return 0;
        };
        let mut guides = Vec::new();
        if !std::mem::replace(&mut self.has_rules, true) {
            guides = task.quick_guides(control);
            self.enlist(&task, control);
        }
        // A search that knows the puzzle's structure has no use for more guides.
        if self.has_studied && self.others.len() == SHORTENING {
            guides.extend(task.slow_guides(control));
        }
        self.beams.add(guides, engine);
        if !task.is_complete() {
            return 0;
        }
        self.beams.dead = task
            .dead_places()
            .filter(|_| shortcuts.contains(Shortcut::DeadStates));
        task.quick_bound(shortcuts)
    }

    fn enlist(&mut self, task: &TaskAnalysis, control: &Control) {
        let specialist = (Pushing::new(task, control).map(|it| Box::new(it) as Box<dyn Searcher>))
            .or_else(|| Some(Box::new(Staging::new(task, control)?)));
        if let Some(specialist) = specialist {
            self.others.push(specialist);
            self.spent.push(0);
            self.favourite = self.others.len();
        }
    }

    fn member(&mut self, member: usize) -> &mut dyn Searcher {
        match member.checked_sub(1) {
            Some(other) => &mut *self.others[other],
            None => &mut self.beams,
        }
    }

    /// The one that is furthest behind its share.
    fn next(&mut self, context: &Context) -> Option<usize> {
        let ready =
            Vec::from_iter((0..self.spent.len()).filter(|&it| self.member(it).has_work(context)));
        // What a favourite leaves when it has done is worth shortening.
        let favourite = if ready.contains(&self.favourite) {
            self.favourite
        } else {
            SHORTENING
        };
        let share = |member: usize| if member == favourite { FAVOUR } else { 1 };
        ready
            .into_iter()
            .min_by_key(|&it| (self.spent[it] / share(it), it != favourite))
    }
}
