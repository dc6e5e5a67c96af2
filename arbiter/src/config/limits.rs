//! The limits on one engine, and how those that a user gives combine with the defaults.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::duration::as_optional_micros;
use super::limit::Limit;
use super::time_control::TimeControl;

const SANDBOX_MEMORY_MB: u64 = 512;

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
    /// The defaults in the sandbox, which add 512 MB and one core.
    pub fn sandboxed() -> Self {
        Self {
            sandbox: true,
            memory_mb: Some(SANDBOX_MEMORY_MB),
            cores: Some(1),
            ..Self::default()
        }
    }

    /// The limits that result from those `given`, of which a later one replaces an earlier one of
    /// its kind. A game clock lifts the default limit on each move.
    #[doc(hidden)]
    pub fn resolve<'a>(sandbox: bool, given: impl IntoIterator<Item = &'a Limit>) -> Self {
        let mut limits = if sandbox { Self::sandboxed() } else { Self::default() };
        let (time, mut move_time) = (&mut limits.time, None);
        for limit in given {
            match *limit {
                Limit::Clock(clock, increment) => (time.clock, time.increment) = (clock, increment),
                Limit::MoveTime(limit) => move_time = Some(limit),
                Limit::Margin(margin) => time.margin = margin,
                Limit::Startup(limit) => limits.startup = limit,
                Limit::MemoryMb(limit) => limits.memory_mb = limit,
                Limit::Cores(count) => limits.cores = Some(count),
                Limit::Read(ref path) => limits.read.push(path.clone()),
                Limit::Subprocesses(granted) => limits.subprocesses = granted,
                Limit::BuildNetwork(granted) => limits.build_network = granted,
            }
        }
        time.move_time = move_time.unwrap_or(time.move_time.filter(|_| time.clock.is_none()));
        limits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit on each move and the game clock, in seconds.
    fn seconds(given: &[(&str, &str)]) -> [Option<u64>; 2] {
        let parse = |&(key, text): &(_, _)| Limit::parse(key, text, ".".as_ref()).unwrap();
        let time = Limits::resolve(false, &given.iter().map(parse).collect::<Vec<_>>()).time;
        [time.move_time, time.clock].map(|limit| limit.map(|limit| limit.as_secs()))
    }

    #[test]
    fn only_a_clock_that_stays_in_force_lifts_the_default_limit_on_each_move() {
        assert_eq!(seconds(&[("clock", "60s")]), [None, Some(60)]);
        assert_eq!(seconds(&[("clock", "60s"), ("clock", "none")]), [Some(1), None]);
        assert_eq!(seconds(&[("move_time", "2s"), ("clock", "60s")]), [Some(2), Some(60)]);
        assert_eq!(seconds(&[("move_time", "2s"), ("move_time", "none")]), [None, None]);
    }
}
