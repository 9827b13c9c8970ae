//! Why there is no solution, put so that it can be checked by hand.

use super::Reporter;
use super::theme::{clean, width};
use super::words::number;
use crate::solve::engine::{Quantity, Reason};

/// Lines of a proof are broken at about this many columns.
const COLUMNS: usize = 96;

impl Reporter<'_> {
    pub(super) fn reasons(&self, reasons: &[Reason]) -> String {
        let (start, goal) = match (reasons.len(), self.instance.starts.len()) {
            (0, _) => return "No values that the moves can give the variables make a goal.".into(),
            (1, 1) => ("the start", "the goal"),
            (1, _) => ("a start", "the goal"),
            (_, 1) => ("the start", "some of the goals"),
            _ => ("a start", "some of the goals"),
        };
        let said: Vec<String> = reasons.iter().map(|it| reason(it, start, goal)).collect();
        match &said[..] {
            [one] => one.clone(),
            all => format!(
                "Each start and goal are kept apart by one of these.\n\n{}",
                all.join("\n\n")
            ),
        }
    }
}

fn reason(reason: &Reason, start: &str, goal: &str) -> String {
    match reason {
        Reason::Count {
            of,
            at_start,
            at_goal,
        } => {
            let at_goal = match (at_goal.start(), at_goal.end()) {
                (least, most) if least == most => number(least),
                (least, _) if least > at_start => format!("at least {}", number(least)),
                (_, most) => format!("at most {}", number(most)),
            };
            format!(
                "No move changes {}.\nIt is {} at {start}, and {at_goal} at {goal}.",
                term(of),
                number(at_start)
            )
        }
        Reason::Remainder {
            modulus,
            terms,
            at_start,
            at_goal,
        } => {
            let kept = match modulus {
                2 => "whether this number is even or odd".into(),
                _ => format!("what is left when this number is divided by {modulus}"),
            };
            let line = |(place, (it, weight)): (usize, &(Quantity, u8))| {
                let sign = if place == 0 { ' ' } else { '+' };
                let times = if *weight == 1 {
                    String::new()
                } else {
                    format!("{weight} × ")
                };
                broken(&format!("  {sign} {times}{}", term(it)))
            };
            let lines: String = terms.iter().enumerate().map(line).collect();
            let [at_start, at_goal] = [at_start, at_goal].map(|&it| remainder(it, *modulus));
            format!(
                "No move changes {kept}:\n\n{lines}\nAt {start} it {at_start}. At {goal} it {at_goal}."
            )
        }
        Reason::Stranded(what) => {
            let fact = match what {
                Quantity::Members { of, among } => format!("`{of}` holds {}", among.concat()),
                Quantity::Occurrences { of, value, among } => {
                    format!("`{of}[{}]` is {value}", among.concat())
                }
                _ => format!("there is {}", term(what)),
            };
            format!(
                "At {start} {}, and no moves can take that to a place where the goal wants it.",
                clean(&fact)
            )
        }
    }
}

fn remainder((left, total): (u8, Option<i128>), modulus: u8) -> String {
    let verdict = match (modulus, left) {
        (2, 0) => "is even".into(),
        (2, _) => "is odd".into(),
        _ => format!("leaves {left}"),
    };
    total.map_or(verdict.clone(), |total| {
        format!("is {total}, which {verdict}")
    })
}

fn term(term: &Quantity) -> String {
    let listed = |among: &[String]| among.join(", ");
    clean(&match term {
        Quantity::Inversions { of } => {
            format!("the pairs of items of `{of}` in which the greater comes first")
        }
        Quantity::Members { of, among } if among.is_empty() => {
            format!("how many members `{of}` has")
        }
        Quantity::Members { of, among } => {
            format!("how many of these are in `{of}`: {}", listed(among))
        }
        Quantity::Occurrences { of, value, among } if among.is_empty() => {
            format!("how many items of `{of}` are {value}")
        }
        Quantity::Occurrences { of, value, among } => format!(
            "at how many of these places `{of}` is {value}: {}",
            listed(among)
        ),
        Quantity::Amounts { of, among } if among.is_empty() => format!("`{of}`"),
        Quantity::Amounts { of, among } => {
            format!("the sum of `{of}` at these places: {}", listed(among))
        }
        Quantity::OneOf { of, among } => format!("1 if `{of}` is one of these: {}", listed(among)),
    })
}

/// Broken after commas, with the later lines indented.
fn broken(text: &str) -> String {
    let (mut lines, mut used) = (String::new(), 0);
    for piece in text.split_inclusive(", ") {
        if used > 0 && used + width(piece) > COLUMNS {
            lines.truncate(lines.trim_end().len());
            lines += "\n      ";
            used = 6;
        }
        lines += piece;
        used += width(piece);
    }
    lines + "\n"
}
