//! Works out one constant or start from just the declarations that it needs, so that a mistake or
//! a slow constant elsewhere does not matter.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Draft;
use crate::lang::check::{self, Flags};
use crate::lang::diagnostic::Sources;
use crate::lang::eval::Interpreter;
use crate::lang::resolve::Symbol;
use crate::lang::syntax::ast::DeclarationKind;
use crate::render::value::for_eval;

const PATIENCE: Duration = Duration::from_millis(500);
/// Of a value that is worth printing, in the values that it holds.
const HEAVIEST: u64 = 2500;

pub struct Worked {
    /// As `wend eval` prints it. `None` if it is huge, or differs between starts.
    pub value: Option<String>,
    /// For a state variable, as it is written on its own line or on that of its start value.
    pub domain: Option<String>,
}

impl Draft {
    pub(super) fn work_out(&self, symbol: &Symbol) -> Option<Worked> {
        let mut declarations = self.file.declarations.iter();
        let board = declarations.position(|it| matches!(it.kind, DeclarationKind::Board(_)));
        let with = |board: Option<usize>| {
            let needed = self.needed_by([symbol.declaration].into_iter().chain(board).collect());
            work_out(&needed, &symbol.name.text)
        };
        with(None).or_else(|| with(Some(board?)))
    }

    /// The text of these declarations, and of those that they mention in turn.
    fn needed_by(&self, mut waiting: Vec<usize>) -> String {
        let span_of = |place: usize| self.file.declarations[place].span;
        let mut needed = BTreeSet::new();
        while let Some(place) = waiting.pop() {
            if !needed.insert(place) {
                continue;
            }
            let uses = self.symbols.uses_in(span_of(place));
            waiting.extend(uses.map(|(_, symbol)| symbol.declaration));
        }
        let lines = needed.into_iter().map(|it| self.sources.text(span_of(it)));
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}

fn work_out(text: &str, name: &str) -> Option<Worked> {
    let mut sources = Sources::default();
    let source = sources.add("", text);
    let flags = Flags {
        eval: Some(sources.add("", name)),
        ..Flags::default()
    };
    let mut puzzle = check::check(&source, &flags).puzzle?;
    puzzle.patience.max_time = Some(PATIENCE);
    let (instance, expr) = (puzzle.instance(None).ok()?, puzzle.eval.as_ref()?);
    let mut interpreter = Interpreter::new(&instance);
    let mut values = (instance.starts.iter()).map(|start| interpreter.evaluate(expr, start).ok());
    let value = values.next().flatten().filter(|first| {
        first.weight().max(first.elements().len()) <= HEAVIEST
            && values.all(|other| other.as_ref() == Some(first))
    });
    let variable = puzzle.program.variables.iter().find(|it| it.name == name);
    Some(Worked {
        value: value.map(|value| for_eval(&value, &expr.ty, &instance)),
        domain: (variable.and_then(|it| it.domain_span)).map(|span| sources.text(span).into()),
    })
}
