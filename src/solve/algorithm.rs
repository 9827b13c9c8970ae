//! Which algorithm fits a puzzle.

use std::fmt;

use strum::{EnumString, VariantArray, VariantNames};

use super::codes;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Algorithm {
    Auto,
    Bfs,
    Bidirectional,
    Dijkstra,
    Astar,
    Ida,
    Dfs,
}

/// The algorithm that was picked, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    pub algorithm: Algorithm,
    pub reason: &'static str,
}

impl Method {
    pub const EXPLORING: Self = Self {
        algorithm: Algorithm::Bfs,
        reason: "exploring goes by move count",
    };

    /// It is never tried as a tiny search, which would have to start again.
    pub const LARGE: Self = Self {
        algorithm: Algorithm::Bfs,
        reason: "a large search goes layer by layer",
    };
    pub const REFUTING: Self = Self::new(
        Algorithm::Auto,
        "the rules alone show that there is no solution",
    );
    pub const ELIMINATING: Self =
        Self::new(Algorithm::Auto, "every move adds constants, modulo a prime");
    pub const IMPROVING: Self = Self::new(Algorithm::Auto, "a good solution will do");

    pub const fn new(algorithm: Algorithm, reason: &'static str) -> Self {
        Self { algorithm, reason }
    }
}

impl Algorithm {
    pub fn for_solving(self, program: &Program) -> Result<Method, Diagnostic> {
        if !program.has_aim() {
            return Err(no_goal());
        }
        let costly = program.moves.iter().find(|it| it.has_cost);
        let (algorithm, reason) = match (self, costly) {
            (Self::Auto, None) => (Self::Bfs, "every move costs 1"),
            (Self::Auto, Some(_)) => (Self::Dijkstra, "moves have costs"),
            (Self::Bidirectional | Self::Astar | Self::Ida | Self::Dfs, _)
                if let Some(objective) = &program.objective =>
            {
                let message = format!("{self} stops at a goal, and the best value may be anywhere");
                return Err(Diagnostic::error(codes::UNFIT_ALGORITHM, message)
                    .with_label(objective.value.span, "this needs every state to be visited")
                    .with_help("leave `--algorithm` out"));
            }
            (Self::Bfs | Self::Bidirectional, Some(costly)) => {
                let message = format!("{self} finds the fewest moves, not the least cost");
                return Err(Diagnostic::error(codes::UNFIT_ALGORITHM, message)
                    .with_label(costly.name_span, "this move has a `cost`")
                    .with_help("use `--algorithm dijkstra`, or leave the flag out"));
            }
            _ => (self, "it was asked for"),
        };
        Ok(Method { algorithm, reason })
    }

    /// For a command that does nothing but explore.
    pub fn for_exploring(self) -> Result<Method, Diagnostic> {
        if matches!(self, Self::Auto | Self::Bfs) {
            return Ok(Method::EXPLORING);
        }
        let message = format!("exploring goes by move count, which {self} does not");
        Err(Diagnostic::error(codes::UNFIT_ALGORITHM, message)
            .with_help("use `--algorithm bfs`, or leave the flag out"))
    }

    /// For work that counts on solutions being optimal. `purpose` follows "cannot".
    pub fn must_be_optimal(self, purpose: &str) -> Result<(), Diagnostic> {
        if self != Self::Dfs {
            return Ok(());
        }
        let message = format!("{self} takes any solution, so it cannot {purpose}");
        Err(Diagnostic::error(codes::UNFIT_ALGORITHM, message)
            .with_help("use another `--algorithm`, or leave the flag out"))
    }
}

fn no_goal() -> Diagnostic {
    let message = "there is nothing to solve: the puzzle has no `goal`, `maximize` or `minimize`";
    Diagnostic::error(codes::NO_GOAL, message)
        .with_help("add a line `goal …` or give one with `--goal`; `wend explore` needs no goal")
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::REFUTING => write!(out, "none, because {}", self.reason),
            Self::ELIMINATING => write!(out, "Gaussian elimination, because {}", self.reason),
            Self::IMPROVING => write!(out, "an anytime portfolio, because {}", self.reason),
            _ => write!(out, "{}, because {}", self.algorithm, self.reason),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Auto => "the automatic choice",
            Self::Bfs => "breadth-first search",
            Self::Bidirectional => "bidirectional search",
            Self::Dijkstra => "Dijkstra's algorithm",
            Self::Astar => "A*",
            Self::Ida => "IDA*",
            Self::Dfs => "depth-first search",
        })
    }
}
