//! Reading from the journals just as much of each game as schedules and standings need.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::path::PathBuf;

use bot_arbiter_games::Seat;
use bot_arbiter_protocol::BySeat;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::journal::JournalLine;
use crate::config::Key;
use crate::error::{Error, refuse};
use crate::game::reason;
use crate::record::versioned::FORMAT;
use crate::schedule::{GameResult, GameResults};

/// The fields of a record that make its `GameResult`. Reading only these is three times as quick.
#[derive(Deserialize)]
struct ResultFields<'a> {
    format: u32,
    id: &'a str,
    #[serde(borrow)]
    start: &'a RawValue,
    moves: &'a RawValue,
    seeds: Option<&'a RawValue>,
    scores: Option<BySeat<f64>>,
    winner: Option<String>,
    reason: String,
    #[serde(default)]
    faults: Vec<FaultSeat>,
}

#[derive(Deserialize)]
struct FaultSeat {
    seat: String,
}

impl GameResult {
    /// The id and the result of the record on `line`, if that is one of a known format.
    /// The order of the `seats` comes from the game, since not every tool keeps that of JSON's keys.
    pub(crate) fn of_line(line: &[u8], seats: [&str; 2]) -> Option<(Key, Self)> {
        let game: ResultFields<'_> = serde_json::from_slice(line).ok()?;
        let seat = |name: &str| Seat::named(name, seats);
        let mut moves_hash = DefaultHasher::new();
        (game.start.get(), game.moves.get(), game.seeds.map(RawValue::get)).hash(&mut moves_hash);
        let result = Self {
            winner: match &game.winner {
                Some(name) => Some(seat(name)?),
                None => None,
            },
            faulted: Seat::BOTH
                .map(|s| game.faults.iter().any(|fault| seat(&fault.seat) == Some(s))),
            double_forfeit: game.reason == reason::DOUBLE_FORFEIT,
            resigned: game.reason == reason::RESIGN,
            scores: game.scores.and_then(|all| Some([*all.get(seats[0])?, *all.get(seats[1])?])),
            moves_hash: moves_hash.finish(),
            ..Self::default()
        };
        Some((Key::parse(game.id).filter(|_| (1..=FORMAT).contains(&game.format))?, result))
    }
}

/// The result of every game in `journals`. Of a game that was played twice, the first line counts.
pub(super) fn read(journals: &[PathBuf], seats: [&str; 2]) -> Result<GameResults, Error> {
    let mut results = GameResults::default();
    for (journal, path) in (0..).zip(journals) {
        let unreadable = JournalLine::each(path, |line| {
            match GameResult::of_line(line.bytes, seats) {
                Some((id, result)) => {
                    results.insert(id, GameResult { journal, offset: line.offset, ..result });
                }
                None if line.unfinished => {}
                None => return ControlFlow::Break((line.number, line.record().err())),
            }
            ControlFlow::Continue(())
        })?;
        if let Some((number, why)) = unreadable {
            let why = why.unwrap_or_else(|| "its id or its winner is not valid".into());
            refuse!(
                "{}, line {number}: {why}\nDelete that line to have its game played again.",
                path.display()
            );
        }
    }
    Ok(results)
}
