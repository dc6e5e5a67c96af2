//! Playing a recorded game again, for what its record leaves out: who moved, and the clocks.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_core::{Error, Record, Table};
use bot_arbiter_games::{Rules, Seat, Status};

/// One move of a recorded game.
pub(crate) struct Ply {
    pub(crate) seat: Seat,
    /// The move, in canonical spelling.
    pub(crate) text: String,
    /// The cells that it touched.
    pub(crate) touches: Vec<String>,
    /// The time charged. A move of the opening has none.
    pub(crate) time: Option<Duration>,
    /// The mover's game clock afterwards, if it has one.
    pub(crate) left: Option<Duration>,
}

/// Yields a record's moves, playing each on its table. Turns need not alternate, so only the rules
/// can say whose each was. After an error there is nothing more to be had from it.
pub(crate) struct Retrace<'a> {
    record: &'a Record,
    table: Table,
}

impl<'a> Retrace<'a> {
    pub(crate) fn new(record: &'a Record, rules: &Arc<dyn Rules>) -> Result<Self, Error> {
        let table = record.table(rules, 0).map_err(|error| does_not_replay(record, &error))?;
        Ok(Self { record, table })
    }

    /// The game after the moves that have been yielded.
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    fn play(&mut self, index: usize, text: &str) -> Result<Ply, Error> {
        let Self { record, table } = self;
        let Status::ToMove(seat) = table.status() else {
            return Err(Error::User(format!("move {} comes after the end", index + 1)));
        };
        let touches = table.position().touches(text);
        let micros = record.times_us.get(index).copied().unwrap_or(0);
        let time = (index >= record.forced).then(|| Duration::from_micros(micros));
        let played = match time {
            Some(time) => table.play(text, time),
            None => table.force(text),
        };
        played.map_err(|e| Error::from(e).about(format!("move {} is illegal", index + 1)))?;
        let (text, left) = (table.moves()[index].clone(), table.clock(seat).remaining());
        Ok(Ply { seat, text, touches, time, left })
    }
}

impl Iterator for Retrace<'_> {
    type Item = Result<Ply, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let (record, index) = (self.record, self.table.moves().len());
        let text = record.moves.get(index)?;
        Some(self.play(index, text).map_err(|error| does_not_replay(record, &error)))
    }
}

fn does_not_replay(record: &Record, error: &Error) -> Error {
    Error::User(format!(
        "game {} does not replay: {error}\n`arbiter verify` lists what is wrong with a run.",
        record.number
    ))
}
