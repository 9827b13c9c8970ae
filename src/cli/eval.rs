//! `wend eval`

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::InstanceFlags;
use super::instances::Request;
use super::machine::Machine;
use super::status::Status;
use crate::driver::{Intent, Job, Session};
use crate::render::value;
use crate::solve::Settings;

#[derive(Args)]
pub struct EvalArgs {
    /// The puzzle
    file: PathBuf,
    /// What to work out. With several starts, it sees the first
    #[arg(allow_hyphen_values = true)]
    expr: String,
    #[command(flatten)]
    instance: InstanceFlags,
}

pub fn run(args: &EvalArgs, console: &Console) -> Status {
    let machine = &Machine::new(console, None, None);
    let job = Job {
        eval: Some(args.expr.clone()),
        ..args.instance.job(&args.file)
    };
    let request = Request::new(machine, job, false);
    let session = Session::new(Intent::Any, Settings::default(), machine);
    request.for_each_instance(session, |subject, _| {
        let (value, ty) = subject.evaluate()?;
        console.print(&value::for_eval(&value, ty, subject.instance));
        Ok(Status::Done)
    })
}
