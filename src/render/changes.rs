//! States, and the differences between them, written as the assignments that would make them.

use super::theme::clean;
use super::words::brief;
use crate::lang::model::{Instance, Printer, Set, Type, Value};

/// A list or set no longer than this is clearer whole than by its changes.
const SHORT: usize = 40;
const LONGEST_VALUE: usize = 400;
const MOST_CHANGES: usize = 12;

/// `name = value` for each of the chosen variables.
pub fn whole(instance: &Instance, state: &[Value], chosen: impl Fn(usize) -> bool) -> Vec<String> {
    let variables = instance.program.variables.iter().zip(state).enumerate();
    (variables.filter(|(index, _)| chosen(*index)))
        .map(|(_, (it, value))| assignment(&it.name, value, &it.ty, instance.printer()))
        .collect()
}

pub fn between(
    instance: &Instance,
    [before, after]: [&[Value]; 2],
    chosen: impl Fn(usize) -> bool,
) -> Vec<String> {
    let mut changes = Vec::new();
    for (index, variable) in instance.program.variables.iter().enumerate() {
        if chosen(index) && before[index] != after[index] {
            let values = [&before[index], &after[index]];
            changes.extend(of_variable(
                &variable.name,
                values,
                &variable.ty,
                instance.printer(),
            ));
        }
    }
    if changes.len() > MOST_CHANGES + 1 {
        let others = changes.split_off(MOST_CHANGES).len();
        changes.push(format!("and {others} more"));
    }
    changes
}

fn of_variable(name: &str, [old, new]: [&Value; 2], ty: &Type, printer: Printer) -> Vec<String> {
    let is_long = || new.weight() > SHORT as u64 || printer.quoted(new, ty).len() > SHORT;
    let same_length = old.elements().len() == new.elements().len();
    let by_item = |key_type: &Type| {
        let items = (0..).zip(old.items().iter().zip(new.items().iter()));
        (items.filter(|(_, (old, new))| old != new))
            .map(|(place, (_, item))| {
                let key = printer.quoted(&new.key_at(place), key_type);
                assignment(&format!("{name}[{key}]"), &item, ty.item(), printer)
            })
            .collect()
    };
    match (old, new) {
        (Value::Map(_), _) => by_item(ty.element()),
        (Value::List(_), _) if same_length && is_long() => by_item(&Type::Int),
        (Value::Set(old), Value::Set(new)) if is_long() => {
            let lacking = |a: &Set, b: &Set| Value::set(a.iter().filter(|it| !b.contains(it)));
            [("-=", lacking(old, new)), ("|=", lacking(new, old))]
                .into_iter()
                .filter(|(_, members)| !members.elements().is_empty())
                .map(|(operator, members)| {
                    format!("{name} {operator} {}", written(&members, ty, printer))
                })
                .collect()
        }
        _ => vec![assignment(name, new, ty, printer)],
    }
}

fn assignment(place: &str, value: &Value, ty: &Type, printer: Printer) -> String {
    format!("{} = {}", clean(place), written(value, ty, printer))
}

fn written(value: &Value, ty: &Type, printer: Printer) -> String {
    clean(&brief(&printer.quoted(value, ty), LONGEST_VALUE))
}
