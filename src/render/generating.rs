//! A pack of levels as a collection or as JSON, and what is known of it.

use serde::Serialize;

use super::json::{self, limit_name};
use super::theme::{TextStyle, Theme, clean};
use super::words::{brief, counted, duration, number};
use crate::lang::data::TITLE_MARK;
use crate::lang::diagnostic::Diagnostic;
use crate::solve::generate::{FamilyOutline, FamilySearch, Figures, Generation, GridOutline};

const LONGEST_LIST: usize = 200;
/// In one pack.
pub const MOST_LEVELS: u16 = 10_000;

const LONGEST_MEASURE: usize = 40;
/// A title has these figures in any case, so it does not repeat one as the measure.
const FIGURES: [&str; 8] = [
    "moves",
    "cost",
    "best",
    "solutions",
    "states",
    "depth",
    "dead_ends",
    "hardest",
];

#[derive(Clone)]
pub struct Pack {
    /// The line that names the params, where the puzzle's `input` would not read the levels.
    pub header: Option<String>,
    /// The easiest first.
    pub levels: Vec<PackLevel>,
    /// What they were ranked by, as it was written.
    pub measure: Option<String>,
    pub generation: Generation,
}

#[derive(Clone)]
pub struct PackLevel {
    /// Its lines in the collection.
    pub data: String,
    /// Each varied param's name, and its value as a literal.
    pub values: Vec<(String, String)>,
    pub figures: Figures,
    pub has_costs: bool,
}

#[derive(Serialize)]
struct PackJson<'a> {
    status: &'static str,
    method: &'static str,
    exhaustive: bool,
    more: bool,
    candidates: u64,
    qualified: u64,
    refused: u64,
    cut_off: u64,
    levels: Vec<PackLevelJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
}

#[derive(Serialize)]
struct PackLevelJson<'a> {
    title: String,
    params: serde_json::Map<String, serde_json::Value>,
    data: String,
    moves: Option<i64>,
    cost: Option<i64>,
    best: Option<i64>,
    solutions: Option<String>,
    measure: Option<i64>,
    #[serde(flatten)]
    asked: std::collections::BTreeMap<&'a str, i64>,
}

impl Pack {
    /// The collection, which `--input` reads.
    pub fn text(&self) -> String {
        let level = |(index, level): (usize, &PackLevel)| {
            format!("{TITLE_MARK}{}\n{}", self.title(index), level.data)
        };
        let header = self.header.clone().filter(|_| !self.levels.is_empty());
        Vec::from_iter(
            header
                .into_iter()
                .chain(self.levels.iter().enumerate().map(level)),
        )
        .join("\n")
    }

    /// `Level 3 (14 moves, 1 solution)`
    pub fn title(&self, index: usize) -> String {
        let PackLevel {
            figures, has_costs, ..
        } = &self.levels[index];
        let named = |name: &str, figure: Option<i64>| figure.map(|it| format!("{name} {it}"));
        let count = |figure: Option<i64>, noun| figure.map(|it| counted(it, noun));
        let measure = self
            .measure
            .as_deref()
            .filter(|it| !FIGURES.contains(&it.trim()));
        let parts = [
            named("best", figures.best),
            named("cost", figures.cost.filter(|_| *has_costs)),
            count(figures.moves, "move"),
            match figures.solutions {
                Some(0) => Some("no solution".into()),
                solutions => count(solutions, "solution"),
            },
            count(figures.states, "state"),
            named("depth", figures.depth),
            count(figures.dead_ends, "dead end"),
            named("hardest", figures.hardest),
            measure.and_then(|it| {
                named(
                    &format!("{} =", clean(&brief(it, LONGEST_MEASURE))),
                    figures.measure,
                )
            }),
        ];
        match Vec::from_iter(parts.into_iter().flatten()).join(", ") {
            figures if figures.is_empty() => format!("Level {}", index + 1),
            figures => format!("Level {} ({figures})", index + 1),
        }
    }

    /// One line.
    pub fn json(&self) -> String {
        let (generation, counts) = (&self.generation, &self.generation.counts);
        let level = |(index, level): (usize, &PackLevel)| {
            let Figures {
                moves,
                cost,
                best,
                solutions,
                measure,
                states,
                depth,
                dead_ends,
                hardest,
            } = level.figures;
            let asked = [
                ("states", states),
                ("depth", depth),
                ("dead_ends", dead_ends),
                ("hardest", hardest),
            ];
            PackLevelJson {
                title: self.title(index),
                params: level
                    .values
                    .iter()
                    .map(|(name, value)| (name.clone(), value.as_str().into()))
                    .collect(),
                data: self.header.clone().unwrap_or_default() + &level.data,
                moves,
                cost,
                best,
                solutions: solutions.map(|it| it.to_string()),
                measure,
                asked: asked
                    .into_iter()
                    .filter_map(|(name, figure)| Some((name, figure?)))
                    .collect(),
            }
        };
        json::line(&PackJson {
            status: generation.limit.map_or("complete", |_| "limit"),
            method: match generation.strategy {
                FamilySearch::Enumeration => "enumeration",
                FamilySearch::LocalSearch => "local-search",
            },
            exhaustive: generation.is_exhaustive(),
            more: generation.has_more,
            candidates: counts.tried,
            qualified: counts.qualified,
            refused: counts.refused,
            cut_off: counts.cut_off,
            levels: self.levels.iter().enumerate().map(level).collect(),
            limit: generation.limit.map(limit_name),
        })
    }

    /// How the levels were found, and what can be claimed of them.
    pub fn summary(&self, theme: Theme) -> String {
        let (generation, counts) = (&self.generation, &self.generation.counts);
        let candidates = counted(counts.tried, "candidate");
        let mut lines = Vec::from_iter(generation.family.iter().map(outline));
        lines.extend(generation.limit.map(|it| theme.stopped(it)));
        lines.push(match (generation.strategy, generation.is_finished) {
            (FamilySearch::Enumeration, true) => {
                format!("The whole family was tried: {candidates}.")
            }
            (FamilySearch::Enumeration, false) => {
                format!("Part of the family was tried: {candidates}.")
            }
            (FamilySearch::LocalSearch, _) => format!("A local search tried {candidates}."),
        });
        if counts.refused > 0 {
            lines.push(format!(
                "The rules refused {} of them.",
                number(counts.refused)
            ));
        }
        if counts.cut_off > 0 {
            let states = counted(generation.budget, "state");
            let moves = generation.max_moves.map(|it| {
                format!(
                    " It may go {} deep: `--max-moves` sets that.",
                    counted(it, "move")
                )
            });
            lines.push(format!(
                "Nothing is known of {} that met a limit. A candidate may take {states}: `--budget` sets that, up to `--max-states`.{}",
                number(counts.cut_off),
                moves.unwrap_or_default()
            ));
        }
        lines.push(self.claim(theme));
        lines.into_iter().map(|it| it + "\n").collect()
    }

    /// Why one candidate was refused, if they all were.
    pub fn refusal(&self) -> Option<&Diagnostic> {
        let counts = &self.generation.counts;
        (counts.refusal.as_ref()).filter(|_| counts.refused == counts.tried)
    }

    /// While it is being made.
    pub fn progress(&self) -> String {
        let best = self.generation.best.map(|it| format!(", best so far {it}"));
        counted(self.generation.counts.tried, "candidate") + &best.unwrap_or_default()
    }

    /// For `--stats`.
    pub fn effort(&self) -> String {
        let (states, time) = (
            counted(self.generation.counts.states, "state"),
            duration(self.generation.elapsed),
        );
        format!("The searches met {states} in {time}.\n")
    }

    fn claim(&self, theme: Theme) -> String {
        let (is_exhaustive, levels) = (
            self.generation.is_exhaustive(),
            counted(self.levels.len(), "level"),
        );
        if self.levels.is_empty() {
            return match is_exhaustive {
                true => {
                    theme.paint(TextStyle::Bad, "No level of the family will do.")
                        + " A `vary` in the puzzle can make the family larger."
                }
                false => theme.paint(
                    TextStyle::Caution,
                    "No level was found, but there may be one.",
                ),
            };
        }
        let found = theme.paint(TextStyle::Good, format!("Found {levels}"));
        let more = if self.generation.has_more {
            " `--take` asks for more."
        } else {
            ""
        };
        match (&self.measure, self.generation.best) {
            (Some(measure), Some(best)) => {
                let measure = clean(&brief(measure, LONGEST_MEASURE));
                let standing = match is_exhaustive {
                    true => ", which is the best there is",
                    false => "; there may be better",
                };
                format!("{found}. The best value of `{measure}` is {best}{standing}.{more}")
            }
            _ if is_exhaustive && !self.generation.has_more => {
                format!("{found}. There is no other, but for mirror images and relabellings.")
            }
            _ => format!("{found}.{more}"),
        }
    }
}

fn outline(family: &FamilyOutline) -> String {
    let (name, places) = (&family.param, family.places);
    clean(&match (family.choices, &family.grid) {
        (Some(choices), _) if places == 1 => {
            format!("`{name}` ranges over {}.", counted(choices, "value"))
        }
        (Some(choices), _) => format!(
            "`{name}` ranges over {} in each of {}.",
            counted(choices, "value"),
            counted(places, "place")
        ),
        (None, Some(grid)) => format!(
            "`{name}` is rearranged on {} of {}{}: {}.",
            counted(places, "square"),
            grid.empty,
            if grid.has_outer_wall {
                " inside its wall"
            } else {
                ""
            },
            pieces(grid)
        ),
        (None, None) if family.is_set => {
            format!("`{name}` takes other members, out of {}.", number(places))
        }
        (None, None) => {
            format!(
                "`{name}` has the same {} in other orders.",
                counted(places, "value")
            )
        }
    })
}

fn pieces(grid: &GridOutline) -> String {
    let list = |are_shapes: bool| {
        let pieces = grid.pieces.iter().filter(|it| it.is_shape == are_shapes);
        let is_one_of_each = pieces.clone().all(|it| it.counts == [1]);
        let pieces = pieces.map(|piece| match piece.counts[..] {
            _ if is_one_of_each => piece.name.clone(),
            [least, .., most] if most - least + 1 == piece.counts.len() => {
                format!("{least}..{most} of {}", piece.name)
            }
            _ => {
                let counts = Vec::from_iter(piece.counts.iter().map(usize::to_string));
                format!("{} of {}", counts.join(" or "), piece.name)
            }
        });
        Some(brief(&Vec::from_iter(pieces).join(", "), LONGEST_LIST)).filter(|it| !it.is_empty())
    };
    let pieces = [list(false), list(true).map(|it| format!("as shapes {it}"))];
    Vec::from_iter(pieces.into_iter().flatten()).join("; ")
}
