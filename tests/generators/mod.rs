//! Puzzles from seeds. They are only text, and owe nothing to the code that they test.

mod boards;
pub mod free;
pub mod promising;
pub mod reasoning;
pub mod reductions;
pub mod shortcuts;
pub mod small;
pub mod symmetry;

use fastrand::Rng;

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// In a template `«a¦b»` is one of its alternatives, and `N` a small number.
fn choose_among_alternatives(template: &str, rng: &mut Rng) -> String {
    let mut text = String::new();
    for (at, piece) in template.split(['«', '»']).enumerate() {
        text += match at % 2 {
            0 => piece,
            _ => pick(rng, &piece.split('¦').collect::<Vec<_>>()),
        };
    }
    let number = |letter| {
        if letter == 'N' {
            rng.char('1'..='4')
        } else {
            letter
        }
    };
    text.chars().map(number).chain(['\n']).collect()
}
