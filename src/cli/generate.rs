//! `wend generate`

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, value_parser};

use super::amounts;
use super::console::Console;
use super::flags::{InstanceFlags, SearchFlags};
use super::halt::Placeholder;
use super::instances::Request;
use super::machine::Machine;
use super::status::Status;
use crate::driver::{Job, LevelRequest, Loader};
use crate::render::generating::{MOST_LEVELS, Pack};
use crate::search::Progress;
use crate::solve::generate::{Direction, FamilySearch, GenerateOptions};
use crate::solve::{Host, Limit};

#[derive(Args)]
#[command(
    after_help = "Without `--where`, `--maximize` or `--minimize`, it looks for the hardest levels. Unless a limit is given, a local search stops after 10 seconds.",
    mut_arg("max_states", |it| it.help("Stop once all the searches together have met this many states; the levels then depend on nothing but the seed")),
    mut_arg("max_time", |it| it.help("Stop after this long, such as 30s or 5m, and keep the best so far")),
    mut_arg("input", |it| it.help("Start from an instance of this data; `-` is standard input")),
    mut_arg("after", |it| it.hide(true).conflicts_with("file")),
    mut_arg("trust", |it| it.hide(true).conflicts_with("file")),
)]
pub struct GenerateArgs {
    /// The puzzle
    file: PathBuf,
    /// The param to make other values of; give it again for several [default: those with a `vary`, or the only one]
    #[arg(long, value_name = "PARAM", value_delimiter = ',')]
    vary: Vec<String>,
    /// Keep the levels of which this holds, such as "moves >= 12 and solutions == 1"
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Look for the levels with the greatest value of this, such as `moves`
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// Look for the levels with the least value of this
    #[arg(
        long,
        value_name = "EXPR",
        allow_hyphen_values = true,
        conflicts_with = "maximize"
    )]
    minimize: Option<String>,
    /// Keep a level only if removing any one piece changes the optimum
    #[arg(long)]
    minimal: bool,
    /// How many levels to write [default: up to 10, of the best value if one is sought]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MOST_LEVELS)))]
    take: Option<u16>,
    /// Another seed gives other levels
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Pass over a candidate whose search meets more states than this [default: 1M]
    #[arg(long, value_name = "N", value_parser = amounts::count)]
    budget: Option<u64>,
    /// Print one JSON object, in place of a collection for `--input`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    instance: InstanceFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &GenerateArgs, console: &Console) -> Status {
    let machine = &args.search.machine(console);
    let measure = |direction, text: &Option<String>| Some((direction, text.clone()?));
    let job = Job {
        condition: args.condition.clone(),
        measure: measure(Direction::Maximize, &args.maximize)
            .or(measure(Direction::Minimize, &args.minimize)),
        ..args.instance.job(&args.file)
    };
    let request = LevelRequest {
        vary: args.vary.clone(),
        options: GenerateOptions {
            is_minimal: args.minimal,
            take: args.take.map(usize::from),
            seed: args.seed,
            budget: args.budget,
        },
        settings: args.search.settings(),
    };
    let mut loader = Loader::default();
    machine.begin_reading(
        if args.json {
            Placeholder::Json
        } else {
            Placeholder::Nothing
        },
        job.input.as_ref(),
    );
    let pack = loader.generate(&job, &request, machine, &mut progress(machine));
    machine.rest();
    let Some(pack) = pack else {
        return Request::new(machine, job, args.json).refuse(&loader);
    };
    console.diagnose(&loader.diagnostics, &loader.sources);
    console.print(&if args.json { pack.json() } else { pack.text() });
    console.diagnose(pack.refusal(), &loader.sources);
    let gap = if pack.levels.is_empty() || args.json {
        ""
    } else {
        "\n"
    };
    console.tell(&format!("{gap}{}", pack.summary(console.error_theme)));
    if args.search.stats {
        console.tell(&pack.effort());
    }
    status(&pack)
}

fn progress<'m>(machine: &'m Machine) -> impl FnMut(&Pack) + 'm {
    let shown = Arc::<Progress>::default();
    move |pack| {
        machine.console.progress.show("trying levels");
        machine.watch(&shown, false);
        pack.generation.best.inspect(|&best| shown.set_best(best));
    }
}

/// A limit is how a local search for the best ends, as it is how `solve --good` does.
fn status(pack: &Pack) -> Status {
    let generation = &pack.generation;
    let has_run_its_course = generation.strategy == FamilySearch::LocalSearch
        && pack.measure.is_some()
        && matches!(generation.limit, Some(Limit::Time(_) | Limit::States(_)));
    match pack.levels.is_empty() {
        true if generation.is_exhaustive() => Status::No,
        false if generation.is_finished || has_run_its_course => Status::Done,
        _ => Status::Limit,
    }
}
