//! Every shipped puzzle gives its known answers, whatever runs it.

use std::fs;

use crate::support::wend;

fn all_pass(flags: &str) {
    let ran = wend(&format!("test puzzles tests/semantics {flags}")).exits(0);
    let passed = ran
        .out
        .lines()
        .filter(|line| line.trim_start().starts_with("ok "));
    assert!(passed.count() > 300, "{}", ran.out);
}

#[test]
fn on_the_engine_that_is_picked() {
    all_pass("");
}

#[test]
#[ignore = "slow"]
fn interpreted_on_one_thread() {
    all_pass("--engine interpreter --threads 1");
}

#[test]
#[ignore = "slow"]
fn interpreted_on_two_threads() {
    all_pass("--engine interpreter --threads 2");
}

#[test]
#[ignore = "slow"]
fn native_on_one_thread() {
    all_pass("--engine native --threads 1");
}

#[test]
#[ignore = "slow"]
fn native_on_two_threads() {
    all_pass("--engine native --threads 2");
}

#[test]
#[ignore = "slow"]
fn native_without_shortcuts() {
    all_pass("--engine native --without dense,narrowing,permutations,tables,unrolling");
}

#[test]
fn by_dijkstra() {
    wend("test tests/semantics --algorithm dijkstra").exits(0);
}

#[test]
fn the_gallery_gives_no_warnings() {
    assert_eq!(wend("check puzzles --deny-warnings").exits(0).err, "");
}

#[test]
fn judge_samples_give_their_output() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/judge");
    let samples = fs::read_to_string(format!("{folder}/samples.tsv")).unwrap();
    assert!(samples.lines().count() > 1);
    for row in samples.lines().skip(1) {
        let [sample, command, puzzle, flags] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row} should have four columns");
        };
        let expected = fs::read_to_string(format!("{folder}/{sample}.out")).unwrap();
        let input = format!("--input tests/judge/{sample}.in");
        wend(&format!(
            "{command} puzzles/{puzzle}.puzzle {input} {flags}"
        ))
        .exits(0)
        .prints(&expected);
    }
}
