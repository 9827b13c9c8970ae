//! Looks for a value in all the fields of a word at once, where the rules ask each in turn.

use crate::compile::access;
use crate::compile::layout::{BitField, Packing};
use crate::compile::lower::graph::{Binary, FALSE, Graph, Interval, Node, NodeId, Rewrite, Unary};

/// Fewer fields are as quickly compared one by one.
const FEWEST_FIELDS: usize = 4;

/// A field, and the value that a condition asks of it.
type FieldTest = (usize, i64);

/// Fields at equal distances in one word, which are stored alike and asked for one value.
struct Scan<'a> {
    packing: &'a Packing,
    fields: Vec<usize>,
    value: i64,
}

/// A node's copy, if it is the first of some fields to hold a value, or whether any does.
pub fn rewritten(rewrite: &mut Rewrite, packing: &Packing, id: NodeId) -> Option<NodeId> {
    let mut scan = Scan {
        packing,
        fields: Vec::new(),
        value: 0,
    };
    match rewrite.from.node(id) {
        Node::Select(..) => {
            let (mut answers, rest) = scan.follow_choices(rewrite.from, id);
            let last_choice = scan.follow_table(rewrite.from, rest);
            answers.extend(last_choice.map(|(answer, _)| answer));
            let (is_found, place) = scan.run(rewrite.to)?;
            let otherwise = match last_choice {
                Some((_, otherwise)) => rewrite.to.constant(otherwise),
                None => rewrite.get(rest),
            };
            let answer = rewrite.to.look_up_in(answers, place);
            Some(rewrite.to.select(is_found, answer, otherwise))
        }
        Node::Binary(Binary::Or, ..) if Interval::BOOL.includes(rewrite.from.range(id)) => {
            let rest = scan.follow_alternatives(rewrite.from, id);
            let (is_found, _) = scan.run(rewrite.to)?;
            let rest = rest.map_or(FALSE, |rest| rewrite.get(rest));
            Some(rewrite.to.or(is_found, rest))
        }
        _ => None,
    }
}

fn question(graph: &Graph, condition: NodeId) -> Option<FieldTest> {
    let is_bool = Interval::BOOL.includes(graph.range(condition));
    is_bool.then(|| graph.pinned_input(condition)).flatten()
}

impl Scan<'_> {
    /// Adds a field if it carries on from those before, in either direction.
    fn add(&mut self, (field, value): FieldTest) -> bool {
        let places = &self.packing.places;
        let fits = match self.fields[..] {
            [] => places[field].max > 0,
            [.., last] if value != self.value || !is_beside(&places[last], &places[field]) => false,
            [only] => field != only,
            [.., before, last] => before + field == 2 * last,
        };
        if fits {
            self.fields.push(field);
            self.value = value;
        }
        fits
    }

    /// Gives the constant that each field leads to, and what follows if none has the value.
    fn follow_choices(&mut self, graph: &Graph, mut id: NodeId) -> (Vec<i64>, NodeId) {
        let mut answers = Vec::new();
        while let &Node::Select(condition, yes, no) = graph.node(id)
            && let Some(answer) = graph.as_constant(yes)
            && let Some(asked) = question(graph, condition)
            && self.fields.last().is_none_or(|&last| last < asked.0)
            && self.add(asked)
        {
            answers.push(answer);
            id = no;
        }
        (answers, id)
    }

    /// The last choice is between constants, and so has become a table over its field. Gives them.
    fn follow_table(&mut self, graph: &Graph, id: NodeId) -> Option<(i64, i64)> {
        let (root, _) = graph.facts(id).function?;
        let (&Node::Input(field), value) = (graph.node(root), self.value) else {
            return None;
        };
        let others = graph.range(root).values().filter(|&other| other != value);
        let mut others = others.map(|other| graph.value_at(id, other));
        let otherwise = others.next()?;
        let is_choice = graph.range(root).contains(value) && others.all(|it| it == otherwise);
        (is_choice && *self.fields.last()? < field && self.add((field, value)))
            .then(|| (graph.value_at(id, value), otherwise))
    }

    /// Gives the alternative that is left over, if there is one.
    fn follow_alternatives(&mut self, graph: &Graph, id: NodeId) -> Option<NodeId> {
        let mut rest = Some(id);
        while let Some(id) = rest {
            let ways = match *graph.node(id) {
                Node::Binary(Binary::Or, a, b) => vec![(b, Some(a)), (a, Some(b))],
                _ => vec![(id, None)],
            };
            let mut is_added = |condition| {
                question(graph, condition).is_some_and(|asked| {
                    self.fields.last().is_none_or(|&last| asked.0 < last) && self.add(asked)
                })
            };
            match ways.into_iter().find(|way| is_added(way.0)) {
                Some((_, other)) => rest = other,
                None => break,
            }
        }
        self.fields.reverse();
        rest
    }

    /// Whether a field has the value, and the first such field's place among them.
    fn run(&self, graph: &mut Graph) -> Option<(NodeId, NodeId)> {
        if self.fields.len() < FEWEST_FIELDS {
            return None;
        }
        let (first, stride) = (self.fields[0], self.fields[1] - self.fields[0]);
        let sample = &self.packing.places[first];
        let stored = sample.stored(self.value as u64)?;
        // Going on past the last field lets scans of different lengths share their work.
        let places = (self.packing.places[first..].iter().step_by(stride))
            .take_while(|place| is_beside(sample, place));
        let lowest_bits = places.fold(0u64, |bits, place| bits | 1 << place.shift);
        let highest_bits = lowest_bits << (sample.bits() - 1);

        // Taking one from each field sets a highest bit that was clear only where the field was
        // zero, or lies above one that was.
        let word = access::word(graph, sample.word);
        let differences = graph.with(Binary::Xor, word, (lowest_bits * stored) as i64);
        let lessened = graph.with(Binary::Subtract, differences, lowest_bits as i64);
        let clear = graph.with(Binary::Xor, differences, -1);
        let clear = graph.with(Binary::And, clear, highest_bits as i64);
        let zeros = graph.and(lessened, clear);
        let first_zero = graph.unary(Unary::TrailingZeros, zeros);

        let count = self.fields.len() as i64;
        let place_of = |bit: i64| {
            let below = !u64::MAX.checked_shl(bit as u32).unwrap_or(0);
            i64::from((highest_bits & below).count_ones())
        };
        Some((
            graph.map(first_zero, |bit| (place_of(bit) < count).into()),
            graph.map(first_zero, |bit| place_of(bit).min(count - 1)),
        ))
    }
}

fn is_beside(a: &BitField, b: &BitField) -> bool {
    a.word == b.word && a.stores_like(b)
}
