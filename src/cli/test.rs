//! `wend test`

use std::path::Path;

use super::args::TestArgs;
use super::console::Console;
use super::files::{Extras, FileReader, puzzles_in};
use super::halt::Placeholder;
use super::instances::{InstanceName, is_typed};
use super::machine::Machine;
use super::{Status, codes};
use crate::lang::check::{Case, Puzzle};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::eval::Seen;
use crate::lang::model::{Expr, ExprKind, Instance, Value};
use crate::render::words::{counted, number};
use crate::render::{Reporter, TextStyle, clean};
use crate::solve::{Evaluation, Halt, Planner, Question, Results};

struct Tester<'a> {
    console: &'a Console,
    machine: &'a Machine<'a>,
    planner: Planner<'a>,
    args: &'a TestArgs,
    /// Of each case or instance, and of each file that could not be loaded.
    outcomes: Vec<Status>,
}

/// What one instance is held to, and how to speak of it.
struct Expectation<'a> {
    expects: &'a [Expr],
    subject: String,
    /// How many of its file's tests are still to run, itself included.
    left: usize,
    /// The flag that picks it.
    flag: &'static str,
    /// Says of a diagnostic which instance it is about.
    place: &'a dyn Fn(Diagnostic) -> Diagnostic,
}

pub fn run(args: &TestArgs, console: &Console) -> Status {
    if let Some(status) = (args.watch).run(&args.paths, &args.instance, console) {
        return status;
    }
    let (machine, settings) = (&args.search.machine(console), args.search.settings());
    let paths = match puzzles_in(&args.paths) {
        Ok(paths) => paths,
        Err(refusal) => {
            console.diagnose([&refusal], &Sources::default());
            return Status::Mistake;
        }
    };
    let mut tester = Tester {
        console,
        machine,
        planner: Planner::new(settings, machine),
        args,
        outcomes: Vec::new(),
    };
    for path in paths.iter().take_while(|_| !machine.is_interrupted()) {
        tester.test_file(path);
    }
    tester.sum_up()
}

impl Tester<'_> {
    fn test_file(&mut self, path: &Path) {
        let (file, mut reader) = (clean(&path.display().to_string()), FileReader::default());
        if self.load_and_test(path, &file, &mut reader).is_none() {
            self.console.diagnose(&reader.diagnostics, &reader.sources);
            self.record(Status::Mistake, &file);
        }
    }

    fn load_and_test(&mut self, path: &Path, file: &str, reader: &mut FileReader) -> Option<()> {
        let chosen = &self.args.instance;
        let by_default = (chosen.input.is_some() && chosen.case.is_none()).then_some("solvable");
        let extras = Extras {
            expect: self.args.expect.as_deref().or(by_default),
            ..Extras::default()
        };
        (self.machine).begin_reading(Placeholder::Nothing, is_typed(chosen.input.as_deref()));
        let mut puzzle = reader.puzzle(path, chosen, extras)?;
        puzzle.patience = self.machine.patience();
        let case = reader.case(&puzzle, chosen)?;
        let Some(input) = &chosen.input else {
            self.test_cases(&puzzle, case, file, &reader.sources);
            return Some(());
        };
        let expects = expects(&puzzle, case);
        if expects.is_empty() {
            let mistake = Diagnostic::error(
                codes::FAILED_EXPECT,
                "the case has no `expect` to hold the instances to",
            );
            return reader.note(Err(mistake.with_help("add one, or give `--expect`")));
        }
        let (mut rounds, picked) = reader.rounds(&puzzle, case, input, chosen)?;
        for (left, index) in (1..=picked.len())
            .rev()
            .zip(picked)
            .take_while(|_| !self.machine.is_interrupted())
        {
            let name = InstanceName::of_round(&rounds, index);
            let test = Expectation {
                expects: &expects,
                subject: "this instance".into(),
                left,
                flag: "--only",
                place: &|it| name.place_in_data(it),
            };
            let status = self.run_test(&test, || rounds.instance(index), &reader.sources);
            let name = name.in_batch().unwrap_or("instance 1 of 1".into());
            self.record(status, &format!("{file}: {}", clean(&name)));
        }
        Some(())
    }

    /// With `--expect`, the defaults and the cases that expect nothing are tested too.
    fn test_cases(&mut self, puzzle: &Puzzle, only: Option<&Case>, file: &str, sources: &Sources) {
        let cases = std::iter::once(None).chain(puzzle.cases.iter().map(Some));
        let tests: Vec<_> = cases
            .filter(|case| only.is_none_or(|only| case.is_some_and(|it| std::ptr::eq(it, only))))
            .map(|case| (case, expects(puzzle, case)))
            .filter(|(_, expects)| !expects.is_empty())
            .collect();
        if tests.is_empty() {
            let line = format!("{:7}  {file} has no `expect` lines", "");
            self.console
                .print(&(self.console.theme.paint(TextStyle::Faint, line) + "\n"));
        }
        for (left, (case, expects)) in (1..=tests.len())
            .rev()
            .zip(tests)
            .take_while(|_| !self.machine.is_interrupted())
        {
            let subject = case.map_or("the default instance".into(), |it| {
                format!("the case \"{}\"", it.name)
            });
            let test = Expectation {
                expects: &expects,
                subject: subject.clone(),
                left,
                flag: "--case",
                place: &|it| match it.code {
                    codes::FAILED_EXPECT => it,
                    _ => it.with_note(format!("in {subject}")),
                },
            };
            let status = self.run_test(&test, || puzzle.instance(case), sources);
            let name = case.map_or("the defaults".into(), |it| clean(&it.name));
            self.record(status, &format!("{file}: {name}"));
        }
    }

    fn run_test(
        &mut self,
        test: &Expectation,
        instance: impl FnOnce() -> Result<Instance, Diagnostic>,
        sources: &Sources,
    ) -> Status {
        self.machine.begin_instance(Placeholder::Nothing, test.left);
        let outcome = instance().and_then(|instance| self.outcome(test, &instance, sources));
        self.machine.rest();
        outcome.unwrap_or_else(|error| {
            let error = (test.place)(error);
            self.console.diagnose([&error], sources);
            let status = Status::after(&error);
            if status == Status::Limit {
                self.machine.explain_stop();
            }
            status
        })
    }

    fn outcome(
        &mut self,
        test: &Expectation,
        instance: &Instance,
        sources: &Sources,
    ) -> Result<Status, Diagnostic> {
        let console = self.console;
        let aside = Reporter {
            theme: console.error_theme,
            sources,
            instance,
        };
        let mut run = self.planner.run(instance);
        let answered = run.answer(&Question::new(test.expects));
        for run_stats in run.run_stats.iter().filter(|_| self.args.search.stats) {
            console.tell(&format!("\n{}", aside.stats(run_stats)));
        }
        console.tell(&aside.caveat(&run.trusted()));
        let results = match answered {
            Ok(results) => results,
            Err(Halt::Mistake(mistake)) => return Err(aside.mistake(&mistake)),
            Err(Halt::Limit(limit)) => {
                console.tell(&aside.theme.no_answer(limit));
                return Ok(Status::Limit);
            }
        };
        let failures = (test.expects.iter())
            .filter_map(|expect| failure(expect, test, &results, instance).transpose())
            .map(|failure| failure.map(test.place))
            .collect::<Result<Vec<_>, _>>()?;
        console.diagnose(&failures, sources);
        Ok(if failures.is_empty() {
            Status::Done
        } else {
            Status::No
        })
    }

    fn record(&mut self, status: Status, name: &str) {
        let (style, word) = match status {
            Status::Done => (TextStyle::Good, "ok"),
            Status::No => (TextStyle::Bad, "FAILED"),
            Status::Mistake => (TextStyle::Bad, "ERROR"),
            Status::Limit => (TextStyle::Caution, "stopped"),
        };
        let word = self.console.theme.paint(style, format!("{word:>7}"));
        self.console.print(&format!("{word}  {name}\n"));
        self.outcomes.push(status);
    }

    fn sum_up(&self) -> Status {
        let count = |status| self.outcomes.iter().filter(|&&it| it == status).count();
        let noun = if self.args.instance.input.is_some() {
            "instance"
        } else {
            "case"
        };
        let mut parts = vec![format!("{} passed", counted(count(Status::Done), noun))];
        let others = [
            (Status::No, "failed"),
            (Status::Mistake, "could not run"),
            (Status::Limit, "stopped at a limit"),
        ];
        for (status, what) in others.into_iter().filter(|(status, _)| count(*status) > 0) {
            parts.push(format!("{} {what}", number(count(status))));
        }
        let mut status = self.outcomes.iter().copied().max().unwrap_or(Status::Done);
        if self.machine.is_interrupted() {
            parts.push("and the run was interrupted".into());
            status = status.max(Status::Limit);
        }
        let style = if status == Status::Done {
            TextStyle::Good
        } else {
            TextStyle::Bad
        };
        self.console
            .paragraph(&(self.console.theme.paint(style, parts.join(", ") + ".") + "\n"));
        status
    }
}

/// Those of the case, and that of `--expect`.
fn expects(puzzle: &Puzzle, case: Option<&Case>) -> Vec<Expr> {
    let own = case.into_iter().flat_map(|it| &it.expects);
    own.chain(&puzzle.expect).cloned().collect()
}

/// Points at the part of an `expect` that is false, with the values that it compared.
fn failure(
    expect: &Expr,
    test: &Expectation,
    results: &Results,
    instance: &Instance,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let message = format!("{} does not come out as expected", test.subject);
    let mut diagnostic = Diagnostic::error(codes::FAILED_EXPECT, message);
    let why = format!(
        "there is no solution; `wend solve` with `{}` says why",
        test.flag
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
    use crate::lang::model::Op::{Coerce, MakeList, MakeMap, MakeSet, MakeTuple, Negate};
    match &expr.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Apply(MakeTuple | MakeList | MakeSet | MakeMap | Negate | Coerce(_), parts) => {
            parts.iter().all(is_spelled_out)
        }
        _ => false,
    }
}
