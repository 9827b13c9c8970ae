//! Proves an `unordered` by symbolic execution.
//!
//! The rules are run on a state whose items are unknowns, and again with those permuted. If the
//! goal and the constraints give the same terms, and the moves the same multiset of effects, then
//! no state can be told from its permutation. A swap and a rotation generate all those of a class.
//!
//! Both runs apply the same operations that can fail. Only the order may differ in which `and`,
//! `all` or `require` get to them, so one state may meet an error that its permutation skips.

mod behaviour;
mod collections;
mod comprehension;
mod executor;
mod logic;
mod loops;
mod ops;
mod statement;
mod term;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crate::compile::layout::{Arrangement, Layout, Shape};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::Interrupt;
use crate::lang::model::Instance;
use behaviour::{Behaviour, Variants, keys_of};
use collections::KeyedTerms;
use executor::{Executed, Executor, GaveUp, SymbolicStart};
use term::{Functor, Term, Terms};

/// What keeps an `unordered` from being proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asymmetry {
    /// This may treat some items unlike the others.
    Rule(Span),
    /// The proof got no further than this, for its size or an interrupt.
    TooHard(Span),
}

/// A verdict for each of the puzzle's `unordered` lines.
pub fn prove_unordered(
    instance: &Instance,
    interrupt: Interrupt,
) -> Result<Vec<Result<(), Asymmetry>>, Diagnostic> {
    let promises = &instance.program.unordered;
    if promises.is_empty() {
        return Ok(Vec::new());
    }
    let shapes = Layout::new(instance)?.shapes;
    let verdict = |promise| {
        let arrangements = Arrangement::all(instance, &shapes, promise)?;
        let prove = |is_thorough| {
            let mut prover = Prover {
                instance,
                terms: Terms::default(),
                is_thorough,
                interrupt,
            };
            arrangements.iter().try_for_each(|it| prover.prove(it))
        };
        Ok(prove(false).or_else(|_| prove(true)))
    };
    promises.iter().map(verdict).collect()
}

struct Prover<'a> {
    instance: &'a Instance,
    terms: Terms,
    /// Whether to unroll every loop over a constant, and not only those as short as the items.
    is_thorough: bool,
    interrupt: Interrupt<'a>,
}

impl Prover<'_> {
    fn prove(&mut self, arrangement: &Arrangement) -> Result<(), Asymmetry> {
        let lengths = match arrangement.shape {
            Shape::List { lengths, .. } => lengths.iter().map(|it| it.int() as usize).collect(),
            _ => vec![arrangement.classes.len()],
        };
        for length in lengths {
            let permutations = generators(&arrangement.classes[..length]);
            if permutations.is_empty() {
                continue;
            }
            let mut run = |order: Vec<usize>| {
                (self.behaviour(arrangement, order))
                    .map_err(|GaveUp(span)| Asymmetry::TooHard(span))
            };
            let original = run((0..length).collect())?;
            let permuted = permutations.into_iter().map(run);
            for permuted in permuted.collect::<Result<Vec<_>, _>>()? {
                self.difference(&original, &permuted)
                    .map_or(Ok(()), |it| Err(Asymmetry::Rule(it)))?;
            }
        }
        Ok(())
    }

    fn behaviour(&mut self, arrangement: &Arrangement, order: Vec<usize>) -> Executed<Behaviour> {
        let terms = &mut self.terms;
        let items: Vec<Term> = order
            .into_iter()
            .map(|it| terms.call(Functor::Item(it), []))
            .collect();
        let longest_unrolled = if self.is_thorough {
            1 << 16
        } else {
            arrangement.classes.len() as u64
        };
        let start = SymbolicStart {
            variable: arrangement.variable,
            term: terms.collection(KeyedTerms {
                keys: keys_of(arrangement),
                terms: items.clone(),
            }),
            is_one_class: arrangement.classes.iter().all(|&it| it == 0),
            items,
        };
        Executor::new(
            self.instance,
            terms,
            start,
            longest_unrolled,
            self.interrupt,
        )
        .behaviour(arrangement)
    }

    /// The first line that stands in the way of two behaviours being one.
    fn difference(&mut self, a: &Behaviour, b: &Behaviour) -> Option<Span> {
        let mut among = |a: &[(Span, Term)], b: &[(Span, Term)]| {
            let [all_a, all_b] = [a, b].map(|lines| self.terms.and(lines.iter().map(|it| it.1)));
            let is_unmatched = |line: &&(Span, Term)| b.iter().all(|it| it.1 != line.1);
            (all_a != all_b).then(|| a.iter().find(is_unmatched).unwrap_or(&a[0]).0)
        };
        (among(&a.goals, &b.goals))
            .or_else(|| among(&a.constraints, &b.constraints))
            .or_else(|| among(&a.objective, &b.objective))
            .or_else(|| among(&a.are_sound, &b.are_sound))
            .or_else(|| self.unmatched_move(&a.moves, &b.moves))
    }

    fn unmatched_move(&self, a: &[Variants], b: &[Variants]) -> Option<Span> {
        let mut surplus = BTreeMap::<Term, i64>::new();
        for (moves, sign) in [(a, 1), (b, -1)] {
            for &effect in moves.iter().flat_map(|it| &it.effects) {
                *surplus.entry(effect).or_default() += sign;
            }
        }
        let is_unmatched = |it: &Variants| it.effects.iter().any(|effect| surplus[effect] != 0);
        let index = (0..a.len()).find(|&at| is_unmatched(&a[at]) || is_unmatched(&b[at]))?;
        let mut statements = a[index].statements.iter();
        let statement = statements.find(|it| !b[index].statements.contains(it));
        Some(statement.map_or(self.instance.program.moves[index].name_span, |it| it.0))
    }
}

/// For each class, a swap of its first two items and a rotation of all.
fn generators(classes: &[usize]) -> Vec<Vec<usize>> {
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (position, &class) in classes.iter().enumerate() {
        members.entry(class).or_default().push(position);
    }
    let mut cycles = Vec::new();
    for class in members.values() {
        cycles.extend(class.get(..2));
        cycles.extend(Some(&class[..]).filter(|it| it.len() > 2));
    }
    let permutation = |cycle: &[usize]| {
        let mut order = Vec::from_iter(0..classes.len());
        for (at, &position) in cycle.iter().enumerate() {
            order[position] = cycle[(at + 1) % cycle.len()];
        }
        order
    };
    cycles.into_iter().map(permutation).collect()
}
