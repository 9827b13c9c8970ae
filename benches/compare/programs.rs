//! Builds the baselines, and knows where the programs are.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::job::{Job, Program};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Programs {
    wend: PathBuf,
    baselines: PathBuf,
}

impl Programs {
    pub fn prepare(wend: Option<PathBuf>) -> Result<Self, String> {
        Ok(Self {
            wend: wend.unwrap_or_else(|| env!("CARGO_BIN_EXE_wend").into()),
            baselines: build_baselines()?,
        })
    }

    fn path(&self, program: Program) -> &Path {
        match program {
            Program::Wend => &self.wend,
            Program::Baselines => &self.baselines,
            Program::Python => Path::new("python3"),
        }
    }

    pub fn command(&self, job: &Job) -> Command {
        let mut command = Command::new(self.path(job.program));
        command.args(&job.args).current_dir(ROOT);
        command
    }

    /// To paste into a shell at the root of the repository.
    pub fn command_line(&self, job: &Job) -> String {
        let program = self.path(job.program);
        let program = program.strip_prefix(ROOT).unwrap_or(program);
        let is_bare = |ch: char| ch.is_alphanumeric() || "-_./=@".contains(ch);
        let args = job.args.iter().map(|arg| match arg.chars().all(is_bare) {
            true => format!(" {arg}"),
            false => format!(" '{arg}'"),
        });
        program.display().to_string() + &args.collect::<String>()
    }
}

fn build_baselines() -> Result<PathBuf, String> {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("baselines");
    let mut cargo = Command::new(env!("CARGO"));
    // Their own folder's configuration compiles them for this very processor.
    cargo.current_dir(Path::new(ROOT).join("benches/baselines"));
    cargo.args(["build", "--release", "--locked", "--target-dir"]);
    cargo.arg(&target);
    // A flag or profile meant for Wend must not slow down what it is compared with.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PROFILE_") || text.ends_with("RUSTFLAGS") {
            cargo.env_remove(&name);
        }
    }
    match cargo.status() {
        Ok(status) if status.success() => Ok(target.join(format!("release/baselines{EXE_SUFFIX}"))),
        Ok(_) => Err("the baselines did not build".into()),
        Err(error) => Err(format!("cannot run cargo: {error}")),
    }
}
