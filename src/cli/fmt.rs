//! `wend fmt`

use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs::{Encoding, UTF_8};

use super::console::Console;
use super::files::{FileReader, bytes_of, name_of, puzzles_in};
use super::{Status, save};
use crate::lang::data::{self, decode};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::syntax::{Unformatted, format};
use crate::render::clean;
use crate::render::words::counted;
use crate::solve::codes::INTERNAL_ERROR;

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
    #[arg(long, value_name = "LABEL", value_parser = super::args::encoding)]
    encoding: Option<&'static Encoding>,
}

pub fn run(args: &FmtArgs, console: &Console) -> Status {
    let (mut status, mut tidy, mut untidy) = (Status::Done, 0, 0);
    for named in &args.paths {
        let paths = puzzles_in(std::slice::from_ref(named)).unwrap_or_else(|refusal| {
            console.diagnose([&refusal], &Sources::default());
            status = Status::Mistake;
            Vec::new()
        });
        for path in paths {
            let mut reader = FileReader::default();
            match format_file(&path, args, &mut reader, console) {
                Some(true) => tidy += 1,
                Some(false) => untidy += 1,
                None => {
                    let failure = reader.diagnostics.last().map(Status::after);
                    status = status.max(failure.unwrap_or(Status::Mistake));
                }
            }
            console.diagnose(&reader.diagnostics, &reader.sources);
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
    reader: &mut FileReader,
    console: &Console,
) -> Option<bool> {
    let (name, bytes) = (name_of(path), reader.note(bytes_of(path))?);
    let label = args
        .encoding
        .filter(|&it| it != UTF_8 && Encoding::for_bom(&bytes).is_none());
    if let Some(label) = label.filter(|_| !bytes.is_ascii() && str::from_utf8(&bytes).is_ok()) {
        return reader.note(Err(utf8_already(&name, label)));
    }
    let (text, saving) = reader.note(decode(&name, &bytes, label))?;
    let is_recoded = label.is_some_and(|it| !bytes.is_ascii() || !it.is_ascii_compatible());
    let source = reader.sources.add(name, text);
    let formatted = match format(&source) {
        Ok(formatted) => formatted,
        Err(Unformatted::Mistakes(mistakes)) => {
            reader.diagnostics.extend(mistakes);
            return None;
        }
        Err(Unformatted::Altered) => return reader.note(Err(altered(&source.name))),
    };
    let (is_tidy, name) = (formatted == source.text && !is_recoded, clean(&source.name));
    match (args.check, is_tidy) {
        (false, _) if path == STANDARD_INPUT => console.print(&formatted),
        (_, true) => {}
        (true, false) => console.print(&format!("Would format {name}\n")),
        (false, false) => {
            reader.note(save::replace(path, &saving.encode(&formatted)))?;
            console.print(&format!("Formatted {name}\n"));
        }
    }
    Some(is_tidy)
}

/// Rewriting a file a second time would ruin it.
fn utf8_already(name: &str, label: &'static Encoding) -> Diagnostic {
    let message = format!(
        "`{name}` is well-formed UTF-8, so reading it as {} would garble it",
        label.name()
    );
    Diagnostic::error(data::codes::ENCODING, message).with_help("format it without `--encoding`")
}

fn altered(name: &str) -> Diagnostic {
    let message = format!("internal error: formatting would change what `{name}` means");
    Diagnostic::error(INTERNAL_ERROR, message)
        .with_note("this is a bug in Wend, not in the puzzle, which is left as it was")
}
