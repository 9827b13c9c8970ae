//! What the tests of several folders share.

pub mod brute;
#[path = "../../tests/generators/mod.rs"]
pub mod generators;
pub mod walk;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::lang::check::{Flags, Puzzle, check};
use crate::lang::diagnostic::{Source, Sources};
use crate::lang::eval::Interpreter;
use crate::lang::model::{Instance, State};
use crate::solve::Host;

/// With so many cores.
pub struct TestHost(pub usize);

impl Host for TestHost {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    fn cores(&self) -> usize {
        self.0
    }
}

pub fn seeds(usual: Range<u64>) -> Range<u64> {
    std::env::var("WEND_SEEDS").map_or(usual, |seeds| {
        let ends = seeds
            .split_once("..")
            .and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
        ends.expect("WEND_SEEDS is like 0..100")
    })
}

/// Each with its name.
pub fn folder_of_puzzles(folder: &str) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "puzzle"));
    paths.sort();
    let named = |path: &PathBuf| {
        (
            path.display().to_string(),
            std::fs::read_to_string(path).unwrap(),
        )
    };
    paths.iter().map(named).collect()
}

pub fn on_a_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(crate::driver::STACK_BYTES, work)
}

/// `flags` makes them from a function that turns a text into a source.
#[track_caller]
pub fn checked(
    text: &str,
    flags: impl FnOnce(&mut dyn FnMut(&str) -> Arc<Source>) -> Flags,
) -> Puzzle {
    let mut sources = Sources::default();
    let source = sources.add("puzzle", text);
    let checked = check(&source, &flags(&mut |it| sources.add("flag", it)));
    (checked.puzzle).unwrap_or_else(|| panic!("{text}\n{:?}", checked.diagnostics))
}

/// That of each case, or that of the defaults if there is none.
#[track_caller]
pub fn instances(text: &str) -> Vec<Instance> {
    let puzzle = checked(text, |_| Flags::default());
    let defaults = puzzle.cases.is_empty().then_some(None);
    let cases = puzzle.cases.iter().map(Some).chain(defaults);
    cases.map(|it| puzzle.instance(it).expect(text)).collect()
}

/// Those that keep the constraints.
pub fn sound_starts(instance: &Instance) -> Vec<State> {
    let mut interpreter = Interpreter::new(instance);
    let is_sound = |start: &&State| matches!(interpreter.broken_constraint(start), Ok(None));
    instance.starts.iter().filter(is_sound).cloned().collect()
}
