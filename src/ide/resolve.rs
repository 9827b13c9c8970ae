//! Finds what each name in the tree stands for, by the checker's rules.

use super::code::BlankedText;
use super::reference::{self, Topic};
use super::symbols::{NameKind, Referent, Symbol, Symbols};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::syntax::ast::{
    Binding, Block, BoardShape, Case, CaseLine, Clause, Comprehension, Declaration,
    DeclarationKind, DefBody, Expr, ExprKind, File, InputItem, Name, Pattern, Statement,
    StatementKind, Yield,
};

impl Symbols {
    pub fn of(file: &File, mistakes: &[Diagnostic], code: &BlankedText) -> Self {
        let mut resolver = Resolver {
            symbols: Self::default(),
            code,
            declaration: 0,
            locals: Vec::new(),
            reads_results: false,
        };
        for (place, declaration) in file.declarations.iter().enumerate() {
            resolver.declaration = place;
            resolver.declare(declaration);
        }
        for (place, declaration) in file.declarations.iter().enumerate() {
            resolver.declaration = place;
            resolver.scoped(|resolver| resolver.declaration(declaration));
            // The broken lines of a case leave no trace in the tree.
            let is_within = |mistake: &Diagnostic| {
                (mistake.span()).is_some_and(|it| declaration.span.to(it) == declaration.span)
            };
            if matches!(declaration.kind, DeclarationKind::Case(_))
                && mistakes.iter().any(is_within)
            {
                resolver.symbols.unread.push(declaration.span);
            }
        }
        resolver.symbols.mentions.sort_by_key(|&(span, _)| span);
        resolver.symbols
    }
}

struct Resolver<'a> {
    symbols: Symbols,
    code: &'a BlankedText,
    declaration: usize,
    locals: Vec<usize>,
    reads_results: bool,
}

impl Resolver<'_> {
    fn declare(&mut self, declaration: &Declaration) {
        let guessed;
        let (name, kind, members) = match &declaration.kind {
            DeclarationKind::Param(it) => (&it.name, NameKind::Param, &[][..]),
            DeclarationKind::Const(it) => (&it.name, NameKind::Const, &[][..]),
            DeclarationKind::State { variable, .. } => (&variable.name, NameKind::State, &[][..]),
            DeclarationKind::Def(it) => (&it.name, NameKind::Def, &[][..]),
            DeclarationKind::Move(it) => (&it.name, NameKind::Move, &[][..]),
            DeclarationKind::Enum { name, members } => (name, NameKind::Enum, &members[..]),
            DeclarationKind::Broken(_)
                if let Some(it) = self.code.declared_in(declaration.span) =>
            {
                guessed = it;
                (&guessed.name, guessed.kind, &guessed.members[..])
            }
            _ => return,
        };
        self.add(name, kind, declaration.span);
        for member in members {
            self.add(member, NameKind::Member, declaration.span);
        }
    }

    fn add(&mut self, name: &Name, kind: NameKind, scope: Span) -> usize {
        self.symbols.add(Symbol {
            name: name.clone(),
            kind,
            declaration: self.declaration,
            scope: scope.start..=scope.end,
        })
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let span = declaration.span;
        match &declaration.kind {
            DeclarationKind::Puzzle(_) | DeclarationKind::Enum { .. } => {}
            DeclarationKind::Param(variable)
            | DeclarationKind::Const(variable)
            | DeclarationKind::State { variable, .. } => {
                if let Some(domain) = &variable.domain {
                    self.domain(domain, &variable.name);
                }
                self.expr(&variable.value);
            }
            DeclarationKind::Board(board) => match &board.shape {
                BoardShape::Sized { rows, cols } => self.exprs([rows, cols]),
                BoardShape::Like { grid, without } => {
                    self.name(&grid.text, grid.span);
                    self.exprs(without);
                }
            },
            DeclarationKind::Def(def) => {
                def.parameters.iter().for_each(|it| self.local(it, span));
                match &def.body {
                    DefBody::Expr(value) => self.expr(value),
                    DefBody::Block(block) => self.block(block),
                }
            }
            DeclarationKind::Move(rule) => {
                let scope = span.to(rule.body.span);
                rule.parameters
                    .iter()
                    .for_each(|it| self.binding(it, scope));
                self.block(&rule.body);
            }
            DeclarationKind::Constraint(it) => {
                self.clauses(&it.clauses, span);
                self.exprs([&it.condition].into_iter().chain(&it.because));
            }
            DeclarationKind::Goal(value)
            | DeclarationKind::Maximize(value)
            | DeclarationKind::Minimize(value)
            | DeclarationKind::Estimate(value)
            | DeclarationKind::Show(value) => self.expr(value),
            DeclarationKind::Unordered { variable, by } => {
                self.name(&variable.text, variable.span);
                self.exprs(by);
            }
            DeclarationKind::Draw { cell, look } => {
                self.pattern(cell, span);
                self.expr(look);
            }
            DeclarationKind::Input(input) => {
                for item in input.layouts.iter().flatten() {
                    for param in item.params() {
                        self.name(&param.text, param.span);
                    }
                    if let InputItem::Param { count, .. } = item {
                        self.exprs(count);
                    }
                }
                self.exprs(&input.until);
            }
            DeclarationKind::Case(case) => self.case(case),
            DeclarationKind::Broken(_) => self.broken(span, span),
        }
    }

    fn case(&mut self, case: &Case) {
        for line in &case.lines {
            self.reads_results = matches!(line, CaseLine::Expect(_));
            match line {
                CaseLine::Setting { param, value } => {
                    self.name(&param.text, param.span);
                    self.expr(value);
                }
                CaseLine::Expect(test) => self.expr(test),
            }
        }
        self.reads_results = false;
    }

    /// The spaces at the end of a broken line are where the next word is about to be typed.
    fn broken(&mut self, span: Span, scope: Span) {
        let after = self.code.after(scope.end as usize);
        let spaces = (after.len() - after.trim_start().len()) as u32;
        let end = scope.end + spaces;
        self.symbols.unread.push(span);
        for name in self.code.locals_in(span) {
            if matches!(self.look_up(&name.text), Referent::BuiltIn(_)) {
                self.local(&name, Span { end, ..scope });
            }
        }
    }

    fn scoped(&mut self, resolve: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        resolve(self);
        self.locals.truncate(outer);
    }

    fn local(&mut self, name: &Name, scope: Span) {
        if name.text != "_" {
            let id = self.add(name, NameKind::Local, scope);
            self.locals.push(id);
        }
    }

    fn pattern(&mut self, pattern: &Pattern, scope: Span) {
        match pattern {
            Pattern::Name(name) => self.local(name, scope),
            Pattern::Tuple(parts, _) => parts.iter().for_each(|it| self.pattern(it, scope)),
        }
    }

    fn binding(&mut self, binding: &Binding, scope: Span) {
        self.expr(&binding.collection);
        self.pattern(&binding.pattern, scope);
    }

    fn clauses(&mut self, clauses: &[Clause], scope: Span) {
        for clause in clauses {
            match clause {
                Clause::For(binding) => self.binding(binding, scope),
                Clause::If(condition) => self.expr(condition),
            }
        }
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|resolver| {
            for statement in &block.statements {
                resolver.statement(statement, block.span.end);
            }
        });
    }

    fn statement(&mut self, statement: &Statement, end: u32) {
        let span = statement.span;
        self.exprs(statement.exprs());
        match &statement.kind {
            StatementKind::Let { pattern, .. } => {
                let start = span.end;
                self.pattern(pattern, Span { start, end, ..span });
            }
            StatementKind::If {
                then, otherwise, ..
            } => [then]
                .into_iter()
                .chain(otherwise)
                .for_each(|it| self.block(it)),
            StatementKind::For { binding, body } => self.scoped(|resolver| {
                resolver.pattern(&binding.pattern, body.span);
                resolver.block(body);
            }),
            StatementKind::While { body, .. } => self.block(body),
            StatementKind::Run { action, .. } => self.call(action),
            StatementKind::Broken(_) => self.broken(span, Span { end, ..span }),
            _ => {}
        }
    }

    fn domain(&mut self, domain: &Expr, owner: &Name) {
        let type_word = Referent::BuiltIn(Topic::Domain);
        match &domain.kind {
            ExprKind::Parenthesized(inner) => self.domain(inner, owner),
            ExprKind::Tuple(parts) => parts.iter().for_each(|it| self.domain(it, owner)),
            ExprKind::Arrow(keys, values) => {
                self.domain(keys, owner);
                self.domain(values, owner);
            }
            ExprKind::Of(head, items) => {
                let (word, counts) = match &head.kind {
                    ExprKind::Index(word, counts) => (word, &counts[..]),
                    _ => (head, &[][..]),
                };
                self.symbols.mentions.push((word.span, type_word));
                self.exprs(counts);
                self.domain(items, owner);
            }
            ExprKind::Name(word) if self.is_type_word(word, owner) => {
                self.symbols.mentions.push((domain.span, type_word));
            }
            _ => self.expr(domain),
        }
    }

    fn is_type_word(&self, word: &str, owner: &Name) -> bool {
        let hides = |&id: &usize| {
            !matches!(
                self.symbols.all[id].kind,
                NameKind::State | NameKind::Member
            )
        };
        crate::lang::check::TYPE_WORDS.contains(&word)
            && (word == owner.text || !self.symbols.declared.get(word).is_some_and(hides))
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|it| self.expr(it));
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Name(name) => return self.name(name, expr.span),
            ExprKind::Comprehension(it) => return self.comprehension(it, expr.span),
            ExprKind::Call(name, _) => self.call(name),
            ExprKind::Field(owner, field) => {
                let target = self
                    .symbols
                    .field(owner.as_name().unwrap_or(""), &field.text);
                self.symbols.mentions.push((field.span, target));
            }
            _ => {}
        }
        expr.for_each_child(&mut |child| self.expr(child));
    }

    fn comprehension(&mut self, comprehension: &Comprehension, span: Span) {
        self.scoped(|resolver| {
            resolver.clauses(&comprehension.clauses, span);
            match &comprehension.yields {
                Yield::List(item) | Yield::Set(item) | Yield::Bare(item) => resolver.expr(item),
                Yield::Map(key, value) => resolver.exprs([key, value]),
            }
        });
    }

    fn name(&mut self, name: &str, span: Span) {
        self.symbols.mentions.push((span, self.look_up(name)));
    }

    fn look_up(&self, name: &str) -> Referent {
        let is_named = |id: &&usize| self.symbols.all[**id].name.text == name;
        match self.locals.iter().rev().find(is_named) {
            Some(&local) => Referent::Symbol(local),
            None if self.reads_results && reference::find(Topic::Result, name).is_some() => {
                Referent::BuiltIn(Topic::Result)
            }
            None => self.symbols.value(name),
        }
    }

    fn call(&mut self, name: &Name) {
        let target = self.symbols.function(&name.text);
        self.symbols.mentions.push((name.span, target));
    }
}
