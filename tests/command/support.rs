//! Running the binary, and puzzles written for one test.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Counts for ever, in states that grow in number with each move.
pub const ENDLESS: &str = "
    state x = 0
    state y = 0
    move right { x += 1 }
    move up { y += 1 }
    goal x * y == -1
";

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A folder whose `test.puzzle` holds the given text.
pub struct Folder(TempDir);

/// Runs in the root of the repository. `line` is split at spaces, but for parts in backquotes.
pub fn wend(line: &str) -> Ran {
    run(command(line), "")
}

pub fn wend_with_input(line: &str, input: &str) -> Ran {
    run(command(line), input)
}

pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wend"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    for (place, part) in line.split('`').enumerate() {
        match place % 2 {
            0 => command.args(part.split_whitespace()),
            _ => command.arg(part),
        };
    }
    command
}

pub fn run(command: Command, input: &str) -> Ran {
    let output = assert_cmd::Command::from_std(command)
        .write_stdin(input)
        .output()
        .unwrap();
    Ran {
        status: output.status.code().expect("no signal should end it"),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

#[cfg(unix)]
pub fn signal(name: &str, process: u32) {
    let line = format!("kill -{name} {process}");
    let status = Command::new("sh").args(["-c", &line]).status();
    assert!(status.unwrap().success());
}

pub fn puzzle(text: &str) -> Folder {
    Folder(TempDir::new().unwrap()).with("test.puzzle", text)
}

impl Folder {
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub fn path(&self) -> &std::path::Path {
        self.0.path()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(line);
        command.current_dir(self.0.path());
        command
    }

    pub fn wend(&self, line: &str) -> Ran {
        run(self.command(line), "")
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, all: &str) -> Self {
        assert_eq!(self.out, all, "\n{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(
            self.out.contains(part),
            "no {part:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn complains(self, part: &str) -> Self {
        assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        self
    }

    pub fn objects(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Standard output is one object, with these fields among others.
    #[track_caller]
    pub fn has_fields(self, fields: Value) -> Self {
        let objects = self.objects();
        assert_eq!(objects.len(), 1, "{}", self.out);
        for (name, value) in fields.as_object().unwrap() {
            assert_eq!(
                objects[0].get(name),
                Some(value),
                "`{name}` of {}",
                self.out
            );
        }
        self
    }
}
