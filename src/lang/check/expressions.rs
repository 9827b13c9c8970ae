//! Typing expressions: literals, collections and comprehensions.

use super::advice::{clash, mismatch, suggest, this_is};
use super::checker::{Checker, Typed};
use super::codes;
use super::limits::{MAX_TYPE_DEPTH, MAX_TYPE_PARTS};
use super::lookup::literal;
use super::recipe::{Given, Target};
use super::typing::{
    self, coerce, is_collection, is_ordered, join, mistaken, refine, retype, with_element,
};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{
    Clause, Collector, Comprehension, Expr, ExprKind, Op, Pattern, Type, Value,
};
use crate::lang::syntax::ast::{self, ExprKind as Written, TextPart, Yield};

pub fn apply(op: Op, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Apply(op, operands), ty, span)
}

impl Checker<'_> {
    /// Types an expression. A mistake in it is reported, and it then fits anywhere.
    pub fn expr(&mut self, written: &ast::Expr) -> Expr {
        let span = written.span;
        let typed = self.deeper(span, |checker| {
            let expr = checker.type_of(written)?;
            checker.admit(&expr.ty, span)?;
            Ok(expr)
        });
        self.recover(typed).unwrap_or_else(|| mistaken(span))
    }

    /// Checks that this puzzle can have values of a type.
    pub fn admit(&mut self, ty: &Type, span: Span) -> Typed<()> {
        if typing::is_too_large(ty) {
            let message = format!(
                "this type is past the limit of {MAX_TYPE_DEPTH} levels or {MAX_TYPE_PARTS} parts"
            );
            return Err(
                Diagnostic::error(codes::TOO_COMPLEX, message).with_label(span, "too large a type")
            );
        }
        if ty.any_part(
            &|part| matches!(part, Type::Set(key) | Type::Map(key, _) if !is_ordered(key)),
        ) {
            return Err(Diagnostic::error(
                codes::TYPE_MISMATCH,
                "a map has no order, so it cannot be a member of a set or a key",
            )
            .with_label(span, this_is(ty))
            .with_help("use the list of its `values(…)` instead"));
        }
        if self.names.board.is_none() && !self.names.board_is_doubtful && ty.mentions(&Type::Cell) {
            self.cell_without_board = Some(
                self.cell_without_board
                    .map_or(span, |first| first.min(span)),
            );
        }
        Ok(())
    }

    pub fn exprs(&mut self, written: &[ast::Expr]) -> Vec<Expr> {
        written.iter().map(|expr| self.expr(expr)).collect()
    }

    /// Types an expression that `user` needs to be of a certain type.
    pub fn expr_of(&mut self, written: &ast::Expr, wanted: &Type, user: &str) -> Expr {
        let expr = self.expr(written);
        if let Some(ty) = refine(wanted, &expr.ty) {
            return coerce(expr, &ty);
        }
        let mistake = mismatch(
            format!(
                "{user} needs {}, not {}",
                a_value_of(wanted),
                a_value_of(&expr.ty)
            ),
            &expr,
        );
        self.report(self.advise(mistake, &expr, wanted));
        mistaken(written.span)
    }

    pub fn condition(&mut self, written: &ast::Expr, user: &str) -> Expr {
        self.expr_of(written, &Type::Bool, user)
    }

    /// Types an expression in which a missing value is no error.
    pub fn guarded(&mut self, written: &ast::Expr) -> Expr {
        let outer = std::mem::replace(&mut self.frame.guarded, true);
        let expr = self.expr(written);
        self.frame.guarded = outer;
        expr
    }

    fn type_of(&mut self, written: &ast::Expr) -> Typed {
        let span = written.span;
        Ok(match &written.kind {
            Written::Bool(truth) => literal(Value::Bool(*truth), Type::Bool, span),
            Written::Int(number) => literal(Value::Int(*number), Type::Int, span),
            Written::Char(letter) => literal(Value::Char(*letter), Type::Char, span),
            Written::Text(parts) => self.interpolation(parts, span),
            Written::Picture(rows) => {
                let ty = Type::map(Type::Cell, Type::Char);
                let target = Target {
                    name: String::new(),
                    name_span: span,
                    ty,
                    domain: None,
                };
                self.hoist(target, Given::Picture(rows.clone(), span))
            }
            Written::Name(name) => self.name(name, span)?,
            Written::Parenthesized(inner) => {
                let mut inner = self.expr(inner);
                inner.span = span;
                inner
            }
            Written::Tuple(parts) => self.tuple(parts, span),
            Written::List(items) => self.collection(Op::MakeList, items, span)?,
            Written::Set(items) => self.collection(Op::MakeSet, items, span)?,
            Written::Map(entries) => self.map(entries, span)?,
            Written::Comprehension(comprehension) => self.comprehension(comprehension, span),
            Written::Not(operand) => Expr::new(
                ExprKind::Not(Box::new(self.condition(operand, "`not`"))),
                Type::Bool,
                span,
            ),
            Written::Negate(operand) => self.negation(operand, span)?,
            Written::Binary(operator, left, right) => self.binary(*operator, left, right, span)?,
            Written::Compare(first, links) => self.comparison(first, links, span)?,
            Written::If {
                condition,
                then,
                otherwise,
            } => self.conditional(condition, then, otherwise, span)?,
            Written::Call(name, arguments) => self.call(name, arguments, span)?,
            Written::Index(base, indices) => self.index(base, indices, span)?,
            Written::Field(base, field) => self.field(base, field, span)?,
            Written::Of(..) | Written::Arrow(..) => {
                return Err(
                    Diagnostic::error(codes::MISPLACED, "a domain is not a value").with_label(
                        span,
                        "this can stand only between the `:` and `=` of a declaration",
                    ),
                );
            }
        })
    }

    fn interpolation(&mut self, parts: &[TextPart], span: Span) -> Expr {
        let letters = |text: &str| literal(Value::text(text), Type::text(), span);
        match parts {
            [] => letters(""),
            [TextPart::Letters(text)] => letters(text),
            _ => {
                let parts = parts.iter().map(|part| match part {
                    TextPart::Letters(text) => letters(text),
                    TextPart::Insertion(inserted) => self.expr(inserted),
                });
                Expr::new(ExprKind::Interpolate(parts.collect()), Type::text(), span)
            }
        }
    }

    pub fn tuple(&mut self, parts: &[ast::Expr], span: Span) -> Expr {
        pack(self.exprs(parts), span)
    }

    fn collection(&mut self, op: Op, items: &[ast::Expr], span: Span) -> Typed {
        let mut items = self.exprs(items);
        let ty = match op {
            Op::MakeList => Type::list(self.unify(&mut items, "the elements of a list")?),
            _ if items.is_empty() => Type::Braces,
            _ => Type::set(self.unify(&mut items, "the members of a set")?),
        };
        Ok(apply(op, items, ty, span))
    }

    fn map(&mut self, entries: &[(ast::Expr, ast::Expr)], span: Span) -> Typed {
        let (mut keys, mut values): (Vec<_>, Vec<_>) = entries
            .iter()
            .map(|(key, value)| (self.expr(key), self.expr(value)))
            .unzip();
        let ty = Type::map(
            self.unify(&mut keys, "the keys of a map")?,
            self.unify(&mut values, "the values of a map")?,
        );
        Ok(apply(
            Op::MakeMap,
            std::iter::zip(keys, values)
                .flat_map(<[_; 2]>::from)
                .collect(),
            ty,
            span,
        ))
    }

    fn conditional(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Expr,
        otherwise: &ast::Expr,
        span: Span,
    ) -> Typed {
        let mut parts = Box::new([
            self.condition(condition, "`if`"),
            self.expr(then),
            self.expr(otherwise),
        ]);
        let ty = self.unify(&mut parts[1..], "the two ways of an `if`")?;
        Ok(Expr::new(ExprKind::If(parts), ty, span))
    }

    /// Coerces expressions to the one type that they can all have.
    pub fn unify(&self, exprs: &mut [Expr], what: &str) -> Typed<Type> {
        let mut ty = Type::Unknown;
        for (index, expr) in exprs.iter().enumerate() {
            ty = join(&ty, &expr.ty).ok_or_else(|| {
                let other = exprs[..index]
                    .iter()
                    .find(|other| join(&other.ty, &expr.ty).is_none())
                    .unwrap_or(&exprs[0]);
                self.advise(
                    clash(format!("{what} must have one type"), expr, other),
                    expr,
                    &ty,
                )
            })?;
        }
        exprs.iter_mut().for_each(|expr| retype(expr, &ty));
        Ok(ty)
    }

    fn comprehension(&mut self, written: &ast::Comprehension, span: Span) -> Expr {
        self.scoped(|checker| {
            let clauses = checker.clauses(&written.clauses);
            let (collector, element) = match &written.yields {
                Yield::List(element) | Yield::Bare(element) => {
                    (Collector::List, checker.expr(element))
                }
                Yield::Set(element) => (Collector::Set, checker.expr(element)),
                Yield::Map(key, value) => (
                    Collector::Map,
                    pack(
                        vec![checker.expr(key), checker.expr(value)],
                        key.span.to(value.span),
                    ),
                ),
            };
            let ty = match collector {
                Collector::Set => Type::set(element.ty.clone()),
                Collector::Map => Type::map(element.ty.part(0).clone(), element.ty.part(1).clone()),
                _ => Type::list(element.ty.clone()),
            };
            Expr::new(
                ExprKind::Comprehension(Box::new(Comprehension {
                    collector,
                    element,
                    clauses,
                })),
                ty,
                span,
            )
        })
    }

    /// Declares the names that the clauses bind, in the current scope.
    pub fn clauses(&mut self, written: &[ast::Clause]) -> Vec<Clause> {
        let clause = |clause: &ast::Clause| match clause {
            ast::Clause::If(condition) => Clause::If(self.condition(condition, "`if`")),
            ast::Clause::For(binding) => {
                let (pattern, collection) = self.binding(binding);
                Clause::For(pattern, collection)
            }
        };
        written.iter().map(clause).collect()
    }

    pub fn binding(&mut self, binding: &ast::Binding) -> (Pattern, Expr) {
        let collection = self.expr(&binding.collection);
        if !is_collection(&collection.ty) {
            let mistake = mismatch(
                format!(
                    "a name runs over a list, set or map, not over {}",
                    a_value_of(&collection.ty)
                ),
                &collection,
            );
            self.report(match collection.ty {
                Type::Int => suggest(
                    mistake,
                    collection.span,
                    format!("0 ..< {}", self.text(collection.span)),
                ),
                Type::Tuple(_) => mistake.with_help("write a list, with square brackets"),
                _ => mistake,
            });
        }
        let (pattern, element) =
            self.bind(&binding.pattern, collection.ty.element(), collection.span);
        let ty = with_element(&collection.ty, element);
        (pattern, coerce(collection, &ty))
    }
}

fn pack(parts: Vec<Expr>, span: Span) -> Expr {
    let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
    apply(Op::MakeTuple, parts, ty, span)
}
