//! Warns where a variable has taken the domain of its start value, and that removes moves.

use super::codes;
use super::survey::Survey;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{
    Assignment, ExprKind, Instance, Op, Root, Statement, StatementKind, Type,
};

/// For one instance, in `Interpreter::work`: a hundredth of a second or two.
const BUDGET: u64 = 20_000;

/// Makes a short search, unless no variable could be at fault.
pub fn inherited_bounds(instance: &Instance) -> Vec<Diagnostic> {
    match (0..instance.domains.len()).any(|it| may_outgrow(instance, it)) {
        true => met_in(&Survey::new(instance, BUDGET)),
        false => Vec::new(),
    }
}

pub(super) fn met_in(survey: &Survey) -> Vec<Diagnostic> {
    let variables = survey.instance.program.variables.iter().enumerate();
    let is_met = |index| {
        survey
            .tallies
            .iter()
            .any(|it| it.past_bound.contains_key(&index))
    };
    let bounded = variables.filter(|&(index, it)| it.inherits_domain && is_met(index));
    let warnings = bounded.filter_map(|(_, variable)| {
        let name = &variable.name;
        let message = format!("`{name}` has the domain of its start value, and that removes moves");
        let help = format!("a better solution may lie outside it; give `{name}` a domain of its own, as in `state {name}: int = …`");
        Some(
            Diagnostic::warning(codes::INHERITED_DOMAIN, message)
                .with_label(variable.name_span, "this has no domain of its own")
                .with_label(variable.domain_span?, "so it takes this one")
                .with_help(help),
        )
    });
    warnings.collect()
}

/// Whether it is a number, or a move counts in it. Tiles that only trade places cannot.
fn may_outgrow(instance: &Instance, index: usize) -> bool {
    let counts = |it: &Assignment| {
        matches!(it.place.root, Root::State(id) if id.0 == index)
            && it.value.ty == Type::Int
            && matches!(
                it.value.kind,
                ExprKind::Apply(Op::Add | Op::Subtract | Op::Multiply, _)
            )
    };
    let variable = &instance.program.variables[index];
    let mut is_counted_in = variable.ty == Type::Int;
    for declared in &instance.program.moves {
        Statement::walk(&declared.body, &mut |statement| {
            is_counted_in |=
                matches!(&statement.kind, StatementKind::Assign(all) if all.iter().any(counts));
        });
    }
    variable.inherits_domain && is_counted_in
}
