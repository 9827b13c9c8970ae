//! Guides that need no rules: how much a variable holds, and how its lists are ordered.
//!
//! Whether more or less of each is better is left to trials.

use crate::compile::layout::{BitField, Layout, Shape};
use crate::search::guide::GuideFn;

pub struct CollectionGuide {
    pub variable: usize,
    measure: Measure,
}

enum Measure {
    /// The sum of some ints, or of the lengths of some lists.
    Total(Vec<BitField>),
    Members(Vec<BitField>),
    Occupied(Vec<BitField>),
    /// The items that come after a less one, or after a greater one.
    Covering {
        stacks: Vec<Stack>,
        less: bool,
    },
    /// The items that differ from the one before.
    Changes(Vec<Stack>),
}

/// A list of small values, whose length varies.
#[derive(Clone)]
struct Stack {
    length: BitField,
    shortest: usize,
    items: Vec<BitField>,
}

#[derive(Default)]
struct VariableFields {
    ints: Vec<BitField>,
    bits: Vec<BitField>,
    lengths: Vec<BitField>,
    stacks: Vec<Stack>,
}

pub fn collection_guides(layout: &Layout) -> Vec<CollectionGuide> {
    let mut guides = Vec::new();
    for (variable, (shape, first)) in layout.variables().enumerate() {
        let mut parts = VariableFields::default();
        parts.gather(shape, &layout.packing.places[first..]);
        let VariableFields {
            ints,
            bits,
            lengths,
            stacks,
        } = parts;
        let covering = |less| Measure::Covering {
            stacks: stacks.clone(),
            less,
        };
        let measures = [
            (!ints.is_empty()).then_some(Measure::Total(ints)),
            (!bits.is_empty()).then_some(Measure::Members(bits)),
            (lengths.len() > 1).then(|| Measure::Occupied(lengths.clone())),
            (!lengths.is_empty()).then_some(Measure::Total(lengths)),
            (!stacks.is_empty()).then(|| covering(true)),
            (!stacks.is_empty()).then(|| covering(false)),
            (!stacks.is_empty()).then(|| Measure::Changes(stacks.clone())),
        ];
        guides.extend(
            measures
                .into_iter()
                .flatten()
                .map(|measure| CollectionGuide { variable, measure }),
        );
    }
    guides
}

impl VariableFields {
    /// The shape's fields come first in `places`.
    fn gather(&mut self, shape: &Shape, places: &[BitField]) {
        match shape {
            Shape::Int { .. } | Shape::OneOf(_) => self.ints.push(places[0].clone()),
            Shape::Bits { .. } => self.bits.extend_from_slice(&places[..shape.field_count()]),
            Shape::Ascending(_) => self.lengths.push(places[0].clone()),
            Shape::List { lengths, items } if lengths.len() > 1 => {
                self.lengths.push(places[0].clone());
                if let (Some((shortest, _)), 1) = (lengths.as_range(), items[0].field_count()) {
                    self.stacks.push(Stack {
                        length: places[0].clone(),
                        shortest: shortest as usize,
                        items: places[1..=items.len()].to_vec(),
                    });
                }
            }
            _ => (shape.placed_items(0))
                .for_each(|(item, first)| self.gather(item, &places[first..])),
        }
    }
}

fn value(place: &BitField, state: &[u64]) -> i64 {
    place.value(place.read(state)) as i64
}

impl Stack {
    fn items<'a>(&'a self, state: &'a [u64]) -> impl Iterator<Item = i64> {
        let length = self.shortest + value(&self.length, state) as usize;
        self.items.iter().take(length).map(|it| value(it, state))
    }

    fn covering(&self, state: &[u64], less: bool) -> u32 {
        let (flip, mut least) = (-i64::from(!less), i64::MAX);
        let covers = |item: i64| {
            least = least.min(item ^ flip);
            u32::from(item ^ flip > least)
        };
        self.items(state).map(covers).sum()
    }

    fn changes(&self, state: &[u64]) -> u32 {
        let mut last = None;
        let differs = |item| u32::from(last.replace(item).is_some_and(|it| it != item));
        self.items(state).map(differs).sum()
    }
}

impl CollectionGuide {
    /// What it measures of the variable.
    pub fn description(&self) -> &'static str {
        match self.measure {
            Measure::Total(_) => "the total",
            Measure::Members(_) => "the members",
            Measure::Occupied(_) => "the lists in use",
            Measure::Covering { less: true, .. } => "the items after a less one",
            Measure::Covering { less: false, .. } => "the items after a greater one",
            Measure::Changes(_) => "the items unlike the one before",
        }
    }

    /// About how many fields it reads.
    pub fn fields(&self) -> usize {
        match &self.measure {
            Measure::Total(places) | Measure::Members(places) | Measure::Occupied(places) => {
                places.len()
            }
            Measure::Covering { stacks, .. } | Measure::Changes(stacks) => {
                stacks.iter().map(|it| 1 + it.items.len() / 2).sum()
            }
        }
    }
}

impl GuideFn for CollectionGuide {
    fn rating(&self, state: &[u64]) -> f32 {
        let count: u32 = match &self.measure {
            Measure::Total(places) => return places.iter().map(|it| value(it, state) as f32).sum(),
            Measure::Members(places) => places.iter().map(|it| it.read(state).count_ones()).sum(),
            Measure::Occupied(places) => places
                .iter()
                .map(|it| u32::from(value(it, state) > 0))
                .sum(),
            Measure::Covering { stacks, less } => {
                stacks.iter().map(|it| it.covering(state, *less)).sum()
            }
            Measure::Changes(stacks) => stacks.iter().map(|it| it.changes(state)).sum(),
        };
        count as f32
    }
}
