//! What a record and a saved game share: writing down the play on a table, and playing it again.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::{Options, Rules};
use bot_arbiter_protocol::BySeat;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::config::{TimeControl, micros};
use crate::error::{Error, refuse};

use crate::game::{Table, name_move};

/// A game's start and moves. Each field is as in a [`Record`](crate::Record), which needs them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scoresheet {
    pub(crate) game: String,
    #[serde(default)]
    pub(crate) options: Options,
    pub(crate) start: Value,
    #[serde(default)]
    pub(crate) players: BySeat<String>,
    pub(crate) moves: Vec<String>,
    #[serde(default)]
    pub(crate) forced: usize,
    #[serde(default)]
    pub(crate) times_us: Vec<u64>,
}

impl Scoresheet {
    pub(crate) fn of(table: &Table, names: [&str; 2]) -> Self {
        Self {
            game: table.rules().name().into(),
            options: table.options().clone(),
            start: table.start().clone(),
            players: table.by_seat(|seat| names[seat].into()),
            moves: table.moves().to_vec(),
            forced: table.forced(),
            times_us: table.times().iter().copied().map(micros).collect(),
        }
    }
}

/// A table at a stored `start`.
pub(crate) fn table_at(
    rules: &Arc<dyn Rules>,
    options: &Options,
    start: &Value,
    time: [TimeControl; 2],
) -> Result<Table, Error> {
    let start = rules.load(options, start).map_err(|error| Error::from(error).about("start"))?;
    Ok(Table::new(Arc::clone(rules), start, time))
}

/// Plays the stored move `text`, which took `time` unless it is one of the first `forced`.
pub(crate) fn play_stored(
    table: &mut Table,
    text: &str,
    forced: usize,
    time: Duration,
) -> Result<(), Error> {
    let ply = table.moves().len();
    let played = if ply < forced { table.force(text) } else { table.play(text, time) };
    played.map_err(|error| Error::of_move(name_move(ply, text), error))
}

/// Refuses numbers of moves, of forced moves and of times that do not belong together.
pub(crate) fn check_counts(moves: usize, forced: usize, times: usize) -> Result<(), Error> {
    if forced > moves {
        refuse!("{forced} moves are said to be forced, of {moves}");
    } else if times != moves {
        refuse!("it has {moves} moves, but {times} times");
    }
    Ok(())
}
