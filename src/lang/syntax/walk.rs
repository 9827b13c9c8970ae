//! Visiting everything below a node, parents first.

use super::ast::{Block, Clause, Expr, ExprKind, Statement, StatementKind, TextPart, Yield};

impl Expr {
    pub fn for_each_child<'a>(&'a self, mut walk: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Bool(_)
            | ExprKind::Int(_)
            | ExprKind::Char(_)
            | ExprKind::Picture(_)
            | ExprKind::Name(_) => {}
            ExprKind::Text(parts) => {
                for part in parts {
                    if let TextPart::Insertion(inserted) = part {
                        walk(inserted);
                    }
                }
            }
            ExprKind::Parenthesized(inner)
            | ExprKind::Not(inner)
            | ExprKind::Negate(inner)
            | ExprKind::Field(inner, _) => walk(inner),
            ExprKind::Tuple(items)
            | ExprKind::List(items)
            | ExprKind::Set(items)
            | ExprKind::Call(_, items) => items.iter().for_each(walk),
            ExprKind::Map(entries) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(walk),
            ExprKind::Comprehension(comprehension) => {
                match &comprehension.yields {
                    Yield::List(item) | Yield::Set(item) | Yield::Bare(item) => walk(item),
                    Yield::Map(key, value) => [key, value].into_iter().for_each(&mut walk),
                }
                comprehension
                    .clauses
                    .iter()
                    .map(Clause::expr)
                    .for_each(walk);
            }
            ExprKind::Binary(_, left, right)
            | ExprKind::Of(left, right)
            | ExprKind::Arrow(left, right) => {
                walk(left);
                walk(right);
            }
            ExprKind::Compare(first, links) => {
                walk(first);
                links.iter().map(|link| &link.operand).for_each(walk);
            }
            ExprKind::If {
                condition,
                then,
                otherwise,
            } => {
                walk(condition);
                walk(then);
                walk(otherwise);
            }
            ExprKind::Index(base, indices) => {
                walk(base);
                indices.iter().for_each(walk);
            }
        }
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        match self {
            Self::For(binding) => &binding.collection,
            Self::If(condition) => condition,
        }
    }
}

impl Block {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        for statement in &self.statements {
            visit(statement);
            match &statement.kind {
                StatementKind::If {
                    then, otherwise, ..
                } => {
                    then.walk(visit);
                    if let Some(otherwise) = otherwise {
                        otherwise.walk(visit);
                    }
                }
                StatementKind::For { body, .. } | StatementKind::While { body, .. } => {
                    body.walk(visit)
                }
                _ => {}
            }
        }
    }

    pub fn contains(&self, test: impl Fn(&StatementKind) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |statement| found |= test(&statement.kind));
        found
    }
}

impl Statement {
    /// The statement's own expressions, not those of its blocks.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StatementKind::Require { condition, because } => {
                [condition].into_iter().chain(because).collect()
            }
            StatementKind::Assign { places, values, .. } => places.iter().chain(values).collect(),
            StatementKind::Swap(left, right) => vec![left, right],
            StatementKind::For { binding, .. } => vec![&binding.collection],
            StatementKind::Let { value: expr, .. }
            | StatementKind::If {
                condition: expr, ..
            }
            | StatementKind::While {
                condition: expr, ..
            }
            | StatementKind::Return(expr)
            | StatementKind::Cost(expr)
            | StatementKind::Label(expr) => vec![expr],
            StatementKind::Run { arguments, .. } => arguments.iter().collect(),
            StatementKind::Break | StatementKind::Broken(_) => Vec::new(),
        }
    }
}
