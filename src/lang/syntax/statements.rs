//! Building blocks, statements and patterns.

use super::ast::{
    Binding, Block, Expr, ExprKind, Name, Operator, Pattern, Statement, StatementKind,
};
use super::codes;
use super::expressions::binary_op;
use super::parser::{Pair, Parsed, Parts, Rule, TreeBuilder};
use crate::lang::diagnostic::Diagnostic;

impl TreeBuilder<'_> {
    pub fn block(&mut self, pair: Pair) -> Parsed<Block> {
        let span = self.span(&pair);
        let statements = self.nested(1, &pair.clone(), |builder| {
            Ok(
                builder.lines(pair, Rule::statement, |builder, pair| Statement {
                    span: builder.trimmed_span(&pair),
                    kind: builder.recovering(pair, Self::statement, StatementKind::Broken),
                }),
            )
        })?;
        Ok(Block { statements, span })
    }

    fn statement(&mut self, pair: Pair) -> Parsed<StatementKind> {
        match pair.as_rule() {
            Rule::BREAK => return Ok(StatementKind::Break),
            Rule::assignment => return self.assignment(pair),
            Rule::place => return self.run(pair),
            _ => {}
        }
        let mut parts = Parts::of(pair);
        let keyword = parts.any().as_rule();
        Ok(match keyword {
            Rule::REQUIRE => StatementKind::Require {
                condition: self.expr(parts.any())?,
                because: self.because(&mut parts)?,
            },
            Rule::LET => StatementKind::Let {
                pattern: self.pattern(parts.any())?,
                value: self.expr(parts.any())?,
            },
            Rule::SWAP => StatementKind::Swap(self.expr(parts.any())?, self.expr(parts.any())?),
            Rule::IF => StatementKind::If {
                condition: self.expr(parts.any())?,
                then: self.block(parts.any())?,
                otherwise: parts.nth(1).map(|pair| self.otherwise(pair)).transpose()?,
            },
            Rule::FOR => StatementKind::For {
                binding: self.binding(parts.any())?,
                body: self.block(parts.any())?,
            },
            Rule::WHILE => StatementKind::While {
                condition: self.expr(parts.any())?,
                body: self.block(parts.any())?,
            },
            Rule::RETURN => StatementKind::Return(self.expr(parts.any())?),
            Rule::COST => StatementKind::Cost(self.expr(parts.any())?),
            Rule::LABEL => StatementKind::Label(self.expr(parts.any())?),
            _ => unreachable!("{keyword:?} starts no statement"),
        })
    }

    fn otherwise(&mut self, pair: Pair) -> Parsed<Block> {
        if pair.as_rule() == Rule::block {
            return self.block(pair);
        }
        let span = self.trimmed_span(&pair);
        let kind = self.nested(1, &pair.clone(), |builder| builder.statement(pair))?;
        Ok(Block {
            statements: vec![Statement { kind, span }],
            span,
        })
    }

    fn assignment(&mut self, pair: Pair) -> Parsed<StatementKind> {
        let mut parts = Parts::of(pair);
        let mut places = Vec::new();
        while let Some(place) = parts.accept(Rule::place) {
            places.push(self.expr(place)?);
        }
        let sign = parts.any();
        let span = self.span(&sign);
        let operator =
            binary_op(sign.as_str().trim_end_matches('=')).map(|kind| Operator { kind, span });
        let values: Vec<_> = parts.map(|value| self.expr(value)).collect::<Parsed<_>>()?;

        let extent = |exprs: &[Expr]| exprs[0].span.to(exprs[exprs.len() - 1].span);
        if places.len() != values.len() {
            return Err(Diagnostic::error(
                codes::SYNTAX,
                "an assignment needs one value for each place",
            )
            .with_label(extent(&values), format!("{} here", values.len()))
            .with_label(extent(&places), format!("{} here", places.len()))
            .with_help("to take a tuple apart, write `let (a, b) = …`"));
        }
        if operator.is_some() && places.len() > 1 {
            return Err(Diagnostic::error(
                codes::SYNTAX,
                format!("`{}` changes one place at a time", sign.as_str()),
            )
            .with_label(extent(&places), "several places")
            .with_help("write a statement for each"));
        }
        Ok(StatementKind::Assign {
            places,
            operator,
            values,
        })
    }

    fn run(&mut self, pair: Pair) -> Parsed<StatementKind> {
        let Expr { kind, span } = self.expr(pair)?;
        match kind {
            ExprKind::Call(action, arguments) => Ok(StatementKind::Run { action, arguments }),
            ExprKind::Name(text) => Ok(StatementKind::Run {
                action: Name { text, span },
                arguments: Vec::new(),
            }),
            _ => Err(
                Diagnostic::error(codes::SYNTAX, "this value is not used for anything")
                    .with_label(span, "expected a statement")
                    .with_help("store to it with `=`, or test it with `require`"),
            ),
        }
    }

    pub fn binding(&mut self, pair: Pair) -> Parsed<Binding> {
        let mut parts = Parts::of(pair);
        Ok(Binding {
            pattern: self.pattern(parts.any())?,
            collection: self.expr(parts.expect(Rule::expr))?,
        })
    }

    pub fn pattern(&mut self, pair: Pair) -> Parsed<Pattern> {
        if pair.as_rule() == Rule::name {
            return Ok(Pattern::Name(self.name(&pair)));
        }
        let span = self.span(&pair);
        let mut parts: Vec<_> = self.nested(1, &pair.clone(), |builder| {
            let parts = Parts::of(pair).filter(|part| part.as_rule() != Rule::ROUND);
            parts.map(|part| builder.pattern(part)).collect()
        })?;
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            Pattern::Tuple(parts, span)
        })
    }
}
