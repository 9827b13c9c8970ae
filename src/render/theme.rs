//! Colour, width, and keeping users' text from steering the terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

/// What the reader's screen can show.
#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub colour: bool,
    pub columns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextStyle {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Caution,
    Accent,
    Changed,
}

impl Theme {
    pub const PLAIN: Self = Self {
        colour: false,
        columns: 100,
    };

    /// `text` must be [`clean`].
    pub fn paint(self, style: TextStyle, text: impl std::fmt::Display) -> String {
        let style = match style {
            _ if !self.colour => Style::new(),
            TextStyle::Plain => Style::new(),
            TextStyle::Strong => Style::new().bold(),
            TextStyle::Faint => Style::new().dimmed(),
            TextStyle::Good => AnsiColor::Green.on_default().bold(),
            TextStyle::Bad => AnsiColor::Red.on_default().bold(),
            TextStyle::Caution | TextStyle::Changed => AnsiColor::Yellow.on_default().bold(),
            TextStyle::Accent => AnsiColor::Cyan.on_default(),
        };
        format!("{style}{text}{style:#}")
    }
}

/// Whether a terminal would obey a character rather than show it.
pub fn is_unruly(ch: char) -> bool {
    ch.is_control() || matches!(ch, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A visible stand-in for a character that [`is_unruly`], and any other as it is.
pub fn tame(ch: char) -> char {
    match ch {
        '\0'..' ' => char::from_u32(0x2400 + u32::from(ch)).expect("a control picture"),
        _ if is_unruly(ch) => char::REPLACEMENT_CHARACTER,
        _ => ch,
    }
}

/// A user's text, made safe to show on one line.
pub fn clean(text: &str) -> String {
    text.chars().map(tame).collect()
}

/// Like [`clean`], but line ends and tabs stay.
pub fn clean_lines(text: &str) -> String {
    let keep_layout = |ch| {
        if matches!(ch, '\n' | '\t') {
            ch
        } else {
            tame(ch)
        }
    };
    text.chars().map(keep_layout).collect()
}

/// The columns that a clean text takes, whether painted or not.
pub fn width(text: &str) -> usize {
    let mut pieces = text.split('\x1b');
    let first = pieces.next().map_or(0, UnicodeWidthStr::width);
    let after_code = |piece: &str| piece.split_once('m').map_or(0, |(_, rest)| rest.width());
    first + pieces.map(after_code).sum::<usize>()
}

pub fn flush_left(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

pub fn flush_right(text: &str, columns: usize) -> String {
    format!("{}{text}", " ".repeat(columns.saturating_sub(width(text))))
}

/// Joins lines, each with a margin before it and no spaces after it.
pub fn indented(margin: usize, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for line in lines {
        text += format!("{:margin$}{}", "", line.as_ref()).trim_end();
        text.push('\n');
    }
    text
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Lines up rows in columns. A column that is empty takes no room, and one very
/// long entry does not push the others off the screen.
pub fn table<const N: usize>(aligns: [Align; N], rows: &[[String; N]]) -> Vec<String> {
    const WIDEST: usize = 64;
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0).min(WIDEST));
    let line = |row: &[String; N]| {
        let entries = (0..N)
            .filter(|&at| widths[at] > 0)
            .map(|at| match aligns[at] {
                Align::Left => flush_left(&row[at], widths[at]),
                Align::Right => flush_right(&row[at], widths[at]),
            });
        entries.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_counts_wide_characters_and_not_colour() {
        let theme = Theme {
            colour: true,
            ..Theme::PLAIN
        };
        assert_eq!(
            width(&format!("a{}m", theme.paint(TextStyle::Good, "狼m"))),
            5
        );
    }

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(clean("a\x1b[2J\n\u{9b}\u{202e}"), "a␛[2J␊��");
        assert_eq!(clean_lines("a\tb\r\n"), "a\tb␍\n");
    }
}
