//! What the library keeps between calls.

use super::{Options, Puzzle};

#[test]
fn solves_that_differ_only_in_their_starts_compile_once() {
    let text = "param from = 0
        state x: 0..9999 = from
        move up { x = (x + 1) % 10000 }
        move down { x = (x + 9999) % 10000 }
        goal x == 5000";
    let puzzle = Puzzle::parse(text).unwrap();
    let mut compiled = Vec::new();
    for from in 0..100 {
        let instance = puzzle.setup().set("from", from).instance().unwrap();
        let solution = instance.solve(&Options::new()).unwrap().unwrap();
        assert_eq!(solution.cost, 5000 - from);
        let code = instance.loaded.code.lock().unwrap();
        compiled.push(code.as_ref().unwrap().moves_compiled);
    }
    assert_eq!(compiled, [1; 100]);
}
