//! Durations as people type them, as people read them, and as records store them.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, refuse};

/// The longest duration accepted: far beyond any game, and far short of overflowing a clock.
pub(crate) const MAX_DURATION: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Reads a duration such as `250ms`, `1.5s` or `2m`, to the microsecond. At most a year.
pub fn parse_duration(text: &str) -> Result<Duration, Error> {
    let Ok(duration) = humantime::parse_duration(text.trim()) else {
        refuse!(
            "{text:?} is not a duration. Give a number and a unit (us, ms, s, m or h), as in 250ms, 1.5s or 2m"
        );
    };
    if duration > MAX_DURATION {
        refuse!("{text:?} is too long: the most is 365 days");
    }
    Ok(Duration::from_micros(micros(duration)))
}

/// Reads a time limit: a duration of at least a millisecond, or `none`.
pub(crate) fn parse_limit(text: &str) -> Result<Option<Duration>, Error> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let limit = parse_duration(text).map_err(|e| Error::User(format!("{e}; or none.")))?;
    if limit < Duration::from_millis(1) {
        refuse!("{text:?} is too short: give at least 1ms, or none for no limit");
    }
    Ok(Some(limit))
}

/// A duration for a person, to about three digits: `850 µs`, `1.25 ms`, `10 s`.
pub fn show_duration(duration: Duration) -> String {
    let seconds = duration.as_secs_f64();
    let (number, unit) = match seconds {
        ..0.001 => return format!("{} µs", duration.as_micros()),
        ..1.0 => (seconds * 1e3, "ms"),
        ..600.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "min"),
        _ => (seconds / 3600.0, "h"),
    };
    let scale = if number < 10.0 { 100.0 } else { 10.0 };
    format!("{} {unit}", (number * scale).round() / scale)
}

/// Whole microseconds, rounded down.
pub(crate) fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

/// Whole milliseconds, rounded down.
pub(crate) fn millis(duration: Duration) -> u64 {
    duration.as_secs().saturating_mul(1000).saturating_add(duration.subsec_millis().into())
}

/// Stores a duration as whole microseconds.
pub(crate) mod as_micros {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(value: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(micros(*value))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_micros)
    }
}

/// Stores an optional duration as whole microseconds, or null.
pub(crate) mod as_optional_micros {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        value: &Option<Duration>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.map(micros).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Duration>, D::Error> {
        Ok(Option::deserialize(from)?.map(Duration::from_micros))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_back_as_people_would_say_them() {
        for (typed, shown) in [
            ("850us", "850 µs"),
            ("0.5s", "500 ms"),
            (" 1s", "1 s"),
            ("1m 30s", "90 s"),
            ("3h", "3 h"),
        ] {
            assert_eq!(show_duration(parse_duration(typed).unwrap()), shown);
        }
    }

    #[test]
    fn a_duration_needs_a_unit_and_a_sane_size() {
        for typed in ["10", "", "fast", "-1s", "99999999999999999999s"] {
            assert!(parse_duration(typed).unwrap_err().to_string().contains("250ms"), "{typed}");
        }
        assert!(parse_duration("400days").unwrap_err().to_string().contains("365 days"));
    }
}
