//! Random programs and data: whatever is accepted gives values of the types that were promised.

use fastrand::Rng;

use super::{Trial, check};
use crate::lang::eval::Evaluator;
use crate::lang::model::{Type, Value};
use crate::lang::reference::Topic;

const HEAD: &str = "board 2 by 2\nenum E { p, q }\nstate me: cell = (0, 0)\nstate xs: list[2] of 0..3 = 1\nconst none = {}\n";

const ATOMS: &str = "0 1 -1 true 'a' \"10\" \"\" p E me xs up orthogonal board none [] {} [[]] (0,1) (xs[0],5) [(0,1)] {(0,1)} \
                     {me} {p:1} {(0,0):[]} {c:1|for|c|in|board} (0..2) (me+up) first([]) v v w w";
const FORMS: &str = "(@+@) (@-@) (@*@) (@^@) (@..@) (@??@) (@==@) (@<=@) (@|in|@) (@==@|in|@) (-@) @[@] @[@] (@).0 (@).row [@,@] \
                     {@,@} {@:@} (@,@) \"{@}\" (if|true|then|@|else|@) [(k,@)|for|k|in|@] [l|for|(_,l)|in|@]";
const STATEMENTS: &str = "v=@ w=@ v+=@ v^=@ v[@]=@ w[@][@]=@ swap|v,w if|w==@{return|@}";
const DOMAINS: &str = "int 0..3 bool char text cell offset E (@,@) (list|of|@) (list[2]|of|@) (set|of|@) (E->@) (grid|of|@)";
const TOKENS: &str = "0 1 1 2 10 . p up true a ( ) [ [ ] ] { } , , : \" \n \n \n\n | | | |";

/// One of the words, in which `|` is a space, with each `@` filled in.
fn pick(random: &mut Rng, words: &str, mut fill: impl FnMut(&mut Rng) -> String) -> String {
    let words: Vec<_> = words.split(' ').collect();
    let word = words[random.usize(..words.len())].replace('|', " ");
    word.chars()
        .map(|letter| {
            if letter == '@' {
                fill(random)
            } else {
                letter.into()
            }
        })
        .collect()
}

fn expression(random: &mut Rng, depth: u32) -> String {
    let inner = |random: &mut Rng| expression(random, depth.saturating_sub(1));
    match random.u8(..if depth == 0 { 1 } else { 4 }) {
        0 => pick(random, ATOMS, inner),
        1 => {
            let names: Vec<_> = Topic::Function.names().collect();
            format!(
                "{}{}",
                names[random.usize(..names.len())],
                pick(random, "(@) (@) (@,@)", inner)
            )
        }
        _ => pick(random, FORMS, inner),
    }
}

fn domain(random: &mut Rng) -> String {
    pick(random, DOMAINS, domain)
}

fn has_type(value: &Value, ty: &Type) -> bool {
    let all =
        |values: crate::lang::model::Sequence, ty| values.iter().all(|value| has_type(&value, ty));
    match (value, ty) {
        (Value::Tuple(parts), Type::Tuple(types)) => {
            parts.len() == types.len()
                && std::iter::zip(&**parts, &**types).all(|(part, ty)| has_type(part, ty))
        }
        (Value::List(_), Type::List(_))
        | (Value::Set(_), Type::Set(_) | Type::Braces)
        | (Value::Map(_), Type::Map(..)) => {
            all(value.elements(), ty.element()) && all(value.items(), ty.item())
        }
        (Value::Bool(_), Type::Bool)
        | (Value::Int(_), Type::Int)
        | (Value::Char(_), Type::Char)
        | (Value::Member(_), Type::Enum(_))
        | (Value::Cell(_), Type::Cell)
        | (Value::Offset(_), Type::Offset) => true,
        _ => false,
    }
}

/// Whether `result` has a defined value, which must then be of its type.
fn gives_a_value(mut trial: Trial, text: &str) -> bool {
    trial.flags.eval = Some(trial.sources.add("eval", "result"));
    let source = trial.sources.add("test", format!("{HEAD}{text}"));
    let run = || {
        let puzzle = check(&source, &trial.flags).puzzle?;
        let (instance, expr) = (puzzle.instance(None).ok()?, puzzle.eval.as_ref()?);
        let value = Evaluator::of(&instance)
            .evaluate(expr, &instance.starts[0])
            .ok()
            .filter(Value::is_defined)?;
        assert!(has_type(&value, &expr.ty), "{value:?} is no {}", expr.ty);
        Some(())
    };
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    outcome
        .unwrap_or_else(|_| panic!("{text}\n{:?}", trial.flags.sets))
        .is_some()
}

fn assert_sound(mut attempt: impl FnMut(&mut Rng) -> bool) {
    const ATTEMPTS: usize = 3000;
    let mut random = Rng::with_seed(7);
    let accepted = (0..ATTEMPTS).filter(|_| attempt(&mut random)).count();
    assert!(accepted > ATTEMPTS / 100, "only {accepted} gave a value");
}

#[test]
fn expressions() {
    assert_sound(|random| {
        let text = format!(
            "const v = {{}}\nconst w = (1, 1)\ndef result = {}",
            expression(random, 2)
        );
        gives_a_value(Trial::default(), &text)
    });
}

#[test]
fn locals() {
    assert_sound(|random| {
        let [first, second] =
            [(); 2].map(|()| pick(random, STATEMENTS, |random| expression(random, 0)));
        let [v, w] = [(); 2].map(|()| {
            pick(random, "[] {} [[]] {p:{}} [(0,1)] ({},[])", |_| {
                String::new()
            })
        });
        let text = format!(
            "def f(v) {{ let w = {w}; {first}; {second}; return (v, w) }}\ndef result = f({v})"
        );
        gives_a_value(Trial::default(), &text)
    });
}

#[test]
fn conversions() {
    assert_sound(|random| {
        let text = format!(
            "const v = [1, 0]\nconst w = \"p q\"\nconst result: {} = {}",
            domain(random),
            expression(random, 1)
        );
        gives_a_value(Trial::default(), &text)
    });
}

#[test]
fn data() {
    assert_sound(|random| {
        let data: String = (0..random.usize(1..8))
            .map(|_| pick(random, TOKENS, |_| String::new()))
            .collect();
        let text = format!("param result: {} = first([])\ninput result", domain(random));
        Trial::default().rounds(&format!("{HEAD}{text}"), "result", &data, random.bool());
        gives_a_value(Trial::default().set("result", &format!("@{data}")), &text)
    });
}
