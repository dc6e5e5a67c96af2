//! A fixed share of a run's pairings, which a machine can play knowing nothing of the others.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, refuse};

/// The `K`th of `N` shares, written `K/N`. `K` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl Shard {
    /// The shard, among `of`, that has the series with this index. Series are dealt out in turn,
    /// so that a slow entrant weighs on all alike.
    pub(crate) fn with_series(series: usize, of: usize) -> Self {
        Self { number: series % of + 1, of }
    }

    pub(crate) fn has(self, series: usize) -> bool {
        self == Self::with_series(series, self.of)
    }

    /// The shard's number, `K`.
    pub fn number(self) -> usize {
        self.number
    }

    /// The number of shards, `N`.
    pub fn of(self) -> usize {
        self.of
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?))) {
            Some((number, of)) if (1..=of).contains(&number) => Ok(Self { number, of }),
            _ => refuse!("give K/N, with K from 1 to N, as in 3/10"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
