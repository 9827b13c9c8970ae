//! The instances that a command works on, and what they are called.

use super::Job;
use super::after::after;
use crate::lang::check::{Case, Puzzle, Rounds, Variation};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::Instance;

/// Instances that are made only when they are asked for.
pub struct Batch<'p> {
    pub puzzle: &'p Puzzle,
    /// Each with its round of the data, if there is data.
    pub(super) members: Vec<(Option<&'p Case>, usize)>,
    rounds: Option<Rounds<'p>>,
    after: Option<String>,
}

#[derive(Default)]
pub struct InstanceName {
    pub case: Option<String>,
    /// What the data calls it.
    pub title: Option<String>,
    /// How many instances the command runs, and how many of those come after this one.
    pub batch_size: usize,
    pub later: usize,
    /// Its place from 1 among the several instances of the data, and their number.
    pub place: Option<(usize, usize)>,
    /// Its first line in the data.
    line: Option<Span>,
}

impl<'p> Batch<'p> {
    /// `None` stands for the defaults.
    pub(super) fn of_cases(
        puzzle: &'p Puzzle,
        job: &Job,
        cases: impl IntoIterator<Item = Option<&'p Case>>,
    ) -> Self {
        Self {
            puzzle,
            members: cases.into_iter().map(|case| (case, 0)).collect(),
            rounds: None,
            after: job.after.clone(),
        }
    }

    pub(super) fn of_rounds(
        puzzle: &'p Puzzle,
        job: &Job,
        case: Option<&'p Case>,
        rounds: Rounds<'p>,
        picked: Vec<usize>,
    ) -> Self {
        Self {
            puzzle,
            members: picked.into_iter().map(|round| (case, round)).collect(),
            rounds: Some(rounds),
            after: job.after.clone(),
        }
    }

    /// The same members, for another thread to make.
    pub(super) fn fork(&self) -> Self {
        Self {
            puzzle: self.puzzle,
            members: self.members.clone(),
            rounds: self.rounds.as_ref().map(Rounds::fork),
            after: self.after.clone(),
        }
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    pub fn name(&self, member: usize) -> InstanceName {
        let ((case, round), rounds) = (self.members[member], self.rounds.as_ref());
        InstanceName {
            case: case.map(|it| it.name.clone()),
            title: rounds.and_then(|it| it.title(round)).map(str::to_owned),
            batch_size: self.size(),
            later: self.size() - member - 1,
            place: (rounds.map(|it| (round + 1, it.len()))).filter(|&(_, total)| total > 1),
            line: rounds.map(|it| it.place(round)),
        }
    }

    /// Others like a member, with other values of the params of these names.
    pub(super) fn variation(
        &mut self,
        member: usize,
        names: &[String],
    ) -> Result<Variation<'p>, Diagnostic> {
        let (case, round) = self.members[member];
        match &mut self.rounds {
            Some(rounds) => rounds.variation(round, names),
            None => self.puzzle.variation(case, names),
        }
    }

    pub fn instance(&mut self, member: usize) -> Result<Instance, Diagnostic> {
        let (case, round) = self.members[member];
        let mut instance = match &mut self.rounds {
            Some(rounds) => rounds.instance(round),
            None => self.puzzle.instance(case),
        }?;
        instance.number = round + 1;
        match &self.after {
            Some(moves) => after(instance, moves),
            None => Ok(instance),
        }
    }
}

impl InstanceName {
    /// Its place in the data, from 1.
    pub fn number(&self) -> usize {
        self.place.map_or(1, |(number, _)| number)
    }

    pub fn is_of_data(&self) -> bool {
        self.line.is_some()
    }

    /// Says which instance of the data a mistake arose in, and points at it.
    pub fn place_in_data(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let is_elsewhere = |line: &Span| {
            diagnostic
                .labels
                .iter()
                .all(|it| it.span.source != line.source)
        };
        if let Some(line) = self.line.filter(is_elsewhere) {
            diagnostic = diagnostic.with_label(line, "in the instance that starts here");
        }
        match self.in_batch() {
            Some(name) => diagnostic.with_note(format!("in {name}")),
            None => diagnostic,
        }
    }

    pub fn in_batch(&self) -> Option<String> {
        let place = self
            .place
            .map(|(number, total)| format!("instance {number} of {total}"));
        match (place, &self.title) {
            (Some(place), Some(title)) => Some(format!("{place}: {title}")),
            (place, title) => place.or(title.clone()),
        }
    }
}
