//! Typing moves, constraints, goals and the other declarations that name nothing.

use super::advice::{clash, mismatch};
use super::checker::{Checker, Typed};
use super::codes;
use super::scope::Role;
use super::typing::{coerce, fits, with_element};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Constraint, Draw, Expr, ExprKind, Move, Objective, Type, Unordered};
use crate::lang::syntax::ast::{self, DeclarationKind, Name};

impl Checker<'_> {
    pub fn rule(&mut self, declaration: &ast::Declaration) {
        let span = declaration.span;
        match &declaration.kind {
            DeclarationKind::Puzzle(title) => self.program.title = Some(title.text.clone()),
            DeclarationKind::Board(board) => self.attempt(|checker| checker.board(board, span)),
            DeclarationKind::Move(written) => {
                let typed = self.body(Role::Action, |checker| checker.move_rule(written));
                self.program.moves.push(typed);
            }
            DeclarationKind::Constraint(written) => {
                let typed = self.body(Role::Value, |checker| checker.constraint(written, span));
                self.program.constraints.push(typed);
            }
            DeclarationKind::Goal(goal) => {
                let goal = self.lone(goal, &Type::Bool, "a goal");
                self.program.goals.push(goal);
            }
            DeclarationKind::Maximize(value) => {
                self.program.objective = Some(Objective {
                    maximize: true,
                    value: self.lone(value, &Type::Int, "`maximize`"),
                });
            }
            DeclarationKind::Minimize(value) => {
                self.program.objective = Some(Objective {
                    maximize: false,
                    value: self.lone(value, &Type::Int, "`minimize`"),
                });
            }
            DeclarationKind::Estimate(bound) => {
                self.program.estimate = Some(self.lone(bound, &Type::Int, "`estimate`"))
            }
            DeclarationKind::Prefer(value) => {
                self.program.preference = Some(self.lone(value, &Type::Int, "`prefer`"))
            }
            DeclarationKind::Within(most) => self.attempt(|checker| checker.move_bound(most, span)),
            DeclarationKind::Show(text) => {
                self.program.show = Some(self.lone(text, &Type::Unknown, "`show`"))
            }
            DeclarationKind::Unordered { variable, by } => {
                self.attempt(|checker| checker.unordered(variable, by.as_ref(), span))
            }
            DeclarationKind::Draw { cell, look } => {
                self.attempt(|checker| checker.draw(cell, look))
            }
            DeclarationKind::Input(input) => self.attempt(|checker| checker.input(input, span)),
            DeclarationKind::Vary(vary) => self.vary(vary, span),
            _ => {}
        }
    }

    fn attempt(&mut self, check: impl FnMut(&mut Self) -> Typed<()>) {
        let checked = self.body(Role::Value, check);
        self.recover(checked);
    }

    /// Types an expression that is a whole declaration or flag.
    pub fn lone(&mut self, written: &ast::Expr, wanted: &Type, user: &str) -> Expr {
        self.body(Role::Value, |checker| {
            checker.expr_of(written, wanted, user)
        })
    }

    fn move_rule(&mut self, written: &ast::Move) -> Move {
        let parameters = written
            .parameters
            .iter()
            .map(|binding| self.binding(binding))
            .collect();
        let body = self.block(&written.body);
        Move {
            name: written.name.text.clone(),
            name_span: written.name.span,
            parameters,
            body,
            has_cost: self.frame.has_cost,
        }
    }

    fn constraint(&mut self, written: &ast::Constraint, span: Span) -> Constraint {
        let clauses = self.clauses(&written.clauses);
        let condition = self.condition(
            &written.condition,
            if written.never { "`never`" } else { "`always`" },
        );
        let because = written.because.as_ref().map(|reason| self.expr(reason));
        Constraint {
            wanted: !written.never,
            condition,
            clauses,
            because,
            span,
        }
    }

    fn unordered(&mut self, name: &Name, by: Option<&ast::Expr>, span: Span) -> Typed<()> {
        let by = by.map(|by| self.expr(by));
        let read = self.name(&name.text, name.span)?;
        let (variable, key) = match (&read.kind, &read.ty) {
            (_, Type::Unknown) => return Ok(()),
            (ExprKind::State(id), Type::List(_) | Type::Map(..)) => (*id, key_of(&read.ty)),
            (_, Type::Set(_)) => {
                return Err(
                    mismatch("a set has no order to ignore", &read).with_help("remove this line")
                );
            }
            _ => {
                return Err(mismatch(
                    "`unordered` needs a state variable that is a list or map",
                    &read,
                ));
            }
        };
        if let Some(first) = self
            .program
            .unordered
            .iter()
            .find(|it| it.variable == variable)
        {
            return Err(Diagnostic::error(
                codes::DUPLICATE,
                format!("there may be only one `unordered {}`", name.text),
            )
            .with_label(span, "the second")
            .with_label(first.span, "the first"));
        }
        let classes = |by: Expr| {
            let ty = match &by.ty {
                Type::Map(..) if fits(key_of(&by.ty), key) => with_element(&by.ty, key.clone()),
                Type::List(_) if *key == Type::Int => by.ty.clone(),
                Type::Unknown => Type::Unknown,
                _ => {
                    return Err(clash(
                        format!(
                            "`by` needs a list or map with the same keys as `{}`",
                            name.text
                        ),
                        &by,
                        &read,
                    ));
                }
            };
            Ok(self.constant(coerce(by, &ty), "what follows `by`")?.expr)
        };
        let by = by.map(classes).transpose()?;
        self.program
            .unordered
            .push(Unordered { variable, by, span });
        Ok(())
    }

    fn draw(&mut self, cell: &ast::Pattern, look: &ast::Expr) -> Typed<()> {
        self.admit(&Type::Cell, cell.span())?;
        let ast::Pattern::Name(name) = cell else {
            return Err(
                Diagnostic::error(codes::MISPLACED, "`draw` takes one name for the cell")
                    .with_label(cell.span(), "expected a name")
                    .with_help("write `draw c: …`, and use `c.row` and `c.col`"),
            );
        };
        let (cell, _) = self.declare(name, &Type::Cell);
        self.program.draw = Some(Draw {
            cell,
            look: self.expr(look),
        });
        Ok(())
    }
}

fn key_of(collection: &Type) -> &Type {
    if matches!(collection, Type::List(_)) {
        &Type::Int
    } else {
        collection.element()
    }
}
