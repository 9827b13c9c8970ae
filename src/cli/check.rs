//! `wend check`

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::Console;
use super::flags::InstanceFlags;
use super::status::Status;
use super::watch::WatchFlag;
use crate::driver::{check, puzzles_in};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::render::words::counted;
use crate::render::{TextStyle, json};

#[derive(Args)]
pub struct CheckArgs {
    /// Puzzles, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object a line for each diagnostic
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    watch: WatchFlag,
    #[command(flatten)]
    instance: InstanceFlags,
}

pub fn run(args: &CheckArgs, console: &Console) -> Status {
    if let Some(status) = (args.watch).run(&args.paths, &args.instance, console) {
        return status;
    }
    let (mut errors, mut warnings) = (0, 0);
    let mut report = |diagnostics: &[Diagnostic], path: &Path, sources: &Sources| {
        errors += diagnostics.iter().filter(|it| it.is_error()).count();
        warnings += diagnostics.iter().filter(|it| !it.is_error()).count();
        if !args.json {
            return console.diagnose(diagnostics, sources);
        }
        let file = path.display().to_string();
        for diagnostic in diagnostics {
            console.print(&json::line(&json::Check::new(diagnostic, &file, sources)));
        }
    };
    let mut files = 0;
    for named in &args.paths {
        let paths = puzzles_in(named).unwrap_or_else(|refusal| {
            report(&[refusal], named, &Sources::default());
            Vec::new()
        });
        for path in paths {
            let found = check(&args.instance.job(&path));
            report(&found.diagnostics, &path, &found.sources);
            files += 1;
        }
    }
    if !args.json {
        console.print(&summary(files, errors, warnings, console));
    }
    match errors > 0 || args.deny_warnings && warnings > 0 {
        true => Status::Mistake,
        false => Status::Done,
    }
}

fn summary(files: usize, errors: usize, warnings: usize, console: &Console) -> String {
    let (style, found) = match (errors, warnings) {
        (0, 0) => (TextStyle::Good, "no mistakes found".into()),
        (0, _) => (TextStyle::Caution, counted(warnings, "warning")),
        (_, 0) => (TextStyle::Bad, counted(errors, "error")),
        _ => (
            TextStyle::Bad,
            format!(
                "{} and {}",
                counted(errors, "error"),
                counted(warnings, "warning")
            ),
        ),
    };
    format!(
        "Checked {}: {}.\n",
        counted(files, "file"),
        console.theme.paint(style, found)
    )
}
