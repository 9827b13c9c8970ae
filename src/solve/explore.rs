//! Visits the whole reachable space.

use super::visit::StateVisitor;
use super::{Limit, Method, Run, RuntimeError, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Fault, Interpreter};
use crate::lang::model::{Board, Instance, MAX_ELEMENTS, Map, Set, State, Type, Value};
use crate::search::ExploreOptions;
use crate::search::graph::Distance;

/// What to find besides the size of each layer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gather {
    pub goals: bool,
    pub reached: bool,
    pub distances: bool,
}

/// Everything here is of the finished layers.
#[derive(Debug, Default)]
pub struct Exploration {
    pub layers: Vec<u64>,
    pub goals: Option<u64>,
    pub reached: Vec<String>,
    pub distances: Option<Value>,
    /// What came before the end of the space.
    pub limit: Option<Limit>,
}

impl Exploration {
    pub(super) fn stopped(limit: Limit) -> Self {
        Self {
            limit: Some(limit),
            ..Self::default()
        }
    }

    pub fn states(&self) -> u64 {
        self.layers.iter().sum()
    }

    pub fn depth(&self) -> u64 {
        self.layers.len().saturating_sub(1) as u64
    }
}

impl Run<'_> {
    pub fn explore(&mut self, gather: Gather) -> Result<Exploration, RuntimeError> {
        let options = ExploreOptions {
            count_goals: gather.goals,
        };
        if !gather.reached && !gather.distances {
            return Ok(self
                .within_bound(|run| Ok(((), run.count_layers(gather, options)?)))?
                .1);
        }
        let walker = (gather.distances.then(|| Walker::of(self.instance))).transpose()?;
        let (gatherer, extent) =
            self.visit_layers(options, || Gatherer::new(gather.reached, walker))?;
        Ok(gatherer.finish(extent))
    }

    fn count_layers(
        &mut self,
        gather: Gather,
        options: ExploreOptions,
    ) -> Result<Exploration, RuntimeError> {
        match self.survey_unordered() {
            Ok(None) => {}
            Ok(Some(unfinished)) => return Ok(unfinished),
            Err(halt) => return halt.into_limit().map(Exploration::stopped),
        }
        if let Some(large) = self.large.clone() {
            return self.explore_large(&large, gather);
        }
        let searched = self.on_some_engine(Method::EXPLORING, |stage| {
            let found = stage.engine.count_layers(options, stage.control);
            let limit = (found.ending.err()).map(|it| stage.halt(it).into_limit());
            let extent = limit.transpose().map(|limit| Exploration {
                layers: found.layers,
                goals: found.goals,
                limit,
                ..Exploration::default()
            });
            (extent, found.stats)
        });
        searched.unwrap_or_else(|halt| halt.into_limit().map(Exploration::stopped))
    }
}

/// The variable whose `distances` are wanted.
#[derive(Clone, Copy)]
struct Walker<'a> {
    variable: usize,
    board: &'a std::sync::Arc<Board>,
}

impl<'a> Walker<'a> {
    fn of(instance: &'a Instance) -> Result<Self, Diagnostic> {
        let variable = (instance.program.variables.iter()).position(|it| it.ty == Type::Cell);
        let message = match (variable, &instance.board) {
            (Some(variable), Some(board)) if board.cell_count() <= MAX_ELEMENTS => {
                return Ok(Self { variable, board });
            }
            (Some(_), Some(_)) => {
                format!("`distances` would be past the limit of {MAX_ELEMENTS} values in one grid")
            }
            _ => "`distances` needs a state variable of type cell, and there is none".into(),
        };
        Err(Diagnostic::error(codes::NO_DISTANCES, message))
    }
}

/// Looks at each state, for `reached` and `distances`.
struct Gatherer<'a> {
    reached: Option<Vec<String>>,
    /// How many of those are of finished layers.
    kept: usize,
    walker: Option<Walker<'a>>,
    /// For each cell, or -1.
    distances: Vec<i64>,
    /// What the results will take as values.
    bytes: u64,
}

impl<'a> Gatherer<'a> {
    fn new(reached: bool, walker: Option<Walker<'a>>) -> Self {
        let cells = walker.map_or(0, |walker| walker.board.cell_count());
        Self {
            reached: reached.then(Vec::new),
            kept: 0,
            walker,
            distances: vec![-1; cells as usize],
            bytes: cells * (size_of::<i64>() + size_of::<Value>()) as u64,
        }
    }

    fn finish(self, extent: Exploration) -> Exploration {
        let grid = |Walker { board, .. }| {
            let distances = Vec::from_iter(self.distances.into_iter().map(Value::Int));
            Map::new(Set::board(board), distances).into()
        };
        Exploration {
            reached: self.reached.unwrap_or_default(),
            distances: self.walker.map(grid),
            ..extent
        }
    }
}

impl<'e> StateVisitor<'e> for Gatherer<'_> {
    fn visit<'i>(
        &mut self,
        state: &State,
        way: Distance,
        interpreter: &mut Interpreter<'i>,
    ) -> Result<(), Fault>
    where
        'e: 'i,
    {
        if let Some(Walker { variable, board }) = self.walker
            && let Some(place) = board.position(state[variable].cell())
            && self.distances[place as usize] < 0
        {
            self.distances[place as usize] = way.moves.into();
        }
        if let Some(reached) = &mut self.reached {
            let shown = interpreter.show(state)?;
            self.bytes += (shown.len() as u64 + 6) * (1 + size_of::<Value>() as u64);
            reached.push(shown);
        }
        Ok(())
    }

    fn end_layer(&mut self, is_whole: bool) {
        match &mut self.reached {
            Some(reached) if is_whole => self.kept = reached.len(),
            Some(reached) => reached.truncate(self.kept),
            None => {}
        }
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }
}
