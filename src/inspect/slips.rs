//! Looks closely at the legal moves of a survey, for what is allowed but seldom meant.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::bounds::{of_items, stray};
use super::codes;
use super::probe::Probe;
use super::survey::Survey;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Interpreter, Seen, Store, fuse};
use crate::lang::model::{Instance, Statement, StatementKind, Value};
use crate::solve::{Action, RuntimeError};

pub fn made(survey: &Survey, budget: u64) -> Vec<RuntimeError> {
    let (instance, fuse) = (survey.instance, fuse(budget));
    let mut probe = Probe::new(instance, budget, &fuse);
    let (mut found, mut places) = (Vec::new(), BTreeSet::new());
    for (number, node) in survey.nodes.iter().enumerate() {
        let mut report = |slip: Diagnostic, attempt: Option<&Action>| {
            if places.insert((slip.code, slip.span())) {
                found.push(RuntimeError::at(
                    slip,
                    survey.path_to(number),
                    attempt.cloned(),
                ));
            }
        };
        probe.handle(&node.state);
        if let Some(error) = cannot_show(&node.state, instance, &mut probe.interpreter) {
            report(error, None);
        }
        let mut labelled = FxHashMap::<String, &Action>::default();
        for action in node.edges.iter().map(|edge| &edge.action) {
            if probe.is_spent() {
                return found;
            }
            probe.handle(&node.state);
            let (described, stores) = probe.interpreter.describe_with_stores(
                &node.state,
                action.move_index,
                &action.arguments,
            );
            if let Some(slip) = stores
                .iter()
                .find_map(|store| leaves_domain(store, instance))
            {
                report(slip, Some(action));
            }
            if let Ok(label) = described.label
                && let Some(other) = labelled.insert(label.clone(), action)
            {
                report(same_label(&label, [other, action], instance), None);
            }
        }
    }
    found
}

fn cannot_show(
    state: &[Value],
    instance: &Instance,
    interpreter: &mut Interpreter,
) -> Option<Diagnostic> {
    instance.program.show.as_ref()?;
    let fault = interpreter
        .show(state)
        .err()
        .filter(|it| !it.is_interruption())?;
    Some(fault.to_diagnostic(instance.printer()))
}

/// The move is legal, so whatever is outside the domain now is back within it by the end.
fn leaves_domain(store: &Store, instance: &Instance) -> Option<Diagnostic> {
    let variable = &instance.program.variables[store.variable.0];
    let whole = (&variable.ty, instance.domains[store.variable.0].as_ref()?);
    let (ty, domain) = (0..store.depth).try_fold(whole, |(ty, domain), _| {
        Some((ty.item(), of_items(domain)?))
    })?;
    let stray = stray(&store.value, ty, domain)?;
    let (span, name) = (store.span, &variable.name);
    let value = Seen {
        span,
        ty: stray.ty.clone(),
        value: stray.value,
    }
    .brief(instance.printer());
    let mut warning = Diagnostic::warning(codes::LEAVES_DOMAIN, format!("`{name}` leaves its domain and comes back within one move"))
        .with_label(span, format!("this stores {value}, and the move is still legal"))
        .with_note("proved by the state below; a domain is checked only when the move ends")
        .with_help("to forbid this, put a `require` before it; if it is meant, work the value out in a `let` first");
    if let Some(domain) = variable.domain_span {
        warning = warning.with_label(domain, "its domain");
    }
    Some(warning)
}

fn same_label(label: &str, pair: [&Action; 2], instance: &Instance) -> Diagnostic {
    let [first, second] =
        pair.map(|it| Interpreter::new(instance).default_label(it.move_index, &it.arguments));
    let [earlier, later] = pair.map(|action| label_place(action, instance));
    let warning = Diagnostic::warning(
        codes::SAME_LABEL,
        format!("two legal moves are both called `{label}`"),
    )
    .with_note("proved by the state below; a solution cannot say which of the two it means")
    .with_help("put what tells them apart in the `label`");
    match earlier == later {
        true => warning.with_label(later, format!("the same for `{first}` and `{second}`")),
        false => warning
            .with_label(later, format!("`{second}`"))
            .with_label(earlier, format!("`{first}`")),
    }
}

/// A move's last `label` line, or else its name.
fn label_place(action: &Action, instance: &Instance) -> Span {
    let declared = &instance.program.moves[action.move_index];
    let mut place = declared.name_span;
    Statement::walk(&declared.body, &mut |statement| {
        if matches!(statement.kind, StatementKind::Label(_)) {
            place = statement.span;
        }
    });
    place
}
