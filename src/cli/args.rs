//! The commands. The comments here are the text of `--help`.

use clap::{Parser, Subcommand};
use clap_complete::Shell;

use super::{
    analyze, check, eval, explore, fmt, gallery, generate, lsp, play, solve, test, verify,
};

const EXIT_STATUSES: &str = "\
Exit status:
  0  done
  1  the answer is no: unsolvable, a failed `expect`, or moves that do not solve
  2  a mistake in the puzzle, the data or the command
  3  a limit came first, and nothing is claimed";

/// Solves, explores and checks puzzles written in the Wend language.
#[derive(Parser)]
#[command(name = "wend", version, after_help = EXIT_STATUSES, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print an optimal solution
    Solve(solve::SolveArgs),
    /// Visit the whole reachable space, by move count and on through goals
    Explore(explore::ExploreArgs),
    /// Find mistakes without solving
    Check(check::CheckArgs),
    /// Run the `expect` lines of puzzles
    Test(test::TestArgs),
    /// Print a value: a constant, a param as it was read, or something of the start state
    Eval(eval::EvalArgs),
    /// Judge a sequence of moves, and compare it with the best
    Verify(verify::VerifyArgs),
    /// Report on dead ends, the hardest starts, and which moves and constraints matter
    Analyze(analyze::AnalyzeArgs),
    /// Make levels that meet a condition, or the hardest that there are
    Generate(generate::GenerateArgs),
    /// Play in the terminal, with undo and hints
    Play(play::PlayArgs),
    /// Write a new puzzle to start from
    New(gallery::NewArgs),
    /// List the puzzles that come with Wend, or print one
    Examples(gallery::ExamplesArgs),
    /// Lay puzzles out in the one style
    Fmt(fmt::FmtArgs),
    /// Serve an editor, by the Language Server Protocol
    Lsp(lsp::LspArgs),
    /// Print a script that lets a shell complete commands and flags
    Completions { shell: Shell },
    /// Print the manual page, for `man`
    Man,
}
