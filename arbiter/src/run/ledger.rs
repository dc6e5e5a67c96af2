//! What the jobs of a run share under one lock: the games to hand out, and the results so far.

use crate::error::Error;
use crate::folder::Writer;
use crate::process::Log;
use crate::record::Record;
use crate::schedule::Fixture;
use crate::standings::{Score, Standings};

/// Hears of each game once it is in the journal, with the standings that include it. An error
/// stops the run.
pub type OnScored<'a> = dyn FnMut(&Record, &Standings) -> Result<(), Error> + Send + 'a;

pub(super) struct Ledger<'a> {
    pub(super) missing: Box<dyn Iterator<Item = Fixture> + Send + 'a>,
    pub(super) writer: &'a mut Writer,
    pub(super) standings: &'a mut Standings,
    pub(super) on_scored: &'a mut OnScored<'a>,
    /// What stopped the run first.
    pub(super) failure: Option<Error>,
}

impl Ledger<'_> {
    /// The journal comes first: a game counts, and is reported, only once it is stored.
    pub(super) fn score(
        &mut self,
        fixture: Fixture,
        mut record: Record,
        logs: &[(&str, &Log)],
    ) -> Result<(), Error> {
        self.writer.append(&mut record, logs)?;
        let score = Score::of(&record, self.standings.seats());
        self.standings.add(fixture.seats, score);
        (self.on_scored)(&record, self.standings)
    }
}
