//! A designer's report on one instance, and the ranking of many.

use std::cmp::Ordering;

use super::Reporter;
use super::scene::filled;
use super::starts::declarations;
use super::theme::{Align, TextStyle, Theme, clean, indented, table};
use super::words::{brief, counted, number};
use crate::lang::model::State;
use crate::solve::{
    Analysis, Answer, Hardest, Limit, MoveUsage, PieceRemoval, RuntimeError, Solution, Terrain,
    Usage,
};

const MOST_STARTS: usize = 3;
const MOST_MOVES: usize = 40;
const LONGEST_NAME: usize = 60;

impl Reporter<'_> {
    pub fn analysis(&self, analysis: &Analysis) -> String {
        let mut parts = Vec::new();
        match (&analysis.terrain, &analysis.solving.answer) {
            (_, Answer::Stopped { .. }) => parts.push(self.verdict(&analysis.solving)),
            (Ok(terrain), _) => {
                parts.push(self.figures(terrain));
                parts.push(self.verdict(&analysis.solving));
                parts.extend(self.first_dead_end(terrain));
                parts.extend(terrain.hardest.as_ref().map(|it| self.hardest(it)));
            }
            (Err(limit), _) => {
                parts.push(self.verdict(&analysis.solving));
                parts.push(format!(
                    "{} Dead ends, hardest starts and the use of moves need the whole space.\n{}",
                    self.theme.stopped(*limit),
                    self.theme.advice(*limit)
                ));
            }
        }
        parts.push(self.broken_starts(&analysis.broken_starts));
        parts.extend(analysis.usage.as_ref().map(|usage| self.usage(usage)));
        parts.push(self.relaxed(&analysis.relaxed));
        parts.push(self.pieces(&analysis.pieces));
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    fn figures(&self, terrain: &Terrain) -> String {
        let row = |name, figure: u64, remark| {
            [
                self.theme.paint(TextStyle::Faint, name),
                number(figure),
                remark,
            ]
        };
        let goals = match self.instance.program.objective {
            Some(_) => "the states with the best value".into(),
            None => String::new(),
        };
        let rows = [
            row("states", terrain.states, String::new()),
            row("goals", terrain.goals, goals),
            row("dead ends", terrain.dead_ends, share(terrain)),
        ];
        indented(2, table([Align::Left, Align::Right, Align::Left], &rows))
    }

    fn first_dead_end(&self, terrain: &Terrain) -> Option<String> {
        let path = (terrain.first_dead_end.as_ref()).filter(|_| terrain.goals > 0)?;
        let state = self.state(&path.end, &path.start);
        if path.moves.is_empty() {
            return Some(format!("This start is a dead end:\n\n{state}"));
        }
        let past = if terrain.passes_a_goal {
            ", and goes on past a goal"
        } else {
            ""
        };
        Some(format!(
            "The earliest way into a dead end takes {}{past}:\n{}\n{state}",
            counted(path.moves.len(), "move"),
            self.path(path)
        ))
    }

    fn hardest(&self, hardest: &Hardest) -> String {
        let effort = self.effort(hardest.cost, hardest.moves);
        let mut text = match hardest.count {
            1 => format!("The hardest start is solved {effort}:\n"),
            count => format!(
                "The {} hardest starts are solved {effort}:\n",
                number(count)
            ),
        };
        for state in hardest.states.iter().take(MOST_STARTS) {
            text += &self.start(state);
        }
        match hardest.count.saturating_sub(MOST_STARTS as u64) {
            0 => text,
            others => format!(
                "{text}\n  … and {} more; `--json` has up to 100\n",
                number(others)
            ),
        }
    }

    fn start(&self, state: &State) -> String {
        let picture = self.board_of(state, &self.instance.starts[0]);
        let lines = declarations(self.instance, self.sources, state);
        let lines = lines
            .lines()
            .map(|line| self.theme.paint(TextStyle::Accent, clean(line)));
        let picture = picture.map(|(picture, _)| picture + "\n");
        format!("\n{}{}", picture.unwrap_or_default(), indented(2, lines))
    }

    fn usage(&self, usage: &Result<Usage, Limit>) -> String {
        let Usage { needed, unused } = match usage {
            Ok(usage) => usage,
            Err(limit) => {
                return format!(
                    "Which moves are needed or unused is not known, as that takes a search without \
                     `unordered`.\n{} {}",
                    self.theme.stopped(*limit),
                    self.theme.advice(*limit).trim_end()
                ) + "\n";
            }
        };
        let is_implied = |index: usize| {
            self.instance.program.moves.len() == 1 || needed.labels.iter().any(|it| it.0 == index)
        };
        let needs = (needed.declared.iter().filter(|&&index| !is_implied(index)))
            .map(|&index| self.whole_move("some", index))
            .chain(needed.labels.iter().map(|(_, label)| label.clone()));
        let others = (unused.labels.iter()).filter(|(index, _)| !unused.declared.contains(index));
        let spares = (unused
            .declared
            .iter()
            .map(|&index| self.whole_move("any", index)))
        .chain(others.map(|(_, label)| label.clone()));
        let needs = self.moves(
            needs.collect(),
            needed,
            "Every solution needs:",
            "No one move is needed by every solution.",
        );
        let spares = self.moves(
            spares.collect(),
            unused,
            "No optimal solution uses:",
            "Every legal move is in some optimal solution.",
        );
        format!("{needs}\n{spares}")
    }

    fn whole_move(&self, article: &str, index: usize) -> String {
        let declared = &self.instance.program.moves[index];
        match declared.parameters.is_empty() {
            true => declared.name.clone(),
            false => format!("{article} {}(…)", declared.name),
        }
    }

    fn moves(
        &self,
        mut names: Vec<String>,
        moves: &MoveUsage,
        heading: &str,
        if_none: &str,
    ) -> String {
        if names.is_empty() && moves.is_complete {
            return format!("{if_none}\n");
        }
        let others = names.split_off(names.len().min(MOST_MOVES)).len();
        let mut names: Vec<_> = names
            .iter()
            .map(|it| clean(&brief(it, LONGEST_NAME)))
            .collect();
        names.extend((others > 0).then(|| format!("and {} more", number(others))));
        let mut lines = filled(&names, self.theme.columns.saturating_sub(4));
        if !moves.is_complete {
            let known = if names.is_empty() {
                "Not known"
            } else {
                "There may be others"
            };
            let note = format!(
                "{known}: the search was cut short. `--max-time` sets how long it may take."
            );
            lines.push(self.theme.paint(TextStyle::Caution, note));
        }
        format!("{heading}\n{}", indented(2, lines))
    }

    fn relaxed(&self, answers: &[Result<Answer, RuntimeError>]) -> String {
        if answers.is_empty() {
            return String::new();
        }
        let mut text = String::from("Without each constraint:\n");
        for (constraint, answer) in self.instance.program.constraints.iter().zip(answers) {
            let line = self.line(constraint.span);
            let rule = self.quote_rule(constraint.span);
            text += &indented(
                2,
                [format!(
                    "{}  {rule}",
                    self.theme.paint(TextStyle::Faint, line)
                )],
            );
            text += &indented(4, [self.outcome(answer)]);
        }
        text
    }

    fn pieces(&self, pieces: &[PieceRemoval]) -> String {
        if pieces.is_empty() {
            return String::new();
        }
        let row = |removal: &PieceRemoval| {
            let outcome = match &removal.answer {
                Err(mistake) if mistake.scene.is_none() && removal.is_needed.is_some() => {
                    "not a valid level".into()
                }
                answer => self.outcome(answer),
            };
            let remark = match removal.is_needed {
                Some(false) => self
                    .theme
                    .paint(TextStyle::Caution, ", so it is not needed"),
                _ => String::new(),
            };
            let preposition = if removal.is_member { "in" } else { "at" };
            [
                clean(&format!(
                    "{} {preposition} {}",
                    removal.piece, removal.place
                )),
                outcome + &remark,
            ]
        };
        let rows = Vec::from_iter(pieces.iter().map(row));
        format!(
            "Without each piece:\n{}",
            indented(2, table([Align::Left; 2], &rows))
        )
    }

    fn outcome(&self, answer: &Result<Answer, RuntimeError>) -> String {
        match answer {
            Ok(Answer::Solved { solution, .. }) => self.optimum(solution),
            Ok(Answer::Unsolvable) => "no solution".into(),
            Ok(Answer::Stopped { limit, .. }) => {
                format!("not known. {}", self.theme.stopped(*limit))
            }
            Err(mistake) => format!("an error: {}", clean(&mistake.diagnostic.message)),
        }
    }

    fn optimum(&self, solution: &Solution) -> String {
        let effort = self.effort(solution.path.cost, solution.path.moves.len());
        match solution.best {
            Some(best) => format!("the best value is {best}, reached {effort}"),
            None => format!("solved {effort}"),
        }
    }
}

fn share(terrain: &Terrain) -> String {
    match 100.0 * terrain.dead_ends as f64 / terrain.states as f64 {
        _ if terrain.dead_ends == 0 => String::new(),
        _ if terrain.dead_ends == terrain.states => "100%".into(),
        // Rounding must not make a few look like none.
        percent => format!("{:.1}%", percent.clamp(0.1, 99.9)),
    }
}

/// One line of a ranking.
pub struct Level {
    pub number: usize,
    name: String,
    /// The cost and moves of an optimal solution.
    optimum: Option<(u64, usize)>,
    dead_share: f64,
    states: u64,
    entries: [String; 5],
}

impl Level {
    pub fn new(number: usize, title: Option<&str>, analysis: &Analysis, has_costs: bool) -> Self {
        let terrain = analysis.terrain.as_ref().ok();
        let unknown = || String::from("?");
        let (optimum, length, solutions) = match &analysis.solving.answer {
            Answer::Solved { solution, .. } => {
                let (cost, moves) = (solution.path.cost, solution.path.moves.len());
                let count = solution.count.as_ref().map_or_else(unknown, self::number);
                (Some((cost, moves)), self::number(cost), count)
            }
            Answer::Unsolvable => (None, "none".into(), "0".into()),
            Answer::Stopped { .. } => (None, unknown(), unknown()),
        };
        let length = match optimum.filter(|_| has_costs) {
            Some((_, moves)) => format!("{length} in {}", counted(moves, "move")),
            None => length,
        };
        let figure = |of: fn(&Terrain) -> String| terrain.map_or_else(unknown, of);
        Self {
            number,
            name: title
                .map(|it| clean(&brief(it, LONGEST_NAME)))
                .unwrap_or_default(),
            optimum,
            dead_share: terrain.map_or(0.0, |it| it.dead_ends as f64 / it.states.max(1) as f64),
            states: terrain.map_or(0, |it| it.states),
            entries: [
                length,
                solutions,
                figure(|it| self::number(it.states)),
                figure(|it| {
                    if it.dead_ends == 0 {
                        "0".into()
                    } else {
                        share(it)
                    }
                }),
                figure(|it| {
                    it.hardest
                        .as_ref()
                        .map_or("-".into(), |it| self::number(it.cost))
                }),
            ],
        }
    }

    /// The longer solution is the harder; then the greater share of dead ends; then the larger space.
    pub fn harder_first(&self, other: &Self) -> Ordering {
        (other.optimum.cmp(&self.optimum))
            .then(other.dead_share.total_cmp(&self.dead_share))
            .then(other.states.cmp(&self.states))
    }

    /// Only a level with a known solution has a rank.
    pub fn is_ranked(&self) -> bool {
        self.optimum.is_some()
    }
}

/// The levels are in order, the hardest first.
pub fn ranking(levels: &[Level], has_costs: bool, theme: Theme) -> String {
    let length = if has_costs { "cost" } else { "moves" };
    let heads = [
        "rank",
        "instance",
        length,
        "solutions",
        "states",
        "dead ends",
        "hardest",
        "",
    ];
    let mut rows = vec![heads.map(|it| theme.paint(TextStyle::Faint, it))];
    for (rank, level) in (1..).zip(levels) {
        let [length, solutions, states, dead_ends, hardest] = level.entries.clone();
        let rank = if level.is_ranked() {
            format!("{rank}.")
        } else {
            String::new()
        };
        let (place, name) = (level.number.to_string(), level.name.clone());
        rows.push([
            rank, place, length, solutions, states, dead_ends, hardest, name,
        ]);
    }
    let mut aligns = [Align::Right; 8];
    aligns[7] = Align::Left;
    indented(2, table(aligns, &rows))
}
