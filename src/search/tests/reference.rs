//! The searches written as plainly as possible, carrying whole paths around.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::graph::{Graph, Move, State};
use crate::search::{Aim, FaultKind, Path, SearchFault, Verdict};

/// Ordered as solutions are: by cost, by moves, and then in move order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub cost: u128,
    pub moves: u64,
    start: usize,
    choices: Vec<u32>,
    states: Vec<State>,
}

impl Route {
    pub fn end(&self) -> State {
        self.states[self.states.len() - 1]
    }

    pub fn path(&self, graph: &Graph) -> Path {
        Path {
            start: self.start,
            choices: self.choices.clone(),
            states: graph.encode_all(&self.states),
        }
    }

    fn length(&self) -> (u128, u64) {
        (self.cost, self.moves)
    }

    fn fault(&self, graph: &Graph, kind: FaultKind) -> SearchFault {
        let path = self.path(graph);
        SearchFault { path, kind }
    }

    fn score(&self, graph: &Graph) -> Option<i64> {
        match graph.verdicts[self.end().vertex] {
            Some(Verdict::Goal { score }) => Some(score),
            _ => None,
        }
    }

    fn judging_fault(&self, graph: &Graph) -> Option<SearchFault> {
        let fails = graph.verdicts[self.end().vertex] == Some(Verdict::Failed);
        fails.then(|| self.fault(graph, FaultKind::Judging))
    }

    /// What each move gives, in order.
    fn onward(&self, graph: &Graph) -> Vec<Result<Route, SearchFault>> {
        let mut choice = 0;
        let extend = |step| {
            let Move::To { state, cost } = step else {
                return Err(self.fault(graph, FaultKind::Expanding { after: choice }));
            };
            let mut route = self.clone();
            route.cost += u128::from(cost);
            route.moves += 1;
            route.choices.push(choice);
            route.states.push(state);
            choice += 1;
            Ok(route)
        };
        graph.moves(self.end()).into_iter().map(extend).collect()
    }
}

fn starts(graph: &Graph) -> impl Iterator<Item = Route> {
    graph
        .starts
        .iter()
        .enumerate()
        .map(|(start, &state)| Route {
            cost: 0,
            moves: 0,
            start,
            choices: Vec::new(),
            states: vec![state],
        })
}

/// The first route to each of a layer's vertices, and the layer's first failure.
#[derive(Default)]
pub struct Layer {
    pub routes: Vec<Route>,
    pub fault: Option<SearchFault>,
}

/// A failing move belongs to the layer that it would have led to.
pub fn layers_by_moves(graph: &Graph, judging: bool) -> Vec<Layer> {
    let mut seen = HashSet::new();
    let mut layers = Vec::new();
    let mut offered: Vec<_> = starts(graph).map(Ok).collect();
    loop {
        let mut layer = Layer::default();
        for offer in offered {
            let fault = match offer {
                Ok(route) if seen.insert(route.end().vertex) => {
                    layer.routes.push(route.clone());
                    route.judging_fault(graph).filter(|_| judging)
                }
                offer => offer.err(),
            };
            layer.fault = layer.fault.or(fault);
        }
        if layer.routes.is_empty() && layer.fault.is_none() {
            return layers;
        }
        offered = layer
            .routes
            .iter()
            .flat_map(|route| route.onward(graph))
            .collect();
        layers.push(layer);
    }
}

/// A failing move has no cost, so it belongs to the layer that it leaves.
pub fn layers_by_cost(graph: &Graph) -> Vec<Layer> {
    let mut open: BTreeSet<_> = starts(graph).collect();
    let mut seen = HashSet::new();
    let mut routes = Vec::new();
    while let Some(route) = open.pop_first() {
        if seen.insert(route.end().vertex) {
            open.extend(route.onward(graph).into_iter().flatten());
            routes.push(route);
        }
    }
    let fault = |route: &Route| {
        let failed_move = route.onward(graph).into_iter().find_map(Result::err);
        route.judging_fault(graph).or(failed_move)
    };
    let layer = |routes: &[Route]| Layer {
        routes: routes.to_vec(),
        fault: routes.iter().find_map(fault),
    };
    routes
        .chunk_by(|a, b| a.length() == b.length())
        .map(layer)
        .collect()
}

#[derive(Debug)]
pub enum Expected {
    Solved { route: Route, score: i64 },
    Unsolvable,
    Failed(SearchFault),
    TooManyMoves,
    Overflow,
}

pub fn solve(graph: &Graph, layers: &[Layer], aim: Aim, max_moves: Option<u64>) -> Expected {
    let mut best: Option<(i64, &Route)> = None;
    for (depth, layer) in (0..).zip(layers) {
        let (cost, moves) = layer.routes.first().map_or((0, depth), Route::length);
        if cost > i64::MAX as u128 {
            return Expected::Overflow;
        }
        if max_moves.is_some_and(|most| moves > most) {
            return Expected::TooManyMoves;
        }
        let goals = layer
            .routes
            .iter()
            .filter_map(|route| Some((route.score(graph)?, route)));
        best = goals.chain(best).min();
        if aim == Aim::Nearest && best.is_some() {
            break;
        }
        if let Some(fault) = &layer.fault {
            return Expected::Failed(fault.clone());
        }
    }
    best.map_or(Expected::Unsolvable, |(score, route)| Expected::Solved {
        route: route.clone(),
        score,
    })
}

/// Every route as good as `best`, in move order; or nothing if they are too many to try.
pub fn optimal_routes(graph: &Graph, layers: &[Layer], best: &Route) -> Option<Vec<Route>> {
    let firsts = layers.iter().flat_map(|layer| &layer.routes);
    let shortest: HashMap<_, _> = firsts
        .map(|route| (route.end().vertex, route.length()))
        .collect();
    let mut routes: Vec<_> = starts(graph).collect();
    for _ in 0..best.moves {
        routes = routes
            .iter()
            .flat_map(|route| route.onward(graph))
            .flatten()
            .collect();
        routes.retain(|route| shortest[&route.end().vertex] == route.length());
        if routes.len() > 2000 {
            return None;
        }
    }
    routes.retain(|route| route.cost == best.cost && route.score(graph) == best.score(graph));
    Some(routes)
}
