//! Symbolic execution of loops. One whose rounds can be told apart is unrolled. Any other becomes
//! a term that holds all that one round does, so that equal terms are equal loops.

use super::collections::KeyedTerms;
use super::comprehension::SymbolicRound;
use super::executor::{Executed, Executor, GaveUp};
use super::statement::SymbolicFrame;
use super::term::{FALSE, Fold, Functor, TRUE, Term};
use crate::lang::diagnostic::Span;
use crate::lang::model::{Expr, Op, Pattern, Statement};

/// A `while` that is still going after so many rounds is not unrolled further.
const MOST_UNROLLED_ROUNDS: u64 = 4096;

/// The things that a round gives besides the values that it carries.
#[derive(Clone, Copy)]
enum RoundOutput {
    IsLegal,
    Cost,
    Fails,
    HasReturned,
    Returned,
    HasBroken,
}

impl<'a> Executor<'a, '_> {
    pub fn break_if(&mut self, condition: Term) {
        let breaks = self.terms.and([self.frame.path, condition]);
        self.frame.has_broken = self.terms.or([self.frame.has_broken, breaks]);
    }

    /// Keeps a `break` from reaching the loop around this one.
    fn as_loop(&mut self, rounds: impl FnOnce(&mut Self) -> Executed<()>) -> Executed<()> {
        let (path, has_broken) = (self.frame.path, self.frame.has_broken);
        let scope = self.frame.locals.len();
        (self.frame.path, self.frame.has_broken) = (self.active(), FALSE);
        rounds(self)?;
        (self.frame.path, self.frame.has_broken) = (path, has_broken);
        self.frame.locals.truncate(scope);
        Ok(())
    }

    pub fn run_for(
        &mut self,
        pattern: &Pattern,
        source: &'a Expr,
        body: &'a [Statement],
    ) -> Executed<()> {
        let (collection, scope) = (self.value(source)?, self.frame.locals.len());
        self.as_loop(|this| {
            for (guard, round) in this.rounds(collection) {
                this.pay(source.span)?;
                this.frame.locals.truncate(scope);
                this.given(guard, |this| match round {
                    _ if this.has_stopped() => Ok(()),
                    SymbolicRound::Element(element) => {
                        this.bind(pattern, element);
                        this.run(body)
                    }
                    SymbolicRound::Each(it) => {
                        this.summarise(pattern, Some(it), source.span, |this| this.run(body))
                    }
                })?;
            }
            Ok(())
        })
    }

    pub fn run_while(&mut self, condition: &'a Expr, body: &'a [Statement]) -> Executed<()> {
        self.as_loop(|this| {
            for _ in 0..MOST_UNROLLED_ROUNDS {
                if this.has_stopped() {
                    return Ok(());
                }
                match this.with_faults(|this| this.holds(condition))? {
                    (FALSE, FALSE) => return Ok(()),
                    (TRUE, FALSE) if this.frame.has_broken == FALSE => this.run(body)?,
                    _ => break,
                }
            }
            this.summarise(&Pattern::Ignore, None, condition.span, |this| {
                let holds = this.holds(condition)?;
                let ends = this.terms.not(holds);
                this.break_if(ends);
                this.run(body)
            })
        })
    }

    /// Everything that a round may store to, each with a name that goes where the items go.
    fn places(&mut self) -> Vec<(Term, Term)> {
        let mut places = Vec::new();
        for (index, local) in self.frame.locals.iter().enumerate() {
            places.push((self.terms.call(Functor::Local(index), []), local.term));
        }
        let items = self.own_items().map(|it| it.terms);
        for (index, &term) in self.state.iter().enumerate() {
            match items.as_ref().filter(|_| index == self.start.variable) {
                Some(items) => places.extend(self.start.items.iter().copied().zip(items.clone())),
                None => places.push((self.terms.call(Functor::Variable(index), []), term)),
            }
        }
        places
    }

    /// Those of the variable that is `unordered`, while there are as many as at the start.
    fn own_items(&mut self) -> Option<KeyedTerms> {
        let items = self.terms.items(self.state[self.start.variable]);
        items.filter(|it| it.terms.len() == self.start.items.len())
    }

    /// The reverse of `places`. The state never holds an undefined value.
    fn set_places(&mut self, mut terms: impl Iterator<Item = Term>) {
        for (local, term) in self.frame.locals.iter_mut().zip(&mut terms) {
            local.term = term;
        }
        let mut stored = Vec::from_iter(terms.map(|it| self.terms.stored(it))).into_iter();
        let mut items = self.own_items();
        for index in 0..self.state.len() {
            self.state[index] = match items.take_if(|_| index == self.start.variable) {
                Some(KeyedTerms { keys, terms }) => {
                    let terms = stored.by_ref().take(terms.len()).collect();
                    self.terms.collection(KeyedTerms { keys, terms })
                }
                None => stored.next().expect("a term for each place"),
            };
        }
    }

    /// A loop over a collection, or without one until it breaks.
    fn summarise(
        &mut self,
        pattern: &Pattern,
        collection: Option<Term>,
        span: Span,
        round: impl Fn(&mut Self) -> Executed<()>,
    ) -> Executed<()> {
        let (before, keys) = (self.places(), self.own_items().map(|it| it.keys));
        let (frame, state, digests) = (self.frame.clone(), self.state.clone(), self.digests.len());
        let mut is_carried = vec![false; before.len()];
        // Carrying one place can make a round store to another.
        let (after, outcomes) = loop {
            self.digests.truncate(digests);
            let mut inside = |(&(name, term), &is_carried)| match is_carried {
                true => self.terms.call(Functor::Bound(self.depth), [name]),
                false => term,
            };
            let inside: Vec<Term> = before.iter().zip(&is_carried).map(&mut inside).collect();
            self.set_places(inside.into_iter());
            let entered = self.places();
            let outcomes = self.one_round(pattern, &round)?;
            self.frame.locals.truncate(frame.locals.len());
            if self.own_items().map(|it| it.keys) != keys {
                return Err(GaveUp(span));
            }
            let (after, known) = (self.places(), is_carried.clone());
            (self.frame, self.state) = (frame.clone(), state.clone());
            for (at, is_carried) in is_carried.iter_mut().enumerate() {
                *is_carried |= after[at] != entered[at];
            }
            if is_carried == known {
                break (after, outcomes);
            }
        };
        let carried = (0..before.len()).filter(|&at| is_carried[at]);
        let record = |at: usize| {
            (
                TRUE,
                self.terms
                    .call(Functor::Record, [before[at].0, before[at].1, after[at].1]),
            )
        };
        let carried: Vec<_> = carried.map(record).collect();
        let parts = [self.active(), self.terms.fold(Fold::Bag, carried)];
        let whole = self.terms.call(
            Functor::Loop(self.depth),
            parts.into_iter().chain(outcomes).chain(collection),
        );
        let left = |(&(name, term), &is_carried)| match is_carried {
            true => self.terms.call(Functor::Field, [whole, name]),
            false => term,
        };
        let left: Vec<Term> = before.iter().zip(&is_carried).map(left).collect();
        self.set_places(left.into_iter());
        self.take_outcomes(whole, outcomes);
        Ok(())
    }

    /// In the order of `RoundOutput`.
    fn one_round(
        &mut self,
        pattern: &Pattern,
        round: &impl Fn(&mut Self) -> Executed<()>,
    ) -> Executed<[Term; 6]> {
        self.frame = SymbolicFrame {
            locals: std::mem::take(&mut self.frame.locals),
            returns: self.frame.returns.as_ref().map(|_| Vec::new()),
            ..SymbolicFrame::new(TRUE)
        };
        (0..self.frame.locals.len()).for_each(|at| self.declare(at, self.frame.locals[at].term));
        let outer = std::mem::take(&mut self.effects);
        let ((), fails) = self.for_any(pattern, |this| this.with_faults(round))?;
        let effects = std::mem::replace(&mut self.effects, outer);
        let returns = self.frame.returns.take().unwrap_or_default();
        Ok([
            self.terms.and(effects.needs),
            self.terms.fold(Fold::Operator(Op::Add), effects.costs),
            fails,
            self.terms.any(&returns, |_, _| TRUE),
            self.first_of(&returns),
            self.frame.has_broken,
        ])
    }

    /// What no round does, the loop does not do either.
    fn take_outcomes(&mut self, whole: Term, of_round: [Term; 6]) {
        let free = self.terms.fold(Fold::Operator(Op::Add), []);
        let mut part = |outcome: RoundOutput, idle: Term| {
            let name = self.terms.int(outcome as usize);
            match of_round[outcome as usize] == idle {
                true => idle,
                false => self.terms.call(Functor::Field, [whole, name]),
            }
        };
        let conditions = [
            part(RoundOutput::IsLegal, TRUE),
            part(RoundOutput::Fails, FALSE),
            part(RoundOutput::HasReturned, FALSE),
            part(RoundOutput::HasBroken, FALSE),
        ];
        let (cost, returned) = (
            part(RoundOutput::Cost, free),
            part(RoundOutput::Returned, FALSE),
        );
        let [is_legal, fails, has_returned, has_broken] = conditions.map(|it| self.terms.truth(it));
        let active = self.active();
        self.effects
            .costs
            .extend((cost != free).then_some((active, cost)));
        self.need(is_legal);
        self.fail_if(fails);
        self.return_if(has_returned, returned);
        self.break_if(has_broken);
    }
}
