//! `--stats`: how a search was made, and what it took.

use super::Reporter;
use super::theme::{Align, TextStyle, clean, indented, table};
use super::words::{bytes, counted, duration, number};
use crate::search::StoreKind;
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
        if run_stats.bailouts > 0 {
            let states = counted(run_stats.bailouts, "state");
            rows.push(("declined", format!("{states}, left to the interpreter")));
        }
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
