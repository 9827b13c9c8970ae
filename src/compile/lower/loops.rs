//! Loops that run at search time.
//!
//! Which values a loop carries, in what form and within what range, is found by lowering its
//! body again and again until what a round leaves fits what it started with.

use rustc_hash::{FxHashMap, FxHashSet};

use super::carrying::ROOM_TO_GROW;
use super::flow::{Escape, SymbolicFlow};
use super::graph::{Binary, Carry, Graph, Interval, LARGEST_ROOT, Loop, NodeId, ZERO};
use super::join::Join;
use super::symbolic::{PendingStore, Ray, StoredItems, Sym, Symbolic};
use super::{Abort, Lowered, Lowerer, Risk, RiskKind};
use crate::lang::diagnostic::Span;

/// Passes after which ranges leap ahead, tables stop growing, and growing collections are boxed.
const PATIENT_PASSES: u32 = 2;
const LAST_PASS_WITH_TABLES: u32 = 3;
const LAST_PASS_UNBOXED: u32 = 6;
const MOST_PASSES: u32 = 40;
const DEEPEST: u32 = 60;

/// How a loop was left. It is also `BAILED` where native code has gone round too often.
mod ending {
    pub const NORMAL: i64 = 0;
    pub const BAILED: i64 = 1;
    pub const ILLEGAL: i64 = 2;
    pub const MISSING: i64 = 3;
    pub const RETURNED: i64 = 4;
}

/// Whether to go round again, unless something has escaped.
pub struct Onward {
    pub again: NodeId,
    pub counter: Option<Carry>,
}

pub struct Carrier {
    pub depth: u32,
    pass: u32,
    pub handles_collections: bool,
    made: FxHashSet<NodeId>,
    /// Those that fit in this pass.
    kept: FxHashMap<NodeId, Carry>,
}

impl Carrier {
    pub fn may_grow_tables(&self) -> bool {
        self.pass <= LAST_PASS_WITH_TABLES
    }

    /// Gives a short list that keeps growing all the room that it will get.
    pub fn make_room(&self, items: &mut [Vec<Symbolic>]) {
        if let [_, inside, next] = items
            && self.pass >= PATIENT_PASSES
            && (inside.len() + 1..ROOM_TO_GROW).contains(&next.len())
        {
            next.resize(ROOM_TO_GROW, next[next.len() - 1].clone());
        }
    }

    /// The node for the start of a round. It is `inside` again if that holds the other two.
    pub fn carry(&mut self, graph: &mut Graph, column: [Option<NodeId>; 3]) -> NodeId {
        let [first, inside, next] = column;
        let mut present = column.into_iter().flatten();
        let sample = present.next().unwrap_or(ZERO);
        if present.clone().all(|id| id == sample)
            && (first.is_some() || graph.as_constant(sample).is_some())
        {
            return sample;
        }
        let range = present.fold(graph.range(sample), |range, id| range.hull(graph.range(id)));
        let carried = inside.filter(|id| self.made.contains(id) && !self.kept.contains_key(id));
        let range = match carried {
            Some(inside) if graph.range(inside) == range => {
                let first = first.unwrap_or_else(|| graph.constant(range.lo));
                let next = next.unwrap_or(inside);
                self.kept.insert(
                    inside,
                    Carry {
                        inside,
                        first,
                        next,
                    },
                );
                return inside;
            }
            Some(inside) if self.pass >= PATIENT_PASSES => widened(graph.range(inside), range),
            _ => range,
        };
        let fresh = graph.carried(self.depth, range);
        self.made.insert(fresh);
        fresh
    }
}

fn widened(old: Interval, new: Interval) -> Interval {
    let above = [1, LARGEST_ROOT as i64 - 1]
        .into_iter()
        .find(|&hi| new.hi <= hi);
    Interval::new(
        if new.lo == old.lo {
            old.lo
        } else if new.lo >= 0 {
            0
        } else {
            i64::MIN
        },
        if new.hi == old.hi {
            old.hi
        } else {
            above.unwrap_or(i64::MAX)
        },
    )
}

/// One lowering of a loop's body.
struct LoopPass {
    /// The environment's slots, then the value returned.
    next: Vec<Sym>,
    onward: Onward,
    ending: NodeId,
    /// The ways to leave, the last in the body first.
    endings: Vec<(i64, Risk)>,
}

impl Lowerer<'_> {
    pub(super) fn repeat(
        &mut self,
        enter: NodeId,
        span: Span,
        mut body: impl FnMut(&mut Self) -> Lowered<Onward>,
    ) -> Lowered<()> {
        let reach = self.reach();
        let enter = self.graph.and(reach, enter);
        let first: Vec<Sym> = self.env.slots().cloned().chain([Sym::UNDEFINED]).collect();
        let mut inside = first.clone();
        let mut carrier = Carrier {
            depth: self.depth,
            pass: 0,
            handles_collections: false,
            made: FxHashSet::default(),
            kept: FxHashMap::default(),
        };
        while carrier.pass < MOST_PASSES && self.depth < DEEPEST {
            let settled = self.rehearse(|this| {
                let round = this.round(&inside, span, &mut body)?;
                Ok(this
                    .settle(&first, &mut inside, &round.next, &mut carrier)
                    .then_some(round))
            })?;
            if let Some(round) = settled {
                self.origins.repetition.get_or_insert(span);
                self.close(enter, &inside, round, carrier);
                return Ok(());
            }
            carrier.pass += 1;
        }
        Err(Abort::TooLarge(span))
    }

    fn round(
        &mut self,
        inside: &[Sym],
        span: Span,
        body: impl FnOnce(&mut Self) -> Lowered<Onward>,
    ) -> Lowered<LoopPass> {
        self.env
            .slots_mut()
            .zip(inside)
            .for_each(|(slot, value)| *slot = value.clone());
        self.depth += 1;
        let was_carried = std::mem::replace(&mut self.is_carried, true);
        let (onward, SymbolicFlow { events, .. }) = self.scope(body);
        self.is_carried = was_carried;
        self.depth -= 1;
        let kind = RiskKind::Repetition;
        let mut round = LoopPass {
            next: Vec::new(),
            onward: onward?,
            ending: ZERO,
            endings: vec![(ending::BAILED, Risk { kind, span })],
        };
        let mut returned = Sym::UNDEFINED;
        for event in events.into_iter().rev() {
            let ending = match event.escape {
                Escape::Illegal => ending::ILLEGAL,
                Escape::Bail => ending::BAILED,
                Escape::Missing => ending::MISSING,
                Escape::Break(env) => {
                    self.merge_env(event.when, &env);
                    ending::NORMAL
                }
                Escape::Return(value)
                    if round.endings.iter().any(|it| it.0 == ending::RETURNED) =>
                {
                    returned = self.choose(event.when, &value, &returned);
                    ending::RETURNED
                }
                Escape::Return(value) => {
                    returned = value;
                    ending::RETURNED
                }
            };
            round.endings.push((ending, event.risk));
            let ending = self.graph.constant(ending);
            round.ending = self.graph.select(event.when, ending, round.ending);
            round.onward.again = self.graph.and_not(round.onward.again, event.when);
        }
        round.next = self.env.slots().cloned().chain([returned]).collect();
        Ok(round)
    }

    /// Makes `inside` hold both `first` and `next`, and says whether it did already.
    fn settle(
        &mut self,
        first: &[Sym],
        inside: &mut [Sym],
        next: &[Sym],
        carrier: &mut Carrier,
    ) -> bool {
        carrier.kept.clear();
        let mut is_settled = true;
        for ((first, inside), next) in first.iter().zip(inside).zip(next) {
            let slots = [first, &*inside, next];
            let forms = slots.map(|slot| slot.form.clone());
            let defined = carrier.carry(&mut self.graph, slots.map(|slot| Some(slot.defined)));
            let mut form = self.join(&forms, &mut Join::Carry(carrier));
            if form != inside.form && carrier.pass > LAST_PASS_UNBOXED {
                carrier.handles_collections = true;
                form = self.join(&forms, &mut Join::Carry(carrier));
                carrier.handles_collections = false;
            }
            let joined = Sym { defined, form };
            is_settled &= joined == *inside;
            *inside = joined;
        }
        is_settled
    }

    fn close(&mut self, enter: NodeId, inside: &[Sym], round: LoopPass, carrier: Carrier) {
        let mut carried = vec![Carry {
            inside: self
                .graph
                .carried(self.depth, Interval::new(ending::NORMAL, ending::RETURNED)),
            first: ZERO,
            next: round.ending,
        }];
        carried.extend(
            round
                .onward
                .counter
                .into_iter()
                .chain(carrier.kept.into_values()),
        );
        carried[1..].sort_by_key(|carry| carry.inside);
        let insides: Vec<NodeId> = carried.iter().map(|carry| carry.inside).collect();
        let after = self.graph.repeat(Loop {
            depth: self.depth,
            enter,
            again: round.onward.again,
            carried,
        });
        let ended = after[0];
        let after: FxHashMap<NodeId, NodeId> = insides.into_iter().zip(after).collect();
        let outside = |id| after.get(&id).copied().unwrap_or(id);
        let mut values = inside.iter().map(|slot| Sym {
            defined: outside(slot.defined),
            form: slot.form.with_nodes(&outside),
        });
        self.env
            .slots_mut()
            .zip(&mut values)
            .for_each(|(slot, value)| *slot = value);
        let escapes = [
            (ending::BAILED, Escape::Bail),
            (ending::ILLEGAL, Escape::Illegal),
            (ending::MISSING, Escape::Missing),
            (
                ending::RETURNED,
                Escape::Return(values.next().unwrap_or(Sym::UNDEFINED)),
            ),
        ];
        for (ending, escape) in escapes {
            if let Some(&(_, risk)) = round.endings.iter().rfind(|it| it.0 == ending) {
                let happened = self.graph.with(Binary::Equal, ended, ending);
                self.raise_as(happened, escape, risk);
            }
        }
    }
}

impl Symbolic {
    /// The same form over other nodes. One that has none to change stays shared.
    fn with_nodes(&self, change: &impl Fn(NodeId) -> NodeId) -> Self {
        let mut changes = false;
        self.for_each_node(&mut |id| changes |= change(id) != id);
        let each = |forms: &[Self]| {
            forms
                .iter()
                .map(|it| it.with_nodes(change))
                .collect::<Vec<_>>()
        };
        match self {
            Self::Absent | Self::Known(_) => self.clone(),
            _ if !changes => self.clone(),
            Self::Scalar(kind, id) => Self::Scalar(*kind, change(*id)),
            Self::Parts(compound, parts) => Self::Parts(*compound, each(parts).into()),
            Self::Lookup(values, index) => Self::Lookup(values.clone(), change(*index)),
            Self::List(length, items) => Self::List(change(*length), items.with_nodes(change)),
            Self::Map(keys, items) => Self::Map(keys.clone(), items.with_nodes(change)),
            Self::Guarded(order, entries) => {
                let entries = entries
                    .iter()
                    .map(|(guard, it)| (change(*guard), it.with_nodes(change)));
                Self::Guarded(*order, entries.collect())
            }
            Self::Line(line) => Self::Line(Ray {
                from: line.from.map(change),
                by: line.by.map(change),
                length: change(line.length),
            }),
            Self::Range(first, last) => Self::Range(change(*first), change(*last)),
            Self::Bits(universe, words) => Self::Bits(
                universe.clone(),
                words.iter().map(|&id| change(id)).collect(),
            ),
            Self::Boxed(handle) => Self::Boxed(change(*handle)),
        }
    }
}

impl StoredItems {
    fn with_nodes(&self, change: &impl Fn(NodeId) -> NodeId) -> Self {
        let base: Vec<Symbolic> = self.base.iter().map(|it| it.with_nodes(change)).collect();
        let store = |store: &PendingStore| PendingStore {
            value: store.value.with_nodes(change),
            ..*store
        };
        Self {
            base: if base == *self.base {
                self.base.clone()
            } else {
                base.into()
            },
            stores: self.stores.iter().map(store).collect(),
        }
    }
}
