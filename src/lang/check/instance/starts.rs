//! The domains of the state variables, and every start.

use rustc_hash::FxHashSet;

use super::builder::{Built, InstanceBuilder};
use crate::lang::check::codes;
use crate::lang::check::limits::MAX_STARTS;
use crate::lang::check::recipe::{Given, Start};
use crate::lang::data::ValueSpec;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Domain, State, Type, Unordered, Value};

impl InstanceBuilder<'_> {
    pub(super) fn starts(&mut self) -> Built<(Vec<Option<Domain>>, Vec<State>)> {
        self.check_move_bound()?;
        let (mut domains, mut starts, mut weight) = (Vec::new(), vec![State::new()], 0);
        for (index, start) in self.recipe.starts.iter().enumerate() {
            let domain = self.domain(start.target.domain_expr())?;
            let shape = ValueSpec {
                ty: &start.target.ty,
                domain: &domain,
            };
            let varies =
                matches!(&start.given, Given::Formula(formula, _) if formula.expr.reads_state());
            let (mut longer, mut choices) = (Vec::new(), None);
            for mut state in starts {
                let choices = match &mut choices {
                    Some(known) if !varies => known,
                    unknown => unknown.insert(self.choices(start, shape, &state, &mut weight)?),
                };
                if longer.len() + choices.len() > MAX_STARTS {
                    return Err(too_many_starts(start.given.span()));
                }
                self.check_weight(
                    weight + ((longer.len() + choices.len()) * (index + 1)) as u64,
                    start.target.name_span,
                )?;
                let Some((last, others)) = choices.split_last() else {
                    continue;
                };
                longer.extend(
                    others
                        .iter()
                        .map(|value| state.iter().chain([value]).cloned().collect()),
                );
                state.push(last.clone());
                longer.push(state);
            }
            starts = longer;
            domains.push(start.target.domain.is_some().then_some(domain));
        }
        self.weight_of_starts = weight + (starts.len() * domains.len()) as u64;
        for unordered in &self.puzzle.program.unordered {
            self.check_classes(unordered, &starts)?;
        }
        Ok((domains, starts))
    }

    fn check_move_bound(&mut self) -> Built<()> {
        let counter = self
            .puzzle
            .program
            .move_bound
            .and(self.recipe.starts.last());
        let Some(Given::Formula(most, _)) = counter.map(|it| &it.given) else {
            return Ok(());
        };
        match self.evaluate(most, &[])?.int() {
            0.. => Ok(()),
            negative => Err(Diagnostic::error(
                codes::OUTSIDE_DOMAIN,
                "the bound of `within` may not be negative",
            )
            .with_label(most.expr.span, format!("this is {negative}"))),
        }
    }

    /// The distinct values that a variable may start with, after those above it.
    fn choices(
        &mut self,
        start: &Start,
        shape: ValueSpec,
        state: &[Value],
        weight: &mut u64,
    ) -> Built<Vec<Value>> {
        let (target, span) = (&start.target, start.given.span());
        self.resolve(start.given.needs())?;
        let (Given::Formula(formula, conversion), true) = (&start.given, start.one_of) else {
            let value = self.given_value(&start.given, target, shape, state)?;
            *weight += value.weight();
            return Ok(vec![value]);
        };
        let members = self.evaluate(formula, state)?;
        if members.elements().len() > MAX_STARTS as u64 {
            return Err(too_many_starts(span));
        }
        let (mut seen, mut choices) = (FxHashSet::default(), Vec::new());
        for member in members.elements().iter() {
            let value = self.within_domain(
                self.converted(&member, conversion, formula, target, shape)?,
                target,
                shape,
                span,
            )?;
            *weight += value.weight();
            self.check_weight(*weight, span)?;
            if seen.insert(value.clone()) {
                choices.push(value);
            }
        }
        Ok(choices)
    }

    /// Checks that `unordered … by m` has a class in `m` for every key.
    fn check_classes(&mut self, unordered: &Unordered, starts: &[State]) -> Built<()> {
        let Some(by) = &unordered.by else {
            return Ok(());
        };
        let classes = self
            .metered(by, &[])?
            .map_err(|fault| fault.to_diagnostic(self.printer()))?;
        let keys = starts.iter().flat_map(|start| {
            let value = &start[unordered.variable.0];
            (0..value.elements().len()).map(|position| value.key_at(position))
        });
        let variable = self.recipe.variable(unordered.variable);
        let key_type = if matches!(variable.ty, Type::List(_)) {
            &Type::Int
        } else {
            variable.ty.element()
        };
        match keys
            .into_iter()
            .find(|key| classes.position_of_key(key).is_none())
        {
            Some(key) => Err(Diagnostic::error(
                codes::DOES_NOT_FIT,
                format!(
                    "what follows `by` must have every key of `{}`",
                    variable.name
                ),
            )
            .with_label(
                by.span,
                format!("this lacks {}", self.printer().quoted(&key, key_type)),
            )),
            None => Ok(()),
        }
    }
}

fn too_many_starts(span: Span) -> Diagnostic {
    Diagnostic::error(
        codes::INSTANCE_TOO_LARGE,
        format!("there are more starts than the limit of {MAX_STARTS}"),
    )
    .with_label(span, "the limit was reached here")
    .with_help("let a first move make the choice instead")
}
