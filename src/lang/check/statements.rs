//! Typing blocks and statements.

use super::advice::{mismatch, this_is};
use super::checker::{Checker, Typed};
use super::codes;
use super::scope::Role;
use super::typing::{coerce, join};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Statement, StatementKind, Type};
use crate::lang::syntax::ast::{self, StatementKind as Written};

impl Checker<'_> {
    pub fn block(&mut self, block: &ast::Block) -> Vec<Statement> {
        self.scoped(|checker| {
            let statement = |written: &ast::Statement| {
                let typed = checker.deeper(written.span, |checker| checker.statement(written));
                Some(Statement {
                    kind: checker.recover(typed)??,
                    span: written.span,
                })
            };
            block.statements.iter().filter_map(statement).collect()
        })
    }

    /// `None` for a statement whose mistake has been reported.
    fn statement(&mut self, written: &ast::Statement) -> Typed<Option<StatementKind>> {
        let span = written.span;
        Ok(Some(match &written.kind {
            Written::Require { condition, because } => {
                let condition = self.condition(condition, "`require`");
                let because = because.as_ref().map(|reason| self.expr(reason));
                self.only_in_actions("`require`", span)?;
                StatementKind::Require { condition, because }
            }
            Written::Let { pattern, value } => {
                let value = self.expr(value);
                let (pattern, ty) = self.bind(pattern, &value.ty, value.span);
                StatementKind::Let(pattern, coerce(value, &ty))
            }
            Written::Assign {
                places,
                operator,
                values,
            } => return Ok(self.assignment(places, *operator, values)),
            Written::Swap(left, right) => return Ok(self.swap(left, right)),
            Written::If {
                condition,
                then,
                otherwise,
            } => StatementKind::If {
                condition: self.condition(condition, "`if`"),
                then: self.block(then),
                otherwise: otherwise
                    .as_ref()
                    .map(|block| self.block(block))
                    .unwrap_or_default(),
            },
            Written::For { binding, body } => self.scoped(|checker| {
                let (pattern, collection) = checker.binding(binding);
                StatementKind::For(pattern, collection, checker.loop_body(body))
            }),
            Written::While { condition, body } => {
                StatementKind::While(self.condition(condition, "`while`"), self.loop_body(body))
            }
            Written::Break if self.frame.in_loop => StatementKind::Break,
            Written::Break => {
                return Err(Diagnostic::error(codes::MISPLACED, "`break` leaves a loop, and this one is in none")
                    .with_label(span, "not inside `for` or `while`")
                    .with_help("to rule a move out, write `require`; to skip the rest of it, put that in an `if`"));
            }
            Written::Return(value) => self.return_value(value, span)?,
            Written::Cost(amount) => {
                let amount = self.expr_of(amount, &Type::Int, "`cost`");
                self.only_in_actions("have a `cost`", span)?;
                self.frame.has_cost = true;
                StatementKind::Cost(amount)
            }
            Written::Label(label) => {
                let label = self.expr(label);
                self.only_in_actions("have a `label`", span)?;
                StatementKind::Label(label)
            }
            Written::Run { action, arguments } => return self.run_action(action, arguments, span),
            Written::Broken(words) => {
                self.frame
                    .doubtful
                    .extend(words.iter().map(|word| word.text.clone()));
                return Ok(None);
            }
        }))
    }

    fn loop_body(&mut self, body: &ast::Block) -> Vec<Statement> {
        let outer = std::mem::replace(&mut self.frame.in_loop, true);
        let body = self.block(body);
        self.frame.in_loop = outer;
        body
    }

    fn return_value(&mut self, value: &ast::Expr, span: Span) -> Typed<StatementKind> {
        let value = self.expr(value);
        if self.frame.role != Role::Function {
            return Err(Diagnostic::error(codes::MISPLACED, "a move has no value to `return`")
                .with_label(span, "only a `def` returns")
                .with_help("to rule a move out, write `require`; to skip the rest of it, put that in an `if`"));
        }
        let earlier = self.frame.returns.clone().unwrap_or(Type::Unknown);
        let Some(ty) = join(&earlier, &value.ty) else {
            let mistake = mismatch(
                "every `return` of a function must give the same type",
                &value,
            );
            let mistake = self
                .frame
                .first_return
                .into_iter()
                .fold(mistake, |it, first| it.with_label(first, this_is(&earlier)));
            return Err(self.advise(mistake, &value, &earlier));
        };
        if ty != earlier && self.frame.first_return.is_some() {
            self.frame.unsettled = Some(span);
        }
        self.frame.first_return.get_or_insert(value.span);
        let value = coerce(value, &ty);
        self.frame.returns = Some(ty);
        Ok(StatementKind::Return(value))
    }

    /// Refuses what a function may not do.
    pub fn only_in_actions(&self, deed: &str, span: Span) -> Typed<()> {
        if self.frame.role == Role::Action {
            return Ok(());
        }
        Err(Diagnostic::error(codes::MISPLACED, format!("a function may not {deed}"))
            .with_label(span, "only a move or an action may do this")
            .with_help("a `def` with a `return` is a function, which only works out a value; without one it is an action"))
    }
}
