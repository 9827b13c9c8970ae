//! The distinct values that an expression takes over many states.

use std::collections::BTreeMap;

use super::analyze::varied;
use super::explore::unshowable;
use super::replay::Stage;
use super::{Exploration, Halt, Method, Run, RuntimeError};
use crate::lang::model::{Expr, Instance, Value};
use crate::search::graph::GraphScope;
use crate::search::{self, Abandoned, Control, ExploreOptions, Space};

/// About what an entry of a tally takes besides its value.
const BYTES_PER_ENTRY: u64 = 64;

/// For each value, how many states give it.
#[derive(Debug, Default)]
pub struct Tally {
    pub counts: BTreeMap<Value, u64>,
    /// The states in which there is no value.
    pub undefined: u64,
    bytes: u64,
}

impl Tally {
    /// The instance to search. An expression may tell apart states that `unordered` counts as one,
    /// so a promise about what it reads is set aside.
    pub fn instance_for(expr: &Expr, instance: &Instance) -> Instance {
        let read = expr.variables_read();
        let promises = &instance.program.unordered;
        match promises.iter().any(|it| read.contains(&it.variable)) {
            true => varied(instance, |program| program.unordered.clear()),
            false => instance.clone(),
        }
    }

    pub fn states(&self) -> u64 {
        self.counts.values().sum::<u64>() + self.undefined
    }

    fn add(&mut self, value: Value, states: u64) {
        if !value.is_defined() {
            self.undefined += states;
            return;
        }
        let bytes = BYTES_PER_ENTRY + value.weight() * size_of::<Value>() as u64;
        let count = self.counts.entry(value).or_default();
        self.bytes += if *count == 0 { bytes } else { 0 };
        *count += states;
    }

    fn absorb(&mut self, other: Self) {
        self.undefined += other.undefined;
        for (value, states) in other.counts {
            self.add(value, states);
        }
    }
}

impl Run<'_> {
    /// Over the states of all the optimal solutions. Without a solution there are none.
    pub fn tally_solutions(&mut self, expr: &Expr) -> Result<Tally, Halt> {
        let reach = match self.instance.program.objective {
            Some(_) => GraphScope::Whole,
            None => GraphScope::NearestGoals,
        };
        self.with_state_graph(reach, |state_graph| {
            let (mut tally, mut interpreter) = (Tally::default(), state_graph.stage.interpreter());
            for node in (state_graph.graph.nodes())
                .filter(|&it| state_graph.goal_distances.is_on_optimal_path(it))
            {
                let value = interpreter.evaluate(expr, &state_graph.state(node));
                tally.add(value.map_err(|fault| state_graph.blame(&fault, node))?, 1);
                state_graph.stage.afford(2 * tally.bytes)?;
            }
            Ok(tally)
        })
    }

    /// Over the states of the finished layers.
    pub fn tally_space(&mut self, expr: &Expr) -> Result<(Tally, Exploration), RuntimeError> {
        let searched = (self.finish_survey()).and_then(|()| {
            self.on_some_engine(Method::EXPLORING, |stage| tally_layers(expr, stage))
        });
        searched
            .unwrap_or_else(|halt| Ok((Tally::default(), Exploration::stopped(halt.into_limit()?))))
    }
}

/// The search and the tally get half of the memory each.
fn tally_layers(
    expr: &Expr,
    stage: &Stage,
) -> (Result<(Tally, Exploration), RuntimeError>, search::Stats) {
    let control = Control {
        max_memory: stage.control.max_memory.map(|bytes| bytes / 2),
        ..stage.control.clone()
    };
    let (mut whole, mut layer, mut finished) = (Tally::default(), Tally::default(), 0);
    let (mut interpreter, mut halt) = (stage.interpreter(), None);
    let mut see = |depth: u64, words: &[u64]| {
        if depth > finished {
            whole.absorb(std::mem::take(&mut layer));
            finished = depth;
        }
        let state = stage.engine.decode(words);
        match interpreter.evaluate(expr, &state) {
            Ok(value) => layer.add(value, 1),
            Err(fault) if fault.is_interruption() => return Err(stage.interruption()),
            Err(fault) => return Err(unshowable(&fault, &state, depth, stage.instance)),
        }
        stage.afford(2 * (whole.bytes + layer.bytes))
    };
    let options = ExploreOptions::default();
    let mut found = search::explore_with(stage.engine, options, &control, &mut |depth, states| {
        let seen = (states.chunks(stage.engine.width())).try_for_each(|words| see(depth, words));
        halt = seen.err();
        halt.as_ref().map_or(Ok(()), |_| Err(Abandoned))
    });
    // A limit may strike while a finished layer is being looked at.
    if found.layers.get(finished as usize) == Some(&layer.states()) {
        whole.absorb(layer);
        finished += 1;
    }
    found.layers.truncate(finished as usize);
    let halt = (found.ending.err()).map(|it| halt.unwrap_or_else(|| stage.halt(it)));
    let exploration = (halt.map(Halt::into_limit).transpose()).map(|limit| Exploration {
        layers: found.layers,
        limit,
        ..Exploration::default()
    });
    (exploration.map(|it| (whole, it)), found.stats)
}
