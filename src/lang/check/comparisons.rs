//! Typing chains of comparisons.

use super::advice::{clash, mismatch};
use super::checker::{Checker, Typed};
use super::typing::{is_collection, is_ordered, join, retype, with_element};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Comparison, Expr, ExprKind, Type};
use crate::lang::syntax::ast::{self, Link, Relation};

fn comparison_of(relation: Relation) -> Comparison {
    match relation {
        Relation::Equal => Comparison::Equal,
        Relation::NotEqual => Comparison::NotEqual,
        Relation::Less => Comparison::Less,
        Relation::AtMost => Comparison::LessOrEqual,
        Relation::Greater => Comparison::Greater,
        Relation::AtLeast => Comparison::GreaterOrEqual,
        Relation::In => Comparison::In,
        Relation::NotIn => Comparison::NotIn,
    }
}

impl Checker<'_> {
    pub fn comparison(&mut self, first: &ast::Expr, links: &[Link], span: Span) -> Typed {
        let written = std::iter::once(first).chain(links.iter().map(|link| &link.operand));
        let mut operands: Vec<_> = written.map(|operand| self.expr(operand)).collect();
        // An operand is shared by two links, so what a later one finds out must reach the earlier.
        for index in (0..links.len()).chain((0..links.len() - 1).rev()) {
            let [left, right] = operands
                .get_disjoint_mut([index, index + 1])
                .expect("a link has two operands");
            match links[index].relation {
                Relation::In | Relation::NotIn => self.membership(left, right)?,
                Relation::Equal | Relation::NotEqual => self.equality(left, right)?,
                _ => self.order(&links[index], left, right)?,
            }
        }
        let first = Box::new(operands.remove(0));
        let links = links
            .iter()
            .map(|link| comparison_of(link.relation))
            .zip(operands);
        Ok(Expr::new(
            ExprKind::Compare(first, links.collect()),
            Type::Bool,
            span,
        ))
    }

    fn equality(&mut self, left: &mut Expr, right: &mut Expr) -> Typed<()> {
        if join(&left.ty, &right.ty).is_none() {
            if let Some(converted) = self.convert_for_variable(left, right) {
                *right = converted;
            } else if let Some(converted) = self.convert_for_variable(right, left) {
                *left = converted;
            }
        }
        self.make_alike(left, right)
    }

    fn make_alike(&self, left: &mut Expr, right: &mut Expr) -> Typed<()> {
        let Some(ty) = join(&left.ty, &right.ty) else {
            let (blamed, other) = if left.is_constant() && !right.is_constant() {
                (&*left, &*right)
            } else {
                (&*right, &*left)
            };
            let message = format!(
                "{} cannot be compared with {}",
                a_value_of(&left.ty),
                a_value_of(&right.ty)
            );
            let mistake = clash(message, blamed, other);
            return Err(match (&other.ty, &blamed.ty) {
                (Type::Bool, Type::Int) if !matches!(blamed.kind, ExprKind::Literal(_)) => mistake,
                _ => self.advise(mistake, blamed, &other.ty),
            });
        };
        retype(left, &ty);
        retype(right, &ty);
        Ok(())
    }

    fn order(&self, link: &Link, left: &mut Expr, right: &mut Expr) -> Typed<()> {
        self.make_alike(left, right)?;
        let sign = self.text(link.span);
        if !is_ordered(&left.ty) {
            return Err(clash(
                format!("maps have no order, so `{sign}` cannot compare them"),
                left,
                right,
            )
            .with_help("compare their `values(…)`, or use `==`"));
        }
        if matches!(left.ty, Type::Set(_) | Type::Braces)
            && matches!(link.relation, Relation::Less | Relation::Greater)
        {
            return Err(clash(format!("`{sign}` does not compare sets"), left, right)
                .with_help(format!("`a {sign}= b` tests for a subset; add `and a != b` for a proper one, or compare `len(a)` and `len(b)`"))
                .with_fix(link.span, format!("{sign}=")));
        }
        Ok(())
    }

    fn membership(&self, member: &mut Expr, collection: &mut Expr) -> Typed<()> {
        if !is_collection(&collection.ty) {
            let mistake = mismatch(
                format!(
                    "`in` looks in a list, set or map, not in {}",
                    a_value_of(&collection.ty)
                ),
                collection,
            );
            return Err(match collection.ty {
                Type::Tuple(_) => mistake.with_help("write a set, with braces: `{a, b}`"),
                _ => mistake,
            });
        }
        let Some(element) = join(&member.ty, collection.ty.element()) else {
            return Err(self.cannot_hold(member, collection));
        };
        retype(member, &element);
        retype(collection, &with_element(&collection.ty, element));
        Ok(())
    }

    fn cannot_hold(&self, member: &Expr, collection: &Expr) -> Diagnostic {
        let mistake = clash(
            format!(
                "{} is never in {}",
                a_value_of(&member.ty),
                a_value_of(&collection.ty)
            ),
            member,
            collection,
        );
        match &collection.ty {
            Type::Map(_, value) if join(value, &member.ty).is_some() => {
                let values = format!("values({})", self.text(collection.span));
                mistake
                    .with_help(format!(
                        "`in` looks at a map's keys; for its values write `{values}`"
                    ))
                    .with_fix(collection.span, values)
            }
            Type::Set(_) if join(&member.ty, &collection.ty).is_some() => {
                mistake.with_help("to test for a subset, write `<=`")
            }
            other => self.advise(mistake, member, other.element()),
        }
    }
}
