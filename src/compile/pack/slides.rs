//! Moves of one piece, whose position alone says where each leads and what must be clear.
//!
//! In any one position most of them are impossible. So the code tries the first move that is
//! possible there, then the second, and so on, and looks each up by the position.

use std::collections::BTreeMap;

use super::Packer;
use crate::compile::access;
use crate::compile::layout::BitField;
use crate::compile::lower::Step;
use crate::compile::lower::graph::{Binary, FALSE, Graph, Node, NodeId, TRUE, ZERO};
use crate::compile::routine::{Output, Purpose};

/// Every move tried takes a table with an entry for each, and they should stay in the cache.
const MOST_POSITIONS: u64 = 256;
/// A union of up to so many sets is made afresh, of just those that can be in a piece's way.
const FEW_SETS: usize = 16;

/// Moves that follow each other and write only one field.
pub struct SlideGroup {
    field: usize,
    /// The words of sets in which some bits must be clear, ascending.
    obstacles: Vec<NodeId>,
    /// For each number stored in the field, the moves that are possible there, in order.
    possible: Vec<Vec<Slide>>,
}

struct Slide {
    /// The bits of the field that it flips.
    change: i64,
    cost: i64,
    /// By obstacle, the bits that must be clear.
    clear: BTreeMap<NodeId, i64>,
}

/// What a move needs of an obstacle.
enum Clearance {
    Mask(NodeId),
    Bit(NodeId),
}

impl SlideGroup {
    /// Takes on the moves that follow, unless they are better tried apart.
    pub fn extend(&mut self, later: Self) -> Result<(), Self> {
        let covers = |a: &Self, b: &Self| b.obstacles.iter().all(|it| a.obstacles.contains(it));
        if self.field != later.field || !covers(self, &later) && !covers(&later, self) {
            return Err(later);
        }
        if later.obstacles.len() > self.obstacles.len() {
            self.obstacles = later.obstacles;
        }
        (self.possible.iter_mut().zip(later.possible)).for_each(|(own, more)| own.extend(more));
        Ok(())
    }
}

impl Packer<'_> {
    /// The move in a block, if it is of this kind.
    pub(super) fn slide(&mut self, block: &[Step]) -> Option<SlideGroup> {
        let (Step::Emit(effect), conditions) = block.split_last()? else {
            return None;
        };
        let [write] = effect.writes[..] else {
            return None;
        };
        let (field, place) = (write.fields.first, &self.packing.places[write.fields.first]);
        if write.fields.count > 1 || write.when != TRUE || !(1..MOST_POSITIONS).contains(&place.max)
        {
            return None;
        }
        let position = access::stored(self.rewrite.to, place);
        let (target, cost) = (
            self.stored_for(write.value, place),
            self.rewrite.get(effect.cost),
        );
        let graph = &*self.rewrite.to;
        let is_decided = |id| graph.as_constant(id).is_some() || graph.root(id) == position;
        let (mut needs, mut clearances) = (Vec::new(), Vec::new());
        for step in conditions {
            match *step {
                Step::Bail(condition) if self.rewrite.get(condition) == FALSE => {}
                Step::Need(condition) => match self.rewrite.get(condition) {
                    TRUE => {}
                    need if is_decided(need) => needs.push(need),
                    need => clearances.push(clearance(graph, need, is_decided)?),
                },
                _ => return None,
            }
        }
        if !is_decided(target) || !is_decided(cost) {
            return None;
        }
        let slide_from = |at: i64| {
            let value = |id| graph.value_at(id, at);
            let mut clear = BTreeMap::new();
            for (obstacle, clearance) in &clearances {
                *clear.entry(*obstacle).or_default() |= match *clearance {
                    Clearance::Mask(mask) => value(mask),
                    Clearance::Bit(bit) => Binary::ShiftLeft.apply(1, value(bit)),
                };
            }
            let slide = Slide {
                change: (at ^ value(target)) & place.mask() as i64,
                cost: value(cost),
                clear,
            };
            let is_possible = slide.change != 0 && needs.iter().all(|&need| value(need) != 0);
            Vec::from_iter(is_possible.then_some(slide))
        };
        let possible = (0..=place.max as i64).map(slide_from).collect();
        let mut obstacles: Vec<NodeId> = clearances.iter().map(|it| it.0).collect();
        obstacles.sort_unstable();
        obstacles.dedup();
        Some(SlideGroup {
            field,
            obstacles,
            possible,
        })
    }

    pub(super) fn slide_blocks(&mut self, slides: &SlideGroup) -> Vec<Step<Output>> {
        let (graph, place) = (&mut *self.rewrite.to, &self.packing.places[slides.field]);
        let has_costs = self.purpose == Purpose::Expand { has_costs: true };
        let in_the_way = |&obstacle: &NodeId| {
            let all = slides.possible.iter().flatten();
            let lane = all.fold(0, |lane, slide| lane | slide.needs_clear(obstacle));
            (obstacle, meeting(graph, obstacle, lane as u64))
        };
        let obstacles: Vec<_> = slides.obstacles.iter().map(in_the_way).collect();
        let most = slides.possible.iter().map(Vec::len).max().unwrap_or(0);
        let block = |nth: usize| {
            let table = |graph: &mut Graph, entry: &dyn Fn(&Slide) -> i64| {
                slides.table(graph, place, nth, entry)
            };
            let mut needs = vec![table(graph, &|_| 1)];
            for &(obstacle, nearby) in &obstacles {
                let mask = table(graph, &|slide| slide.needs_clear(obstacle));
                let met = graph.and(nearby, mask);
                needs.push(graph.equal(met, ZERO));
            }
            let (old, change) = (
                access::word(graph, place.word),
                table(graph, &|slide| slide.change << place.shift),
            );
            let output = Output {
                cost: has_costs.then(|| table(graph, &|slide| slide.cost)),
                ..Output::of_words(vec![(place.word, graph.xor(old, change))])
            };
            let needs = needs.into_iter().filter(|&need| need != TRUE);
            Step::Block(needs.map(Step::Need).chain([Step::Emit(output)]).collect())
        };
        (0..most).map(block).collect()
    }
}

impl Slide {
    fn needs_clear(&self, obstacle: NodeId) -> i64 {
        self.clear.get(&obstacle).copied().unwrap_or(0)
    }
}

impl SlideGroup {
    /// Something about the `nth` possible move, or 0 where there are not so many.
    fn table(
        &self,
        graph: &mut Graph,
        place: &BitField,
        nth: usize,
        entry: &dyn Fn(&Slide) -> i64,
    ) -> NodeId {
        let position = access::stored(graph, place);
        let entries = (self.possible.iter()).map(|moves| moves.get(nth).map_or(0, entry));
        graph.look_up_in(entries, position)
    }
}

/// The obstacle, for a condition that bits of it are clear which the position decides.
fn clearance(
    graph: &Graph,
    need: NodeId,
    is_decided: impl Fn(NodeId) -> bool,
) -> Option<(NodeId, Clearance)> {
    let operands = |id, wanted| match *graph.node(id) {
        Node::Binary(op, a, b) if op == wanted => Some((a, b)),
        _ => None,
    };
    if let Some((met, ZERO)) = operands(need, Binary::Equal) {
        let (a, b) = operands(met, Binary::And)?;
        let (obstacle, mask) = [(a, b), (b, a)].into_iter().find(|it| is_decided(it.1))?;
        return Some((obstacle, Clearance::Mask(mask)));
    }
    let (shifted, _) = operands(graph.negated(need)?, Binary::And).filter(|it| it.1 == TRUE)?;
    let (obstacle, bit) = operands(shifted, Binary::ShiftRight).filter(|it| is_decided(it.1))?;
    Some((obstacle, Clearance::Bit(bit)))
}

/// A word that agrees with `union` on the bits of `lane`.
fn meeting(graph: &mut Graph, union: NodeId, lane: u64) -> NodeId {
    let (mut sets, mut waiting) = (Vec::new(), vec![union]);
    while let Some(id) = waiting.pop() {
        match *graph.node(id) {
            _ if sets.len() + waiting.len() > FEW_SETS => return union,
            Node::Binary(Binary::Or, a, b) => waiting.extend([a, b]),
            _ => sets.push(id),
        }
    }
    sets.retain(|&set| graph.facts(set).ones & lane != 0);
    sets.sort_unstable();
    graph.fold(Binary::Or, ZERO, sets)
}
