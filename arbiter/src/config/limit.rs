//! One limit as a user gives it, by a flag, in a tournament file or in a page.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::duration::{parse_duration, parse_limit};
use super::time_control::TimeControl;
use crate::error::{Error, refuse};
use crate::text::excerpt;

const MEMORY_MB: RangeInclusive<u64> = 8..=1 << 24;
const CORES: RangeInclusive<u32> = 1..=1024;

/// A value for one field of [`Limits`](crate::Limits).
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is documented as the field that it sets")]
pub enum Limit {
    /// The game clock and its increment.
    Clock(Option<Duration>, Duration),
    MoveTime(Option<Duration>),
    Margin(Duration),
    Startup(Option<Duration>),
    MemoryMb(Option<u64>),
    Cores(u32),
    Read(PathBuf),
    Subprocesses(bool),
    BuildNetwork(bool),
}

/// Reads a value. A path in it is relative to the given folder.
type Parser = fn(&str, &Path) -> Result<Limit, Error>;

const KEYS: [(&str, Parser); 9] = [
    ("clock", |text, _| parse_clock(text)),
    ("move_time", |text, _| parse_limit(text).map(Limit::MoveTime)),
    ("margin", |text, _| parse_duration(text).map(Limit::Margin)),
    ("startup", |text, _| parse_limit(text).map(Limit::Startup)),
    ("memory", |text, _| parse_memory(text).map(Limit::MemoryMb)),
    ("cores", |text, _| parse_cores(text).map(Limit::Cores)),
    ("read", |text, dir| parse_path(text, dir).map(Limit::Read)),
    ("subprocesses", |text, _| parse_switch(text).map(Limit::Subprocesses)),
    ("build_network", |text, _| parse_switch(text).map(Limit::BuildNetwork)),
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
    time.set_clock(text).map(|()| Limit::Clock(time.clock, time.increment))
}

fn parse_memory(text: &str) -> Result<Option<u64>, Error> {
    match parse_size::Config::new().with_binary().parse_size(text.trim()).map(|bytes| bytes >> 20) {
        Ok(megabytes) if MEMORY_MB.contains(&megabytes) => Ok(Some(megabytes)),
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

    #[test]
    fn memory_needs_a_unit_and_a_sane_size() {
        let sizes =
            [("512MB", 512), ("1.5 GiB", 1536), ("64m", 64), (" 2g ", 2048), ("0.5GB", 512)];
        for (text, megabytes) in sizes {
            assert_eq!(parse_memory(text), Ok(Some(megabytes)));
        }
        assert_eq!(parse_memory("None"), Ok(None));
        for text in ["512", "", "1KB", "-1GB", "1e30GB", "nanMB", "5none", "é"] {
            assert!(parse_memory(text).is_err(), "{text}");
        }
    }
}
