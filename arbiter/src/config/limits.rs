//! The limits on one engine, and reading them from what a user types.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::duration::{as_optional_micros, parse_duration, parse_limit};
use super::time_control::TimeControl;
use crate::error::{Error, refuse};
use crate::text::excerpt;

const SANDBOX_MEMORY_MB: u64 = 512;
const MEMORY_MB: std::ops::RangeInclusive<u64> = 8..=1 << 24;
const CORES: std::ops::RangeInclusive<u32> = 1..=1024;

/// The limits on one engine, and what whoever runs the match grants it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    /// Its time for moves.
    #[serde(flatten)]
    pub time: TimeControl,
    /// Its time to answer `start`, which is off the game clock.
    #[serde(rename = "startup_us", with = "as_optional_micros")]
    pub startup: Option<Duration>,
    /// The cores that its threads share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
    /// The memory that its processes may hold, in units of 2^20 bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    /// Whether it is built and run in the sandbox. The rest matter only there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sandbox: bool,
    /// Absolute paths that it may read, beside its own files and its language's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<PathBuf>,
    /// Whether it may start processes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub subprocesses: bool,
    /// Whether its build may use the network.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub build_network: bool,
}

/// One second a move with a margin of 20 ms, ten seconds to start, and nothing else.
impl Default for Limits {
    fn default() -> Self {
        let move_time = Some(Duration::from_secs(1));
        Self {
            time: TimeControl {
                move_time,
                margin: Duration::from_millis(20),
                ..Default::default()
            },
            startup: Some(Duration::from_secs(10)),
            cores: None,
            memory_mb: None,
            sandbox: false,
            read: Vec::new(),
            subprocesses: false,
            build_network: false,
        }
    }
}

impl Limits {
    /// The keys that [`set`](Self::set) takes, in the order to set them in.
    #[doc(hidden)]
    pub const KEYS: &[&str] = &[
        "clock",
        "move_time",
        "margin",
        "startup",
        "memory",
        "cores",
        "read",
        "subprocesses",
        "build_network",
    ];

    /// The defaults in the sandbox, which add 512 MB and one core.
    pub fn sandboxed() -> Self {
        Self {
            sandbox: true,
            memory_mb: Some(SANDBOX_MEMORY_MB),
            cores: Some(1),
            ..Self::default()
        }
    }

    /// Sets one limit from its text. A game clock lifts the limit on each move, unless that is set
    /// afterwards. `read` adds a path, which is relative to `dir`.
    #[doc(hidden)]
    pub fn set(&mut self, key: &str, text: &str, dir: &Path) -> Result<(), Error> {
        let shown = || excerpt(text, 100);
        let switch = || match text {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => refuse!("give true or false, not {:?}", shown()),
        };
        match key {
            "clock" => {
                self.time.set_clock(text)?;
                self.time.move_time = self.time.move_time.filter(|_| self.time.clock.is_none());
            }
            "move_time" => self.time.set_move_time(text)?,
            "margin" => self.time.margin = parse_duration(text)?,
            "startup" => self.startup = parse_limit(text)?,
            "memory" => self.memory_mb = parse_memory(text)?,
            "cores" => match text.parse().ok().filter(|cores| CORES.contains(cores)) {
                None => refuse!("give a number from 1 to {}, not {:?}", CORES.end(), shown()),
                cores => self.cores = cores,
            },
            "read" => match dir.join(text).canonicalize() {
                Ok(path) if path.to_str().is_some() && !text.is_empty() => self.read.push(path),
                _ => refuse!("there is no file or folder {:?} to grant", shown()),
            },
            "subprocesses" => self.subprocesses = switch()?,
            "build_network" => self.build_network = switch()?,
            _ => refuse!("there is no such limit. The limits are: {}", Self::KEYS.join(", ")),
        }
        Ok(())
    }
}

fn parse_memory(text: &str) -> Result<Option<u64>, Error> {
    let lower = text.trim().to_ascii_lowercase();
    let number = lower.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = match &lower[number.len()..] {
        "none" if number.is_empty() => return Ok(None),
        "m" | "mb" | "mib" => 1.0,
        "g" | "gb" | "gib" => 1024.0,
        _ => f64::NAN,
    };
    match number.trim().parse::<f64>().map(|number| (number * unit) as u64) {
        Ok(megabytes) if MEMORY_MB.contains(&megabytes) => Ok(Some(megabytes)),
        _ => refuse!(
            "give a size of at least {} MB, such as 512MB or 2GB, or none; not {:?}",
            MEMORY_MB.start(),
            excerpt(text, 100)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_needs_a_unit_and_a_sane_size() {
        for (text, megabytes) in [("512MB", Some(512)), ("1.5 GiB", Some(1536)), ("none", None)] {
            assert_eq!(parse_memory(text), Ok(megabytes));
        }
        for text in ["512", "", "1KB", "-1GB", "1e30GB", "nanMB", "5none", "é"] {
            assert!(parse_memory(text).is_err(), "{text}");
        }
    }
}
