//! Walks the tree with its scopes.

use rustc_hash::FxHashMap;

use super::{NameKind, Referent, Symbol, Symbols, Unread};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::reference::{Topic, type_words};
use crate::lang::syntax::ast::{
    Binding, Block, BoardShape, Case, CaseLine, Clause, Comprehension, Declaration,
    DeclarationKind, DefBody, Expr, ExprKind, File, InputItem, Name, Pattern, Statement,
    StatementKind, Yield,
};

impl Symbols {
    pub fn of(file: &File, mistakes: &[Diagnostic]) -> Self {
        let mut symbols = Self::default();
        let mut resolver = Resolver::new(&mut symbols);
        for (place, declaration) in file.declarations.iter().enumerate() {
            resolver.declaration = place;
            resolver.declare(declaration);
        }
        for (place, declaration) in file.declarations.iter().enumerate() {
            resolver.declaration = place;
            resolver.scoped(|resolver| resolver.declaration(declaration));
            // The broken lines of a case leave no trace in the tree.
            let is_within = |mistake: &Diagnostic| {
                (mistake.span()).is_some_and(|it| it.to(declaration.span) == declaration.span)
            };
            if matches!(declaration.kind, DeclarationKind::Case(_))
                && mistakes.iter().any(is_within)
            {
                resolver.unread(declaration.span, None);
            }
        }
        symbols
    }

    /// Resolves an expression from outside the file, such as a flag's.
    pub fn add_expression(&mut self, expr: &Expr, reads_results: bool) {
        let mut resolver = Resolver::new(self);
        resolver.reads_results = reads_results;
        resolver.expr(expr);
    }
}

struct Resolver<'a> {
    symbols: &'a mut Symbols,
    declaration: usize,
    /// Those in scope, the innermost last.
    locals: Vec<usize>,
    innermost: FxHashMap<String, Option<usize>>,
    reads_results: bool,
}

impl<'a> Resolver<'a> {
    fn new(symbols: &'a mut Symbols) -> Self {
        Self {
            symbols,
            declaration: 0,
            locals: Vec::new(),
            innermost: FxHashMap::default(),
            reads_results: false,
        }
    }

    fn declare(&mut self, declaration: &Declaration) {
        let (name, kind, members) = match &declaration.kind {
            DeclarationKind::Param(it) => (&it.name, NameKind::Param, &[][..]),
            DeclarationKind::Const(it) => (&it.name, NameKind::Const, &[][..]),
            DeclarationKind::State { variable, .. } => (&variable.name, NameKind::State, &[][..]),
            DeclarationKind::ConstParts { pattern, .. } => {
                for name in pattern.names() {
                    self.add(name, NameKind::Const, declaration.span);
                }
                return;
            }
            DeclarationKind::Def(it) => (&it.name, NameKind::Def, &[][..]),
            DeclarationKind::Move(it) => (&it.name, NameKind::Move, &[][..]),
            DeclarationKind::Enum { name, members } => (name, NameKind::Enum, &members[..]),
            DeclarationKind::Broken(words) if let [keyword, name, rest @ ..] = &words[..] => {
                match keyword.text.as_str() {
                    "param" => (name, NameKind::Param, &[][..]),
                    "const" => (name, NameKind::Const, &[][..]),
                    "state" => (name, NameKind::State, &[][..]),
                    "def" => (name, NameKind::Def, &[][..]),
                    "move" => (name, NameKind::Move, &[][..]),
                    "enum" => (name, NameKind::Enum, rest),
                    _ => return,
                }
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
            hides: self.local_named(&name.text),
        })
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let span = declaration.span;
        match &declaration.kind {
            DeclarationKind::Puzzle(_) | DeclarationKind::Use(_) | DeclarationKind::Enum { .. } => {
            }
            DeclarationKind::Param(variable)
            | DeclarationKind::Const(variable)
            | DeclarationKind::ConstParts {
                whole: variable, ..
            }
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
            | DeclarationKind::Prefer(value)
            | DeclarationKind::Within(value)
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
            DeclarationKind::Vary(vary) => {
                self.name(&vary.param.text, vary.param.span);
                self.exprs(vary.lines.iter().flat_map(|it| &it.operands));
            }
            DeclarationKind::Case(case) => self.case(case),
            DeclarationKind::Broken(_) => self.unread(span, Some(span.end)),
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

    fn unread(&mut self, span: Span, scope_end: Option<u32>) {
        self.symbols.unread.push(Unread {
            span,
            declaration: self.declaration,
            scope_end,
        });
    }

    fn scoped(&mut self, resolve: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        resolve(self);
        for id in self.locals.drain(outer..).rev() {
            let Symbol { name, hides, .. } = &self.symbols.all[id];
            self.innermost.insert(name.text.clone(), *hides);
        }
    }

    fn local(&mut self, name: &Name, scope: Span) {
        if name.text != "_" {
            let id = self.add(name, NameKind::Local, scope);
            self.locals.push(id);
            self.innermost.insert(name.text.clone(), Some(id));
        }
    }

    fn local_named(&self, name: &str) -> Option<usize> {
        *self.innermost.get(name)?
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
            StatementKind::Broken(words) => {
                self.unread(span, Some(end));
                for name in words.iter().skip(1).filter(|_| words[0].text == "let") {
                    if matches!(self.look_up(&name.text), Referent::BuiltIn(_)) {
                        self.local(name, Span { end, ..span });
                    }
                }
            }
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
                self.symbols.mentions.insert(word.span, type_word);
                self.exprs(counts);
                self.domain(items, owner);
            }
            ExprKind::Name(word) if self.is_type_word(word, owner) => {
                self.symbols.mentions.insert(domain.span, type_word);
            }
            _ => self.expr(domain),
        }
    }

    /// A declaration hides a type only if it could stand there itself, so `state cell: cell` is fine.
    fn is_type_word(&self, word: &str, owner: &Name) -> bool {
        let hides = |&id: &usize| {
            !matches!(
                self.symbols.all[id].kind,
                NameKind::State | NameKind::Member
            )
        };
        type_words().any(|it| it == word)
            && (word == owner.text || !self.symbols.declared.get(word).is_some_and(hides))
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|it| self.expr(it));
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.name(name, expr.span),
            ExprKind::Comprehension(it) => return self.comprehension(it, expr.span),
            ExprKind::Call(name, _) => self.call(name),
            ExprKind::Field(owner, field) => {
                let target = self
                    .symbols
                    .field(owner.as_name().unwrap_or(""), &field.text);
                self.symbols.mentions.insert(field.span, target);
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
        let referent = self.look_up(name);
        self.symbols.mentions.insert(span, referent);
    }

    fn look_up(&self, name: &str) -> Referent {
        match self.local_named(name) {
            Some(local) => Referent::Symbol(local),
            None if self.reads_results && self.symbols.is_result(name) => {
                Referent::BuiltIn(Topic::Result)
            }
            None => self.symbols.value(name),
        }
    }

    fn call(&mut self, name: &Name) {
        let target = self.symbols.function(&name.text);
        self.symbols.mentions.insert(name.span, target);
    }
}
