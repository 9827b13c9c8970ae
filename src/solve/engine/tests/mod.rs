//! Holds native code to the interpreter, state by state.
//!
//! `WEND_SEEDS=1000..2000 cargo test --profile thorough engine::tests -- --ignored` tries other generated puzzles.

mod comparison;
mod facts;
mod shrink;
mod sweeps;
mod trial;

use std::ops::Range;

use crate::tests::{folder_of_puzzles, generators, on_a_deep_stack, seeds};
use trial::{Tally, Trouble, settings, try_text};

/// Past this many, a run stops and reports.
const MOST_FAILURES: usize = 5;

#[test]
#[ignore = "slow"]
fn engines_agree_on_free_puzzles() {
    let tally = try_seeds(0..40, generators::free::puzzle);
    assert!(
        tally.with_dozens_of_states * 10 >= tally.instances * 7,
        "{tally:?}"
    );
    assert!(
        tally.failing_states > 0 && tally.failing_states * 2 < tally.states,
        "{tally:?}"
    );
}

#[test]
#[ignore = "slow"]
fn engines_agree_where_shortcuts_apply_or_nearly_do() {
    let tally = try_seeds(100..240, generators::shortcuts::puzzle);
    for count in [tally.with_ranks, tally.with_permutations, tally.swept] {
        assert!(count * 14 >= tally.instances, "{tally:?}");
    }
    assert!(
        tally.with_dozens_of_states * 10 >= tally.instances * 7,
        "{tally:?}"
    );
}

#[test]
#[ignore = "slow"]
fn engines_agree_on_the_gallery() {
    try_folder("puzzles");
}

#[test]
fn engines_agree_on_the_semantics() {
    try_folder("tests/semantics");
}

fn try_seeds(usual: Range<u64>, generate: fn(u64) -> String) -> Tally {
    try_all(seeds(usual).map(|seed| (format!("seed {seed}"), generate(seed))))
}

fn try_folder(folder: &str) {
    let texts = folder_of_puzzles(folder);
    let (count, tally) = (texts.len(), try_all(texts.into_iter()));
    assert!(tally.states > 10 * count, "{tally:?}");
}

/// Fails unless every named text checks, compiles and gives the interpreter's answers.
fn try_all(texts: impl Iterator<Item = (String, String)>) -> Tally {
    let run = || {
        let mut tally = Tally::default();
        let failures = texts.filter_map(|(name, text)| {
            // A crash in native code leaves no report, but `--nocapture` shows this.
            println!("trying {name}");
            let trouble = try_text(&text, &settings(), &mut tally).err()?;
            println!("{name}: {}", report(&text, trouble));
            Some(name)
        });
        let failures: Vec<_> = failures.take(MOST_FAILURES).collect();
        (tally, failures)
    };
    let (tally, failures) = on_a_deep_stack(run);
    println!("{tally:?}");
    assert!(failures.is_empty(), "see above for {failures:?}");
    assert!(
        tally.needless_bailouts * 20 <= tally.states as u64,
        "{tally:?}"
    );
    tally
}

fn report(text: &str, trouble: Trouble) -> String {
    let how = match trouble {
        Trouble::Rejected(why) => return format!("rejected: {why}\n{text}"),
        Trouble::Difference(how) => how,
    };
    let mut settings = settings();
    if let Some(at) = settings
        .iter()
        .position(|it| how.contains(&format!("\nwith {}", it.name)))
    {
        settings = vec![settings.remove(at)];
    }
    let same_difference = |text: &str| match try_text(text, &settings, &mut Tally::default()) {
        Err(Trouble::Difference(found)) if found.lines().next() == how.lines().next() => {
            Some(found)
        }
        _ => None,
    };
    let shrunk = shrink::shrink(text, |text| same_difference(text).is_some());
    let how = same_difference(&shrunk).unwrap_or_else(|| how.clone());
    format!(
        "{how}\nin this puzzle, cut down from {} bytes:\n{shrunk}",
        text.len()
    )
}
