//! The objects that `analyze` and `--tally` give with `--json`.

use serde::Serialize;

use super::Reporter;
use super::json::{Qualified, limit_name};
use super::starts::declarations;
use crate::lang::eval::Interpreter;
use crate::lang::model::{Instance, State, Type};
use crate::solve::{self, ActionPath, Answer, Limit, RuntimeError};

#[derive(Default, Serialize)]
pub struct AnalysisJson {
    status: &'static str,
    solvable: Option<bool>,
    #[serde(flatten)]
    optimum: Optimum,
    solutions: Option<String>,
    states: Option<u64>,
    goals: Option<u64>,
    dead_ends: Option<u64>,
    dead_end_path: Option<Vec<String>>,
    hardest: Option<u64>,
    hardest_moves: Option<usize>,
    hardest_count: Option<u64>,
    hardest_starts: Vec<StartJson>,
    needed: Option<MovesJson>,
    unused: Option<MovesJson>,
    constraints: Vec<Relaxed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<PieceJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
}

/// An analysis of one of several instances.
#[derive(Serialize)]
pub struct Ranked<'a> {
    #[serde(flatten)]
    pub analysis: &'a Qualified<AnalysisJson>,
    pub instance: usize,
    pub rank: Option<usize>,
}

#[derive(Default, Serialize)]
struct Optimum {
    moves: Option<usize>,
    cost: Option<u64>,
    best: Option<i64>,
}

#[derive(Serialize)]
struct StartJson {
    shown: String,
    source: String,
}

#[derive(Serialize)]
struct MovesJson {
    moves: Vec<String>,
    labels: Vec<String>,
    complete: bool,
}

#[derive(Serialize)]
struct Relaxed {
    line: usize,
    #[serde(flatten)]
    outcome: VariantJson,
}

#[derive(Serialize)]
struct PieceJson {
    piece: String,
    place: String,
    needed: Option<bool>,
    #[serde(flatten)]
    outcome: VariantJson,
}

/// What came of solving with something left out.
#[derive(Serialize)]
struct VariantJson {
    status: &'static str,
    #[serde(flatten)]
    optimum: Optimum,
}

impl AnalysisJson {
    pub fn new(analysis: &solve::Analysis, reporter: Reporter) -> Result<Self, RuntimeError> {
        let (instance, answer) = (reporter.instance, &analysis.solving.answer);
        let terrain = analysis.terrain.as_ref().ok();
        let hardest = terrain.and_then(|it| it.hardest.as_ref());
        let usage = analysis.usage.as_ref().and_then(|it| it.as_ref().ok());
        let (solvable, solutions) = match answer {
            Answer::Solved { solution, .. } => {
                (Some(true), solution.count.as_ref().map(ToString::to_string))
            }
            Answer::Unsolvable => (Some(false), Some("0".into())),
            Answer::Stopped { .. } => (None, None),
        };
        let way_in = terrain.and_then(|it| it.first_dead_end.as_ref());
        let starts = hardest.iter().flat_map(|it| &it.states);
        let relaxed = (instance.program.constraints.iter().zip(&analysis.relaxed)).map(
            |(constraint, answer)| Relaxed {
                line: reporter.sources.line(constraint.span),
                outcome: VariantJson::new(answer),
            },
        );
        let pieces = analysis.pieces.iter().map(|removal| PieceJson {
            piece: removal.piece.clone(),
            place: removal.place.clone(),
            needed: removal.is_needed,
            outcome: VariantJson::new(&removal.answer),
        });
        Ok(Self {
            status: analysis.limit().map_or("complete", |_| "limit"),
            solvable,
            optimum: Optimum::new(answer),
            solutions,
            states: terrain.map(|it| it.states),
            goals: terrain.map(|it| it.goals),
            dead_ends: terrain.map(|it| it.dead_ends),
            dead_end_path: way_in.map(|it| it.labels(instance)).transpose()?,
            hardest: hardest.map(|it| it.cost),
            hardest_moves: hardest.map(|it| it.moves),
            hardest_count: hardest.map(|it| it.count),
            hardest_starts: (starts.map(|it| StartJson::new(it, reporter)))
                .collect::<Result<_, _>>()?,
            needed: usage.map(|it| MovesJson::new(&it.needed, instance)),
            unused: usage.map(|it| MovesJson::new(&it.unused, instance)),
            constraints: relaxed.collect(),
            pieces: pieces.collect(),
            limit: analysis.limit().map(limit_name),
        })
    }
}

impl Optimum {
    fn new(answer: &Answer) -> Self {
        let Answer::Solved { solution, .. } = answer else {
            return Self::default();
        };
        let ActionPath { moves, cost, .. } = &solution.path;
        Self {
            moves: Some(moves.len()),
            cost: Some(*cost),
            best: solution.best,
        }
    }
}

impl StartJson {
    fn new(state: &State, reporter: Reporter) -> Result<Self, RuntimeError> {
        let instance = reporter.instance;
        let shown = Interpreter::new(instance).show(state);
        Ok(Self {
            shown: shown.map_err(|fault| fault.to_diagnostic(instance.printer()))?,
            source: declarations(instance, reporter.sources, state),
        })
    }
}

impl MovesJson {
    fn new(moves: &solve::MoveUsage, instance: &Instance) -> Self {
        let name = |&index: &usize| instance.program.moves[index].name.clone();
        Self {
            moves: moves.declared.iter().map(name).collect(),
            labels: moves.labels.iter().map(|(_, it)| it.clone()).collect(),
            complete: moves.is_complete,
        }
    }
}

impl VariantJson {
    fn new(answer: &Result<Answer, RuntimeError>) -> Self {
        Self {
            status: match answer {
                Ok(Answer::Solved { .. }) => "solved",
                Ok(Answer::Unsolvable) => "unsolvable",
                Ok(Answer::Stopped { .. }) => "limit",
                Err(_) => "error",
            },
            optimum: answer.as_ref().map(Optimum::new).unwrap_or_default(),
        }
    }
}

#[derive(Default, Serialize)]
pub struct TallyJson {
    status: &'static str,
    states: Option<u64>,
    distinct: Option<usize>,
    values: Option<Vec<String>>,
    counts: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
}

impl TallyJson {
    pub fn new(tally: &solve::Tally, ty: &Type, instance: &Instance, status: &'static str) -> Self {
        let values = tally
            .counts
            .keys()
            .map(|it| instance.printer().bare(it, ty));
        Self {
            status,
            states: Some(tally.states()),
            distinct: Some(tally.counts.len()),
            values: Some(values.collect()),
            counts: Some(tally.counts.values().copied().collect()),
            ..Self::default()
        }
    }

    #[must_use]
    pub fn cut_short(self, limit: Option<Limit>) -> Self {
        Self {
            status: limit.map_or(self.status, |_| "limit"),
            limit: limit.map(limit_name),
            ..self
        }
    }
}
