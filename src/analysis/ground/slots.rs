//! The slots of a state: its fields, with every set split into its bits.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::compile::layout::{BitField, Layout};

/// A slot with more values than this is *wide*, and nothing is derived about it.
const MOST_VALUES: u64 = 1 << 18;
const MOST_SLOTS: usize = 1 << 13;

/// Some of the numbers that a slot stores, ascending.
pub type Values = Arc<[u32]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotOrigin {
    pub variable: usize,
    pub field: usize,
    /// Which bit, if the field is part of a set.
    pub bit: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Slots {
    pub places: Vec<BitField>,
    /// Words in a state.
    pub width: usize,
    pub origins: Vec<SlotOrigin>,
    /// Empty for a wide slot.
    values: Vec<Values>,
    of_fields: Vec<Range<usize>>,
}

impl Slots {
    pub fn new(layout: &Layout) -> Option<Self> {
        let mut is_set = vec![false; layout.maxima.len()];
        for field in layout.bit_fields() {
            is_set[field] = true;
        }
        let (mut places, mut origins, mut of_fields) = (Vec::new(), Vec::new(), Vec::new());
        for (variable, (shape, first)) in layout.variables().enumerate() {
            for (field, &is_set) in is_set
                .iter()
                .enumerate()
                .skip(first)
                .take(shape.field_count())
            {
                let (place, before) = (&layout.packing.places[field], places.len());
                let bits = (0..place.bits()).map(Some).filter(|_| is_set);
                for bit in bits.chain((!is_set).then_some(None)) {
                    places.push(bit.map_or(place.clone(), |bit| BitField {
                        shift: place.shift + bit,
                        max: 1,
                        ..place.clone()
                    }));
                    origins.push(SlotOrigin {
                        variable,
                        field,
                        bit,
                    });
                }
                of_fields.push(before..places.len());
                (places.len() <= MOST_SLOTS).then_some(())?;
            }
        }
        Some(Self {
            origins,
            of_fields,
            ..Self::of_places(places, layout.width())
        })
    }

    /// Slots that come from no puzzle's fields.
    pub fn of_places(places: Vec<BitField>, width: usize) -> Self {
        let mut by_max = FxHashMap::<u64, Values>::default();
        let all = |place: &BitField| {
            let count = Some(place.max).filter(|&max| max < MOST_VALUES);
            let listed = || (0..count.map_or(0, |max| max as u32 + 1)).collect();
            Arc::clone(by_max.entry(place.max).or_insert_with(listed))
        };
        Self {
            values: places.iter().map(all).collect(),
            places,
            width,
            origins: Vec::new(),
            of_fields: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn values(&self, slot: usize) -> &Values {
        &self.values[slot]
    }

    pub fn is_wide(&self, slot: usize) -> bool {
        self.values[slot].is_empty()
    }

    pub fn is_bit(&self, slot: usize) -> bool {
        self.origins[slot].bit.is_some()
    }

    pub fn of_field(&self, field: usize) -> Range<usize> {
        self.of_fields[field].clone()
    }

    pub fn read(&self, slot: usize, state: &[u64]) -> u32 {
        self.places[slot].read(state) as u32
    }

    /// The field's value that a stored number stands for. Unlike those, it compares across slots.
    pub fn meaning(&self, slot: usize, stored: u32) -> u64 {
        self.places[slot].value(stored.into())
    }

    pub fn stored(&self, slot: usize, meaning: u64) -> Option<u32> {
        self.places[slot].stored(meaning).map(|it| it as u32)
    }

    /// For each variable, its slots that can vary, unless one of them is wide.
    pub fn by_variable(&self) -> Vec<Vec<usize>> {
        let varying: Vec<usize> = (0..self.len())
            .filter(|&slot| self.values[slot].len() != 1)
            .collect();
        varying
            .chunk_by(|&a, &b| self.origins[a].variable == self.origins[b].variable)
            .filter(|slots| !slots.iter().any(|&slot| self.is_wide(slot)))
            .map(<[usize]>::to_vec)
            .collect()
    }
}
