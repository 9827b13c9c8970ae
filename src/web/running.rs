//! Solve, explore, analyze and test. Each instance's result is sent as soon as it is known.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;
use web_time::Instant;

use super::host::{self, WebWorker};
use super::project::{Project, THEME, drawn, patience};
use crate::driver::{InstanceName, Intent, Loader, Printout, Search, Session, Task, is_stop};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::model::Expr;
use crate::render::{Level, clean_lines, drawing, ranking, value};
use crate::search::Incumbent;
use crate::solve::{Answer, Detail, Gather, Halt, RuntimeError, Wanted};

const GLANCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunCommand {
    /// Solves, or explores where there is no goal, and soon gives up.
    Glance,
    Solve,
    Good,
    Explore,
    Analyze,
    Test,
}

/// Where a search for good solutions stood when its worker was ended.
#[derive(Deserialize)]
pub struct StoppedRun {
    /// How many instances it had finished.
    finished: usize,
    #[serde(deserialize_with = "from_json_text")]
    best: Incumbent,
}

fn from_json_text<'de, D: Deserializer<'de>>(text: D) -> Result<Incumbent, D::Error> {
    serde_json::from_str(&String::deserialize(text)?).map_err(serde::de::Error::custom)
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum CardStatus {
    #[default]
    Done,
    No,
    Limit,
    Mistake,
}

/// What is shown of one instance. `verdict`, `reasons` and `steps` are painted for a terminal.
#[derive(Default, Serialize)]
struct ResultCard {
    status: CardStatus,
    verdict: String,
    reasons: String,
    steps: String,
    /// What `--print` prints.
    value: String,
}

/// Gives what belongs to no one instance: mistakes, warnings, or a ranking. After a stop,
/// only the instance that was in hand gets a result, and that takes no search.
pub fn run(project: &Project, command: RunCommand, stopped: Option<StoppedRun>) -> String {
    let mut loader = Loader::default();
    let remarks = run_batch(project, command, stopped.as_ref(), &mut loader).unwrap_or_default();
    drawn(&loader.diagnostics, &loader.sources) + &remarks
}

fn run_batch(
    project: &Project,
    command: RunCommand,
    stopped: Option<&StoppedRun>,
    loader: &mut Loader,
) -> Option<String> {
    let job = &match command {
        RunCommand::Test => project.job(loader)?.expecting(None),
        _ => project.job(loader)?,
    };
    let mut settings = project.settings();
    settings.is_anytime = command == RunCommand::Good;
    if command == RunCommand::Glance {
        settings.max_time = Some(GLANCE);
    }
    let puzzle = &loader.puzzle(job, patience(&settings))?;
    let (extra, lists_all) = (None, false);
    let intent = match command {
        RunCommand::Glance if !puzzle.program.has_aim() && puzzle.print.is_none() => {
            Intent::Explore { extra }
        }
        RunCommand::Glance | RunCommand::Solve | RunCommand::Good => {
            Intent::Solve { lists_all, extra }
        }
        RunCommand::Explore => Intent::Explore { extra },
        RunCommand::Analyze => Intent::Analyze,
        RunCommand::Test => Intent::Any,
    };
    let mut session = Session::new(intent, settings, &WebWorker);
    loader.note(session.admit(puzzle))?;
    let mut batch = match command {
        RunCommand::Test => loader.tests(puzzle, job)?,
        _ => loader.batch(puzzle, job)?,
    };
    let (sources, mut levels, mut bounds) = (&loader.sources, Vec::new(), Vec::new());
    let began = Instant::now();
    let members = stopped.map_or(0..batch.size(), |it| it.finished..it.finished + 1);
    for member in members.take_while(|_| command != RunCommand::Glance || began.elapsed() < GLANCE)
    {
        let name = &batch.name(member);
        let ran = batch.instance(member).and_then(|instance| {
            let instance = &instance;
            let task = &Task {
                job,
                puzzle,
                sources,
                instance,
                name,
            };
            if bounds.is_empty() && matches!(intent, Intent::Solve { .. }) {
                bounds = task.inherited_bounds();
            }
            let adopted = stopped.map_or(Ok(()), |it| session.adopt(task, &it.best));
            let ran = adopted.and_then(|()| match intent {
                Intent::Solve { .. } | Intent::Explore { .. } if let Some(expr) = &puzzle.print => {
                    let explores = command == RunCommand::Explore;
                    session.search(task, |it| print(task, it, expr, explores))
                }
                Intent::Solve { .. } => session.search(task, |it| solve(task, it)),
                Intent::Explore { .. } => session.search(task, |it| explore(task, it)),
                Intent::Analyze => analyze(task, &mut session, &mut levels),
                _ => session.search(task, |it| test(task, it)),
            });
            ran.map_err(|it| task.reporter_in(THEME).mistake(&it))
        });
        if let Err(mistake) = ran {
            mistaken(name.place_in_data(mistake), sources).send(name);
        }
    }
    loader.diagnostics.extend(bounds);
    levels.sort_by(Level::harder_first);
    Some(match batch.size() {
        0 if command == RunCommand::Test => {
            "The puzzle has no `case` with an `expect` line.\n".into()
        }
        _ if levels.len() > 1 => ranking(&levels, puzzle.program.has_costs(), THEME),
        _ => String::new(),
    })
}

fn mistaken(mistake: Diagnostic, sources: &Sources) -> ResultCard {
    let (status, verdict) = match is_stop(&mistake) {
        true => (CardStatus::Limit, "Stopped at the time limit."),
        false => (CardStatus::Mistake, "There is a mistake."),
    };
    ResultCard {
        status,
        verdict: verdict.into(),
        reasons: drawn([&mistake], sources),
        ..ResultCard::default()
    }
}

fn status_of(answer: &Answer) -> CardStatus {
    match answer {
        Answer::Solved { .. } => CardStatus::Done,
        Answer::Unsolvable => CardStatus::No,
        Answer::Stopped { .. } => CardStatus::Limit,
    }
}

impl ResultCard {
    fn send(&self, name: &InstanceName) {
        host::notify(&json!({
            "card": self,
            "heading": name.in_batch().or(name.case.clone()),
            "number": name.place.map(|(number, _)| number),
            "of": name.batch_size,
        }));
    }
}

/// What `--html` writes, for a lone instance. Its answer has not waited for this, and stands without it.
fn send_page(task: &Task, page: Result<String, RuntimeError>) {
    host::notify(&match page {
        Ok(page) => json!({"page": page}),
        Err(it) => json!({"undrawn": drawn([&task.reporter_in(THEME).mistake(&it)], task.sources)}),
    });
}

fn solve(task: &Task, search: &mut Search) -> Result<(), RuntimeError> {
    let (reporter, solving) = (task.reporter_in(THEME), search.solve(Wanted::default())?);
    let is_alone = task.name.batch_size == 1;
    let explanation = search.explanation(&solving, false)?;
    let shown = solving.answer.solution().filter(|_| is_alone);
    let card = ResultCard {
        status: status_of(&solving.answer),
        verdict: reporter.verdict(&solving) + &reporter.broken_starts(search.broken_starts()),
        reasons: String::from_iter(explanation.map(|it| reporter.explanation(&it, false))),
        steps: String::from_iter(shown.map(|it| reporter.steps(&it.path)).transpose()?),
        ..ResultCard::default()
    };
    card.send(task.name);
    if is_alone {
        send_page(
            task,
            search.animate(&solving, &task.heading(), |it| Ok(it.page())),
        );
    }
    Ok(())
}

fn explore(task: &Task, search: &mut Search) -> Result<(), RuntimeError> {
    let (reporter, is_alone) = (task.reporter_in(THEME), task.name.batch_size == 1);
    let exploration = search.explore(Gather {
        goals: false,
        reached: false,
        distances: is_alone && drawing::has_distances(task.instance),
    })?;
    let is_drawn = is_alone && !exploration.layers.is_empty();
    let card = ResultCard {
        status: (exploration.limit).map_or(CardStatus::Done, |_| CardStatus::Limit),
        verdict: search.summary(reporter, &exploration),
        steps: String::from_iter(is_drawn.then(|| reporter.layers(&exploration.layers))),
        ..ResultCard::default()
    };
    card.send(task.name);
    if is_drawn {
        let title = task.heading();
        let space = search.drawn_space(&exploration, &title, true, false);
        send_page(task, space.and_then(|it| it.summary().page()));
    }
    Ok(())
}

fn print(
    task: &Task,
    search: &mut Search,
    expr: &Expr,
    explores: bool,
) -> Result<(), RuntimeError> {
    let (reporter, instance) = (task.reporter_in(THEME), task.instance);
    let printed = |reply| value::for_print(&reply, &expr.ty, instance, None);
    let printout = if explores {
        search.value_of_space(expr)
    } else {
        search.value(expr)
    };
    let (status, value, verdict) = match printout? {
        Printout::Value {
            reply,
            is_unsolvable: true,
        } => (CardStatus::No, printed(reply), String::new()),
        Printout::Value { reply, .. } => (CardStatus::Done, printed(reply), String::new()),
        Printout::OfLayers { reply, extent } => {
            (CardStatus::Limit, printed(reply), reporter.extent(&extent))
        }
        Printout::Distances(extent) => {
            let so_far = extent
                .distances
                .iter()
                .map(|it| value::distances_so_far(it, instance));
            (
                CardStatus::Limit,
                so_far.collect(),
                reporter.extent(&extent),
            )
        }
        Printout::Withheld(limit) => (CardStatus::Limit, String::new(), THEME.no_answer(limit)),
        Printout::Unfinished(solving) => {
            (CardStatus::Limit, String::new(), reporter.verdict(&solving))
        }
    };
    let card = ResultCard {
        status,
        verdict: verdict + &reporter.broken_starts(search.broken_starts()),
        value: clean_lines(&value),
        ..ResultCard::default()
    };
    card.send(task.name);
    Ok(())
}

fn analyze(
    task: &Task,
    session: &mut Session,
    levels: &mut Vec<Level>,
) -> Result<(), RuntimeError> {
    let (reporter, is_alone) = (task.reporter_in(THEME), task.name.batch_size == 1);
    let detail = if is_alone {
        Detail::Everything
    } else {
        Detail::Figures
    };
    let analysis = session.analyze(task, detail)?;
    let (title, has_costs) = (
        task.name.title.as_deref(),
        task.instance.program.has_costs(),
    );
    levels.push(Level::new(task.name.number(), title, &analysis, has_costs));
    let mut card = ResultCard {
        status: (analysis.limit())
            .map_or(status_of(&analysis.solving.answer), |_| CardStatus::Limit),
        ..ResultCard::default()
    };
    match is_alone {
        true => card.reasons = reporter.analysis(&analysis),
        false => card.verdict = reporter.verdict(&analysis.solving),
    }
    card.send(task.name);
    Ok(())
}

fn test(task: &Task, search: &mut Search) -> Result<(), RuntimeError> {
    let (status, verdict, reasons) = match search.failures() {
        Ok(failures) if failures.is_empty() => {
            (CardStatus::Done, "Passed.\n".into(), String::new())
        }
        Ok(failures) => (
            CardStatus::No,
            "Failed.\n".into(),
            drawn(&failures, task.sources),
        ),
        Err(Halt::Limit(limit)) => (CardStatus::Limit, THEME.no_answer(limit), String::new()),
        Err(Halt::Mistake(mistake)) => return Err(mistake),
    };
    let card = ResultCard {
        status,
        verdict: verdict + &task.reporter_in(THEME).caveat(&search.trusted()),
        reasons,
        ..ResultCard::default()
    };
    card.send(task.name);
    Ok(())
}
