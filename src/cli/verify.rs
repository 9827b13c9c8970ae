//! `wend verify`

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::{InstanceFlags, SearchFlags};
use super::halt::Placeholder;
use super::instances::Request;
use super::status::Status;
use super::subject::Subject;
use crate::driver::{FileSource, Intent, Job, Loader, Session};
use crate::render::json;
use crate::solve::{Halt, RuntimeError};

#[derive(Args)]
#[command(
    after_help = "The verdict needs no search. Comparing with the best does, and unless a limit is given each such search stops after 5 seconds."
)]
pub struct VerifyArgs {
    /// The puzzle
    file: PathBuf,
    /// The moves by their labels, as `solve --print path` gives them. Put `--` before one that starts with a hyphen
    #[arg(value_name = "MOVE", allow_negative_numbers = true)]
    labels: Vec<String>,
    /// Read the moves from a file, one a line; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "labels")]
    moves: Option<PathBuf>,
    /// With `one of`, the start: its `show` text, or else its number from 1 [default: the one that suits the moves best]
    #[arg(long, allow_hyphen_values = true)]
    start: Option<String>,
    /// Print one JSON object a line for each instance
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &VerifyArgs, console: &Console) -> Status {
    let (machine, file) = (
        &args.search.machine(console),
        args.moves.as_deref().map(FileSource::named),
    );
    let job = Job {
        has_other_data: file.is_some(),
        ..args.instance.job(&args.file)
    };
    let request = Request::new(machine, job, args.json);
    machine.begin_reading(Placeholder::Nothing, file.as_ref());
    let mut loader = Loader::default();
    let labels = match file.map(|it| loader.text(&it, args.instance.encoding)) {
        None => args.labels.clone(),
        Some(None) => return request.refuse(&loader),
        Some(Some(source)) => {
            let lines = source.text.lines().map(str::trim);
            lines
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect()
        }
    };
    // Unlike "unsolvable" in a batch, moves that fail for one instance fail the command.
    let mut worst = Status::Done;
    let session = Session::new(Intent::Verify, args.search.settings(), machine);
    let status = request.for_each_instance(session, |subject, session| {
        judge(args, &labels, subject, session).inspect(|status| worst = worst.max(*status))
    });
    status.max(worst)
}

fn judge(
    args: &VerifyArgs,
    labels: &[String],
    subject: &Subject,
    session: &mut Session,
) -> Result<Status, RuntimeError> {
    let (console, reporter) = (subject.console, subject.reporter());
    let verification = subject.verify(args.start.as_deref(), labels)?;
    if !args.json {
        subject.print_heading();
        console.paragraph(&reporter.verification(&verification));
    }
    let hindsight = session.look_back(subject, &verification);
    let status = match verification.solves() {
        true => Status::Done,
        false => Status::No,
    };
    let known = hindsight.as_ref().and_then(|it| it.as_ref().ok());
    let trusted = known.map_or(&[][..], |it| &it.trusted);
    match &hindsight {
        _ if args.json => {
            let reason = reporter.objection(&verification.ending);
            subject.print_result(json::Verify::new(&verification, reason, known), trusted);
        }
        Some(hindsight) => {
            console.paragraph(
                &(reporter.hindsight(&verification, hindsight) + &reporter.caveat(trusted)),
            );
        }
        None => {}
    }
    if let Some(Err(Halt::Mistake(mistake))) = &hindsight {
        // Its path starts in the middle of the sequence, where it would mislead.
        console.diagnose([&mistake.diagnostic], reporter.sources);
    }
    Ok(status)
}
