//! Holds instances to their `expect` lines.

use super::{Batch, InstanceName, Job, Loader, Search, codes};
use crate::lang::check::{Case, Puzzle};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Seen;
use crate::lang::model::{Expr, ExprKind, Instance, Op, Value};
use crate::solve::{Evaluation, Halt, Question, Results};

impl Job {
    /// Holds every instance to a condition. Data that has none, nor a case, must be solvable.
    pub fn expecting(self, condition: Option<&str>) -> Self {
        let by_default = (self.input.is_some() && self.case.is_none()).then_some("solvable");
        let expect = condition.or(by_default).map(str::to_owned);
        Self { expect, ..self }
    }
}

impl Loader {
    /// The job's instances that have something to be held to. Unless it chooses some, those are
    /// among the defaults and the cases.
    pub fn tests<'p>(&mut self, puzzle: &'p Puzzle, job: &Job) -> Option<Batch<'p>> {
        let mut batch = match (&job.case, &job.input) {
            (None, None) => Batch::of_cases(
                puzzle,
                job,
                [None].into_iter().chain(puzzle.cases.iter().map(Some)),
            ),
            _ => self.batch(puzzle, job)?,
        };
        (batch.members).retain(|&(case, _)| expects(puzzle, case).next().is_some());
        if batch.size() == 0 && job.input.is_some() {
            let message = "the case has no `expect` to hold the instances to";
            let mistake = Diagnostic::error(codes::FAILED_EXPECT, message);
            return self.note(Err(mistake.with_help("add one, or give `--expect`")));
        }
        Some(batch)
    }
}

impl Search<'_> {
    /// A diagnostic for each `expect` that does not hold.
    pub fn failures(&mut self) -> Result<Vec<Diagnostic>, Halt> {
        let (puzzle, name) = (self.task.puzzle, self.task.name);
        let case = name.case.as_ref().and_then(|it| puzzle.case(it).ok());
        let results = self.run.answer(&Question::new(expects(puzzle, case)))?;
        let mut failures = Vec::new();
        for expect in expects(puzzle, case) {
            let found = failure(expect, name, &results, self.task.instance)?;
            failures.extend(found.map(|it| name.place_in_test(it)));
        }
        Ok(failures)
    }
}

impl InstanceName {
    /// Says which test a mistake arose in, unless it does so itself.
    pub fn place_in_test(&self, diagnostic: Diagnostic) -> Diagnostic {
        match diagnostic.code {
            _ if self.is_of_data() => self.place_in_data(diagnostic),
            codes::FAILED_EXPECT => diagnostic,
            _ => diagnostic.with_note(format!("in {}", self.as_tested())),
        }
    }

    fn as_tested(&self) -> String {
        match &self.case {
            _ if self.is_of_data() => "this instance".into(),
            Some(name) => format!("the case \"{name}\""),
            None => "the default instance".into(),
        }
    }
}

/// Those of the case, and that of the job.
fn expects<'p>(puzzle: &'p Puzzle, case: Option<&'p Case>) -> impl Iterator<Item = &'p Expr> {
    let own = case.into_iter().flat_map(|it| &it.expects);
    own.chain(&puzzle.expect)
}

/// Points at the part of an `expect` that is false, with the values that it compared.
fn failure(
    expect: &Expr,
    name: &InstanceName,
    results: &Results,
    instance: &Instance,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let message = format!("{} does not come out as expected", name.as_tested());
    let mut diagnostic = Diagnostic::error(codes::FAILED_EXPECT, message);
    let why = format!(
        "there is no solution; `wend solve` with `{}` says why",
        if name.is_of_data() {
            "--only"
        } else {
            "--case"
        }
    );
    let (value, seen) = match results.evaluate(expect, instance)? {
        Evaluation::Value(value, seen) => (value, seen),
        Evaluation::NoSolution(span) => {
            return Ok(Some(
                diagnostic
                    .with_label(span, "this needs a solution")
                    .with_note(why),
            ));
        }
    };
    if value.is_true() {
        return Ok(None);
    }
    let seen_at = |expr: &Expr| seen.iter().rfind(|it| it.span == expr.span);
    let mut culprit = expect;
    while let ExprKind::And(pair) = &culprit.kind {
        let first_holds = seen_at(&pair[1]).is_some()
            || matches!(pair[0].kind, ExprKind::Literal(Value::Bool(true)));
        culprit = &pair[usize::from(first_holds)];
    }
    let operands = match &culprit.kind {
        ExprKind::Compare(..) | ExprKind::Not(_) => culprit.kind.children(),
        _ => Vec::new(),
    };
    let mut telling: Vec<&Seen> = (operands.into_iter())
        .filter(|operand| !is_spelled_out(operand))
        .filter_map(seen_at)
        .collect();
    telling.truncate(2);
    if telling.is_empty() {
        diagnostic = diagnostic.with_label(culprit.span, "this is false");
    }
    for seen in telling {
        let value = match seen.value {
            Value::Undefined => "undefined".into(),
            _ => seen.brief(instance.printer()),
        };
        diagnostic = diagnostic.with_label(seen.span, format!("this is {value}"));
    }
    Ok(Some(match results.is_unsolvable() {
        true => diagnostic.with_note(why),
        false => diagnostic,
    }))
}

fn is_spelled_out(expr: &Expr) -> bool {
    use Op::{Coerce, MakeList, MakeMap, MakeSet, MakeTuple, Negate};
    match &expr.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Apply(MakeTuple | MakeList | MakeSet | MakeMap | Negate | Coerce(_), parts) => {
            parts.iter().all(is_spelled_out)
        }
        _ => false,
    }
}
