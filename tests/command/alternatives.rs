//! `solve --within` and `--distinct`, held to a walk of every path.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use crate::support::{puzzle, wend};

const NODES: usize = 7;

/// Each with its source, target, label and cost.
type Roads = Vec<(usize, usize, u8, u64)>;

/// The roads of each way from `path` to a goal that repeats no node, in move order.
fn ways(roads: &Roads, goals: &[usize], path: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let at = path.last().map_or(0, |&it| roads[it].1);
    if goals.contains(&at) {
        return found.push(path.clone());
    }
    for (index, &(from, to, ..)) in roads.iter().enumerate() {
        if from == at && to != 0 && path.iter().all(|&it| roads[it].1 != to) {
            path.push(index);
            ways(roads, goals, path, found);
            path.pop();
        }
    }
}

#[test]
fn alternatives_agree_with_brute_force() {
    let (mut listed, mut merged) = (0, 0);
    for seed in 0..64 {
        let (mut rng, has_costs) = (Rng::with_seed(seed), seed % 2 == 0);
        let mut road = |_| {
            (
                rng.usize(..NODES),
                rng.usize(..NODES),
                rng.u8(..2),
                if has_costs { rng.u64(..3) } else { 1 },
            )
        };
        let roads = Roads::from_iter(BTreeSet::from_iter((0..24).map(&mut road)));
        let (goals, bound) = (
            &[NODES - 1, NODES - 2][..rng.usize(1..=2)],
            rng.usize(3..10),
        );
        let folder = puzzle(&format!(
            "state at: 0..{NODES} = 0
            move drive((from, to, name, toll) in {roads:?}) {{ require at == from; at = to; label name; {} }}
            goal at in {goals:?}
            {}",
            if has_costs { "cost toll" } else { "require toll > 0" },
            if bound < 6 { format!("within {bound} moves") } else { String::new() },
        ));
        let mut all = Vec::new();
        ways(&roads, goals, &mut Vec::new(), &mut all);
        all.retain(|it| bound >= 6 || it.len() <= bound);
        let length = |way: &Vec<usize>| (way.iter().map(|&it| roads[it].3).sum::<u64>(), way.len());
        all.sort_by_key(length);
        let Some(best) = all.first().map(length) else {
            continue;
        };
        let slack = rng.u64(..4);
        for (flags, slack, is_distinct) in [
            (format!("--within {slack}"), Some(slack), false),
            (format!("--within {slack} --distinct"), Some(slack), true),
            ("--distinct".into(), None, true),
        ] {
            let near = all.iter().filter(|it| {
                slack.map_or(length(it) == best, |slack| length(it).0 <= best.0 + slack)
            });
            let labels =
                near.map(|way| Vec::from_iter(way.iter().map(|&it| roads[it].2.to_string())));
            let (mut expected, mut seen) = (Vec::from_iter(labels), BTreeSet::new());
            let before = expected.len();
            expected.retain(|labels| {
                let mut sorted = labels.clone();
                sorted.sort();
                !is_distinct || seen.insert(sorted)
            });
            (listed, merged) = (listed + expected.len(), merged + before - expected.len());
            let ran = folder.wend(&format!("solve test.puzzle --all --json {flags}"));
            ran.has_fields(json!({"paths": expected, "alternatives": expected.len()}));
        }
    }
    assert!(
        listed > 200 && merged > 50,
        "{listed} listed, {merged} merged"
    );
}

#[test]
fn distinct_does_not_go_through_every_order() {
    let text =
        "state done: set of 1..14 = {}\nmove do(n in 1..14) { done |= {n} }\ngoal len(done) == 14";
    let ran = puzzle(text)
        .wend("solve test.puzzle --count --distinct")
        .exits(0);
    ran.says("There are 87,178,291,200 optimal")
        .says("the moves, there is 1 optimal solution.");
}

#[test]
fn unordered_hides_no_alternative() {
    let rules = "state heap: list[2] of 0..1 = [1, 0]\ngoal sum(heap) == 2\nmove flip(i in 0..1) { heap[i] = 1 - heap[i] }";
    for promise in ["", "unordered heap"] {
        let ran = puzzle(&format!("{rules}\n{promise}"))
            .wend("solve test.puzzle --all --within 2 --print moves");
        ran.prints("1\n3\n");
    }
}

#[test]
fn a_limit_or_an_objective_is_no_full_list() {
    let ran = wend("solve puzzles/knight.puzzle --set to=c2 --all --within 9 --max-states 30");
    ran.exits(3).says("Not all the solutions were found.");
    let text = "state x: 0..3 = 0\nmove add(n in 1..3) { x += n }\ngoal x == 3";
    let ran = puzzle(text).wend("solve test.puzzle --all --within 2 --max-moves 2 --print moves");
    ran.exits(3).prints("1\n2\n2\n");
    let text = "state x: 0..3 = 0\nmove up { x += 1 }\nmaximize x";
    puzzle(text)
        .wend("solve test.puzzle --all --within 1")
        .exits(2)
        .complains("its objective");
    puzzle(text)
        .wend("solve test.puzzle --all --distinct")
        .exits(0)
        .says("1.  up, up, up");
    wend("solve puzzles/knight.puzzle --within 2")
        .exits(2)
        .complains("--all");
}
