//! Puzzles with so few states that brute force can say everything of them.

use std::fmt::Write;

use fastrand::Rng;

/// One that ends after two moves, and without the generator's promises, which need not be true.
pub fn free_puzzle(seed: u64) -> String {
    let mut text = String::from("state fuel: 0..2 = 2\ngoal fuel < 2\n");
    for line in super::free::puzzle(seed).lines() {
        let opens_body = |&(at, _): &(usize, &str)| {
            line[..at].matches('(').count() == line[..at].matches(')').count()
        };
        match line.match_indices('{').find(opens_body) {
            _ if line.starts_with("unordered") || line.starts_with("out = ") => {}
            Some((at, _)) if line.starts_with("move ") => {
                writeln!(text, "{}{{ fuel -= 1\n{}", &line[..at], &line[at + 1..]).unwrap();
            }
            _ => writeln!(text, "{line}").unwrap(),
        }
    }
    text
}

/// A walk in a small graph, with some of: costs, free moves, several starts, shared labels,
/// constraints and an objective.
pub fn graph(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let size = rng.usize(4..16);
    let mut node = || rng.usize(..size);
    let (first, second, goal, other_goal, banned) = (node(), node(), node(), node(), node());
    let mut text = format!("state at: 0..{size} = ");
    match rng.u8(..3) {
        0 => writeln!(text, "one of [{first}, {second}]").unwrap(),
        _ => writeln!(text, "{first}").unwrap(),
    }
    let has_costs = rng.bool();
    for name in ["walk", "ride", "sail"] {
        let row = |_| Vec::from_iter((0..2).map(|_| rng.usize(..size + size / 2)));
        let ends: Vec<_> = (0..=size).map(row).collect();
        let cost = format!("cost (at + way) % {}", rng.u8(1..4));
        let cost = if has_costs { cost.as_str() } else { "" };
        let label = ["", "label \"to {at}\""][usize::from(rng.u8(..3) == 0)];
        writeln!(text, "const {name}s = {ends:?}").unwrap();
        let body = format!("{cost}\nat = {name}s[at][way]\n{label}");
        writeln!(text, "move {name}(way in 0..1) {{ {body} }}").unwrap();
    }
    writeln!(text, "never at == {banned}\nnever at % 4 == 3").unwrap();
    text + &match rng.u8(..5) {
        0 => format!("goal at > {goal} / 2\nmaximize at % 3"),
        _ => format!("goal at in {{{goal}, {other_goal}}}"),
    }
}
