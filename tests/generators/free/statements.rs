//! Statements, one a line.

use super::domains::Domain;
use super::types::{Bindings, Type};
use super::{Generator, pick};

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// In a function, the type that it returns.
    pub result: Option<&'a Type>,
    pub in_loop: bool,
    pub nesting: usize,
}

struct Place {
    text: String,
    ty: Type,
    domain: Option<Domain>,
}

impl Generator {
    /// Statements whose names stay in scope.
    pub fn statements(&mut self, context: Context) -> String {
        let count = self.rng.usize(1..=4 - context.nesting);
        self.several(count, "\n", |this| this.statement(context))
    }

    fn block(&mut self, context: Context) -> String {
        let outer = self.scope.len();
        let nesting = context.nesting + 1;
        let statements = self.statements(Context { nesting, ..context });
        self.scope.truncate(outer);
        format!("{{\n{statements}\n}}")
    }

    fn statement(&mut self, context: Context) -> String {
        let (may_nest, in_move) = (context.nesting < 2, context.result.is_none());
        let depth = self.rng.usize(..3);
        let in_loop = Context {
            in_loop: true,
            ..context
        };
        match self.rng.u8(..24) {
            0 | 1 if may_nest => {
                let count = if self.one_in(5) { 2 } else { 1 };
                let branches = self.several(count, " else ", |this| {
                    format!("if {} {}", this.condition(), this.block(context))
                });
                match self.one_in(2) {
                    true => format!("{branches} else {}", self.block(context)),
                    false => branches,
                }
            }
            2..=4 if may_nest => {
                let outer = self.scope.len();
                let text = format!("for {} {}", self.binder(depth), self.block(in_loop));
                self.scope.truncate(outer);
                text
            }
            5 if may_nest => {
                let (limit, condition) = (self.small(1), self.condition());
                let round = self.declare_local(&Type::Int, false);
                let test = match self.rng.u8(..3) {
                    0 => format!("{round} < 4 and {condition}"),
                    _ => format!("{round} <= {limit}"),
                };
                let body = self.block(in_loop);
                format!(
                    "let {round} = 0\nwhile {test} {{\n{round} += 1{}",
                    &body[1..]
                )
            }
            6 | 7 if context.in_loop => format!("if {} {{ break }}", self.condition()),
            8 | 9 if let Some(result) = context.result => {
                format!(
                    "if {} {{ return {} }}",
                    self.condition(),
                    self.expr(result, depth)
                )
            }
            8 if self.one_in(2) => format!("require {} because \"{{n}}\"", self.condition()),
            9 if self.has_costs => match self.one_in(4) {
                true => format!("cost {}", self.expr(&Type::Int, depth)),
                false => format!("cost {}", self.small(depth)),
            },
            10 | 11
                if in_move
                    && let Some(action) = self.functions.iter().rfind(|it| it.result.is_none()) =>
            {
                self.call(&action.clone(), depth)
            }
            12 if in_move && self.one_in(3) => "label \"{1 / n}\"".into(),
            13 => self.growing_local(context),
            14..=16 => self.local(depth),
            _ => self
                .store(in_move, depth)
                .unwrap_or_else(|| self.local(depth)),
        }
    }

    pub fn condition(&mut self) -> String {
        let depth = self.rng.usize(1..3);
        self.expr(&Type::Bool, depth)
    }

    fn local(&mut self, depth: usize) -> String {
        let ty = self.any_type();
        let value = self.expr(&ty, depth);
        format!("let {} = {value}", self.pattern(&ty, true))
    }

    /// A collection that starts empty, and takes its type from what a loop puts in it.
    fn growing_local(&mut self, context: Context) -> String {
        let (name, outer) = (self.fresh("x"), self.scope.len());
        let binder = self.binder(1);
        let (key, item) = (self.scalar_type(), self.ordered_type());
        let (at, value) = (self.expr(&key, 1), self.expr(&item, 1));
        let (empty, growth, ty) = match self.rng.u8(..4) {
            0 => ("[]", format!("{name} += [{value}]"), item.list()),
            1 => ("{}", format!("{name} |= {{{value}}}"), item.set()),
            2 => ("{}", format!("{name}[{at}] = {value}"), key.to(item)),
            _ => (
                "{}",
                format!("{name}[{at}] = ({name}[{at}] ?? 0) + 1"),
                key.to(Type::Int),
            ),
        };
        let growth = match context.nesting == 0 && self.one_in(2) {
            true => format!("if {} {{ {growth} }}", self.condition()),
            false => growth,
        };
        self.scope.truncate(outer);
        self.declare(&name, ty, None, super::Role::Local);
        format!("let {name} = {empty}\nfor {binder} {{ {growth} }}")
    }

    fn store(&mut self, in_move: bool, depth: usize) -> Option<String> {
        let place = self.place(in_move)?;
        let Place { text, ty, .. } = &place;
        let bindings = [ty.parts().first().map(|&part| part.clone()), None];
        let updates: &[&str] = match ty {
            Type::Int => &[
                "+= 1",
                "-= 1",
                "+= @int",
                "-= @small",
                "*= @int",
                "/= 2",
                "%= 3",
                "|= @int",
                "&= @int",
                "^= @small",
                "/= @small + 1",
            ],
            Type::Cell | Type::Offset => &["+= @offset", "-= @offset", "+= @=offset"],
            Type::Set(_) => &[
                "|= {@T}", "-= {@T}", "^= {@T}", "^= @{T}", "&= @{T}", "|= @{T}", "-= @{T}",
            ],
            Type::List(_) if ty.is_ordered() => &["+= [@T]", "+= @[T]"],
            _ => &[],
        };
        Some(match self.rng.u8(..12) {
            0..=3 if !updates.is_empty() => {
                let update = pick(&mut self.rng, updates);
                format!("{text} {}", self.fill(update, bindings, depth))
            }
            4 | 5 => {
                let others: Vec<_> = (0..6).filter_map(|_| self.place(in_move)).collect();
                match others
                    .iter()
                    .find(|other| other.ty == *ty && other.text != *text)
                {
                    Some(other) => format!("swap {text}, {}", other.text),
                    None => {
                        let (first, second) = (
                            self.value_for(&place, depth),
                            self.value_for(&others[0], depth),
                        );
                        format!("{text}, {} = {first}, {second}", others[0].text)
                    }
                }
            }
            6 | 7 if matches!(ty, Type::List(_)) => {
                let count = self.small(depth);
                match pick(
                    &mut self.rng,
                    &["rotate", "take", "drop", "drop_last", "sorted", "reverse"],
                ) {
                    "sorted" if ty.is_ordered() => format!("{text} = sorted({text})"),
                    "sorted" | "reverse" => format!("{text} = reverse({text})"),
                    function => format!("{text} = {function}({text}, {count})"),
                }
            }
            8 | 9 if matches!(ty, Type::List(_) | Type::Map(..)) => self.scatter(&place),
            _ => format!("{text} = {}", self.value_for(&place, depth)),
        })
    }

    fn scatter(&mut self, place: &Place) -> String {
        let text = &place.text;
        let (first, item) = self.item(place);
        let (second, _) = self.item(place);
        let keys = match (self.rng.u8(..4), &place.ty) {
            (0, _) => format!("{{{first}, {second}}}"),
            (1, Type::List(_)) => format!("{first}..{second}"),
            (1, Type::Map(key, _)) if **key == Type::Cell => format!("neighbours({first})"),
            _ => format!("[{first}, {second}]"),
        };
        let values = match self.rng.u8(..4) {
            0 if item.ty.depth() == 0 => self.value_for(&item, 1),
            1 => format!(
                "[{}, {}]",
                self.value_for(&item, 1),
                self.value_for(&item, 1)
            ),
            2 => format!("rotate({text}[{keys}], {})", self.small(0)),
            _ => format!("reverse({text}[{keys}])"),
        };
        format!("{text}[{keys}] = {values}")
    }

    fn value_for(&mut self, place: &Place, depth: usize) -> String {
        match &place.domain {
            Some(domain) => self.fitted(domain, depth),
            None => self.expr(&place.ty, depth),
        }
    }

    fn place(&mut self, in_move: bool) -> Option<Place> {
        let names = self
            .scope
            .iter()
            .filter(|name| name.role.is_assignable(in_move));
        let name = self.rng.choice(names.collect::<Vec<_>>())?.clone();
        let mut place = Place {
            text: name.name,
            ty: name.ty,
            domain: name.domain,
        };
        while matches!(place.ty, Type::List(_) | Type::Map(..)) && self.one_in(2) {
            place = self.item(&place).1;
        }
        Some(place)
    }

    /// A key that a list or map is likely to have, and the place there.
    fn item(&mut self, place: &Place) -> (String, Place) {
        let text = &place.text;
        let (key, domain) = match (&place.domain, &place.ty) {
            (Some(Domain::Map(keys, of)), _) => (self.fitted(keys, 1), Some(of)),
            (Some(Domain::Grid(of)), _) => (self.expr(&Type::Cell, 1), Some(of)),
            (Some(Domain::List(least @ 1.., _, of)), _) if self.one_in(2) => (
                self.fitted(&Domain::Range(0, *least as i64 - 1), 0),
                Some(of),
            ),
            (_, Type::Map(key, _)) => (self.expr(key, 1), None),
            (domain, _) => {
                let index = self.fill("@int", Bindings::default(), 0);
                let of = match domain {
                    Some(Domain::List(_, _, of)) => Some(of),
                    _ => None,
                };
                (format!("({index} % max(1, len({text})))"), of)
            }
        };
        let item = Place {
            text: format!("{text}[{key}]"),
            ty: place.ty.parts().pop().expect("it has items").clone(),
            domain: domain.map(|of| (**of).clone()),
        };
        (key, item)
    }
}
