//! Pieces of HTML and SVG. A user's text enters them only through [`escape`].

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::render::theme::tame;

/// Stands near the top of every file that is drawn.
pub const SIGNATURE: &str = "Drawn by Wend";

pub const SCENE_STYLE: &str = include_str!("assets/scene.css");

/// The width of a narrow character, as a share of the font's size.
const ADVANCE: f64 = 0.62;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ORIGIN: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn squared_distance(self, other: Self) -> i64 {
        i64::from(self.x - other.x).pow(2) + i64::from(self.y - other.y).pow(2)
    }
}

/// One line of text, for an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for ch in text.chars() {
        match ch {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(tame(ch)),
        }
    }
    escaped
}

/// A message, with what it has in backquotes set as code.
pub fn prose(message: &str) -> String {
    let line = message.lines().collect::<Vec<_>>().join(" ");
    let part = |(place, part): (usize, &str)| match place % 2 {
        0 => escape(part),
        _ => format!("<code>{}</code>", escape(part)),
    };
    line.split('`').enumerate().map(part).collect()
}

pub fn escape_lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("\n")
}

/// About how wide a text is in a font of this size.
pub fn text_width(text: &str, size: i32) -> i32 {
    (text.width() as f64 * ADVANCE * f64::from(size)).ceil() as i32
}

/// The greatest size, up to `size`, at which a text fits in `room`.
pub fn fitting_size(text: &str, size: i32, room: i32) -> i32 {
    (size * room / text_width(text, size).max(1)).clamp(4, size)
}

/// Text whose middle is at `at`, unless its class anchors it otherwise.
pub fn text(class: &str, at: Point, size: i32, text: &str) -> String {
    let (x, y) = (at.x, at.y + size * 7 / 20);
    let text = escape(text);
    format!(r#"<text class="{class}" x="{x}" y="{y}" font-size="{size}">{text}</text>"#)
}

pub fn rect(class: &str, corner: Point, width: i32, height: i32, radius: i32) -> String {
    let Point { x, y } = corner;
    format!(
        r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
    )
}

pub fn circle(class: &str, Point { x, y }: Point, radius: i32) -> String {
    format!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#)
}

/// Nothing, if there is no outline.
pub fn path(class: &str, outline: &str) -> String {
    match outline {
        "" => String::new(),
        _ => format!(r#"<path class="{class}" d="{outline}"/>"#),
    }
}

/// `class` may be empty.
pub fn group(class: &str, Point { x, y }: Point, content: &str) -> String {
    let class = match class {
        "" => String::new(),
        _ => format!(r#" class="{class}""#),
    };
    format!(r#"<g{class} transform="translate({x} {y})">{content}</g>"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_become_text() {
        assert_eq!(escape("</b>\"&\u{0}\u{ffff}"), "&lt;/b&gt;&quot;&amp;␀�");
    }
}
