//! The grades of many starts from one graph, by a search back from its goals.

use rustc_hash::FxHashMap;

use super::criteria::{Criteria, Grade};
use super::examiner::{CandidateFailure, Examiner};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Instance, ResultName};
use crate::search::graph::{self, Distance, GraphScope};
use crate::search::memory::List;
use crate::search::{Space, Unfinished, Worker};
use crate::solve::engine::Engine;
use crate::solve::state_graph::StateGraph;
use crate::solve::{Halt, Method, Results};

/// With more starts than this, a try on the interpreter would be wasted.
const MANY_STARTS: usize = 256;

/// An engine, from other starts than its instance's.
struct Restarted<'a> {
    engine: &'a Engine<'a>,
    starts: &'a [u64],
}

pub struct Grader<'a> {
    pub state_graph: &'a StateGraph<'a>,
    criteria: &'a Criteria<'a>,
    /// If the criteria ask for them.
    solutions: Option<List<i64>>,
    known: FxHashMap<(Option<Distance>, i64), Grade>,
}

impl Examiner<'_> {
    /// `starts` are packed as the instance's own would be, for which none stands. It gives nothing
    /// where the graph is too large or has an error, since a search from one start may meet neither.
    pub fn with_grader<T>(
        &mut self,
        instance: &Instance,
        starts: Option<&[u64]>,
        budget: u64,
        mut read: impl FnMut(&mut Grader) -> T,
    ) -> Result<Option<T>, Halt> {
        let criteria = &self.generator.criteria;
        let found = self.search(instance, Some(budget), |run| {
            run.outgrew_interpreter = starts.is_some_and(|it| it.len() > MANY_STARTS);
            run.on_some_engine(Method::CHARTING, |stage| {
                let (engine, starts) = (stage.engine, starts.unwrap_or(stage.engine.starts()));
                let (graph, stats) = graph::chart(
                    &Restarted { engine, starts },
                    GraphScope::Whole,
                    stage.control,
                );
                if matches!(graph, Err(Unfinished::Failed(_))) {
                    return (Ok(None), stats);
                }
                let found = StateGraph::new(stage, graph)
                    .and_then(|it| Ok(Some(read(&mut Grader::new(&it, criteria)?))));
                (found, stats)
            })?
        });
        match found {
            Err(CandidateFailure::Halted(halt)) => Err(halt),
            found => Ok(found.ok().flatten()),
        }
    }
}

impl<'a> Grader<'a> {
    fn new(state_graph: &'a StateGraph<'a>, criteria: &'a Criteria<'a>) -> Result<Self, Halt> {
        let count = || {
            state_graph
                .goal_distances
                .solution_counts(&state_graph.graph)
        };
        let solutions = criteria
            .question
            .mentions(ResultName::Solutions)
            .then(count);
        Ok(Self {
            state_graph,
            criteria,
            solutions: solutions
                .transpose()
                .map_err(|it| state_graph.stage.halt(it))?,
            known: FxHashMap::default(),
        })
    }

    /// Of a level that starts in this node, unless it has too many solutions to count here. Without
    /// its instance, the criteria read the constants of the one that was searched.
    pub fn grade(
        &mut self,
        node: u32,
        instance: Option<&Instance>,
    ) -> Option<Result<Grade, Diagnostic>> {
        let remaining = self.state_graph.goal_distances.remaining(node);
        let solutions = self.solutions.as_ref().map_or(0, |it| it[node as usize]);
        if solutions == i64::MAX {
            return None;
        }
        if let (Some(&grade), None) = (self.known.get(&(remaining, solutions)), instance) {
            return Some(Ok(grade));
        }
        let results = Results::of_distance(remaining, solutions);
        let grade = (self.criteria).grade(
            &results,
            instance.unwrap_or(self.state_graph.stage.instance),
        );
        if let (Ok(grade), None) = (&grade, instance) {
            self.known.insert((remaining, solutions), *grade);
        }
        Some(grade)
    }
}

impl Space for Restarted<'_> {
    fn width(&self) -> usize {
        self.engine.width()
    }

    fn starts(&self) -> &[u64] {
        self.starts
    }

    fn has_costs(&self) -> bool {
        self.engine.has_costs()
    }

    fn has_keys(&self) -> bool {
        self.engine.has_keys()
    }

    fn rank_count(&self) -> Option<u64> {
        self.engine.rank_count()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        self.engine.worker()
    }
}
