//! The time that a player gets: for each move, for the whole game, or both.

use std::num::NonZero;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::duration::{as_micros, as_optional_micros, parse_duration, parse_limit};
use crate::error::{Error, refuse};

/// The time that one player gets. With neither limit it is untimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TimeControl {
    /// The limit on each move.
    #[serde(rename = "move_us", with = "as_optional_micros")]
    pub move_time: Option<Duration>,
    /// The time for the whole game.
    #[serde(rename = "clock_us", with = "as_optional_micros")]
    pub clock: Option<Duration>,
    /// The number of a player's moves after which the game clock gains its first time again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_moves: Option<NonZero<u32>>,
    /// Added to the game clock after each move.
    #[serde(rename = "increment_us", with = "as_micros")]
    pub increment: Duration,
    /// How far a move may run over its limit. Engines are not told of it.
    #[serde(rename = "margin_us", with = "as_micros")]
    pub margin: Duration,
}

impl TimeControl {
    /// The most that one side can take over this many `moves` of its own, unless it is untimed.
    pub(crate) fn longest(self, moves: u64) -> Option<Duration> {
        let periods = self.clock_moves.map_or(1, |each| (moves as u32).div_ceil(each.get()).max(1));
        let by_clock = self.clock.map(|clock| clock * periods + self.increment * moves as u32);
        self.move_time.map(|each| each * moves as u32).into_iter().chain(by_clock).min()
    }

    /// Sets the limit on each move from a duration or `none`.
    pub fn set_move_time(&mut self, text: &str) -> Result<(), Error> {
        self.move_time = parse_limit(text)?;
        Ok(())
    }

    /// Sets the game clock from `60s`, `60s+1s`, `40/5m`, `40/5m+1s` or `none`.
    pub fn set_clock(&mut self, text: &str) -> Result<(), Error> {
        let with_form =
            |error| Error::User(format!("{error}\nA clock looks like 60s, 60s+1s, or 40/5m."));
        let (moves, text) = text.split_once('/').map_or((None, text), |it| (Some(it.0), it.1));
        let (clock, increment) = text.split_once('+').unwrap_or((text, "0s"));
        self.clock = parse_limit(clock).map_err(with_form)?;
        self.increment = parse_duration(increment).map_err(with_form)?;
        self.clock_moves = moves.and_then(|moves| moves.trim().parse().ok());
        if self.clock.is_none() && !self.increment.is_zero() {
            refuse!("an increment needs a clock to be added to, as in 60s+1s");
        } else if moves.is_some() && self.clock.and(self.clock_moves).is_none() {
            refuse!("a repeating clock is a number of moves and the time for them, as in 40/5m");
        }
        Ok(())
    }

    /// The game clock as [`set_clock`](Self::set_clock) reads it, with each time as `spell` has it.
    #[doc(hidden)]
    pub fn spell_clock(&self, spell: impl Fn(Duration) -> String) -> Option<String> {
        let moves = self.clock_moves.map(|moves| format!("{moves}/")).unwrap_or_default();
        let increment = Some(self.increment).filter(|time| !time.is_zero());
        let increment = increment.map(|time| format!("+{}", spell(time))).unwrap_or_default();
        Some(format!("{moves}{}{increment}", spell(self.clock?)))
    }
}
