//! Adding up a game's own scores, so that nobody gains or loses by a game that was cut short.

use bot_arbiter_games::Seat;

use super::results::GameResult;

/// One entrant's scores over some games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scores {
    sum: f64,
    games: u64,
    /// The games that it forfeited or resigned. They count as the lowest score of the run, or it
    /// could stop while it was ahead. They do not count at all for its opponent.
    given_up: u64,
    /// The lowest score that it had in any game.
    pub(crate) lowest: Option<f64>,
}

impl Scores {
    /// The score of `seat` in one game. If it gave the game up, that is still to be added.
    pub(super) fn of(result: GameResult, seat: Seat) -> Self {
        let gave_up = |seat: Seat| result.was_given_up_by(seat);
        let lowest = result.scores.map(|scores| scores[seat]);
        let counted = lowest.filter(|_| !Seat::BOTH.into_iter().any(gave_up));
        Self { sum: counted.unwrap_or(0.0), games: counted.is_some().into(), given_up: 0, lowest }
    }

    pub(super) fn with_given_up(self, given_up: u64) -> Self {
        Self { given_up, ..self }
    }

    /// The mean, if there is any game to take it of, given the `lowest` score of the run.
    pub(crate) fn mean(self, lowest: f64) -> Option<f64> {
        let games = self.games + self.given_up;
        (games > 0).then(|| (self.sum + lowest * self.given_up as f64) / games as f64)
    }
}

impl std::ops::AddAssign for Scores {
    fn add_assign(&mut self, more: Self) {
        self.sum += more.sum;
        self.games += more.games;
        self.given_up += more.given_up;
        self.lowest = self.lowest.into_iter().chain(more.lowest).reduce(f64::min);
    }
}
