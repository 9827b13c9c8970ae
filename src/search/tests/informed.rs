//! A*, IDA*, bidirectional and depth-first search against the plain search.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use fastrand::Rng;

use super::Coverage;
use super::graph::{Graph, Move, State};
use crate::search::heuristic::{DEAD, GREATEST_BOUND, HeuristicFn, Pruned};
use crate::search::ida_star::General;
use crate::search::*;

const GRAPHS: u64 = 1000;
const MOST_LISTED: usize = 20;

/// By vertex, whatever the guise.
struct Bounds<'a>(&'a Graph, Vec<u64>);

impl HeuristicFn for Bounds<'_> {
    fn bound(&self, state: &[u64]) -> u64 {
        self.1[self.0.decode_all(state)[0].vertex]
    }
}

struct Reversed<'a> {
    graph: &'a Graph,
    goals: Vec<u64>,
    origins: BTreeMap<State, Vec<State>>,
}

impl<'a> Reversed<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut origins: BTreeMap<State, Vec<State>> = BTreeMap::new();
        for from in graph.states() {
            for (to, _) in edges(graph, from) {
                origins.entry(to).or_default().push(from);
            }
        }
        let goals = Vec::from_iter(graph.states().filter(|&it| is_goal(graph, it)));
        let goals = graph.encode_all(&goals);
        Self {
            graph,
            goals,
            origins,
        }
    }
}

impl Space for Reversed<'_> {
    fn width(&self) -> usize {
        self.graph.width()
    }

    fn starts(&self) -> &[u64] {
        &self.goals
    }

    fn has_keys(&self) -> bool {
        self.graph.has_keys()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &Reversed<'_> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        for state in self.graph.decode_all(states) {
            out.states.extend(
                self.graph
                    .encode_all(self.origins.get(&state).map_or(&[], |it| it)),
            );
            out.ends.push((out.states.len() / self.width()) as u32);
        }
        Ok(())
    }

    fn judge(&mut self, _: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        Ok(())
    }

    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        self.graph.worker().keys(states, out);
    }
}

fn is_goal(graph: &Graph, state: State) -> bool {
    matches!(graph.verdicts[state.vertex], Some(Verdict::Goal { .. }))
}

fn edges(graph: &Graph, from: State) -> impl Iterator<Item = (State, u64)> {
    graph.moves(from).into_iter().filter_map(|step| match step {
        Move::To { state, cost } => Some((state, cost)),
        Move::Fails => None,
    })
}

/// By vertex, by relaxing every move until nothing changes.
fn costs_to_go(graph: &Graph) -> Vec<u64> {
    let mut costs = vec![DEAD; graph.verdicts.len()];
    loop {
        let before = costs.clone();
        for from in graph.states() {
            let live = edges(graph, from).filter(|(to, _)| costs[to.vertex] != DEAD);
            let through = live.map(|(to, cost)| (costs[to.vertex] + cost).min(GREATEST_BOUND));
            costs[from.vertex] = through
                .chain(is_goal(graph, from).then_some(0))
                .min()
                .unwrap_or(DEAD);
        }
        if costs == before {
            return costs;
        }
    }
}

fn is_faultless(graph: &Graph) -> bool {
    let moves_fail = |from| graph.moves(from).iter().any(|it| matches!(it, Move::Fails));
    !graph.verdicts.contains(&Some(Verdict::Failed)) && !graph.states().any(moves_fail)
}

#[derive(Debug, PartialEq)]
enum Summary {
    /// The path, its cost, how many are as good, and the first of those.
    Solved(Path, u64, String, Vec<Path>),
    Unsolvable,
    Stopped(Stop),
    Failed,
}

fn summary(solving: SearchResult, least_cost: u64) -> Summary {
    match solving.ending {
        Ok(Some(mut solution)) => {
            let (count, mut paths) = (solution.count().unwrap().to_string(), Vec::new());
            let keep = |path: &Path| {
                paths.push(path.clone());
                if paths.len() < MOST_LISTED {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            solution.list(keep).unwrap();
            Summary::Solved(solution.path, solution.cost, count, paths)
        }
        Ok(None) => Summary::Unsolvable,
        Err(Unfinished::Stopped(stop)) => {
            assert!(solving.proven.lower_bound <= least_cost || stop == Stop::CostOverflow);
            Summary::Stopped(stop)
        }
        Err(Unfinished::Failed(_)) => Summary::Failed,
    }
}

fn control(rng: &mut Rng) -> Control {
    Control {
        threads: rng.usize(1..=3),
        dense: rng.bool(),
        tuning: if rng.bool() {
            Tuning::EAGER
        } else {
            Tuning::default()
        },
        ..Control::default()
    }
}

#[test]
fn informed_searches_give_the_plain_answer() {
    let mut coverage = Coverage::default();
    for seed in 0..GRAPHS {
        let rng = &mut Rng::with_seed(seed);
        let graph = &Graph::random(rng, false);
        let truth = costs_to_go(graph);
        let least_cost = graph
            .starts
            .iter()
            .map(|it| truth[it.vertex])
            .min()
            .unwrap_or(DEAD);
        // Anything up to the truth is admissible, and nearly always inconsistent.
        let style = rng.u8(..3);
        let mut weaken = |&cost: &u64| match (style, cost) {
            (0, _) => cost,
            (1, DEAD) => rng.u64(..9),
            _ => rng.u64(..=cost.min(1 << 20)),
        };
        let heuristic = &Bounds(graph, truth.iter().map(&mut weaken).collect());
        let (plain, control) = (&Control::default(), &mut control(rng));
        let expected = summary(solve(graph, SolveOptions::default(), plain), least_cost);
        if !is_faultless(graph) || expected == Summary::Stopped(Stop::CostOverflow) {
            continue;
        }
        control.max_moves = (rng.u8(..4) == 0).then(|| rng.u64(..6));
        let (control, reversed) = (&*control, Reversed::new(graph));
        let (tree, pruned) = (
            General {
                space: graph,
                heuristic,
                control,
            },
            Pruned {
                space: graph,
                heuristic,
            },
        );
        let mut found = vec![
            a_star(graph, heuristic, control),
            deepen(graph, &tree, heuristic, 0, control),
            solve(&pruned, SolveOptions::default(), control),
        ];
        if !graph.has_costs() {
            let backward = Backward {
                space: &reversed,
                slowness: rng.u64(..3),
            };
            found.push(meet(graph, backward, control));
        }
        let is_dear = graph
            .states()
            .flat_map(|it| edges(graph, it))
            .any(|it| it.1 >= 1 << 62);
        let fits = match &expected {
            Summary::Solved(path, ..) => {
                !graph.has_costs() && control.allows_moves(path.moves() as u64)
            }
            _ => false,
        };
        for (algorithm, solving) in found.into_iter().enumerate() {
            coverage.note(
                "IDA* on threads",
                algorithm == 1 && solving.stats.threads > 1,
            );
            let found = summary(solving, least_cost);
            let may_stop =
                control.max_moves.is_some() && !fits && found == Summary::Stopped(Stop::Moves);
            // An estimate of a dead state can take a sum that only just fits past the limit.
            let may_stop = may_stop
                || expected == Summary::Unsolvable
                    && found == Summary::Stopped(Stop::CostOverflow)
                    && is_dear;
            assert!(
                may_stop || found == expected,
                "seed {seed}, algorithm {algorithm}: {found:?}, not {expected:?}"
            );
        }
        coverage.note("unsolvable", expected == Summary::Unsolvable);
        coverage.note(
            "several",
            matches!(&expected, Summary::Solved(.., all) if all.len() > 1),
        );
        coverage.note("costs", graph.has_costs());
        coverage.note("keys", graph.has_keys());
    }
    coverage.confirm();
}

/// The first path in move order that repeats no vertex.
fn first_simple_path(graph: &Graph, from: State, met: &mut BTreeSet<usize>) -> Option<Vec<u32>> {
    met.insert(from.vertex).then_some(())?;
    if is_goal(graph, from) {
        return Some(Vec::new());
    }
    (0..).zip(edges(graph, from)).find_map(|(choice, (to, _))| {
        Some([vec![choice], first_simple_path(graph, to, met)?].concat())
    })
}

#[test]
fn depth_first_search_gives_the_first_simple_path() {
    let mut coverage = Coverage::default();
    for seed in 0..GRAPHS {
        let rng = &mut Rng::with_seed(seed);
        let (graph, control, met) = (
            &Graph::random(rng, false),
            control(rng),
            &mut BTreeSet::new(),
        );
        let mut starts = graph.starts.iter().enumerate();
        let expected =
            starts.find_map(|(start, &state)| Some((start, first_simple_path(graph, state, met)?)));
        match dive(graph, &control).ending {
            Ok(Some(OptimalPaths { path, .. })) => {
                assert_eq!(Some((path.start, path.choices)), expected, "seed {seed}")
            }
            Ok(None) => assert_eq!(None, expected, "seed {seed}"),
            Err(Unfinished::Failed(_)) => assert!(!is_faultless(graph), "seed {seed}"),
            Err(Unfinished::Stopped(stop)) => assert_eq!(stop, Stop::CostOverflow, "seed {seed}"),
        }
        coverage.note("solved", expected.is_some());
    }
    coverage.confirm();
}

#[test]
fn a_heuristic_that_overestimates_still_gives_a_real_solution() {
    let mut coverage = Coverage::default();
    for seed in 0..GRAPHS {
        let rng = &mut Rng::with_seed(seed);
        let (graph, control) = (&Graph::random(rng, false), &control(rng));
        let heuristic = &Bounds(
            graph,
            graph.verdicts.iter().map(|_| rng.u64(..12)).collect(),
        );
        let truth = costs_to_go(graph);
        let is_solvable = graph.starts.iter().any(|it| truth[it.vertex] != DEAD);
        let tree = General {
            space: graph,
            heuristic,
            control,
        };
        for solving in [
            a_star(graph, heuristic, control),
            deepen(graph, &tree, heuristic, 0, control),
        ] {
            coverage.note(
                "failed",
                matches!(solving.ending, Err(Unfinished::Failed(_))),
            );
            match solving.ending {
                Ok(Some(OptimalPaths { path, cost, .. })) => {
                    let states = graph.decode_all(&path.states);
                    let taken = states
                        .iter()
                        .zip(&path.choices)
                        .map(|(&from, &choice)| edges(graph, from).nth(choice as usize).unwrap());
                    let (ends, costs): (Vec<State>, Vec<u64>) = taken.unzip();
                    assert_eq!(
                        (&ends[..], costs.iter().sum()),
                        (&states[1..], cost),
                        "seed {seed}"
                    );
                    assert!(is_goal(graph, states[path.moves()]), "seed {seed}");
                }
                Ok(None) => assert!(!is_solvable, "seed {seed}"),
                Err(Unfinished::Failed(_)) => assert!(!is_faultless(graph), "seed {seed}"),
                Err(Unfinished::Stopped(stop)) => {
                    assert_eq!(stop, Stop::CostOverflow, "seed {seed}")
                }
            }
        }
    }
    coverage.confirm();
}
