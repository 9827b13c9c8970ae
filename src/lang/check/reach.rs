//! What expressions read, through the functions that they call.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::recipe::{Need, Needs};
use crate::lang::diagnostic::Span;
use crate::lang::model::{
    BoardProperty, Clause, Expr, ExprKind, Function, FunctionBody, Op, Program, Statement,
    StatementKind, Type, VariableId,
};

/// What each function reads, by its address.
#[derive(Default)]
pub struct FunctionReads(FxHashMap<*const Function, Dependencies>);

#[derive(Default)]
struct Dependencies {
    needs: Needs,
    /// The state variable that is declared last among those read, and where it is read.
    last_variable: Option<(VariableId, Span)>,
}

impl FunctionReads {
    /// The function must live as long as this does.
    pub fn add(&mut self, function: &Arc<Function>) {
        let reads = self.reads(body_exprs(&function.body));
        self.0.insert(Arc::as_ptr(function), reads);
    }

    pub fn needs(&self, expr: &Expr) -> Needs {
        self.reads([expr]).needs
    }

    pub fn last_variable(&self, expr: &Expr) -> Option<(VariableId, Span)> {
        expr.reads_state()
            .then(|| self.reads([expr]).last_variable)
            .flatten()
    }

    fn reads<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Dependencies {
        let (mut needs, mut last_variable, mut called) = (Vec::new(), None, FxHashSet::default());
        let mut needs_board = false;
        for expr in exprs {
            expr.walk(&mut |part| {
                needs_board |=
                    part.ty.mentions(&Type::Cell) || matches!(part.kind, ExprKind::Board(_));
                match &part.kind {
                    ExprKind::Constant(id) => needs.push(Need::Constant(*id)),
                    ExprKind::State(id) => {
                        last_variable = last_variable.max(Some((*id, part.span)))
                    }
                    ExprKind::Call(function, _) if called.insert(Arc::as_ptr(function)) => {
                        let inner = &self.0[&Arc::as_ptr(function)];
                        needs.extend(&inner.needs);
                        last_variable =
                            last_variable.max(inner.last_variable.map(|(id, _)| (id, part.span)));
                    }
                    _ => {}
                }
            });
        }
        needs.extend(needs_board.then_some(Need::Board));
        Dependencies {
            needs: sorted(needs),
            last_variable,
        }
    }
}

pub fn sorted(mut needs: Vec<Need>) -> Needs {
    needs.sort_unstable();
    needs.dedup();
    needs
}

pub fn body_exprs(body: &FunctionBody) -> Vec<&Expr> {
    match body {
        FunctionBody::Expr(expr) => vec![expr],
        FunctionBody::Block(block) => block_exprs(block),
    }
}

fn block_exprs(block: &[Statement]) -> Vec<&Expr> {
    let mut exprs = Vec::new();
    Statement::walk(block, &mut |statement| exprs.extend(statement.exprs()));
    exprs
}

/// The outermost expressions of the rules that see only whole states, never one in mid-move.
pub fn judging_exprs(program: &Program) -> Vec<&Expr> {
    let parameters = program
        .moves
        .iter()
        .flat_map(|rule| rule.parameters.iter().map(|(_, choices)| choices));
    let constraints = (program.constraints.iter()).flat_map(|it| {
        it.clauses
            .iter()
            .map(Clause::expr)
            .chain([&it.condition])
            .chain(&it.because)
    });
    (parameters
        .chain(constraints)
        .chain(&program.goals)
        .chain(&program.estimate)
        .chain(&program.preference)
        .chain(&program.show))
    .chain(program.objective.iter().map(|objective| &objective.value))
    .chain(program.unordered.iter().flat_map(|unordered| &unordered.by))
    .chain(program.draw.iter().map(|draw| &draw.look))
    .collect()
}

/// Every function and action that the rules use, directly or not, once each.
pub fn functions(program: &Program) -> Vec<&Function> {
    fn called_in<'p>(exprs: Vec<&'p Expr>, found: &mut Vec<&'p Function>) {
        for expr in exprs {
            expr.walk(&mut |part| {
                if let ExprKind::Call(function, _) = &part.kind {
                    found.push(function);
                }
            });
        }
    }
    fn used_in<'p>(block: &'p [Statement], found: &mut Vec<&'p Function>) {
        called_in(block_exprs(block), found);
        Statement::walk(block, &mut |statement| {
            if let StatementKind::Run(action, _) = &statement.kind {
                found.push(action);
            }
        });
    }
    let (mut waiting, mut seen, mut all) = (Vec::new(), FxHashSet::default(), Vec::new());
    called_in(judging_exprs(program), &mut waiting);
    program
        .moves
        .iter()
        .for_each(|rule| used_in(&rule.body, &mut waiting));
    while let Some(function) = waiting.pop() {
        if seen.insert(std::ptr::from_ref(function)) {
            all.push(function);
            match &function.body {
                FunctionBody::Expr(expr) => called_in(vec![expr], &mut waiting),
                FunctionBody::Block(block) => used_in(block, &mut waiting),
            }
        }
    }
    all
}

/// The outermost expressions of the rules and of all that they call.
pub fn rule_exprs(program: &Program) -> Vec<&Expr> {
    let mut exprs = judging_exprs(program);
    exprs.extend(
        program
            .moves
            .iter()
            .flat_map(|rule| block_exprs(&rule.body)),
    );
    exprs.extend(
        functions(program)
            .into_iter()
            .flat_map(|function| body_exprs(&function.body)),
    );
    exprs
}

/// Finds the constant pairs and chess names that stand for cells.
pub fn collect_named_cells(expr: &Expr, found: &mut Vec<Expr>) {
    match &expr.kind {
        ExprKind::Board(BoardProperty::ChessSquare(..)) => found.push(expr.clone()),
        ExprKind::Apply(Op::Coerce(ty), _) if expr.is_constant() && ty.mentions(&Type::Cell) => {
            found.push(expr.clone())
        }
        kind => kind
            .children()
            .into_iter()
            .for_each(|child| collect_named_cells(child, found)),
    }
}
