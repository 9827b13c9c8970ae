//! Control flow as conditions.
//!
//! Lowering follows the path on which nothing escapes. Each way to leave that path is recorded
//! as an event with its condition, and of the events that happen only the first counts.

use super::graph::{FALSE, NodeId, TRUE};
use super::symbolic::Sym;
use super::{Lowered, Lowerer, Risk, RiskKind};

#[derive(Clone, Debug, Default)]
pub struct Env {
    pub state: Vec<Sym>,
    /// The frames of all the functions being inlined.
    pub locals: Vec<Sym>,
    /// The move's cost, then what the comprehensions under way have gathered.
    pub totals: Vec<Sym>,
}

#[derive(Clone, Debug)]
pub enum Escape {
    Illegal,
    /// There may be an error.
    Bail,
    Missing,
    Break(Env),
    Return(Sym),
}

#[derive(Debug)]
pub struct FlowEvent {
    pub when: NodeId,
    pub escape: Escape,
    /// What it would be, if nothing caught it.
    pub risk: Risk,
}

/// Conditions are relative to the start of a flow, so equal code gives equal nodes anywhere.
#[derive(Debug)]
pub struct SymbolicFlow {
    /// The conditions of the branches that lead here.
    pub path: NodeId,
    pub events: Vec<FlowEvent>,
    /// Whether the path has certainly been left.
    pub is_dead: bool,
    /// A number of events, and the condition that none of those happens.
    calm: (usize, NodeId),
}

impl Default for SymbolicFlow {
    fn default() -> Self {
        Self {
            path: TRUE,
            events: Vec::new(),
            is_dead: false,
            calm: (0, TRUE),
        }
    }
}

impl Env {
    pub fn slots(&self) -> impl Iterator<Item = &Sym> {
        self.state.iter().chain(&self.totals).chain(&self.locals)
    }

    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Sym> {
        (self.state.iter_mut().chain(&mut self.totals)).chain(&mut self.locals)
    }
}

impl Lowerer<'_> {
    pub(super) fn raise(&mut self, condition: NodeId, escape: Escape) {
        let kind = match escape {
            Escape::Missing => RiskKind::Missing,
            _ => RiskKind::Error,
        };
        self.raise_as(
            condition,
            escape,
            Risk {
                kind,
                span: self.at,
            },
        );
    }

    pub(super) fn raise_as(&mut self, condition: NodeId, escape: Escape, risk: Risk) {
        let when = self.graph.and(self.flow.path, condition);
        if when != FALSE && !self.flow.is_dead {
            self.flow.events.push(FlowEvent { when, escape, risk });
            self.flow.is_dead = when == self.flow.path;
        }
    }

    pub(super) fn raise_unless(&mut self, condition: NodeId, escape: Escape) {
        let fails = self.graph.not(condition);
        self.raise(fails, escape);
    }

    /// The condition for getting here. Loops and calls need it, lest they run on nonsense.
    pub(super) fn reach(&mut self) -> NodeId {
        let mut reach = TRUE;
        for flow in self.outer_flows.iter_mut().chain([&mut self.flow]) {
            let new = &flow.events[flow.calm.0..];
            let calm = new.iter().fold(flow.calm.1, |calm, event| {
                self.graph.and_not(calm, event.when)
            });
            flow.calm = (flow.events.len(), calm);
            reach = self.graph.all([reach, flow.path, calm]);
        }
        reach
    }

    /// Lowers something that runs only where `condition` holds. It gives nothing if that
    /// is nowhere, or if it never comes out at the end.
    pub(super) fn under<T>(
        &mut self,
        condition: NodeId,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Option<T>> {
        let (outer, path) = (self.flow.path, self.graph.and(self.flow.path, condition));
        if path == FALSE || self.flow.is_dead {
            return Ok(None);
        }
        self.flow.path = path;
        let result = lower(self);
        let is_dead = self.flow.is_dead;
        self.flow.path = outer;
        self.flow.is_dead &= path == outer;
        Ok(Some(result?).filter(|_| !is_dead))
    }

    /// Like `under`, for what cannot abort.
    pub(super) fn given<T>(
        &mut self,
        condition: NodeId,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.under(condition, |this| Ok(lower(this))).ok().flatten()
    }

    /// Lowers two alternatives that may assign, and merges what they leave.
    pub(super) fn branch(
        &mut self,
        condition: NodeId,
        then: impl FnOnce(&mut Self) -> Lowered<()>,
        otherwise: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        match condition {
            TRUE => return then(self),
            FALSE => return otherwise(self),
            _ => {}
        }
        let before = self.env.clone();
        let then_ends = self.under(condition, then)?.is_some();
        let after_then = std::mem::replace(&mut self.env, before);
        let fails = self.graph.not(condition);
        match (then_ends, self.under(fails, otherwise)?.is_some()) {
            (true, true) => self.merge_env(condition, &after_then),
            (true, false) => self.env = after_then,
            (false, true) => {}
            (false, false) => self.flow.is_dead = true,
        }
        Ok(())
    }

    pub(super) fn when(
        &mut self,
        condition: NodeId,
        then: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        self.branch(condition, then, |_| Ok(()))
    }

    /// Takes `other` in place of the current values where `condition` holds.
    pub(super) fn merge_env(&mut self, condition: NodeId, other: &Env) {
        let mut env = std::mem::take(&mut self.env);
        for (slot, other) in env.slots_mut().zip(other.slots()) {
            *slot = self.choose(condition, other, slot);
        }
        self.env = env;
    }

    /// Lowers something in a flow of its own, whose locals end with it.
    pub(super) fn scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, SymbolicFlow) {
        self.outer_flows.push(std::mem::take(&mut self.flow));
        let result = self.with_own_locals(lower);
        let outer = self.outer_flows.pop().expect("it was pushed above");
        (result, std::mem::replace(&mut self.flow, outer))
    }

    pub(super) fn with_own_locals<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.env.locals.len();
        let result = lower(self);
        self.env.locals.truncate(count);
        result
    }

    pub(super) fn pass_on(&mut self, inner: SymbolicFlow) {
        self.catch(inner, Err::<(), _>);
    }

    /// Takes some events out of an inner flow, and raises the others where none of those came first.
    fn catch<T>(
        &mut self,
        inner: SymbolicFlow,
        take: impl Fn(Escape) -> Result<T, Escape>,
    ) -> Vec<(NodeId, T)> {
        let mut caught = Vec::new();
        let mut escaped = FALSE;
        for FlowEvent { when, escape, risk } in inner.events {
            match take(escape) {
                Ok(taken) => {
                    escaped = self.graph.or(escaped, when);
                    caught.push((when, taken));
                }
                Err(escape) => {
                    let when = self.graph.and_not(when, escaped);
                    self.raise_as(when, escape, risk);
                }
            }
        }
        self.flow.is_dead |= inner.is_dead && caught.is_empty();
        caught
    }

    /// Lowers what `break` leaves.
    pub(super) fn breakable(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let (result, inner) = self.scope(lower);
        result?;
        let is_dead = inner.is_dead;
        let breaks = self.catch(inner, |escape| match escape {
            Escape::Break(env) => Ok(env),
            other => Err(other),
        });
        for (index, (when, env)) in breaks.iter().rev().enumerate() {
            self.merge_env(if is_dead && index == 0 { TRUE } else { *when }, env);
        }
        Ok(())
    }

    /// Lowers what `return` leaves. `lower` gives the value where nothing returns.
    pub(super) fn returning(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Lowered<Sym>,
    ) -> Lowered<Sym> {
        let (result, inner) = self.scope(lower);
        let at_the_end = Some(result?).filter(|_| !inner.is_dead);
        let returns = self.catch(inner, |escape| match escape {
            Escape::Return(value) => Ok(value),
            other => Err(other),
        });
        let first_to_return = returns
            .into_iter()
            .rev()
            .fold(at_the_end, |later, (when, value)| {
                Some(later.map_or_else(|| value.clone(), |later| self.choose(when, &value, &later)))
            });
        Ok(first_to_return.unwrap_or(Sym::UNDEFINED))
    }

    /// Lowers the left side of `??`: where something in it is missing, it is undefined.
    pub(super) fn unless_missing(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Lowered<Sym>,
    ) -> Lowered<Sym> {
        let (result, inner) = self.scope(lower);
        let Sym { defined, form } = if inner.is_dead {
            result.map(|_| Sym::UNDEFINED)
        } else {
            result
        }?;
        let misses = self.catch(inner, |escape| match escape {
            Escape::Missing => Ok(()),
            other => Err(other),
        });
        let missing = self.graph.any(misses.into_iter().map(|(when, ())| when));
        let defined = self.graph.and_not(defined, missing);
        Ok(Sym { defined, form })
    }
}
