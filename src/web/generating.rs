//! Makes a pack of levels. The best so far is sent as it changes, since Stop ends the worker.

use serde::Deserialize;
use serde_json::{Value, json};

use super::host::{self, WebWorker};
use super::project::{Project, THEME, drawn, unless_blank};
use crate::driver::{Job, LevelRequest, Loader, Only};
use crate::render::generating::{MOST_LEVELS, Pack};
use crate::solve::generate::{Direction, GenerateOptions};

/// A text that is blank is not given.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GenerateQuery {
    project: Project,
    vary: String,
    condition: String,
    measure: String,
    minimizes: bool,
    is_minimal: bool,
    take: Option<u64>,
    seed: u64,
    budget: Option<u64>,
}

pub fn generate(query: &GenerateQuery) -> Value {
    let mut loader = Loader::default();
    let pack = pack(query, &mut loader);
    let mistakes = loader
        .diagnostics
        .iter()
        .chain(pack.iter().flat_map(Pack::refusal));
    json!({
        "remarks": drawn(mistakes, &loader.sources),
        "pack": pack.as_ref().map(levels),
        "summary": pack.as_ref().map(|it| it.summary(THEME)),
    })
}

fn pack(query: &GenerateQuery, loader: &mut Loader) -> Option<Pack> {
    let direction = if query.minimizes {
        Direction::Minimize
    } else {
        Direction::Maximize
    };
    let mut job = Job {
        condition: unless_blank(&query.condition),
        measure: unless_blank(&query.measure).map(|it| (direction, it)),
        print: None,
        ..query.project.job(loader)?
    };
    // The data may be a pack that was made before.
    if job.only.is_empty() {
        job.only.push(Only::Places(1..=1));
    }
    let request = LevelRequest {
        vary: Vec::from_iter(unless_blank(&query.vary)),
        options: GenerateOptions {
            is_minimal: query.is_minimal,
            take: query
                .take
                .map(|it| it.clamp(1, MOST_LEVELS.into()) as usize),
            seed: query.seed,
            budget: query.budget,
        },
        settings: query.project.settings(),
    };
    let mut sent = Value::Null;
    loader.generate(&job, &request, &WebWorker, &mut |pack| {
        host::report(|| Some(pack.progress()));
        let levels = levels(pack);
        if levels != sent {
            host::notify(&json!({"pack": levels}));
            sent = levels;
        }
    })
}

fn levels(pack: &Pack) -> Value {
    let each = pack.levels.iter().enumerate();
    let each = each.map(|(index, it)| json!({"title": pack.title(index), "data": it.data}));
    json!({"text": pack.text(), "levels": Vec::from_iter(each)})
}
