//! Typing assignments and the places that they store to.

use super::advice::{mismatch, this_is};
use super::checker::{Checker, Typed};
use super::codes;
use super::names::Meaning;
use super::typing::{coerce, fits, is_pair, is_sequence, retype, with_element};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Assignment, Expr, ExprKind, Place, Root, Scatter, StatementKind, Type};
use crate::lang::syntax::ast::{self, BinaryOp, ExprKind as Written, Operator};

/// A place, before it is known what is stored there.
struct Destination {
    root: Root,
    /// Each index, after the type of what it indexes.
    path: Vec<(Type, Expr)>,
    /// Whether the last index is a list or set of keys.
    several: bool,
    /// The place as an expression.
    read: Expr,
}

impl Checker<'_> {
    pub fn assignment(
        &mut self,
        places: &[ast::Expr],
        operator: Option<Operator>,
        values: &[ast::Expr],
    ) -> Option<StatementKind> {
        let assignment = |(place, value)| {
            let (destination, value) = (self.destination(place), self.expr(value));
            let destination = self.recover(destination)??;
            let stored = match operator {
                Some(operator) => self.update(destination, operator, value),
                None => self.store(destination, value),
            };
            self.recover(stored)
        };
        let assignments: Vec<_> = std::iter::zip(places, values).map(assignment).collect();
        assignments
            .into_iter()
            .collect::<Option<_>>()
            .map(StatementKind::Assign)
    }

    pub fn swap(&mut self, left: &ast::Expr, right: &ast::Expr) -> Option<StatementKind> {
        let [left, right] = [left, right].map(|place| {
            let destination = self.destination(place);
            self.recover(destination).flatten()
        });
        let (left, right) = (left?, right?);
        for root in [left.root, right.root] {
            if let Root::Local(id) = root {
                self.frame.locals[id.0].is_read = true;
            }
        }
        let (from_left, from_right) = (left.read.clone(), right.read.clone());
        let both = self
            .store(left, from_right)
            .and_then(|first| Ok(vec![first, self.store(right, from_left)?]));
        self.recover(both).map(StatementKind::Assign)
    }

    /// `None` if it is not known what the name means.
    fn destination(&mut self, place: &ast::Expr) -> Typed<Option<Destination>> {
        let (base, indices) = match &place.kind {
            Written::Name(name) => return self.root(name, place.span),
            Written::Index(base, indices) => (base, indices),
            _ => {
                self.expr(place);
                return Err(Diagnostic::error(codes::NOT_ASSIGNABLE, "only a variable, with any indices, can be stored to")
                    .with_label(place.span, "not a place")
                    .with_help("to change a part of a tuple or cell, store the whole, as in `p = (p.0 + 1, p.1)` or `c += down`"));
            }
        };
        let Some(mut destination) = self.destination(base)? else {
            self.exprs(indices);
            return Ok(None);
        };
        if destination.several {
            return Err(Diagnostic::error(
                codes::NOT_ASSIGNABLE,
                "only the last index of a place may be several keys",
            )
            .with_label(base.span, "this is a new list, not a part of the variable"));
        }
        let selection = self.select(&destination.read, indices)?;
        destination.several = selection.several;
        destination
            .path
            .push((selection.collection.clone(), selection.index.clone()));
        destination.read = selection.read(destination.read, place.span);
        Ok(Some(destination))
    }

    fn root(&mut self, name: &str, span: Span) -> Typed<Option<Destination>> {
        let (root, read) = match (self.local_at(span), self.names.mention(name)) {
            (Some(id), _) => (
                Root::Local(id),
                Expr::new(
                    ExprKind::Local(id),
                    self.frame.locals[id.0].ty.clone(),
                    span,
                ),
            ),
            _ if self.is_in_doubt(name) => return Ok(None),
            (_, Some(Meaning::State(id))) => {
                self.only_in_actions(&format!("change the state variable `{name}`"), span)?;
                (Root::State(id), self.name(name, span)?)
            }
            (_, Some(other)) => {
                let declared = self
                    .names
                    .get(name)
                    .map_or(span, |declared| declared.name.span);
                return Err(Diagnostic::error(
                    codes::NOT_ASSIGNABLE,
                    format!("`{name}` is {}, so it cannot change", other.noun()),
                )
                .with_label(span, "stored to here")
                .with_label(declared, "declared here")
                .with_help("only a `state` variable or a local name can change"));
            }
            (_, None) => {
                let mistake = self.unknown_name(name, span);
                let help = format!(
                    "declare it with `let {name} = …` for this move alone, or as `state {name}`"
                );
                return Err(if mistake.fix.is_some() {
                    mistake
                } else {
                    mistake.with_help(help)
                });
            }
        };
        Ok(Some(Destination {
            root,
            path: Vec::new(),
            several: false,
            read,
        }))
    }

    fn update(
        &mut self,
        destination: Destination,
        operator: Operator,
        operand: Expr,
    ) -> Typed<Assignment> {
        let read = destination.read.clone();
        // `cells - cell` does have a meaning, but gives offsets.
        if operator.kind != BinaryOp::Multiply
            && matches!(read.ty, Type::Set(_) | Type::Braces)
            && operand.ty == Type::Cell
        {
            return Err(self.no_meaning(operator, &read, &operand));
        }
        let span = read.span.to(operand.span);
        let value = self.arithmetic(operator, read, operand, span)?;
        self.admit(&value.ty, span)?;
        self.store(destination, value)
    }

    fn store(&mut self, destination: Destination, mut value: Expr) -> Typed<Assignment> {
        let Destination {
            root,
            path,
            several,
            read,
        } = destination;
        let item = path
            .last()
            .map_or(&read.ty, |(collection, _)| collection.item());
        // In a `def` that nothing calls, an index of unknown type may well be several keys.
        let may_be_several = path
            .last()
            .is_some_and(|(_, index)| index.ty == Type::Unknown);
        let several = several || may_be_several && is_sequence(&value.ty) && !fits(&value.ty, item);
        let scatter = several.then(|| {
            let is_one = !is_sequence(&value.ty) || *item != Type::Unknown && fits(&value.ty, item);
            if is_one { Scatter::Fill } else { Scatter::Each }
        });
        // Scaling a pair makes it an offset.
        if value.ty == Type::Offset && is_pair(item) {
            let span = value.span;
            value = self.part_by_part(None, [value], 2, span);
        }
        if path.is_empty()
            && !fits(&value.ty, item)
            && let Some(converted) = self.convert_for_variable(&read, &value)
        {
            value = converted;
        }

        let stored = if scatter == Some(Scatter::Each) {
            value.ty.element()
        } else {
            &value.ty
        };
        let whole = path
            .iter()
            .rev()
            .fold(stored.clone(), |item, (collection, _)| {
                with_item(collection, item)
            });
        let root_type = match root {
            Root::Local(id) => self
                .frame
                .learn(id, &whole)
                .then(|| self.frame.locals[id.0].ty.clone()),
            Root::State(id) => {
                let ty = &self.recipe.variable(id).ty;
                fits(&whole, ty).then(|| ty.clone())
            }
        };
        let Some(root_type) = root_type else {
            return Err(self.cannot_store(&read, &value));
        };

        let mut item = &root_type;
        let mut indices: Vec<_> = path.into_iter().map(|(_, index)| index).collect();
        let last = indices.len().wrapping_sub(1);
        for (level, index) in indices.iter_mut().enumerate() {
            if let Type::Map(key, _) = item {
                let key = Type::clone(key);
                retype(
                    index,
                    &if several && level == last {
                        with_element(&index.ty, key)
                    } else {
                        key
                    },
                );
            }
            item = item.item();
        }
        let value = match scatter {
            Some(Scatter::Each) => {
                let ty = with_element(&value.ty, item.clone());
                coerce(value, &ty)
            }
            _ => coerce(value, item),
        };
        Ok(Assignment {
            place: Place {
                root,
                indices,
                scatter,
                span: read.span,
            },
            value,
        })
    }

    fn cannot_store(&self, place: &Expr, value: &Expr) -> Diagnostic {
        let message = format!(
            "{} cannot be stored where {} belongs",
            a_value_of(&value.ty),
            a_value_of(&place.ty)
        );
        let mistake = mismatch(message, value);
        let is_update = value.span.start == place.span.start;
        let mistake = if is_update {
            mistake
        } else {
            mistake.with_label(place.span, this_is(&place.ty))
        };
        match &place.ty {
            Type::List(item) | Type::Map(_, item)
                if matches!(place.kind, ExprKind::State(_)) && fits(&value.ty, item) =>
            {
                let name = self.text(place.span);
                mistake.with_help(format!(
                    "to store one value everywhere, write `{name}[keys({name})] = …`"
                ))
            }
            _ if is_update && !matches!(place.ty, Type::Tuple(_)) => mistake,
            wanted => self.advise(mistake, value, wanted),
        }
    }
}

/// The same list or map, of other values.
fn with_item(collection: &Type, item: Type) -> Type {
    match collection {
        Type::List(_) => Type::list(item),
        Type::Map(key, _) => Type::Map(key.clone(), item.into()),
        _ => Type::Unknown,
    }
}
