//! Each test gives text to the checker, and looks at the values or the messages that come back.

mod ambiguity;
mod conversions;
mod files;
mod formats;
mod input;
mod limits;
mod round_trip;
mod soundness;
mod types;

use super::*;
use crate::lang::diagnostic::Sources;
use crate::lang::eval::Evaluator;

/// A puzzle with its flags and data, as the command line would give them.
#[derive(Default)]
struct Trial {
    sources: Sources,
    flags: Flags,
    /// The end of the name of each file, such as `.csv`.
    ending: &'static str,
}

impl Trial {
    fn of_files(ending: &'static str) -> Self {
        Self {
            ending,
            ..Self::default()
        }
    }

    fn set(mut self, name: &str, value: &str) -> Self {
        let (from_file, value) = value
            .strip_prefix('@')
            .map_or((false, value), |data| (true, data));
        let value = self.sources.add(format!("setting{}", self.ending), value);
        self.flags.sets.push(SetFlag {
            name: name.into(),
            value,
            from_file,
        });
        self
    }

    fn check(&mut self, text: &str) -> Checked {
        let source = self.sources.add("test", text);
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(64 << 20);
            thread
                .spawn_scoped(scope, || check(&source, &self.flags))
                .unwrap()
                .join()
                .unwrap()
        })
    }

    fn describe(&self, diagnostic: &Diagnostic) -> String {
        let place = diagnostic
            .span()
            .map(|span| self.sources.get(span.source).position(span.start));
        let (line, column) = place.unwrap_or_default();
        let labels = diagnostic.labels.iter().map(|label| &label.text);
        let rest: Vec<&str> = labels
            .chain(&diagnostic.notes)
            .chain(&diagnostic.help)
            .map(String::as_str)
            .collect();
        format!(
            "{line}:{column} {}: {}; {}",
            diagnostic.code.0,
            diagnostic.message,
            rest.join("; ")
        )
    }

    fn puzzle(&mut self, text: &str, expression: &str) -> Result<Puzzle, String> {
        self.flags.eval = Some(self.sources.add("eval", expression));
        let Checked {
            puzzle,
            diagnostics,
            ..
        } = self.check(text);
        puzzle.ok_or_else(|| {
            diagnostics
                .iter()
                .map(|it| self.describe(it))
                .collect::<Vec<_>>()
                .join("\n")
        })
    }

    fn value_in(&self, puzzle: &Puzzle, instance: Result<Instance, Diagnostic>) -> String {
        let expr = puzzle.eval.as_ref().unwrap();
        let values = instance.map(|instance| {
            let value = |start: &Vec<_>| match Evaluator::of(&instance).evaluate(expr, start) {
                Ok(value) => instance.printer().quoted(&value, &expr.ty),
                Err(fault) => self.describe(&fault.to_diagnostic(instance.printer())),
            };
            instance
                .starts
                .iter()
                .map(value)
                .collect::<Vec<_>>()
                .join(" | ")
        });
        values.unwrap_or_else(|mistake| self.describe(&mistake))
    }

    /// The value of an expression in each start of the first case, or else what is wrong.
    fn eval(mut self, text: &str, expression: &str) -> String {
        match self.puzzle(text, expression) {
            Ok(puzzle) => self.value_in(&puzzle, puzzle.instance(puzzle.cases.first())),
            Err(mistakes) => mistakes,
        }
    }

    /// The same for each round of some data, after its title. A file that the data names holds
    /// its own name, with a line end for each `/`.
    fn rounds(mut self, text: &str, expression: &str, data: &str, counted: bool) -> Vec<String> {
        let puzzle = match self.puzzle(text, expression) {
            Ok(puzzle) => puzzle,
            Err(mistakes) => return vec![mistakes],
        };
        let data = self.sources.add(format!("data{}", self.ending), data);
        let mut open = |name: &str| Ok(self.sources.add(name, name.replace('/', "\n")));
        match puzzle.rounds(None, data, counted, &mut open) {
            Ok(mut rounds) => (0..rounds.len())
                .map(|index| {
                    let title = rounds.title(index).map(|title| format!("{title}: "));
                    title.unwrap_or_default() + &self.value_in(&puzzle, rounds.instance(index))
                })
                .collect(),
            Err(mistake) => vec![self.describe(&mistake)],
        }
    }

    /// What `wend check` finds without a search.
    fn findings(&mut self, text: &str) -> Vec<Diagnostic> {
        let Checked {
            puzzle,
            mut diagnostics,
            ..
        } = self.check(text);
        if let Some(puzzle) = puzzle {
            let cases = std::iter::once(None).chain(puzzle.cases.iter().map(Some));
            match cases
                .map(|case| puzzle.instance(case))
                .collect::<Result<Vec<_>, _>>()
            {
                Ok(instances) => diagnostics.extend(puzzle.false_comparisons(&instances)),
                Err(mistake) => diagnostics.push(mistake),
            }
        }
        diagnostics
    }
}

fn eval(text: &str, expression: &str) -> String {
    Trial::default().eval(text, expression)
}

fn errors(text: &str) -> Vec<String> {
    let mut trial = Trial::default();
    trial
        .findings(text)
        .iter()
        .filter(|it| it.is_error())
        .map(|it| trial.describe(it))
        .collect()
}

/// Holds each text to exactly one error, which says what is expected.
#[track_caller]
fn assert_errors(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(text, expected)| {
        let found = errors(text);
        let start: String = text.chars().take(200).collect();
        (found.len() != 1 || !found[0].contains(expected))
            .then(|| format!("{start}\nexpected {expected}, found {found:#?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
