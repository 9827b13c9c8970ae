//! Says what the compiler derived, and what that bought.

use super::Engine;
use super::compile::Compiled;
use super::sweep::Swept;
use crate::search::{Shortcut, Space};

const IDIOMS: [(Shortcut, &str); 5] = [
    (
        Shortcut::Scans,
        "a value is looked for in a whole word at once",
    ),
    (
        Shortcut::Swaps,
        "some moves swap two values, which takes one xor",
    ),
    (
        Shortcut::Slides,
        "some moves depend on one position, and are looked up by it",
    ),
    (
        Shortcut::Memos,
        "some long moves read few values, so their outcomes are remembered",
    ),
    (
        Shortcut::RankTables,
        "ranks are looked up for several values at once",
    ),
];

impl Engine<'_> {
    /// A sentence each.
    pub fn derivations(&self) -> Vec<String> {
        let Some(compiled @ Compiled { moves, .. }) = self.native() else {
            return Vec::new();
        };
        let sizes = moves.expand.function.iter().map(|it| it.size);
        let mut said =
            Vec::from_iter(sizes.map(|it| format!("the moves compile to {it} operations")));
        let (before, after) = (moves.declared_bits, self.bits_per_state());
        if after < before {
            said.push(format!(
                "the values that can be reached narrow a state from {before} bits to {after}"
            ));
        }
        for permutation in &moves.permutations {
            let (name, count) = (
                self.variable_of(permutation.fields[0]),
                permutation.fields.len(),
            );
            said.push(format!("moves only rearrange {count} different values of `{name}`, so they take {count}! ranks"));
        }
        if let Some(ranks) = self.rank_count() {
            said.push(format!(
                "states have {ranks} ranks, so a bit array can replace the hash store"
            ));
        }
        let idioms = IDIOMS
            .into_iter()
            .filter(|it| compiled.idioms().contains(it.0));
        if self.swept.get().is_none() {
            said.extend(idioms.map(|it| it.1.into()));
        }
        said.extend(self.swept.get().into_iter().flat_map(Swept::sentences));
        said
    }

    fn variable_of(&self, field: usize) -> &str {
        let earlier = self
            .layout
            .variables()
            .take_while(|&(_, first)| first <= field)
            .count();
        &self.instance.program.variables[earlier - 1].name
    }
}

impl Swept {
    fn sentences(&self) -> impl Iterator<Item = String> {
        let groups = self.sizes.iter().filter(|&&size| size > 1).count();
        let states: u64 = self.sizes.iter().map(|&size| u64::from(size)).product();
        let tables = format!(
            "{groups} groups move independently, so {} rules are move tables over {states} states",
            self.rules
        );
        let techniques = [
            (
                self.used.contains(Shortcut::WholeWords),
                "moves were made on 64 states at once",
            ),
            (
                self.used.contains(Shortcut::Backward),
                "late layers were found backward, from the states still unseen",
            ),
            (
                self.used.contains(Shortcut::ThinLists),
                "thin layers were kept as lists",
            ),
            (
                self.used.contains(Shortcut::Vectors),
                "this processor's vector instructions were used",
            ),
        ];
        let used = techniques
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1.into());
        std::iter::once(tables).chain(used)
    }
}
