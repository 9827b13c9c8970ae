//! Typing `a[i]`, by one key or by several.

use super::advice::{clash, mismatch};
use super::checker::{Checker, Typed};
use super::codes;
use super::expressions::apply;
use super::typing::{self, coerce, fits, join, with_element};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Expr, ExprKind, Op, Type, Value};
use crate::lang::syntax::ast;

/// How an index selects from a list or map.
pub struct Selection {
    /// The type that the collection must have for it.
    pub collection: Type,
    pub index: Expr,
    /// Whether the index is a list or set of keys.
    pub several: bool,
}

impl Checker<'_> {
    pub fn index(&mut self, base: &ast::Expr, indices: &[ast::Expr], span: Span) -> Typed {
        let base = self.expr(base);
        let selection = self.select(&base, indices)?;
        Ok(selection.read(base, span))
    }

    pub fn select(&mut self, base: &Expr, indices: &[ast::Expr]) -> Typed<Selection> {
        let index = match indices {
            [only] => self.expr(only),
            _ => self.tuple(indices, indices[0].span.to(indices[indices.len() - 1].span)),
        };
        let key = match &base.ty {
            Type::List(_) => &Type::Int,
            Type::Map(..) | Type::Braces | Type::Unknown => base.ty.element(),
            _ => return Err(self.not_indexable(base, &index)),
        };
        if let (Type::List(_), ExprKind::Literal(Value::Int(from_end @ ..0)), false) =
            (&base.ty, &index.kind, self.frame.guarded)
        {
            return Err(self.negative_index(base, &index, *from_end));
        }
        let several = join(key, &index.ty).is_none() && typing::is_sequence(&index.ty);
        let Some(key) = join(
            key,
            if several {
                index.ty.element()
            } else {
                &index.ty
            },
        ) else {
            let mistake = clash(
                format!("{} is indexed by {}", a_value_of(&base.ty), a_value_of(key)),
                &index,
                base,
            );
            return Err(match (key, &index.ty) {
                (Type::Cell, Type::Int) => {
                    mistake.with_help("write the row and column together, as in `g[r, c]`")
                }
                (Type::Int, Type::Cell | Type::Tuple(_))
                    if matches!(base.ty.item(), Type::List(_)) =>
                {
                    mistake.with_help(
                        "to make a list of rows a grid, give it a domain such as `: grid of int`",
                    )
                }
                _ => self.advise(mistake, &index, key),
            });
        };
        let collection = match &base.ty {
            Type::Map(..) | Type::Braces => Type::map(key.clone(), base.ty.item().clone()),
            other => other.clone(),
        };
        let index_type = if several {
            with_element(&index.ty, key)
        } else {
            key
        };
        let index = if fits(&index.ty, &index_type) && index.ty != Type::Unknown {
            coerce(index, &index_type)
        } else {
            index
        };
        Ok(Selection {
            collection,
            index,
            several,
        })
    }

    fn not_indexable(&self, base: &Expr, index: &Expr) -> Diagnostic {
        let mistake = mismatch(format!("{} cannot be indexed", a_value_of(&base.ty)), base);
        let (written, key) = (self.text(base.span), self.text(index.span));
        match &base.ty {
            Type::Tuple(_) => mistake.with_help(format!(
                "its parts are `{written}.0`, `{written}.1` and so on"
            )),
            Type::Cell | Type::Offset => mistake.with_help("it has `.row` and `.col`"),
            Type::Set(_) => mistake.with_help(format!(
                "test for a member with `{key} in {written}`, or make a `list({written})` of it"
            )),
            _ => mistake,
        }
    }

    fn negative_index(&self, base: &Expr, index: &Expr, from_end: i64) -> Diagnostic {
        let list = self.text(base.span);
        let last = if from_end == -1 {
            format!("`last({list})`, or ")
        } else {
            String::new()
        };
        let counted = format!("len({list}) - {}", from_end.unsigned_abs());
        Diagnostic::error(
            codes::NEGATIVE_INDEX,
            "a negative index does not count from the end",
        )
        .with_label(index.span, "always out of range")
        .with_help(format!("write {last}`{list}[{counted}]`"))
        .with_fix(index.span, counted)
    }
}

impl Selection {
    pub fn read(self, base: Expr, span: Span) -> Expr {
        let item = self.collection.item().clone();
        let (op, ty) = match self.index.ty {
            // It may yet turn out to be one key or several.
            Type::Unknown => (Op::Index, Type::Unknown),
            _ if self.several => (Op::Gather, Type::list(item)),
            _ => (Op::Index, item),
        };
        apply(
            op,
            vec![coerce(base, &self.collection), self.index],
            ty,
            span,
        )
    }
}
