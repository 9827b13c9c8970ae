//! Typing what chooses an instance: cases and the flags.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::advice::{self, did_you_mean};
use super::checker::{Checker, Typed};
use super::conversion::Conversion;
use super::declarations::conversion;
use super::lookup::literal;
use super::names::{Meaning, once};
use super::recipe::{Given, Setting, Target};
use super::scope::Role;
use super::{Case, SetFlag, codes, reach};
use crate::lang::data::Document;
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::model::{ConstantId, Expr, Type, Value};
use crate::lang::syntax::ast::{self, CaseLine, Name};
use crate::lang::syntax::{nearest, parse_expression};

impl Checker<'_> {
    fn param_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.recipe
            .constants
            .iter()
            .filter(|constant| constant.is_param)
            .map(|param| param.target.name.as_str())
    }

    /// `None` if it is not known what the name means.
    fn param(&self, name: &str, span: Option<Span>) -> Typed<Option<ConstantId>> {
        let labelled = |mistake: Diagnostic| {
            span.into_iter()
                .fold(mistake, |it, span| it.with_label(span, "not a param"))
        };
        match self.names.get(name) {
            _ if self.names.is_in_doubt(name) => Ok(None),
            Some(declared) if let Meaning::Param(id) = declared.meaning => Ok(Some(id)),
            Some(declared) => {
                let message = format!(
                    "`{name}` is {}, and only a param can be set",
                    declared.meaning.noun()
                );
                Err(labelled(Diagnostic::error(codes::NOT_ASSIGNABLE, message))
                    .with_label(declared.name.span, "declared here")
                    .with_help(match declared.meaning {
                        Meaning::Const(_) => "declare it with `param` instead of `const`",
                        _ => "declare a `param`, and work this out from it",
                    }))
            }
            None if !self.is_patient() => {
                Err(labelled(advice::unknown("param", name, std::iter::empty())))
            }
            None => {
                let mistake = labelled(advice::unknown("param", name, self.param_names()));
                Err(match span.zip(nearest(name, self.param_names())) {
                    Some((span, near)) => did_you_mean(mistake, span, near),
                    None => mistake,
                })
            }
        }
    }

    /// The param that a line of a case or of `input` names, unless an earlier one did.
    pub fn param_once<'n>(
        &mut self,
        name: &'n Name,
        seen: &mut FxHashMap<&'n str, Span>,
    ) -> Option<ConstantId> {
        let param = match once(seen, &name.text, name.span, |name| {
            format!("value for `{name}`")
        }) {
            Some(repeated) => Err(repeated),
            None => self.param(&name.text, Some(name.span)),
        };
        self.recover(param)?
    }

    pub fn case(&mut self, written: &ast::Case) -> Case {
        let (mut settings, mut expects, mut seen) = (Vec::new(), Vec::new(), FxHashMap::default());
        for line in &written.lines {
            match line {
                CaseLine::Expect(test) => {
                    expects.push(self.about_results(test, &Type::Bool, "`expect`"))
                }
                CaseLine::Setting { param, value } => {
                    let Some(param) = self.param_once(param, &mut seen) else {
                        continue;
                    };
                    let target = self.recipe.target(param).clone();
                    let given =
                        self.body(Role::Value, |checker| checker.given(value, &target, false));
                    self.require_constant(&given, "a setting");
                    settings.push(Setting { param, given });
                }
            }
        }
        let needs = reach::sorted(
            expects
                .iter()
                .flat_map(|expect| self.reach.needs(expect))
                .collect(),
        );
        Case {
            name: written.name.text.clone(),
            name_span: written.name.span,
            expects,
            settings,
            needs,
        }
    }

    fn about_results(&mut self, written: &ast::Expr, wanted: &Type, user: &str) -> Expr {
        let expr = self.body(Role::Results, |checker| {
            checker.expr_of(written, wanted, user)
        });
        if let Some((variable, span)) = self.reach.last_variable(&expr) {
            self.report(
                Diagnostic::error(
                    codes::NOT_CONSTANT,
                    format!("{user} is about the whole search, so it has no state to read"),
                )
                .with_label(
                    span,
                    format!("this reads `{}`", self.recipe.variable(variable).name),
                )
                .with_help("go through `optimal_states` or `reached_states`, or put the value in `show` and read `last(shown)`"),
            );
        }
        expr
    }

    /// Checks the flags, and gives the expressions of `--print`, `wend eval`, the condition and the measure.
    pub fn flags(&mut self) -> [Option<Expr>; 4] {
        let flags = self.flags;
        if let Some(goal) = self.flag_expression(&flags.goal, Role::Value) {
            self.program.goals = vec![self.lone(&goal, &Type::Bool, "a goal")];
            self.program.has_replaced_goal = true;
        }
        for set in &flags.sets {
            let param = self.param(&set.name, None);
            if let Some(Some(param)) = self.recover(param) {
                let given = match set.from_file {
                    true => self.file_value(set, param),
                    false => Ok(self.set_value(set, &self.recipe.target(param).clone())),
                };
                let setting = self.recover(given).map(|given| Setting { param, given });
                self.recipe.overrides.extend(setting);
            }
        }
        let print = self
            .flag_expression(&flags.print, Role::Results)
            .map(|it| self.about_results(&it, &Type::Unknown, "`--print`"));
        let eval = self
            .flag_expression(&flags.eval, Role::Value)
            .map(|it| self.lone(&it, &Type::Unknown, "`eval`"));
        let mut of_results = |source: &Option<Arc<Source>>, ty| {
            let written = self.flag_expression(source, Role::Results)?;
            Some(self.about_results(&written, ty, &format!("`{}`", source.as_ref()?.name)))
        };
        let expect = of_results(&flags.expect, &Type::Bool);
        [print, eval, expect, of_results(&flags.measure, &Type::Int)]
    }

    fn flag_expression(&mut self, source: &Option<Arc<Source>>, role: Role) -> Option<ast::Expr> {
        let written = self.recover(parse_expression(source.as_ref()?))?;
        self.symbols.add_expression(&written, role == Role::Results);
        Some(written)
    }

    fn file_value(&self, set: &SetFlag, param: ConstantId) -> Typed<Given> {
        let document = Document::of_file(Arc::clone(&set.value), Arc::clone(&self.recipe.format))?;
        let each = self.recipe.each(param).filter(|_| document.is_plain());
        Ok(Given::Data(Arc::new(document), each))
    }

    fn set_value(&mut self, set: &SetFlag, target: &Target) -> Given {
        let document = Document::of_flag(Arc::clone(&set.value), Arc::clone(&self.recipe.format));
        let data = Given::Data(Arc::new(document), None);
        if target.ty.is_text() {
            let text = literal(Value::text(&set.value.text), Type::text(), data.span());
            return Given::Formula(self.formula(text), Conversion::Same);
        }
        match self.set_expression(&set.value, target) {
            Some(formula) => Given::FormulaOrData(Box::new([formula, data])),
            None => data,
        }
    }

    /// The value of a `--set` as a constant expression, if it is one that converts.
    fn set_expression(&mut self, source: &Source, target: &Target) -> Option<Given> {
        // In `1..2#3` the `#` is surely no comment.
        let written = parse_expression(source)
            .ok()
            .filter(|it| source.text.trim_end().len() == it.span.end as usize)?;
        if let ast::ExprKind::Picture(rows) = written.kind {
            return Some(Given::Picture(rows, written.span));
        }
        self.symbols.add_expression(&written, false);
        let outer = self.cell_without_board.take();
        let (value, frame) = self.in_frame(Role::Value, |checker| checker.expr(&written));
        let lacks_board = std::mem::replace(&mut self.cell_without_board, outer).is_some();
        let is_sound = !frame.has_errors() && !lacks_board && value.is_constant();
        let conversion = conversion(&value, &value.ty, target, false).filter(|_| is_sound)?;
        Some(Given::Formula(self.formula(value), conversion))
    }
}
