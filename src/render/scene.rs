//! One state, and the path that leads to it.

use super::painter::Painter;
use super::steps::MOST_SQUARES_OF_A_FRAME;
use super::theme::{Theme, clean, indented, width};
use super::words::{brief, counted};
use super::{Reporter, changes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Interpreter;
use crate::lang::model::Value;
use crate::solve::{Action, ActionPath, RuntimeError};

/// A longer path is given by its two ends.
const MOST_MOVES: usize = 60;
const LONGEST_LABEL: usize = 80;

impl Reporter<'_> {
    /// The diagnostic, with its scene as notes.
    pub fn mistake(&self, mistake: &RuntimeError) -> Diagnostic {
        let diagnostic = mistake.diagnostic.clone();
        let Some(scene) = &mistake.scene else {
            return diagnostic;
        };
        let theme = Theme::PLAIN;
        let plain = Self { theme, ..*self };
        let doing = match &scene.attempt {
            Some(action) => format!("while trying `{}` ", self.name_of(action)),
            None => String::new(),
        };
        let state = plain.state(&scene.path.end, &scene.path.start);
        match scene.path.moves.len() {
            0 => diagnostic.with_note(format!("{doing}at the start:\n{state}")),
            moves => diagnostic
                .with_note(format!("{doing}in this state:\n{state}"))
                .with_note(format!(
                    "reached in {}:\n{}",
                    counted(moves, "move"),
                    plain.path(&scene.path)
                )),
        }
    }

    /// The board if it can be drawn, and the variables that it does not show.
    pub fn state(&self, state: &[Value], start: &[Value]) -> String {
        let picture = self.board_of(state, start);
        // A cell is short, and its name is what a message will speak of.
        let is_written = |variable: usize| {
            matches!(state[variable], Value::Cell(_))
                || picture
                    .as_ref()
                    .is_none_or(|(_, painter)| !painter.draws(variable))
        };
        let drawn = picture.as_ref().map(|(picture, _)| picture.clone());
        drawn.unwrap_or_default() + &indented(2, changes::whole(self.instance, state, is_written))
    }

    /// A state on its board, if it can be drawn, and what drew it.
    pub(super) fn board_of(
        &self,
        state: &[Value],
        start: &[Value],
    ) -> Option<(String, Painter<'_>)> {
        let mut painter = Painter::new(self.instance, start, MOST_SQUARES_OF_A_FRAME)?;
        Some((self.picture(&painter.paint(state).ok()?), painter))
    }

    /// The labels, filled into lines. One that cannot be worked out gives way to the move's name.
    pub(super) fn path(&self, path: &ActionPath) -> String {
        let steps = path.moves.iter().zip(path.steps(self.instance));
        let mut labels: Vec<String> = steps
            .map(|(action, step)| step.label.unwrap_or_else(|_| self.name_of(action)))
            .map(|label| clean(&brief(&label, LONGEST_LABEL)))
            .collect();
        if labels.len() > MOST_MOVES + 1 {
            let left_out = MOST_MOVES / 2..labels.len() - MOST_MOVES / 2;
            let gap = format!("… {} …", counted(left_out.len(), "more move"));
            labels.splice(left_out, [gap]);
        }
        self.listed_labels(&labels)
    }

    /// The labels are clean.
    pub fn listed_labels(&self, labels: &[String]) -> String {
        indented(2, filled(labels, self.theme.columns.saturating_sub(12)))
    }

    fn name_of(&self, action: &Action) -> String {
        let name =
            Interpreter::new(self.instance).default_label(action.move_index, &action.arguments);
        brief(&name, LONGEST_LABEL)
    }
}

/// Items with commas between, on as few lines of this width as will hold them.
pub(super) fn filled(items: &[String], columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if width(line) + width(item) + 3 <= columns => {
                *line += &format!(", {item}");
            }
            Some(line) => {
                line.push(',');
                lines.push(item.clone());
            }
            None => lines.push(item.clone()),
        }
    }
    lines
}
