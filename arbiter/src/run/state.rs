//! What the jobs of a run share under one lock: the games to hand out, and the results so far.

use bot_arbiter_games::Seat;

use super::crowding::Crowding;
use crate::error::Error;
use crate::process::Log;
use crate::record::{Record, Writer};
use crate::schedule::{Dispatch, GameResults, ScheduleState, ScheduledGame, Tally};

/// Hears of each game once it is in the journal. An error stops the run.
pub type OnScored<'a> = dyn FnMut(&Record, &Progress) -> Result<(), Error> + Send + 'a;

/// How far a run has got.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The games that have been played, by this invocation or an earlier one.
    pub games: u64,
    /// Each entrant's results in them, in the order of entry.
    pub tallies: Vec<Tally>,
    /// The sequential test's log-likelihood ratio, if there is one.
    pub llr: Option<f64>,
}

pub(super) struct RunState<'a> {
    pub(super) writer: &'a mut Writer,
    pub(super) results: &'a mut GameResults,
    pub(super) schedule_state: ScheduleState,
    pub(super) dispatch: Dispatch,
    pub(super) progress: Progress,
    pub(super) crowding: Crowding,
    pub(super) on_scored: &'a mut OnScored<'a>,
    /// What stopped the run first.
    pub(super) failure: Option<Error>,
}

impl RunState<'_> {
    /// Stores a game, and only then counts and reports it.
    pub(super) fn store(
        &mut self,
        scheduled: ScheduledGame,
        mut record: Record,
        logs: &[(&str, &Log)],
    ) -> Result<(), Error> {
        let result = self.writer.append(&mut record, logs)?;
        self.results.insert(scheduled.id, result);
        self.schedule_state.advance(self.results);
        self.progress.games += 1;
        for seat in Seat::BOTH {
            self.progress.tallies[scheduled.seats[seat]] += result.tally(seat);
        }
        self.progress.llr = self.schedule_state.sprt.as_ref().map(|sprt| sprt.llr());
        (self.on_scored)(&record, &self.progress)
    }
}
