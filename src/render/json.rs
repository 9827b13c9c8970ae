//! The objects of `--json`. Scripts rely on them: a field may be added, and never changes meaning.

use serde::Serialize;

use super::Reporter;
use super::theme::is_unruly;
use crate::inspect::{Hindsight, SequenceEnd, Verification};
use crate::lang::diagnostic::{Diagnostic, Severity, Sources, Span};
use crate::lang::model::Instance;
use crate::solve::{
    Answer, Exploration, Limit, Optimality, Promise, PromiseKind, RuntimeError, Solution, Solving,
};

/// One object on one line. Whatever a terminal would obey is escaped, which serde leaves undone.
pub fn line(object: &impl Serialize) -> String {
    let written = serde_json::to_string(object).expect("these types have only texts for keys");
    let mut line = String::with_capacity(written.len() + 1);
    for ch in written.chars() {
        match is_unruly(ch) {
            true => line += &format!("\\u{:04x}", u32::from(ch)),
            false => line.push(ch),
        }
    }
    line + "\n"
}

/// An object about one instance.
#[derive(Serialize)]
pub struct Titled<'a, T> {
    #[serde(flatten)]
    pub object: T,
    /// What the data calls the instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<&'a str>,
}

/// A result, and the unproved promises that it rests on.
#[derive(Serialize)]
pub struct Qualified<T> {
    #[serde(flatten)]
    object: T,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trusted: Vec<Trusted>,
}

#[derive(Serialize)]
struct Trusted {
    promise: &'static str,
    line: usize,
}

impl Reporter<'_> {
    pub fn qualified<T>(&self, object: T, trusted: &[Promise]) -> Qualified<T> {
        let named = |promise: &Promise| Trusted {
            promise: promise.kind.keyword(),
            line: self.sources.line(promise.span),
        };
        let trusted = trusted.iter().map(named).collect();
        Qualified { object, trusted }
    }
}

/// Stands for any command's object where there is a mistake.
#[derive(Serialize)]
pub struct Error<'a> {
    status: &'static str,
    code: &'static str,
    message: &'a str,
}

impl<'a> Error<'a> {
    pub fn new(diagnostic: &'a Diagnostic) -> Self {
        Self {
            status: "error",
            code: diagnostic.code.0,
            message: &diagnostic.message,
        }
    }
}

#[derive(Default, Serialize)]
pub struct Solve {
    status: &'static str,
    moves: Option<usize>,
    cost: Option<u64>,
    best: Option<i64>,
    path: Option<Vec<String>>,
    shown: Option<Vec<String>>,
    optimal: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alternatives: Option<u64>,
    lower_bound: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound_if_estimate_holds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound_if_unordered_holds: Option<u64>,
    visited: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_so_far: Option<BestSoFar>,
    /// With `--all`, the labels of each optimal solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paths: Option<Vec<Vec<String>>>,
}

/// At a limit, a solution that is not proved optimal.
#[derive(Serialize)]
struct BestSoFar {
    moves: usize,
    cost: u64,
    best: Option<i64>,
    path: Vec<String>,
    shown: Vec<String>,
}

impl BestSoFar {
    fn new(
        Solution { path, best, .. }: &Solution,
        instance: &Instance,
    ) -> Result<Self, RuntimeError> {
        Ok(Self {
            moves: path.moves.len(),
            cost: path.cost,
            best: *best,
            path: path.labels(instance)?,
            shown: path.shown(instance)?,
        })
    }
}

impl Solve {
    pub fn new(
        solving: &Solving,
        counting: bool,
        instance: &Instance,
    ) -> Result<Self, RuntimeError> {
        let evidence = &solving.evidence;
        let trusts_order = (evidence.trusted.iter()).any(|it| it.kind == PromiseKind::Unordered);
        let object = match &solving.answer {
            Answer::Solved {
                solution,
                cut_short,
            } => Self {
                status: cut_short.map_or("solved", |_| "limit"),
                moves: Some(solution.path.moves.len()),
                cost: Some(solution.path.cost),
                best: solution.best,
                path: Some(solution.path.labels(instance)?),
                shown: Some(solution.path.shown(instance)?),
                optimal: Some(match evidence.optimality {
                    Optimality::Proven => "proven",
                    Optimality::IfTrusted if trusts_order => "if-unordered-holds",
                    Optimality::IfTrusted => "if-estimate-holds",
                    Optimality::Unsought | Optimality::Unproved => "no",
                }),
                solutions: solution.count.as_ref().map(ToString::to_string),
                alternatives: evidence.alternatives,
                lower_bound: Some(evidence.proven_bound.unwrap_or(solution.path.cost)),
                limit: cut_short.map(limit_name),
                ..Self::default()
            },
            Answer::Unsolvable => Self {
                status: "unsolvable",
                solutions: counting.then(|| "0".into()),
                ..Self::default()
            },
            Answer::Stopped {
                limit,
                lower_bound,
                best,
                best_so_far,
            } => Self {
                status: "limit",
                best: *best,
                optimal: best.map(|_| "no"),
                lower_bound: Some(*lower_bound),
                lower_bound_if_estimate_holds: evidence.trusted_bound.filter(|_| !trusts_order),
                lower_bound_if_unordered_holds: evidence.trusted_bound.filter(|_| trusts_order),
                limit: Some(limit_name(*limit)),
                best_so_far: (best_so_far.as_ref().map(|it| BestSoFar::new(it, instance)))
                    .transpose()?,
                ..Self::default()
            },
        };
        let visited = solving.visited;
        Ok(Self { visited, ..object })
    }
}

#[derive(Serialize)]
pub struct Explore<'a> {
    status: &'static str,
    states: u64,
    depth: u64,
    layers: &'a [u64],
    goals: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
}

impl<'a> Explore<'a> {
    pub fn new(exploration: &'a Exploration) -> Self {
        Self {
            status: exploration.limit.map_or("complete", |_| "limit"),
            states: exploration.states(),
            depth: exploration.depth(),
            layers: &exploration.layers,
            goals: exploration.goals.unwrap_or(0),
            limit: exploration.limit.map(limit_name),
        }
    }
}

#[derive(Serialize)]
pub struct Verify {
    status: &'static str,
    /// The illegal step, from 1. Step 0 is the start.
    step: Option<usize>,
    reason: Option<String>,
    /// Of the moves that were legal.
    moves: usize,
    cost: u64,
    optimal_moves: Option<usize>,
    optimal_cost: Option<u64>,
    /// The first step after which no optimal solution was left, and the first after which none was.
    lost_ground: Option<usize>,
    dead_end: Option<usize>,
}

impl Verify {
    pub fn new(
        verification: &Verification,
        reason: Option<String>,
        hindsight: Option<&Hindsight>,
    ) -> Self {
        let (moves, cost) = (verification.path.moves.len(), verification.path.cost);
        let (status, step) = match verification.ending {
            SequenceEnd::Solved(_) => ("solved", None),
            SequenceEnd::Unfinished(_) => ("unfinished", None),
            SequenceEnd::BrokenStart(_) => ("illegal", Some(0)),
            SequenceEnd::Illegal { .. } | SequenceEnd::Unknown { .. } => {
                ("illegal", Some(moves + 1))
            }
        };
        let optimum = hindsight.and_then(|it| it.optimum);
        Self {
            status,
            step,
            reason,
            moves,
            cost,
            optimal_moves: optimum.map(|it| it.moves),
            optimal_cost: optimum.map(|it| it.cost),
            lost_ground: hindsight.and_then(|it| it.lost_ground),
            dead_end: hindsight.and_then(|it| it.dead_end),
        }
    }
}

pub fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::States(_) => "states",
        Limit::Moves(_) => "moves",
        Limit::Time(_) => "time",
        Limit::Memory(_) => "memory",
        Limit::Disk => "disk",
        Limit::Interrupt => "interrupt",
    }
}

#[derive(Serialize)]
pub struct Check<'a> {
    file: &'a str,
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    #[serde(flatten)]
    extent: ExtentJson,
    notes: &'a [String],
    fix: Option<FixJson<'a>>,
    labels: Vec<LabelJson<'a>>,
}

#[derive(Serialize)]
struct LabelJson<'a> {
    file: &'a str,
    text: &'a str,
    #[serde(flatten)]
    extent: ExtentJson,
}

#[derive(Serialize)]
struct FixJson<'a> {
    replacement: &'a str,
    #[serde(flatten)]
    extent: ExtentJson,
}

/// Columns count characters from 1, and the end is just past the last one.
#[derive(Serialize)]
struct ExtentJson {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl<'a> Check<'a> {
    /// A mistake of the whole `file` is placed at its start.
    pub fn new(diagnostic: &'a Diagnostic, file: &'a str, sources: &'a Sources) -> Self {
        let span = diagnostic.span();
        Self {
            file: span.map_or(file, |span| &sources.get(span.source).name),
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
            },
            code: diagnostic.code.0,
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
            extent: ExtentJson::new(span, sources),
            notes: &diagnostic.notes,
            fix: diagnostic.fix.as_ref().map(|fix| FixJson {
                replacement: &fix.replacement,
                extent: ExtentJson::new(Some(fix.span), sources),
            }),
            labels: Vec::from_iter(diagnostic.labels.iter().map(|label| LabelJson {
                file: &sources.get(label.span.source).name,
                text: &label.text,
                extent: ExtentJson::new(Some(label.span), sources),
            })),
        }
    }
}

impl ExtentJson {
    fn new(span: Option<Span>, sources: &Sources) -> Self {
        let ends =
            span.map(|it| [it.start, it.end].map(|end| sources.get(it.source).position(end)));
        let [(line, column), (end_line, end_column)] = ends.unwrap_or([(1, 1); 2]);
        Self {
            line,
            column,
            end_line,
            end_column,
        }
    }
}
