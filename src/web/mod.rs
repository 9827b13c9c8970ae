//! What the playground asks of Wend, in JSON. `web/src/protocol.ts` has the other side's types.
//!
//! A query holds all that its answer depends on, so a worker can be ended at any moment.

#[cfg(target_family = "wasm")]
mod bindings;
mod editing;
mod generating;
mod host;
mod playing;
mod project;
mod running;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::driver::STACK_BYTES;
use editing::EditedText;
use generating::GenerateQuery;
use playing::GameQuery;
use project::Project;
use running::{RunCommand, StoppedRun};

/// Places in a text count UTF-16 units, as a script does.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum WebQuery {
    /// What is known without working anything out.
    Read {
        project: Project,
    },
    Check {
        project: Project,
    },
    Hover {
        project: Project,
        at: usize,
    },
    Complete {
        project: Project,
        at: usize,
    },
    Format {
        project: Project,
    },
    Run {
        project: Project,
        command: RunCommand,
        stopped: Option<StoppedRun>,
    },
    Generate(GenerateQuery),
    Play(GameQuery),
    /// Makes the searches for the moves still needed.
    Advise(GameQuery),
}

/// `notify` is given progress, and each result of a run as it comes.
pub fn answer(query: &str, notify: fn(&str)) -> Result<String, String> {
    let query = serde_json::from_str(query).map_err(|error| error.to_string())?;
    host::listen(notify);
    Ok(stacker::grow(STACK_BYTES, || dispatch(query)).to_string())
}

fn dispatch(query: WebQuery) -> Value {
    match query {
        WebQuery::Read { project } => EditedText::of(&project).read(),
        WebQuery::Check { project } => EditedText::of(&project).check(),
        WebQuery::Hover { project, at } => EditedText::of(&project).hover(at),
        WebQuery::Complete { project, at } => EditedText::of(&project).complete(at),
        WebQuery::Format { project } => editing::format(&project),
        WebQuery::Run {
            project,
            command,
            stopped,
        } => json!(running::run(&project, command, stopped)),
        WebQuery::Generate(query) => generating::generate(&query),
        WebQuery::Play(query) => playing::play(query),
        WebQuery::Advise(query) => playing::advise(query),
    }
}
