//! Handing out the games that are still to be played, ahead of those that have been counted.

use std::collections::HashMap;

use super::series::Series;
use super::shard::Shard;
use super::state::ScheduleState;
use super::{GameResults, Place, ScheduledGame};

pub(crate) enum Next {
    Play(ScheduledGame),
    /// What comes next depends on games that are being played.
    Wait,
    Done,
}

pub(crate) struct Dispatch {
    /// The first game that has been neither handed out nor passed over.
    at: Place,
    shard: Option<Shard>,
    /// By index, the series that jobs are playing a game at a time, as far as they have been counted.
    open: HashMap<usize, Series>,
}

impl Dispatch {
    /// Begins at the first game that `state` has not counted.
    pub(crate) fn new(shard: Option<Shard>, state: &ScheduleState) -> Self {
        Self { at: state.at, shard, open: HashMap::new() }
    }

    /// The next game for a job that has just played the one at `last`. `state` must be up to date.
    ///
    /// An entrant's games go on being handed out until `state` has ejected it, since the fault
    /// may yet prove to be in a series that does not count.
    pub(crate) fn next(
        &mut self,
        last: Option<Place>,
        state: &ScheduleState,
        results: &GameResults,
    ) -> Next {
        let schedule = &state.schedule;
        // A series that can end early is played by one job, a game at a time.
        let whole_series = state.settings.series_can_end_early();
        let last = last.filter(|last| whole_series && !state.is_dropped(last.series));
        if let Some(scheduled) = last.and_then(|last| self.next_in(last.series, state, results)) {
            return Next::Play(scheduled);
        }
        while !state.stopped && self.at.series < schedule.pairings.len() {
            let place = self.at;
            if state.tuner.as_ref().is_some_and(|tuner| !tuner.is_ready_for(place.game / 2 + 1)) {
                return Next::Wait;
            }
            let is_foreign = self.shard.is_some_and(|shard| !shard.has(place.series));
            let ends_series = whole_series || is_foreign || place.game + 1 == schedule.games;
            self.at = if ends_series { place.next_series() } else { place.next_game() };
            let due = match whole_series {
                _ if is_foreign => None,
                true if state.is_dropped(place.series) => None,
                true => self.next_in(place.series, state, results),
                false => {
                    Some(schedule.game_at(place)).filter(|game| results.get(game.id).is_none())
                }
            };
            if let Some(scheduled) = due {
                return Next::Play(scheduled);
            }
        }
        if state.awaits_round() { Next::Wait } else { Next::Done }
    }

    /// The first game of a series that has not been played, unless it is over by then.
    fn next_in(
        &mut self,
        series: usize,
        state: &ScheduleState,
        results: &GameResults,
    ) -> Option<ScheduledGame> {
        let so_far = self.open.entry(series).or_insert_with(|| state.begin(series));
        while so_far.length == 0 || !so_far.is_over(so_far.length, &state.settings) {
            let scheduled = state.schedule.game_at(Place { series, game: so_far.length });
            let Some(result) = results.get(scheduled.id) else { return Some(scheduled) };
            so_far.add(Some(result));
        }
        self.open.remove(&series);
        None
    }
}
