//! Shows states to a visitor one by one, each with the best way to it.

use rustc_hash::FxHashSet;

use super::analyze::varied;
use super::replay::Stage;
use super::state_graph::StateGraph;
use super::{Algorithm, Exploration, Halt, Method, Run, RuntimeError};
use crate::lang::eval::{Fault, Interpreter};
use crate::lang::model::{Instance, State, Value};
use crate::search::graph::{Distance, GraphScope, distances_from_starts};
use crate::search::{self, Abandoned, Control, ExploreOptions, Space};

/// It may evaluate expressions that live for `'e`.
pub(super) trait StateVisitor<'e> {
    fn visit<'i>(
        &mut self,
        state: &State,
        way: Distance,
        interpreter: &mut Interpreter<'i>,
    ) -> Result<(), Fault>
    where
        'e: 'i;

    /// Keeps what came of the states since the last call, or forgets it.
    fn end_layer(&mut self, is_whole: bool);

    /// What it holds.
    fn bytes(&self) -> u64;
}

/// The value of `reached_states` or `optimal_states`.
#[derive(Default)]
struct StateList {
    /// How many of a state's variables the file declares.
    declared: usize,
    tuples: Vec<Value>,
    bytes: u64,
}

impl<'e> StateVisitor<'e> for StateList {
    fn visit<'i>(
        &mut self,
        state: &State,
        way: Distance,
        _: &mut Interpreter<'i>,
    ) -> Result<(), Fault>
    where
        'e: 'i,
    {
        let way = [way.moves.into(), way.cost as i64].map(Value::Int);
        let tuple = Value::tuple(state[..self.declared].iter().cloned().chain(way));
        self.bytes += (tuple.weight() + 1) * size_of::<Value>() as u64;
        self.tuples.push(tuple);
        Ok(())
    }

    /// A list that stops short is never used.
    fn end_layer(&mut self, _: bool) {}

    fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Run<'_> {
    pub(super) fn reached_states(&mut self) -> Result<Value, Halt> {
        let new = self.state_list();
        let list = self.telling_all_apart(|run| match run.instance.program.has_costs() {
            true => run.with_state_graph(GraphScope::Whole, |graph| graph.visit(new(), |_| true)),
            false => {
                let (list, extent) = run.visit_layers(ExploreOptions::default(), new)?;
                extent
                    .limit
                    .map_or(Ok(list), |limit| Err(Halt::Limit(limit)))
            }
        })?;
        Ok(Value::list(list.tuples))
    }

    /// Without a solution there are none.
    pub(super) fn optimal_states(&mut self) -> Result<Value, Halt> {
        Algorithm::Auto.for_solving(&self.instance.program)?;
        let new = self.state_list();
        Ok(Value::list(
            self.telling_all_apart(|run| run.visit_optimal(new))?.tuples,
        ))
    }

    fn state_list(&self) -> impl Fn() -> StateList + Copy + use<> {
        let declared = self.instance.program.declared_variables().len();
        move || StateList {
            declared,
            ..StateList::default()
        }
    }

    /// Sets `unordered` aside, for a visitor that could tell apart the states which it merges.
    pub(super) fn telling_all_apart<T>(&mut self, work: impl FnOnce(&mut Run) -> T) -> T {
        if self.instance.program.unordered.is_empty() {
            return work(self);
        }
        let instance = varied(self.instance, |program| program.unordered.clear());
        self.on_instance(&instance, |run| {
            run.unordered = None;
            work(run)
        })
    }

    /// The states of all the optimal solutions.
    pub(super) fn visit_optimal<'e, V: StateVisitor<'e>>(
        &mut self,
        new: impl Fn() -> V,
    ) -> Result<V, Halt> {
        let scope = match self.instance.program.objective {
            Some(_) => GraphScope::Whole,
            None => GraphScope::NearestGoals,
        };
        self.with_state_graph(scope, |graph| {
            graph.visit(new(), |node| graph.goal_distances.is_on_optimal_path(node))
        })
    }

    /// The states of the finished layers, in the order of a breadth-first queue. Each move counts as 1.
    pub(super) fn visit_layers<'e, V: StateVisitor<'e>>(
        &mut self,
        options: ExploreOptions,
        new: impl Fn() -> V,
    ) -> Result<(V, Exploration), RuntimeError> {
        self.within_bound(|run| {
            let searched = (run.finish_survey()).and_then(|()| {
                run.on_some_engine(Method::EXPLORING, |stage| {
                    visit_layers(new(), options, stage)
                })
            });
            searched.unwrap_or_else(|halt| Ok((new(), Exploration::stopped(halt.into_limit()?))))
        })
    }
}

impl StateGraph<'_> {
    /// The nearest first.
    fn visit<'e, V: StateVisitor<'e>>(
        &self,
        mut visitor: V,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Result<V, Halt> {
        let (stage, program) = (self.stage, &self.stage.instance.program);
        let ways =
            distances_from_starts(&self.graph, stage.control).map_err(|stop| stage.halt(stop))?;
        let mut nodes = Vec::from_iter(self.graph.nodes().filter(|&it| is_wanted(it)));
        nodes.sort_by_key(|&it| ways[it as usize]);
        let (mut interpreter, mut seen) = (stage.interpreter(), FxHashSet::default());
        for node in nodes {
            let state = self.state(node);
            // States that differ only in the moves that are left count once.
            let declared = || state[..program.declared_variables().len()].to_vec();
            if program.move_bound.is_none() || seen.insert(declared()) {
                let visited = visitor.visit(&state, ways[node as usize], &mut interpreter);
                visited.map_err(|fault| self.blame(&fault, node))?;
                stage.afford(2 * visitor.bytes())?;
            }
        }
        visitor.end_layer(true);
        Ok(visitor)
    }
}

/// The search and the visitor get half of the memory each.
fn visit_layers<'e, V: StateVisitor<'e>>(
    mut visitor: V,
    options: ExploreOptions,
    stage: &Stage,
) -> (Result<(V, Exploration), RuntimeError>, search::Stats) {
    let control = Control {
        max_memory: stage.control.max_memory.map(|bytes| bytes / 2),
        ..stage.control.clone()
    };
    let (mut interpreter, mut halt) = (stage.interpreter(), None);
    let (mut finished, mut visited) = (0, 0);
    let mut see = |depth: u64, words: &[u64]| {
        if depth > finished {
            visitor.end_layer(true);
            (finished, visited) = (depth, 0);
        }
        let (state, way) = (
            stage.engine.decode(words),
            Distance::of_moves(depth as usize),
        );
        match visitor.visit(&state, way, &mut interpreter) {
            Ok(()) => visited += 1,
            Err(fault) if fault.is_interruption() => return Err(stage.interruption()),
            Err(fault) => return Err(blame(&fault, &state, depth, stage.instance)),
        }
        stage.afford(2 * visitor.bytes())
    };
    let mut found = search::explore_with(stage.engine, options, &control, &mut |depth, states| {
        let seen = (states.chunks(stage.engine.width())).try_for_each(|words| see(depth, words));
        halt = seen.err();
        halt.as_ref().map_or(Ok(()), |_| Err(Abandoned))
    });
    // A limit may strike while a finished layer is being looked at.
    let is_whole = found.layers.get(finished as usize) == Some(&visited);
    visitor.end_layer(is_whole);
    found
        .layers
        .truncate(finished as usize + usize::from(is_whole));
    let halt = (found.ending.err()).map(|it| halt.unwrap_or_else(|| stage.halt(it)));
    let exploration = (halt.map(Halt::into_limit).transpose()).map(|limit| Exploration {
        layers: found.layers,
        goals: found.goals,
        limit,
        ..Exploration::default()
    });
    (exploration.map(|it| (visitor, it)), found.stats)
}

/// Exploring keeps no paths, so the state is given without one.
fn blame(fault: &Fault, state: &State, depth: u64, instance: &Instance) -> Halt {
    let printer = instance.printer();
    let values = std::iter::zip(&instance.program.variables, state).map(|(variable, value)| {
        format!(
            "{} = {}",
            variable.name,
            printer.quoted(value, &variable.ty)
        )
    });
    let values = Vec::from_iter(values).join(", ");
    let note = format!("in this state, at distance {depth}: {values}");
    fault.to_diagnostic(printer).with_note(note).into()
}
