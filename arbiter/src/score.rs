//! As much of a game as schedules and standings need, and the scores of a run by their games' ids.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use bot_arbiter_games::Seat;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::points::Points;
use crate::reason;
use crate::seeds::Key;
use crate::versioned::FORMAT;

pub(crate) type Scores = HashMap<Key, Score>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub(crate) winner: Option<Seat>,
    pub(crate) faulted: [bool; 2],
    pub(crate) double_forfeit: bool,
    /// Equal for games with the same start and moves.
    pub(crate) course: u64,
    /// Which journal its record is in, and at which byte.
    pub(crate) journal: u32,
    pub(crate) offset: u64,
}

/// The fields of a record that make its score. Reading only these is three times as quick.
#[derive(Deserialize)]
struct Summary<'a> {
    format: u32,
    id: &'a str,
    #[serde(borrow)]
    start: &'a RawValue,
    moves: &'a RawValue,
    winner: Option<String>,
    reason: String,
    #[serde(default)]
    faults: Vec<Culprit>,
}

#[derive(Deserialize)]
struct Culprit {
    seat: String,
}

impl Score {
    /// The id and the score of the record on `line`, if that is one of a known format.
    /// The order of the `seats` comes from the game, since not every tool keeps that of JSON's keys.
    pub(crate) fn of_line(line: &[u8], seats: [&str; 2]) -> Option<(Key, Self)> {
        let game: Summary<'_> = serde_json::from_slice(line).ok()?;
        let seat = |name: &str| Seat::named(name, seats);
        let mut course = DefaultHasher::new();
        (game.start.get(), game.moves.get()).hash(&mut course);
        let score = Self {
            winner: match &game.winner {
                Some(name) => Some(seat(name)?),
                None => None,
            },
            faulted: Seat::BOTH
                .map(|s| game.faults.iter().any(|fault| seat(&fault.seat) == Some(s))),
            double_forfeit: game.reason == reason::DOUBLE_FORFEIT,
            course: course.finish(),
            ..Self::default()
        };
        Some((Key::parse(game.id).filter(|_| (1..=FORMAT).contains(&game.format))?, score))
    }

    /// What it counts for the player in `seat`.
    pub(crate) fn tally(self, seat: Seat) -> Tally {
        let tally = match self.winner {
            Some(winner) if winner == seat => Tally::of(1, 0, 0),
            None if !self.double_forfeit => Tally::of(0, 1, 0),
            _ => Tally::of(0, 0, 1),
        };
        Tally { faults: self.faulted[seat].into(), ..tally }
    }
}

/// Results over some games. A double forfeit is a loss for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The points earned.
    pub points: Points,
    /// The games won.
    pub wins: u64,
    /// The games drawn.
    pub draws: u64,
    /// The games lost.
    pub losses: u64,
    /// Those of the losses that were forfeits.
    pub faults: u64,
}

impl Tally {
    pub(crate) const fn of(wins: u64, draws: u64, losses: u64) -> Self {
        Self { points: Points::from_halves(2 * wins + draws), wins, draws, losses, faults: 0 }
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The points as a share of the games, from 0 to 1, if there are any games.
    pub fn share(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points.as_f64() / self.games() as f64)
    }

    pub(crate) fn half_points(&self) -> u64 {
        2 * self.wins + self.draws
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        let sum =
            Self::of(self.wins + more.wins, self.draws + more.draws, self.losses + more.losses);
        *self = Self { faults: self.faults + more.faults, ..sum };
    }
}
