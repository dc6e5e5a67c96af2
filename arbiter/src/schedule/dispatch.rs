//! Handing out the games that are still to be played, ahead of those that have been settled.

use super::results::Scores;
use super::series::Series;
use super::shard::Shard;
use super::state::Reckoning;
use super::{Fixture, Place};
use crate::config::{OnFault, Settings};

pub(crate) enum Next {
    Play(Fixture),
    /// What comes next depends on games that are being played.
    Wait,
    Done,
}

pub(crate) struct Dispatch {
    settings: Settings,
    /// The first game that has been neither handed out nor passed over.
    at: Place,
    shard: Option<Shard>,
}

impl Dispatch {
    pub(crate) fn new(settings: &Settings, shard: Option<Shard>) -> Self {
        Self { settings: settings.clone(), at: Place::default(), shard }
    }

    /// The next game for a job that has just played the one at `last`. `reckoning` is settled.
    ///
    /// An entrant's games go on being handed out until its ejection is settled, since the fault
    /// may yet prove to be in a series that does not count.
    pub(crate) fn next(
        &mut self,
        last: Option<Place>,
        reckoning: &Reckoning,
        scores: &Scores,
    ) -> Next {
        let schedule = &reckoning.schedule;
        // A series that can end early is played by one job, a game at a time.
        let whole_series = self.settings.best_of || self.settings.on_fault == OnFault::Eject;
        let last = last.filter(|last| whole_series && !reckoning.is_dropped(last.series));
        if let Some(fixture) = last.and_then(|last| self.next_in(last.series, reckoning, scores)) {
            return Next::Play(fixture);
        }
        while !reckoning.stopped && self.at.series < schedule.pairings.len() {
            let place = self.at;
            let is_foreign = self.shard.is_some_and(|shard| !shard.has(place.series));
            let ends_series = whole_series || is_foreign || place.game + 1 == schedule.games;
            self.at = if ends_series { place.next_series() } else { place.next_game() };
            let due = match whole_series {
                _ if is_foreign => None,
                true if reckoning.is_dropped(place.series) => None,
                true => self.next_in(place.series, reckoning, scores),
                false => {
                    Some(schedule.fixture(place)).filter(|game| !scores.contains_key(&game.id))
                }
            };
            if let Some(fixture) = due {
                return Next::Play(fixture);
            }
        }
        if reckoning.awaits_round() { Next::Wait } else { Next::Done }
    }

    /// The first game of a series that has not been played, unless it is over by then.
    fn next_in(&self, series: usize, reckoning: &Reckoning, scores: &Scores) -> Option<Fixture> {
        let (mut so_far, mut game) = (Series::default(), 0);
        while !so_far.is_over(game, &self.settings) {
            let fixture = reckoning.schedule.fixture(Place { series, game });
            let Some(&score) = scores.get(&fixture.id) else { return Some(fixture) };
            so_far.add(game, score);
            game += 1;
        }
        None
    }
}
