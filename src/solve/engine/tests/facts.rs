//! Shows that each shortcut is found where it applies, and is kept only while it does.

use crate::compile::NATIVE;
use crate::lang::model::Instance;
use crate::search::{Shortcut, Shortcuts, Space};
use crate::solve::engine::{CodeCache, Engine};
use crate::tests::{generators, instances, sound_starts};

fn interpreted(instance: &Instance) -> Engine<'_> {
    Engine::interpreted(instance, &sound_starts(instance), &|| false).unwrap()
}

#[test]
fn facts_are_derived_where_they_hold_and_nowhere_else() {
    let ranks_and_groups = |body: &str| {
        let text =
            format!("state xs: list[5] of 0..9 = [1, 3, 5, 7, 9]\nstate n: 0..2 = 0\n{body}");
        let instance = instances(&text).remove(0);
        let native =
            interpreted(&instance).compiled(Shortcuts::all(), None, &mut CodeCache::new(NATIVE));
        let native = native.unwrap();
        (
            native.rank_count(),
            native.factored().map(|it| {
                it.product
                    .sizes
                    .into_iter()
                    .filter(|&size| size > 1)
                    .collect()
            }),
        )
    };
    let swaps = "move a(i in 0..3) { swap xs[i], xs[i + 1] }";
    let independent = format!("{swaps}\nmove b {{ n = (n + 1) % 3 }}");
    assert_eq!(
        ranks_and_groups(&independent),
        (Some(120 * 3), Some(vec![120, 3]))
    );
    let coupled = format!("{swaps}\nmove b {{ swap xs[n], xs[4]; n = (n + 1) % 3 }}");
    assert_eq!(ranks_and_groups(&coupled), (Some(120 * 3), None));
    let peeking = format!("{swaps}\nmove b {{ n = xs[n] % 3 }}");
    assert_eq!(ranks_and_groups(&peeking).1, None);
    let copying = format!("{swaps}\nmove b {{ xs[0] = xs[1] }}");
    assert_eq!(ranks_and_groups(&copying), (Some(5u64.pow(5)), None));
}

#[test]
fn the_families_trigger_every_idiom() {
    let mut unused = super::trial::IDIOMS;
    for seed in 100..140 {
        let instance = instances(&generators::shortcuts::puzzle(seed)).remove(0);
        let native =
            interpreted(&instance).compiled(Shortcuts::all(), None, &mut CodeCache::new(NATIVE));
        let compiled = native.unwrap().compiled.unwrap();
        unused -= compiled.idioms();
    }
    assert_eq!(unused, Shortcuts::empty());
}

#[test]
fn every_order_of_nine_values_has_its_own_rank() {
    let text = "state p: list[9] of 0..8 = list(0..8)\nmove a(i in 1..8) { swap p[0], p[i] }";
    let instance = instances(text).remove(0);
    let native =
        interpreted(&instance).compiled(Shortcuts::all(), None, &mut CodeCache::new(NATIVE));
    let (native, count) = (native.unwrap(), (1..=9).product::<u64>());
    assert!(
        native
            .compiled
            .as_ref()
            .unwrap()
            .idioms()
            .contains(Shortcut::RankTables)
    );
    let (mut states, mut ranks) = (Vec::new(), Vec::new());
    for mut code in 0..count {
        let mut order: Vec<u64> = (0..9).collect();
        for last in 1..9 {
            order.swap(last as usize, (code % (last + 1)) as usize);
            code /= last + 1;
        }
        // A list's first field is for its length.
        order.insert(0, 0);
        assert!(native.layout.packing.pack(&order, &mut states));
    }
    native.worker().ranks(&states, &mut ranks);
    // Each of the first ninth is one swap away from one of the last, and so in the other half.
    let mut pairs = std::iter::zip(&ranks, &ranks[(8 * count / 9) as usize..]);
    assert!(pairs.all(|(a, b)| (*a < count / 2) != (*b < count / 2)));
    ranks.sort_unstable();
    assert!(ranks.into_iter().eq(0..count));
}

#[test]
fn moves_are_compiled_again_just_when_they_would_differ() {
    let all = instances(
        "param step = 2; param from = 0; param to = 4
         def next(n) = n + step
         state x: 0..20 = from
         move add { x = next(x) }
         goal x == to
         case \"the defaults\" {}
         case \"another goal and a start that was foreseen\" { from = 2; to = 8 }
         case \"a start that was narrowed away\" { from = 1 }
         case \"another move\" { step = 4 }",
    );
    let mut cache = CodeCache::new(NATIVE);
    interpreted(&all[0])
        .compiled(Shortcuts::all(), None, &mut cache)
        .unwrap();
    let reused = all[1..].iter().map(|it| {
        interpreted(it)
            .with_cached_moves(Shortcuts::all(), &cache)
            .is_some()
    });
    assert_eq!(reused.collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn common_constructs_need_no_call_to_rust() {
    let header = "board 9 by 9\nstate me: cell = (0, 0)\nstate rocks: set of cell = {}\nstate n: 0..99_999 = 1";
    let large = "board 300 by 300\nstate me: cell = (0, 0)\nconst rocks = {cell(0, 9), cell(7, 0)}";
    let tubes = "state tube: 0..<40 -> list[0..4] of 1..3 = [1, 2]";
    for (state, body) in [
        (
            header,
            "(c in flood(me, board - rocks)) { me = c; rocks ^= {c} }",
        ),
        (
            header,
            "(s in subsets(neighbours(me) - rocks, 1..2)) { rocks |= s }",
        ),
        (
            header,
            " { n += len([c for c in rocks if c.row > me.row]); rocks |= {me} }",
        ),
        (
            header,
            " { let xs = []; let v = n; while v > 0 { xs += [v % 7]; v /= 7 }; n = sum(xs) + last(xs) }",
        ),
        (
            header,
            " { let seen = {}; for d in digits(n) { seen[d] = (seen[d] ?? 0) + 1 }; n += max(values(seen)) }",
        ),
        (header, " { n = gcd(n, 360) + number(reverse(digits(n))) }"),
        (
            large,
            "(d in orthogonal) { me = first(c for c in ray(me, d) if c in rocks) ?? last(ray(me, d)) ?? me }",
        ),
        (
            tubes,
            "(a in tube, b in tube) { while tube[a] != [] and len(tube[b]) < 4 { tube[b] += [last(tube[a])]; tube[a] = drop_last(tube[a], 1) } }",
        ),
    ] {
        let instance = instances(&format!("{state}\nmove go{body}")).remove(0);
        let native =
            interpreted(&instance).compiled(Shortcuts::all(), None, &mut CodeCache::new(NATIVE));
        let moves = native.unwrap().compiled.unwrap().moves;
        assert!(
            !moves.expand.function.as_ref().unwrap().makes_calls,
            "{body}"
        );
    }
}
