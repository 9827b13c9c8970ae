//! `wend fmt`

use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs::Encoding;

use super::console::Console;
use super::save;
use super::status::Status;
use crate::driver::{FileSource, Loader, puzzles_in};
use crate::lang::diagnostic::Sources;
use crate::render::clean;
use crate::render::words::counted;

const STANDARD_INPUT: &str = "-";

#[derive(Args)]
pub struct FmtArgs {
    /// Puzzles, or folders of them; `-` goes from standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing, but name the files that would change and exit with status 1 if any would
    #[arg(long)]
    check: bool,
    /// Read the puzzles in this encoding, and write them in UTF-8
    #[arg(long, value_name = "LABEL", value_parser = super::flags::encoding)]
    encoding: Option<&'static Encoding>,
}

pub fn run(args: &FmtArgs, console: &Console) -> Status {
    let (mut status, mut tidy, mut untidy) = (Status::Done, 0, 0);
    for named in &args.paths {
        let paths = puzzles_in(named).unwrap_or_else(|refusal| {
            console.diagnose([&refusal], &Sources::default());
            status = Status::Mistake;
            Vec::new()
        });
        for path in paths {
            let mut loader = Loader::default();
            match format_file(&path, args, &mut loader, console) {
                Some(true) => tidy += 1,
                Some(false) => untidy += 1,
                None => {
                    let failure = loader.diagnostics.last().map(Status::after);
                    status = status.max(failure.unwrap_or(Status::Mistake));
                }
            }
            console.diagnose(&loader.diagnostics, &loader.sources);
        }
    }
    if tidy > 0 && !args.paths.iter().any(|it| it == STANDARD_INPUT) {
        console.print(&format!("{} already formatted.\n", counted(tidy, "file")));
    }
    match args.check && untidy > 0 {
        true => status.max(Status::No),
        false => status,
    }
}

/// Says whether the file was formatted already.
fn format_file(
    path: &Path,
    args: &FmtArgs,
    loader: &mut Loader,
    console: &Console,
) -> Option<bool> {
    let file = FileSource::named(path);
    let (formatted, name) = (loader.format(&file, args.encoding)?, clean(&file.name()));
    match (args.check, formatted.was_tidy) {
        (false, _) if path == STANDARD_INPUT => console.print(&formatted.text),
        (_, true) => {}
        (true, false) => console.print(&format!("Would format {name}\n")),
        (false, false) => {
            loader.note(save::rewrite(path, &formatted.bytes))?;
            console.print(&format!("Formatted {name}\n"));
        }
    }
    Some(formatted.was_tidy)
}
