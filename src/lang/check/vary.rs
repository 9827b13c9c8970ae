//! Typing `vary`, which says what other levels may be made of a param.

use rustc_hash::FxHashMap;

use super::advice::mismatch;
use super::checker::{Checker, Typed};
use super::codes;
use super::recipe::{Formula, Target, VaryRecipe};
use super::scope::Role;
use super::typing::{coerce, fits, is_sequence, with_element};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Expr, ExprKind, Op, Type};
use crate::lang::syntax::ast::{self, VaryLine, VaryWord};

impl Checker<'_> {
    pub fn vary(&mut self, written: &ast::Vary, span: Span) {
        let Some(param) = self.param_once(&written.param, &mut FxHashMap::default()) else {
            return;
        };
        if let Some(first) = self.recipe.varied.iter().find(|it| it.param == param) {
            let message = format!("there may be only one `vary {}`", written.param.text);
            let mistake = Diagnostic::error(codes::DUPLICATE, message)
                .with_label(written.param.span, "the second")
                .with_label(first.span, "the first");
            return self.report(mistake);
        }
        let (target, mut lines) = (self.recipe.target(param).clone(), Vec::new());
        for line in &written.lines {
            let typed = self.body(Role::Value, |checker| {
                applies(line, written, &target)?;
                checker.vary_line(line, &target)
            });
            lines.extend(self.recover(typed).map(|it| (line.word, it)));
        }
        self.recipe.varied.push(VaryRecipe { param, lines, span });
    }

    fn vary_line(&mut self, line: &VaryLine, target: &Target) -> Typed<Vec<Formula>> {
        let user = &format!("`{}`", line.word);
        let (item, key) = match (&target.ty, target.item_of_places()) {
            (Type::Set(member), _) => (&**member, &**member),
            (Type::List(_), (item, _)) => (item, &Type::Int),
            (whole, (item, _)) => (item, whole.element()),
        };
        let mut operands = Vec::new();
        for (place, written) in line.operands.iter().enumerate() {
            if line.word == VaryWord::Require {
                let condition = self.condition(written, user);
                return Ok(vec![self.formula(condition)]);
            }
            let operand = self.expr(written);
            let names_items = || [&operand.ty, operand.ty.element()].contains(&item);
            let wanted = match (line.word, place) {
                (VaryWord::Fixed, _) if *key == Type::Cell && names_items() => item,
                (VaryWord::Fixed, _) => key,
                (VaryWord::Allow, 0) => &Type::Int,
                _ => item,
            };
            let is_group = line.word == VaryWord::Allow
                && place == 1
                && matches!(&operand.ty, Type::Tuple(parts) if parts.iter().all(|it| it == item));
            let operand = match is_group {
                true => operand,
                false => collection_of(operand, wanted, user)?,
            };
            operands.push(self.constant(operand, user)?);
        }
        Ok(operands)
    }
}

/// One value stands for the list of it.
fn collection_of(operand: Expr, element: &Type, user: &str) -> Typed {
    if fits(&operand.ty, element) {
        let (span, only) = (operand.span, vec![coerce(operand, element)]);
        let ty = Type::list(element.clone());
        return Ok(Expr::new(ExprKind::Apply(Op::MakeList, only), ty, span));
    }
    if is_sequence(&operand.ty) && fits(operand.ty.element(), element) {
        let ty = with_element(&operand.ty, element.clone());
        return Ok(coerce(operand, &ty));
    }
    let message = format!(
        "{user} needs {} here, or a list or set of them",
        a_value_of(element)
    );
    Err(mismatch(message, &operand))
}

/// Refuses a line that would mean nothing for this param, or beside the other lines.
fn applies(line: &VaryLine, whole: &ast::Vary, target: &Target) -> Typed<()> {
    let is_set = matches!(target.ty, Type::Set(_));
    let depth = target.item_of_places().1;
    let is_grid = depth == 1 && matches!(&target.ty, Type::Map(key, _) if **key == Type::Cell);
    let has = |word| whole.lines.iter().any(|it| it.word == word);
    let (name, ty) = (&target.name, a_value_of(&target.ty));
    let reason = match line.word {
        _ if target.ty == Type::Unknown => return Ok(()),
        VaryWord::Require | VaryWord::Values => return Ok(()),
        VaryWord::Fixed | VaryWord::Allow if depth == 0 && !is_set => {
            format!("`{name}` is one value, which has no places; `values` says what it may be")
        }
        VaryWord::Fixed => return Ok(()),
        _ if has(VaryWord::Values) && !is_set => {
            "with `values`, any place may hold any of them, so there are no pieces".into()
        }
        VaryWord::Allow => match (is_set, line.operands.len()) {
            (true, 2..) => "a set has only its size to allow, as in `allow 3..5`".into(),
            (false, 3) if !is_grid => format!("only a grid has shapes, and `{name}` is {ty}"),
            (false, 1) => "say which piece is counted, as in `allow 0..9 of '#'`".into(),
            _ => return Ok(()),
        },
        VaryWord::Empty if depth > 0 => return Ok(()),
        _ if is_grid => return Ok(()),
        _ => format!("it is for a grid, and `{name}` is {ty}"),
    };
    let message = format!("this `{}` cannot apply", line.word);
    Err(Diagnostic::error(codes::CANNOT_VARY, message).with_label(line.span, reason))
}
