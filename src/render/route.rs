//! A walker's whole route, drawn once on its board.

use std::collections::BTreeSet;

use super::picture::{Picture, Square};
use super::theme::TextStyle;
use crate::lang::model::Cell;

/// Arrows show a route of single steps, and numbers one of leaps. Gives false, and draws
/// nothing, if the route meets itself: no one picture could show it.
pub fn draw_route(picture: &mut Picture, route: &[Cell]) -> bool {
    if route.iter().collect::<BTreeSet<_>>().len() < route.len() {
        return false;
    }
    let arrows: Option<Vec<char>> = route.windows(2).map(|it| arrow(it[0], it[1])).collect();
    for (number, &cell) in route.iter().enumerate() {
        let square = picture.at(cell);
        *square = match arrows.as_ref().map(|arrows| arrows.get(number)) {
            _ if number == 0 => Square::new(&square.text, TextStyle::Good),
            Some(Some(&arrow)) => Square::new(arrow, TextStyle::Changed),
            Some(None) if square.text.chars().any(char::is_alphabetic) => {
                Square::new(&square.text, TextStyle::Good)
            }
            Some(None) => Square::new('*', TextStyle::Good),
            None => Square::new(number.to_string(), TextStyle::Changed),
        };
    }
    true
}

fn arrow(from: Cell, to: Cell) -> Option<char> {
    const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']];
    let step = to.minus(from);
    let row = ARROWS.get(usize::try_from(step.row + 1).ok()?)?;
    row.get(usize::try_from(step.col + 1).ok()?).copied()
}
