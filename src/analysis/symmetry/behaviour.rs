//! What a puzzle's goal, constraints and moves come to for one order of the items.

use super::collections::always;
use super::comprehension::SymbolicRound;
use super::executor::{Executed, Executor};
use super::statement::{SymbolicEffects, SymbolicFrame};
use super::term::{FALSE, Fold, Functor, TRUE, Term};
use crate::compile::layout::{Arrangement, Shape};
use crate::lang::diagnostic::Span;
use crate::lang::model::{Move, Op, Set};

/// Each list has an entry for each line or move.
pub struct Behaviour {
    pub goals: Vec<(Span, Term)>,
    pub constraints: Vec<(Span, Term)>,
    pub objective: Vec<(Span, Term)>,
    /// Where each of those can be worked out.
    pub are_sound: Vec<(Span, Term)>,
    pub moves: Vec<Variants>,
}

/// One move with all its arguments.
pub struct Variants {
    pub effects: Vec<Term>,
    /// For each statement, a digest of what it did, in the order first run.
    pub statements: Vec<(Span, u64)>,
}

pub fn keys_of(arrangement: &Arrangement) -> Option<Set> {
    match arrangement.shape {
        Shape::Map { keys, .. } => Some(keys.clone()),
        _ => None,
    }
}

impl<'a> Executor<'a, '_> {
    pub fn behaviour(mut self, arrangement: &Arrangement) -> Executed<Behaviour> {
        let (program, mut are_sound) = (&*self.instance.program, Vec::new());
        let mut line = |span, condition: &dyn Fn(&mut Self) -> Executed| {
            let (term, fails) = self.with_faults(condition)?;
            are_sound.push((span, self.terms.not(fails)));
            Ok((span, term))
        };
        let goals = (program.goals.iter())
            .map(|goal| line(goal.span, &|this| this.holds(goal)))
            .collect::<Executed<_>>()?;
        let constraints = (program.constraints.iter())
            .map(|it| {
                line(it.span, &|this| {
                    let is_broken = this.ever(&it.clauses, &it.condition, !it.wanted)?;
                    Ok(this.terms.not(is_broken))
                })
            })
            .collect::<Executed<_>>()?;
        let objective = (program.objective.iter())
            .map(|it| line(it.value.span, &|this| this.value(&it.value)))
            .collect::<Executed<_>>()?;
        let moves = (program.moves.iter())
            .map(|declared| self.variants(declared, arrangement))
            .collect::<Executed<_>>()?;
        Ok(Behaviour {
            goals,
            constraints,
            objective,
            are_sound,
            moves,
        })
    }

    fn variants(&mut self, declared: &'a Move, arrangement: &Arrangement) -> Executed<Variants> {
        (self.frame, self.effects) = (SymbolicFrame::new(TRUE), SymbolicEffects::default());
        let effects = self.with_arguments(declared, 0, arrangement)?;
        let mut statements: Vec<(Span, u64)> = Vec::new();
        for (span, digest) in self.digests.drain(..) {
            match statements.iter_mut().find(|it| it.0 == span) {
                Some(known) => known.1 = known.1.wrapping_add(digest),
                None => statements.push((span, digest)),
            }
        }
        Ok(Variants {
            effects,
            statements,
        })
    }

    /// The effects of a move whose first `bound` parameters have their values.
    fn with_arguments(
        &mut self,
        declared: &'a Move,
        bound: usize,
        arrangement: &Arrangement,
    ) -> Executed<Vec<Term>> {
        let Some((pattern, source)) = declared.parameters.get(bound) else {
            return self.effect(declared, arrangement);
        };
        let (collection, fails) = self.with_faults(|this| this.value(source))?;
        let (mut effects, arguments) = (self.error(fails), self.terms.set_of(collection));
        let scope = self.frame.locals.len();
        for (guard, round) in self.rounds(arguments) {
            self.effects.needs.push(guard);
            let rest = |this: &mut Self| this.with_arguments(declared, bound + 1, arrangement);
            match round {
                SymbolicRound::Element(argument) => {
                    self.bind(pattern, argument);
                    effects.extend(rest(self)?);
                }
                SymbolicRound::Each(arguments) => {
                    let inner = self.for_any(pattern, rest)?;
                    if !inner.is_empty() {
                        let inner = self.terms.fold(Fold::Bag, always(inner));
                        effects.push(
                            self.terms
                                .call(Functor::Over(self.depth), [arguments, inner]),
                        );
                    }
                }
            }
            self.effects.needs.pop();
            self.frame.locals.truncate(scope);
        }
        Ok(effects)
    }

    fn error(&mut self, fails: Term) -> Vec<Term> {
        Vec::from_iter((fails != FALSE).then(|| self.terms.call(Functor::Record, [fails])))
    }

    /// When a move is legal, what it costs and where it leads, and apart from that when it fails.
    fn effect(&mut self, declared: &'a Move, arrangement: &Arrangement) -> Executed<Vec<Term>> {
        self.pay(declared.name_span)?;
        let (frame, before, outer) = (self.frame.clone(), self.state.clone(), self.effects.clone());
        let ((), fails) = self.with_faults(|this| this.run(&declared.body))?;
        let SymbolicEffects { needs, mut costs } = std::mem::replace(&mut self.effects, outer);
        let mut state = std::mem::replace(&mut self.state, before);
        self.frame = frame;
        costs.extend((!declared.has_cost).then(|| (TRUE, self.terms.int(1))));
        state[arrangement.variable] = self.key(state[arrangement.variable], arrangement);
        let parts = [
            self.terms.and(needs),
            self.terms.fold(Fold::Operator(Op::Add), costs),
        ];
        let mut effects = self.error(fails);
        effects.extend((parts[0] != FALSE).then(|| {
            self.terms
                .call(Functor::Record, [&parts[..], &state].concat())
        }));
        Ok(effects)
    }

    /// What is left of the variable when the order within each class is left out.
    fn key(&mut self, value: Term, arrangement: &Arrangement) -> Term {
        let (classes, keys) = (&arrangement.classes, keys_of(arrangement));
        let items = self.terms.items(value);
        match items.filter(|it| it.keys == keys && it.terms.len() <= classes.len()) {
            Some(items) => {
                let record = |(item, &class)| {
                    let class = self.terms.int(class);
                    self.terms.call(Functor::Record, [class, item])
                };
                let records: Vec<Term> = items.terms.into_iter().zip(classes).map(record).collect();
                self.terms.fold(Fold::Bag, always(records))
            }
            None if self.start.is_one_class && keys.is_none() => self.terms.bag(value),
            None => value,
        }
    }
}
