//! A game that is put away to be played on: a record that need not have a result yet.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::{Outcome, Rules, Seat, Status};
use bot_arbiter_protocol::BySeat;
use serde::{Deserialize, Serialize};

use super::scoresheet::{Scoresheet, check_counts, play_stored, table_at};
use super::versioned::{self, FORMAT};
use crate::config::{DEFAULT_MOVE_LIMIT, LONGEST, TimeControl, micros, show_duration};
use crate::error::{Error, refuse};
use crate::game::{Fault, Points, Table, name_move, reason};
use crate::text::excerpt;

/// A saved game. Its fields are those of a [`Record`](crate::Record), so a line of a journal is one.
/// It names its players, and says nothing of how to run them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    format: u32,
    #[serde(flatten)]
    sheet: Scoresheet,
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
            sheet: Scoresheet::of(table, names),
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
            format!(
                "this is not a saved game ({}). Give a file that `arbiter play` saved, or one \
                 line of a run's games.jsonl.",
                excerpt(cause.to_string(), 200)
            )
        };
        versioned::parse(text.as_bytes(), refusal).map_err(Error::User)
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.sheet.game
    }

    /// The name of whoever had the seat called `seat`.
    pub fn player(&self, seat: &str) -> Option<&str> {
        self.sheet.players.get(seat).map(String::as_str)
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
        let Scoresheet { options, start, moves, forced, times_us, .. } = &self.sheet;
        let mut table = table_at(rules, options, start, time)?
            .with_move_limit(self.move_limit.unwrap_or(DEFAULT_MOVE_LIMIT));
        for (ply, text) in moves.iter().enumerate() {
            let this = name_move(ply, text);
            let clock = match table.status() {
                Status::ToMove(seat) => table.clock(seat),
                Status::Over(end) => refuse!("{this} comes after the game ended by {}", end.reason),
            };
            let time = Duration::from_micros(times_us.get(ply).copied().unwrap_or(0));
            if let Some(left) = clock.remaining()
                && time > left.saturating_add(clock.control().margin)
            {
                let [time, left] = [time, left].map(show_duration);
                refuse!("{this} took {time}, with {left} on the clock");
            }
            play_stored(&mut table, text, *forced, time)?;
        }
        Ok(table)
    }

    fn check_shape(&self, seats: [&str; 2]) -> Result<(), Error> {
        let Scoresheet { players, moves, forced, times_us, .. } = &self.sheet;
        // A game that somebody typed may have no times at all.
        let times = if times_us.is_empty() { moves.len() } else { times_us.len() };
        check_counts(moves.len(), *forced, times)?;
        let faulted = self.faults.iter().map(|fault| fault.seat.as_str());
        let mut named = players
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
        let spent = times_us.iter().copied().map(Duration::from_micros);
        if limits.chain(spent).chain([self.thinking()]).any(|time| time > LONGEST) {
            refuse!("one of its times is too long: the most is 365 days");
        }
        Ok(())
    }

    /// Its result, if it has one. `table` holds its moves, and must allow that result.
    pub fn outcome(&self, table: &Table) -> Result<Option<Outcome>, Error> {
        let seat = |name: &str| Seat::named(name, table.rules().seats());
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
