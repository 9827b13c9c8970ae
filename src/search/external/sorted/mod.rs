//! Sets of states as sorted, compressed records, in memory or in files.
//!
//! [`records`] are compressed into a [`Block`], blocks follow each other in a [`SortedRun`], and
//! runs are cut into [`Slice`]s that threads merge side by side.

mod block;
mod frame_file;
pub mod records;
mod run;
mod slice;

pub use block::{Block, BlockPacker};
pub use frame_file::{DiskUsage, FilePosition, FrameFile};
pub use records::RecordFormat;
pub use run::{Blocks, RunWriter, SortedRun};
pub use slice::{Slice, Slicer};

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use fastrand::Rng;

    use super::*;
    use crate::search::memory::Budget;

    /// Words of every length, with many repeats.
    fn random_records(rng: &mut Rng, form: RecordFormat) -> Vec<u64> {
        let words: Vec<u64> = (0..rng.usize(2..40))
            .map(|_| rng.u64(..) >> rng.u32(..64))
            .collect();
        (0..rng.usize(..90) * form.stride)
            .map(|_| words[rng.usize(..words.len())])
            .collect()
    }

    #[test]
    fn runs_merge_as_maps_do() {
        for seed in 0..400 {
            let rng = &mut Rng::with_seed(seed);
            let (form, budget) = (
                RecordFormat::new(rng.usize(1..4), rng.bool()),
                Budget::new(None),
            );
            let packer = BlockPacker {
                form,
                block_words: rng.usize(1..20) * form.stride,
                budget: budget.clone(),
            };
            let [fresh, known] = [4, 2]
                .map(|runs| -> Vec<_> { (0..runs).map(|_| random_records(rng, form)).collect() });
            let mut expected = BTreeMap::<&[u64], &[u64]>::new();
            for record in fresh.iter().flat_map(|it| it.chunks(form.stride)) {
                let least = expected.entry(&record[..form.width]).or_insert(record);
                *least = record.min(least);
            }
            for record in known.iter().flat_map(|it| it.chunks(form.stride)) {
                expected.remove(&record[..form.width]);
            }
            let run = |records: &Vec<u64>| {
                let mut records = records.clone();
                form.sort(&mut records);
                let reread = |it: Block| {
                    Block::parse(form, it.bytes().into(), &budget)
                        .unwrap()
                        .unwrap()
                };
                SortedRun::held(
                    packer
                        .pack(&records)
                        .unwrap()
                        .into_iter()
                        .map(reread)
                        .collect(),
                )
            };
            let runs = |all: &[Vec<u64>]| all.iter().map(run).collect();
            let mut slicer = Slicer::new(runs(&fresh), runs(&known), &budget).unwrap();
            let (mut merged, mut records) = (Vec::new(), Vec::new());
            while let Some(slice) = slicer.next(rng.usize(1..100)).unwrap() {
                slice.merge(form, &mut records, &mut Vec::new());
                merged.append(&mut records);
            }
            assert_eq!(
                merged,
                expected.into_values().collect::<Vec<_>>().concat(),
                "seed {seed}"
            );
        }
    }
}
