//! Comprehensions, and the clauses that constraints share with them.

use super::{Evaluator, Fault, Problem, part};
use crate::lang::diagnostic::Span;
use crate::lang::model::{
    Clause, Collector, Comprehension, Expr, ExprKind, MAX_ELEMENTS, Map, Op, Set, Type, Value,
};

impl<'a> Evaluator<'a> {
    pub(super) fn comprehend(
        &mut self,
        comprehension: &'a Comprehension,
        span: Span,
    ) -> Result<Value, Fault> {
        let Comprehension {
            collector,
            element,
            clauses,
        } = comprehension;
        match collector {
            Collector::All => Ok(Value::Bool(!self.ever(clauses, element, false)?)),
            Collector::Any => Ok(Value::Bool(self.ever(clauses, element, true)?)),
            Collector::Count => {
                let mut count = 0;
                self.find_binding(clauses, &mut |this| {
                    count += i64::from(this.holds(element)?);
                    Ok(None::<()>)
                })?;
                Ok(Value::Int(count))
            }
            Collector::First => self
                .find_binding(clauses, &mut |this| this.value(element).map(Some))?
                .ok_or_else(|| Problem::NoElements.at(span)),
            Collector::Map
                if let ExprKind::Apply(Op::MakeTuple, pair) = &element.kind
                    && self.trace.is_none() =>
            {
                let map = self.all_entries(pair, clauses, span)?;
                self.fuel.note(&map).map_err(|it| it.at(span))?;
                Ok(map)
            }
            Collector::List | Collector::Set | Collector::Map => {
                let elements = self.all_elements(comprehension, span)?;
                let collection = collect(*collector, elements);
                self.fuel.note(&collection).map_err(|it| it.at(span))?;
                Ok(collection)
            }
        }
    }

    /// Whether the condition is ever `wanted`. If so, the clauses' names stay bound to that case.
    pub(super) fn ever(
        &mut self,
        clauses: &'a [Clause],
        condition: &'a Expr,
        wanted: bool,
    ) -> Result<bool, Fault> {
        let found = self.find_binding(clauses, &mut |this| {
            Ok((this.holds(condition)? == wanted).then_some(()))
        })?;
        Ok(found.is_some())
    }

    fn all_elements(
        &mut self,
        comprehension: &'a Comprehension,
        span: Span,
    ) -> Result<Vec<Value>, Fault> {
        let mut elements = Vec::new();
        let mut weight = 0;
        self.find_binding(&comprehension.clauses, &mut |this| {
            let element = this.value(&comprehension.element)?;
            weight += element.weight();
            if weight > MAX_ELEMENTS {
                return Err(Problem::TooLarge.at(span));
            }
            elements.push(element);
            Ok(None::<()>)
        })?;
        Ok(elements)
    }

    /// Like `all_elements`, with no tuple made for each.
    fn all_entries(
        &mut self,
        pair: &'a [Expr],
        clauses: &'a [Clause],
        span: Span,
    ) -> Result<Value, Fault> {
        let (mut entries, mut weight) = (Vec::new(), 0);
        self.find_binding(clauses, &mut |this| {
            let (key, value) = (this.value(&pair[0])?, this.value(&pair[1])?);
            let added = key.weight() + value.weight();
            this.fuel.reserve(added).map_err(|it| it.at(span))?;
            weight += 1 + added;
            entries.push((key, value));
            match weight {
                ..=MAX_ELEMENTS => Ok(None::<()>),
                _ => Err(Problem::TooLarge.at(span)),
            }
        })?;
        if !entries
            .iter()
            .all(|it| it.0.is_defined() && it.1.is_defined())
        {
            return Ok(Value::Undefined);
        }
        let map = Map::from_iter(entries);
        Ok(Value::from(match self.board {
            Some(board) if pair[0].ty == Type::Cell && map.len() == board.cell_count() => {
                map.with_keys(Set::board(board))
            }
            _ => map,
        }))
    }

    /// Binds the clauses' names in every way, until `visit` gives something.
    fn find_binding<T>(
        &mut self,
        clauses: &'a [Clause],
        visit: &mut impl FnMut(&mut Self) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] => match self.holds(condition)? {
                true => self.find_binding(rest, visit),
                false => Ok(None),
            },
            [Clause::For(pattern, source), rest @ ..] => {
                let collection = self.value(source)?;
                let traced = self.trace_length();
                let elements = collection.elements();
                for index in 0..elements.len() {
                    self.fuel.round().map_err(|it| it.at(source.span))?;
                    self.bind_element(pattern, elements, index);
                    if let Some(found) = self.find_binding(rest, visit)? {
                        return Ok(Some(found));
                    }
                    self.cut_trace(traced);
                }
                Ok(None)
            }
        }
    }
}

fn collect(collector: Collector, elements: Vec<Value>) -> Value {
    match collector {
        _ if !elements.iter().all(Value::is_defined) => Value::Undefined,
        Collector::Set => Value::set(elements),
        Collector::Map => map_of_pairs(elements.into_iter()),
        _ => Value::list(elements),
    }
}

pub fn map_of_pairs(pairs: impl Iterator<Item = Value>) -> Value {
    let entries = pairs.map(|pair| (part(&pair, 0, None), part(&pair, 1, None)));
    entries.collect::<Map>().into()
}
