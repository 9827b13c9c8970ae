//! Numbers and short texts as people write them.

use std::fmt::Display;
use std::time::Duration;

use crate::search::Progress;

/// `1,234,567`
pub fn number(count: impl Display) -> String {
    let digits = count.to_string();
    let mut grouped = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 move`, `2 moves`
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = number(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// How far a search has come, once it has met any state.
pub fn progress(progress: &Progress, by_cost: bool) -> Option<String> {
    let states = counted(Some(progress.states()).filter(|&it| it > 0)?, "state");
    let depth = match by_cost {
        true => format!("up to cost {}", number(progress.depth())),
        false => format!("{} deep", counted(progress.depth(), "move")),
    };
    let best = progress.best().map(|it| format!(", best so far {it}"));
    Some(format!("{states}, {depth}{}", best.unwrap_or_default()))
}

pub fn bytes(count: u64) -> String {
    let units = [("TiB", 40), ("GiB", 30), ("MiB", 20), ("KiB", 10)];
    match units.into_iter().find(|(_, shift)| count >> shift > 0) {
        Some((unit, shift)) => format!("{} {unit}", rounded(count as f64 / (1u64 << shift) as f64)),
        None => counted(count, "byte"),
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{} s", rounded(seconds)),
        seconds => format!("{} ms", rounded(seconds * 1000.0)),
    }
}

/// To one decimal place at most.
fn rounded(amount: f64) -> f64 {
    (amount * 10.0).round() / 10.0
}

/// The text on one line, cut short where it is longer than `most` characters.
pub fn brief(text: &str, most: usize) -> String {
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_well() {
        assert_eq!(
            [999, 1000, 181_440].map(number),
            ["999", "1,000", "181,440"]
        );
        assert_eq!(
            [counted(1, "move"), counted(0, "move")],
            ["1 move", "0 moves"]
        );
        assert_eq!(
            [512, 1536, 2 << 30].map(bytes),
            ["512 bytes", "1.5 KiB", "2 GiB"]
        );
        assert_eq!(duration(Duration::from_micros(1260)), "1.3 ms");
    }
}
