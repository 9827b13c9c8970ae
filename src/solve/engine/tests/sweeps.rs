//! Holds a sweep by move tables to an ordinary search, however small the space.

use crate::analysis;
use crate::search::{
    self, Control, ExploreOptions, SearchResult, SolveOptions, Space, Tuning, Unfinished, factored,
};
use crate::solve::engine::Engine;

const MOST_SEARCHED: u64 = 20_000;
const MOST_SWEPT: u64 = 1 << 18;

/// Says whether there was a sweep to compare.
pub fn compare_sweep(native: &Engine) -> Result<bool, String> {
    let compiled = native.compiled.as_ref().expect("it is native code");
    let mut control = Control {
        threads: 2,
        tuning: Tuning::EAGER,
        ..Control::default()
    };
    let is_small = |found: &analysis::Factored| {
        let appraisal = factored::appraise(&found.product, compiled.moves.shortcuts, &control);
        appraisal.is_some_and(|it| it.states <= MOST_SWEPT)
    };
    let Some(found) = native.factored().filter(is_small) else {
        return Ok(false);
    };
    let options = ExploreOptions { count_goals: true };
    let limited = Control {
        max_states: Some(MOST_SEARCHED),
        dense: false,
        ..Control::default()
    };
    let searched = search::explore(native, options, &limited);
    if let Err(Unfinished::Stopped(_)) = searched.ending {
        control.max_moves = Some(searched.layers.len().saturating_sub(1) as u64);
    }
    let swept = native.sweep(&found, options, &control);
    let agree = match (&searched.ending, &swept) {
        (Err(Unfinished::Failed(_)), swept) => swept.is_none(),
        (_, Some(swept)) => (&swept.layers, swept.goals) == (&searched.layers, searched.goals),
        (_, None) => false,
    };
    match agree {
        true => compare_solving(native, &found, control).map(|()| true),
        false => Err(format!(
            "the layers differ\nsearched: {searched:?}\nswept: {swept:?}"
        )),
    }
}

/// Holds the first path, the count of paths and the bound at a limit to those of plain search.
fn compare_solving(
    native: &Engine,
    found: &analysis::Factored,
    control: Control,
) -> Result<(), String> {
    let outcome = |result: SearchResult| match result.ending {
        Ok(solved) => format!("{:?}", solved.map(|mut it| (it.count(), it.cost, it.path))),
        Err(unfinished) => format!("{unfinished:?} {:?}", result.proven),
    };
    let swept = native
        .sweep_to_goal(found, &control)
        .filter(|_| !native.has_costs());
    let searched = || outcome(search::solve(native, SolveOptions::default(), &control));
    match swept.map(|it| (searched(), outcome(it))) {
        Some((searched, swept)) if searched != swept => Err(format!(
            "the solutions differ\nsearched: {searched}\nswept: {swept}"
        )),
        _ => Ok(()),
    }
}
