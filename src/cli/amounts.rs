//! Counts, sizes and times, as flags give them.

use std::time::Duration;

use parse_size::{ByteSuffix, Config};

pub fn count(text: &str) -> Result<u64, &'static str> {
    let units = Config::new()
        .with_decimal()
        .with_byte_suffix(ByteSuffix::Deny);
    let is_fraction = text.parse::<f64>().is_ok_and(|it| it.fract() != 0.0);
    let count = units.parse_size(text).ok().filter(|_| !is_fraction);
    count.ok_or("expected a whole number, such as 5000 or 10M")
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let size = Config::new().with_binary().parse_size(text);
    size.or(Err("expected a size, such as 500M or 2G"))
}

/// A bare number is of seconds, and `5M` is not five months.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    let text = text.to_ascii_lowercase().replace('_', "");
    let seconds = text
        .parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds
        .or_else(|| humantime::parse_duration(&text).ok())
        .ok_or("expected a time, such as 500ms, 30s, 5m or 1h")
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
            ["2", "0.25s", "5ms", "1M", "1.5 min", ".5"].map(time),
            [2000, 250, 5, 60_000, 90_000, 500].map(|it| Ok(Duration::from_millis(it)))
        );
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            "k",
            "-1",
            "1x",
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
