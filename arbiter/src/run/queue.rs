//! Where the jobs of a run get their games, and leave their records.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use crate::entrant::Entrant;
use crate::error::Error;
use crate::process::{Host, Log};
use crate::record::Record;
use crate::schedule::{Place, ScheduledGame, Tally};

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

/// Takes a lock, even if a thread panicked while it held it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
