//! Bounds the size of the rules, and the time that lowering takes.

use super::graph::NodeId;
use super::symbolic::{GuardedElement, Symbolic};
use super::{Lowered, Lowerer};
use crate::lang::diagnostic::Span;
use crate::lang::eval::Interrupt;

/// In nodes, counting those that were thrown away.
const MAX_WORK: u64 = 4_000_000;
const EXPRESSIONS_PER_NODE: u64 = 8;
const ENTRIES_PER_NODE: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abort {
    /// The rules grow too large while this is lowered.
    TooLarge(Span),
    Interrupted,
    /// Goes no further than the `attempt` whose allowance is spent.
    OverAllowance,
}

pub struct LoweringBudget<'a> {
    interrupt: Interrupt<'a>,
    expressions: u64,
    /// The work of attempts that were given up.
    wasted: u64,
    ceiling: u64,
}

impl<'a> LoweringBudget<'a> {
    pub fn new(interrupt: Interrupt<'a>) -> Self {
        Self {
            interrupt,
            expressions: 0,
            wasted: 0,
            ceiling: u64::MAX,
        }
    }

    pub fn spend(&mut self, expressions: u64) {
        self.expressions += expressions;
    }
}

impl Lowerer<'_> {
    fn work(&self) -> u64 {
        self.graph.len() as u64 + self.budget.expressions / EXPRESSIONS_PER_NODE
    }

    pub(super) fn tick(&mut self, span: Span) -> Lowered<()> {
        self.budget.spend(1);
        if self.work() + self.graph.table_work() / ENTRIES_PER_NODE > MAX_WORK {
            Err(Abort::TooLarge(span))
        } else if self.work() - self.budget.wasted > self.budget.ceiling {
            Err(Abort::OverAllowance)
        } else if (self.budget.interrupt)() {
            Err(Abort::Interrupted)
        } else {
            Ok(())
        }
    }

    /// Tries one way to lower something. If that declines, or takes more than `allowance`
    /// nodes, it leaves no trace in the rules.
    pub(super) fn attempt<T>(
        &mut self,
        allowance: u64,
        way: impl FnOnce(&mut Self) -> Lowered<Option<T>>,
    ) -> Lowered<Option<T>> {
        let (env, outer_ceiling) = (self.env.clone(), self.budget.ceiling);
        let kept = self.work() - self.budget.wasted;
        self.budget.ceiling = outer_ceiling.min(kept + allowance);
        let (result, flow) = self.scope(way);
        let is_own_ceiling =
            std::mem::replace(&mut self.budget.ceiling, outer_ceiling) < outer_ceiling;
        match result {
            Ok(Some(_)) => self.pass_on(flow),
            Err(abort) if abort != Abort::OverAllowance || !is_own_ceiling => {}
            _ => {
                self.env = env;
                self.budget.wasted = self.work() - kept;
                return Ok(None);
            }
        }
        result
    }

    /// Lowers each of some entries, and gives up as soon as the rest are unlikely to fit the
    /// allowance of the attempt in hand.
    pub(super) fn unroll_each(
        &mut self,
        entries: Vec<GuardedElement>,
        mut lower: impl FnMut(&mut Self, NodeId, Symbolic) -> Lowered<()>,
    ) -> Lowered<Option<()>> {
        let (count, kept) = (entries.len() as u64, |this: &Self| {
            this.work() - this.budget.wasted
        });
        let mut previous = 0;
        for (done, (guard, element)) in (1..).zip(entries) {
            let before = kept(self);
            if !self.flow.is_dead {
                lower(self, guard, element)?;
            }
            // The first entry also pays for what all of them share.
            let latest = kept(self) - before;
            if kept(self) + (count - done) * latest.min(previous) > self.budget.ceiling {
                return Ok(None);
            }
            previous = latest;
        }
        Ok(Some(()))
    }

    /// Does work that counts against an allowance only if it gives something.
    pub(super) fn rehearse<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Lowered<Option<T>>,
    ) -> Lowered<Option<T>> {
        let kept = self.work() - self.budget.wasted;
        let result = work(self)?;
        if result.is_none() {
            self.budget.wasted = self.work() - kept;
        }
        Ok(result)
    }
}
