//! Working out domains, and saying how a value lies outside one.

use super::builder::{Built, InstanceBuilder};
use super::given::too_large;
use crate::lang::check::codes;
use crate::lang::check::recipe::{DomainExpr, Formula, Target};
use crate::lang::data::{ValueSpec, describe_members, plural};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::Seen;
use crate::lang::model::{Domain, Printer, Set, Type, Value};

impl InstanceBuilder<'_> {
    pub(super) fn domain(&mut self, written: &DomainExpr) -> Built<Domain> {
        if let Some(kept) =
            (self.kept_domains.iter()).find(|it| it.0 == std::ptr::from_ref(written).addr())
        {
            return Ok(kept.1.clone());
        }
        let domain = self.domain_with(written, &|_, _| true, false)?;
        if self.keeps_data {
            let mut needs = Vec::new();
            written.collect_needs(&mut needs);
            if !needs.into_iter().any(|it| self.may_change(it)) {
                (self.kept_domains).push((std::ptr::from_ref(written).addr(), domain.clone()));
            }
        }
        Ok(domain)
    }

    /// Only as much of a domain as decides where a value ends in data, since the rest may depend
    /// on params that come later.
    pub(super) fn layout(&mut self, written: &DomainExpr, in_row: bool) -> Built<Domain> {
        self.domain_with(
            written,
            &|ty, in_row| in_row && matches!(ty, Type::Int | Type::Char),
            in_row,
        )
    }

    fn domain_with(
        &mut self,
        written: &DomainExpr,
        matters: &dyn Fn(&Type, bool) -> bool,
        in_row: bool,
    ) -> Built<Domain> {
        Ok(match written {
            DomainExpr::Members(members) if matters(members.expr.ty.element(), in_row) => {
                Domain::Members(self.members(members)?)
            }
            DomainExpr::Any | DomainExpr::Members(_) => Domain::Any,
            DomainExpr::Tuple(parts) => Domain::Tuple(
                parts
                    .iter()
                    .map(|part| self.domain_with(part, matters, false))
                    .collect::<Built<_>>()?,
            ),
            DomainExpr::List(lengths, element) => Domain::List {
                lengths: self.counts(lengths.as_ref())?,
                element: Box::new(self.domain_with(element, matters, lengths.is_some())?),
            },
            DomainExpr::Set(sizes, element) => Domain::Set {
                sizes: self.counts(sizes.as_ref())?,
                element: Box::new(self.domain_with(element, matters, true)?),
            },
            DomainExpr::Map(keys, value) => Domain::Map {
                keys: self
                    .domain(keys)?
                    .members()
                    .ok_or_else(|| too_large(first_span(keys)))?,
                value: Box::new(self.domain_with(value, matters, true)?),
            },
        })
    }

    pub(super) fn members(&mut self, formula: &Formula) -> Built<Set> {
        Ok(match self.evaluate(formula, &[])? {
            Value::Set(set) => set,
            Value::Int(only) => Set::range(only, only),
            list => list.elements().iter().collect(),
        })
    }

    fn counts(&mut self, formula: Option<&Formula>) -> Built<Option<Set>> {
        let Some(formula) = formula else {
            return Ok(None);
        };
        let counts = self.members(formula)?;
        let least = counts.iter().next().map(|least| least.int());
        match least {
            Some(least @ ..0) => Err(Diagnostic::error(
                codes::BAD_DOMAIN,
                "a length cannot be negative",
            )
            .with_label(formula.expr.span, format!("this allows {least}"))),
            _ => Ok(Some(counts)),
        }
    }

    pub(super) fn within_domain(
        &self,
        value: Value,
        target: &Target,
        shape: ValueSpec,
        span: Span,
    ) -> Built {
        if shape.domain.contains(&value) {
            return Ok(value);
        }
        let (found, allowed) = violation(&value, shape, self.printer(), "is");
        let mistake = Diagnostic::error(
            codes::OUTSIDE_DOMAIN,
            format!(
                "this value is outside the domain of {}",
                target.quoted_name()
            ),
        )
        .with_label(span, format!("this {found}"));
        Err(target.domain.iter().fold(mistake, |it, domain| {
            it.with_label(domain.span, format!("this allows {allowed}"))
        }))
    }
}

fn first_span(domain: &DomainExpr) -> Span {
    match domain {
        DomainExpr::Members(members) => members.expr.span,
        DomainExpr::Tuple(parts) => parts
            .iter()
            .map(first_span)
            .reduce(Span::to)
            .unwrap_or_default(),
        _ => Span::default(),
    }
}

/// What is wrong with a value that its domain does not allow, and what the domain does allow.
fn violation(value: &Value, shape: ValueSpec, printer: Printer, verb: &str) -> (String, String) {
    let brief = |value: &Value, ty: &Type| {
        Seen {
            span: Span::default(),
            ty: ty.clone(),
            value: value.clone(),
        }
        .brief(printer)
    };
    let has = if verb == "is" {
        "has"
    } else {
        "holds one with"
    };
    let length = value.elements().len();
    let inner = match (shape.domain, value) {
        (
            Domain::List {
                lengths: Some(counts),
                ..
            }
            | Domain::Set {
                sizes: Some(counts),
                ..
            },
            _,
        ) if !counts.contains(&Value::Int(length as i64)) => {
            let allowed = shape.fixed_length().map_or_else(
                || describe_members(counts, &Type::Int, printer),
                |only| only.to_string(),
            );
            return (
                format!("{has} {}", plural(length, "element")),
                format!("a length of {allowed}"),
            );
        }
        (Domain::Map { keys, .. }, Value::Map(map)) if map.keys() != keys => {
            let key_type = shape.ty.element();
            let extra = map
                .keys()
                .iter()
                .find(|key| !keys.contains(key))
                .map(|key| format!("{has} the key {}", brief(&key, key_type)));
            let lacking = || {
                keys.iter()
                    .find(|key| map.get(key).is_none())
                    .map(|key| format!("{has} no key {}", brief(&key, key_type)))
            };
            return (
                extra.or_else(lacking).unwrap_or_default(),
                format!(
                    "exactly the keys {}",
                    describe_members(keys, key_type, printer)
                ),
            );
        }
        (Domain::Tuple(_), Value::Tuple(parts)) => {
            let mut parts = parts
                .iter()
                .enumerate()
                .map(|(index, part)| (part.clone(), shape.part(index)));
            parts.find(|(part, shape)| !shape.domain.contains(part))
        }
        (Domain::Members(_), _) => None,
        _ => {
            // A range may be huge, and one that is too wide is so at an end.
            let items = value.items().iter();
            let mut ends_first = items
                .clone()
                .take(1)
                .chain(items.clone().next_back())
                .chain(items);
            ends_first
                .find(|item| !shape.item().domain.contains(item))
                .map(|item| (item, shape.item()))
        }
    };
    match inner {
        Some((part, shape)) => violation(&part, shape, printer, "holds"),
        None => {
            let allowed = shape
                .members()
                .map(|members| describe_members(members, shape.ty, printer));
            (
                format!("{verb} {}", brief(value, shape.ty)),
                format!("only {}", allowed.unwrap_or_default()),
            )
        }
    }
}
