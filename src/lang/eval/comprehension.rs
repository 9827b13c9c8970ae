//! Comprehensions, and the clauses that constraints share with them.

use super::{Evaluator, Fault, Problem, part};
use crate::lang::diagnostic::Span;
use crate::lang::model::{Clause, Collector, Comprehension, Expr, MAX_ELEMENTS, Map, Value};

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
                for element in collection.elements().iter() {
                    self.fuel.round().map_err(|it| it.at(source.span))?;
                    self.bind(pattern, element);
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
