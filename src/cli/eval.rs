//! `wend eval`

use super::args::EvalArgs;
use super::console::Console;
use super::files::Extras;
use super::instances::{Request, Subject};
use super::machine::Machine;
use super::{Status, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Interpreter;
use crate::render::value;
use crate::solve::RuntimeError;

pub fn run(args: &EvalArgs, console: &Console) -> Status {
    let request = Request {
        console,
        machine: &Machine::new(console, None, None),
        file: &args.file,
        chosen: &args.instance,
        extras: Extras {
            eval: Some(&args.expr),
            ..Extras::default()
        },
        json: false,
    };
    request.for_each_instance(|_| Ok(()), evaluate)
}

fn evaluate(subject: &Subject) -> Result<Status, RuntimeError> {
    let Subject {
        console,
        instance,
        puzzle,
        ..
    } = subject;
    let expr = puzzle.eval.as_ref().expect("the checker was given one");
    let start = match instance.starts.first() {
        Some(start) => start.as_slice(),
        None if expr.is_constant() => &[],
        None => {
            let refusal = Diagnostic::error(codes::NO_START, "this instance has no start");
            return Err(refusal.with_label(expr.span, "this reads the state").into());
        }
    };
    let value = Interpreter::new(instance).evaluate(expr, start);
    let value = value.map_err(|fault| fault.to_diagnostic(instance.printer()))?;
    console.print(&value::for_eval(&value, &expr.ty, instance));
    Ok(Status::Done)
}
