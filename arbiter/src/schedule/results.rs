//! The part of a game's result that schedules and standings need, and tallies of such results.

use bot_arbiter_games::Seat;
use serde::Serialize;

use crate::game::Points;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GameResult {
    pub(crate) winner: Option<Seat>,
    pub(crate) faulted: [bool; 2],
    pub(crate) double_forfeit: bool,
    pub(crate) resigned: bool,
    pub(crate) scores: Option<[f64; 2]>,
    /// Equal for games with the same start, moves and luck.
    pub(crate) moves_hash: u64,
    /// Which journal its record is in, and at which byte.
    pub(crate) journal: u32,
    pub(crate) offset: u64,
}

impl GameResult {
    /// Whether the player in `seat` forfeited or resigned.
    pub(super) fn was_given_up_by(self, seat: Seat) -> bool {
        self.faulted[seat] || self.resigned && self.winner != Some(seat)
    }

    /// The game's tally for the player in `seat`.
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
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
    /// The losses that were forfeits.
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
