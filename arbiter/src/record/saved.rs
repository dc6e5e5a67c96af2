//! A game that is saved to be continued: a record that need not have a result yet.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::{Options, Outcome, Rules, Seat, Status};
use bot_arbiter_protocol::BySeat;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::playback::{Playback, Ply, check_counts, table_at};
use super::result::StoredResult;
use super::versioned::{self, FORMAT};
use crate::config::{DEFAULT_MOVE_LIMIT, MAX_DURATION, TimeControl, micros, show_duration};
use crate::error::{Error, refuse};
use crate::game::{Fault, Points, Table, Viewer, name_move};
use crate::text::excerpt;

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
    /// In a game of chance, the seed of each move so far. The rest of its luck is drawn anew.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seeds: Vec<u64>,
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
    /// The unfinished game on `table`, between players with these `names`.
    pub fn new(table: &Table, names: [&str; 2]) -> Self {
        let view = table.view(Viewer::Spectator);
        Self {
            format: FORMAT,
            game: table.rules().name().into(),
            options: table.options().clone(),
            start: view.start(),
            players: table.by_seat(|seat| names[seat].into()),
            moves: view.moves().to_vec(),
            forced: table.forced(),
            times_us: table.times().iter().copied().map(micros).collect(),
            seeds: table.seeds().to_vec(),
            thinking_us: 0,
            move_limit: Some(table.move_limit()),
            engines: table.by_seat(|seat| Terms { limits: table.clock(seat).control() }),
            winner: None,
            reason: None,
            points: BySeat::default(),
            faults: Vec::new(),
        }
    }

    /// This game as it stood after its first `plies` moves.
    #[must_use]
    pub fn truncated(mut self, plies: usize) -> Self {
        self.moves.truncate(plies);
        self.times_us.truncate(plies);
        self.seeds.truncate(plies);
        Self { forced: self.forced.min(plies), ..self }
    }

    /// This game, with `thinking` already spent on the next move.
    #[must_use]
    pub fn with_thinking(self, thinking: Duration) -> Self {
        Self { thinking_us: micros(thinking), ..self }
    }

    /// This game with a result. `seats` are the names of its seats.
    #[must_use]
    pub fn ended(self, seats: [&str; 2], outcome: &Outcome, faults: &[Fault]) -> Self {
        Self {
            winner: outcome.winner.map(|seat| seats[seat].into()),
            reason: Some(outcome.reason.to_string()),
            points: Seat::BOTH
                .map(|seat| (seats[seat].into(), Points::earned(outcome, seat)))
                .into(),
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

    /// Whether it says how it ended.
    pub fn has_result(&self) -> bool {
        self.reason.is_some()
    }

    /// How many of the first moves were an opening's.
    pub fn forced(&self) -> usize {
        self.forced
    }

    /// Who forfeited, and how.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Plays its moves under `time`, or says which is wrong. `visit` is shown the table at the start
    /// and after each move. Limits on single moves are not checked, since a seat may have changed hands.
    pub fn table(
        &self,
        rules: &Arc<dyn Rules>,
        time: [TimeControl; 2],
        mut visit: impl FnMut(&Table),
    ) -> Result<Table, Error> {
        self.check_shape(rules.seats())?;
        let Self { options, start, moves, times_us, .. } = self;
        let move_limit = self.move_limit.unwrap_or(DEFAULT_MOVE_LIMIT);
        let table = table_at(rules, options, start, time)?
            .with_move_limit(move_limit)
            .with_touches()
            .with_seeds(&self.seeds[..self.seeds.len().min(moves.len())]);
        let mut playback = Playback { table, moves, times_us, info: &[], forced: self.forced };
        visit(&playback.table);
        while let Some(Ply { text, time, clock, .. }) = playback.next().transpose()? {
            if let Some((time, left)) = time.zip(clock.remaining())
                && time > left.saturating_add(clock.control().margin)
            {
                let [time, left] = [time, left].map(show_duration);
                let this = name_move(playback.table.moves().len() - 1, &text);
                refuse!("{this} took {time}, with {left} on the clock");
            }
            visit(&playback.table);
        }
        Ok(playback.table)
    }

    fn check_shape(&self, seats: [&str; 2]) -> Result<(), Error> {
        let Self { players, moves, forced, times_us, .. } = self;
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
        if limits.chain(spent).chain([self.thinking()]).any(|time| time > MAX_DURATION) {
            refuse!("one of its times is too long: the most is 365 days");
        }
        Ok(())
    }

    /// The game's result, if it has one. `table` holds its moves, and must allow that result.
    pub fn outcome(&self, table: &Table) -> Result<Option<Outcome>, Error> {
        let (winner, faults) = (self.winner.as_deref(), &self.faults[..]);
        match (&self.reason, table.status()) {
            (Some(reason), _) => {
                StoredResult { winner, reason, faults, is_interactive: true }.check(table).map(Some)
            }
            (None, _) if winner.is_some() || !faults.is_empty() => {
                refuse!("it has a winner or a fault, but no reason")
            }
            (None, Status::Over(outcome)) => Ok(Some(outcome)),
            (None, Status::ToMove(_)) => Ok(None),
        }
    }
}
