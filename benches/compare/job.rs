//! One command to time, with the answer that it must give.

use crate::answer::Answer;
use crate::inputs;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    Wend,
    Baselines,
    Python,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Job {
    pub program: Program,
    pub args: Vec<String>,
    pub answer: Answer,
}

impl Job {
    pub fn baseline(args: &[&str], answer: Answer) -> Self {
        Self::bare(Program::Baselines, answer).with(args)
    }

    /// Explores or solves, whichever gives this kind of answer.
    pub fn wend(puzzle: &str, settings: &[&str], answer: Answer) -> Self {
        let command = match answer {
            Answer::Moves(_) | Answer::Cost(_) | Answer::Solved(_) => "solve",
            _ => "explore",
        };
        let job = Self::bare(Program::Wend, answer).with(&[command, puzzle, "--json"]);
        let set = |job: Self, setting: &&str| job.with(&["--set", setting]);
        settings.iter().fold(job, set)
    }

    /// A problem of `benches/contest` by its script and by its puzzle, of which `result` is printed.
    pub fn of_contest(name: &str, result: &str, total: u64) -> [Self; 2] {
        let (input, answer) = (&inputs::path(name), Answer::Total(total));
        let [script, puzzle] = ["py", "puzzle"].map(|it| format!("benches/contest/{name}.{it}"));
        [
            Self::bare(Program::Python, answer).with(&[&script, input]),
            Self::bare(Program::Wend, answer)
                .with(&["solve", &puzzle, "--input", input, "--print", result])
                .on_one_thread(),
        ]
    }

    pub fn version() -> Self {
        Self::bare(Program::Wend, Answer::Version).with(&["--version"])
    }

    fn bare(program: Program, answer: Answer) -> Self {
        Self {
            program,
            args: Vec::new(),
            answer,
        }
    }

    pub fn with(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(ToString::to_string));
        self
    }

    pub fn on_one_thread(self) -> Self {
        self.with(&["--threads", "1"])
    }

    pub fn without_dense(self) -> Self {
        self.with(&["--without", "dense"])
    }
}
