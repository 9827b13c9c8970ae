//! Building declarations.

use super::ast::{
    Board, BoardShape, Case, CaseLine, Constraint, Declaration, DeclarationKind, Def, DefBody,
    Expr, File, Move, Name, Variable, Vary, VaryLine,
};
use super::codes;
use super::parser::{Pair, Parsed, Parts, Rule, TreeBuilder};
use crate::lang::diagnostic::Diagnostic;

impl TreeBuilder<'_> {
    pub fn file(&mut self, pair: Pair) -> File {
        let mut declarations = Vec::new();
        for pair in Parts::of(pair).all(Rule::declaration) {
            if self.has_given_up() {
                return File::default();
            }
            let span = self.trimmed_span(&pair);
            let kind = self.recovering(pair, Self::declaration, DeclarationKind::Broken);
            declarations.push(Declaration { kind, span });
        }
        File { declarations }
    }

    fn declaration(&mut self, pair: Pair) -> Parsed<DeclarationKind> {
        let mut parts = Parts::of(pair);
        let keyword = parts.any().as_rule();
        let parts = &mut parts;
        Ok(match keyword {
            Rule::PUZZLE => DeclarationKind::Puzzle(self.title(&parts.any())?),
            Rule::PARAM => DeclarationKind::Param(self.variable(parts)?.0),
            Rule::CONST => match parts.accept(Rule::tuple_pattern) {
                Some(pair) => self.const_parts(pair, parts)?,
                None => DeclarationKind::Const(self.variable(parts)?.0),
            },
            Rule::USE => DeclarationKind::Use(self.title(&parts.any())?),
            Rule::WITHIN => DeclarationKind::Within(self.expr(parts.any())?),
            Rule::STATE => {
                let (variable, one_of) = self.variable(parts)?;
                DeclarationKind::State { variable, one_of }
            }
            Rule::ENUM => DeclarationKind::Enum {
                name: self.name(&parts.any()),
                members: self.names(parts.any()),
            },
            Rule::BOARD => DeclarationKind::Board(self.board(parts)?),
            Rule::DEF => DeclarationKind::Def(self.def(parts)?),
            Rule::MOVE => DeclarationKind::Move(self.move_rule(parts)?),
            Rule::ALWAYS | Rule::NEVER => DeclarationKind::Constraint(Constraint {
                never: keyword == Rule::NEVER,
                condition: self.expr(parts.any())?,
                clauses: self
                    .optional(parts, Rule::clauses, Self::clauses)?
                    .unwrap_or_default(),
                because: self.because(parts)?,
            }),
            Rule::GOAL => DeclarationKind::Goal(self.expr(parts.any())?),
            Rule::MAXIMIZE => DeclarationKind::Maximize(self.expr(parts.any())?),
            Rule::MINIMIZE => DeclarationKind::Minimize(self.expr(parts.any())?),
            Rule::ESTIMATE => DeclarationKind::Estimate(self.expr(parts.any())?),
            Rule::PREFER => DeclarationKind::Prefer(self.expr(parts.any())?),
            Rule::SHOW => DeclarationKind::Show(self.expr(parts.any())?),
            Rule::UNORDERED => DeclarationKind::Unordered {
                variable: self.name(&parts.any()),
                by: self.expr_after(parts, Rule::BY)?,
            },
            Rule::DRAW => DeclarationKind::Draw {
                cell: self.pattern(parts.any())?,
                look: self.expr(parts.any())?,
            },
            Rule::INPUT => DeclarationKind::Input(self.input(parts)?),
            Rule::VARY => DeclarationKind::Vary(self.vary(parts)?),
            Rule::CASE => DeclarationKind::Case(self.case(parts)?),
            _ => unreachable!("{keyword:?} starts no declaration"),
        })
    }

    pub fn optional<T>(
        &mut self,
        parts: &mut Parts,
        rule: Rule,
        build: fn(&mut Self, Pair) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        parts.accept(rule).map(|pair| build(self, pair)).transpose()
    }

    pub fn expr_after(&mut self, parts: &mut Parts, keyword: Rule) -> Parsed<Option<Expr>> {
        parts
            .accept(keyword)
            .map(|_| self.expr(parts.any()))
            .transpose()
    }

    pub fn because(&mut self, parts: &mut Parts) -> Parsed<Option<Expr>> {
        let reason = parts
            .accept(Rule::because)
            .map(|pair| Parts::of(pair).expect(Rule::text));
        reason.map(|text| self.quoted_text(text)).transpose()
    }

    fn names(&self, pair: Pair) -> Vec<Name> {
        Parts::of(pair)
            .all(Rule::name)
            .map(|name| self.name(&name))
            .collect()
    }

    /// A variable, and whether its value is `one of` several.
    fn variable(&mut self, parts: &mut Parts) -> Parsed<(Variable, bool)> {
        self.named_variable(self.name(&parts.any()), parts)
    }

    fn const_parts(&mut self, pair: Pair, parts: &mut Parts) -> Parsed<DeclarationKind> {
        let pattern = self.pattern(pair)?;
        let names = Vec::from_iter(pattern.names().iter().map(|it| it.text.as_str()));
        let name = Name {
            text: format!("({})", names.join(", ")),
            span: pattern.span(),
        };
        let (whole, _) = self.named_variable(name, parts)?;
        Ok(DeclarationKind::ConstParts { pattern, whole })
    }

    fn named_variable(&mut self, name: Name, parts: &mut Parts) -> Parsed<(Variable, bool)> {
        let domain = self.optional(parts, Rule::domain, Self::domain)?;
        let one_of = parts.accept(Rule::ONE).is_some();
        let value = self.expr(parts.expect(Rule::expr))?;
        Ok((
            Variable {
                name,
                domain,
                value,
            },
            one_of,
        ))
    }

    fn board(&mut self, parts: &mut Parts) -> Parsed<Board> {
        let shape = match parts.accept(Rule::like).map(Parts::of) {
            Some(mut like) => BoardShape::Like {
                grid: self.name(&like.expect(Rule::name)),
                without: self.expr_after(&mut like, Rule::WITHOUT)?,
            },
            None => BoardShape::Sized {
                rows: self.expr(parts.any())?,
                cols: self.expr(parts.expect(Rule::expr))?,
            },
        };
        let mut board = Board {
            shape,
            origin: 0,
            chess: false,
            wrap: false,
        };
        let mut seen = Vec::new();
        for option in parts {
            if seen.contains(&option.as_rule()) {
                return Err(
                    Diagnostic::error(codes::SYNTAX, "the board has this option twice")
                        .with_label(self.span(&option), "given again here"),
                );
            }
            seen.push(option.as_rule());
            match option.as_rule() {
                Rule::CHESS => board.chess = true,
                Rule::WRAP => board.wrap = true,
                _ => board.origin = self.origin(&Parts::of(option).expect(Rule::integer))?,
            }
        }
        Ok(board)
    }

    fn origin(&self, number: &Pair) -> Parsed<i64> {
        match self.integer(number, false)? {
            origin @ (0 | 1) => Ok(origin),
            _ => Err(Diagnostic::error(
                codes::SYNTAX,
                "rows and columns are numbered from 0 or from 1",
            )
            .with_label(self.span(number), "expected 0 or 1")),
        }
    }

    fn def(&mut self, parts: &mut Parts) -> Parsed<Def> {
        let name = self.name(&parts.any());
        let parameters = parts
            .accept(Rule::parameters)
            .map(|pair| self.names(pair))
            .unwrap_or_default();
        let body = match parts.accept(Rule::expr) {
            Some(pair) => DefBody::Expr(self.expr(pair)?),
            None => DefBody::Block(self.block(parts.any())?),
        };
        Ok(Def {
            name,
            parameters,
            body,
        })
    }

    fn move_rule(&mut self, parts: &mut Parts) -> Parsed<Move> {
        let name = self.name(&parts.any());
        let mut parameters = Vec::new();
        if let Some(choices) = parts.accept(Rule::choices) {
            let bindings: Vec<_> = Parts::of(choices.clone()).all(Rule::binding).collect();
            parameters = self.nested(bindings.len(), &choices, |builder| {
                bindings
                    .into_iter()
                    .map(|pair| builder.binding(pair))
                    .collect()
            })?;
        }
        Ok(Move {
            name,
            parameters,
            body: self.block(parts.any())?,
        })
    }

    fn vary(&mut self, parts: &mut Parts) -> Parsed<Vary> {
        let (param, mut lines) = (self.name(&parts.any()), Vec::new());
        for line in Parts::of(parts.any()).all(Rule::vary_line) {
            let (span, mut parts) = (self.trimmed_span(&line), Parts::of(line));
            let word = parts.any().as_str().parse();
            let operands = parts.all(Rule::expr).map(|it| self.expr(it));
            lines.push(VaryLine {
                word: word.expect("the grammar has only these words"),
                operands: operands.collect::<Parsed<_>>()?,
                span,
            });
        }
        Ok(Vary { param, lines })
    }

    fn case(&mut self, parts: &mut Parts) -> Parsed<Case> {
        let name = self.title(&parts.any())?;
        Ok(Case {
            name,
            lines: self.case_lines(parts.any()),
        })
    }

    pub fn case_lines(&mut self, body: Pair) -> Vec<CaseLine> {
        let lines = self.lines(body, Rule::case_line, |builder, line| {
            builder.recovering(
                line,
                |builder, pair| builder.case_line(pair).map(Some),
                |_| None,
            )
        });
        lines.into_iter().flatten().collect()
    }

    fn case_line(&mut self, pair: Pair) -> Parsed<CaseLine> {
        let mut parts = Parts::of(pair);
        let param = parts.accept(Rule::name).map(|name| self.name(&name));
        let value = self.expr(parts.expect(Rule::expr))?;
        Ok(match param {
            Some(param) => CaseLine::Setting { param, value },
            None => CaseLine::Expect(value),
        })
    }
}
