//! A search that cannot finish says what it has proved, and never "no solution".

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::support::{ENDLESS, puzzle, run, wend};

/// Fills memory quickly, on any engine.
const WIDE: &str = "
    state xs: list[400] of int = 0
    move add(i in 0..<400) { xs[i] = xs[i] * 1_000_003 % 1_000_000_007 + i + 1 }
    goal xs[0] < 0
";

#[test]
fn each_limit_stops_an_endless_search() {
    let folder = puzzle(ENDLESS);
    for (flag, limit) in [
        ("states 5000", "states"),
        ("moves 9", "moves"),
        ("time 50ms", "time"),
        ("memory 100k", "memory"),
    ] {
        for command in ["solve", "explore"] {
            let ran = folder.wend(&format!("{command} test.puzzle --json --max-{flag}"));
            ran.exits(3)
                .has_fields(json!({"status": "limit", "limit": limit}));
        }
    }
}

#[test]
fn a_limit_on_moves_includes_its_last_layer() {
    let hanoi = "puzzles/hanoi.puzzle --max-moves";
    wend(&format!("solve {hanoi} 7 --print moves"))
        .exits(0)
        .prints("7\n");
    wend(&format!("solve {hanoi} 6"))
        .exits(3)
        .says("at least 7 moves");
    wend(&format!("explore {hanoi} 2 --print layers"))
        .exits(3)
        .prints("1\n2\n2\n");
    wend(&format!("explore {hanoi} 7 --print states"))
        .exits(0)
        .prints("27\n");
}

#[test]
fn no_bare_value_is_printed_that_could_pass_for_an_answer() {
    for line in [
        "solve test.puzzle --print moves",
        "explore test.puzzle --print states",
    ] {
        let ran = puzzle(ENDLESS).wend(&format!("{line} --max-states 100"));
        ran.exits(3).prints("").complains("limit of 100 states");
    }
}

#[test]
fn the_best_so_far_is_not_called_optimal() {
    let folder = puzzle("state x = 0\nmove add { x += 1 }\nmaximize x");
    let ran = folder.wend("solve test.puzzle --max-moves 5 --json");
    ran.exits(3)
        .has_fields(json!({"best": 5, "optimal": "no", "path": null}));
}

#[test]
fn results_count_against_the_memory_limit() {
    let folder = puzzle("state x: 0..999 = 0\nmove add { x += 1 }\nshow \"x\" * 1000");
    folder
        .wend("explore test.puzzle --max-memory 4M --print states")
        .exits(0);
    folder
        .wend("explore test.puzzle --max-memory 4M --print len(reached)")
        .exits(3);
}

#[test]
fn a_time_limit_reaches_into_one_long_move() {
    let folder = puzzle(
        "state x = 0\nmove m { x = count(a < b for a in 0..5000 for b in 0..5000 + x) }\ngoal x < 0",
    );
    folder
        .wend("solve test.puzzle --max-time 1ms --print moves")
        .exits(3)
        .complains("time limit");
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_that_outgrows_memory_stops_by_itself() {
    let folder = puzzle(WIDE);
    let solve = folder.command("solve test.puzzle");
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -v 400000; exec \"$@\"", "sh"]);
    limited.arg(solve.get_program()).args(solve.get_args());
    limited.current_dir(solve.get_current_dir().unwrap());
    run(limited, "").exits(3).says("memory");
}

fn spawn(mut command: Command) -> (Child, impl BufRead) {
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let out = BufReader::new(child.stdout.take().unwrap());
    (child, out)
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_what_is_proven() {
    // The first instance's answer shows that the signal will be caught.
    let text = ENDLESS.replace("goal x < 0", "goal x == n\nparam n = 0\ninput n");
    let folder = puzzle(&text).with("data", "1 -1");
    let (child, mut out) = spawn(folder.command("solve test.puzzle --input data --json"));
    let mut printed = String::new();
    out.read_line(&mut printed).unwrap();
    let kill = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    out.read_to_string(&mut printed).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(3));
    let came_between = String::from_utf8_lossy(&ended.stderr).contains("Interrupted at instance 1");
    assert!(
        printed.contains(r#""limit":"interrupt""#) || came_between,
        "{printed}"
    );
}

#[test]
fn a_closed_pipe_quietly_ends_an_endless_listing() {
    let folder = puzzle("state x: 0..80 = 0\nmove go(_ in 1..2) { x += 1 }\ngoal x == 80");
    let (child, mut out) = spawn(folder.command("solve test.puzzle --all"));
    out.read_line(&mut String::new()).unwrap();
    drop(out);
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_move_may_not_fill_memory_with_arguments_or_locals() {
    let arguments = "state x = 0\nmove a(i in 0..1_000_000_000) { x = i }\ngoal x < 0";
    let ran = puzzle(arguments).wend("solve test.puzzle");
    ran.exits(2).complains("too-large");

    let locals =
        "def f(n) { for i in 1..500 { let _xs = [i] * n }; return 1 }\nstate x = f(100_000)";
    let ran = puzzle(locals).wend("explore test.puzzle");
    ran.exits(2).complains("large collections");
}
