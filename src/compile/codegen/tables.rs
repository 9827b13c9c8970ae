//! Code for tables: arithmetic where the entries follow a simple rule, and else a load of the
//! narrowest type that holds them.

use rustc_hash::FxHashMap;

use super::{CodeGenerator, ConditionCode, MemoryType, Register};
use crate::compile::lower::graph::{NodeId, TableId};

#[derive(Default)]
pub struct TableImage {
    bytes: Vec<u8>,
    placed: FxHashMap<TableId, PlacedTable>,
}

#[derive(Clone, Copy)]
struct PlacedTable {
    offset: usize,
    entry: MemoryType,
}

impl TableImage {
    fn place(&mut self, table: TableId, values: &[i64]) -> PlacedTable {
        *self.placed.entry(table).or_insert_with(|| {
            let is_signed = values.iter().any(|&value| value < 0);
            let magnitudes = values
                .iter()
                .fold(0, |all, &value| all | value ^ value >> 63);
            let bits = 64 - magnitudes.leading_zeros() + u32::from(is_signed);
            let size = bits.div_ceil(8).next_power_of_two().min(8) as usize;
            let offset = self.bytes.len().next_multiple_of(8);
            self.bytes.resize(offset, 0);
            for value in values {
                let bytes = value.to_ne_bytes();
                self.bytes.extend(if cfg!(target_endian = "little") {
                    &bytes[..size]
                } else {
                    &bytes[8 - size..]
                });
            }
            let entry = MemoryType {
                bytes: size,
                is_signed,
            };
            PlacedTable { offset, entry }
        })
    }

    /// As words, so that every entry is aligned.
    pub fn into_words(mut self) -> Vec<u64> {
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        self.bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| u64::from_ne_bytes(word))
            .collect()
    }
}

impl CodeGenerator<'_> {
    pub(super) fn look_up(&mut self, table: TableId, first: i64, index: NodeId) -> Register {
        let (values, index) = (self.graph.table(table), self.value(index));
        if let Some(computed) = self.by_rule(values, first, index) {
            return computed;
        }
        let PlacedTable { offset, entry } = self.tables.place(table, values);
        let size = entry.bytes;
        let displacement = i32::try_from(offset as i128 - i128::from(first) * size as i128);
        let (address, displacement) = match displacement {
            Ok(displacement) => (self.element(self.table_base, index, size), displacement),
            Err(_) => {
                let place = self.plus(index, ((offset / size) as i64).wrapping_sub(first));
                (self.element(self.table_base, place, size), 0)
            }
        };
        self.code.load(entry, address, displacement)
    }

    fn by_rule(&mut self, values: &[i64], first: i64, index: Register) -> Option<Register> {
        let slope = values.get(1)?.wrapping_sub(values[0]);
        if values
            .windows(2)
            .all(|pair| pair[1].wrapping_sub(pair[0]) == slope)
        {
            let scaled = self.times(index, slope);
            return Some(self.plus(scaled, values[0].wrapping_sub(first.wrapping_mul(slope))));
        }
        // A bool that is true, or false, on one stretch alone.
        let stretches: Vec<&[i64]> = values.chunk_by(|a, b| a == b).take(4).collect();
        if !(2..=3).contains(&stretches.len()) || stretches.iter().any(|it| it[0] & !1 != 0) {
            return None;
        }
        let (start, inner) = (first + stretches[0].len() as i64, stretches[1]);
        let (is_inner, left, right) = match (stretches.len(), inner.len()) {
            (2, _) => (ConditionCode::NotLess, index, start),
            (_, 1) => (ConditionCode::Equal, index, start),
            (_, length) => {
                let into_stretch = self.plus(index, start.wrapping_neg());
                (ConditionCode::Below, into_stretch, length as i64)
            }
        };
        let code = if inner[0] == 1 {
            is_inner
        } else {
            is_inner.negated()
        };
        Some(self.compare_with(code, left, right))
    }
}
