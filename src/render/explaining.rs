//! The table of what stopped each move, and the state nearest the goal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Reporter;
use super::theme::{Align, TextStyle, clean, indented, table};
use super::words::{counted, number};
use crate::inspect::{Coverage, Explanation, MoveCounts, Nearest};
use crate::lang::diagnostic::Span;
use crate::lang::eval::Obstacle;

impl Reporter<'_> {
    pub fn explanation(&self, explanation: &Explanation, is_solved: bool) -> String {
        let Explanation {
            coverage,
            tallies,
            nearest,
            ..
        } = explanation;
        let parts = [
            Some(self.obstacles(*coverage, tallies)),
            self.bounds(tallies, is_solved),
            nearest
                .as_ref()
                .filter(|_| !is_solved)
                .map(|it| self.nearest(it, *coverage)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    fn obstacles(&self, coverage: Coverage, tallies: &[MoveCounts]) -> String {
        let states = counted(coverage.states, "state");
        let scope = match (coverage.is_whole, coverage.states) {
            _ if tallies.is_empty() => return "The puzzle has no `move`.\n".into(),
            (_, 0) => {
                return "One state takes too much work for its moves to be looked into.\n".into();
            }
            (true, 1) => "at the start".into(),
            (true, _) => "in all the reachable states".into(),
            (false, _) => format!("in a sample of {states}"),
        };
        let mut rows = Vec::new();
        for (declared, tally) in self.instance.program.moves.iter().zip(tallies) {
            let legal = match (tally.legal, tally.tried()) {
                (_, 0) => self.theme.paint(
                    TextStyle::Caution,
                    "never tried: its parameters have no values",
                ),
                (0, _) => self.theme.paint(TextStyle::Caution, "never legal"),
                _ => "legal".into(),
            };
            let name = self.theme.paint(TextStyle::Accent, clean(&declared.name));
            rows.push([name, number(tally.legal), String::new(), legal]);
            let mut rejected = Vec::from_iter(&tally.rejected);
            rejected.sort_by_key(|(_, count)| Reverse(**count));
            for (&(span, obstacle), count) in rejected {
                let (line, cause) = self.cause(span, obstacle);
                rows.push([
                    String::new(),
                    number(count),
                    self.theme.paint(TextStyle::Faint, line),
                    cause,
                ]);
            }
            if tally.failed > 0 {
                rows.push([
                    String::new(),
                    number(tally.failed),
                    String::new(),
                    "ends in an error".into(),
                ]);
            }
        }
        let aligns = [Align::Left, Align::Right, Align::Left, Align::Left];
        format!(
            "What came of trying each move {scope}:\n\n{}",
            indented(2, table(aligns, &rows))
        )
    }

    /// The line to look at, and what it did.
    fn cause(&self, span: Span, obstacle: Obstacle) -> (String, String) {
        let line = |span| self.line(span);
        match obstacle {
            Obstacle::Require | Obstacle::Constraint(_) => (line(span), self.quote_rule(span)),
            Obstacle::Edge => (line(span), format!("off the board: {}", self.quote(span))),
            Obstacle::Domain(variable) => (
                line(span),
                format!("outside {}", self.domain_of(variable.0)),
            ),
            Obstacle::NoChange => (String::new(), "changes nothing".into()),
        }
    }

    fn bounds(&self, tallies: &[MoveCounts], is_solved: bool) -> Option<String> {
        let mut removed = BTreeMap::<usize, u64>::new();
        for (variable, count) in tallies.iter().flat_map(|tally| &tally.past_bound) {
            *removed.entry(*variable).or_default() += count;
        }
        let gain = match (is_solved, &self.instance.program.objective) {
            (false, _) => "a solution",
            (true, None) if !self.instance.program.has_costs() => "a shorter solution",
            (true, _) => "a better solution",
        };
        let bound = |(variable, count)| {
            format!(
                "A bound removed {}: {}.\n",
                counted(count, "move"),
                self.domain_of(variable)
            )
        };
        let bounds: String = removed.into_iter().map(bound).collect();
        (!bounds.is_empty()).then(|| {
            format!("{bounds}Unless that is a rule of the puzzle, a wider one might give {gain}.\n")
        })
    }

    fn nearest(&self, nearest: &Nearest, coverage: Coverage) -> String {
        let Nearest { path, unmet } = nearest;
        let among = if coverage.is_whole {
            ""
        } else {
            " in the sample"
        };
        let state = self.state(&path.end, &path.start);
        let mut text = match path.moves.len() {
            0 => format!("No state{among} looks nearer the goal than the start:\n\n{state}"),
            moves => format!(
                "The state{among} that looks nearest the goal:\n\n{state}\nIt is reached in {}:\n{}",
                counted(moves, "move"),
                self.path(path),
            ),
        };
        if let Some(unmet) = unmet {
            text += &format!("\n{}", self.unmet(unmet));
        }
        text
    }
}
