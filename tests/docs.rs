//! Runs the examples of the manual. A page's blocks share one folder, in which `puzzles` is the gallery.
//!
//! | Example | Must |
//! |---|---|
//! | a `wend` block | check without warnings, and pass its cases |
//! | a `wend mistake` block | be reported by `wend check`, with the code in its heading if there is one |
//! | a `console` block | print what it shows, with the code in its heading if there is one |
//! | `` `expression` → `value` `` | come out so in the last `wend` block |
//!
//! A block marked `file=NAME` is saved under that name, and another `wend` block as `example.puzzle`.
//! `UPDATE_DOCS=1 cargo test --test docs` rewrites what the `console` blocks show.

#![cfg(unix)]

use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const DIAGNOSTICS: &str = "docs/diagnostics.md";

#[test]
fn readme() {
    run_page("README.md");
}

#[test]
fn tutorial() {
    run_page("docs/tutorial.md");
}

#[test]
fn cookbook() {
    run_page("docs/cookbook.md");
}

#[test]
fn comparison() {
    run_page("docs/comparison.md");
}

#[test]
fn editors() {
    run_page("docs/editors.md");
}

#[test]
fn language() {
    run_page("docs/language.md");
}

#[test]
fn command_line() {
    run_page("docs/command-line.md");
}

#[test]
fn searches() {
    run_page("docs/searches.md");
}

#[test]
fn large_searches() {
    run_page("docs/large-searches.md");
}

#[test]
fn good_solutions() {
    run_page("docs/good-solutions.md");
}

#[test]
fn seeing() {
    run_page("docs/seeing.md");
}

#[test]
fn designing() {
    run_page("docs/designing.md");
}

#[test]
fn limits() {
    run_page("docs/limits.md");
}

#[test]
fn diagnostics() {
    run_page(DIAGNOSTICS);
}

#[test]
fn every_flag_is_described() {
    let (page, shell) = (read("docs/command-line.md"), Shell::new());
    let help = shell.run("wend --help", 0).output;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = commands
        .map_while(|it| it.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"solve"), "{help}");
    for command in commands.into_iter().filter(|&it| it != "help") {
        assert!(page.contains(&format!("`wend {command}")), "{command}");
        let help = shell.run(&format!("wend {command} --help"), 0).output;
        let words = help.split(|ch: char| !ch.is_alphanumeric() && ch != '-');
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(page.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
}

fn read(page: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap()
}

enum Kind<'a> {
    /// With the words after its opening fence.
    Block(Vec<&'a str>),
    Value {
        expression: &'a str,
    },
}

struct Example<'a> {
    kind: Kind<'a>,
    /// A block's lines, or the value that is claimed.
    body: Range<usize>,
    heading: &'a str,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let (mut found, mut heading, mut end) = (Vec::new(), "", 0);
    let mut open: Option<(&str, usize)> = None;
    for line in page.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let mut add = |kind, body| {
            found.push(Example {
                kind,
                body,
                heading,
            })
        };
        match (open, line.strip_prefix("```")) {
            (None, Some(words)) => open = Some((words, end)),
            (Some((words, first)), Some(_)) => {
                add(
                    Kind::Block(words.split_whitespace().collect()),
                    first..start,
                );
                open = None;
            }
            (Some(_), None) => {}
            (None, None) if line.starts_with('#') => heading = line.trim_end(),
            (None, None) => {
                for (at, arrow) in line.match_indices("` → `") {
                    let expression = line[..at].rsplit('`').next().unwrap();
                    let value = start + at + arrow.len();
                    let length = page[value..].find('`').unwrap();
                    add(Kind::Value { expression }, value..value + length);
                }
            }
        }
    }
    found
}

fn run_page(name: &str) {
    let (page, mut shell) = (read(name), Shell::new());
    let examples = examples(&page);
    assert!(!examples.is_empty(), "{name} has no examples");
    let (mut failures, mut rewrites) = (Vec::new(), Vec::new());
    let is_updating = env::var_os("UPDATE_DOCS").is_some();
    for Example {
        kind,
        body,
        heading,
    } in examples
    {
        let text = &page[body.clone()];
        let code = heading.strip_prefix("### ").filter(|_| name == DIAGNOSTICS);
        let code = code.map(|it| it.trim_matches('`'));
        let result = match kind {
            Kind::Value { expression } => shell.evaluates(expression, text),
            Kind::Block(words) => {
                let file = words.iter().find_map(|it| it.strip_prefix("file="));
                match words[..] {
                    ["wend", "mistake", ..] => shell.is_reported(file, text, code),
                    ["wend", ..] => shell.is_sound(file, text),
                    // Not every system has this device, which one example writes to.
                    ["console"] if text.contains("/dev/full") && !cfg!(target_os = "linux") => {
                        Ok(())
                    }
                    ["console"] => {
                        let replayed = shell.replay(text);
                        let verdict = require(is_updating || replayed == text, &replayed)
                            .and(names_code(&replayed, code));
                        rewrites.push((body.clone(), replayed));
                        verdict
                    }
                    _ => {
                        file.inspect(|file| shell.save(file, text));
                        Ok(())
                    }
                }
            }
        };
        if let Err(found) = result {
            let line = page[..body.start].matches('\n').count() + 1;
            failures.push(format!("{name}:{line}, under {heading}, gives:\n{found}"));
        }
    }
    if is_updating {
        let mut page = page.clone();
        for (body, replayed) in rewrites.into_iter().rev() {
            page.replace_range(body, &replayed);
        }
        fs::write(Path::new(ROOT).join(name), page).unwrap();
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// The error is what was printed in place of the right thing.
type Verdict = Result<(), String>;

fn require(holds: bool, output: &str) -> Verdict {
    if holds { Ok(()) } else { Err(output.into()) }
}

fn names_code(output: &str, code: Option<&str>) -> Verdict {
    require(
        code.is_none_or(|code| output.contains(&format!("[{code}]"))),
        output,
    )
}

struct Shell {
    folder: TempDir,
    last_puzzle: String,
}

struct Ran {
    /// Standard output and standard error, as they came.
    output: String,
    status: i32,
}

impl Shell {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let gallery = Path::new(ROOT).join("puzzles");
        std::os::unix::fs::symlink(gallery, folder.path().join("puzzles")).unwrap();
        Self {
            folder,
            last_puzzle: String::new(),
        }
    }

    fn save(&self, file: &str, text: &str) {
        fs::write(self.folder.path().join(file), text).unwrap();
    }

    fn save_puzzle(&mut self, file: Option<&str>, text: &str) -> String {
        self.last_puzzle = file.unwrap_or("example.puzzle").into();
        self.save(&self.last_puzzle, text);
        self.last_puzzle.clone()
    }

    /// `line` sees `last_status` as `$?`.
    fn run(&self, line: &str, last_status: i32) -> Ran {
        let binaries = Path::new(env!("CARGO_BIN_EXE_wend")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; (exit {last_status}); {line}")])
            .current_dir(&self.folder)
            .env_clear()
            .env("PATH", path)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        Ran {
            output: String::from_utf8(output.stdout).unwrap(),
            status: output.status.code().expect("no signal should end it"),
        }
    }

    fn is_sound(&mut self, file: Option<&str>, text: &str) -> Verdict {
        let file = self.save_puzzle(file, text);
        let line = format!("wend check --deny-warnings {file} && wend test {file}");
        let ran = self.run(&line, 0);
        require(ran.status == 0, &ran.output)
    }

    fn is_reported(&mut self, file: Option<&str>, text: &str, code: Option<&str>) -> Verdict {
        let file = self.save_puzzle(file, text);
        let ran = self.run(&format!("wend check --deny-warnings {file}"), 0);
        require(ran.status == 2, &ran.output).and(names_code(&ran.output, code))
    }

    fn evaluates(&self, expression: &str, value: &str) -> Verdict {
        // A table needs its bars escaped.
        let quoted = expression.replace("\\|", "|").replace('\'', r"'\''");
        let ran = self.run(&format!("wend eval {} '{quoted}'", self.last_puzzle), 0);
        require(
            ran.status == 0 && ran.output.trim_end() == value,
            &ran.output,
        )
    }

    /// The block's commands, each followed by what it prints now.
    fn replay(&self, block: &str) -> String {
        let (mut replayed, mut status) = (String::new(), 0);
        for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
            let ran = self.run(command, status);
            status = ran.status;
            replayed += &format!("$ {command}\n");
            replayed.extend(ran.output.lines().flat_map(|line| [line.trim_end(), "\n"]));
        }
        replayed
    }
}
