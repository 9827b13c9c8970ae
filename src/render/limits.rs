//! Which limit stopped the work, and what to do about it.

use super::theme::{TextStyle, Theme};
use super::words::{bytes, counted, duration};
use crate::solve::Limit;

impl Theme {
    /// For a limit that leaves no answer to print.
    pub fn no_answer(self, limit: Limit) -> String {
        format!(
            "{} The answer is not known.\n{}",
            self.stopped(limit),
            self.advice(limit)
        )
    }

    pub fn stopped(self, limit: Limit) -> String {
        let sentence = match limit {
            Limit::States(most) => format!("Stopped at the limit of {}.", counted(most, "state")),
            Limit::Moves(most) => format!("Stopped at the limit of {}.", counted(most, "move")),
            Limit::Time(most) => format!("Stopped at the time limit of {}.", duration(most)),
            Limit::Memory(Some(most)) => format!("Stopped at the memory limit of {}.", bytes(most)),
            Limit::Memory(None) => "Stopped for lack of memory.".into(),
            Limit::Disk => "Stopped because the disk is full, or a file may grow no larger.".into(),
            Limit::Interrupt => "Interrupted.".into(),
        };
        self.paint(TextStyle::Caution, sentence)
    }

    pub(super) fn advice(self, limit: Limit) -> String {
        let advice = match limit {
            Limit::States(_) => "`--max-states` sets that limit.",
            Limit::Moves(_) => "`--max-moves` sets that limit.",
            Limit::Time(_) => "`--max-time` sets that limit.",
            Limit::Memory(_) if cfg!(target_family = "wasm") => {
                "`--max-memory` sets that limit. The `wend` command can use more than a browser, and the disk too."
            }
            Limit::Memory(_) => {
                "`--max-memory` sets that limit. With `--work-dir DIR`, a search by move count keeps its states on disk."
            }
            Limit::Disk => "Make room, and the same command resumes the search.",
            Limit::Interrupt => return String::new(),
        };
        self.paint(TextStyle::Faint, advice) + "\n"
    }
}
