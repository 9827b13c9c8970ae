//! The sizes of the layers as a bar chart.

use std::fmt::Write;

use super::markup::{Point, path, text, text_width};
use crate::render::words::{counted, number};

const HEIGHT: i32 = 240;
const TOP: i32 = 26;
const BOTTOM: i32 = HEIGHT - 40;
/// Of more layers than this, a bar shows the largest of several.
const MOST_BARS: usize = 300;

/// Twice, so that a narrow screen has all of it with letters that can be read.
pub fn chart(layers: &[u64]) -> String {
    drawn(layers, "chart", 720) + &drawn(layers, "narrow-chart", 320)
}

fn drawn(layers: &[u64], id: &str, whole: i32) -> String {
    let largest = layers.iter().copied().max().unwrap_or(1);
    let left = 12 + text_width(&number(largest), 12);
    let y_of =
        |states: u64| BOTTOM - (states as f64 / largest as f64 * f64::from(BOTTOM - TOP)) as i32;
    let mut markup = text("note start", Point::new(0, 8), 12, "states");
    for states in (0..=largest).step_by(round_step(largest, 5) as usize) {
        markup += &path("rule", &format!("M{left} {}H{whole}", y_of(states)));
        markup += &text(
            "note end",
            Point::new(left - 6, y_of(states)),
            12,
            &number(states),
        );
    }
    let per_bar = layers.len().div_ceil(MOST_BARS).max(1);
    let pitch = f64::from(whole - left - 12) / layers.len().div_ceil(per_bar) as f64;
    let x_of = |bar: f64| f64::from(left) + (bar + 0.5) * pitch;
    for (bar, sizes) in layers.chunks(per_bar).enumerate() {
        let (first, states) = (bar * per_bar, sizes.iter().copied().max().unwrap_or(0));
        let tip = match sizes.len() {
            1 => format!("{} at {}", counted(states, "state"), counted(first, "move")),
            count => format!(
                "up to {} at {} to {} moves",
                counted(states, "state"),
                number(first),
                number(first + count - 1)
            ),
        };
        let width = if pitch < 4.0 {
            pitch
        } else {
            (pitch * 0.8).min(64.0)
        };
        // A layer that is not empty is never too low to see.
        let (x, y) = (x_of(bar as f64) - width / 2.0, y_of(states).min(BOTTOM - 1));
        let height = BOTTOM - y;
        write!(markup, r#"<rect class="bar" x="{x:.1}" y="{y}" width="{width:.1}" height="{height}"><title>{tip}</title></rect>"#)
            .expect("a string takes all");
        if per_bar == 1 && f64::from(text_width(&number(largest), 12)) < pitch {
            markup += &text(
                "strong",
                Point::new(x_of(bar as f64) as i32, y - 9),
                12,
                &number(states),
            );
        }
    }
    let most_labels = whole as u64 / if layers.len() <= 100 { 36 } else { 90 };
    for depth in (0..layers.len()).step_by(round_step(layers.len() as u64, most_labels) as usize) {
        let x = x_of((depth / per_bar) as f64) as i32;
        markup += &text("note", Point::new(x, BOTTOM + 12), 12, &number(depth));
    }
    markup += &text(
        "note",
        Point::new((left + whole) / 2, HEIGHT - 8),
        12,
        "moves from the start",
    );
    format!(
        r#"<svg id="{id}" class="scene" role="img" aria-label="States in each layer" viewBox="0 0 {whole} {HEIGHT}">{markup}</svg>"#
    )
}

/// The least of 1, 2, 5, 10, 20 and so on that spans `total` in at most so many steps.
fn round_step(total: u64, most_steps: u64) -> u64 {
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|it| it * 10u64.pow(power)));
    steps
        .find(|&step| total.div_ceil(step) <= most_steps)
        .unwrap_or(total)
}
