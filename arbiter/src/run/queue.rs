//! Where the jobs of a run get their games, and leave their records.

use std::sync::Arc;

use bot_arbiter_games::Seat;
use serde_json::Value;

use crate::entrant::Entrant;
use crate::error::Error;
use crate::process::{Host, Log};
use crate::record::Record;
use crate::schedule::{GameResult, Place, ScheduleState, ScheduledGame, Tally};
use crate::standings::Lead;
use crate::statistics::Sample;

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
    /// In a match of two, how many pairs of games have given the first 0, ½, 1, 1½ and 2 points.
    pub pairs: Option<[u64; 5]>,
}

impl Progress {
    /// In a match of two, the first entrant's lead in those pairs.
    pub fn lead(&self) -> Option<Lead> {
        Lead::of(&Sample { pairs: self.pairs?, ..Sample::default() })
    }

    /// Counts a game between the entrants in these `seats`.
    pub(super) fn add_game(&mut self, seats: [usize; 2], result: GameResult) {
        self.games += 1;
        Seat::BOTH.into_iter().for_each(|seat| self.tallies[seats[seat]] += result.tally(seat));
    }

    pub(super) fn follow(&mut self, state: &ScheduleState) {
        let is_match = self.tallies.len() == 2 && state.tuner.is_none();
        self.llr = state.sprt.as_ref().map(|sprt| sprt.llr());
        self.pairs = state.series.first().filter(|_| is_match).map(|series| {
            if series.entrants[0] == 0 { series.sample } else { series.sample.reversed() }.pairs
        });
    }
}

/// A game that a job is to play.
pub(super) struct Assignment {
    pub(super) game: ScheduledGame,
    /// The entrant in each seat, and what becomes of its log.
    pub(super) entrants: [Arc<Entrant>; 2],
    pub(super) logs: [KeepLog; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeepLog {
    Always,
    AtFault,
    Never,
}

pub(super) trait Queue: Sync {
    /// The next game for a job that has just played the one at `last`. It waits until that is
    /// known, or the `host` is interrupted.
    fn next(&self, last: Option<Place>, host: &Host) -> Result<Option<Assignment>, Error>;

    /// Stores a game with its `logs`, and only then counts and reports it.
    fn store(
        &self,
        game: ScheduledGame,
        record: Record,
        logs: &[(&str, &Log)],
    ) -> Result<(), Error>;

    /// Notes an attempt at a game that the host spoilt.
    fn note_void(&self, entry: &Value);

    /// Hears that a game could not be played or stored. An error stops every job.
    fn recover(&self, _game: ScheduledGame, error: Error, _host: &Host) -> Result<(), Error> {
        Err(error)
    }

    /// Wakes the jobs that are waiting.
    fn wake(&self);
}
