//! Fields whose values, all different, the rules only ever rearrange.

use std::collections::BTreeSet;

use super::union_find::UnionFind;
use crate::compile::layout::{Layout, Permutation};
use crate::compile::lower::graph::{Graph, Node, NodeId, Stride, TRUE, ZERO};
use crate::compile::lower::{Rules, Step, Write};

/// A rule is split into cases by at most this many conditions.
const MOST_CONDITIONS: usize = 6;

/// A field, or one of a run.
type Address = (Stride, NodeId);

pub fn permutations(rules: &Rules, layout: &Layout, starts: &[Vec<u64>]) -> Vec<Permutation> {
    let (graph, effects) = (&rules.graph, Step::emits(&rules.steps));
    let mut classes = UnionFind::new(layout.maxima.len());
    for write in effects.iter().flat_map(|effect| &effect.writes) {
        let sources = sources(graph, write.value)
            .into_iter()
            .flat_map(Stride::iter);
        classes.join(write.fields.iter().chain(sources));
    }
    // Sorting a key would mix a class's values with others.
    let groups = layout.symmetry.groups.iter();
    let sorted: BTreeSet<usize> = groups
        .flat_map(|it| {
            it.first_fields
                .iter()
                .flat_map(|&at| at..at + it.fields_each)
        })
        .collect();
    let prove = |fields: Vec<usize>| {
        let values = Permutation::sorted_values(&fields, starts.first()?);
        let is_candidate = (3..=16).contains(&fields.len())
            && values.is_sorted_by(|a, b| a < b)
            && values.iter().all(|&value| value as i64 >= 0)
            && fields.iter().all(|field| {
                !sorted.contains(field) && layout.maxima[*field] == layout.maxima[fields[0]]
            });
        let permutation = is_candidate.then_some(Permutation { fields, values })?;
        let is_kept = effects.iter().all(|effect| {
            let own = effect
                .writes
                .iter()
                .filter(|write| permutation.fields.contains(&write.fields.first));
            always_rearranges(graph, &own.copied().collect::<Vec<_>>(), MOST_CONDITIONS)
        });
        (is_kept && starts.iter().all(|start| permutation.holds_in(start))).then_some(permutation)
    };
    classes.all().into_iter().filter_map(prove).collect()
}

fn address(graph: &Graph, value: NodeId) -> Option<Address> {
    match *graph.node(value) {
        Node::Input(field) => Some((Stride::single(field), ZERO)),
        Node::InputAt(fields, at) => Some((fields, at)),
        _ => None,
    }
}

/// The fields that a value may be a copy of.
fn sources(graph: &Graph, value: NodeId) -> Vec<Stride> {
    let (mut found, mut waiting) = (Vec::new(), vec![(value, 0)]);
    while let Some((id, depth)) = waiting.pop() {
        match *graph.node(id) {
            Node::Select(_, yes, no) if depth < MOST_CONDITIONS => {
                waiting.extend([(yes, depth + 1), (no, depth + 1)])
            }
            _ => found.extend(address(graph, id).map(|(fields, _)| fields)),
        }
    }
    found
}

/// Whether the writes rearrange values whichever way their conditions turn out.
fn always_rearranges(graph: &Graph, writes: &[Write], conditions_left: usize) -> bool {
    let condition_of = |write: &Write| match *graph.node(write.value) {
        _ if write.when != TRUE => Some(write.when),
        Node::Select(condition, ..) => Some(condition),
        _ => None,
    };
    let Some(condition) = writes.iter().find_map(condition_of) else {
        return rearranges(graph, writes);
    };
    let case = |holds: bool| {
        let made = writes
            .iter()
            .filter(|write| holds || write.when != condition);
        let decided = made.map(|write| Write {
            when: if write.when == condition {
                TRUE
            } else {
                write.when
            },
            value: match *graph.node(write.value) {
                Node::Select(asked, yes, no) if asked == condition => [no, yes][usize::from(holds)],
                _ => write.value,
            },
            ..*write
        });
        always_rearranges(graph, &decided.collect::<Vec<_>>(), conditions_left - 1)
    };
    conditions_left > 0 && case(false) && case(true)
}

fn rearranges(graph: &Graph, writes: &[Write]) -> bool {
    let targets: Vec<Address> = writes
        .iter()
        .map(|write| (write.fields, write.at))
        .collect();
    let Some(sources) = writes
        .iter()
        .map(|write| address(graph, write.value))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    // A swap is one even if its two places are the same. More places must be known to differ.
    if let ([a, b], [c, d]) = (&targets[..], &sources[..])
        && (a, b) == (d, c)
    {
        return true;
    }
    let fixed = |addresses: &[Address]| {
        let fields = addresses
            .iter()
            .map(|(fields, _)| (fields.count == 1).then_some(fields.first));
        fields
            .collect::<Option<BTreeSet<usize>>>()
            .filter(|fields| fields.len() == addresses.len())
    };
    fixed(&targets).is_some_and(|targets| Some(targets) == fixed(&sources))
}
