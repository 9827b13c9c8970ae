//! Times `wend` side by side with hand-written searches. `benches/README.md` says how to run it.

mod answer;
mod inputs;
mod job;
mod process;
mod programs;
mod report;
mod rounds;
mod suite;
mod table;
mod workloads;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use programs::Programs;
use table::Table;

/// Times whole processes, checks their answers and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Arguments {
    /// Groups and workloads to run. Naming some of each runs those workloads in those groups
    names: Vec<String>,
    /// Rounds for each workload [default: up to 3, as many as start within 15 seconds]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU32>,
    /// Time this `wend` in place of the one just built
    #[arg(long, value_name = "FILE")]
    wend: Option<PathBuf>,
    /// Print the commands without running them
    #[arg(long)]
    list: bool,
    /// `cargo bench` passes this, and `cargo test --benches` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    if !std::env::args().any(|arg| arg == "--bench") {
        return ExitCode::SUCCESS;
    }
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), String> {
    let tables = table::select(suite::tables(), &arguments.names)?;
    inputs::write_all()?;
    let programs = Programs::prepare(arguments.wend)?;
    if arguments.list {
        list(&tables, &programs);
        return Ok(());
    }
    let results = rounds::measure(&tables, &programs, arguments.runs);
    print!("{}", report::markdown(&tables, &results));
    match results.failures() {
        0 => Ok(()),
        count => Err(format!("{count} of the commands gave no right answer")),
    }
}

fn list(tables: &[Table], programs: &Programs) {
    for table in tables {
        for row in &table.rows {
            println!("# {} {}", table.group, row.workload);
            for job in &row.jobs {
                println!("{}", programs.command_line(job));
            }
        }
    }
}
