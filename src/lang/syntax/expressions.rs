//! Building expressions: the grammar's flat rows of operands and operators get their precedence here.

use super::ast::{
    BinaryOp, Clause, Comprehension, Expr, ExprKind, Link, Name, Operator, Relation, Yield,
};
use super::parser::{Pair, Parsed, Parts, Rule, TreeBuilder};
use super::{codes, habits, methods};
use crate::lang::diagnostic::{Diagnostic, Span};

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const NEGATION: u8 = 13;

pub fn binary_op(text: &str) -> Option<BinaryOp> {
    Some(match text {
        "or" => BinaryOp::Or,
        "and" => BinaryOp::And,
        "??" => BinaryOp::Fallback,
        "|" => BinaryOp::Union,
        "^" => BinaryOp::Xor,
        "&" => BinaryOp::Intersect,
        ".." => BinaryOp::Range,
        "..<" => BinaryOp::RangeBelow,
        "<<" => BinaryOp::ShiftLeft,
        ">>" => BinaryOp::ShiftRight,
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "%" => BinaryOp::Remainder,
        _ => return None,
    })
}

fn relation(text: &str) -> Relation {
    match text {
        "==" => Relation::Equal,
        "!=" => Relation::NotEqual,
        "<" => Relation::Less,
        "<=" => Relation::AtMost,
        ">" => Relation::Greater,
        ">=" => Relation::AtLeast,
        "in" => Relation::In,
        _ => Relation::NotIn,
    }
}

/// Higher binds tighter. An infix that is no `BinaryOp` is a comparison.
fn precedence(infix: &Pair) -> u8 {
    match binary_op(infix.as_str()) {
        Some(BinaryOp::Or) => 1,
        Some(BinaryOp::And) => 2,
        None => COMPARISON,
        Some(BinaryOp::Fallback) => 5,
        Some(BinaryOp::Union) => 6,
        Some(BinaryOp::Xor) => 7,
        Some(BinaryOp::Intersect) => 8,
        Some(BinaryOp::Range | BinaryOp::RangeBelow) => 9,
        Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => 10,
        Some(BinaryOp::Add | BinaryOp::Subtract) => 11,
        Some(BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder) => 12,
    }
}

/// No less than the height of the tree that a row of operands and operators makes.
fn height(row: &Pair) -> usize {
    let (mut infixes, mut longest_operand, mut operand) = (0, 0, 0);
    for part in row.clone().into_inner() {
        if part.as_rule() == Rule::infix {
            infixes += 1;
            operand = 0;
        } else {
            infixes += usize::from(part.as_rule() == Rule::NOT);
            operand += 1;
            longest_operand = longest_operand.max(operand);
        }
    }
    infixes + longest_operand
}

impl TreeBuilder<'_> {
    /// Builds an `expr` or a `place`.
    pub fn expr(&mut self, pair: Pair) -> Parsed<Expr> {
        self.nested(height(&pair), &pair.clone(), |builder| {
            builder.operation(&mut Parts::of(pair), 0)
        })
    }

    /// Takes operators for as long as they bind tighter than `floor`.
    fn operation(&mut self, row: &mut Parts, floor: u8) -> Parsed<Expr> {
        let mut left = self.operand(row)?;
        while let Some(level) = row.peek().map(precedence).filter(|&level| level > floor) {
            let infix = row.any();
            let right = self.operation(row, level)?;
            let (span, at) = (left.span.to(right.span), self.span(&infix));
            let kind = if let Some(kind) = binary_op(infix.as_str()) {
                ExprKind::Binary(Operator { kind, span: at }, Box::new(left), Box::new(right))
            } else {
                let link = Link {
                    relation: relation(infix.as_str()),
                    span: at,
                    operand: right,
                };
                match left.kind {
                    ExprKind::Compare(first, mut links) => {
                        links.push(link);
                        ExprKind::Compare(first, links)
                    }
                    _ => ExprKind::Compare(Box::new(left), vec![link]),
                }
            };
            left = Expr { kind, span };
        }
        Ok(left)
    }

    fn operand(&mut self, row: &mut Parts) -> Parsed<Expr> {
        let first = row.any();
        let start = self.span(&first);
        let (wrap, floor): (fn(Box<Expr>) -> ExprKind, _) = match first.as_rule() {
            Rule::NOT => (ExprKind::Not, NOT),
            // Read as one, since the least int has no positive twin.
            Rule::MINUS if let Some(number) = row.accept(Rule::integer) => {
                let kind = ExprKind::Int(self.integer(&number, true)?);
                return self.postfixes(
                    Expr {
                        kind,
                        span: start.to(self.span(&number)),
                    },
                    row,
                );
            }
            Rule::MINUS => (ExprKind::Negate, NEGATION),
            _ => {
                let primary = self.primary(first)?;
                return self.postfixes(primary, row);
            }
        };
        let inner = self.operation(row, floor)?;
        Ok(Expr {
            span: start.to(inner.span),
            kind: wrap(Box::new(inner)),
        })
    }

    fn postfixes(&mut self, mut base: Expr, row: &mut Parts) -> Parsed<Expr> {
        while row.peek().is_some_and(|next| next.as_rule() != Rule::infix) {
            let postfix = row.any();
            let span = base.span.to(self.span(&postfix));
            let kind = match postfix.as_rule() {
                Rule::index => {
                    ExprKind::Index(Box::new(base), self.exprs(&mut Parts::of(postfix))?)
                }
                Rule::field if matches!(base.kind, ExprKind::Int(_)) => {
                    return Err(habits::decimal(span));
                }
                Rule::field => {
                    ExprKind::Field(Box::new(base), self.name(&Parts::of(postfix).any()))
                }
                _ => self.call(base, postfix)?,
            };
            base = Expr { kind, span };
        }
        Ok(base)
    }

    fn call(&mut self, callee: Expr, arguments: Pair) -> Parsed<ExprKind> {
        let whole = callee.span.to(self.span(&arguments));
        let name = match callee.kind {
            ExprKind::Name(text) => Name {
                text,
                span: callee.span,
            },
            ExprKind::Field(receiver, method) => {
                let inside = &arguments.as_str()[1..arguments.as_str().len() - 1];
                return Err(methods::method_call(
                    self.text(receiver.span),
                    &method,
                    inside.trim(),
                    whole,
                ));
            }
            _ => {
                return Err(Diagnostic::error(codes::SYNTAX, "only a function can be called")
                    .with_label(self.span(&arguments), "these read as the arguments of a call")
                    .with_help("an operator, such as `*`, or a comma may be missing before the bracket"));
            }
        };
        let mut parts = Parts::of(arguments);
        let Some(first) = parts.accept(Rule::expr) else {
            return Ok(ExprKind::Call(name, Vec::new()));
        };
        let mut first = self.expr(first)?;
        if let Some(clauses) = parts.accept(Rule::clauses) {
            let span = first.span.to(self.trimmed_span(&clauses));
            first = Expr {
                kind: self.comprehension(Yield::Bare(first), clauses)?,
                span,
            };
        }
        let mut arguments = vec![first];
        arguments.extend(self.exprs(&mut parts)?);
        Ok(ExprKind::Call(name, arguments))
    }

    fn exprs(&mut self, parts: &mut Parts) -> Parsed<Vec<Expr>> {
        std::iter::from_fn(|| parts.accept(Rule::expr))
            .map(|pair| self.expr(pair))
            .collect()
    }

    fn primary(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(pair.as_str().to_owned()),
            Rule::TRUE => ExprKind::Bool(true),
            Rule::FALSE => ExprKind::Bool(false),
            Rule::integer => ExprKind::Int(self.integer(&pair, false)?),
            Rule::character => ExprKind::Char(self.character(&pair)?),
            Rule::picture => ExprKind::Picture(self.picture(&pair)),
            Rule::text => return self.quoted_text(pair),
            Rule::conditional => return self.conditional(span, Parts::of(pair)),
            Rule::round => self.round(Parts::of(pair))?,
            Rule::square => self.square(Parts::of(pair))?,
            Rule::curly => self.curly(Parts::of(pair))?,
            rule => unreachable!("{rule:?} is no operand"),
        };
        Ok(Expr { kind, span })
    }

    fn conditional(&mut self, start: Span, mut parts: Parts) -> Parsed<Expr> {
        let mut part = || self.expr(parts.expect(Rule::expr)).map(Box::new);
        let (condition, then, otherwise) = (part()?, part()?, part()?);
        let span = Span {
            end: otherwise.span.end,
            ..start
        };
        Ok(Expr {
            kind: ExprKind::If {
                condition,
                then,
                otherwise,
            },
            span,
        })
    }

    fn round(&mut self, mut parts: Parts) -> Parsed<ExprKind> {
        let mut items: Vec<_> = parts
            .all(Rule::domain)
            .map(|item| self.domain(item))
            .collect::<Parsed<_>>()?;
        Ok(match items.len() {
            1 => ExprKind::Parenthesized(Box::new(items.remove(0))),
            _ => ExprKind::Tuple(items),
        })
    }

    fn square(&mut self, mut parts: Parts) -> Parsed<ExprKind> {
        let mut items = self.exprs(&mut parts)?;
        match parts.accept(Rule::clauses) {
            Some(clauses) => self.comprehension(Yield::List(items.remove(0)), clauses),
            None => Ok(ExprKind::List(items)),
        }
    }

    fn curly(&mut self, mut parts: Parts) -> Parsed<ExprKind> {
        let (mut members, mut entries) = (Vec::new(), Vec::new());
        while let Some(item) = parts.accept(Rule::expr) {
            let item = self.expr(item)?;
            match parts.accept(Rule::COLON) {
                Some(_) => entries.push((item, self.expr(parts.any())?)),
                None => members.push(item),
            }
        }
        if let (Some(member), Some((key, value))) = (members.first(), entries.first()) {
            return Err(Diagnostic::error(
                codes::SYNTAX,
                "this mixes the members of a set with the entries of a map",
            )
            .with_label(member.span, "this has no `:` and value")
            .with_label(key.span.to(value.span), "but this has"));
        }
        match parts.accept(Rule::clauses) {
            Some(clauses) => match entries.pop() {
                Some((key, value)) => self.comprehension(Yield::Map(key, value), clauses),
                None => self.comprehension(Yield::Set(members.remove(0)), clauses),
            },
            None if entries.is_empty() => Ok(ExprKind::Set(members)),
            None => Ok(ExprKind::Map(entries)),
        }
    }

    fn comprehension(&mut self, yields: Yield, clauses: Pair) -> Parsed<ExprKind> {
        let clauses = self.clauses(clauses)?;
        Ok(ExprKind::Comprehension(Box::new(Comprehension {
            yields,
            clauses,
        })))
    }

    pub fn clauses(&mut self, pair: Pair) -> Parsed<Vec<Clause>> {
        let parts = pair.clone().into_inner();
        self.nested(parts.len() / 2, &pair, |builder| {
            let clause = |part: Pair| match part.as_rule() {
                Rule::binding => Some(builder.binding(part).map(Clause::For)),
                Rule::expr => Some(builder.expr(part).map(Clause::If)),
                _ => None,
            };
            parts.filter_map(clause).collect()
        })
    }

    pub fn domain(&mut self, pair: Pair) -> Parsed<Expr> {
        let operators = pair.clone().into_inner().len() / 2;
        self.nested(operators, &pair.clone(), |builder| {
            builder.mapping(&mut Parts::of(pair))
        })
    }

    fn mapping(&mut self, row: &mut Parts) -> Parsed<Expr> {
        let keys = self.container(row)?;
        Ok(match row.accept(Rule::ARROW) {
            Some(_) => joined(ExprKind::Arrow, keys, self.mapping(row)?),
            None => keys,
        })
    }

    fn container(&mut self, row: &mut Parts) -> Parsed<Expr> {
        let head = self.expr(row.any())?;
        Ok(match row.accept(Rule::OF) {
            Some(_) => joined(ExprKind::Of, head, self.container(row)?),
            None => head,
        })
    }
}

fn joined(join: fn(Box<Expr>, Box<Expr>) -> ExprKind, left: Expr, right: Expr) -> Expr {
    Expr {
        span: left.span.to(right.span),
        kind: join(Box::new(left), Box::new(right)),
    }
}
