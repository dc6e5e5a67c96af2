//! Moments in time, such as deadlines.

use std::time::SystemTime;

use chrono::{DateTime, SubsecRound, Utc};

use crate::error::{Error, refuse};
use crate::text::excerpt;

/// A moment, which is stored in RFC 3339 and UTC.
pub type Time = DateTime<Utc>;

/// The present moment, to the millisecond.
pub fn now() -> Time {
    Time::from(SystemTime::now()).trunc_subsecs(3)
}

/// Reads a date and a time of day. It must have its offset from UTC, since a server's time zone is
/// seldom its course's.
pub fn parse_time(text: &str) -> Result<Time, Error> {
    let to_the_minute = |_| DateTime::parse_from_str(&text.replacen('T', " ", 1), "%F %R %#z");
    match text.parse::<DateTime<chrono::FixedOffset>>().or_else(to_the_minute) {
        Ok(time) => Ok(time.into()),
        Err(_) => refuse!(
            "give a date, a time and its offset from UTC, as in 2027-03-01T23:59:00-05:00, not {}",
            excerpt(text, 100)
        ),
    }
}

/// A moment as a message gives it.
pub(crate) fn show_time(time: Time) -> String {
    time.format("%F %T UTC").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_with_or_without_seconds_and_never_without_its_offset() {
        for text in ["2027-03-01T23:59:00-05:00", "2027-03-01 23:59 -05:00", "2027-03-02T04:59Z"] {
            assert_eq!(parse_time(text).map(show_time).as_deref(), Ok("2027-03-02 04:59:00 UTC"));
        }
        for text in ["2027-03-01", "2027-03-01T23:59:00", "01/03/2027 23:59 +01:00", ""] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }
}
