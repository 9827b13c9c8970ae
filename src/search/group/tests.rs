use std::collections::BTreeSet;

use super::*;

/// Some short cycles, so that the groups vary.
fn generators(random: &mut Rng, points: usize) -> Vec<Mapping> {
    let cycle = |random: &mut Rng| {
        let (mut order, mut mapping) = (identity(points), identity(points));
        random.shuffle(&mut order);
        let length = random.usize(2..=4);
        (0..length).for_each(|it| mapping[usize::from(order[it])] = order[(it + 1) % length]);
        mapping
    };
    (0..random.usize(1..=4)).map(|_| cycle(random)).collect()
}

fn closure(generators: &[Mapping]) -> BTreeSet<Mapping> {
    let (mut all, mut waiting) = (BTreeSet::new(), vec![identity(generators[0].len())]);
    while let Some(element) = waiting.pop() {
        if all.insert(element.clone()) {
            waiting.extend(generators.iter().map(|it| compose(&element, it)));
        }
    }
    all
}

#[test]
fn a_chain_has_the_order_of_the_group_spelled_out() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let moves = generators(random, 7);
        let chain = (moves.iter()).fold(Chain::default(), |chain, it| chain.with(it, random));
        assert_eq!(
            chain.bits().exp2().round() as usize,
            closure(&moves).len(),
            "{moves:?}"
        );
    }
}

#[test]
fn stages_restore_any_scramble_of_coloured_points() {
    let control = &Control::default();
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let moves = generators(random, 8);
        let goal = Vec::from_iter((0..8).map(|_| random.u8(..4)));
        let scramble = |state: Mapping, _| compose(&state, &moves[random.usize(..moves.len())]);
        let start = (0..30).fold(goal.clone(), scramble);
        let fits = |point: usize, image: usize| goal[point] == start[image];
        let tower = Tower::new(moves.clone(), fits, 20.0, control).unwrap();
        let stages = (1..=20).find_map(|bits| tower.stages(bits.into())).unwrap();
        let made = tower.descend(&stages, vec![0], control).moves.unwrap();
        let end = (made.iter()).fold(start.clone(), |state, &it| compose(&state, &moves[it]));
        assert_eq!(end, goal, "{moves:?}");
    }
}
