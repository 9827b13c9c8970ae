//! Finds the lines of a puzzle that made its search slow.

use std::ops::ControlFlow::{Break, Continue};

use super::Engine;
use crate::compile::lower::{Risk, Rules};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Abrupt, Interpreter};

/// Bailing out of one state in so many costs little.
const RARE: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slowdown {
    /// Native code calls the interpreter's operation for this.
    NoNativeForm(Span),
    /// Native code left so many states to the interpreter, and the first of them for this cause.
    Bailouts(u64, Option<(BailoutCause, Span)>),
    /// It could not be ruled out, so nothing that is derived may be used.
    Risk(Risk),
    /// What the moves do to this variable could not be put into ground rules.
    Untracked(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BailoutCause {
    Error,
    GrowingList,
    Repetition,
}

impl Engine<'_> {
    /// Of a search that visited so many states.
    pub fn slowdowns(&self, visited: u64) -> Vec<Slowdown> {
        let Some(compiled) = self.native() else {
            return Vec::new();
        };
        let parts = std::iter::once(&compiled.moves.expand).chain(compiled.goal.as_deref());
        let calling = parts
            .clone()
            .filter(|it| it.function.iter().any(|it| it.makes_calls));
        let mut calls = Vec::from_iter(
            calling
                .flat_map(|it| it.rules.live_sites())
                .map(|it| it.span),
        );
        calls.sort_by_key(|it| (it.start, it.end));
        calls.dedup();
        let bailouts = self
            .first_bailout
            .get()
            .filter(|_| self.bailouts() > visited / RARE)
            .map(|state| {
                let rules = Vec::from_iter(parts.map(|it| &it.rules));
                Slowdown::Bailouts(self.bailouts(), self.cause_of_bailout(state, &rules))
            });
        calls
            .into_iter()
            .map(Slowdown::NoNativeForm)
            .chain(bailouts)
            .collect()
    }

    fn cause_of_bailout(&self, words: &[u64], parts: &[&Rules]) -> Option<(BailoutCause, Span)> {
        let state = self.decode(words);
        let mut interpreter = Interpreter::new(self.instance).with_interrupt(self.interrupt);
        let of_goal = interpreter.judge(&state).err();
        let of_moves = interpreter.visit_attempts(&state, |it| match it.cost {
            Err(Abrupt::Fault(fault)) => Break(fault),
            _ => Continue(()),
        });
        if let Some(fault) = of_goal.or(of_moves.break_value()) {
            return (!fault.is_interruption()).then_some((BailoutCause::Error, fault.span));
        }
        let growing = parts.iter().find_map(|it| it.origins.growing_list);
        let repeating = parts.iter().find_map(|it| it.origins.repetition);
        match interpreter.work() < crate::compile::MOST_ROUNDS {
            true => growing.map(|span| (BailoutCause::GrowingList, span)),
            false => repeating.map(|span| (BailoutCause::Repetition, span)),
        }
    }
}
