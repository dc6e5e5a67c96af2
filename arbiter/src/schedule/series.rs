//! The results between two entrants.

use std::ops::Deref;
use std::sync::Arc;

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
    /// Finished series share equal counts. A large round robin has only a few dozen different ones.
    pub(crate) counts: Arc<Counts>,
    /// Each entrant's scores, in a game that has them.
    pub(super) scores: Option<Box<[Scores; 2]>>,
}

/// What the games of a series add up to, whoever played them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Counts {
    /// The results of each entrant, in each seat.
    pub(crate) by_seat: [[Tally; 2]; 2],
    /// The games that each entrant won through the other's fault.
    pub(crate) wins_by_fault: [u64; 2],
    /// The games that each entrant forfeited or resigned.
    pub(crate) given_up: [u64; 2],
    /// The rated games, from the first entrant's side.
    pub(crate) sample: Sample,
    /// How many of its pairs went move for move like an earlier one.
    pub(crate) repeats: u64,
    /// How many of its games the count has passed, whether or not they had been played.
    pub(crate) length: u64,
    /// Its games as marks count them, if a goal rests on it.
    pub(crate) goal_games: Option<Box<GoalGames>>,
}

impl Deref for Series {
    type Target = Counts;

    fn deref(&self) -> &Counts {
        &self.counts
    }
}

impl Series {
    /// Counts the next game, or passes over it if it has no result.
    pub(super) fn add(&mut self, result: Option<GameResult>) {
        let counts = Arc::make_mut(&mut self.counts);
        let game = counts.length;
        counts.length += 1;
        let Some(result) = result else { return };
        for side in 0..2 {
            let seat = Seat::BOTH[(side + game as usize) % 2];
            counts.by_seat[side][seat] += result.tally(seat);
            counts.wins_by_fault[side] +=
                u64::from(result.winner == Some(seat) && result.faulted[seat.other()]);
            counts.given_up[side] += u64::from(result.was_given_up_by(seat));
            if result.scores.is_some() {
                self.scores.get_or_insert_default()[side] += Scores::of(result, seat);
            }
        }
        counts.goal_games.iter_mut().for_each(|games| games.add(game, result));
    }

    /// The scores of the first entrant, or of the second.
    pub(crate) fn scores(&self, side: usize) -> Scores {
        let played = self.scores.as_ref().map_or_else(Scores::default, |scores| scores[side]);
        played.with_given_up(self.given_up[side])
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
