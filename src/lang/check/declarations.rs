//! Typing params, consts, state variables and the board.

use std::sync::Arc;

use super::advice::{mismatch, this_is};
use super::checker::{Checker, Typed};
use super::codes;
use super::conversion::{Allowed, Conversion};
use super::domains::sketch;
use super::names::Meaning;
use super::recipe::{Constant, Formula, Given, Start, Target};
use super::scope::Role;
use super::shorthands::part_of;
use super::typing::{fits, is_collection, is_sequence, is_vague, mistaken};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{ConstantId, Expr, ExprKind, Op, Type, Variable, VariableId};
use crate::lang::syntax::ast::{self, DeclarationKind};

impl Checker<'_> {
    /// Gives every constant and state variable its place, to be filled in when its turn comes.
    pub fn reserve_variables(&mut self) {
        let is_variable = |it: &&ast::Declaration| {
            !matches!(
                it.kind,
                DeclarationKind::Def(_) | DeclarationKind::Enum { .. }
            )
        };
        let declarations = self.file.declarations.iter().filter(is_variable);
        for (declaration, name) in
            declarations.flat_map(|it| it.kind.names().into_iter().map(move |name| (it, name)))
        {
            let ast::Name { text, span } = name;
            let target = Target {
                name: text.clone(),
                name_span: *span,
                ty: Type::Unknown,
                domain: None,
            };
            let given = self.stand_in(*span);
            if let DeclarationKind::State { one_of, .. } = declaration.kind {
                self.program.variables.push(Variable {
                    name: text.clone(),
                    name_span: *span,
                    ty: Type::Unknown,
                    domain_span: None,
                    inherits_domain: false,
                });
                self.recipe.starts.push(Start {
                    target,
                    given,
                    one_of,
                });
            } else {
                let is_param = matches!(declaration.kind, DeclarationKind::Param(_));
                self.recipe.constants.push(Constant {
                    target,
                    is_param,
                    default: given,
                });
            }
        }
    }

    fn stand_in(&self, span: Span) -> Given {
        Given::Formula(self.formula(mistaken(span)), Conversion::Same)
    }

    pub fn variable(&mut self, kind: &DeclarationKind) {
        if let DeclarationKind::ConstParts { pattern, whole } = kind
            && !pattern
                .names()
                .iter()
                .any(|it| self.names.is_in_doubt(&it.text))
        {
            return self.body(Role::Value, |checker| {
                let (target, given) = checker.typed_value(whole, false);
                checker.require_constant(&given, &format!("`{}`", target.name));
                let value = checker.hoist(target, given);
                checker.define_parts(pattern, value);
            });
        }
        let (DeclarationKind::Param(variable)
        | DeclarationKind::Const(variable)
        | DeclarationKind::State { variable, .. }) = kind
        else {
            return;
        };
        let declared = self
            .names
            .get(&variable.name.text)
            .filter(|declared| !declared.is_broken);
        match declared.map(|declared| declared.meaning.clone()) {
            Some(Meaning::Param(id) | Meaning::Const(id)) => {
                self.body(Role::Value, |checker| checker.define_constant(id, variable))
            }
            Some(Meaning::State(id)) => {
                self.body(Role::Value, |checker| checker.define_state(id, variable))
            }
            _ => {}
        }
    }

    /// The variable's type and domain, and the value that it is given.
    fn typed_value(&mut self, variable: &ast::Variable, one_of: bool) -> (Target, Given) {
        let name = &variable.name;
        let mut target = Target {
            name: name.text.clone(),
            name_span: name.span,
            ty: Type::Unknown,
            domain: None,
        };
        if let Some(written) = &variable.domain {
            let (ty, domain) = self.domain(written);
            (target.ty, target.domain) = (ty, Some(Arc::new(domain)));
        }
        let given = self.given(&variable.value, &target, one_of);
        if target.domain.is_none() {
            target.ty = match &given {
                Given::Formula(formula, _) if one_of => formula.expr.ty.element().clone(),
                Given::Formula(formula, _) => formula.expr.ty.clone(),
                _ => Type::map(Type::Cell, Type::Char),
            };
            let admitted = self.admit(&target.ty, variable.value.span);
            self.recover(admitted);
        }
        (target, given)
    }

    fn define_constant(&mut self, id: ConstantId, variable: &ast::Variable) {
        let (mut target, default) = self.typed_value(variable, false);
        self.require_constant(&default, &format!("`{}`", target.name));
        if self.recipe.constants[id.0].is_param && is_untyped_empty(&target, &default) {
            self.report(needs_domain(&target, "nothing says what it may hold"));
            target.ty = Type::Unknown;
        }
        let constant = &mut self.recipe.constants[id.0];
        (constant.target, constant.default) = (target, default);
    }

    fn define_parts(&mut self, pattern: &ast::Pattern, value: Expr) {
        match pattern {
            ast::Pattern::Name(name) => {
                if let Some(&Meaning::Const(id)) = self.names.get(&name.text).map(|it| &it.meaning)
                {
                    let (ty, formula) = (value.ty.clone(), self.formula(value));
                    let constant = &mut self.recipe.constants[id.0];
                    (constant.target.ty, constant.default) =
                        (ty, Given::Formula(formula, Conversion::Same));
                }
            }
            ast::Pattern::Tuple(parts, span)
                if self.takes_apart(parts.len(), *span, &value.ty, value.span) =>
            {
                for (index, part) in parts.iter().enumerate() {
                    self.define_parts(part, part_of(&value, index, value.span));
                }
            }
            ast::Pattern::Tuple(..) => {}
        }
    }

    fn define_state(&mut self, id: VariableId, variable: &ast::Variable) {
        let one_of = self.recipe.starts[id.0].one_of;
        let (mut target, given) = self.typed_value(variable, one_of);
        if let Given::Formula(Formula { expr, .. }, _) = &given {
            self.require_earlier_variables(id, expr);
            if let (None, ExprKind::Constant(source), false) = (&target.domain, &expr.kind, one_of)
            {
                target.domain = self
                    .recipe
                    .target(*source)
                    .domain
                    .clone()
                    .filter(|domain| domain.endless.is_none());
                self.program.variables[id.0].inherits_domain = target.domain.is_some();
            }
        }
        let is_endless_set = |ty: &Type| matches!(ty, Type::Set(member) if !is_finite(member));
        match &target.domain {
            Some(domain) => {
                if let Some((span, rule)) = domain.endless {
                    self.report(
                        Diagnostic::error(
                            codes::BAD_DOMAIN,
                            format!(
                                "this domain is too open for the state variable `{}`",
                                target.name
                            ),
                        )
                        .with_label(span, "no bound")
                        .with_help(rule),
                    );
                }
            }
            None if is_untyped_empty(&target, &given) => {
                self.report(needs_domain(&target, "nothing says what it may hold"));
                target.ty = Type::Unknown;
            }
            None if target.ty.any_part(&is_endless_set) => self.report(needs_domain(
                &target,
                "its set could hold any of endless members",
            )),
            None => {}
        }
        let typed = &mut self.program.variables[id.0];
        (typed.ty, typed.domain_span) = (
            target.ty.clone(),
            target.domain.as_ref().map(|domain| domain.span),
        );
        self.recipe.starts[id.0] = Start {
            target,
            given,
            one_of,
        };
    }

    fn require_earlier_variables(&mut self, id: VariableId, start: &Expr) {
        if let Some((later, span)) = self
            .reach
            .last_variable(start)
            .filter(|&(read, _)| read > id)
        {
            let (this, later) = (self.recipe.variable(id), self.recipe.variable(later));
            self.report(
                Diagnostic::error(
                    codes::NOT_CONSTANT,
                    format!(
                        "the start of `{}` may read only the state variables above it",
                        this.name
                    ),
                )
                .with_label(span, format!("this reads `{}`", later.name))
                .with_label(later.name_span, "declared further down")
                .with_help("change the order of the two lines"),
            );
        }
    }

    /// Types a value that is given to a target: in its declaration, or in a case.
    pub fn given(&mut self, written: &ast::Expr, target: &Target, one_of: bool) -> Given {
        if let (ast::ExprKind::Picture(rows), false) = (&written.without_parentheses().kind, one_of)
        {
            return Given::Picture(rows.clone(), written.span);
        }
        let value = self.expr(written);
        if one_of && !is_collection(&value.ty) {
            self.report(mismatch(
                "`one of` needs a list, set or map to choose from",
                &value,
            ));
            return self.stand_in(written.span);
        }
        let from = if one_of {
            value.ty.element()
        } else {
            &value.ty
        };
        if let Some(conversion) = conversion(&value, from, target, true) {
            return Given::Formula(self.formula(value), conversion);
        }
        let mistake = mismatch(
            format!(
                "`{}` is {}, and {} does not convert to that",
                target.name,
                a_value_of(&target.ty),
                a_value_of(from)
            ),
            &value,
        )
        .with_label(
            target
                .domain
                .as_ref()
                .map_or(target.name_span, |domain| domain.span),
            this_is(&target.ty),
        );
        self.report(match &target.domain {
            Some(_) if !one_of && is_sequence(from) && fits(from.element(), &target.ty) => mistake
                .with_help("to start from each of several values, write `state … = one of …`"),
            _ => self.advise(mistake, &value, &target.ty),
        });
        self.stand_in(written.span)
    }

    pub fn require_constant(&mut self, given: &Given, what: &str) {
        if let Given::Formula(formula, _) = given
            && let Some(mistake) = self.reads_state(&formula.expr, what)
        {
            self.report(mistake);
        }
    }

    /// The formula for something that must not read the state.
    pub fn constant(&self, expr: Expr, what: &str) -> Typed<Formula> {
        self.reads_state(&expr, what)
            .map_or_else(|| Ok(self.formula(expr)), Err)
    }

    pub fn reads_state(&self, expr: &Expr, what: &str) -> Option<Diagnostic> {
        let (variable, span) = self.reach.last_variable(expr)?;
        let mistake = Diagnostic::error(
            codes::NOT_CONSTANT,
            format!("{what} is fixed before the search, so it cannot read the state"),
        );
        Some(
            mistake
                .with_label(
                    span,
                    format!("this reads `{}`", self.recipe.variable(variable).name),
                )
                .with_help("to use its start value, give that a `const`; for a value that follows the state, write `def name = …`"),
        )
    }

    /// Makes a constant of a value that stands inside an expression, to be converted once.
    pub fn hoist(&mut self, target: Target, default: Given) -> Expr {
        let expr = Expr::new(
            ExprKind::Constant(ConstantId(self.recipe.constants.len())),
            target.ty.clone(),
            default.span(),
        );
        self.recipe.constants.push(Constant {
            target,
            is_param: false,
            default,
        });
        expr
    }

    /// Converts a constant of another type that meets a whole state variable, if it can.
    pub fn convert_for_variable(&mut self, variable: &Expr, value: &Expr) -> Option<Expr> {
        let (ExprKind::State(id), true) = (&variable.kind, value.is_constant()) else {
            return None;
        };
        let target = self.recipe.variable(*id).clone();
        let given = match value.kind {
            ExprKind::Constant(id) if id.0 >= self.names.constant_count => {
                self.recipe.constants[id.0].default.clone()
            }
            _ => self.stand_in(value.span),
        };
        let given = match given {
            Given::Picture(..) => given,
            _ => Given::Formula(
                self.formula(value.clone()),
                conversion(value, &value.ty, &target, false)?,
            ),
        };
        Some(self.hoist(target, given))
    }
}

/// How `value`, or each member of it, gets from the type `from` to the target.
pub fn conversion(value: &Expr, from: &Type, target: &Target, filling: bool) -> Option<Conversion> {
    // `['#', ' ']` has the type of a text, but its spaces and commas are no separators.
    let lists_chars = value.ty.is_text()
        && matches!(
            value.kind,
            ExprKind::Apply(Op::MakeList, _) | ExprKind::Comprehension(_)
        );
    Conversion::choose(
        from,
        &target.ty,
        target.domain_expr(),
        Allowed {
            filling,
            data: !lists_chars,
        },
    )
}

/// Whether a `[]` or `{}`, and not a mistake, leaves its type open.
fn is_untyped_empty(target: &Target, given: &Given) -> bool {
    let Given::Formula(formula, _) = given else {
        return false;
    };
    let mut has_mistake = false;
    formula
        .expr
        .walk(&mut |part| has_mistake |= part.ty == Type::Unknown);
    target.domain.is_none() && is_vague(&target.ty) && !has_mistake
}

fn is_finite(member: &Type) -> bool {
    match member {
        Type::Bool | Type::Enum(_) | Type::Cell | Type::Unknown => true,
        Type::Tuple(parts) => parts.iter().all(is_finite),
        _ => false,
    }
}

fn needs_domain(target: &Target, reason: &str) -> Diagnostic {
    let declared = format!("{}: {}", target.name, sketch(&target.ty));
    let pairs = target.ty.any_part(&super::typing::is_pair);
    let cells = if pairs {
        "; if the pairs are cells, write `cell` for them"
    } else {
        ""
    };
    let mistake = Diagnostic::error(
        codes::NEEDS_DOMAIN,
        format!("`{}` needs a domain", target.name),
    )
    .with_label(target.name_span, reason)
    .with_help(format!("write one such as `{declared}`{cells}"));
    if is_vague(&target.ty) {
        mistake
    } else {
        mistake.with_fix(target.name_span, declared)
    }
}
