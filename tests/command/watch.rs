//! `--watch`

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, thread};

use crate::support::{ENDLESS, Folder, puzzle, signal};

const PATIENCE: Duration = Duration::from_secs(60);
const COUNTER: &str = "param n = 2\nstate x: 0..9 = 0\nmove up { x += 1 }\ngoal x == n\n";

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn new(folder: &Folder, line: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(line);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = channel();
        thread::spawn(move || {
            BufReader::new(reader)
                .lines()
                .try_for_each(|it| sender.send(it.unwrap()))
        });
        let child = command.spawn().unwrap();
        Self { child, lines }
    }

    #[track_caller]
    fn sees(&self, part: &str) {
        while !self
            .lines
            .recv_timeout(PATIENCE)
            .expect(part)
            .contains(part)
        {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        signal("TERM", self.child.id());
        assert!(self.child.wait().unwrap().success() || thread::panicking());
    }
}

#[test]
fn solve_runs_again_for_the_puzzle_and_for_its_data() {
    let folder = puzzle(COUNTER).with("n", "3");
    let watcher = Watcher::new(&folder, "solve test.puzzle --set n=@n --watch");
    watcher.sees("Solved in 3 moves");
    fs::write(folder.path().join("n"), "4\n").unwrap();
    watcher.sees("Solved in 4 moves");
    // As many editors save: into another file, which then takes its place.
    fs::write(folder.path().join("new"), COUNTER.replace("+= 1", "+= 2")).unwrap();
    fs::rename(folder.path().join("new"), folder.path().join("test.puzzle")).unwrap();
    watcher.sees("Solved in 2 moves");
}

#[test]
fn a_file_that_is_not_there_yet_is_waited_for() {
    let folder = puzzle(COUNTER);
    let watcher = Watcher::new(&folder, "solve test.puzzle --set n=@data/n --watch");
    watcher.sees("Watching for changes");
    fs::create_dir(folder.path().join("data")).unwrap();
    for n in [3, 4] {
        fs::write(folder.path().join("data/n"), n.to_string()).unwrap();
        watcher.sees(&format!("Solved in {n} moves"));
    }
}

#[test]
fn check_and_test_see_a_new_file_in_a_folder() {
    for (command, before, after) in [
        ("check", "no mistakes", "1 error"),
        ("test", "0 cases", "ERROR"),
    ] {
        let folder = puzzle(COUNTER);
        let watcher = Watcher::new(&folder, &format!("{command} . --watch"));
        watcher.sees(before);
        fs::write(folder.path().join("other.puzzle"), "state lit = ture").unwrap();
        watcher.sees(after);
    }
}

#[test]
fn a_save_cuts_a_search_short() {
    let folder = puzzle(&format!("{ENDLESS}\nconst unused = 1"));
    let watcher = Watcher::new(
        &folder,
        "solve test.puzzle --watch --engine interpreter --threads 1",
    );
    watcher.sees("unused");
    fs::write(folder.path().join("test.puzzle"), COUNTER).unwrap();
    watcher.sees("Solved in 2 moves");
}

#[test]
fn standard_input_cannot_be_watched() {
    (puzzle(COUNTER)
        .wend("solve test.puzzle --input - --watch")
        .exits(2))
    .complains("cannot-watch");
}

#[test]
fn a_used_file_is_watched_from_when_it_is_named() {
    let folder = puzzle(COUNTER).with("rules.puzzle", COUNTER.replace("n = 2", "n = 5"));
    let watcher = Watcher::new(&folder, "solve test.puzzle --watch");
    watcher.sees("Solved in 2 moves");
    fs::write(folder.path().join("test.puzzle"), "use \"rules.puzzle\"").unwrap();
    watcher.sees("Solved in 5 moves");
    fs::write(
        folder.path().join("rules.puzzle"),
        COUNTER.replace("n = 2", "n = 7"),
    )
    .unwrap();
    watcher.sees("Solved in 7 moves");
}
