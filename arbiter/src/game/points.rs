//! Points: 1 for a win, a half for a draw, and nothing for a loss or a double forfeit.

use std::{fmt, ops};

use bot_arbiter_games::{Outcome, Seat};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::reason;

/// An exact number of points. In JSON it is a plain number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Points {
    halves: u64,
}

impl Points {
    pub(crate) const fn from_halves(halves: u64) -> Self {
        Self { halves }
    }

    pub(crate) fn earned(outcome: &Outcome, seat: Seat) -> Self {
        Self::from_halves(match outcome.winner {
            Some(winner) if winner == seat => 2,
            None if outcome.reason != reason::DOUBLE_FORFEIT => 1,
            _ => 0,
        })
    }

    /// The points as a number.
    pub fn as_f64(self) -> f64 {
        self.halves as f64 / 2.0
    }
}

impl ops::AddAssign for Points {
    fn add_assign(&mut self, more: Self) {
        self.halves = self.halves.saturating_add(more.halves);
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.halves % 2 {
            0 => to.serialize_u64(self.halves / 2),
            _ => to.serialize_f64(self.as_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let halves = f64::deserialize(from)? * 2.0;
        if halves < 0.0 || halves.fract() != 0.0 {
            return Err(de::Error::custom("points come in halves, from 0 up"));
        }
        Ok(Self::from_halves(halves as u64))
    }
}
