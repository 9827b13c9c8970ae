//! What `solve` found, in a sentence or two.

use super::Reporter;
use super::theme::{TextStyle, clean};
use super::words::{counted, number};
use crate::solve::{
    Answer, Evidence, Limit, Listing, Optimality, Proof, RuntimeError, Solution, Solving,
};

impl Reporter<'_> {
    pub fn verdict(&self, solving: &Solving) -> String {
        let evidence = &solving.evidence;
        match &solving.answer {
            Answer::Solved {
                solution,
                cut_short,
            } => {
                let unfinished = cut_short.map(|limit| {
                    format!(
                        "{} Not all the {}solutions were found.\n",
                        self.theme.stopped(limit),
                        if evidence.listing == Listing::default() {
                            "optimal "
                        } else {
                            ""
                        }
                    )
                });
                self.solved(solution, evidence)
                    + &unfinished.unwrap_or_else(|| self.count_listed(evidence))
            }
            Answer::Unsolvable => self.disproof(solving) + &self.caveat(&evidence.trusted),
            Answer::Stopped {
                limit,
                lower_bound,
                best,
                best_so_far,
            } => {
                let known = match best_so_far {
                    Some(solution) => self.best_so_far(solution, solving.visited, *best),
                    None => self.unknown(solving.visited, *best),
                };
                format!(
                    "{}\n{known}\n{}{}{}",
                    self.theme.stopped(*limit),
                    self.at_least(*lower_bound, "") + &self.promised(evidence),
                    self.theme.advice(*limit),
                    self.suggestion(*limit, evidence),
                )
            }
        }
    }

    fn disproof(&self, solving: &Solving) -> String {
        self.no_solution(&match &solving.evidence.proof {
            Proof::Reasons(reasons) => self.reasons(reasons),
            Proof::Exhaustion => self.exhaustion(solving.visited),
            &Proof::Beyond(most) => format!("The goal cannot be reached within {}.", counted(most, "move")),
            Proof::Pruning => "Every reachable state was visited or shown to lead to no goal, and none is one.".into(),
            Proof::Dominance => "Every reachable state was visited or is no better than one that was, and none is a goal.".into(),
            Proof::NoMeeting => "Searches on from the start and back from the goal never met, and one of them ran out of states.".into(),
        })
    }

    fn count_listed(&self, evidence: &Evidence) -> String {
        let (Listing { slack, is_distinct }, Some(count)) =
            (evidence.listing, evidence.alternatives)
        else {
            return String::new();
        };
        let solutions = match slack {
            None => counted(count, "optimal solution"),
            Some(slack) if self.instance.program.has_costs() => {
                format!(
                    "{} within a cost of {} of the best",
                    counted(count, "solution"),
                    number(slack)
                )
            }
            Some(slack) => format!(
                "{} within {} of the best",
                counted(count, "solution"),
                counted(slack, "move")
            ),
        };
        let opening = if is_distinct {
            "Apart from the order of the moves, there"
        } else {
            "There"
        };
        format!(
            "{opening} {} {solutions}.\n",
            if count == 1 { "is" } else { "are" }
        )
    }

    /// One line of `--all`.
    pub fn listed(
        &self,
        position: u64,
        solution: &Solution,
        listing: Listing,
    ) -> Result<String, RuntimeError> {
        let path = &solution.path;
        let labels = match path.moves.as_slice() {
            [] => "no moves".into(),
            _ => clean(&path.labels(self.instance)?.join(", ")),
        };
        let start = match self.instance.starts.len() {
            1 => String::new(),
            _ => format!(
                "from {}: ",
                clean(&path.prefix(0, self.instance).shown(self.instance)?[0])
            ),
        };
        let optimal = (solution.count.as_ref()).map_or(1, |count| count.to_string().len());
        // How many are nearly optimal is not known until they have been listed.
        let (total, effort) = match listing.slack {
            Some(_) => (
                optimal.max(3),
                format!("{}: ", self.effort(path.cost, path.moves.len())),
            ),
            None => (optimal, String::new()),
        };
        let effort = self.theme.paint(TextStyle::Faint, effort);
        let position = self
            .theme
            .paint(TextStyle::Faint, format!("{position:>total$}."));
        Ok(format!("  {position}  {effort}{start}{labels}\n"))
    }

    fn solved(&self, solution: &Solution, evidence: &Evidence) -> String {
        let (program, path) = (&self.instance.program, &solution.path);
        let effort = self.effort(path.cost, path.moves.len());
        let is_unproved = matches!(
            evidence.optimality,
            Optimality::Unsought | Optimality::Unproved
        );
        let (headline, rest) = match (&program.objective, solution.best) {
            (Some(_), Some(best)) if is_unproved => (
                format!("The best value found is {best}"),
                format!(", reached {effort}; there may be a better one"),
            ),
            (Some(objective), Some(best)) => {
                let extreme = if objective.maximize {
                    "greatest"
                } else {
                    "least"
                };
                (
                    format!("The {extreme} value is {best}"),
                    format!(", reached {effort}"),
                )
            }
            _ if path.moves.is_empty() => {
                (format!("Solved {effort}"), ": the start is a goal".into())
            }
            _ if is_unproved => (
                format!("Solved {effort}"),
                "; there may be a better solution".into(),
            ),
            _ if program.has_costs() => (
                format!("Solved {effort}"),
                ", the least cost possible".into(),
            ),
            _ => (format!("Solved {effort}"), ", the fewest possible".into()),
        };
        let others = solution.count.as_ref().map(|count| {
            let verb = if *count == 1u8.into() { "is" } else { "are" };
            format!("There {verb} {}.\n", counted(count, "optimal solution"))
        });
        let condition = match evidence.optimality {
            Optimality::IfTrusted => format!(" {}", self.if_they_hold(&evidence.trusted)),
            _ => String::new(),
        };
        let bound = evidence.proven_bound.filter(|_| is_unproved);
        format!(
            "{}{rest}{condition}.\n{}{}",
            self.theme.paint(TextStyle::Good, headline),
            self.at_least(bound.unwrap_or(0), ""),
            others.unwrap_or_default()
        )
    }

    pub(super) fn effort(&self, cost: u64, moves: usize) -> String {
        let moves = counted(moves, "move");
        match self.instance.program.has_costs() {
            true => format!("at cost {} in {moves}", number(cost)),
            false => format!("in {moves}"),
        }
    }

    fn exhaustion(&self, visited: u64) -> String {
        let program = &self.instance.program;
        let wanted = match (&program.objective, program.goals.is_empty()) {
            (None, _) => "a goal",
            (Some(_), false) => "a goal with a defined value",
            (Some(_), true) => "one with a defined value",
        };
        match (visited, self.instance.starts.len()) {
            (0, 0) => "There is no start.".into(),
            (0, 1) => "The start breaks a constraint.".into(),
            (0, _) => "Every start breaks a constraint.".into(),
            (1, _) => format!("No move leads away from the start, and it is not {wanted}."),
            _ => format!(
                "All {} reachable states were visited, and none is {wanted}.",
                number(visited)
            ),
        }
    }

    fn no_solution(&self, proof: &str) -> String {
        format!(
            "{} {proof}\n",
            self.theme.paint(TextStyle::Bad, "No solution.")
        )
    }

    /// A line on what a solution costs, unless the bound says nothing.
    fn at_least(&self, bound: u64, condition: &str) -> String {
        match (bound, self.instance.program.has_costs()) {
            (0, _) => String::new(),
            (_, true) => format!(
                "Any solution costs at least {}{condition}.\n",
                number(bound)
            ),
            (_, false) => format!(
                "Any solution takes at least {}{condition}.\n",
                counted(bound, "move")
            ),
        }
    }

    fn promised(&self, evidence: &Evidence) -> String {
        let condition = format!(" {}", self.if_they_hold(&evidence.trusted));
        self.at_least(evidence.trusted_bound.unwrap_or(0), &condition)
    }

    fn unknown(&self, visited: u64, best: Option<i64>) -> String {
        let after = format!("After {}", counted(visited, "state"));
        match (best, visited) {
            (Some(best), _) => {
                format!("{after} the best value met is {best}; there may be a better one.")
            }
            (None, 0) => "It is not known whether there is a solution.".into(),
            (None, _) => format!("{after} it is not known whether there is a solution."),
        }
    }

    /// `met` is the best value that the exact search came across, to which it kept no path.
    fn best_so_far(&self, solution: &Solution, visited: u64, met: Option<i64>) -> String {
        let effort = self.effort(solution.path.cost, solution.path.moves.len());
        let found = match solution.best {
            Some(best) => format!("reaches the value {best} {effort}"),
            None => format!("reaches the goal {effort}"),
        };
        let objective = self.instance.program.objective.as_ref();
        let is_better = |met: &i64| {
            objective
                .is_some_and(|it| Some(it.score(*met)) < solution.best.map(|best| it.score(best)))
        };
        let sentence = format!("The best solution so far {found}. It is not proved optimal.");
        match met.filter(is_better) {
            Some(_) => format!("{sentence}\n{}", self.unknown(visited, met)),
            None => sentence,
        }
    }

    fn suggestion(&self, limit: Limit, evidence: &Evidence) -> String {
        let is_apt = matches!(limit, Limit::States(_) | Limit::Time(_) | Limit::Memory(_));
        let advice = "`wend solve --good` looks for a good solution instead of the best.";
        match is_apt && evidence.optimality != Optimality::Unproved {
            true => self.theme.paint(TextStyle::Faint, advice) + "\n",
            false => String::new(),
        }
    }
}
