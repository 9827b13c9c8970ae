//! Remembers the outcome of a long move that reads only a few fields.
//!
//! States that are searched together differ little, so those fields keep coming with the same
//! values. They make a key, and all that the move works out from them makes one word.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Packer;
use super::writes::AdjacentWrites;
use crate::compile::access::{self, Assembly};
use crate::compile::lower::graph::{Binary, FALSE, Graph, Node, NodeId, Stride, TRUE};
use crate::compile::lower::{Effect, Step};
use crate::compile::routine::Output;

/// In operations that no other move shares. Recalling takes about twenty.
const WORTH_REMEMBERING: usize = 48;
/// A condition with no more operations of its own is tested before anything is recalled.
const CHEAP_CONDITION: usize = 10;
/// The lowest bits of a key tell the moves apart, and are never all clear.
const TAG_BITS: u32 = 10;
const MOST_KEY_BITS: u32 = u64::BITS - TAG_BITS;
/// An index into no more bits than this counts as reading them all.
const SMALL_RUN_BITS: u32 = MOST_KEY_BITS / 2;

/// What the end of a block reads.
#[derive(Default)]
struct BlockReads {
    fields: BTreeSet<usize>,
    /// By index, the runs that are read there.
    indexed: BTreeMap<NodeId, Vec<Stride>>,
    counters: Vec<NodeId>,
    bits: u32,
    operations: Vec<NodeId>,
}

/// Numbers laid end to end in a word.
#[derive(Default)]
struct PackedKey {
    assembly: Assembly,
    bits: u32,
}

impl PackedKey {
    /// Gives where the number goes. It is at `shift` in `source`.
    fn push(&mut self, source: NodeId, shift: u32, bits: u32) -> u32 {
        if bits > 0 {
            (self.assembly).add(source, shift, u64::MAX >> (64 - bits), self.bits);
        }
        self.bits += bits;
        self.bits - bits
    }
}

impl Packer<'_> {
    /// If the end of a block is worth remembering, how many steps come before it, and its own.
    pub(super) fn remembered(&mut self, block: &[Step]) -> Option<(usize, Vec<Step<Output>>)> {
        let (Step::Emit(effect), conditions) = block.split_last()? else {
            return None;
        };
        let written = effect.writes.iter().flat_map(|it| [it.when, it.value]);
        let of_writes = self.reads(written.clone().collect())?;
        if of_writes.operations.len() < WORTH_REMEMBERING || self.memos + 1 >= 1 << TAG_BITS {
            return None;
        }
        let start = self.first_costly(conditions);
        let with_conditions = written.chain(Step::nodes(&conditions[start..]));
        let (start, reads) = match self.reads(with_conditions.collect()) {
            Some(reads) => (start, reads),
            None => (conditions.len(), of_writes),
        };
        if self.unshared(&reads.operations) < WORTH_REMEMBERING {
            return None;
        }
        Some((start, self.recall(&reads, &conditions[start..], effect)?))
    }

    /// Unless that is too much for a key, or is most of the state.
    fn reads(&self, mut waiting: Vec<NodeId>) -> Option<BlockReads> {
        let (graph, places) = (self.rewrite.from, &self.packing.places);
        let (mut reads, mut met) = (BlockReads::default(), FxHashSet::default());
        let most_bits = u64::from(MOST_KEY_BITS).min(self.state_bits / 2);
        let add_field = |reads: &mut BlockReads, field: usize| {
            reads.bits += u32::from(reads.fields.insert(field)) * places[field].bits();
        };
        while let Some(id) = waiting.pop() {
            match *graph.node(id) {
                _ if graph.facts(id).is_costly => return None,
                _ if !met.insert(id) => {}
                Node::Const(_) => {}
                Node::Input(field) => add_field(&mut reads, field),
                Node::Carried(_) => {
                    reads.bits += counter_bits(graph, id);
                    reads.counters.push(id);
                }
                Node::InputAt(run, at) => {
                    let sample = &places[run.first];
                    let is_alike = run.iter().all(|field| places[field].stores_like(sample));
                    let is_small = run.count * sample.bits() as usize <= SMALL_RUN_BITS as usize;
                    if is_alike && !(is_small && graph.facts(at).loops == 0) {
                        reads.bits += sample.bits();
                        reads.indexed.entry(at).or_default().push(run);
                    } else {
                        run.iter().for_each(|field| add_field(&mut reads, field));
                        waiting.push(at);
                    }
                }
                _ => {
                    reads.operations.push(id);
                    graph.for_each_operand(id, |operand| waiting.push(operand));
                }
            }
            if u64::from(reads.bits) > most_bits {
                return None;
            }
        }
        Some(reads)
    }

    /// How many of these nodes only one move needs.
    fn unshared(&self, nodes: &[NodeId]) -> usize {
        let users = (self.users).get_or_init(|| Step::users(self.all_steps, self.rewrite.from));
        nodes.iter().filter(|id| users[id.index()] <= 1).count()
    }

    /// The conditions before it are cheap, and likely to rule the move out.
    fn first_costly(&self, conditions: &[Step]) -> usize {
        let mut last_cheap = None;
        for (place, step) in conditions.iter().enumerate() {
            if let Step::Need(need) = *step {
                let reads = self.reads(vec![need]);
                if reads.is_some_and(|it| self.unshared(&it.operations) > CHEAP_CONDITION) {
                    break;
                }
                last_cheap = Some(place);
            }
        }
        last_cheap.map_or(0, |place| place + 1)
    }

    fn recall(
        &mut self,
        reads: &BlockReads,
        conditions: &[Step],
        effect: &Effect,
    ) -> Option<Vec<Step<Output>>> {
        let mut pieces = self.pieces(&self.real_writes(effect));
        let (mut bails, mut is_legal) = (FALSE, TRUE);
        for step in conditions {
            match *step {
                Step::Need(need) => {
                    is_legal = self.rewrite.to.and(is_legal, self.rewrite.get(need))
                }
                Step::Bail(bail) => {
                    let bail = self.rewrite.to.and(is_legal, self.rewrite.get(bail));
                    bails = self.rewrite.to.or(bails, bail);
                }
                _ => return None,
            }
        }
        let mut results = vec![(&mut bails, 1), (&mut is_legal, 1)];
        for AdjacentWrites {
            when, bits, mask, ..
        } in &mut pieces
        {
            results.extend([(when, 1), (bits, mask.count_ones())]);
        }
        results.retain(|(id, _)| self.rewrite.to.as_constant(**id).is_none());
        if results.iter().map(|it| it.1).sum::<u32>() > u64::BITS {
            return None;
        }
        let mut row = PackedKey::default();
        let shifts: Vec<u32> = (results.iter())
            .map(|(id, bits)| row.push(**id, 0, *bits))
            .collect();
        let key = self.key(reads);
        let graph = &mut *self.rewrite.to;
        let outcome = row.assembly.finish(graph);
        let recalled = graph.binary(Binary::Recall, key, outcome);
        for ((id, bits), shift) in results.into_iter().zip(shifts) {
            let shifted = graph.with(Binary::ShiftRight, recalled, shift.into());
            *id = graph.with(Binary::And, shifted, (u64::MAX >> (64 - bits)) as i64);
        }
        let mut steps = vec![Step::Bail(bails), Step::Need(is_legal)];
        steps.extend(self.emit_pieces(BTreeMap::new(), &pieces, effect));
        Some(steps)
    }

    /// Fixed and indexed fields are gathered apart, so that loops and other moves share the parts.
    fn key(&mut self, reads: &BlockReads) -> NodeId {
        let (places, mut row) = (&self.packing.places, PackedKey::default());
        for (&at, runs) in &reads.indexed {
            let mut runs = runs.clone();
            runs.sort_unstable_by_key(|run| run.first);
            for item in runs.chunk_by(|a, b| access::lie_side_by_side(self.packing, *a, *b)) {
                let at = self.rewrite.get(at);
                let shifted = access::bits_from(self.rewrite.to, self.packing, item[0], at);
                row.push(
                    shifted,
                    0,
                    item.iter().map(|it| places[it.first].bits()).sum(),
                );
            }
        }
        for &counter in &reads.counters {
            let from = self.rewrite.from;
            let copy = self.rewrite.get(counter);
            let number = (self.rewrite.to).with(Binary::Subtract, copy, from.range(counter).lo);
            row.push(number, 0, counter_bits(from, counter));
        }
        let graph = &mut *self.rewrite.to;
        let varying = std::mem::take(&mut row.assembly).finish(graph);
        for place in reads.fields.iter().map(|&field| &places[field]) {
            row.push(access::word(graph, place.word), place.shift, place.bits());
        }
        let fixed = row.assembly.finish(graph);
        self.memos += 1;
        let [varying, fixed] =
            [varying, fixed].map(|part| graph.with(Binary::ShiftLeft, part, TAG_BITS.into()));
        let tagged = graph.with(Binary::Or, fixed, self.memos);
        graph.or(tagged, varying)
    }
}

fn counter_bits(graph: &Graph, counter: NodeId) -> u32 {
    let range = graph.range(counter);
    u64::BITS - range.hi.abs_diff(range.lo).leading_zeros()
}
