//! Makes candidates into instances and searches them, on one thread.

use std::sync::Arc;

use super::criteria::Grade;
use super::family::ItemId;
use super::{CandidateCounts, Figures, GeneratedLevel, Generator};
use crate::lang::check::{self, Variation};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Fault, Interpreter};
use crate::lang::model::{Instance, ResultName, Value};
use crate::solve::engine::CodeCache;
use crate::solve::move_bound::UnboundedProgram;
use crate::solve::{Halt, Host, Limit, Planner, Question, Results, Run, RuntimeError, codes};

/// A local search goes back and forth among a few levels with different moves.
const CODES_KEPT: usize = 32;

pub struct Examiner<'a> {
    pub generator: &'a Generator<'a>,
    /// Since they were last taken.
    pub counts: CandidateCounts,
    variation: Variation<'a>,
    code: CodeCache,
    unbounded: UnboundedProgram,
}

/// Why a candidate has no figures.
pub enum CandidateFailure {
    /// With the reason, where it has been put into words.
    Refused(Option<Diagnostic>),
    CutOff,
    /// It ends the whole search.
    Halted(Halt),
}

/// The value of the objective, and the cost.
pub type OptimalValue = (Option<i64>, Option<i64>);

impl From<Diagnostic> for CandidateFailure {
    fn from(mistake: Diagnostic) -> Self {
        match mistake.code {
            check::codes::STOPPED => Self::Halted(Halt::Limit(Limit::Interrupt)),
            codes::INTERNAL_ERROR | codes::NOT_COMPILED => Self::Halted(mistake.into()),
            _ => Self::Refused(Some(mistake)),
        }
    }
}

impl From<Halt> for CandidateFailure {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Limit(Limit::States(_) | Limit::Moves(_) | Limit::Memory(_)) => Self::CutOff,
            Halt::Limit(_) => Self::Halted(halt),
            Halt::Mistake(mistake) => mistake.diagnostic.into(),
        }
    }
}

impl<'a> Examiner<'a> {
    pub fn new(generator: &'a Generator<'a>) -> Result<Self, Diagnostic> {
        let mut code = Planner::new(generator.settings.clone(), &generator.host).cache;
        code.capacity = CODES_KEPT;
        Ok(Self {
            generator,
            counts: CandidateCounts::default(),
            variation: generator.variation.fork()?,
            code,
            unbounded: None,
        })
    }

    /// Counts a candidate, and what came of it.
    pub fn count(&mut self, grade: Result<Grade, CandidateFailure>) -> Result<Option<Grade>, Halt> {
        let grade = self.note(grade)?;
        self.counts.tried += 1;
        self.counts.states += 1;
        self.counts.qualified += u64::from(grade.is_some_and(Grade::qualifies));
        Ok(grade)
    }

    /// Counts a failure of a candidate.
    pub fn note<T>(&mut self, outcome: Result<T, CandidateFailure>) -> Result<Option<T>, Halt> {
        match outcome {
            Ok(found) => return Ok(Some(found)),
            Err(CandidateFailure::Halted(halt)) => return Err(halt),
            Err(CandidateFailure::CutOff) => self.counts.cut_off += 1,
            Err(CandidateFailure::Refused(reason)) => {
                self.counts.refused += 1;
                self.counts.refusal = self.counts.refusal.take().or(reason);
            }
        }
        Ok(None)
    }

    /// An instance that the rules accept, and that has a start.
    pub fn instance_of(
        &mut self,
        items: impl Iterator<Item = Value>,
    ) -> Result<Instance, CandidateFailure> {
        let mut instance = self.variation.instance(items)?;
        instance.program = Arc::clone(&self.generator.rules.of_starts);
        if !instance.program.constraints.is_empty() {
            let stop = || self.generator.control.check().is_err();
            let mut interpreter = Interpreter::new(&instance).with_interrupt(&stop);
            let mut broken = None;
            for start in &instance.starts {
                broken = interpreter
                    .broken_constraint(start)
                    .map_err(|it| self.fault(&it, &instance))?;
                if broken.is_none() {
                    break;
                }
            }
            if let Some(rejection) = broken {
                let reason = rejection.because.unwrap_or("the start breaks this".into());
                return Err(self.refusal(rejection.span, &reason));
            }
        }
        instance.program = Arc::clone(&self.generator.rules.of_searches);
        Ok(instance)
    }

    /// One that meets the conditions of `vary` too.
    pub fn instance(&mut self, level: &[ItemId]) -> Result<Instance, CandidateFailure> {
        let generator = self.generator;
        let instance = self.instance_of(generator.family.items(level))?;
        let stop = || generator.control.check().is_err();
        for condition in
            (generator.family.params.iter()).flat_map(|it| &it.places.declared.conditions)
        {
            let mut interpreter = Interpreter::new(&instance).with_interrupt(&stop);
            for start in &instance.starts {
                let holds = interpreter.evaluate(condition, start);
                if !holds.map_err(|it| self.fault(&it, &instance))?.is_true() {
                    return Err(self.refusal(condition.span, "this is false"));
                }
            }
        }
        Ok(instance)
    }

    fn refusal(&self, span: Span, reason: &str) -> CandidateFailure {
        let described = || {
            Diagnostic::error(codes::REFUSED_LEVEL, "a level is not valid").with_label(span, reason)
        };
        CandidateFailure::Refused(self.counts.refusal.is_none().then(described))
    }

    fn fault(&self, fault: &Fault, instance: &Instance) -> CandidateFailure {
        match fault.is_interruption() {
            true => CandidateFailure::Halted(self.generator.interruption()),
            false => fault.to_diagnostic(instance.printer()).into(),
        }
    }

    /// Counts the states that `work` meets. Where it is cut off, those are all that it was allowed.
    pub fn search<T>(
        &mut self,
        instance: &Instance,
        budget: Option<u64>,
        work: impl FnOnce(&mut Run) -> Result<T, Halt>,
    ) -> Result<T, CandidateFailure> {
        let generator = self.generator;
        generator.check().map_err(CandidateFailure::Halted)?;
        let mut planner = Planner::new(generator.settings.clone(), &generator.host as &dyn Host);
        std::mem::swap(&mut planner.cache, &mut self.code);
        planner.unbounded = self.unbounded.take();
        let mut run = planner.run(instance);
        (run.control.deadline, run.control.max_states) = (generator.control.deadline, budget);
        let found = work(&mut run);
        self.counts.states += match found {
            Err(Halt::Limit(Limit::States(most))) => most,
            _ => run.run_stats.iter().map(|it| it.stats.visited).sum(),
        };
        (self.code, self.unbounded) = (planner.cache, planner.unbounded);
        Ok(found?)
    }

    fn answer(
        &mut self,
        instance: &Instance,
        question: &Question,
    ) -> Result<Results, CandidateFailure> {
        self.search(instance, Some(self.generator.budget), |run| {
            run.answer(question)
        })
    }

    pub fn grade(&mut self, instance: &Instance) -> Result<Grade, CandidateFailure> {
        let results = self.answer(instance, &self.generator.criteria.question)?;
        self.grade_of(&results, instance)
    }

    /// A mistake in the criteria is the user's to mend, and no fault of the level.
    fn grade_of(&self, results: &Results, instance: &Instance) -> Result<Grade, CandidateFailure> {
        let (criteria, name) = (&self.generator.criteria, ResultName::Solutions);
        if criteria.question.mentions(name) && results.int(name).is_none() {
            // There are more than an int holds.
            return Err(CandidateFailure::CutOff);
        }
        let halt = |mistake: Diagnostic| mistake.with_note("in one of the candidates").into();
        (criteria.grade(results, instance)).map_err(|it| CandidateFailure::Halted(halt(it)))
    }

    pub fn optimum(&mut self, instance: &Instance) -> Result<OptimalValue, CandidateFailure> {
        if !self.generator.criteria.has_goal {
            return Ok((None, None));
        }
        let results = self.answer(instance, &Question::default().and(ResultName::Solvable))?;
        Ok((results.int(ResultName::Best), results.int(ResultName::Cost)))
    }

    /// How many pieces could each be removed without changing the optimum, up to `enough`.
    pub fn spare_pieces(
        &mut self,
        level: &[ItemId],
        enough: usize,
    ) -> Result<usize, CandidateFailure> {
        let instance = self.instance(level)?;
        let (optimum, mut spare, mut is_unsure) = (self.optimum(&instance)?, 0, false);
        for removal in self.generator.family.removals(level) {
            let rest = self.instance_of(removal.items.into_iter());
            match rest.and_then(|it| self.optimum(&it)) {
                Ok(without) => spare += usize::from(without == optimum),
                Err(CandidateFailure::Refused(_)) => {}
                Err(CandidateFailure::CutOff) => is_unsure = true,
                Err(halted) => return Err(halted),
            }
            if spare == enough {
                break;
            }
        }
        if is_unsure && spare == 0 {
            Err(CandidateFailure::CutOff)
        } else {
            Ok(spare)
        }
    }

    /// Gets the figures of a level that qualifies from searches of its own, however it was graded.
    pub fn confirm(
        &mut self,
        level: &[ItemId],
        grade: Grade,
    ) -> Result<GeneratedLevel, CandidateFailure> {
        let (instance, criteria) = (self.instance(level)?, &self.generator.criteria);
        let question = match criteria.has_goal {
            true => criteria.question.clone().and(ResultName::Solutions),
            false => criteria.question.clone(),
        };
        let results = self.search(&instance, None, |run| run.answer(&question))?;
        if self.grade_of(&results, &instance)? != grade {
            let mistake = RuntimeError::internal("two searches disagree on a level's figures");
            return Err(CandidateFailure::Halted(mistake.into()));
        }
        let asked = |name| results.int(name).filter(|_| question.mentions(name));
        let figures = Figures {
            cost: results.int(ResultName::Cost),
            moves: results.int(ResultName::Moves),
            best: results.int(ResultName::Best),
            solutions: results.int(ResultName::Solutions),
            states: asked(ResultName::States),
            depth: asked(ResultName::Depth),
            dead_ends: asked(ResultName::DeadEnds),
            hardest: asked(ResultName::Hardest),
            measure: criteria.measure.map(|it| it.0.score(grade.score)),
        };
        Ok(GeneratedLevel {
            picture: self.variation.picture()?,
            instance,
            figures,
        })
    }
}
