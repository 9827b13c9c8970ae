//! Holds each proof of generated rules to the interpreter, in every state and every order.
//!
//! `WEND_SEEDS=0..100000 cargo test symmetry` tries more.

use std::ops::ControlFlow;

use super::super::prove_unordered;
use crate::lang::check::{Flags, check};
use crate::lang::diagnostic::Sources;
use crate::lang::eval::{Interpreter, Outcome, fuse};
use crate::lang::model::{Instance, State, Value};
use crate::tests::{generators, seeds};

/// Whether it is a goal, whether it keeps the constraints, and where its moves lead, in no order.
/// There is none where any of that is an error.
type Behaviour = Option<(bool, bool, Vec<(State, u64)>)>;

fn behaviour(instance: &Instance, state: &State) -> Behaviour {
    let is_endless = fuse(100_000);
    let mut interpreter = Interpreter::new(instance).with_interrupt(&is_endless);
    let mut successors = Vec::new();
    let failed = interpreter.attempts(state, |attempt| {
        match attempt.outcome {
            Outcome::Legal(next) => successors.push((key(&next.state), next.cost)),
            Outcome::Illegal(_) => {}
            Outcome::Failed(_) => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    });
    // A move that only reorders the items is on no optimal path.
    successors.retain(|it| it.0 != key(state));
    successors.sort();
    let is_goal = interpreter.judge(state).ok()?.is_some();
    let is_sound = interpreter.broken_constraint(state).ok()?.is_none();
    failed
        .is_continue()
        .then_some((is_goal, is_sound, successors))
}

fn key(state: &State) -> State {
    let mut items = Vec::from_iter(state[0].items().iter());
    items.sort();
    vec![Value::list(items), state[1].clone()]
}

fn is_symmetric(instance: &Instance) -> bool {
    let mut known = std::collections::BTreeMap::new();
    (0..81).all(|number: i64| {
        let [a, b, c, n] = [1, 3, 9, 27].map(|unit| Value::Int(number / unit % 3));
        let state = vec![Value::list([a, b, c]), n];
        behaviour(instance, &state)
            .is_none_or(|it| *known.entry(key(&state)).or_insert(it.clone()) == it)
    })
}

#[test]
fn what_is_proved_is_true() {
    let (mut valid, mut symmetric, mut proved) = (0, 0, 0);
    let seeds = seeds(0..1500);
    for seed in seeds.clone() {
        let text = generators::symmetry::puzzle(seed);
        let checked = check(&Sources::default().add("puzzle", &text), &Flags::default());
        let Some(instance) = checked.puzzle.and_then(|it| it.instance(None).ok()) else {
            continue;
        };
        let is_proved = prove_unordered(&instance, &|| false).unwrap()[0].is_ok();
        let is_true = is_symmetric(&instance);
        assert!(is_true || !is_proved, "seed {seed}:\n{text}");
        valid += 1;
        symmetric += u64::from(is_true);
        proved += u64::from(is_proved);
    }
    let counts = format!("{valid} valid, {symmetric} symmetric, {proved} proved");
    println!("{counts}");
    assert!(valid * 2 > seeds.end - seeds.start, "{counts}");
    assert!(
        proved * 3 > symmetric * 2 && (valid - symmetric) * 20 > valid,
        "{counts}"
    );
}
