//! The limits on one engine, and how those that a user gives combine with the defaults.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::duration::{as_optional_micros, parse_duration, parse_limit};
use super::parameters::parse_option;
use super::time_control::TimeControl;
use super::variables::{parse_name, parse_variable};
use crate::error::{Error, refuse};
use crate::text::excerpt;

const MEMORY_MB: RangeInclusive<u64> = 8..=1 << 24;
/// With one more significant digit, `parse_size` can overflow as it rounds.
const SIZE_DIGITS: usize = 19;
const CORES: RangeInclusive<u32> = 1..=1024;
/// Every language can hold this many exactly.
const MAX_NODES: u64 = (1 << 53) - 1;
const MAX_DEPTH: u64 = 1000;
const SANDBOX_MEMORY_MB: u64 = 512;

/// The limits on one engine, and what whoever runs the match grants it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    /// The engine's time for moves.
    #[serde(flatten)]
    pub time: TimeControl,
    /// The engine's time to answer `start`, which is off the game clock.
    #[serde(rename = "startup_us", with = "as_optional_micros")]
    pub startup: Option<Duration>,
    /// The number of cores that the engine's threads share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
    /// The memory that the engine's processes may hold, in units of 2^20 bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    /// Whether the engine is built and run in the sandbox. The grants below are for that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sandbox: bool,
    /// Absolute paths that the engine may read, beside its own files and its language's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<PathBuf>,
    /// Whether the engine may start processes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub subprocesses: bool,
    /// Whether the engine's build may use the network.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub build_network: bool,
    /// Environment variables for the engine and its build. It may read the programs and libraries
    /// that those such as `PYTHONPATH` point to.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// The names of this process's variables that are passed on likewise. No value is stored.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub keep_env: BTreeSet<String>,
    /// The most positions that the engine is asked to search for a move. Nothing enforces it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// The most plies that the engine is asked to search ahead. Nothing enforces it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// Whether a bridge gives its program the clock as it is, with no reserve and no `stop`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub true_clock: bool,
    /// The engine's own options, which it is sent in `start`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, Value>,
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
            env: BTreeMap::new(),
            keep_env: BTreeSet::new(),
            nodes: None,
            depth: None,
            true_clock: false,
            parameters: BTreeMap::new(),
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
    /// its kind. A game clock, or a limit on nodes or depth, lifts the default limit on each move.
    #[doc(hidden)]
    pub fn resolve<'a>(sandbox: bool, given: impl IntoIterator<Item = &'a Limit>) -> Self {
        let mut limits = if sandbox { Self::sandboxed() } else { Self::default() };
        let (time, mut move_time) = (&mut limits.time, None);
        for limit in given {
            match *limit {
                Limit::Clock(given) => {
                    *time = TimeControl { move_time: time.move_time, margin: time.margin, ..given }
                }
                Limit::MoveTime(limit) => move_time = Some(limit),
                Limit::Margin(margin) => time.margin = margin,
                Limit::Startup(limit) => limits.startup = limit,
                Limit::MemoryMb(limit) => limits.memory_mb = limit,
                Limit::Cores(count) => limits.cores = Some(count),
                Limit::Read(ref path) => limits.read.push(path.clone()),
                Limit::Subprocesses(granted) => limits.subprocesses = granted,
                Limit::BuildNetwork(granted) => limits.build_network = granted,
                Limit::Env(ref name, ref value) => {
                    limits.keep_env.remove(name);
                    limits.env.insert(name.clone(), value.clone());
                }
                Limit::KeepEnv(ref name) => {
                    limits.env.remove(name);
                    limits.keep_env.insert(name.clone());
                }
                Limit::Nodes(count) => limits.nodes = count,
                Limit::Depth(plies) => limits.depth = plies,
                Limit::TrueClock(is_on) => limits.true_clock = is_on,
                Limit::Option(ref name, ref value) => {
                    // UCI takes names in any case.
                    limits.parameters.retain(|earlier, _| !earlier.eq_ignore_ascii_case(name));
                    limits.parameters.insert(name.clone(), value.clone());
                }
            }
        }
        let is_bounded = time.clock.is_some() || limits.nodes.is_some() || limits.depth.is_some();
        time.move_time = move_time.unwrap_or(time.move_time.filter(|_| !is_bounded));
        limits
    }
}

/// A value for one field of [`Limits`], as given by a flag, a tournament file or a page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is documented as the field that it sets")]
pub enum Limit {
    /// The game clock of this time control, with its moves and its increment.
    Clock(TimeControl),
    MoveTime(Option<Duration>),
    Margin(Duration),
    Startup(Option<Duration>),
    MemoryMb(Option<u64>),
    Cores(u32),
    Read(PathBuf),
    Subprocesses(bool),
    BuildNetwork(bool),
    /// A variable's name and value.
    Env(String, String),
    KeepEnv(String),
    Nodes(Option<u64>),
    Depth(Option<u32>),
    TrueClock(bool),
    /// A parameter's name and value.
    Option(String, Value),
}

/// Parses one limit's value. A path in it is relative to the given folder.
type Parser = fn(&str, &Path) -> Result<Limit, Error>;

const KEYS: [(&str, Parser); 15] = [
    ("clock", |text, _| parse_clock(text)),
    ("move_time", |text, _| parse_limit(text).map(Limit::MoveTime)),
    ("margin", |text, _| parse_duration(text).map(Limit::Margin)),
    ("startup", |text, _| parse_limit(text).map(Limit::Startup)),
    ("memory", |text, _| parse_memory(text).map(Limit::MemoryMb)),
    ("cores", |text, _| parse_cores(text).map(Limit::Cores)),
    ("read", |text, dir| parse_path(text, dir).map(Limit::Read)),
    ("subprocesses", |text, _| parse_switch(text).map(Limit::Subprocesses)),
    ("build_network", |text, _| parse_switch(text).map(Limit::BuildNetwork)),
    ("keep_env", |text, _| parse_name(text).map(Limit::KeepEnv)),
    ("env", |text, dir| parse_variable(text, dir).map(|(name, value)| Limit::Env(name, value))),
    ("nodes", |text, _| parse_count(text, MAX_NODES).map(Limit::Nodes)),
    ("depth", |text, _| Ok(Limit::Depth(parse_count(text, MAX_DEPTH)?.map(|it| it as u32)))),
    ("true_clock", |text, _| parse_switch(text).map(Limit::TrueClock)),
    ("option", |text, _| parse_option(text).map(|(name, value)| Limit::Option(name, value))),
];

impl Limit {
    /// The key of every limit.
    pub fn keys() -> [&'static str; KEYS.len()] {
        KEYS.map(|(key, _)| key)
    }

    /// Reads the value `text` of the limit called `key`. A path is relative to `dir`.
    pub fn parse(key: &str, text: &str, dir: &Path) -> Result<Self, Error> {
        match KEYS.iter().find(|(known, _)| *known == key) {
            Some((_, parse)) => parse(text, dir),
            None => refuse!("there is no such limit. The limits are: {}", Self::keys().join(", ")),
        }
    }
}

fn parse_clock(text: &str) -> Result<Limit, Error> {
    let mut time = TimeControl::default();
    time.set_clock(text).map(|()| Limit::Clock(time))
}

/// The bytes that `text` stands for, if it is a size.
pub(super) fn parse_bytes(text: &str) -> Result<Option<u64>, Error> {
    if text.chars().filter(char::is_ascii_digit).skip_while(|&it| it == '0').count() > SIZE_DIGITS {
        refuse!("give a size of at most {SIZE_DIGITS} digits, not {:?}", excerpt(text, 100));
    }
    // With a zero in front, `.5GB` is a size too.
    let size = format!("0{}", text.trim().trim_start_matches('+'));
    Ok(parse_size::Config::new().with_binary().parse_size(size).ok())
}

/// A size as a message gives it, rounded down to a tenth of its unit.
pub(crate) fn show_size(bytes: u64) -> String {
    let (shift, unit) =
        [(30, "GB"), (20, "MB")].into_iter().find(|it| bytes >> it.0 > 0).unwrap_or((10, "KB"));
    format!("{} {unit}", ((u128::from(bytes) * 10) >> shift) as f64 / 10.0)
}

fn parse_memory(text: &str) -> Result<Option<u64>, Error> {
    match parse_bytes(text)?.map(|bytes| bytes >> 20) {
        Some(megabytes) if MEMORY_MB.contains(&megabytes) => Ok(Some(megabytes)),
        _ if text.trim().eq_ignore_ascii_case("none") => Ok(None),
        _ => refuse!(
            "give a size of at least {} MB, such as 512MB or 2GB, or none; not {:?}",
            MEMORY_MB.start(),
            excerpt(text, 100)
        ),
    }
}

fn parse_cores(text: &str) -> Result<u32, Error> {
    match text.parse() {
        Ok(cores) if CORES.contains(&cores) => Ok(cores),
        _ => refuse!("give a number from 1 to {}, not {:?}", CORES.end(), excerpt(text, 100)),
    }
}

fn parse_count(text: &str, most: u64) -> Result<Option<u64>, Error> {
    match text.trim().replace('_', "").parse() {
        Ok(count) if (1..=most).contains(&count) => Ok(Some(count)),
        _ if text.trim().eq_ignore_ascii_case("none") => Ok(None),
        _ => refuse!("give a whole number from 1 to {most}, or none; not {:?}", excerpt(text, 100)),
    }
}

fn parse_path(text: &str, dir: &Path) -> Result<PathBuf, Error> {
    match dir.join(text).canonicalize() {
        Ok(path) if path.to_str().is_some() && !text.is_empty() => Ok(path),
        _ => refuse!("there is no file or folder {:?} to grant", excerpt(text, 100)),
    }
}

fn parse_switch(text: &str) -> Result<bool, Error> {
    text.parse().or_else(|_| refuse!("give true or false, not {:?}", excerpt(text, 100)))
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
        assert_eq!(seconds(&[("nodes", "5_000")]), [None, None]);
        assert_eq!(seconds(&[("depth", "4"), ("depth", "none")]), [Some(1), None]);
        assert_eq!(seconds(&[("move_time", "2s"), ("move_time", "none")]), [None, None]);
    }

    #[test]
    fn memory_needs_a_unit_and_a_sane_size() {
        let sizes = [("512MB", 512), ("1.5 GiB", 1536), ("64m", 64), (" 2g ", 2048), (".5GB", 512)];
        for (text, megabytes) in sizes {
            assert_eq!(parse_memory(text), Ok(Some(megabytes)));
        }
        assert_eq!(parse_memory("None"), Ok(None));
        for text in ["512", "", "1KB", "-1GB", "1e30GB", "nanMB", "5none", "é"] {
            assert!(parse_memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_size_with_too_many_digits_is_refused_wherever_its_point_stands() {
        assert_eq!(parse_memory("0.5000000000000000001GB"), Ok(Some(512)));
        for text in ["18446744073709551615.5", "184467440737095516155", "1.84467440737095516155GB"]
        {
            assert!(parse_memory(text).unwrap_err().to_string().contains("at most 19 digits"));
        }
    }
}
