//! What a move's writes come to in one region.

use std::collections::BTreeMap;

use super::Change;
use super::partial::{Partial, SlotFunction};
use super::scope::Scope;
use crate::compile::lower::Effect;

pub enum NoValue {
    /// No real move is made in the region.
    Impossible,
    Undecided(SlotFunction),
}

impl Scope<'_> {
    /// Unless it `may_split`, what is undecided becomes an unknown change.
    pub fn changes(
        &mut self,
        effect: &Effect,
        may_split: bool,
    ) -> Result<Vec<(usize, Change)>, NoValue> {
        let ask = |value: &Partial| match value.split() {
            Some(split) if may_split => Err(NoValue::Undecided(split)),
            _ => Ok(()),
        };
        let mut written: BTreeMap<usize, Partial> = BTreeMap::new();
        for write in &effect.writes {
            let when = self.value(write.when);
            if when.known() == Some(0) {
                continue;
            }
            let at = self.value(write.at);
            let field = at
                .known()
                .and_then(|at| write.fields.iter().nth(at as usize));
            if let (Some(_), Some(field)) = (when.known(), field) {
                written.insert(field, self.value(write.value));
            } else {
                ask(&when).and(ask(&at))?;
                written.extend(write.fields.iter().map(|field| (field, Partial::ANYTHING)));
            }
        }
        let mut changes = Vec::new();
        for (field, value) in written {
            let slots = self.slots.of_field(field);
            let (first, is_set) = (
                slots.start,
                slots.is_empty() || self.slots.is_bit(slots.start),
            );
            match (self.bits(&value), &value) {
                (Some(bits), _) if is_set => {
                    for (slot, bit) in slots.zip(bits) {
                        let off = i64::from(bit.is_flipped);
                        changes.extend(match bit.slot.map(usize::from) {
                            None => self.constant(slot, off)?,
                            Some(source) if source == slot && off == 0 => None,
                            Some(source) => self.function(slot, source, &[off, 1 - off])?,
                        });
                    }
                }
                _ if !is_set && self.slots.is_wide(first) => changes.push((first, Change::Unknown)),
                (_, Partial::Known(value)) => changes.extend(self.constant(first, *value)?),
                (_, Partial::Of(split)) if !is_set => {
                    changes.extend(self.function(first, split.slot, &split.table)?);
                }
                _ => {
                    ask(&value)?;
                    changes.extend(slots.map(|slot| (slot, Change::Unknown)));
                }
            }
        }
        Ok(changes)
    }

    /// No real move stores what a slot has no room for: its domain or narrowing sees to that.
    fn constant(&self, slot: usize, result: i64) -> Result<Option<(usize, Change)>, NoValue> {
        let value = self
            .slots
            .stored(slot, result as u64)
            .ok_or(NoValue::Impossible)?;
        Ok((self.allowed(slot)[..] != [value]).then_some((slot, Change::To(value))))
    }

    fn function(
        &mut self,
        slot: usize,
        source: usize,
        results: &[i64],
    ) -> Result<Option<(usize, Change)>, NoValue> {
        let slots = self.slots;
        let stored: Vec<Option<u32>> = results
            .iter()
            .map(|&it| slots.stored(slot, it as u64))
            .collect();
        if stored.iter().all(Option::is_none) {
            return Err(NoValue::Impossible);
        }
        if stored.contains(&None) {
            let table = stored.iter().map(|it| it.is_some().into()).collect();
            return Err(NoValue::Undecided(SlotFunction {
                slot: source,
                table,
            }));
        }
        let (mut table, mut is_copy) = (vec![0; slots.values(source).len()], true);
        self.spend(table.len() / 4);
        for (&old, new) in self
            .allowed(source)
            .iter()
            .zip(stored.into_iter().flatten())
        {
            table[old as usize] = new;
            is_copy &= slots.meaning(source, old) == slots.meaning(slot, new);
        }
        let change = Change::From {
            source,
            table: table.into(),
            is_copy,
        };
        Ok((!is_copy || source != slot).then_some((slot, change)))
    }
}
