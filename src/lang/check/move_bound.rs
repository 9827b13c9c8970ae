//! `within n moves`, which gives the state a last variable that every move counts down.

use std::sync::Arc;

use super::checker::{Checker, Typed};
use super::conversion::Conversion;
use super::expressions::apply;
use super::lookup::literal;
use super::recipe::{DomainExpr, Given, Start, Target, WrittenDomain};
use crate::lang::diagnostic::Span;
use crate::lang::model::{
    Assignment, Comparison, Expr, ExprKind, Op, Place, Root, Statement, StatementKind, Type, Value,
    Variable, VariableId,
};
use crate::lang::syntax::ast;

/// No file can spell it.
const NAME: &str = "moves left";

impl Checker<'_> {
    pub fn move_bound(&mut self, written: &ast::Expr, span: Span) -> Typed<()> {
        let most = self.expr_of(written, &Type::Int, "`within`");
        self.recipe.move_bound = Some((self.constant(most, "`within`")?, span));
        Ok(())
    }

    /// Comes after all the rules.
    pub fn count_moves(&mut self) {
        let Some((most, span)) = self.recipe.move_bound.take() else {
            return;
        };
        let (id, int) = (VariableId(self.program.variables.len()), |it| {
            literal(Value::Int(it), Type::Int, span)
        });
        let counts = apply(
            Op::Through,
            vec![int(0), most.expr.clone()],
            Type::set(Type::Int),
            span,
        );
        let domain = WrittenDomain {
            expr: DomainExpr::Members(self.formula(counts)),
            span,
            endless: None,
        };
        self.recipe.starts.push(Start {
            target: Target {
                name: NAME.into(),
                name_span: span,
                ty: Type::Int,
                domain: Some(Arc::new(domain)),
            },
            given: Given::Formula(most, Conversion::Same),
            one_of: false,
        });
        self.program.variables.push(Variable {
            name: NAME.into(),
            name_span: span,
            ty: Type::Int,
            domain_span: Some(span),
            inherits_domain: false,
        });
        let left = || Expr::new(ExprKind::State(id), Type::Int, span);
        let has_any = ExprKind::Compare(Box::new(left()), vec![(Comparison::Greater, int(0))]);
        let has_any = Expr::new(has_any, Type::Bool, span);
        let guard = StatementKind::Require {
            condition: has_any.clone(),
            because: Some(literal(
                Value::text("no moves are left"),
                Type::text(),
                span,
            )),
        };
        let count = StatementKind::Assign(vec![Assignment {
            place: Place {
                root: Root::State(id),
                indices: Vec::new(),
                scatter: None,
                span,
            },
            value: apply(Op::Subtract, vec![left(), int(1)], Type::Int, span),
        }]);
        for rule in &mut self.program.moves {
            let counting = [guard.clone(), count.clone()].map(|kind| Statement { kind, span });
            rule.body.splice(0..0, counting);
            // These come before the guard, and an error in one would be of a move that does not count.
            for (_, values) in rule.parameters.iter_mut().filter(|it| it.1.reads_state()) {
                let (ty, span) = (values.ty.clone(), values.span);
                let branches = [
                    has_any.clone(),
                    values.clone(),
                    literal(Value::Undefined, ty.clone(), span),
                ];
                *values = Expr::new(ExprKind::If(Box::new(branches)), ty, span);
            }
        }
        self.program.move_bound = Some(span);
    }
}
