//! Real processes on loopback.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::support::{Ran, command, wend};
use crate::{COMMANDS, FIFTEEN, HARD_EIGHT};

/// Long enough for processes to find each other, on a busy machine too.
const JOINING: Duration = Duration::from_secs(4);

struct Hosts {
    file: NamedTempFile,
    addresses: Vec<String>,
}

/// Is killed if a test fails first.
struct Process(Option<Child>);

impl Hosts {
    /// With ports that are free, and that no other test here has been given.
    fn new(count: usize) -> Self {
        static GIVEN: Mutex<Vec<String>> = Mutex::new(Vec::new());
        let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut file, first) = (NamedTempFile::new().unwrap(), given.len());
        writeln!(file, "# A test\n").unwrap();
        while given.len() < first + count {
            let address = TcpListener::bind("127.0.0.1:0")
                .unwrap()
                .local_addr()
                .unwrap()
                .to_string();
            if !given.contains(&address) {
                writeln!(file, "{address}").unwrap();
                given.push(address);
            }
        }
        let addresses = given[first..].into();
        Self { file, addresses }
    }

    fn start(&self, process: usize, line: &str) -> Process {
        let hosts = self.file.path().display();
        let mut command = command(&format!("{line} --hosts `{hosts}` --process {process}"));
        Process(
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .ok(),
        )
    }

    fn start_all(&self, line: &str) -> Vec<Process> {
        (0..self.addresses.len())
            .map(|process| self.start(process, line))
            .collect()
    }
}

impl Process {
    fn finish(mut self) -> Ran {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        Ran {
            status: output.status.code().expect("no signal should end it"),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn signal(&self, name: &str) {
        let id = self.0.as_ref().unwrap().id();
        let kill = Command::new("sh")
            .args(["-c", &format!("kill -{name} {id}")])
            .status();
        assert!(kill.unwrap().success());
    }

    #[track_caller]
    fn fails_with(self, reason: &str) {
        let ran = self
            .finish()
            .exits(2)
            .prints("")
            .complains("unusable-cluster")
            .complains(reason);
        assert!(!ran.err.contains("panic"), "{}", ran.err);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            child.kill().ok();
            child.wait().ok();
        }
    }
}

/// A search that would go on for long.
fn under_way(hosts: &Hosts, flags: &str) -> Vec<Process> {
    let line = format!("explore {FIFTEEN} --engine interpreter --threads 1 --max-time 2m {flags}");
    let processes = hosts.start_all(&line);
    sleep(JOINING);
    processes
}

#[test]
fn two_and_three_processes_answer_as_one_does() {
    let hard = format!("solve {HARD_EIGHT} --print `(layers, path)`");
    let lines: Vec<&str> = COMMANDS.iter().copied().chain([&*hard, &*hard]).collect();
    // Most of a small search is waiting for the connections, so several go at once.
    for lines in lines.chunks(5) {
        let hosts: Vec<_> = (0..lines.len())
            .map(|place| Hosts::new(2 + place % 2))
            .collect();
        let clusters: Vec<_> = hosts
            .iter()
            .zip(lines)
            .map(|(hosts, line)| hosts.start_all(line))
            .collect();
        for (processes, line) in clusters.into_iter().zip(lines) {
            let expected = wend(line);
            for (number, process) in processes.into_iter().enumerate() {
                let out = if number == 0 { &expected.out } else { "" };
                let ran = process.finish().exits(expected.status).prints(out);
                assert_eq!(ran.err, expected.err, "{line}");
            }
        }
    }
}

#[test]
fn each_process_holds_its_share() {
    let line = format!("explore {FIFTEEN} --max-moves 21 --threads 1 --stats");
    let figure = |ran: &Ran, name: &str| -> f64 {
        let row = ran.err.lines().find_map(|it| it.trim().strip_prefix(name));
        let mut words = row.unwrap().split_whitespace();
        let number: f64 = words.next().unwrap().replace(',', "").parse().unwrap();
        number
            * if words.next().unwrap().starts_with("MiB") {
                1024.0
            } else {
                1.0
            }
    };
    let [one, two, three] = [1, 2, 3].map(|count| -> Vec<Ran> {
        let hosts = Hosts::new(count);
        hosts
            .start_all(&line)
            .into_iter()
            .map(|it| it.finish().exits(3))
            .collect()
    });
    for cluster in [two, three] {
        assert_eq!(cluster[0].out, one[0].out);
        for process in &cluster {
            let share = |name| figure(&one[0], name) / cluster.len() as f64;
            let states = figure(process, "stored") / share("stored");
            assert!((0.98..1.02).contains(&states), "{}", process.err);
            // A share compresses less well, and merging takes a few MiB whatever its size.
            let most = 1.25 * share("memory") + 8192.0;
            assert!(most < figure(&one[0], "memory"), "{}", one[0].err);
            assert!(figure(process, "memory") < most, "{}", process.err);
        }
    }
}

#[test]
fn a_killed_process_ends_the_others() {
    let hosts = Hosts::new(3);
    let mut processes = under_way(&hosts, "");
    processes.remove(1).signal("KILL");
    (processes.into_iter()).for_each(|it| it.fails_with("has ended, or its connection is lost"));
}

#[test]
fn a_silent_process_ends_the_others() {
    let hosts = Hosts::new(2);
    let mut processes = under_way(&hosts, "--host-timeout 3s");
    processes[1].signal("STOP");
    processes
        .remove(0)
        .fails_with("nothing has come from process 1");
}

#[test]
fn an_interrupt_stops_them_all() {
    let hosts = Hosts::new(2);
    let mut processes = under_way(&hosts, "");
    processes[1].signal("INT");
    processes.remove(0).finish().exits(3).says("Interrupted.");
    processes.remove(0).finish().exits(3);
}

#[test]
fn a_missing_process_ends_the_others() {
    let line = "solve puzzles/jugs.puzzle --host-timeout 1s";
    let (one, other) = (Hosts::new(2), Hosts::new(2));
    let (first, second) = (one.start(0, line), other.start(1, line));
    first.fails_with("process 1 has not joined");
    second.fails_with("process 0 has not joined");
}

#[test]
fn processes_must_make_one_search() {
    let line = "solve puzzles/jugs.puzzle";
    let others = [
        ("solve puzzles/hanoi.puzzle", "puzzle file"),
        (
            "solve puzzles/jugs.puzzle --goal false",
            "case, setting, goal or input",
        ),
        ("explore puzzles/jugs.puzzle", "command"),
        (
            "solve puzzles/jugs.puzzle --max-moves 3",
            "limit on states or moves",
        ),
        (
            "solve puzzles/jugs.puzzle --engine interpreter",
            "`--engine`",
        ),
    ];
    let hosts = others.map(|_| Hosts::new(2));
    let start =
        |(hosts, (other, _)): (&Hosts, (&str, &str))| [hosts.start(0, line), hosts.start(1, other)];
    let pairs: Vec<_> = hosts.iter().zip(others).map(start).collect();
    for ([first, second], (_, term)) in pairs.into_iter().zip(others) {
        first.fails_with(&format!("process 1 has a different {term}"));
        second.fails_with(&format!("process 0 has a different {term}"));
    }
}

#[test]
fn an_address_in_use_and_a_strange_caller_are_errors() {
    let (hosts, line) = (
        Hosts::new(2),
        "solve puzzles/jugs.puzzle --host-timeout 20s",
    );
    let occupant = TcpListener::bind(&hosts.addresses[0]).unwrap();
    hosts.start(0, line).fails_with("cannot listen on");
    drop(occupant);

    let hosts = Hosts::new(2);
    let process = hosts.start(0, line);
    let call = |_| {
        sleep(Duration::from_millis(50));
        TcpStream::connect(&hosts.addresses[0]).ok()
    };
    (0..400)
        .find_map(call)
        .unwrap()
        .write_all(b"GET / HTTP/1.1\r\n")
        .unwrap();
    process.fails_with("a caller is not one of");
}

#[test]
fn a_caller_that_says_nothing_is_passed_over() {
    let (hosts, line) = (Hosts::new(2), "solve puzzles/jugs.puzzle --print moves");
    let first = hosts.start(0, line);
    let call = |_| {
        sleep(Duration::from_millis(50));
        TcpStream::connect(&hosts.addresses[0]).ok()
    };
    drop((0..400).find_map(call).unwrap());
    let _lingering = call(0).unwrap();
    let second = hosts.start(1, line);
    first.finish().exits(0).prints(&wend(line).out);
    second.finish().exits(0).prints("");
}
