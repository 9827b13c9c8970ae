//! What `explore` found: the layers as a chart, and a summary.

use super::Reporter;
use super::theme::{Align, TextStyle, indented, table};
use super::words::{counted, number};
use crate::solve::Exploration;

/// Of more layers than this, only the first and last are listed.
const MOST_LAYERS: usize = 200;
const LAYERS_AT_EACH_END: usize = 20;
const LONGEST_BAR: usize = 40;

impl Reporter<'_> {
    pub fn layers(&self, layers: &[u64]) -> String {
        let largest = layers.iter().copied().max().unwrap_or(1);
        let row = |depth: usize| {
            let bar = self
                .theme
                .paint(TextStyle::Accent, bar(layers[depth], largest));
            [number(depth), number(layers[depth]), bar]
        };
        let faint = |texts: [&str; 3]| texts.map(|text| self.theme.paint(TextStyle::Faint, text));
        let mut rows = vec![faint(["moves", "states", ""])];
        if layers.len() <= MOST_LAYERS {
            rows.extend((0..layers.len()).map(row));
        } else {
            rows.extend((0..LAYERS_AT_EACH_END).map(row));
            rows.push(faint(["…", "…", "`--print layers` lists them all"]));
            rows.extend((layers.len() - LAYERS_AT_EACH_END..layers.len()).map(row));
        }
        indented(2, table([Align::Right, Align::Right, Align::Left], &rows))
    }

    pub fn extent(&self, exploration: &Exploration) -> String {
        let states = counted(exploration.states(), "state");
        let depth = counted(exploration.depth(), "move");
        let start = if self.instance.starts.len() > 1 {
            "a start"
        } else {
            "the start"
        };
        match exploration.limit {
            None if exploration.layers.is_empty() => {
                format!(
                    "{}: no start keeps the constraints.\n",
                    self.theme.paint(TextStyle::Bad, states)
                )
            }
            None => {
                let headline = self
                    .theme
                    .paint(TextStyle::Good, format!("{states} can be reached"));
                format!("{headline}, the farthest {depth} from {start}.\n")
            }
            Some(limit) if exploration.layers.is_empty() => self.theme.no_answer(limit),
            Some(limit) => format!(
                "{}\nThat is not the whole space, only the {states} within {depth} of {start}.\n{}",
                self.theme.stopped(limit),
                self.theme.advice(limit),
            ),
        }
    }
}

fn bar(size: u64, largest: u64) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (size as f64 / largest as f64 * (8 * LONGEST_BAR) as f64).ceil() as usize;
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}
