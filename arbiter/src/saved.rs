//! A game that is put away to be played on: a record that need not have a result yet.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::{Options, Outcome, Rules, Seat, Status};
use bot_arbiter_protocol::BySeat;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::clock::TimeControl;
use crate::duration::{LONGEST, micros, show_duration};
use crate::error::{Error, refuse};
use crate::fault::Fault;
use crate::inert::excerpt;
use crate::points::Points;
use crate::reason;
use crate::record::FORMAT;
use crate::table::{DEFAULT_MOVE_LIMIT, Table};

/// A saved game. Its fields are those of a [`Record`](crate::Record), so a line of a journal is one.
/// It names its players, and says nothing of how to run them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    format: u32,
    game: String,
    #[serde(default)]
    options: Options,
    start: Value,
    #[serde(default)]
    players: BySeat<String>,
    moves: Vec<String>,
    #[serde(default)]
    forced: usize,
    #[serde(default)]
    times_us: Vec<u64>,
    /// The time already spent on the next move.
    #[serde(default)]
    thinking_us: u64,
    #[serde(default)]
    move_limit: Option<u32>,
    #[serde(default)]
    engines: BySeat<Terms>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    winner: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "BySeat::is_empty")]
    points: BySeat<Points>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Terms {
    #[serde(default)]
    limits: TimeControl,
}

impl SavedGame {
    /// The game on `table`, in which `thinking` has been spent on the next move.
    pub fn new(table: &Table, names: [&str; 2], thinking: Duration) -> Self {
        Self {
            format: FORMAT,
            game: table.rules().name().into(),
            options: table.options().clone(),
            start: table.start().clone(),
            players: table.by_seat(|seat| names[seat].into()),
            moves: table.moves().to_vec(),
            forced: table.forced(),
            times_us: table.times().iter().copied().map(micros).collect(),
            thinking_us: micros(thinking),
            move_limit: Some(table.move_limit()),
            engines: table.by_seat(|seat| Terms { limits: table.clock(seat).control() }),
            winner: None,
            reason: None,
            points: BySeat::default(),
            faults: Vec::new(),
        }
    }

    /// The same game, with the result that it had on `table`.
    #[must_use]
    pub fn ended(self, table: &Table, outcome: &Outcome, faults: &[Fault]) -> Self {
        Self {
            winner: outcome.winner.map(|seat| table.seat_name(seat).into()),
            reason: Some(outcome.reason.to_string()),
            points: table.by_seat(|seat| Points::earned(outcome, seat)),
            faults: faults.to_vec(),
            ..self
        }
    }

    /// Reads a file's text. Only [`table`](Self::table) says whether its moves can be played.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let refusal = |cause: serde_json::Error| {
            Error::User(format!(
                "this is not a saved game ({}). Give a file that `arbiter play` saved, or one \
                 line of a run's games.jsonl.",
                excerpt(cause.to_string(), 200)
            ))
        };
        let text = text.trim_start_matches('\u{feff}');
        let whole: Value = serde_json::from_str(text).map_err(refusal)?;
        if let Some(format) = whole["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            refuse!(
                "it has format {format}, and this version reads up to {FORMAT}. Update arbiter."
            );
        }
        serde_json::from_str(text).map_err(refusal)
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The name of whoever had the seat called `seat`.
    pub fn player(&self, seat: &str) -> Option<&str> {
        self.players.get(seat).map(String::as_str)
    }

    /// The time that the seat called `seat` was given.
    pub fn time(&self, seat: &str) -> TimeControl {
        self.engines.get(seat).map(|terms| terms.limits).unwrap_or_default()
    }

    /// The time already spent on the next move.
    pub fn thinking(&self) -> Duration {
        Duration::from_micros(self.thinking_us)
    }

    /// Who forfeited, and how.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Plays its moves under `time`, or says which is wrong. Limits on single moves are not
    /// checked, since a seat may have changed hands.
    pub fn table(&self, rules: &Arc<dyn Rules>, time: [TimeControl; 2]) -> Result<Table, Error> {
        self.check_shape(rules.seats())?;
        let start =
            rules.load(&self.options, &self.start).map_err(|e| Error::from(e).about("start"))?;
        let mut table = Table::new(Arc::clone(rules), start, time)
            .with_move_limit(self.move_limit.unwrap_or(DEFAULT_MOVE_LIMIT));
        for (ply, text) in self.moves.iter().enumerate() {
            let this = format!("move {} ({})", ply + 1, excerpt(text, 40));
            let clock = match table.status() {
                Status::ToMove(seat) => table.clock(seat),
                Status::Over(end) => refuse!("{this} comes after the game ended by {}", end.reason),
            };
            let time = Duration::from_micros(self.times_us.get(ply).copied().unwrap_or(0));
            if let Some(left) = clock.remaining()
                && time > left.saturating_add(clock.control().margin)
            {
                let [time, left] = [time, left].map(show_duration);
                refuse!("{this} took {time}, with {left} on the clock");
            }
            let played = if ply < self.forced { table.force(text) } else { table.play(text, time) };
            played.map_err(|error| Error::of_move(&this, error))?;
        }
        Ok(table)
    }

    fn check_shape(&self, seats: [&str; 2]) -> Result<(), Error> {
        let (moves, times) = (self.moves.len(), self.times_us.len());
        if times != 0 && times != moves {
            refuse!("it has {moves} moves, but {times} times");
        }
        if self.forced > moves {
            refuse!("{} moves are said to be forced, of {moves}", self.forced);
        }
        let faulted = self.faults.iter().map(|fault| fault.seat.as_str());
        let mut named = self
            .players
            .seats()
            .chain(self.engines.seats())
            .chain(self.winner.as_deref())
            .chain(faulted);
        if let Some(seat) = named.find(|seat| !seats.contains(seat)) {
            let ([first, second], seat) = (seats, excerpt(seat, 40));
            refuse!("there is no seat {seat:?}: the seats are {first} and {second}");
        }
        let limits = seats.map(|seat| self.time(seat)).into_iter();
        let limits =
            limits.flat_map(|time| [time.clock.unwrap_or_default(), time.increment, time.margin]);
        let spent = self.times_us.iter().copied().map(Duration::from_micros);
        if limits.chain(spent).chain([self.thinking()]).any(|time| time > LONGEST) {
            refuse!("one of its times is too long: the most is 365 days");
        }
        Ok(())
    }

    /// Its result, if it has one. `table` holds its moves, and must allow that result.
    pub fn outcome(&self, table: &Table) -> Result<Option<Outcome>, Error> {
        let seat = |name: &str| Seat::BOTH.into_iter().find(|&seat| table.seat_name(seat) == name);
        let winner = self.winner.as_deref().and_then(seat);
        let possible = match (table.status(), &self.faults[..]) {
            (Status::Over(outcome), []) => Some(outcome),
            (Status::ToMove(_), []) => winner.map(|seat| Outcome::win(seat, reason::RESIGN)),
            (Status::ToMove(_), [fault]) if fault.ply.is_none_or(|ply| ply == table.ply()) => {
                seat(&fault.seat).map(|seat| Outcome::win(seat.other(), fault.reason.reason()))
            }
            (Status::ToMove(_), [_, _]) => Some(Outcome::draw(reason::DOUBLE_FORFEIT)),
            _ => None,
        };
        match (&self.reason, possible) {
            (None, possible) if self.winner.is_none() && self.faults.is_empty() => Ok(possible),
            (None, _) => refuse!("it has a winner or a fault, but no reason"),
            (Some(reason), Some(outcome))
                if outcome.reason == *reason && outcome.winner == winner =>
            {
                Ok(Some(outcome))
            }
            (Some(reason), _) => refuse!(
                "it says that {} won by {}, which is not so after move {}",
                self.winner.as_deref().unwrap_or("nobody"),
                excerpt(reason, 40),
                table.ply()
            ),
        }
    }
}
