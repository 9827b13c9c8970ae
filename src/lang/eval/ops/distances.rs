//! `distances_from`: shortest paths over a board or a graph.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Computed, Operations, Problem, part};
use crate::lang::model::{Edges, MAX_ELEMENTS, Map, Set, Value};

const UNREACHED: i64 = -1;

/// A node by its number, and what the step to it costs.
type OutEdge = (usize, i64);

impl Operations<'_, '_> {
    pub(super) fn distances_from(&mut self, edges: Edges, operands: &[Value]) -> Computed {
        let sources = Vec::from_iter(self.fuel.walk(operands[0].elements())?);
        match edges {
            Edges::Steps => self.over_board(&sources, &operands[1], &operands[2..]),
            _ => self.over_graph(sources, &operands[1], edges),
        }
    }

    /// `through` has the cells that may be entered, and if it is a map, what entering each costs.
    fn over_board(&mut self, sources: &[Value], through: &Value, offsets: &[Value]) -> Computed {
        let (board, steps) = (self.board(), self.steps(offsets)?);
        self.fuel.reserve(board.cell_count())?;
        let number = |cell| board.position(cell).expect("a cell is on the board") as usize;
        let (mut costs, is_weighted) = (
            vec![None; board.cell_count() as usize],
            matches!(through, Value::Map(_)),
        );
        match through {
            Value::Map(map) => {
                (map.entries()).for_each(|it| costs[number(it.0.cell())] = Some(it.1.int()));
            }
            Value::Set(set) if set.as_board().is_some() => costs.fill(Some(1)),
            _ => (self.fuel.walk(through.elements())?)
                .for_each(|it| costs[number(it.cell())] = Some(1)),
        }
        let cells = Vec::from_iter(board.squares().filter(|&it| board.position(it).is_some()));
        let sources = sources.iter().map(|it| number(it.cell()));
        let distances = self.shortest_paths(sources, is_weighted, |node, arcs| {
            let next = steps.iter().filter_map(|&by| board.step(cells[node], by));
            arcs.extend(next.map(number).filter_map(|it| Some((it, costs[it]?))));
            Ok(steps.len())
        })?;
        let reached = || std::iter::zip(&cells, &distances).filter(|it| *it.1 != UNREACHED);
        let values = Vec::from_iter(reached().map(|it| Value::Int(*it.1)));
        let keys = match self.board.filter(|_| values.len() == cells.len()) {
            Some(board) => Set::board(board),
            None => Set::ascending(reached().map(|it| Value::Cell(*it.0))),
        };
        self.weighed(Map::new(keys, values).into())
    }

    /// A node that a map lacks has no way out. One that a list lacks is a slip.
    fn over_graph(&mut self, sources: Vec<Value>, graph: &Value, edges: Edges) -> Computed {
        let mut nodes = IndexSet::<Value, FxBuildHasher>::from_iter(sources);
        let distances =
            self.shortest_paths(0..nodes.len(), edges != Edges::Targets, |node, arcs| {
                let out = match (graph, &nodes[node]) {
                    (Value::Map(map), node) => map.get(node).cloned().unwrap_or_default(),
                    (Value::List(_), node) => super::collections::index(graph, node)?,
                    _ => Value::Undefined,
                };
                if out.len() > MAX_ELEMENTS {
                    return Err(Problem::TooLarge);
                }
                for (target, item) in std::iter::zip(out.elements().iter(), out.items().iter()) {
                    let (target, cost) = match (edges, &out) {
                        (Edges::Targets, _) => (target, 1),
                        (_, Value::Map(_)) => (target, item.int()),
                        _ => (part(&target, 0, None), part(&target, 1, None).int()),
                    };
                    arcs.push((nodes.insert_full(target).0, cost));
                }
                Ok(arcs.len())
            })?;
        let entries = std::iter::zip(nodes, distances.into_iter().map(Value::Int));
        self.weighed(Map::from_iter(entries).into())
    }

    /// By node. `expand` lists a node's arcs, and says how many it looked at.
    fn shortest_paths(
        &mut self,
        sources: impl Iterator<Item = usize>,
        is_weighted: bool,
        mut expand: impl FnMut(usize, &mut Vec<OutEdge>) -> Result<usize, Problem>,
    ) -> Result<Vec<i64>, Problem> {
        // Where all steps cost alike, a queue is in order by itself.
        let (mut queue, mut heap) = (VecDeque::new(), BinaryHeap::new());
        let (mut distances, mut so_far) = (Vec::new(), 0i64);
        let mut arcs = Vec::from_iter(sources.map(|it| (it, 0)));
        loop {
            for (node, cost) in arcs.drain(..) {
                if cost < 0 {
                    return Err(Problem::BadArgument("a step's cost may not be negative"));
                }
                let through = so_far.checked_add(cost).ok_or(Problem::Overflow)?;
                if node >= distances.len() {
                    (node as u64 <= MAX_ELEMENTS)
                        .then_some(())
                        .ok_or(Problem::TooLarge)?;
                    distances.resize(node + 1, UNREACHED);
                }
                if distances[node] == UNREACHED || through < distances[node] {
                    distances[node] = through;
                    match is_weighted {
                        true => heap.push(Reverse((through, node))),
                        false => queue.push_back((through, node)),
                    }
                }
            }
            let Some((distance, node)) = queue.pop_front().or_else(|| Some(heap.pop()?.0)) else {
                return Ok(distances);
            };
            if distance == distances[node] {
                so_far = distance;
                let work = expand(node, &mut arcs)?;
                self.fuel.charge(1 + work as u64)?;
            }
        }
    }
}
