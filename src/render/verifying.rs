//! What `verify` found: the verdict on a sequence, and then how it compares with the best.

use super::Reporter;
use super::scene::filled;
use super::theme::{TextStyle, clean, indented};
use super::words::{brief, counted, number};
use crate::inspect::{Hindsight, SequenceEnd, Verification, Worth};
use crate::solve::{ActionPath, Halt};

const MOST_LEGAL_MOVES: usize = 40;
const LONGEST_LABEL: usize = 80;

impl Reporter<'_> {
    pub fn verification(&self, verification: &Verification) -> String {
        let Verification { path, ending } = verification;
        let (step, moves) = (path.moves.len() + 1, counted(path.moves.len(), "move"));
        let state = self.state(&path.end, &path.start);
        let before = format!("The state before step {step}:\n\n{state}");
        let reason = clean(&self.objection(ending).unwrap_or_default());
        let illegal = |label: &str| {
            let headline = format!(
                "Step {step}, {}, is illegal",
                clean(&brief(label, LONGEST_LABEL))
            );
            format!(
                "{}: {reason}.\n",
                self.theme.paint(TextStyle::Bad, headline)
            )
        };
        let verdict = match ending {
            SequenceEnd::Solved(score) => {
                let worth = Worth {
                    score: *score,
                    cost: path.cost,
                    moves: path.moves.len(),
                };
                format!(
                    "{} {}.\n",
                    self.theme.paint(TextStyle::Good, "That solves it"),
                    self.worth(worth)
                )
            }
            SequenceEnd::Unfinished(unmet) => format!(
                "{}: after {moves} the state is no goal.\n\n{state}{}",
                self.theme
                    .paint(TextStyle::Caution, "Legal, but unfinished"),
                unmet
                    .as_ref()
                    .map(|it| format!("\n{}", self.unmet(it)))
                    .unwrap_or_default(),
            ),
            SequenceEnd::BrokenStart(rejection) => {
                let headline = self.theme.paint(TextStyle::Bad, "The start is illegal");
                format!(
                    "{headline}: {reason}.\n{}\n{state}",
                    self.evidence(rejection)
                )
            }
            SequenceEnd::Illegal { label, rejection } => {
                format!("{}{}\n{before}", illegal(label), self.evidence(rejection))
            }
            SequenceEnd::Unknown { label, legal } => format!(
                "{}{}\n{before}",
                illegal(label),
                self.alternatives(label, legal)
            ),
        };
        match self
            .instance
            .starts
            .iter()
            .position(|start| *start == path.start)
        {
            Some(place) if self.instance.starts.len() > 1 => {
                format!(
                    "From start {}:\n\n{}\n{verdict}",
                    place + 1,
                    self.state(&path.start, &path.start)
                )
            }
            _ => verdict,
        }
    }

    /// Why a sequence is no solution. It is not yet clean.
    pub fn objection(&self, ending: &SequenceEnd) -> Option<String> {
        Some(match ending {
            SequenceEnd::Solved(_) => return None,
            SequenceEnd::Unfinished(_) => "the last state is no goal".into(),
            SequenceEnd::BrokenStart(rejection) | SequenceEnd::Illegal { rejection, .. } => {
                self.reason(rejection)
            }
            SequenceEnd::Unknown { .. } => "no move has that label there".into(),
        })
    }

    fn alternatives(&self, label: &str, legal: &[String]) -> String {
        if legal.is_empty() {
            return "No move is legal there.\n".into();
        }
        let nearest = crate::lang::syntax::nearest(label, legal.iter().map(String::as_str));
        let guess = nearest
            .map(|it| format!("Did you mean {}? ", clean(it)))
            .unwrap_or_default();
        let mut listed = Vec::from_iter(
            legal
                .iter()
                .take(MOST_LEGAL_MOVES)
                .map(|it| clean(&brief(it, LONGEST_LABEL))),
        );
        if legal.len() > listed.len() {
            listed.push(format!("and {} more", number(legal.len() - listed.len())));
        }
        format!(
            "{guess}These are legal:\n{}",
            indented(2, filled(&listed, self.theme.columns.saturating_sub(4)))
        )
    }

    pub fn hindsight(
        &self,
        verification: &Verification,
        hindsight: &Result<Hindsight, Halt>,
    ) -> String {
        let (path, unknown) = (
            &verification.path,
            "How that compares with the best is not known",
        );
        let (hindsight, optimum) = match hindsight {
            Err(Halt::Limit(limit)) => {
                return format!(
                    "{unknown}. {}\n{}",
                    self.theme.stopped(*limit),
                    self.theme.advice(*limit)
                );
            }
            Err(Halt::Mistake(_)) => {
                return format!("{unknown}, because searching ends in an error.\n");
            }
            Ok(Hindsight { optimum: None, .. }) => {
                return "The puzzle has no solution at all.\n".into();
            }
            Ok(
                hindsight @ Hindsight {
                    optimum: Some(optimum),
                    ..
                },
            ) => (hindsight, *optimum),
        };
        let best = format!("The best solves it {}", self.worth(optimum));
        let mut text = match (&verification.ending, hindsight.prospect) {
            (&SequenceEnd::Solved(score), _) => match (Worth {
                score,
                cost: path.cost,
                moves: path.moves.len(),
            }) {
                worth if worth == optimum => return "That is optimal.\n".into(),
                worth => format!("{best}{}.\n", self.saving(worth, optimum)),
            },
            (_, None) => format!("The goal can no longer be reached. {best}.\n"),
            (_, Some(prospect)) => {
                let rest = counted(prospect.moves - path.moves.len(), "more move");
                match prospect == optimum {
                    true => format!(
                        "So far it is optimal: {rest} would solve it {}.\n",
                        self.worth(prospect)
                    ),
                    false => format!(
                        "At best {rest} would solve it {}. {best}.\n",
                        self.worth(prospect)
                    ),
                }
            }
        };
        if let Some(step) = hindsight
            .lost_ground
            .filter(|_| hindsight.lost_ground != hindsight.dead_end)
        {
            text += &format!("{} first lost ground.\n", self.step_name(path, step));
        }
        if let Some(step) = hindsight.dead_end {
            text += &format!(
                "{} made the goal unreachable.\n",
                self.step_name(path, step)
            );
        }
        text
    }

    fn worth(&self, worth: Worth) -> String {
        let effort = self.effort(worth.cost, worth.moves);
        match &self.instance.program.objective {
            Some(objective) => format!("with the value {}, {effort}", objective.score(worth.score)),
            None => effort,
        }
    }

    fn saving(&self, worth: Worth, optimum: Worth) -> String {
        if worth.score != optimum.score {
            String::new()
        } else if worth.cost > optimum.cost && self.instance.program.has_costs() {
            format!(", for {} less", number(worth.cost - optimum.cost))
        } else {
            format!(
                ", {} fewer",
                number(worth.moves.saturating_sub(optimum.moves))
            )
        }
    }

    fn step_name(&self, path: &ActionPath, step: usize) -> String {
        let Some(made) = step
            .checked_sub(1)
            .and_then(|index| path.steps(self.instance).nth(index))
        else {
            return "The choice of start".into();
        };
        format!(
            "Step {step}, {},",
            self.theme
                .paint(TextStyle::Accent, clean(&made.label.unwrap_or_default()))
        )
    }
}
