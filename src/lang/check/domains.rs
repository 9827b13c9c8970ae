//! Typing domains.

use super::advice::{did_you_mean, mismatch, suggest};
use super::checker::{Checker, Typed};
use super::codes;
use super::lookup::{all_cells, literal};
use super::recipe::{DomainExpr, Formula, WrittenDomain};
use super::typing::{fits, is_sequence};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Type, Value};
use crate::lang::reference::{Topic, type_words};
use crate::lang::resolve::Referent;
use crate::lang::syntax::ast::{self, BinaryOp, ExprKind as Written};
use crate::lang::syntax::nearest;

/// A domain to write for a type, with `…` where the author must choose.
pub fn sketch(ty: &Type) -> String {
    match ty {
        Type::Int => "0..9".to_owned(),
        Type::Char => "'a'..'z'".to_owned(),
        Type::Offset => "orthogonal".to_owned(),
        Type::Unknown => "…".to_owned(),
        Type::Braces => "set of …".to_owned(),
        Type::Tuple(parts) => format!(
            "({})",
            parts.iter().map(sketch).collect::<Vec<_>>().join(", ")
        ),
        Type::List(element) => format!("list[0..9] of {}", sketch(element)),
        Type::Set(element) => format!("set of {}", sketch(element)),
        Type::Map(key, value) => format!("{} -> {}", sketch(key), sketch(value)),
        Type::Bool | Type::Cell | Type::Enum(_) => ty.to_string(),
    }
}

struct DomainChecker<'c, 'a> {
    checker: &'c mut Checker<'a>,
    endless: Option<(Span, &'static str)>,
    in_set: bool,
}

impl Checker<'_> {
    pub fn domain(&mut self, written: &ast::Expr) -> (Type, WrittenDomain) {
        let mut inner = DomainChecker {
            checker: self,
            endless: None,
            in_set: false,
        };
        let (ty, expr) = inner.domain(written);
        let domain = WrittenDomain {
            expr,
            span: written.span,
            endless: inner.endless,
        };
        let admitted = self.admit(&ty, written.span);
        (
            self.recover(admitted).map_or(Type::Unknown, |()| ty),
            domain,
        )
    }
}

impl DomainChecker<'_, '_> {
    fn domain(&mut self, written: &ast::Expr) -> (Type, DomainExpr) {
        let typed = self.type_of(written.without_parentheses());
        self.checker
            .recover(typed)
            .unwrap_or((Type::Unknown, DomainExpr::Any))
    }

    fn type_of(&mut self, written: &ast::Expr) -> Typed<(Type, DomainExpr)> {
        match &written.kind {
            Written::Name(word)
                if self.checker.symbols.mention_at(written.span)
                    == Some(Referent::BuiltIn(Topic::Domain)) =>
            {
                Ok(self.whole_type(word, written.span))
            }
            Written::Tuple(parts) => {
                let (types, domains): (Vec<_>, _) =
                    parts.iter().map(|part| self.domain(part)).unzip();
                Ok((Type::Tuple(types.into()), DomainExpr::Tuple(domains)))
            }
            Written::Arrow(keys, values) => {
                let ((key, domain), (value, values)) = (self.domain(keys), self.domain(values));
                if !can_be_listed(&domain) && !key.mentions(&Type::Unknown) {
                    return Err(Diagnostic::error(
                        codes::BAD_DOMAIN,
                        "a map has every key of its domain, and these cannot be listed",
                    )
                    .with_label(keys.span, "too many keys")
                    .with_help(
                        "give a range, an enum or another constant set, as in `0..9 -> bool`",
                    ));
                }
                Ok((
                    Type::map(key, value),
                    DomainExpr::Map(Box::new(domain), Box::new(values)),
                ))
            }
            Written::Of(head, items) => self.container(head, items),
            _ => self.members(written),
        }
    }

    fn whole_type(&mut self, word: &str, span: Span) -> (Type, DomainExpr) {
        let members = |expr| DomainExpr::Members(self.checker.formula(expr));
        let ty = match word {
            "bool" => {
                return (
                    Type::Bool,
                    members(literal(
                        Value::set([false, true].map(Value::Bool)),
                        Type::set(Type::Bool),
                        span,
                    )),
                );
            }
            "cell" => return (Type::Cell, members(all_cells(span))),
            "int" => Type::Int,
            "char" => Type::Char,
            "offset" => Type::Offset,
            _ => Type::text(),
        };
        if ty.is_text() {
            self.endless.get_or_insert((
                span,
                "a text in the state needs a bound on its length, as in `list[0..9] of char`",
            ));
        } else if self.in_set {
            self.endless.get_or_insert((
                span,
                "a set in the state needs its possible members listed, as in `set of 0..9`",
            ));
        }
        (ty, DomainExpr::Any)
    }

    fn container(&mut self, head: &ast::Expr, items: &ast::Expr) -> Typed<(Type, DomainExpr)> {
        let (word, counts) = match &head.kind {
            Written::Index(word, counts) if counts.len() == 1 => {
                (word.as_name(), Some(self.counts(&counts[0])?))
            }
            _ => (head.as_name(), None),
        };
        let outer = self.in_set;
        self.in_set |= word == Some("set");
        let (item, domain) = self.domain(items);
        self.in_set = outer;
        let domain = Box::new(domain);
        Ok(match (word, counts) {
            (Some("list"), lengths) => {
                if lengths.is_none() {
                    self.endless.get_or_insert((
                        head.span,
                        "a list in the state needs its lengths, as in `list[3]` or `list[0..9]`",
                    ));
                }
                (Type::list(item), DomainExpr::List(lengths, domain))
            }
            (Some("set"), sizes) => (Type::set(item), DomainExpr::Set(sizes, domain)),
            (Some("grid"), None) => {
                let cells = DomainExpr::Members(self.checker.formula(all_cells(head.span)));
                (
                    Type::map(Type::Cell, item),
                    DomainExpr::Map(Box::new(cells), domain),
                )
            }
            _ => {
                return Err(Diagnostic::error(codes::BAD_DOMAIN, "this cannot stand before `of`")
                    .with_label(head.span, "expected `list`, `list[n]`, `set`, `set[n]` or `grid`")
                    .with_help("a grid has the size of the board, and a map is written `Keys -> Values`"));
            }
        })
    }

    fn counts(&mut self, written: &ast::Expr) -> Typed<Formula> {
        let counts = self.checker.expr(written);
        let count = if is_sequence(&counts.ty) {
            counts.ty.element()
        } else {
            &counts.ty
        };
        if !fits(count, &Type::Int) {
            return Err(mismatch("a length is an int, or a range of ints", &counts));
        }
        self.checker.constant(counts, "a domain")
    }

    fn members(&mut self, written: &ast::Expr) -> Typed<(Type, DomainExpr)> {
        if let Some(mistake) = self.foreign_type(written) {
            return Err(mistake);
        }
        if let Written::List(items) | Written::Set(items) = &written.kind
            && let [
                ast::Expr {
                    kind: Written::Binary(operator, ..),
                    span,
                },
            ] = items[..]
            && matches!(operator.kind, BinaryOp::Range | BinaryOp::RangeBelow)
        {
            let mistake = Diagnostic::error(codes::BAD_DOMAIN, "a range is a domain as it stands")
                .with_label(
                    written.span,
                    "this allows only one value: the whole range, as a set",
                );
            return Err(suggest(
                mistake,
                written.span,
                self.checker.text(span).to_owned(),
            ));
        }
        let members = self.checker.expr(written);
        if !is_sequence(&members.ty) {
            let text = self.checker.text(written.span);
            let mistake = Diagnostic::error(
                codes::BAD_DOMAIN,
                format!(
                    "a domain lists the values allowed, but this is {}",
                    a_value_of(&members.ty)
                ),
            )
            .with_label(
                written.span,
                "expected a set, list or text, or a type such as `int`",
            );
            return Err(match members.ty {
                Type::Int => suggest(mistake, written.span, format!("0..{text}")),
                Type::Map(..) => suggest(mistake, written.span, format!("keys({text})")),
                _ => mistake,
            });
        }
        Ok((
            members.ty.element().clone(),
            DomainExpr::Members(self.checker.constant(members, "a domain")?),
        ))
    }

    /// The mistake, if this is a type as another language writes it.
    fn foreign_type(&self, written: &ast::Expr) -> Option<Diagnostic> {
        let (word, is_indexed) = match &written.kind {
            Written::Index(base, _) => (base.as_name()?, true),
            _ => (written.as_name()?, false),
        };
        if self.checker.names.get(word).is_some() || self.checker.is_in_doubt(word) {
            return None;
        }
        let mistake = Diagnostic::error(
            codes::BAD_DOMAIN,
            format!("`{}` is not a domain", self.checker.text(written.span)),
        )
        .with_label(written.span, "expected a domain");
        let right = match word.to_lowercase().as_str() {
            "list" | "array" | "vec" => {
                return Some(mistake.with_help("write it as in `list[3] of int`"));
            }
            "set" => return Some(mistake.with_help("write it as in `set of 0..9`")),
            "grid" => return Some(mistake.with_help("write it as in `grid of bool`")),
            "map" | "dict" => return Some(mistake.with_help("write it as in `Keys -> int`")),
            "float" | "double" => {
                return Some(mistake.with_help("every number in Wend is an `int`"));
            }
            _ if is_indexed && type_words().any(|it| it == word) => {
                return Some(mistake.with_help(format!("write it as in `list[3] of {word}`")));
            }
            "integer" | "number" | "long" | "i32" | "i64" => "int",
            "boolean" => "bool",
            "str" | "string" => "text",
            _ => nearest(word, type_words())?,
        };
        Some(did_you_mean(mistake, written.span, right))
    }
}

fn can_be_listed(domain: &DomainExpr) -> bool {
    match domain {
        DomainExpr::Members(_) => true,
        DomainExpr::Tuple(parts) => parts.iter().all(can_be_listed),
        _ => false,
    }
}
