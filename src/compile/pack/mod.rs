//! Restates rules over fields as routines over words.

mod memo;
mod scan;
mod slides;
mod writes;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::access;
use super::routine::{Output, Purpose, Routine};
use crate::compile::layout::Packing;
use crate::compile::lower::graph::{
    Binary, FALSE, Graph, LARGEST_ROOT, Node, NodeId, Rewrite, TRUE,
};
use crate::compile::lower::{Rules, Step};
use crate::search::{Shortcut, Shortcuts};
use slides::SlideGroup;

pub fn routine(rules: &Rules, packing: &Packing, purpose: Purpose, allowed: Shortcuts) -> Routine {
    let (from, steps) = (&rules.graph, &rules.steps);
    let (mut graph, mut used) = (Graph::default(), Shortcuts::empty());
    let mut rewrite = Rewrite::new(from, &mut graph);
    rewrite.copy(
        &from.needed_by(Step::nodes(steps)),
        |rewrite, id| match *from.node(id) {
            Node::Input(field) => Some(access::field(rewrite.to, &packing.places[field])),
            Node::InputAt(fields, at) => {
                let at = rewrite.get(at);
                Some(access::field_at(rewrite.to, packing, fields, at))
            }
            _ if allowed.contains(Shortcut::Scans) => {
                scan::rewritten(rewrite, packing, id).inspect(|_| used |= Shortcut::Scans)
            }
            _ => None,
        },
    );
    let mut packer = Packer {
        rewrite,
        packing,
        state_bits: packing.bits(),
        purpose,
        allowed,
        used,
        all_steps: steps,
        users: OnceCell::new(),
        memos: 0,
        stored: FxHashMap::default(),
    };
    let (steps, idioms) = (packer.steps(steps), packer.used);
    Routine {
        graph,
        steps,
        state_width: packing.width,
        purpose,
        idioms,
    }
}

struct Packer<'a> {
    rewrite: Rewrite<'a>,
    packing: &'a Packing,
    state_bits: u64,
    purpose: Purpose,
    allowed: Shortcuts,
    used: Shortcuts,
    all_steps: &'a [Step],
    /// For each node of the rules, how many moves need it.
    users: OnceCell<Vec<u32>>,
    /// How many moves have been given keys.
    memos: i64,
    /// What to store for a value in a narrowed field, by the address of the field's values.
    stored: FxHashMap<(NodeId, usize), NodeId>,
}

impl Packer<'_> {
    /// Tries an idiom for moves, if it is allowed.
    fn by_idiom<T>(
        &mut self,
        idiom: Shortcut,
        way: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let applies =
            self.allowed.contains(idiom) && matches!(self.purpose, Purpose::Expand { .. });
        let result = applies.then(|| way(self)).flatten();
        result.inspect(|_| self.used |= idiom)
    }

    fn steps(&mut self, steps: &[Step]) -> Vec<Step<Output>> {
        let (plain, remembered) = self
            .by_idiom(Shortcut::Memos, |this| this.remembered(steps))
            .unwrap_or((steps.len(), Vec::new()));
        let are_alike = |a: &Step, b: &Step| {
            matches!(
                (a, b),
                (Step::Need(_), Step::Need(_)) | (Step::Block(_), Step::Block(_))
            )
        };
        let mut packed = Vec::new();
        for run in steps[..plain].chunk_by(are_alike) {
            match &run[0] {
                Step::Need(_) => {
                    let mut needs = self.needs(&Step::nodes(run));
                    needs.retain(|&need| !latest(&packed).contains(&Step::Need(need)));
                    packed.extend(needs.into_iter().map(Step::Need));
                }
                Step::Bail(condition) => {
                    let bail = self.rewrite.get(*condition);
                    packed.extend(
                        (!self.is_ruled_out(bail, latest(&packed))).then_some(Step::Bail(bail)),
                    );
                }
                Step::Block(_) => packed.extend(self.blocks(run)),
                Step::Repeat {
                    counter,
                    next,
                    count,
                    body,
                } => packed.push(Step::Repeat {
                    counter: self.rewrite.get(*counter),
                    next: self.rewrite.get(*next),
                    count: self.rewrite.get(*count),
                    body: self.steps(body),
                }),
                Step::Emit(effect) => packed.extend(self.emit(effect)),
            }
        }
        packed.extend(remembered);
        // Narrowing may have decided some conditions.
        packed.retain(|step| !matches!(step, Step::Need(TRUE) | Step::Bail(FALSE)));
        packed.truncate(
            packed
                .iter()
                .position(|step| *step == Step::Need(FALSE))
                .unwrap_or(packed.len()),
        );
        packed
    }

    fn blocks(&mut self, blocks: &[Step]) -> Vec<Step<Output>> {
        let (mut packed, mut gathered) = (Vec::new(), None::<SlideGroup>);
        for block in bodies(blocks) {
            let slide = self.by_idiom(Shortcut::Slides, |this| this.slide(block));
            let slide = match (&mut gathered, slide) {
                (Some(earlier), Some(slide)) => match earlier.extend(slide) {
                    Ok(()) => continue,
                    Err(slide) => Some(slide),
                },
                (_, slide) => slide,
            };
            if let Some(slides) = std::mem::replace(&mut gathered, slide) {
                packed.extend(self.slide_blocks(&slides));
            }
            if gathered.is_none() {
                packed.push(Step::Block(self.steps(block)));
            }
        }
        packed.extend(gathered.iter().flat_map(|slides| self.slide_blocks(slides)));
        packed
    }

    /// Whether a need among `earlier` steps leaves no value of a root for which `condition` holds.
    fn is_ruled_out(&mut self, condition: NodeId, earlier: &[Step<Output>]) -> bool {
        let graph = &mut *self.rewrite.to;
        earlier.iter().any(|step| {
            matches!(*step, Step::Need(need)
                if graph.root(need) == graph.root(condition) && graph.and(need, condition) == FALSE)
        })
    }

    /// Conditions that each fix one field become one comparison for each word, and those that
    /// one root decides become one table.
    fn needs(&mut self, conditions: &[NodeId]) -> Vec<NodeId> {
        let mut fixed: BTreeMap<usize, (u64, u64)> = BTreeMap::new();
        let mut others = Vec::new();
        for &condition in conditions {
            let pinned = self
                .rewrite
                .from
                .pinned_input(condition)
                .and_then(|(field, value)| {
                    let place = &self.packing.places[field];
                    let (mask, bits) = fixed.entry(place.word).or_default();
                    let stored = place
                        .stored(value as u64)
                        .filter(|_| *mask & place.mask() << place.shift == 0)?;
                    (*mask, *bits) = (
                        *mask | place.mask() << place.shift,
                        *bits | stored << place.shift,
                    );
                    Some(())
                });
            others.extend(pinned.is_none().then(|| self.rewrite.get(condition)));
        }
        let graph = &mut *self.rewrite.to;
        let others = joined_by_root(graph, others);
        let compare = |(word, (mask, bits)): (usize, (u64, u64))| {
            let word = access::word(graph, word);
            let chosen = graph.with(Binary::And, word, mask as i64);
            graph.with(Binary::Equal, chosen, bits as i64)
        };
        fixed.into_iter().map(compare).chain(others).collect()
    }
}

/// Those worth comparing a condition with. A block may have thousands.
fn latest<T>(steps: &[T]) -> &[T] {
    &steps[steps.len().saturating_sub(32)..]
}

/// The bodies of blocks, with a block of nothing but blocks replaced by those.
fn bodies(blocks: &[Step]) -> Vec<&[Step]> {
    let mut found = Vec::new();
    for block in blocks {
        match block {
            Step::Block(body) if body.iter().all(|it| matches!(it, Step::Block(_))) => {
                found.extend(bodies(body));
            }
            Step::Block(body) => found.push(body),
            _ => unreachable!("these are blocks"),
        }
    }
    found
}

fn joined_by_root(graph: &mut Graph, conditions: Vec<NodeId>) -> Vec<NodeId> {
    let (mut joined, mut places) = (Vec::new(), FxHashMap::default());
    for condition in conditions {
        let root = Some(graph.root(condition)).filter(|&it| graph.range(it).len() <= LARGEST_ROOT);
        let place = *(places.entry(root.unwrap_or(condition))).or_insert(joined.len());
        match joined.get(place) {
            Some(&earlier) => joined[place] = graph.and(earlier, condition),
            None => joined.push(condition),
        }
    }
    joined
}
