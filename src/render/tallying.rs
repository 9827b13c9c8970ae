//! The values of `--tally`.

use super::Reporter;
use super::painter::bare_board;
use super::picture::Square;
use super::theme::{Align, TextStyle, clean, indented, table};
use super::words::{counted, number};
use crate::lang::model::{Expr, Type, Value};
use crate::solve::{Exploration, Tally};

const MOST_SQUARES: u64 = 300 * 300;
/// More cells than this are left to their picture.
const MOST_CELLS_LISTED: usize = 24;

impl Reporter<'_> {
    /// `exploration` is absent where the states are those of the optimal solutions.
    pub fn tally(&self, tally: &Tally, expr: &Expr, exploration: Option<&Exploration>) -> String {
        let states = counted(tally.states(), "state");
        let over = match exploration {
            None => format!("the {states} of all optimal solutions"),
            Some(it) if it.limit.is_none() => format!("the {states} that can be reached"),
            Some(it) => format!("the {states} within {}", counted(it.depth(), "move")),
        };
        let headline = format!(
            "`{}` takes {}",
            self.quote(expr.span),
            counted(tally.counts.len(), "distinct value")
        );
        let mut text = String::new();
        let picture = self.marked_cells(tally, &expr.ty);
        let is_listed = picture.is_none() || tally.counts.len() <= MOST_CELLS_LISTED;
        text.extend(picture.map(|picture| picture + "\n"));
        if is_listed && !tally.counts.is_empty() {
            text += &(self.counts(tally, &expr.ty) + "\n");
        }
        text += &format!(
            "{} over {over}.\n",
            self.theme.paint(TextStyle::Good, headline)
        );
        if tally.undefined > 0 {
            text += &format!("It is undefined in {} of them.\n", number(tally.undefined));
        }
        if let Some(limit) = exploration.and_then(|it| it.limit) {
            text += &format!(
                "{} That is not the whole space.\n",
                self.theme.stopped(limit)
            );
        }
        text
    }

    fn counts(&self, tally: &Tally, ty: &Type) -> String {
        let row = |(value, states): (&Value, &u64)| {
            [
                number(states),
                clean(&self.instance.printer().bare(value, ty)),
            ]
        };
        let mut rows = vec![["states", "value"].map(|it| self.theme.paint(TextStyle::Faint, it))];
        rows.extend(tally.counts.iter().map(row));
        indented(2, table([Align::Right, Align::Left], &rows))
    }

    fn marked_cells(&self, tally: &Tally, ty: &Type) -> Option<String> {
        let mut picture = bare_board(self.instance, MOST_SQUARES).filter(|_| *ty == Type::Cell)?;
        for cell in tally.counts.keys() {
            *picture.at(cell.cell()) = Square::new('●', TextStyle::Changed);
        }
        Some(self.picture(&picture))
    }
}
