//! Symbolic execution of comprehensions, and the rounds that loops and moves share with them.

use super::executor::{Executed, Executor};
use super::term::{FALSE, Fold, Functor, GuardedTerm, TRUE, Term};
use crate::lang::model::{Clause, Collector, Comprehension, Expr, Op, Pattern, Type, Value};

/// One round of going through a collection.
pub enum SymbolicRound {
    Element(Term),
    /// A round for each element of this, which cannot be told apart.
    Each(Term),
}

impl<'a, 't> Executor<'a, 't> {
    /// Each with the condition for it to be made.
    pub fn rounds(&mut self, collection: Term) -> Vec<(Term, SymbolicRound)> {
        let pieces = match self.terms.value(collection).cloned() {
            Some(value) if value.elements().len() > self.longest_unrolled => {
                return vec![(TRUE, SymbolicRound::Each(collection))];
            }
            Some(value) => {
                let entry = |element| (TRUE, self.terms.constant(element));
                value.elements().iter().map(entry).collect()
            }
            None => {
                (self.terms.elements(collection)).unwrap_or_else(|| self.terms.pieces(collection))
            }
        };
        let is_defined = self.terms.defined(collection);
        let pieces = self.terms.guarded(is_defined, &pieces);
        let round = |(guard, piece): GuardedTerm| match self.terms.operand(piece, &Functor::Splice)
        {
            Some(inner) => (guard, SymbolicRound::Each(inner)),
            None => (guard, SymbolicRound::Element(piece)),
        };
        pieces.into_iter().map(round).collect()
    }

    /// For work in which the pattern stands for any element of a collection.
    pub fn for_any<T>(&mut self, pattern: &Pattern, work: impl FnOnce(&mut Self) -> T) -> T {
        let element = self.terms.call(Functor::Bound(self.depth), []);
        self.bind(pattern, element);
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn comprehend(&mut self, comprehension: &'a Comprehension) -> Executed {
        let Comprehension {
            collector,
            element,
            clauses,
        } = comprehension;
        Ok(match collector {
            Collector::All => {
                let is_broken = self.ever(clauses, element, false)?;
                self.terms.not(is_broken)
            }
            Collector::Any => self.ever(clauses, element, true)?,
            Collector::Count => {
                let tests = self.list(clauses, &mut |this| this.holds(element))?;
                self.apply(&Op::Count, &[tests], &Type::Int)
            }
            Collector::First => self.first(clauses, element)?,
            Collector::List => self.list(clauses, &mut |this| this.value(element))?,
            Collector::Set => {
                let list = self.list(clauses, &mut |this| this.value(element))?;
                self.terms.set_of(list)
            }
            Collector::Map => {
                let pairs = self.list(clauses, &mut |this| this.value(element))?;
                (self.map_of_pairs(pairs))
                    .unwrap_or_else(|| self.terms.call(Functor::Apply(Op::MakeMap), [pairs]))
            }
        })
    }

    /// Whether the condition is `wanted` in some round.
    pub fn ever(&mut self, clauses: &'a [Clause], condition: &'a Expr, wanted: bool) -> Executed {
        let mut test = |this: &mut Self| {
            let holds = this.holds(condition)?;
            Ok(if wanted { holds } else { this.terms.not(holds) })
        };
        let entries = self.skippable(|this| this.entries(clauses, &mut test))?;
        Ok(self.terms.any(&entries, |terms, test| {
            match terms.operand(test, &Functor::Splice) {
                Some(tests) => {
                    let tests = terms.bag(tests);
                    let any = terms.call(Functor::Apply(Op::Any), [tests]);
                    terms.truth(any)
                }
                None => test,
            }
        }))
    }

    fn first(&mut self, clauses: &'a [Clause], element: &'a Expr) -> Executed {
        // A later element that is undefined must not spoil the list.
        let mut record = |this: &mut Self| {
            let value = this.value(element)?;
            Ok(this.terms.call(Functor::Record, [value]))
        };
        let entries = self.skippable(|this| this.entries(clauses, &mut record))?;
        let sure = entries.first().filter(|it| it.0 == TRUE);
        if let Some(value) = sure.and_then(|it| self.terms.operand(it.1, &Functor::Record)) {
            return Ok(value);
        }
        let records = self.terms.fold(Fold::List, entries);
        let first = self.apply(&Op::First, &[records], &Type::Unknown);
        let name = self.terms.int(0);
        Ok(self.terms.call(Functor::Field, [first, name]))
    }

    fn map_of_pairs(&mut self, pairs: Term) -> Option<Term> {
        let pairs = self.terms.items(pairs)?.terms;
        let entry = |pair: Term| match self.terms.value(pair).cloned() {
            Some(Value::Tuple(parts)) => {
                Some((parts[0].clone(), self.terms.constant(parts[1].clone())))
            }
            _ => {
                let parts = self.terms.operands(pair, &Functor::Apply(Op::MakeTuple))?;
                Some((self.terms.value(parts[0])?.clone(), parts[1]))
            }
        };
        let entries = pairs.into_iter().map(entry).collect::<Option<_>>()?;
        self.map_of(entries)
    }

    fn list(&mut self, clauses: &'a [Clause], element: &mut Element<'_, 'a, 't>) -> Executed {
        let entries = self.entries(clauses, element)?;
        Ok(self.terms.fold(Fold::List, entries))
    }

    fn entries(
        &mut self,
        clauses: &'a [Clause],
        element: &mut Element<'_, 'a, 't>,
    ) -> Executed<Vec<GuardedTerm>> {
        let (scope, mut entries) = (self.frame.locals.len(), Vec::new());
        match clauses {
            [] => entries.push((TRUE, element(self)?)),
            [Clause::If(condition), rest @ ..] => {
                let holds = self.holds(condition)?;
                if holds != FALSE {
                    let inner = self.given(holds, |this| this.entries(rest, element))?;
                    entries = self.terms.guarded(holds, &inner);
                }
            }
            [Clause::For(pattern, source), rest @ ..] => {
                let collection = self.value(source)?;
                for (guard, round) in self.rounds(collection) {
                    let inner = self.given(guard, |this| match round {
                        SymbolicRound::Element(it) => {
                            this.bind(pattern, it);
                            this.entries(rest, element)
                        }
                        SymbolicRound::Each(it) => this.spliced(pattern, it, rest, element),
                    })?;
                    entries.extend(self.terms.guarded(guard, &inner));
                }
            }
        }
        self.frame.locals.truncate(scope);
        Ok(entries)
    }

    fn spliced(
        &mut self,
        pattern: &Pattern,
        collection: Term,
        clauses: &'a [Clause],
        element: &mut Element<'_, 'a, 't>,
    ) -> Executed<Vec<GuardedTerm>> {
        let (list, fails) = self.for_any(pattern, |this| {
            this.with_faults(|this| this.list(clauses, element))
        })?;
        if fails != FALSE {
            let any_order = self.terms.bag(collection);
            let rounds = self
                .terms
                .call(Functor::Over(self.depth), [any_order, fails]);
            let fails = self.terms.call(Functor::Fails, [rounds]);
            self.fail_if(fails);
        }
        let lists = self
            .terms
            .call(Functor::Over(self.depth), [collection, list]);
        Ok(vec![(TRUE, self.terms.call(Functor::Splice, [lists]))])
    }
}

/// Works out a comprehension's element in one round.
type Element<'f, 'a, 't> = dyn FnMut(&mut Executor<'a, 't>) -> Executed + 'f;
