//! Runs statements.

use super::store::Store;
use super::{Evaluator, Fault, MAX_WHILE_ROUNDS, Obstacle, Problem, Rejection};
use crate::lang::diagnostic::Span;
use crate::lang::model::{Expr, Pattern, Statement, StatementKind, Value};

/// What a move has done besides changing the state.
#[derive(Default)]
pub struct Effects {
    pub cost: i64,
    /// Worked out only while describing. A fault counts only if no later label replaces it.
    pub label: Option<Result<String, Fault>>,
    /// For each state variable, the last place that stored to it.
    pub last_stores: Vec<Option<Span>>,
    /// Every store to the state, where they are asked for.
    pub stores: Option<Vec<Store>>,
    /// Whether `require` is passed over, to learn what an illegal move would be called.
    pub lenient: bool,
}

pub enum Flow {
    Next,
    Break,
    Return(Value),
}

pub enum Abrupt {
    Illegal(Rejection),
    Fault(Fault),
}

impl From<Fault> for Abrupt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn run(&mut self, block: &'a [Statement]) -> Result<Flow, Abrupt> {
        for statement in block {
            let traced = self.trace_length();
            let flow = self.run_statement(statement)?;
            self.cut_trace(traced);
            if !matches!(flow, Flow::Next) {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn run_statement(&mut self, statement: &'a Statement) -> Result<Flow, Abrupt> {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Require { condition, because } => {
                if !self.effects.lenient && !self.holds(condition)? {
                    let rejection = self.reject(Obstacle::Require, span, because.as_ref());
                    return Err(Abrupt::Illegal(rejection));
                }
            }
            StatementKind::Let(pattern, value) => {
                let value = self.value(value)?;
                self.bind(pattern, value);
            }
            StatementKind::Assign(assignments) => self.assign(assignments, span)?,
            StatementKind::If {
                condition,
                then,
                otherwise,
            } => {
                let chosen = if self.holds(condition)? {
                    then
                } else {
                    otherwise
                };
                return self.run(chosen);
            }
            StatementKind::For(pattern, source, body) => {
                return self.run_for(pattern, source, body);
            }
            StatementKind::While(condition, body) => return self.run_while(condition, body),
            StatementKind::Break => return Ok(Flow::Break),
            StatementKind::Return(value) => return Ok(Flow::Return(self.value(value)?)),
            StatementKind::Cost(amount) => self.pay(amount, span)?,
            StatementKind::Label(label) => {
                if self.trace.is_some() {
                    self.effects.label = Some(self.printed(label));
                }
            }
            StatementKind::Run(action, arguments) => {
                let first = self.push_values(arguments)?;
                self.enter(action, first)?;
            }
        }
        Ok(Flow::Next)
    }

    fn run_for(
        &mut self,
        pattern: &Pattern,
        source: &'a Expr,
        body: &'a [Statement],
    ) -> Result<Flow, Abrupt> {
        let collection = self.value(source)?;
        let elements = collection.elements();
        for index in 0..elements.len() {
            self.fuel.round().map_err(|it| it.at(source.span))?;
            self.bind_element(pattern, elements, index);
            match self.run(body)? {
                Flow::Next => {}
                Flow::Break => break,
                returned @ Flow::Return(_) => return Ok(returned),
            }
        }
        Ok(Flow::Next)
    }

    fn run_while(&mut self, condition: &'a Expr, body: &'a [Statement]) -> Result<Flow, Abrupt> {
        const ROUNDS_BETWEEN_LOOKS: u64 = 256;
        let traced = self.trace_length();
        // A loop that comes back to where it was will reach the limit, so need not be run to it.
        let mut snapshot: Option<(Vec<Value>, Vec<Value>)> = None;
        for round in 1..=MAX_WHILE_ROUNDS {
            self.cut_trace(traced);
            if !self.holds(condition)? {
                return Ok(Flow::Next);
            }
            self.fuel.round().map_err(|it| it.at(condition.span))?;
            match self.run(body)? {
                Flow::Next => {}
                Flow::Break => return Ok(Flow::Next),
                returned @ Flow::Return(_) => return Ok(returned),
            }
            if !round.is_multiple_of(ROUNDS_BETWEEN_LOOKS) {
                continue;
            }
            let is_now =
                |(state, locals): &(_, Vec<_>)| *state == self.state && locals == self.locals();
            if snapshot.as_ref().is_some_and(is_now) {
                break;
            }
            if round.is_power_of_two() {
                snapshot = Some((self.state.clone(), self.locals().to_vec()));
            }
        }
        Err(Problem::EndlessLoop.at(condition.span).into())
    }

    fn pay(&mut self, amount: &'a Expr, span: Span) -> Result<(), Abrupt> {
        let Value::Int(cost) = self.value(amount)? else {
            return Err(Abrupt::Illegal(self.reject(Obstacle::Edge, span, None)));
        };
        if cost < 0 {
            return Err(Problem::NegativeCost(cost).at(amount.span).into());
        }
        let total = self.effects.cost.checked_add(cost);
        self.effects.cost = total.ok_or_else(|| Problem::Overflow.at(span))?;
        Ok(())
    }

    pub(super) fn reject(
        &mut self,
        obstacle: Obstacle,
        span: Span,
        because: Option<&'a Expr>,
    ) -> Rejection {
        let mut rejection = obstacle.at(span);
        if let Some(trace) = &self.trace {
            let is_part = |part: Span| part.source == span.source && span.to(part) == span;
            rejection.values = (trace.iter().filter(|seen| is_part(seen.span)).cloned()).collect();
            // A reason that cannot be worked out must not hide the rejection.
            rejection.because = because.and_then(|reason| self.printed(reason).ok());
        }
        rejection
    }
}
