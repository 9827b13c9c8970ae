//! The moves that every solution needs, and those that no optimal one uses.
//!
//! A graph does not know which move made an edge. Only the interpreter does, so it is asked about
//! as few states as will do, within a budget of work.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::eval::Interpreter;
use crate::lang::model::{FunctionBody, Move, Statement, StatementKind};
use crate::solve::state_graph::StateGraph;
use crate::solve::{Halt, RuntimeError};

/// For each of the two questions, in `Interpreter::work`: some seconds. A time limit replaces it.
const BUDGET: u64 = 10_000_000;
const EDGES_PER_ROUND: u64 = 16;
/// About what is kept for each edge whose move is known.
const BYTES_PER_EDGE: u64 = 64;

#[derive(Debug)]
pub struct Usage {
    /// No solution, however long, does without these.
    pub needed: MoveUsage,
    /// A label is here only if it is legal in some reachable state.
    pub unused: MoveUsage,
}

#[derive(Debug, Default)]
pub struct MoveUsage {
    /// Whole declarations, as places in `Program::moves`.
    pub declared: Vec<usize>,
    /// Each with the place of a declaration that gives it.
    pub labels: Vec<(usize, String)>,
    /// If not, the work ran out: these are right, and there may be more.
    pub is_complete: bool,
}

/// The two ways to name the move of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum MoveNaming {
    Declared(usize),
    /// A place in `Namer::labels`.
    Label(usize),
}

/// Why a question was left open.
enum Open {
    OutOfWork,
    Halted(Halt),
}

struct Namer<'a> {
    state_graph: &'a StateGraph<'a>,
    interpreter: Interpreter<'a>,
    /// For each declaration, whether its labels are the default ones.
    is_plain: Vec<bool>,
    labels: Vec<(usize, String)>,
    places: FxHashMap<String, usize>,
    /// For the nodes that were asked about, the names of each successor's move.
    names: FxHashMap<u32, Vec<[MoveNaming; 2]>>,
    edges_named: u64,
    edges_walked: u64,
    /// The work at which the question in hand is given up.
    limit: u64,
}

impl Usage {
    /// There must be a solution.
    pub(super) fn new(state_graph: &StateGraph) -> Result<Self, RuntimeError> {
        let moves = &state_graph.stage.instance.program.moves;
        let mut namer = Namer {
            state_graph,
            interpreter: state_graph.stage.interpreter(),
            is_plain: moves.iter().map(|it| !has_label(&it.body)).collect(),
            labels: Vec::new(),
            places: FxHashMap::default(),
            names: FxHashMap::default(),
            edges_named: 0,
            edges_walked: 0,
            limit: 0,
        };
        Ok(Self {
            unused: namer.answer(Namer::find_unused)?,
            needed: namer.answer(Namer::find_needed)?,
        })
    }
}

impl Namer<'_> {
    fn answer(
        &mut self,
        find: fn(&mut Self, &mut Vec<MoveNaming>) -> Result<(), Open>,
    ) -> Result<MoveUsage, RuntimeError> {
        self.limit = match self.state_graph.stage.control.deadline {
            Some(_) => u64::MAX,
            None => self.work() + BUDGET,
        };
        let (mut found, mut moves) = (Vec::new(), MoveUsage::default());
        match find(self, &mut found) {
            Ok(()) => moves.is_complete = true,
            Err(Open::OutOfWork) => {}
            Err(Open::Halted(halt)) => drop(halt.into_limit()?),
        }
        for name in found {
            match name {
                MoveNaming::Declared(index) => moves.declared.push(index),
                MoveNaming::Label(place) => moves.labels.push(self.labels[place].clone()),
            }
        }
        moves.labels.sort();
        Ok(moves)
    }

    fn find_unused(&mut self, unused: &mut Vec<MoveNaming>) -> Result<(), Open> {
        let StateGraph {
            graph,
            goal_distances,
            ..
        } = self.state_graph;
        let mut seen = FxHashSet::default();
        for node in graph
            .nodes()
            .filter(|&it| goal_distances.is_on_optimal_path(it))
        {
            let names = self.names_at(node)?;
            let best = graph
                .edges(node)
                .filter(|edge| goal_distances.is_best(node, edge));
            seen.extend(best.flat_map(|edge| names[edge.choice as usize]));
        }
        let declared = (0..self.is_plain.len()).map(MoveNaming::Declared);
        unused.extend(declared.filter(|&name| seen.insert(name)));
        let all_labels = self.count_labels();
        for node in graph.nodes() {
            if all_labels == Some(seen.len() - self.is_plain.len()) {
                break;
            }
            let labels = self.names_at(node)?.iter().map(|&[_, label]| label);
            unused.extend(labels.filter(|&name| seen.insert(name)));
        }
        Ok(())
    }

    /// How many labels there can be, where that does not depend on the state.
    fn count_labels(&mut self) -> Option<usize> {
        let instance = self.state_graph.stage.instance;
        let is_fixed = |it: &Move| {
            it.parameters
                .iter()
                .all(|(_, source)| !source.reads_state())
        };
        if !instance.program.moves.iter().all(is_fixed) || self.is_plain.contains(&false) {
            return None;
        }
        let (namer, mut labels) = (Interpreter::new(instance), FxHashSet::default());
        let _ = self.interpreter.attempts(&self.state_graph.state(0), |it| {
            labels.insert(namer.default_label(it.move_index, &it.arguments));
            ControlFlow::<()>::Continue(())
        });
        Some(labels.len())
    }

    /// Whatever one solution lacks is not needed, so each one found clears many suspects.
    fn find_needed(&mut self, needed: &mut Vec<MoveNaming>) -> Result<(), Open> {
        let mut suspects = self.solution_without(None)?.unwrap_or_default();
        while let Some(name) = suspects.pop_first() {
            match self.solution_without(Some(name))? {
                Some(used) => suspects.retain(|it| used.contains(it)),
                None => needed.push(name),
            }
        }
        Ok(())
    }

    /// The moves of some solution that avoids one. The search heads for the goal, so it is
    /// long only where there is none.
    fn solution_without(
        &mut self,
        avoided: Option<MoveNaming>,
    ) -> Result<Option<BTreeSet<MoveNaming>>, Open> {
        let StateGraph {
            graph,
            goal_distances,
            ..
        } = self.state_graph;
        let entry = |node| Some(Reverse((goal_distances.remaining(node)?, node)));
        let mut waiting: BinaryHeap<_> = graph.starts.iter().copied().filter_map(entry).collect();
        let mut ways_in: FxHashMap<u32, Option<(u32, [MoveNaming; 2])>> =
            graph.starts.iter().map(|&start| (start, None)).collect();
        while let Some(Reverse((_, node))) = waiting.pop() {
            if goal_distances.is_goal(node) {
                let way = std::iter::successors(ways_in[&node], |(from, _)| ways_in[from]);
                return Ok(Some(way.flat_map(|(_, names)| names).collect()));
            }
            let names = self.names_at(node)?;
            for edge in graph.edges(node) {
                let names = names[edge.choice as usize];
                if avoided.is_none_or(|it| !names.contains(&it)) {
                    ways_in.entry(edge.target).or_insert_with(|| {
                        waiting.extend(entry(edge.target));
                        Some((node, names))
                    });
                }
            }
        }
        Ok(None)
    }

    fn names_at(&mut self, node: u32) -> Result<&[[MoveNaming; 2]], Open> {
        let stage = self.state_graph.stage;
        if self.work() > self.limit {
            return Err(Open::OutOfWork);
        }
        if (stage.interrupt)() {
            return Err(Open::Halted(stage.interruption()));
        }
        if !self.names.contains_key(&node) {
            let names = self.work_out_names(node).map_err(Open::Halted)?;
            self.names.insert(node, names);
        }
        let names = &self.names[&node];
        self.edges_walked += 1 + names.len() as u64;
        Ok(names)
    }

    fn work_out_names(&mut self, node: u32) -> Result<Vec<[MoveNaming; 2]>, Halt> {
        let (state, mut names) = (self.state_graph.state(node), Vec::new());
        for action in self.state_graph.moves(&state, &mut self.interpreter)? {
            let index = action.move_index;
            let label = match self.is_plain[index] {
                true => self.interpreter.default_label(index, &action.arguments),
                false => self
                    .state_graph
                    .label(&state, &action, &mut self.interpreter)?,
            };
            let place = *self.places.entry(label).or_insert_with_key(|label| {
                self.labels.push((index, label.clone()));
                self.labels.len() - 1
            });
            names.push([MoveNaming::Declared(index), MoveNaming::Label(place)]);
        }
        self.edges_named += 1 + names.len() as u64;
        // The graph has its share of the memory already.
        (self.state_graph.stage).afford(4 * self.edges_named * BYTES_PER_EDGE)?;
        Ok(names)
    }

    fn work(&self) -> u64 {
        self.interpreter.work() + self.edges_named + self.edges_walked / EDGES_PER_ROUND
    }
}

fn has_label(block: &[Statement]) -> bool {
    let mut found = false;
    Statement::walk(block, &mut |statement| {
        found = found
            || match &statement.kind {
                StatementKind::Label(_) => true,
                StatementKind::Run(action, _) => {
                    matches!(&action.body, FunctionBody::Block(body) if has_label(body))
                }
                _ => false,
            };
    });
    found
}
