//! A whole puzzle: its state, functions, moves, constraints and goal.

use super::domains::Domain;
use super::statements::Context;
use super::types::Type;
use super::{Function, Generator, Role, pick};

type Writer = fn(&mut Generator) -> String;

impl Generator {
    pub fn puzzle(&mut self) -> String {
        let mut lines = vec!["enum Colour { red, green, blue }".to_owned()];
        lines.extend(self.board.as_ref().map(|board| board.declaration.clone()));
        let top = self.rng.i64(2..7);
        self.declare("n", Type::Int, Some(Domain::Range(0, top)), Role::State);
        lines.push(format!(
            "state n: 0..{top} = 0\nmove tick {{ n = (n + 1) % {} }}",
            top + 1
        ));
        // What a move works out shows here, where no domain can hide it.
        lines.push("state out = 0".into());
        let parts: [(_, Writer); 6] = [
            (1..4, Self::variable),
            (0..3, Self::function),
            (3..7, Self::probe),
            (1..3, Self::free_move),
            (0..2, Self::constraint),
            (1..2, Self::goal),
        ];
        for (counts, part) in parts {
            let count = self.rng.usize(counts);
            lines.push(self.several(count, "\n", part));
        }
        lines.join("\n") + "\n"
    }

    /// A state variable, and a move that takes it through its domain.
    fn variable(&mut self) -> String {
        let (name, domain) = (self.fresh("s"), self.domain(2));
        let start = match self.one_in(5) {
            true => format!("one of [{}]", self.samples(&domain, 3)),
            false => self.sample(&domain),
        };
        let is_list = matches!(domain, Domain::List(..));
        let is_unsaid = domain.may_go_unsaid() && self.one_in(4)
            || matches!(&domain, Domain::List(_, _, of) if of.may_go_unsaid()) && self.one_in(8);
        let mut text = match is_unsaid {
            true => format!("state {name} = {start}\n"),
            false => format!("state {name}: {} = {start}\n", domain.written()),
        };
        if (is_list || matches!(domain, Domain::Map(..) | Domain::Grid(_))) && self.one_in(4) {
            let by = match &domain {
                _ if self.one_in(2) => String::new(),
                Domain::List(_, most, _) => format!(" by [k % 2 for k in 0..{most}]"),
                Domain::Map(keys, _) => {
                    format!(" by {{k: len(text(k)) % 2 for k in {}}}", keys.written())
                }
                _ => " by {k: k.row % 2 for k in board}".into(),
            };
            text += &format!("unordered {name}{by}\n");
        }
        let values = self.samples(&domain, 4);
        text += &format!("move set_{name}(v in [{values}]) {{ {name} = v }}");
        match &domain {
            Domain::List(_, _, of) | Domain::Map(_, of) | Domain::Grid(of) => {
                let values = self.samples(of, 2);
                text += &format!(
                    "\nmove put_{name}(k in take(keys({name}), 3), v in [{values}]) {{ {name}[k] = v }}"
                );
            }
            Domain::Set(_, of) => {
                let values = self.samples(of, 4);
                text += &format!("\nmove flip_{name}(v in [{values}]) {{ {name} ^= {{v}} }}");
            }
            Domain::Whole(Type::Cell) => {
                text += &format!("\nmove step_{name}(d in orthogonal) {{ {name} += d }}");
            }
            _ => {}
        }
        self.declare(&name, domain.ty(), Some(domain), Role::State);
        text
    }

    /// A function or action, and a move that uses it.
    fn function(&mut self) -> String {
        let (name, outer) = (self.fresh("f"), self.scope.len());
        let parameters: Vec<_> = (0..self.rng.usize(1..3)).map(|_| self.any_type()).collect();
        let names: Vec<_> = (parameters.iter().map(|ty| self.declare_local(ty, false))).collect();
        let result = match self.rng.u8(..4) {
            0 => None,
            1 => Some(Type::Int),
            _ => Some(self.any_type()),
        };
        let context = Context {
            result: result.as_ref(),
            ..Context::default()
        };
        let body = match &result {
            None => format!("{{\n{}\n}}", self.statements(context)),
            Some(ty) if self.one_in(3) => format!("= {}", self.expr(ty, 2)),
            Some(ty) => format!(
                "{{\n{}\nreturn {}\n}}",
                self.statements(context),
                self.expr(ty, 1)
            ),
        };
        self.scope.truncate(outer);
        let text = format!("def {name}({}) {body}", names.join(", "));
        let function = Function {
            name,
            parameters,
            result,
        };
        let call = self.call(&function, 0);
        let user = match &function.result {
            Some(ty) => self.showing(&call, ty),
            None => format!("move run_{} {{ {call} }}", function.name),
        };
        self.functions.push(function);
        format!("{text}\n{user}")
    }

    /// A move that only shows the value of an expression.
    fn probe(&mut self) -> String {
        let depth = self.rng.usize(..3);
        let (value, ty) = self.any_expr(depth);
        self.showing(&value, &ty)
    }

    fn showing(&mut self, value: &str, ty: &Type) -> String {
        let (name, digest) = (self.fresh("probe"), self.digest("v", ty));
        let fallback = pick(&mut self.rng, &["", " ?? -77"]);
        format!("move {name} {{\nlet v = {value}\nout = {digest}{fallback}\n}}")
    }

    fn free_move(&mut self) -> String {
        let (name, outer) = (self.fresh("act"), self.scope.len());
        let parameters = match pick(&mut self.rng, &[0, 0, 1, 1, 1, 2]) {
            0 => String::new(),
            count => format!(
                "({})",
                self.several(count, ", ", |this| this.binder(3 - count))
            ),
        };
        let mut body = self.statements(Context::default());
        for local in self.scope.split_off(outer) {
            if !self.one_in(4) {
                let digest = self.digest(&local.name, &local.ty);
                body += &format!("\nout = out % 1009 * 5 + ({digest} ?? 3) % 1013");
            }
        }
        format!("move {name}{parameters} {{\n{body}\n}}")
    }

    /// It holds while `n` is low, so that some states are left.
    fn constraint(&mut self) -> String {
        let outer = self.scope.len();
        let clauses = if self.one_in(2) {
            self.clauses(1)
        } else {
            String::new()
        };
        let condition = self.condition();
        self.scope.truncate(outer);
        match self.rng.u8(..5) {
            0 => format!("always n < 2 or {condition} {clauses}"),
            1 => format!("never n == 2 and {condition} {clauses}"),
            2 => format!("never {condition} and n > 1 {clauses}"),
            _ => String::new(),
        }
    }

    fn goal(&mut self) -> String {
        let count = pick(&mut self.rng, &[0, 1, 1, 1, 2]);
        let goals = self.several(count, "\n", |this| format!("goal {}", this.condition()));
        if count > 0 && !self.one_in(4) {
            return goals;
        }
        let direction = pick(&mut self.rng, &["maximize", "minimize"]);
        format!("{goals}\n{direction} {}", self.expr(&Type::Int, 2))
    }
}
