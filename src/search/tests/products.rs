//! Sweeps of random products against a plain search of their coordinates.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::Coverage;
use crate::search::factored::{ILLEGAL, Product, ProductRule, Sweep, appraise, sweep};
use crate::search::{Control, Shortcut, Shortcuts, Stop, Tuning};

const SHAPES: [&[u32]; 12] = [
    &[5],
    &[2, 1, 3],
    &[7, 7],
    &[2; 14],
    &[4; 7],
    &[3; 8],
    &[5, 2, 6, 3, 4, 2, 7],
    &[70, 130],
    &[300, 3, 11],
    &[5000, 2],
    &[9, 9, 9, 9],
    &[128, 100],
];

fn random_table(rng: &mut Rng, size: u32) -> Vec<u32> {
    let mut table: Vec<_> = (0..size).collect();
    match rng.usize(..5) {
        0 => table.rotate_left(1 % size as usize),
        1 => table.fill_with(|| rng.u32(..size)),
        2 => {}
        _ => rng.shuffle(&mut table),
    }
    let illegal_rate = [0.0, 0.0, 0.1, 0.4][rng.usize(..4)];
    for entry in &mut table {
        if rng.f64() < illegal_rate {
            *entry = ILLEGAL;
        }
    }
    table
}

fn random_product(rng: &mut Rng) -> Product {
    let sizes = SHAPES[rng.usize(..SHAPES.len())].to_vec();
    let rule = |rng: &mut Rng| {
        let touched = rng.usize(1..5);
        let table = |&size| (rng.usize(..sizes.len()) < touched).then(|| random_table(rng, size));
        ProductRule {
            tables: sizes.iter().map(table).collect(),
        }
    };
    let rules = (0..[0, 2, 4, 4, 9, 9, 9, 20, 20, 70][rng.usize(..10)])
        .map(|_| rule(rng))
        .collect();
    let starts = (0..rng.usize(1..4))
        .map(|_| sizes.iter().map(|&size| rng.u32(..size)).collect())
        .collect();
    Product {
        sizes,
        starts,
        rules,
    }
}

fn reference_layers(product: &Product) -> Vec<Vec<Vec<u32>>> {
    let apply = |rule: &ProductRule, state: &[u32]| {
        let moved = |(table, &value): (&Option<Vec<u32>>, &u32)| {
            table.as_ref().map_or(value, |table| table[value as usize])
        };
        let next: Vec<_> = rule.tables.iter().zip(state).map(moved).collect();
        (!next.contains(&ILLEGAL)).then_some(next)
    };
    let (mut seen, mut layers) = (rustc_hash::FxHashSet::default(), Vec::new());
    let mut layer = product.starts.clone();
    loop {
        layer.retain(|state| !seen.contains(state) && seen.insert(state.clone()));
        if layer.is_empty() {
            return layers;
        }
        let onward = |state| {
            product
                .rules
                .iter()
                .filter_map(move |rule| apply(rule, state))
        };
        let next = layer.iter().flat_map(|state| onward(state)).collect();
        layers.push(std::mem::replace(&mut layer, next));
    }
}

fn assert_reached(found: &Sweep, layers: &[Vec<Vec<u32>>], width: usize, seed: u64) {
    let (finished, rest) = layers.split_at(found.layers.len());
    let sizes: Vec<_> = finished.iter().map(|layer| layer.len() as u64).collect();
    assert_eq!(found.layers, sizes, "seed {seed}");
    assert!(
        finished
            .iter()
            .flatten()
            .all(|state| found.reached.contains(state))
    );
    assert!(
        !rest
            .iter()
            .flatten()
            .any(|state| found.reached.contains(state))
    );
    let mut listed = Vec::new();
    let listing = found.reached.for_each_batch(|batch| {
        listed.extend_from_slice(batch);
        Ok::<_, ()>(())
    });
    assert_eq!(listing, Ok(()));
    assert_eq!(
        listed.len() as u64,
        width as u64 * sizes.iter().sum::<u64>()
    );
    let expected: BTreeSet<_> = finished.iter().flatten().map(Vec::as_slice).collect();
    assert!(expected == listed.chunks(width).collect(), "seed {seed}");
}

#[test]
fn sweeping_agrees() {
    let mut coverage = Coverage::default();
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let product = random_product(rng);
        let layers = reference_layers(&product);
        let states = layers.iter().map(Vec::len).sum::<usize>() as u64;
        let depth = layers.len() as u64 - 1;
        for round in 0..4 {
            let mut allowed = Shortcuts::all();
            for shortcut in [
                Shortcut::ThinLists,
                Shortcut::WholeWords,
                Shortcut::Backward,
                Shortcut::Vectors,
            ] {
                if (round > 0 || shortcut == Shortcut::Vectors) && !rng.bool() {
                    allowed -= shortcut;
                }
            }
            let mut control = Control {
                threads: rng.usize(1..4),
                tuning: Tuning::EAGER,
                ..Control::default()
            };
            let bytes = appraise(&product, allowed, &control)
                .expect("no limit")
                .bytes;
            let stop = match round {
                1 => (*control.max_moves.insert(rng.u64(..=depth + 1)) < depth)
                    .then_some(Stop::Moves),
                2 => (*control.max_states.insert(rng.u64(1..=states)) < states)
                    .then_some(Stop::States),
                _ => None,
            };
            control.max_memory = Some(if round == 3 { rng.u64(..bytes) } else { bytes });
            assert_eq!(appraise(&product, allowed, &control).is_some(), round != 3);
            let found = sweep(&product, allowed, &control);
            assert_reached(&found, &layers, product.sizes.len(), seed);
            match found.stop {
                Some(Stop::Memory) if round == 3 => coverage.note("memory", true),
                other => assert_eq!(other, stop, "seed {seed}"),
            }
            match found.stop {
                None => assert_eq!(found.layers.len(), layers.len(), "seed {seed}"),
                Some(Stop::Moves) => {
                    assert_eq!(Some(found.layers.len() as u64 - 1), control.max_moves)
                }
                _ => {}
            }
            let used = found.used;
            assert!(
                allowed.contains(Shortcut::ThinLists) >= used.contains(Shortcut::ThinLists)
                    && allowed.contains(Shortcut::Backward) >= used.contains(Shortcut::Backward)
            );
            assert!(allowed.contains(Shortcut::WholeWords) >= used.contains(Shortcut::WholeWords));
            coverage.note(
                "lists and words",
                used.contains(Shortcut::ThinLists) && used.contains(Shortcut::WholeWords),
            );
            coverage.note(
                "lists and backward",
                used.contains(Shortcut::ThinLists) && used.contains(Shortcut::Backward),
            );
            coverage.note("threads", found.stats.threads > 1);
            coverage.note("memory", false);
        }
    }
    coverage.confirm();
}

#[test]
fn a_product_too_large_to_number_is_refused() {
    let product = Product {
        sizes: vec![1_000_000; 5],
        starts: vec![vec![0; 5]],
        rules: Vec::new(),
    };
    let control = Control::default();
    assert_eq!(appraise(&product, Shortcuts::all(), &control), None);
    assert_eq!(
        sweep(&product, Shortcuts::all(), &control).stop,
        Some(Stop::Memory)
    );
}
