//! Writes well-typed puzzles from a seed, without a look at the checker's types.

mod declarations;
mod domains;
mod expressions;
mod statements;
mod templates;
mod types;

use fastrand::Rng;

use super::boards::Board;
use super::pick;
use domains::Domain;
use types::Type;

/// A puzzle that may use anything in the language.
pub fn puzzle(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut generator = Generator {
        board: (rng.u8(..5) < 3).then(|| Board::random(&mut rng)),
        has_costs: rng.u8(..3) == 0,
        scope: Vec::new(),
        functions: Vec::new(),
        names_made: 0,
        rng,
    };
    generator.puzzle()
}

struct Generator {
    rng: Rng,
    board: Option<Board>,
    has_costs: bool,
    scope: Vec<Name>,
    functions: Vec<Function>,
    names_made: usize,
}

#[derive(Clone)]
struct Name {
    name: String,
    ty: Type,
    /// The values that are worth storing to it.
    domain: Option<Domain>,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    State,
    Local,
    ReadOnly,
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<Type>,
    /// An action has none.
    result: Option<Type>,
}

impl Role {
    fn is_assignable(self, in_move: bool) -> bool {
        match self {
            Self::State => in_move,
            Self::Local => true,
            Self::ReadOnly => false,
        }
    }
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names_made += 1;
        // The underscore keeps it from being a chess square.
        format!("{stem}_{}", self.names_made)
    }

    fn declare(&mut self, name: &str, ty: Type, domain: Option<Domain>, role: Role) {
        let name = name.into();
        self.scope.push(Name {
            name,
            ty,
            domain,
            role,
        });
    }

    fn declare_local(&mut self, ty: &Type, is_assignable: bool) -> String {
        let name = self.fresh("x");
        let role = if is_assignable {
            Role::Local
        } else {
            Role::ReadOnly
        };
        self.declare(&name, ty.clone(), None, role);
        name
    }

    fn several(
        &mut self,
        count: usize,
        separator: &str,
        mut each: impl FnMut(&mut Self) -> String,
    ) -> String {
        let parts: Vec<_> = (0..count).map(|_| each(self)).collect();
        parts.join(separator)
    }
}
