//! Decides which of a puzzle's promises a search may use. An answer rests only on those that are
//! proved, unless the user says to trust the others, and then it says so.

#[cfg(test)]
mod tests;

use super::{Answer, Exploration, Halt, Method, Optimality, Run, Solving};
use crate::analysis::{self, Asymmetry};
use crate::lang::diagnostic::Span;
use crate::lang::eval::Interrupt;
use crate::search::{self, Stop, Unfinished};

/// Which promises are taken at their word where they are not proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    #[default]
    Nothing,
    Estimate,
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Promise {
    pub kind: PromiseKind,
    pub span: Span,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromiseKind {
    Unordered,
    Estimate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Proved,
    /// Not proved from the rules, but it holds of every state within reach. Only a search that
    /// goes forward, and so meets no others, may use it.
    Surveyed(Doubt),
    Trusted(Doubt),
    Unused(Doubt),
}

/// What stands in the way of a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Asymmetry(Asymmetry),
    /// As a clause.
    Estimate(&'static str),
}

impl Promise {
    /// Adds those that are not there yet.
    pub fn gather(known: &mut Vec<Self>, more: &[Self]) {
        known.extend_from_slice(more);
        known.sort_by_key(|it| it.span);
        known.dedup_by_key(|it| it.span);
    }
}

impl PromiseKind {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Unordered => "unordered",
            Self::Estimate => "estimate",
        }
    }
}

impl Method {
    /// It compares all the states that would count as one, so its engine has every key.
    pub(super) const CENSUS: Self = Self {
        reason: "an `unordered` that is not proved is tested in every state",
        ..Self::EXPLORING
    };
}

impl Run<'_> {
    /// The unproved promises that the searches so far rest on.
    pub fn trusted(&self) -> Vec<Promise> {
        let is_trusted = |it: &Promise| matches!(it.standing, Standing::Trusted(_));
        self.promises().into_iter().filter(is_trusted).collect()
    }

    pub(super) fn promises(&self) -> Vec<Promise> {
        self.unordered
            .iter()
            .flatten()
            .copied()
            .chain(self.estimate)
            .collect()
    }

    /// Tries to prove each `unordered`, once for all the searches.
    pub(super) fn weigh_unordered(&mut self) -> Result<(), Halt> {
        if self.unordered.is_some() {
            return Ok(());
        }
        let interrupt: Interrupt = &|| self.control.check().is_err();
        let verdicts = analysis::prove_unordered(self.instance, interrupt)?;
        if verdicts.iter().any(Result::is_err) && interrupt() {
            return Err(self.interruption());
        }
        let standing = |verdict: Result<(), Asymmetry>| match verdict.map_err(Doubt::Asymmetry) {
            Ok(()) => Standing::Proved,
            Err(doubt) if self.trust() == Trust::Everything => Standing::Trusted(doubt),
            Err(doubt) => Standing::Unused(doubt),
        };
        let lines = self.instance.program.unordered.iter().zip(verdicts);
        let promises = lines.map(|(line, verdict)| Promise {
            kind: PromiseKind::Unordered,
            span: line.span,
            standing: standing(verdict),
        });
        self.unordered = Some(promises.collect());
        Ok(())
    }

    /// A promise was made of the file's own goal.
    pub(super) fn trust(&self) -> Trust {
        match self.instance.program.has_replaced_goal {
            true => Trust::Nothing,
            false => self.settings.trust,
        }
    }

    /// The places of the `unordered` lines that a search may use.
    pub(super) fn symmetries(&self, method: Method, only_goes_forward: bool) -> Vec<usize> {
        let may_use = |promise: &Promise| match promise.standing {
            Standing::Proved | Standing::Trusted(_) => true,
            Standing::Surveyed(_) => only_goes_forward,
            Standing::Unused(_) => method == Method::CENSUS,
        };
        let promises = self.unordered.iter().flatten().enumerate();
        promises.filter(|it| may_use(it.1)).map(|it| it.0).collect()
    }

    /// Comes before counting states, which a true `unordered` lowers whether or not the rules show
    /// it to be true. Gives the layers that were finished, if a limit comes first.
    pub(super) fn survey_unordered(&mut self) -> Result<Option<Exploration>, Halt> {
        self.weigh_unordered()?;
        let is_unused = |it: &Promise| matches!(it.standing, Standing::Unused(_));
        if self.is_surveyed || !self.unordered.iter().flatten().any(is_unused) {
            return Ok(None);
        }
        let counted = self.on_some_engine(Method::CENSUS, |stage| {
            let census = search::census(stage.engine, stage.control);
            let halt = |keys: &search::LayerCounts| match keys.ending {
                Err(Unfinished::Stopped(stop)) if stop != Stop::Moves => Some(stage.halt(stop)),
                _ => None,
            };
            (census.keys.map(|keys| (halt(&keys), keys)), census.stats)
        })?;
        match counted {
            Some((Some(halt), keys)) => {
                return Ok(Some(Exploration {
                    layers: keys.layers,
                    goals: keys.goals,
                    ..Exploration::stopped(halt.into_limit()?)
                }));
            }
            Some((None, _)) => {
                for promise in self.unordered.iter_mut().flatten() {
                    if let Standing::Unused(doubt) = promise.standing {
                        promise.standing = Standing::Surveyed(doubt);
                    }
                }
            }
            None => {}
        }
        self.is_surveyed = true;
        Ok(None)
    }

    /// The same, for a search that has no use for part of the space.
    pub(super) fn finish_survey(&mut self) -> Result<(), Halt> {
        let limit = self.survey_unordered()?.and_then(|it| it.limit);
        limit.map_or(Ok(()), |limit| Err(Halt::Limit(limit)))
    }

    /// Says what an answer rests on, and keeps what is only trusted out of its proved bound.
    pub(super) fn qualify(&mut self, mut solving: Solving) -> Solving {
        let evidence = &mut solving.evidence;
        let rests_on_estimate = match solving.answer {
            Answer::Solved { .. } => evidence.optimality == Optimality::IfTrusted,
            Answer::Unsolvable => false,
            Answer::Stopped { .. } => evidence.trusted_bound.is_some(),
        };
        if let Some(Promise { standing, .. }) = &mut self.estimate
            && let Standing::Trusted(doubt) = *standing
            && !rests_on_estimate
        {
            *standing = Standing::Unused(doubt);
        }
        evidence.trusted = self.trusted();
        if evidence
            .trusted
            .iter()
            .any(|it| it.kind == PromiseKind::Unordered)
        {
            evidence.proven_bound = Some(0);
            if evidence.optimality == Optimality::Proven {
                evidence.optimality = Optimality::IfTrusted;
            }
            if let Answer::Stopped { lower_bound, .. } = &mut solving.answer {
                let bound = Some(std::mem::take(lower_bound)).filter(|&it| it > 0);
                evidence.trusted_bound = evidence.trusted_bound.max(bound);
            }
        }
        solving
    }
}
