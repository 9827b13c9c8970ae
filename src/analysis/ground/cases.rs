//! Divides the states among cases, until in each a move is a ground rule.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::changes::NoValue;
use super::conditions::Condition;
use super::partial::{Partial, SlotFunction};
use super::scope::Scope;
use super::{Change, Ground, Rule, Slots};
use crate::compile::lower::graph::{Interval, NodeId};
use crate::compile::lower::{Effect, Risk, Rules, Step};
use crate::lang::eval::Interrupt;

/// After this many conditions have proved too tangled, no more are divided.
const MOST_SETBACKS: u32 = 4;
const MOST_RULES: usize = 1 << 16;
const REGIONS_PER_POLL: u64 = 1024;

/// What is worth dividing a region for.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum SplitAim {
    Nothing,
    Changes,
    Conditions,
}

struct RegionSplitter<'a> {
    scope: Scope<'a>,
    risks: &'a FxHashMap<NodeId, Risk>,
    rules: Vec<Rule>,
    /// How many cases one rule's conditions may be divided into.
    most_cases: usize,
    most_rules: usize,
    setbacks: u32,
    regions: u64,
    interrupt: Interrupt<'a>,
}

pub fn split(
    rules: &Rules,
    slots: &Slots,
    effort: u64,
    most_cases: usize,
    interrupt: Interrupt,
) -> Option<Ground> {
    let mut splitter = RegionSplitter {
        scope: Scope::new(&rules.graph, slots, effort),
        risks: &rules.origins.risks,
        rules: Vec::new(),
        most_cases,
        most_rules: MOST_RULES,
        setbacks: 0,
        regions: 0,
        interrupt,
    };
    let mut ground = Ground::default();
    splitter.walk(&rules.steps, Vec::new(), &mut ground)?;
    ground.rules = splitter.rules;
    Some(ground)
}

impl RegionSplitter<'_> {
    fn walk(
        &mut self,
        steps: &[Step],
        mut path: Vec<Condition>,
        ground: &mut Ground,
    ) -> Option<()> {
        for step in steps {
            match step {
                Step::Need(node) => path.push(Condition::new(*node, 1)),
                Step::Bail(node) => {
                    let (first, bails) = (self.rules.len(), Condition::new(*node, 1));
                    self.divide(&[&path[..], &[bails]].concat(), None, SplitAim::Changes)?;
                    let (cases, risk) = (self.rules.drain(first..), self.risks[node]);
                    ground.escapes.extend(cases.map(|it| (it.region, risk)));
                    path.push(Condition {
                        is_assumed: true,
                        ..Condition::new(*node, 0)
                    });
                }
                Step::Block(body) => self.walk(body, path.clone(), ground)?,
                Step::Repeat {
                    counter,
                    count,
                    body,
                    ..
                } => {
                    // The body's own guard rules out the rounds that the loop would skip.
                    for round in self.scope.graph.range(*counter).values() {
                        self.scope.spend(1);
                        (!self.scope.is_spent()).then_some(())?;
                        self.scope.bind(*counter, Partial::Known(round));
                        let is_run = Condition {
                            range: Interval::new(round + 1, i64::MAX),
                            ..Condition::new(*count, 0)
                        };
                        self.walk(body, [&path[..], &[is_run]].concat(), ground)?;
                    }
                }
                Step::Emit(effect) => {
                    let divided =
                        |this: &mut Self| this.divide(&path, Some(effect), SplitAim::Changes);
                    if ground.was_hurried || self.attempt(2, MOST_RULES, divided).is_none() {
                        ground.was_hurried = true;
                        self.divide(&path, Some(effect), SplitAim::Nothing)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Gives some work a share of the effort, and takes its rules back if it fails.
    fn attempt(
        &mut self,
        one_part_in: u64,
        more_rules: usize,
        work: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (rules, most_rules, depth) = (self.rules.len(), self.most_rules, self.scope.depth());
        let kept = self.scope.effort_left - self.scope.effort_left / one_part_in;
        self.scope.effort_left -= kept;
        self.most_rules = most_rules.min(rules + more_rules);
        let done = work(self);
        self.scope.effort_left += kept;
        self.most_rules = most_rules;
        self.scope.undo(depth);
        if done.is_none() {
            self.rules.truncate(rules);
        }
        done
    }

    /// Adds the rules for the region in hand. Fails if that takes too much.
    fn divide(
        &mut self,
        conditions: &[Condition],
        effect: Option<&Effect>,
        aim: SplitAim,
    ) -> Option<()> {
        self.regions += 1;
        if self.regions.is_multiple_of(REGIONS_PER_POLL) && (self.interrupt)() {
            return None;
        }
        let depth = self.scope.depth();
        if let Some(open) = self.scope.settle(conditions) {
            stacker::maybe_grow(1 << 18, 1 << 24, || self.divide_further(&open, effect, aim))?;
        }
        self.scope.undo(depth);
        (!self.scope.is_spent() && self.rules.len() <= self.most_rules).then_some(())
    }

    fn divide_further(
        &mut self,
        open: &[Condition],
        effect: Option<&Effect>,
        aim: SplitAim,
    ) -> Option<()> {
        let changes = effect.map(|effect| self.scope.changes(effect, aim > SplitAim::Nothing));
        let changes = match changes.transpose() {
            Ok(changes) => changes.unwrap_or_default(),
            Err(NoValue::Impossible) => return Some(()),
            Err(NoValue::Undecided(split)) => return self.each_case(&split, open, effect, aim),
        };
        let mut undecided = open.iter().filter(|it| !it.is_assumed).peekable();
        let is_decided = undecided.peek().is_none();
        match undecided.find_map(|it| self.scope.value(it.node).split()) {
            Some(split) if aim == SplitAim::Conditions => {
                return self.each_case(&split, open, effect, aim);
            }
            Some(split) if aim == SplitAim::Changes && self.setbacks < MOST_SETBACKS => {
                let divided =
                    |this: &mut Self| this.each_case(&split, open, effect, SplitAim::Conditions);
                if self.attempt(8, self.most_cases, divided).is_some() {
                    return Some(());
                }
                self.setbacks += 1;
            }
            _ => {}
        }
        let cost = effect.map_or(0, |effect| self.scope.value(effect.cost).range().lo);
        let region = self.scope.region();
        self.scope.spend(region.0.len() + changes.len());
        self.rules.push(Rule {
            is_exact: is_decided && changes.iter().all(|it| it.1 != Change::Unknown),
            region,
            changes,
            cost: cost.max(0) as u64,
        });
        Some(())
    }

    fn each_case(
        &mut self,
        split: &SlotFunction,
        open: &[Condition],
        effect: Option<&Effect>,
        aim: SplitAim,
    ) -> Option<()> {
        let mut cases: BTreeMap<i64, Vec<u32>> = BTreeMap::new();
        for (&value, &result) in self.scope.allowed(split.slot).iter().zip(&*split.table) {
            cases.entry(result).or_default().push(value);
        }
        self.scope.spend(split.table.len());
        let depth = self.scope.depth();
        for values in cases.into_values() {
            self.scope.restrict(split.slot, values.into());
            self.divide(open, effect, aim)?;
            self.scope.undo(depth);
        }
        Some(())
    }
}
