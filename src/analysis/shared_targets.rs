//! Finds the moves that go through a long list which many states share, as when a move may jump to
//! any place of the same colour. The list's successors are then the same from each of them.

use crate::lang::eval::Evaluator;
use crate::lang::model::{
    Assignment, Expr, ExprKind, Instance, Move, Op, Reads, Root, StatementKind, VariableId,
};

/// The length of the list that a typical target is in, from which going through it once pays.
const LONG: u64 = 256;

/// A move's successors are decided by the value of `key` and of the `kept` variables.
pub struct SharedTargets<'a> {
    pub key: &'a Expr,
    pub kept: Vec<usize>,
}

/// For each move.
pub fn shared_targets(instance: &Instance) -> Vec<Option<SharedTargets<'_>>> {
    instance
        .program
        .moves
        .iter()
        .map(|it| of_move(it, instance))
        .collect()
}

fn of_move<'a>(declared: &'a Move, instance: &'a Instance) -> Option<SharedTargets<'a>> {
    let [(_, source)] = &declared.parameters[..] else {
        return None;
    };
    let source = match &source.kind {
        ExprKind::Fallback(pair) if pair[1].is_constant() => &pair[0],
        _ => source,
    };
    let ExprKind::Apply(Op::Index, operands) = &source.kind else {
        return None;
    };
    let (table, key) = (&operands[0], &operands[1]);
    let mut reads = Reads::default();
    reads.block(&declared.body);
    let assignments = declared.body.iter().flat_map(|it| match &it.kind {
        StatementKind::Assign(assignments) => &assignments[..],
        _ => &[],
    });
    let is_replaced = |variable: usize| {
        let is_stored =
            |it: &Assignment| matches!(it.place.root, Root::State(id) if id.0 == variable);
        // Whether a store to a collection is an error may depend on what that held.
        let is_scalar = instance.starts.iter().all(|it| !it[variable].is_compound());
        is_scalar
            && assignments.clone().any(is_stored)
            && !reads.variables.contains(&VariableId(variable))
    };
    // Where the key is a variable, each state has a list of its own.
    let is_shared = key.variables_read().iter().any(|it| is_replaced(it.0))
        && !matches!(key.kind, ExprKind::State(_));
    if !is_shared || !matches!(table.kind, ExprKind::Constant(_)) {
        return None;
    }
    let lists = Evaluator::of(instance).evaluate(table, &[]).ok()?;
    let lengths = lists
        .items()
        .iter()
        .map(|it| u128::from(it.len().min(u32::MAX.into())));
    let (targets, pairs) = lengths.fold((0, 0), |(sum, squares), it| (sum + it, squares + it * it));
    (pairs > targets * u128::from(LONG)).then(|| SharedTargets {
        key,
        kept: (0..instance.domains.len())
            .filter(|&it| !is_replaced(it))
            .collect(),
    })
}
