//! Warnings of what never happens, or always does, in every instance of a file.

use std::collections::{BTreeMap, BTreeSet};

use super::codes;
use super::gauge::conjuncts;
use super::probe::Probe;
use super::survey::{MoveCounts, Survey};
use crate::lang::diagnostic::{Code, Diagnostic, Span};
use crate::lang::eval::{Obstacle, fuse};
use crate::lang::model::{
    Clause, Constraint, Expr, ExprKind, Instance, Program, Set, Type, Value, VariableId,
};

/// For working out one part of the text, for all the instances together.
const BUDGET: u64 = 20_000;
const MOST_LABELS: usize = 4;

struct Observations<'a> {
    program: &'a Program,
    surveys: &'a [Survey<'a>],
}

/// There must be at least one survey.
pub fn of_all(surveys: &[Survey], may_be_unsolvable: bool) -> Vec<Diagnostic> {
    let program = &*surveys[0].instance.program;
    let evidence = Observations { program, surveys };
    if let Some(warning) = evidence.start_breaks_constraint() {
        return vec![warning];
    }
    if surveys.iter().all(|survey| survey.coverage.states == 0) {
        return Vec::new();
    }
    let moves = (0..program.moves.len()).filter_map(|index| evidence.never_legal(index));
    let constraints =
        (0..program.constraints.len()).filter_map(|index| evidence.idle_constraint(index));
    let goal = evidence.impossible_goal().filter(|_| !may_be_unsolvable);
    moves
        .chain(constraints)
        .chain(evidence.start_is_goal())
        .chain(goal)
        .collect()
}

impl Observations<'_> {
    fn is_whole(&self) -> bool {
        self.surveys.iter().all(|survey| survey.coverage.is_whole)
    }

    fn in_every_case(&self) -> &'static str {
        if self.surveys.len() > 1 {
            " in every case"
        } else {
            ""
        }
    }

    /// What is claimed, as strongly as the states tried allow, and a note that says which they were.
    fn claim(&self, code: Code, claim: &str) -> Diagnostic {
        let states: u64 = self
            .surveys
            .iter()
            .map(|survey| survey.coverage.states)
            .sum();
        if self.is_whole() {
            let note = format!(
                "proved: every reachable state was tried{} ({states} in all)",
                self.in_every_case()
            );
            return Diagnostic::warning(code, claim).with_note(note);
        }
        Diagnostic::warning(code, format!("{claim} in the states tried")).with_note(format!(
            "not proved: {states} states were tried, and more can be reached"
        ))
    }

    fn never_legal(&self, index: usize) -> Option<Diagnostic> {
        let tallies = || self.surveys.iter().map(|survey| &survey.tallies[index]);
        if tallies().any(|tally| tally.legal + tally.failed > 0) {
            return None;
        }
        let mut stoppers = BTreeMap::<(Span, Obstacle), u64>::new();
        for (stopper, count) in tallies().flat_map(|tally| &tally.rejected) {
            *stoppers.entry(*stopper).or_default() += count;
        }
        let (declared, tried) = (&self.program.moves[index], stoppers.values().sum::<u64>());
        let mut stoppers = Vec::from_iter(stoppers);
        stoppers.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let claim = |what| {
            self.claim(
                codes::NEVER_LEGAL,
                &format!("the move `{}` {what}", declared.name),
            )
        };
        let blame = |warning: Diagnostic, &((span, obstacle), count): &(_, u64)| {
            let how_often = match count == tried {
                true => "every time".into(),
                false => format!("in {count} of {tried} tries"),
            };
            warning.with_label(span, format!("{} {how_often}", self.complaint(obstacle)))
        };
        Some(match stoppers.as_slice() {
            [] => claim("is never tried").with_label(
                declared.name_span,
                "its parameters never have values to take",
            ),
            [((_, Obstacle::NoChange), _)] => claim("never changes the state")
                .with_label(declared.name_span, "a move that changes nothing is skipped"),
            _ => {
                let warning = claim("is never legal").with_label(declared.name_span, "never made");
                stoppers.iter().take(MOST_LABELS).fold(warning, blame)
            }
        })
    }

    fn complaint(&self, obstacle: Obstacle) -> String {
        match obstacle {
            Obstacle::Require => "this is false".into(),
            Obstacle::Edge => "this goes off the board".into(),
            Obstacle::Domain(variable) => {
                format!(
                    "this leaves `{}` outside its domain",
                    self.program.variables[variable.0].name
                )
            }
            Obstacle::Constraint(_) => "it breaks this".into(),
            Obstacle::NoChange => "it changes nothing".into(),
        }
    }

    fn idle_constraint(&self, index: usize) -> Option<Diagnostic> {
        let (constraint, obstacle) = (
            &self.program.constraints[index],
            Obstacle::Constraint(index),
        );
        let matters = |survey: &Survey| {
            let stops =
                |tally: &MoveCounts| tally.rejected.contains_key(&(constraint.span, obstacle));
            survey.tallies.iter().any(stops)
                || survey
                    .broken_starts
                    .iter()
                    .any(|it| it.obstacle == obstacle)
        };
        if self.surveys.iter().any(matters)
            || self
                .surveys
                .iter()
                .all(|it| self.awaits_data(constraint, it.instance))
        {
            return None;
        }
        if self.rests_on_the_level(constraint) {
            return None;
        }
        let keyword = if constraint.wanted { "always" } else { "never" };
        let claim = self.claim(
            codes::IDLE_CONSTRAINT,
            &format!("this `{keyword}` rules nothing out"),
        );
        Some(claim.with_label(constraint.span, "no move is stopped by this").with_help(
            "check that it says what you mean; if the other rules already see to it, it can go",
        ))
    }

    /// Whether pieces ever meet is a matter of the picture that they start on, and a rule
    /// about that is no less right for being idle on this one.
    fn rests_on_the_level(&self, constraint: &Constraint) -> bool {
        let is_piece = |it: &&VariableId| self.program.variables[it.0].ty.mentions(&Type::Cell);
        let pieces = constraint
            .condition
            .variables_read()
            .iter()
            .filter(is_piece)
            .count();
        pieces > 1 && self.surveys[0].instance.picture.is_some()
    }

    /// Whether a constraint is about a collection that these settings leave empty, as a list of
    /// walls may be. Other settings would fill it.
    fn awaits_data(&self, constraint: &Constraint, instance: &Instance) -> bool {
        let budget = self.budget_of_each();
        let fuse = fuse(budget);
        let mut probe = Probe::new(instance, budget, &fuse);
        let mut pending = Vec::from_iter(constraint.clauses.iter().map(Clause::expr));
        pending.push(&constraint.condition);
        while let Some(expr) = pending.pop() {
            if !expr.is_constant() {
                pending.extend(expr.kind.children());
            } else if let Ok(value @ (Value::List(_) | Value::Set(_) | Value::Map(_))) =
                probe.interpreter.evaluate(expr, &[])
                && value.elements().is_empty()
                && names_a_constant(expr)
            {
                return true;
            }
        }
        false
    }

    fn budget_of_each(&self) -> u64 {
        BUDGET / self.surveys.len() as u64
    }

    fn start_breaks_constraint(&self) -> Option<Diagnostic> {
        if self
            .surveys
            .iter()
            .any(|it| it.broken_starts.len() < it.instance.starts.len())
        {
            return None;
        }
        let rejection = self
            .surveys
            .iter()
            .find_map(|survey| survey.broken_starts.first())?;
        let which = match self.surveys.iter().any(|it| it.instance.starts.len() > 1) {
            true => "every start",
            false => "the start",
        };
        let message = format!("{which} breaks a constraint{}", self.in_every_case());
        let label = rejection
            .because
            .as_deref()
            .unwrap_or("this is broken before any move");
        Some(
            Diagnostic::warning(codes::START_BREAKS_CONSTRAINT, message)
                .with_label(rejection.span, label)
                .with_note("proved: such a start is skipped, so there is no solution"),
        )
    }

    fn start_is_goal(&self) -> Option<Diagnostic> {
        let goal = self
            .program
            .goals
            .first()
            .filter(|_| self.program.objective.is_none())?;
        self.surveys
            .iter()
            .all(|survey| survey.starts().any(|start| start.is_goal))
            .then(|| {
                let message = format!("the start is already a goal{}", self.in_every_case());
                Diagnostic::warning(codes::START_IS_GOAL, message)
                    .with_label(goal.span, "this holds before any move")
                    .with_note("proved: the solution has no moves")
            })
    }

    /// Not meeting a goal in a sample is what any hard puzzle does, so this needs a proof.
    fn impossible_goal(&self) -> Option<Diagnostic> {
        let goal = self.program.goals.first()?;
        if self
            .surveys
            .iter()
            .any(|survey| survey.nodes.iter().any(|node| node.is_goal))
        {
            return None;
        }
        let parts = conjuncts(self.program);
        let budget = self.budget_of_each() / parts.len() as u64;
        let outside = (parts.into_iter()).find(|part| {
            self.surveys
                .iter()
                .all(|it| is_false_throughout(part, it.instance, budget))
        });
        match outside {
            Some(part) => Some(self.outside_domains(part)),
            None => self.is_whole().then(|| {
                self.claim(
                    codes::IMPOSSIBLE_GOAL,
                    "the goal holds in no reachable state",
                )
                .with_label(goal.span, "there is no solution")
                .with_help(
                    "`wend solve` shows what stops each move, and the state that comes nearest",
                )
            }),
        }
    }

    fn outside_domains(&self, part: &Expr) -> Diagnostic {
        let mut warning = Diagnostic::warning(codes::IMPOSSIBLE_GOAL, "the goal cannot hold")
            .with_label(part.span, "this is always false")
            .with_note(format!(
                "proved: every value that the domains allow was tried{}",
                self.in_every_case()
            ));
        let domains = part
            .variables_read()
            .into_iter()
            .filter_map(|it| self.program.variables[it.0].domain_span);
        for domain in domains
            .collect::<BTreeSet<_>>()
            .into_iter()
            .take(MOST_LABELS)
        {
            warning = warning.with_label(domain, "within this domain");
        }
        warning
    }
}

fn names_a_constant(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |part| found |= matches!(part.kind, ExprKind::Constant(_)));
    found
}

/// Whether a test is false for all the values of the variables that it reads, if those are few.
fn is_false_throughout(test: &Expr, instance: &Instance, budget: u64) -> bool {
    let with_members = |variable: VariableId| {
        Some((
            variable.0,
            instance.domains[variable.0].as_ref()?.members()?,
        ))
    };
    let Some(read) = test
        .variables_read()
        .into_iter()
        .map(with_members)
        .collect::<Option<Vec<(usize, Set)>>>()
    else {
        return false;
    };
    let count = read
        .iter()
        .try_fold(1u64, |count, (_, members)| count.checked_mul(members.len()));
    let fuse = fuse(budget);
    let mut probe = Probe::new(instance, budget, &fuse);
    let mut state = vec![Value::Undefined; instance.domains.len()];
    (0..count.unwrap_or(u64::MAX)).all(|mut combination| {
        for (variable, members) in &read {
            state[*variable] = members.nth(combination % members.len());
            combination /= members.len();
        }
        probe.handle(&state);
        !probe.is_spent()
            && probe
                .interpreter
                .evaluate(test, &state)
                .is_ok_and(|it| !it.is_true())
    })
}
