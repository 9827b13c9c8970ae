//! `--stats`: how a search was made, and what it took.

use super::Reporter;
use super::theme::{Align, TextStyle, clean, indented, table};
use super::words::{bytes, counted, duration, number};
use crate::lang::diagnostic::Span;
use crate::search::StoreKind;
use crate::solve::engine::{BailoutCause, Risk, RiskKind, Slowdown};
use crate::solve::{EngineUsed, RunStats};

impl Reporter<'_> {
    pub fn stats(&self, run_stats: &RunStats) -> String {
        let RunStats {
            method,
            stats,
            searching,
            ..
        } = run_stats;
        let store = match stats.store {
            StoreKind::None => "none",
            StoreKind::Path => "the nodes along one path, and at most a table of repeats",
            StoreKind::Hash => "a hash table",
            StoreKind::Dense => "a dense array over the ranks",
            StoreKind::Disk(_) => "sorted layers on disk",
            StoreKind::Cluster(_) => "this process's share of the sorted layers",
        };
        let rate = (stats.visited as f64 / searching.as_secs_f64().max(1e-9)) as u64;
        let allowed = run_stats
            .memory_limit
            .map(|most| format!(", of {} allowed", bytes(most)));
        let mut rows = vec![
            ("algorithm", method.to_string()),
            ("engine", self.engine(&run_stats.engine)),
            ("state", counted(run_stats.bits_per_state, "bit")),
        ];
        rows.extend((run_stats.promises.iter()).map(|it| ("promise", self.standing(it))));
        rows.extend(
            run_stats
                .derivations
                .iter()
                .map(|fact| ("derived", clean(fact))),
        );
        rows.extend(run_stats.attempts.iter().map(|(algorithm, visited)| {
            (
                "tried",
                format!("{algorithm}, for {}", counted(visited, "state")),
            )
        }));
        let mut slowdowns = Vec::from_iter(run_stats.slowdowns.iter().map(|&it| self.slowdown(it)));
        slowdowns.dedup();
        rows.extend(slowdowns.into_iter().map(|it| ("slow", it)));
        rows.extend([
            ("store", store.into()),
            ("threads", number(stats.threads)),
            (
                "visited",
                format!(
                    "{} in {}",
                    counted(stats.visited, "state"),
                    duration(*searching)
                ),
            ),
            ("speed", format!("{} a second", counted(rate, "state"))),
            (
                "memory",
                bytes(stats.peak_bytes) + &allowed.unwrap_or_default(),
            ),
        ]);
        rows.extend(super::large::usage_rows(stats.store));
        let painted = |(name, value)| [self.theme.paint(TextStyle::Faint, name), value];
        let rows: Vec<_> = rows.into_iter().map(painted).collect();
        indented(0, table([Align::Right, Align::Left], &rows))
    }

    fn slowdown(&self, slowdown: Slowdown) -> String {
        match slowdown {
            Slowdown::NoNativeForm(span) => format!(
                "{} has no native form, and calls the interpreter; a `const` table may replace it",
                self.cited(span)
            ),
            Slowdown::Bailouts(states, cause) => {
                let why = cause.map(|(cause, span)| {
                    let what = match cause {
                        BailoutCause::Error => "was an error there",
                        BailoutCause::GrowingList => {
                            "may outgrow its room in a loop; build the list with a comprehension"
                        }
                        BailoutCause::Repetition => "may go round over a million times",
                    };
                    format!(", since {} {what}", self.cited(span))
                });
                format!(
                    "{} went to the interpreter{}",
                    counted(states, "state"),
                    why.unwrap_or_default()
                )
            }
            Slowdown::Untracked(span) => format!(
                "{} changes in ways that cannot be followed; if any solution will do, try `--algorithm dfs`",
                self.cited(span)
            ),
            Slowdown::Risk(Risk { kind, span }) => {
                let what = match kind {
                    RiskKind::Error => {
                        "might be an error; rule that out with a `require` before it"
                    }
                    RiskKind::Missing => {
                        "might have no value; give it one with `??`, or `require` one before it"
                    }
                    RiskKind::Repetition => {
                        "might never end; a `for` over a short constant range does"
                    }
                };
                format!("{} {what}", self.cited(span))
            }
        }
    }

    /// The start of some source, and where it is.
    fn cited(&self, span: Span) -> String {
        const LONGEST: usize = 40;
        let whole = &self.sources.get(span.source).text[span.bytes()];
        let start = String::from_iter(whole.chars().take_while(|&it| it != '\n').take(LONGEST));
        let rest = if start == whole { "" } else { "…" };
        format!("`{}{rest}` at {}", clean(&start), self.place(span))
    }

    fn engine(&self, engine: &EngineUsed) -> String {
        match engine {
            EngineUsed::Interpreter => "interpreter, because it was asked for".into(),
            EngineUsed::Tiny => {
                "interpreter, because the search is too small to pay for compiling".into()
            }
            EngineUsed::Sufficient => {
                "interpreter, because this algorithm gains little from native code".into()
            }
            EngineUsed::Fallback { span, reason } => {
                let what = span.map_or("the puzzle".into(), |span| self.place(span));
                format!(
                    "interpreter, because {what} cannot be compiled: {}",
                    clean(reason)
                )
            }
            EngineUsed::Native { compiling } => {
                format!("native, compiled in {}", duration(*compiling))
            }
        }
    }
}
