//! Expressions of a wanted type.

use super::templates::ALL_TEMPLATES;
use super::types::{Bindings, Type, eat};
use super::{Generator, pick};

impl Generator {
    pub fn scalar_type(&mut self) -> Type {
        match self.rng.u8(..12) {
            0 => Type::Bool,
            1 => Type::Char,
            2 => Type::Colour,
            3 => Type::Offset,
            4..=7 if self.board.is_some() => Type::Cell,
            _ => Type::Int,
        }
    }

    /// A type with an order; often that of something in scope, or of a part of it.
    pub fn ordered_type(&mut self) -> Type {
        if self.one_in(3) {
            return self.scalar_type();
        }
        let mut ty = pick(&mut self.rng, &self.scope).ty;
        while !ty.is_ordered() || ty.depth() > 2 || ty.depth() > 0 && !self.one_in(3) {
            ty = pick(&mut self.rng, &ty.parts()).clone();
        }
        ty
    }

    pub fn any_type(&mut self) -> Type {
        let ty = self.ordered_type();
        match self.rng.u8(..12) {
            0 | 1 => ty.list(),
            2 | 3 => ty.set(),
            4 => ty.with(self.scalar_type()),
            5 => self.scalar_type().to(ty),
            6 | 7 => pick(&mut self.rng, &self.scope).ty,
            8 => Type::Bool,
            9 => Type::Int,
            _ => ty,
        }
    }

    /// It binds as tightly as a name does.
    pub fn expr(&mut self, ty: &Type, depth: usize) -> String {
        if depth == 0 || self.one_in(6) {
            return self.leaf(ty);
        }
        let functions: Vec<_> = (self.functions.iter())
            .filter(|function| function.result.as_ref() == Some(ty))
            .cloned()
            .collect();
        if !functions.is_empty() && self.one_in(4) {
            let function = pick(&mut self.rng, &functions);
            return self.call(&function, depth - 1);
        }
        // For some deep types no template fits.
        for _ in 0..10 * ALL_TEMPLATES.len() {
            let (result, template) = self.rng.choice(&*ALL_TEMPLATES).expect("there are some");
            let mut bindings = Bindings::default();
            let is_generic = matches!(result, Type::Variable(_));
            if result.matches(ty, &mut bindings)
                && !(is_generic && self.one_in(2))
                && let Some(text) = self.by_template(template, bindings, ty, depth - 1)
            {
                return text;
            }
        }
        self.leaf(ty)
    }

    /// An expression and its type. Every template is as likely as any other to be the outermost.
    pub fn any_expr(&mut self, depth: usize) -> (String, Type) {
        loop {
            let (result, template) = self.rng.choice(&*ALL_TEMPLATES).expect("there are some");
            if self.board.is_none() && result.has_cells() {
                continue;
            }
            let mut bindings = Bindings::default();
            let ty = self.instantiate(result, &mut bindings);
            if let Some(text) = self.by_template(template, bindings, &ty, depth) {
                return (text, ty);
            }
        }
    }

    fn by_template(
        &mut self,
        mut template: &str,
        mut bindings: Bindings,
        ty: &Type,
        depth: usize,
    ) -> Option<String> {
        let needs_board = template.contains("cell") || template.contains("board");
        if needs_board && self.board.is_none() || eat(&mut template, "!") && !self.one_in(3) {
            return None;
        }
        if template.contains("< @T") || template.contains("> @T") {
            let compared = self.ordered_type();
            if matches!(compared, Type::Set(_)) {
                return None;
            }
            bindings[0] = Some(compared);
        }
        let is_guarded = eat(&mut template, "?") && !self.one_in(12);
        let text = self.fill(template, bindings, depth);
        Some(match is_guarded {
            true => format!("({text} ?? {})", self.leaf(ty)),
            false => format!("({text})"),
        })
    }

    pub fn call(&mut self, function: &super::Function, depth: usize) -> String {
        let arguments: Vec<_> =
            (function.parameters.iter().map(|ty| self.expr(ty, depth))).collect();
        format!("{}({})", function.name, arguments.join(", "))
    }

    /// Fills the holes of a template.
    pub fn fill(&mut self, template: &str, mut bindings: Bindings, depth: usize) -> String {
        let outer = self.scope.len();
        let clauses = template.contains("@for").then(|| self.clauses(depth));
        let mut pieces = template.split('@');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for mut piece in pieces {
            text += &if eat(&mut piece, "for") {
                clauses.clone().unwrap_or_default()
            } else if eat(&mut piece, "name") {
                pick(&mut self.rng, &self.scope).name
            } else if eat(&mut piece, "small") {
                self.small(depth)
            } else {
                let (is_constant, is_sequence) = (eat(&mut piece, "="), eat(&mut piece, "~"));
                let mut pattern = Type::read(&mut piece);
                if is_sequence {
                    pattern = if self.one_in(2) {
                        pattern.list()
                    } else {
                        pattern.set()
                    };
                }
                let ty = self.instantiate(&pattern, &mut bindings);
                if is_constant {
                    self.constant(&ty)
                } else {
                    self.expr(&ty, depth)
                }
            };
            text += piece;
        }
        self.scope.truncate(outer);
        text
    }

    /// Prefers bindings under which something in scope has the type.
    fn instantiate(&mut self, pattern: &Type, bindings: &mut Bindings) -> Type {
        let fitting: Vec<_> = (self.scope.iter())
            .filter_map(|name| {
                let mut tried = bindings.clone();
                pattern.matches(&name.ty, &mut tried).then_some(tried)
            })
            .collect();
        if !fitting.is_empty() && !self.one_in(3) {
            *bindings = pick(&mut self.rng, &fitting);
        }
        pattern.substitute(&mut |at| {
            bindings[at]
                .get_or_insert_with(|| self.ordered_type())
                .clone()
        })
    }

    pub fn small(&mut self, depth: usize) -> String {
        match self.rng.u8(..8) {
            0 => self.rng.u8(..3).to_string(),
            1 => "n".into(),
            2 => format!("({} % 6 - 1)", self.expr(&Type::Int, depth)),
            _ => format!("({} % {})", self.expr(&Type::Int, depth), self.rng.u8(2..5)),
        }
    }

    fn leaf(&mut self, ty: &Type) -> String {
        if self.one_in(7) {
            return self.constant(ty);
        }
        let holders: Vec<_> = (self.scope.iter())
            .filter(|name| holds(&name.ty, ty))
            .cloned()
            .collect();
        if holders.is_empty() || self.one_in(if ty.depth() == 0 { 12 } else { 5 }) {
            return self.made_up(ty);
        }
        // The later a name, the likelier: a loop's body should read the loop's name.
        let at = self
            .rng
            .usize(..holders.len())
            .max(self.rng.usize(..holders.len()));
        let (mut text, mut held) = (holders[at].name.clone(), &holders[at].ty);
        let mut may_be_missing = false;
        while held != ty {
            may_be_missing |= !matches!(held, Type::Pair(..));
            (text, held) = match held {
                Type::Pair(a, b) if holds(a, ty) && (!holds(b, ty) || self.one_in(2)) => {
                    (format!("({text}).0"), &**a)
                }
                Type::Pair(_, b) => (format!("({text}).1"), &**b),
                Type::List(of) => (format!("{text}[{}]", self.small_index()), &**of),
                Type::Set(of) => (
                    format!("{}({text})", pick(&mut self.rng, &["min", "max"])),
                    &**of,
                ),
                Type::Map(key, of) => (format!("{text}[{}]", self.plain(key)), &**of),
                _ => unreachable!("it holds the type"),
            };
        }
        match may_be_missing && !self.one_in(60) {
            true => format!("({text} ?? {})", self.constant(ty)),
            false => text,
        }
    }

    fn small_index(&mut self) -> String {
        match self.rng.u8(..4) {
            0 => "0".into(),
            count => format!("{} % {}", self.plain(&Type::Int), count + 1),
        }
    }

    /// A value that varies with the state, and has no other expression in it.
    fn plain(&mut self, ty: &Type) -> String {
        let names: Vec<_> = self.scope.iter().filter(|name| name.ty == *ty).collect();
        match self.rng.choice(names) {
            Some(name) => name.name.clone(),
            None => {
                let options = self.several(3, ", ", |this| this.constant(ty));
                format!("[{options}][{} % 3]", self.plain(&Type::Int))
            }
        }
    }

    /// A value that varies with the state, although no name has its type.
    fn made_up(&mut self, ty: &Type) -> String {
        match ty {
            // Which elements are there varies, each by a condition of its own.
            Type::List(of) | Type::Set(of) if self.one_in(3) => {
                let (place, item) = (self.fresh("i"), self.fresh("x"));
                let items = self.several(3, ", ", |this| this.plain(of));
                let (a, b) = (self.plain(&Type::Int), self.plain(&Type::Int));
                let body = format!(
                    "{item} for ({place}, {item}) in zip(0..2, [{items}]) if ({a} ^ {b} ^ {place}) % 3 > 0"
                );
                match ty {
                    Type::List(_) => format!("[{body}]"),
                    _ => format!("{{{body}}}"),
                }
            }
            Type::List(of) if self.one_in(2) => format!("[{}, {}]", self.leaf(of), self.leaf(of)),
            Type::Set(of) if self.one_in(2) => format!("{{{}, {}}}", self.leaf(of), self.leaf(of)),
            Type::Pair(a, b) => format!("({}, {})", self.leaf(a), self.leaf(b)),
            Type::Bool => format!("({} < {})", self.leaf(&Type::Int), self.leaf(&Type::Int)),
            _ => {
                let options = self.several(3, ", ", |this| this.constant(ty));
                let index = if self.one_in(2) {
                    self.plain(&Type::Int)
                } else {
                    self.leaf(&Type::Int)
                };
                format!("[{options}][{index} % 3]")
            }
        }
    }

    /// `pattern in collection`, whose names come into scope.
    pub fn binder(&mut self, depth: usize) -> String {
        let template = match self.rng.u8(..12) {
            0 => "{T:U}",
            1 => "{int}",
            2..=6 => "[T]",
            _ => "{T}",
        };
        let collection = self.instantiate(&Type::read(&mut &*template), &mut Bindings::default());
        let source = self.expr(&collection, depth);
        format!("{} in {source}", self.pattern(collection.parts()[0], false))
    }

    pub fn pattern(&mut self, ty: &Type, is_assignable: bool) -> String {
        let (first, second) = match ty {
            Type::Pair(a, b) if self.one_in(2) => (&**a, &**b),
            Type::Cell | Type::Offset if self.one_in(8) => (&Type::Int, &Type::Int),
            _ => return self.declare_local(ty, is_assignable),
        };
        let first = self.pattern(first, is_assignable);
        format!("({first}, {})", self.pattern(second, is_assignable))
    }

    pub fn clauses(&mut self, depth: usize) -> String {
        let count = if self.one_in(6) { 2 } else { 1 };
        self.several(count, " ", |this| {
            let binder = this.binder(depth);
            match this.one_in(2) {
                true => format!("for {binder} if {}", this.expr(&Type::Bool, depth.max(1))),
                false => format!("for {binder}"),
            }
        })
    }

    /// An int that tells most values of a type apart.
    pub fn digest(&mut self, value: &str, ty: &Type) -> String {
        match ty {
            Type::Int => value.into(),
            Type::Bool | Type::Colour => format!("int({value})"),
            Type::Char => format!("code({value})"),
            Type::Cell | Type::Offset => format!("({value}.row * 37 + {value}.col)"),
            Type::Pair(a, b) => {
                let a = self.digest(&format!("({value}).0"), a);
                format!(
                    "({a} % 1009 * 31 + {} % 1013)",
                    self.digest(&format!("({value}).1"), b)
                )
            }
            Type::List(of) | Type::Set(of) => {
                let (place, item) = (self.fresh("i"), self.fresh("x"));
                let digest = self.digest(&item, of);
                match self.rng.u8(..3) {
                    0 => format!("sum({digest} % 1009 + 7 for {item} in {value})"),
                    _ => format!(
                        "sum({place} * ({digest} % 1009 + 7) for ({place}, {item}) in zip(1..99, {value}))"
                    ),
                }
            }
            Type::Map(key, of) => {
                let keys = self.digest(&format!("keys({value})"), &(**key).clone().set());
                let values = self.digest(&format!("values({value})"), &(**of).clone().list());
                format!("({keys} * 3 + {values})")
            }
            Type::Variable(_) => unreachable!("it was substituted"),
        }
    }
}

/// Whether a value of type `wanted` can be taken out of one of type `ty`.
fn holds(ty: &Type, wanted: &Type) -> bool {
    match ty {
        _ if ty == wanted => true,
        Type::Map(_, of) => holds(of, wanted),
        _ => ty.parts().into_iter().any(|part| holds(part, wanted)),
    }
}
