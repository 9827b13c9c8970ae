//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::driver::play::Game;
use crate::lang::model::Offset;

const PAGE: isize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    NextInstance,
}

pub fn obey(key: KeyEvent, game: &mut Game) -> Option<Exit> {
    use KeyCode::{
        BackTab, Backspace, Char, Down, Enter, Esc, Left, PageDown, PageUp, Right, Tab, Up,
    };
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return matches!(key.code, Char('c' | 'd')).then_some(Exit::Quit);
    }
    let arrow = [Up, Down, Left, Right]
        .iter()
        .position(|&it| it == key.code);
    if let Some(arrow) = arrow.filter(|_| game.steers) {
        game.steer(Offset::ORTHOGONAL[arrow]);
        return None;
    }
    match key.code {
        Char('q') | Esc => return Some(Exit::Quit),
        Char('n') if has_next(game) => return Some(Exit::NextInstance),
        Up | Char('k') => game.select(-1),
        Down | Char('j') => game.select(1),
        PageUp => game.select(-PAGE),
        PageDown => game.select(PAGE),
        Tab => game.next_mover(1),
        BackTab => game.next_mover(-1),
        Enter | Char(' ') => game.make_listed(game.selected),
        Char(digit @ '1'..='9') => game.make_listed(digit as usize - '1' as usize),
        Char('u') | Backspace => game.go_back_to(game.moves_made().saturating_sub(1)),
        Char('r') => game.go_back_to(0),
        Char('h' | '?') => game.hint(),
        Char('w') => game.toggle_refused(),
        _ => {}
    }
    None
}

/// The keys that are of use now, and what they do.
pub fn guide(game: &Game) -> Vec<(&'static str, &'static str)> {
    let entries = [
        (game.steers, "←↑↓→", "move"),
        (game.choices.movers().len() > 1, "Tab", "piece"),
        (true, if game.steers { "j/k" } else { "↑↓" }, "choose"),
        (true, "Enter", "play"),
        (true, "u", "undo"),
        (true, "r", "restart"),
        (game.has_aim(), "h", "hint"),
        (true, "w", "why not"),
        (has_next(game), "n", "next"),
        (true, "q", "quit"),
    ];
    (entries
        .into_iter()
        .filter_map(|(applies, key, effect)| applies.then_some((key, effect))))
    .collect()
}

fn has_next(game: &Game) -> bool {
    game.task.name.later > 0
}
