//! Visits the whole reachable space.

use super::replay::Stage;
use super::{Halt, Limit, Method, Run, RuntimeError, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Interpreter;
use crate::lang::model::{Board, Instance, MAX_ELEMENTS, Map, Set, State, Type, Value};
use crate::search::{self, Abandoned, Control, ExploreOptions, Space};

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
        match self.survey_unordered() {
            Ok(None) => {}
            Ok(Some(mut unfinished)) => {
                if gather.reached || gather.distances {
                    unfinished.layers.clear();
                }
                return Ok(unfinished);
            }
            Err(halt) => return halt.into_limit().map(Exploration::stopped),
        }
        if let Some(large) = self.large.clone() {
            return self.explore_large(&large, gather);
        }
        let walker = gather
            .distances
            .then(|| Walker::of(self.instance))
            .transpose()?;
        let options = ExploreOptions {
            count_goals: gather.goals,
        };
        let searched = self.on_some_engine(Method::EXPLORING, |stage| {
            let mut gatherer = Gatherer::new(stage, gather.reached, walker);
            let found = match gather.reached || gather.distances {
                true => gatherer.explore(options),
                false => stage.engine.count_layers(options, stage.control),
            };
            let stats = found.stats;
            (gatherer.finish(found), stats)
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
    stage: &'a Stage<'a>,
    interpreter: Interpreter<'a>,
    reached: Option<Vec<String>>,
    walker: Option<Walker<'a>>,
    /// For each cell, or -1.
    distances: Vec<i64>,
    /// What the results will take as values.
    bytes: u64,
    halt: Option<Halt>,
}

impl<'a> Gatherer<'a> {
    fn new(stage: &'a Stage<'a>, reached: bool, walker: Option<Walker<'a>>) -> Self {
        let cells = walker.map_or(0, |walker| walker.board.cell_count());
        Self {
            stage,
            interpreter: stage.interpreter(),
            reached: reached.then(Vec::new),
            walker,
            distances: vec![-1; cells as usize],
            bytes: cells * (size_of::<i64>() + size_of::<Value>()) as u64,
            halt: None,
        }
    }

    /// The search and the results get half of the memory each.
    fn explore(&mut self, options: ExploreOptions) -> search::LayerCounts {
        let Stage {
            engine, control, ..
        } = *self.stage;
        let control = Control {
            max_memory: control.max_memory.map(|bytes| bytes / 2),
            ..control.clone()
        };
        search::explore_with(engine, options, &control, &mut |depth, states| {
            let seen = (states.chunks(engine.width()))
                .try_for_each(|words| self.see(depth, &engine.decode(words)));
            self.halt = seen.err();
            self.halt.as_ref().map_or(Ok(()), |_| Err(Abandoned))
        })
    }

    fn see(&mut self, depth: u64, state: &State) -> Result<(), Halt> {
        if let Some(Walker { variable, board }) = self.walker
            && let Some(place) = board.position(state[variable].cell())
            && self.distances[place as usize] < 0
        {
            self.distances[place as usize] = depth as i64;
        }
        if let Some(reached) = &mut self.reached {
            let shown = match self.interpreter.show(state) {
                Ok(shown) => shown,
                Err(fault) if fault.is_interruption() => return Err(self.stage.interruption()),
                Err(fault) => return Err(unshowable(&fault, state, depth, self.stage.instance)),
            };
            self.bytes += (shown.len() as u64 + 6) * (1 + size_of::<Value>() as u64);
            reached.push(shown);
        }
        self.stage.afford(2 * self.bytes)
    }

    fn finish(mut self, mut found: search::LayerCounts) -> Result<Exploration, RuntimeError> {
        let halt = (found.ending.err()).map(|it| self.halt.unwrap_or_else(|| self.stage.halt(it)));
        if let Some(reached) = &mut self.reached {
            keep_whole_layers(reached, &mut found.layers);
        }
        let grid = |Walker { board, .. }| {
            let distances = Vec::from_iter(self.distances.into_iter().map(Value::Int));
            Map::new(Set::board(board), distances).into()
        };
        Ok(Exploration {
            layers: found.layers,
            goals: found.goals,
            reached: self.reached.unwrap_or_default(),
            distances: self.walker.map(grid),
            limit: halt.map(Halt::into_limit).transpose()?,
        })
    }
}

/// A limit may strike while a finished layer is being shown.
fn keep_whole_layers(reached: &mut Vec<String>, layers: &mut Vec<u64>) {
    let mut states: u64 = layers.iter().sum();
    while states > reached.len() as u64 {
        states -= layers.pop().expect("the layers add up to `states`");
    }
    reached.truncate(states as usize);
}

/// Exploring keeps no paths, so the state is given without one.
pub(super) fn unshowable(
    fault: &crate::lang::eval::Fault,
    state: &State,
    depth: u64,
    instance: &Instance,
) -> Halt {
    let printer = instance.printer();
    let values: Vec<String> = std::iter::zip(&instance.program.variables, state)
        .map(|(variable, value)| {
            format!(
                "{} = {}",
                variable.name,
                printer.quoted(value, &variable.ty)
            )
        })
        .collect();
    let note = format!("in this state, at distance {depth}: {}", values.join(", "));
    fault.to_diagnostic(printer).with_note(note).into()
}
