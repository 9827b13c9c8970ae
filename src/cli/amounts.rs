//! Counts, sizes and times, as flags give them.

use std::time::Duration;

pub fn count(text: &str) -> Result<u64, String> {
    let units = [("", 1), ("k", 1000), ("m", 1_000_000), ("g", 1_000_000_000)];
    scaled(text, &units, false).ok_or("expected a whole number, such as 5000 or 10M".into())
}

pub fn bytes(text: &str) -> Result<u64, String> {
    let units = [
        ("", 1),
        ("k", 1 << 10),
        ("m", 1 << 20),
        ("g", 1 << 30),
        ("t", 1 << 40),
    ];
    let text = text.to_ascii_lowercase();
    let short = text
        .strip_suffix("ib")
        .or(text.strip_suffix('b'))
        .unwrap_or(&text);
    scaled(short, &units, true).ok_or("expected a size, such as 500M or 2G".into())
}

pub fn time(text: &str) -> Result<Duration, String> {
    const SECOND: u64 = 1_000_000;
    let units = [
        ("ms", SECOND / 1000),
        ("", SECOND),
        ("s", SECOND),
        ("m", 60 * SECOND),
        ("min", 60 * SECOND),
        ("h", 3600 * SECOND),
    ];
    let micros =
        scaled(text, &units, true).ok_or("expected a time, such as 500ms, 30s, 5m or 1h")?;
    Ok(Duration::from_micros(micros))
}

/// A decimal number times its unit. Unless it `may_round`, that must come out whole.
fn scaled(text: &str, units: &[(&str, u64)], may_round: bool) -> Option<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let (_, factor) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    let number = number.trim().replace('_', "");
    let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let product = digits.checked_mul(u128::from(*factor))?;
    let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
    let amount = (may_round || product.is_multiple_of(divisor)).then_some(product / divisor)?;
    amount.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_scale() {
        assert_eq!(
            ["1_000", "1.5k", "2M"].map(count),
            [Ok(1000), Ok(1500), Ok(2_000_000)]
        );
        assert_eq!(
            ["2G", "0.5 MiB", "64kb"].map(bytes),
            [Ok(2 << 30), Ok(1 << 19), Ok(1 << 16)]
        );
        assert_eq!(
            ["2", "0.25s", "5ms", "1m"].map(time),
            [2000, 250, 5, 60_000].map(|it| Ok(Duration::from_millis(it)))
        );
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            "k",
            "-1",
            "1x",
            "1e3",
            "1.2.3",
            "nan",
            "99999999999999999999999",
        ] {
            assert!(
                count(text).is_err() && bytes(text).is_err() && time(text).is_err(),
                "{text}"
            );
        }
        assert!(count("1.5").is_err());
    }
}
