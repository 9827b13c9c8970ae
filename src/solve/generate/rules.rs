//! The rules as all the levels of a family share them, and whether two levels have one graph of states.

use std::sync::Arc;

use crate::lang::check::{Variation, rule_exprs};
use crate::lang::eval::{Evaluator, Interpreter};
use crate::lang::model::{Constraint, Expr, ExprKind, Instance, Program, Reads};

pub struct SharedRules {
    /// With the constraints that the start of a level may break.
    pub of_starts: Arc<Program>,
    /// With those that read the state. The others would keep levels from sharing compiled moves.
    pub of_searches: Arc<Program>,
    /// The largest constant parts of those rules that depend on the level. It matters not that a
    /// goal reads a list, if it reads only `sorted` of it.
    basis: Vec<Expr>,
}

impl SharedRules {
    /// The variation must have made an instance.
    pub fn new(variation: &Variation) -> Self {
        let own = &variation.own;
        let changes = |reads: &Reads| reads.constants.iter().any(|&it| variation.changes(it));
        let is_valid =
            |start: &Vec<_>| matches!(Interpreter::new(own).broken_constraint(start), Ok(None));
        let may_all_break = variation.changes_board() || !own.starts.first().is_some_and(is_valid);
        let of_starts = keeping(&own.program, |it| {
            may_all_break || changes(it) || !it.variables.is_empty()
        });
        let of_searches = keeping(&own.program, |it| !it.variables.is_empty());
        let searched = Program {
            show: None,
            draw: None,
            preference: None,
            ..of_searches.clone()
        };
        let (mut waiting, mut basis) = (rule_exprs(&searched), Vec::new());
        while let Some(expr) = waiting.pop() {
            if !expr.is_constant() {
                waiting.extend(expr.kind.children());
                continue;
            }
            let mut reads = Reads::default();
            reads.expr(expr);
            basis.extend(changes(&reads).then(|| expr.clone()));
        }
        Self {
            of_starts: of_starts.into(),
            of_searches: of_searches.into(),
            basis,
        }
    }

    pub fn differ_only_in_start(&self, a: &Instance, b: &Instance) -> bool {
        let agrees = |expr: &Expr| match expr.kind {
            ExprKind::Constant(id) => a.constants[id.0] == b.constants[id.0],
            _ => {
                let [a, b] = [a, b].map(|it| Evaluator::of(it).evaluate(expr, &[]).ok());
                a.is_some() && a == b
            }
        };
        a.board == b.board && a.domains == b.domains && self.basis.iter().all(agrees)
    }
}

/// With only those constraints that pass a test of what they read.
fn keeping(program: &Program, is_kept: impl Fn(&Reads) -> bool) -> Program {
    let mut program = program.clone();
    program.constraints.retain(|constraint: &Constraint| {
        let mut reads = Reads::default();
        (constraint.clauses.iter()).for_each(|it| reads.expr(it.expr()));
        reads.expr(&constraint.condition);
        is_kept(&reads)
    });
    program
}
