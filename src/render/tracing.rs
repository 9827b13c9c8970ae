//! `--trace`: a search's work, step by step.

use super::Reporter;
use super::theme::{TextStyle, clean};
use super::words::{brief, counted, number};
use crate::solve::{Algorithm, SearchTrace, TraceEvent, TracedState, TracedStep};

/// A state's text is cut to this many characters.
const LONGEST_STATE: usize = 72;

impl Reporter<'_> {
    pub fn trace(&self, trace: &SearchTrace) -> String {
        let mut text = format!("The work of {}:\n", trace.algorithm);
        let mut steps = 0;
        for scene in &trace.scenes {
            text += &match scene {
                TraceEvent::Round(bound) => {
                    self.heading(&format!("A round with the bound {}", number(bound)))
                }
                TraceEvent::Side { is_backward: true } => {
                    self.heading("A layer back from the goal")
                }
                TraceEvent::Side { .. } => self.heading("A layer on from the start"),
                TraceEvent::Step(step) => {
                    steps += 1;
                    self.trace_step(steps, step, trace.algorithm)
                }
            };
        }
        if trace.untold > 0 {
            text += &format!(
                "\n…and {} that are not shown.\n",
                counted(trace.untold, "more step")
            );
        }
        text
    }

    fn heading(&self, words: &str) -> String {
        format!("\n  {}\n", self.theme.paint(TextStyle::Caution, words))
    }

    fn trace_step(&self, position: u64, step: &TracedStep, algorithm: Algorithm) -> String {
        let faint = |text: String| self.theme.paint(TextStyle::Faint, text);
        let entry = |entry: &TracedState| {
            let so_far = match self.instance.program.has_costs() {
                true => format!("cost {}", number(entry.cost)),
                false => counted(entry.cost, "move"),
            };
            let to_go = entry
                .estimate
                .map(|it| format!(", at least {} more", number(it)));
            format!(
                "{}  {}",
                state(&entry.shown),
                faint(format!("({so_far}{})", to_go.unwrap_or_default()))
            )
        };
        let mut text = format!("{position:>4}. take  {}\n", entry(&step.taken));
        for added in &step.added {
            text += &format!("      add   {}\n", entry(added));
        }
        let why_cut = if algorithm == Algorithm::Ida {
            "past the bound"
        } else {
            "dead"
        };
        let skipped = [(step.repeats, "met before"), (step.cut, why_cut)]
            .into_iter()
            .filter(|it| it.0 > 0);
        let skipped: Vec<String> = skipped
            .map(|(count, why)| format!("{count} {why}"))
            .collect();
        if !skipped.is_empty() {
            text += &(faint(format!("      skip  {}", skipped.join(", "))) + "\n");
        }
        let mut next: Vec<String> = step.next.iter().map(|it| state(it)).collect();
        match step.waiting - next.len() {
            0 if next.is_empty() => next.push("empty".into()),
            0 => {}
            more => next.push(format!("{} more", number(more))),
        }
        let store = if matches!(algorithm, Algorithm::Ida | Algorithm::Dfs) {
            "stack"
        } else {
            "queue"
        };
        text + &faint(format!("      {store} {}", next.join(" | "))) + "\n"
    }
}

fn state(shown: &str) -> String {
    clean(&brief(shown, LONGEST_STATE))
}
