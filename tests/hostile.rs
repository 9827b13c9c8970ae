//! Files far too large or too slow get a refusal that names the limit, and never a crash.

#[allow(dead_code)]
#[path = "command/support.rs"]
mod support;

use serde_json::json;

use support::puzzle;

const COUNTER: &str = "\nstate x: 0..3 = 0\nmove add { x += 1 }\ngoal x == 3\n";

/// Takes long to work out when `n` is large.
const SLOW: &str = "
    param n = 0
    const slow = count(i < 0 for i in 0..n)
    input n
    state x: 0..3 = slow
    move add { x += 1 }
    goal x == 3
    case \"slow\" { n = 1_000_000_000_000; expect moves == 3 }
";

/// `count` lines, each with its number for `N`.
fn lines(line: &str, count: usize) -> String {
    let numbered = |number: usize| line.replace('N', &number.to_string()) + "\n";
    (1..=count).map(numbered).collect()
}

#[test]
fn a_time_limit_reaches_into_the_constants() {
    let folder = puzzle(SLOW);
    for command in ["solve", "explore"] {
        folder
            .wend(&format!(
                "{command} test.puzzle --case slow --max-time 1ms --json"
            ))
            .exits(3)
            .has_fields(json!({"status": "limit", "limit": "time"}))
            .complains("still being worked out");
    }
    folder.wend("test test.puzzle --max-time 1ms").exits(3);
}

#[test]
fn a_batch_goes_on_after_an_instance_that_ran_out_of_time() {
    puzzle(SLOW)
        .with("data", "1000000000000 100")
        .wend("solve test.puzzle --input data --max-time 1ms --json")
        .exits(3)
        .complains("instance 1 of 2")
        .says("\"visited\"");
}

#[test]
fn comparing_large_sets_counts_as_work() {
    let text = "
        const evens = {2 * i for i in 0..<100_000}
        const same = count(evens == (if i < 0 then {} else evens) for i in 0..<5000)
        goal same > 0";
    puzzle(&(text.to_owned() + COUNTER))
        .wend("solve test.puzzle")
        .exits(2)
        .complains("limit on work");
}

#[test]
fn check_does_not_hold_every_huge_case_in_memory() {
    let text = "param n = 0\nconst row = [n] * 1000\nconst rows = [row] * 9000\ngoal len(rows) > 0"
        .to_owned();
    puzzle(&(text + COUNTER + &lines("case \"N\" { n = N }", 100)))
        .wend("check test.puzzle")
        .exits(0)
        .complains("the cases together are past the limit");
}

#[test]
fn a_slow_constant_is_not_worked_out_just_for_a_warning() {
    let warns = |rounds: &str| {
        let goal = format!("goal x == count(i >= 0 for i in 0..{rounds})");
        let text = format!("state x: 0..3 = 0\nmove add {{ x += 1 }}\n{goal}");
        let ran = puzzle(&text).wend("check test.puzzle").exits(0);
        ran.err.contains("always-false")
    };
    assert!(warns("1000"));
    assert!(!warns("20_000_000"));
}

#[test]
fn among_very_many_names_only_the_first_slips_get_a_guess() {
    let text = lines("const _numberN = 0", 10_000) + &lines("goal _nombreN == 0", 90);
    let ran = puzzle(&text).wend("check test.puzzle --json").exits(2);
    let has_guess = Vec::from_iter(ran.objects().iter().map(|it| !it["fix"].is_null()));
    assert_eq!((has_guess[0], has_guess[89]), (true, false));
}

#[test]
fn a_huge_data_file_is_refused() {
    let data = tempfile::NamedTempFile::new().unwrap();
    data.as_file().set_len((64 << 20) + 1).unwrap();
    let line = format!("solve test.puzzle --input `{}`", data.path().display());
    puzzle(SLOW)
        .wend(&line)
        .exits(2)
        .complains("data-too-large")
        .complains("limit of 64 MiB");
}

#[test]
fn a_small_picture_that_pads_to_a_huge_one_is_refused() {
    let picture = ".".repeat(5000) + &"\n.".repeat(5000);
    puzzle("param g = \"\"\"\n.\n\"\"\"\nboard like g\ninput g")
        .with("data", picture)
        .wend("eval test.puzzle board.rows --input data")
        .exits(2)
        .complains("data-too-large");
}
