//! Playing stored moves again, for records and saved games alike.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::{Options, Rules, Seat, Status};
use serde_json::Value;

use crate::config::TimeControl;
use crate::error::{Error, refuse};
use crate::game::{Clock, SearchInfo, Table, Viewer, name_move};

/// One stored move, with what only playing it can tell: who made it, and the clock.
pub struct Ply {
    /// The seat that made it.
    pub seat: Seat,
    /// The move, in canonical spelling.
    pub text: String,
    /// The time charged. A move of the opening has none.
    pub time: Option<Duration>,
    /// The mover's clock before the move.
    pub(super) clock: Clock,
    /// The mover's game clock after the move, if it has one.
    pub left: Option<Duration>,
}

/// Plays stored moves on a table, and yields each. An error ends the iteration.
pub struct Playback<'a> {
    /// The game after the moves that have been yielded.
    pub table: Table,
    pub(super) moves: &'a [String],
    pub(super) times_us: &'a [u64],
    pub(super) info: &'a [SearchInfo],
    pub(super) forced: usize,
}

impl Playback<'_> {
    /// This playback, on a table that keeps the cells that each move touches.
    #[must_use]
    pub fn with_touches(self) -> Self {
        Self { table: self.table.with_touches(), ..self }
    }

    /// Plays on until the table has `plies` moves, or there are no more.
    pub(crate) fn play_to(&mut self, plies: usize) -> Result<(), Error> {
        let count = plies.saturating_sub(self.table.moves().len());
        self.take(count).try_for_each(|ply| ply.map(drop))
    }

    fn play(&mut self, index: usize, text: &str) -> Result<Ply, Error> {
        let (table, name) = (&mut self.table, || name_move(index, text));
        let seat = match table.status() {
            Status::ToMove(seat) => seat,
            Status::Over(end) => refuse!("{} comes after the game ended by {}", name(), end.reason),
        };
        let micros = self.times_us.get(index).copied().unwrap_or(0);
        let time = (index >= self.forced).then(|| Duration::from_micros(micros));
        let clock = *table.clock(seat);
        let played = match time {
            Some(time) => {
                table.play_searched(text, time, self.info.get(index).cloned().unwrap_or_default())
            }
            None => table.force(text),
        };
        played.map_err(|error| Error::of_move(name(), error))?;
        let text = table.view(Viewer::Spectator).moves()[index].clone();
        Ok(Ply { seat, text, time, clock, left: table.clock(seat).remaining() })
    }
}

impl Iterator for Playback<'_> {
    type Item = Result<Ply, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.table.moves().len();
        Some(self.play(index, self.moves.get(index)?).inspect_err(|_| self.moves = &[]))
    }
}

pub(super) fn table_at(
    rules: &Arc<dyn Rules>,
    options: &Options,
    start: &Value,
    time: [TimeControl; 2],
) -> Result<Table, Error> {
    let start = rules.load(options, start).map_err(|error| Error::from(error).about("start"))?;
    Ok(Table::new(Arc::clone(rules), start, time))
}

/// Refuses numbers of moves, of forced moves and of times that do not belong together.
pub(super) fn check_counts(moves: usize, forced: usize, times: usize) -> Result<(), Error> {
    if forced > moves {
        refuse!("{forced} moves are said to be forced, of {moves}");
    } else if times != moves {
        refuse!("it has {moves} moves, but {times} times");
    }
    Ok(())
}
