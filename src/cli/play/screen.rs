//! Draws a game: the state, the list of moves, how things stand, and the keys.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::keys;
use crate::driver::play::Game;
use crate::lang::model::Value;
use crate::render::words::number;
use crate::render::{Snapshot, TextStyle, clean};

pub fn draw(frame: &mut Frame, game: &Game) {
    let guide = guide(game, frame.area().width);
    let [title, middle, standing, message, keys] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
        Constraint::Length(2),
        Constraint::Length(guide.len() as u16),
    ])
    .horizontal_margin(1)
    .areas(frame.area());
    let share = if game.lists_refused { 55 } else { 38 };
    let [state, list] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Percentage(share)]).areas(middle);
    let heading = match game.task.heading() {
        heading if heading.is_empty() => "Wend".into(),
        heading => heading,
    };
    frame.render_widget(styled(game, TextStyle::Strong, &heading), title);
    draw_state(frame, game, state);
    draw_list(frame, game, list);
    let (style, words) = game.standing();
    frame.render_widget(styled(game, style, &words), standing);
    let answer = Paragraph::new(styled(game, game.message.0, &game.message.1));
    frame.render_widget(answer.wrap(Wrap { trim: true }), message);
    frame.render_widget(Paragraph::new(guide), keys);
}

fn styled(game: &Game, style: TextStyle, text: &str) -> Span<'static> {
    let tinted = |colour| match game.reporter.theme.colour {
        true => Style::new().fg(colour),
        false => Style::new(),
    };
    let style = match style {
        TextStyle::Plain => Style::new(),
        TextStyle::Strong => Style::new().bold(),
        TextStyle::Faint => Style::new().dim(),
        TextStyle::Good => tinted(Color::Green).bold(),
        TextStyle::Bad => tinted(Color::Red).bold(),
        TextStyle::Caution | TextStyle::Changed => tinted(Color::Yellow).bold(),
        TextStyle::Accent => tinted(Color::Cyan),
    };
    Span::styled(clean(text), style)
}

/// Draws a box, and gives the room inside it.
fn boxed(frame: &mut Frame, game: &Game, title: &str, area: Rect) -> Rect {
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Style::new().dim())
        .padding(Padding::horizontal(1))
        .title(
            styled(game, TextStyle::Plain, &format!(" {title} "))
                .patch_style(Style::new().not_dim()),
        );
    let inside = block.inner(area);
    frame.render_widget(block, area);
    inside
}

fn draw_state(frame: &mut Frame, game: &Game, area: Rect) {
    let (now, made) = (game.now(), game.moves_made());
    let title = match made {
        0 => "Start".into(),
        _ => format!("After {}: {}", game.effort(made, now.cost), now.label),
    };
    let area = boxed(frame, game, &title, area);
    let states = [&game.turns[0], &game.turns[made.saturating_sub(1)], now].map(|it| &it.state[..]);
    let is_one_of_several = game
        .mover
        .as_ref()
        .is_some_and(|it| !it.arguments.is_empty());
    let held: &[Value] = game
        .mover
        .as_ref()
        .filter(|_| is_one_of_several)
        .map_or(&[], |it| &it.arguments);
    let snapshot = Snapshot::new(game.task.instance, states, held);
    let notes: Vec<Line> = (snapshot
        .notes
        .iter()
        .map(|(style, it)| styled(game, *style, it).into()))
    .collect();
    let notes_height = notes
        .iter()
        .map(|it| it.width().div_ceil(area.width.max(1).into()).max(1));
    let kept = (notes_height.sum::<usize>() as u16 + 1).min(area.height / 3);
    let rows = snapshot.window(area.width.into(), (area.height - kept).into());
    let square = |(style, text, is_held): &(TextStyle, String, bool)| match is_held {
        true => styled(game, *style, text).patch_style(Style::new().reversed()),
        false => styled(game, *style, text),
    };
    let board: Vec<Line> = rows
        .iter()
        .map(|row| row.iter().map(square).collect())
        .collect();
    let height = board.len() as u16 + u16::from(!board.is_empty());
    let [above, below] =
        Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area);
    frame.render_widget(Paragraph::new(board), above);
    frame.render_widget(Paragraph::new(notes).wrap(Wrap { trim: false }), below);
}

fn draw_list(frame: &mut Frame, game: &Game, area: Rect) {
    let (instance, state) = (game.task.instance, &game.now().state);
    let legal = game
        .choices
        .all
        .iter()
        .filter(|it| it.successor().is_some())
        .count();
    let title = match legal {
        0 => "No legal move".into(),
        _ if game.choices.is_cut_short => format!("The first {} legal moves", number(legal)),
        _ => "Legal moves".into(),
    };
    let area = boxed(frame, game, &title, area);
    let line = |(place, &choice): (usize, &usize)| {
        let choice = &game.choices.all[choice];
        let pointer = if place == game.selected { '>' } else { ' ' };
        let key = if place < 9 {
            (place + 1).to_string()
        } else {
            " ".into()
        };
        let (style, remark) = match choice.successor() {
            Some(next) if instance.program.has_costs() => {
                (TextStyle::Plain, format!("  cost {}", next.cost))
            }
            Some(_) => (TextStyle::Plain, String::new()),
            None => {
                let objection = choice.objection(game.reporter, state);
                (
                    TextStyle::Faint,
                    format!("  ✗ {}", objection.unwrap_or_default()),
                )
            }
        };
        let style = if place == game.selected {
            TextStyle::Accent
        } else {
            style
        };
        Line::from(vec![
            styled(game, TextStyle::Accent, &format!("{pointer} ")),
            styled(game, TextStyle::Faint, &format!("{key} ")),
            styled(game, style, &choice.label(instance, state)),
            styled(game, TextStyle::Faint, &remark),
        ])
    };
    let height = usize::from(area.height);
    let first =
        (game.selected.saturating_sub(height / 2)).min(game.listed.len().saturating_sub(height));
    let lines: Vec<Line> = game
        .listed
        .iter()
        .enumerate()
        .skip(first)
        .take(height)
        .map(line)
        .collect();
    frame.render_widget(Paragraph::new(lines), area);
}

/// On as many lines as it takes.
fn guide(game: &Game, width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for (key, effect) in keys::guide(game) {
        let entry = Line::from(vec![
            styled(game, TextStyle::Strong, key),
            styled(game, TextStyle::Faint, &format!(" {effect}  ")),
        ]);
        match lines.last_mut() {
            Some(line) if line.width() + entry.width() <= width.into() => line.extend(entry),
            _ => lines.push(entry),
        }
    }
    lines
}
