//! Symbolic execution of statements. Both sides of a branch are run, and each store is made
//! under the condition that leads to it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::collections::KeyedTerms;
use super::executor::{Executed, Executor};
use super::term::{FALSE, Functor, GuardedTerm, TRUE, Term, UNDEFINED};
use crate::lang::diagnostic::Span;
use crate::lang::model::{
    Assignment, Function, FunctionBody, Place, Root, Scatter, Statement, StatementKind,
};

/// A move, or a call of a function.
#[derive(Clone)]
pub struct SymbolicFrame {
    pub locals: Vec<SymbolicLocal>,
    /// Where the caller gets this far.
    pub is_called: Term,
    /// The conditions of the branches around this point.
    pub path: Term,
    /// Where the innermost loop has met a `break`.
    pub has_broken: Term,
    /// Whether a move has been refused, or a function has returned, in every state.
    pub has_ended: bool,
    /// Of a function, what it returns: the first of these that counts.
    pub returns: Option<Vec<GuardedTerm>>,
}

#[derive(Clone, Copy)]
pub struct SymbolicLocal {
    pub term: Term,
    /// Where it is declared. A store made just there needs no condition.
    scope: Term,
}

/// What a move does besides changing the state.
#[derive(Clone, Default)]
pub struct SymbolicEffects {
    /// It is legal where all these hold.
    pub needs: Vec<Term>,
    pub costs: Vec<GuardedTerm>,
}

impl SymbolicFrame {
    pub fn new(is_called: Term) -> Self {
        Self {
            locals: Vec::new(),
            is_called,
            path: TRUE,
            has_broken: FALSE,
            has_ended: false,
            returns: None,
        }
    }
}

impl<'a> Executor<'a, '_> {
    /// Where this point is reached, but for `return` and `require`. What follows one of those
    /// changes nothing that is used where it has struck.
    pub fn active(&mut self) -> Term {
        let goes_on = self.terms.not(self.frame.has_broken);
        self.terms.and([self.frame.path, goes_on])
    }

    pub fn has_stopped(&mut self) -> bool {
        self.frame.has_ended || self.active() == FALSE
    }

    pub fn declare(&mut self, index: usize, term: Term) {
        let scope = self.active();
        let unused = SymbolicLocal {
            term: UNDEFINED,
            scope,
        };
        let locals = &mut self.frame.locals;
        locals.resize(locals.len().max(index + 1), unused);
        locals[index] = SymbolicLocal { term, scope };
    }

    pub fn call(&mut self, function: &'a Function, arguments: Vec<Term>) -> Executed {
        let active = self.active();
        let frame = SymbolicFrame {
            returns: Some(Vec::new()),
            ..SymbolicFrame::new(self.terms.and([self.frame.is_called, active]))
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        self.enter(function, arguments)?;
        let returns = std::mem::replace(&mut self.frame, caller).returns;
        Ok(self.first_of(&returns.unwrap_or_default()))
    }

    pub fn first_of(&mut self, entries: &[GuardedTerm]) -> Term {
        let choose = |rest, &(guard, value): &GuardedTerm| self.terms.choose(guard, value, rest);
        entries.iter().rfold(UNDEFINED, choose)
    }

    fn enter(&mut self, function: &'a Function, arguments: Vec<Term>) -> Executed<()> {
        let outer = std::mem::take(&mut self.frame.locals);
        for (index, argument) in arguments.into_iter().enumerate() {
            self.declare(index, argument);
        }
        match &function.body {
            FunctionBody::Expr(expr) => {
                let value = self.value(expr)?;
                self.return_if(TRUE, value);
            }
            FunctionBody::Block(block) => self.skippable(|this| this.run(block))?,
        }
        self.frame.locals = outer;
        Ok(())
    }

    pub fn return_if(&mut self, condition: Term, value: Term) {
        let active = self.active();
        let guard = self.terms.and([active, condition]);
        self.frame.has_ended |= guard == TRUE;
        if let Some(returns) = &mut self.frame.returns {
            returns.push((guard, value));
        }
    }

    /// A function cannot refuse a move, and gives an undefined value instead.
    pub fn need(&mut self, condition: Term) -> Term {
        let (fails, active) = (self.terms.not(condition), self.active());
        self.return_if(fails, UNDEFINED);
        let need = self.terms.implies(active, condition);
        if self.frame.returns.is_none() {
            self.effects.needs.push(need);
        }
        need
    }

    pub fn run(&mut self, block: &'a [Statement]) -> Executed<()> {
        let scope = self.frame.locals.len();
        for statement in block {
            if !self.has_stopped() {
                stacker::maybe_grow(1 << 18, 1 << 24, || self.run_statement(statement))?;
            }
        }
        self.frame.locals.truncate(scope);
        Ok(())
    }

    fn run_statement(&mut self, statement: &'a Statement) -> Executed<()> {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Require { condition, .. } => {
                let holds = self.holds(condition)?;
                let need = self.need(holds);
                self.digest(span, &[need]);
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
                let holds = self.holds(condition)?;
                for (condition, block) in [(holds, then), (self.terms.not(holds), otherwise)] {
                    self.given(condition, |this| this.run(block))?;
                }
            }
            StatementKind::For(pattern, source, body) => self.run_for(pattern, source, body)?,
            StatementKind::While(condition, body) => self.run_while(condition, body)?,
            StatementKind::Break => self.break_if(TRUE),
            StatementKind::Return(value) => {
                let value = self.value(value)?;
                self.return_if(TRUE, value);
            }
            StatementKind::Cost(amount) => {
                let (amount, active) = (self.value(amount)?, self.active());
                let is_defined = self.terms.defined(amount);
                self.need(is_defined);
                self.effects.costs.push((active, amount));
                self.digest(span, &[active, amount]);
            }
            StatementKind::Label(_) => {}
            StatementKind::Run(action, arguments) => {
                let arguments = self.values(arguments)?;
                self.enter(action, arguments)?;
            }
        }
        Ok(())
    }

    /// Only serves to find the line to blame.
    fn digest(&mut self, span: Span, terms: &[Term]) {
        self.digests.push((
            span,
            FxBuildHasher
                .hash_one(terms)
                .rotate_left(29)
                .wrapping_pow(3),
        ));
    }

    fn assign(&mut self, assignments: &'a [Assignment], span: Span) -> Executed<()> {
        let indices = (assignments.iter().map(|it| self.values(&it.place.indices)))
            .collect::<Executed<Vec<_>>>()?;
        let values =
            (assignments.iter().map(|it| self.value(&it.value))).collect::<Executed<Vec<_>>>()?;
        for ((assignment, indices), value) in assignments.iter().zip(indices).zip(values) {
            self.assign_one(&assignment.place, &indices, value, span);
        }
        Ok(())
    }

    fn assign_one(&mut self, place: &Place, indices: &[Term], value: Term, span: Span) {
        let active = self.active();
        let (old, guard, also_needed, value) = match place.root {
            Root::State(id) => (
                self.state[id.0],
                active,
                Some(value),
                self.terms.stored(value),
            ),
            Root::Local(id) => {
                let SymbolicLocal { term, scope } = self.frame.locals[id.0];
                let guard = if scope == active { TRUE } else { active };
                (term, guard, (!indices.is_empty()).then_some(term), value)
            }
        };
        for &needed in indices.iter().chain(&also_needed) {
            let is_defined = self.terms.defined(needed);
            self.need(is_defined);
        }
        let new = self.store(old, indices, value, place);
        let new = self.terms.choose(guard, new, old);
        match place.root {
            Root::Local(id) => self.frame.locals[id.0].term = new,
            Root::State(id) => {
                self.state[id.0] = new;
                match self
                    .terms
                    .paired_items(old, new)
                    .filter(|_| id.0 == self.start.variable)
                {
                    Some(pairs) => (pairs.into_iter().filter(|it| it.0 != it.1))
                        .for_each(|(old, new)| self.digest(span, &[old, new])),
                    None => {
                        let bag = self.terms.bag(new);
                        self.digest(span, &[bag]);
                    }
                }
            }
        }
    }

    /// A collection with a value put at some of a place's last indices.
    fn store(&mut self, root: Term, indices: &[Term], value: Term, place: &Place) -> Term {
        if indices.is_empty() {
            return value;
        }
        let items = self.terms.items(root);
        let stored = items.and_then(|items| self.store_among(items, indices, value, place));
        stored.unwrap_or_else(|| {
            let head = Functor::Store {
                scatter: place.scatter,
                is_local: matches!(place.root, Root::Local(_)),
            };
            let stored = self.terms.call(head, [&[root, value], indices].concat());
            let fails = self.terms.call(Functor::Fails, [stored]);
            self.fail_if(fails);
            stored
        })
    }

    /// Fails unless the keys are constants that the collection has.
    fn store_among(
        &mut self,
        mut items: KeyedTerms,
        indices: &[Term],
        value: Term,
        place: &Place,
    ) -> Option<Term> {
        let (&index, rest) = indices.split_first()?;
        let scatter = place.scatter.filter(|_| rest.is_empty());
        let keys = match scatter {
            Some(_) => self.terms.elements(index)?,
            None => self.terms.cases(index).unwrap_or(vec![(TRUE, index)]),
        };
        let is_fixed = keys.iter().all(|it| it.0 == TRUE);
        let values = match scatter {
            Some(Scatter::Each) => {
                let values = self.terms.items(value)?.terms;
                (is_fixed && values.len() == keys.len()).then_some(values)?
            }
            _ => vec![value; keys.len()],
        };
        // An undefined value spoils a local even where no key takes it.
        (self.terms.is_defined(value) || is_fixed && keys.len() == 1 && scatter.is_none())
            .then_some(())?;
        for ((guard, key), value) in keys.into_iter().zip(values) {
            let position = items.position(self.terms.value(key)?)?;
            let old = items.terms[position];
            let new = self.given(guard, |this| this.store(old, rest, value, place));
            items.terms[position] = self.terms.choose(guard, new, old);
        }
        Some(self.terms.collection(items))
    }
}
