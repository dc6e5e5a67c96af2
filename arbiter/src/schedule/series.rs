//! The results between two entrants.

use bot_arbiter_games::Seat;

use super::goals::GoalGames;
use super::results::{GameResult, Tally};
use super::scores::Scores;
use crate::config::{Format, OnFault, Settings};
use crate::statistics::Sample;

#[derive(Clone, Debug, Default)]
pub(crate) struct Series {
    /// The series' index in the schedule.
    pub(crate) index: usize,
    pub(crate) entrants: [usize; 2],
    /// The results of each entrant, in each seat.
    pub(crate) by_seat: [[Tally; 2]; 2],
    /// The games that each entrant won through the other's fault.
    pub(crate) wins_by_fault: [u64; 2],
    /// Each entrant's scores, in a game that has them.
    pub(crate) scores: [Scores; 2],
    /// The rated games, from the first entrant's side.
    pub(crate) sample: Sample,
    /// How many of its pairs went move for move like an earlier one.
    pub(crate) repeats: u64,
    /// How many of its games the count has passed, whether or not they had been played.
    pub(crate) length: u64,
    /// Its games as marks count them, if a goal rests on it.
    pub(crate) goal_games: Option<Box<GoalGames>>,
}

impl Series {
    /// Counts the game with this index in the series.
    pub(super) fn add(&mut self, game: u64, result: GameResult) {
        for side in 0..2 {
            let seat = Seat::BOTH[(side + game as usize) % 2];
            self.by_seat[side][seat] += result.tally(seat);
            self.scores[side] += Scores::of(result, seat);
            self.wins_by_fault[side] +=
                u64::from(result.winner == Some(seat) && result.faulted[seat.other()]);
        }
        self.goal_games.iter_mut().for_each(|games| games.add(game, result));
    }

    /// The results of the first entrant, or of the second.
    pub(crate) fn tally(&self, side: usize) -> Tally {
        let [mut tally, more] = self.by_seat[side];
        tally += more;
        tally
    }

    /// Whether one of `entrants` plays in it.
    pub(crate) fn has_any(&self, entrants: &[usize]) -> bool {
        self.entrants.iter().any(|entrant| entrants.contains(entrant))
    }

    pub(crate) fn lacks_games(&self) -> bool {
        self.length > self.tally(0).games()
    }

    /// Whether the series is over after `played` games.
    pub(super) fn is_over(&self, played: u64, settings: &Settings) -> bool {
        let [a, b] = [0, 1].map(|side| self.tally(side));
        let to_play = settings.games.saturating_sub(self.tally(0).games());
        if settings.format == Format::Knockout && played >= settings.games && a.games() == played {
            // A tie is broken by whole pairs, so that neither side gains by its seat.
            let is_even = played == settings.games || played.is_multiple_of(2);
            return is_even && a.points != b.points || played >= settings.longest_series();
        }
        let is_long_enough = match &self.goal_games {
            // A series with a gap must not stop where it would not without one.
            Some(games) if settings.grading.varies_length() && a.games() == played => {
                played >= settings.longest_series() || games.suffice(played, settings)
            }
            _ => played >= settings.games.min(settings.longest_series()),
        };
        is_long_enough
            || settings.best_of && a.half_points().abs_diff(b.half_points()) > 2 * to_play
            || settings.on_fault == OnFault::Eject && a.faults + b.faults > 0
    }
}
