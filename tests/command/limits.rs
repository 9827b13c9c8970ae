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
    let ran = under("-v 400000", &folder.command("solve test.puzzle"));
    ran.exits(3).says("memory");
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
    let text = ENDLESS.replace("goal x * y == -1", "goal x * y == n\nparam n = 0\ninput n");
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

/// Under a limit that the shell sets.
#[cfg(target_os = "linux")]
fn under(ulimit: &str, command: &Command) -> crate::support::Ran {
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("ulimit {ulimit}; exec \"$@\""), "sh"]);
    limited.arg(command.get_program()).args(command.get_args());
    limited.current_dir(command.get_current_dir().unwrap());
    run(limited, "")
}

/// A million starts take a few hundred megabytes before any search.
const MANY_STARTS: &str = "
    param n = 999
    input n
    state a: 0..999 = one of 0..n
    state b: 0..999 = one of 0..n
    move up { a += 1 }
    goal a == 5
";

#[test]
fn memory_is_limited_before_the_search_too() {
    let folder = puzzle(MANY_STARTS).with("data", "1 999 2");
    let ran = folder.wend("solve test.puzzle --max-memory 50M --json");
    ran.exits(3)
        .has_fields(json!({"status": "limit", "limit": "memory"}));
    let ran = folder.wend("solve test.puzzle --max-memory 50M --input data --print moves");
    let ran = ran.exits(3).complains("memory limit of 50");
    assert!(
        ["4\n?\n?\n", "4\n?\n3\n"].contains(&ran.out.as_str()),
        "{ran:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_refused_allocation_is_a_limit_and_no_abort() {
    let folder = puzzle("const big = [0] * 9_000_000\nstate x = len(big)\ngoal x == 0");
    let ran = under("-v 300000", &folder.command("solve test.puzzle --json"));
    ran.exits(3)
        .has_fields(json!({"limit": "memory"}))
        .complains("memory");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_size_of_files_loses_nothing() {
    let rules = "state s: list[9] of 1..9 = 1..9\nmove flip(k in 2..9) { s[0..<k] = reverse(s[0..<k]) }\ngoal s[0] == 9";
    let folder = puzzle(rules).with("old.html", "old");
    let ran = under(
        "-f 20",
        &folder.command("explore test.puzzle --work-dir w --json"),
    );
    ran.exits(3).has_fields(json!({"limit": "disk"}));
    let ran = under("-f 1", &folder.command("solve test.puzzle --html old.html"));
    ran.exits(3).complains("no-room");
    assert_eq!(
        std::fs::read(folder.path().join("old.html")).unwrap(),
        b"old"
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn the_time_limit_ends_a_wait_for_data() {
    let folder = puzzle(MANY_STARTS);
    let mut command = folder.command("solve test.puzzle --input - --max-time 10ms");
    command.stdin(Stdio::piped());
    let (mut child, _) = spawn(command);
    let _open = child.stdin.take();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("time limit"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_printing_that_no_one_reads() {
    let folder = puzzle("state x: 0..20_000 = 0\nmove up { x += 1 }\ngoal x == 20_000");
    let (child, mut out) = spawn(folder.command("solve test.puzzle"));
    out.read_line(&mut String::new()).unwrap();
    crate::support::signal("INT", child.id());
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("Interrupted"));
}

#[test]
fn later_answers_keep_their_lines() {
    let folder =
        puzzle("param n: 0..9 = 3\ninput n\nstate x: 0..9 = 0\nmove up { x += 1 }\ngoal x == n");
    let folder = folder.with("bad", "1 99 2").with("far", "1 9 2");
    let folder = folder.with("late", "98 99 2").with("none", "98 99");
    for (data, printed) in [("late", "?\n?\n2\n"), ("none", "")] {
        let ran = folder.wend(&format!("solve test.puzzle --input {data} --print moves"));
        ran.exits(2).prints(printed);
    }
    folder
        .wend("solve test.puzzle --input bad --print moves")
        .exits(2)
        .prints("1\n?\n2\n");
    for flags in ["--print moves", "--all --print moves"] {
        let ran = folder.wend(&format!(
            "solve test.puzzle --input far --max-moves 3 {flags}"
        ));
        ran.exits(3).prints("1\n?\n2\n");
    }
}

#[test]
fn a_square_past_the_limit_is_not_called_unreachable() {
    let line = "explore puzzles/knight-distances.puzzle --max-moves 2 --print";
    wend(&format!("{line} distances"))
        .exits(3)
        .prints("0 ? 2\n? ? 1\n2 1 ?\n");
    wend(&format!("{line} min(values(distances))"))
        .exits(3)
        .prints("");
}
