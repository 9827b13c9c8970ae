//! `wend examples` and `wend new`

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use clap::Args;

use super::codes;
use super::console::Console;
use super::save::unwritable;
use super::status::Status;
use crate::driver::gallery::{GALLERY, example, starter, title};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::render::{TextStyle, clean};

#[derive(Args)]
pub struct ExamplesArgs {
    /// The one to print [default: list them all]
    name: Option<String>,
}

#[derive(Args)]
pub struct NewArgs {
    /// The file to write, with or without `.puzzle`
    name: PathBuf,
    /// Copy this one of `wend examples`
    #[arg(long, value_name = "EXAMPLE")]
    from: Option<String>,
}

pub fn examples(args: &ExamplesArgs, console: &Console) -> Status {
    let text = match &args.name {
        Some(name) => example(name).map(str::to_owned),
        None => Ok(listing(console)),
    };
    conclude(text, console)
}

pub fn new(args: &NewArgs, console: &Console) -> Status {
    conclude(write_new(args), console)
}

fn conclude(output: Result<String, Diagnostic>, console: &Console) -> Status {
    match output {
        Ok(text) => {
            console.print(&text);
            Status::Done
        }
        Err(mistake) => {
            console.diagnose([&mistake], &Sources::default());
            Status::Mistake
        }
    }
}

fn listing(console: &Console) -> String {
    let widest = GALLERY
        .iter()
        .map(|(name, _)| name.len())
        .max()
        .unwrap_or(0);
    let line = |&(name, text): &(&str, &str)| {
        let name = console
            .theme
            .paint(TextStyle::Strong, format!("{name:widest$}"));
        format!("{name}  {}\n", title(text).unwrap_or_default())
    };
    GALLERY.iter().map(line).collect()
}

fn write_new(args: &NewArgs) -> Result<String, Diagnostic> {
    let path = file_named(&args.name)?;
    let text = match &args.from {
        Some(name) => example(name)?.to_owned(),
        None => starter(&path.file_stem().unwrap_or_default().to_string_lossy()),
    };
    let shown = path.display().to_string();
    create(&path, &text).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Diagnostic::error(codes::FILE_EXISTS, format!("`{shown}` is there already"))
                .with_help("`wend new` overwrites nothing; choose another name")
        }
        ErrorKind::NotFound => unwritable(&path, "there is no such folder"),
        _ => unwritable(&path, error),
    })?;
    let (shown, typed) = (clean(&shown), clean(&for_shell(&shown)));
    Ok(format!(
        "Wrote {shown}. Try `wend solve {typed}` and `wend test {typed}`.\n"
    ))
}

fn file_named(name: &Path) -> Result<PathBuf, Diagnostic> {
    let written = name.to_string_lossy();
    if name.file_name().is_none() || written.ends_with(is_separator) {
        return Err(unwritable(name, "that names a folder, not a file"));
    }
    let mut path = name.as_os_str().to_owned();
    if !written.ends_with(".puzzle") {
        path.push(".puzzle");
    }
    Ok(path.into())
}

/// Fails if anything has that name, even a link to nowhere, and leaves no half of a file.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// Quoted for `sh`, or on Windows in the way that both of its shells take.
fn for_shell(path: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "._-".contains(it) || is_separator(it);
    match path.chars().all(is_plain) {
        true => path.into(),
        false if cfg!(windows) => format!("\"{path}\""),
        false => format!("'{}'", path.replace('\'', r"'\''")),
    }
}
