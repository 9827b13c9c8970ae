//! A puzzle file with its names and types checked, before any setting is known.

use std::collections::BTreeSet;

use super::{
    Clause, Expr, ExprKind, Function, FunctionBody, LocalId, Pattern, Root, Statement,
    StatementKind, Type,
};
use crate::lang::diagnostic::Span;

/// A place in `Instance::constants`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstantId(pub usize);

/// A place in `Program::variables`, and in a `State`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub usize);

/// The rules of a puzzle. How its constants, board and starts are worked out from settings
/// is the checker's business, and their values are in an `Instance`.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub title: Option<String>,
    pub variables: Vec<Variable>,
    pub moves: Vec<Move>,
    pub constraints: Vec<Constraint>,
    pub goals: Vec<Expr>,
    /// Whether those are not the file's own.
    pub has_replaced_goal: bool,
    pub objective: Option<Objective>,
    /// The line `within … moves`. The last variable is then the moves that are left, and the first
    /// two statements of each move count it down. A parameter's values that read the state are
    /// inside an `if` that tests it.
    pub move_bound: Option<Span>,
    pub estimate: Option<Expr>,
    /// The value of `prefer`.
    pub preference: Option<Expr>,
    pub unordered: Vec<Unordered>,
    /// Of any type, printed bare.
    pub show: Option<Expr>,
    pub draw: Option<Draw>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub name_span: Span,
    pub ty: Type,
    /// Where its domain is written, on its own line or on that of its start value.
    pub domain_span: Option<Span>,
    /// Whether that is the domain of its start value.
    pub inherits_domain: bool,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: String,
    pub name_span: Span,
    pub parameters: Vec<(Pattern, Expr)>,
    pub body: Vec<Statement>,
    /// Whether a `cost` is in its text or its actions. If not, it costs 1.
    pub has_cost: bool,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    /// What the condition must be: true for `always`, false for `never`.
    pub wanted: bool,
    pub condition: Expr,
    pub clauses: Vec<Clause>,
    /// Sees the names that the clauses bind.
    pub because: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub maximize: bool,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Unordered {
    pub variable: VariableId,
    /// A constant map or list.
    pub by: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub cell: LocalId,
    /// Of any type, printed bare.
    pub look: Expr,
}

impl Program {
    /// The constants that the moves and constraints read.
    pub fn constants_of_moves(&self) -> BTreeSet<ConstantId> {
        let mut read = Reads::default();
        for declared in &self.moves {
            declared
                .parameters
                .iter()
                .for_each(|(_, source)| read.expr(source));
            read.block(&declared.body);
        }
        for constraint in &self.constraints {
            constraint
                .clauses
                .iter()
                .for_each(|clause| read.expr(clause.expr()));
            read.expr(&constraint.condition);
        }
        read.constants
    }

    pub fn constants_of_goal(&self) -> BTreeSet<ConstantId> {
        let mut read = Reads::default();
        let objective = self.objective.iter().map(|it| &it.value);
        self.goals
            .iter()
            .chain(objective)
            .for_each(|it| read.expr(it));
        read.constants
    }

    pub fn declared_variables(&self) -> &[Variable] {
        &self.variables[..self.variables.len() - usize::from(self.move_bound.is_some())]
    }

    #[must_use]
    pub fn without_move_bound(&self) -> Self {
        let mut program = self.clone();
        if program.move_bound.take().is_none() {
            return program;
        }
        program.variables.pop();
        for rule in &mut program.moves {
            rule.body.drain(..2);
            for (_, values) in rule.parameters.iter_mut().filter(|it| it.1.reads_state()) {
                *values = values.kind.children()[1].clone();
            }
        }
        program
    }

    /// Whether there is a goal or an objective.
    pub fn has_aim(&self) -> bool {
        !self.goals.is_empty() || self.objective.is_some()
    }

    pub fn has_costs(&self) -> bool {
        self.moves.iter().any(|it| it.has_cost)
    }
}

/// Gathers what code reads, through the functions and actions that it calls too.
#[derive(Default)]
pub struct Reads {
    pub constants: BTreeSet<ConstantId>,
    pub variables: BTreeSet<VariableId>,
    /// The variables that it stores to.
    pub stored: BTreeSet<VariableId>,
    entered: BTreeSet<*const Function>,
}

impl Reads {
    pub fn expr(&mut self, expr: &Expr) {
        expr.walk(&mut |part| match &part.kind {
            ExprKind::Constant(id) => self.constants.extend([*id]),
            ExprKind::State(id) => self.variables.extend([*id]),
            ExprKind::Call(function, _) => self.function(function),
            _ => {}
        });
    }

    pub fn block(&mut self, block: &[Statement]) {
        Statement::walk(block, &mut |statement| {
            statement
                .exprs()
                .into_iter()
                .for_each(|expr| self.expr(expr));
            match &statement.kind {
                StatementKind::Run(action, _) => self.function(action),
                StatementKind::Assign(all) => {
                    self.stored
                        .extend(all.iter().filter_map(|it| match it.place.root {
                            Root::State(id) => Some(id),
                            Root::Local(_) => None,
                        }))
                }
                _ => {}
            }
        });
    }

    fn function(&mut self, function: &Function) {
        match &function.body {
            _ if !self.entered.insert(function) => {}
            FunctionBody::Expr(expr) => self.expr(expr),
            FunctionBody::Block(block) => self.block(block),
        }
    }
}

impl Objective {
    /// Turns a value into a score of which the lowest is best, and a score back again.
    pub fn score(&self, value: i64) -> i64 {
        if self.maximize { !value } else { value }
    }
}
