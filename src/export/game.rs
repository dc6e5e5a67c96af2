//! A recorded game as the formats need it: its moves, its time controls and its kind of ending.

use std::time::Duration;

use bot_arbiter_core::internal::{Ply, Viewer};
use bot_arbiter_core::{Error, FaultKind, Inert, Record, TimeControl, reason};
use bot_arbiter_games::Seat;
use serde_json::Value;

use crate::report::words::does_not_replay;

/// A record that has been played back, so its moves are known to be legal.
pub(super) struct ExportedGame<'a> {
    pub(super) record: &'a Record,
    pub(super) seats: [&'a str; 2],
    /// The start, as the rules write it.
    pub(super) start: Value,
    pub(super) controls: [TimeControl; 2],
    pub(super) plies: Vec<Ply>,
}

/// The kinds of ending that the formats tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EndingKind {
    ByTheRules,
    Resignation,
    /// By the move limit, or by the engines' scores.
    Adjudication,
    Timeout,
    OtherFault,
    DoubleForfeit,
}

impl<'a> ExportedGame<'a> {
    pub(super) fn new(record: &'a Record) -> Result<Self, Error> {
        let explain = |error| does_not_replay(record, &error);
        let mut playback = record.playback(&record.rules()).map_err(explain)?;
        let plies = playback.by_ref().collect::<Result<_, _>>().map_err(explain)?;
        let table = playback.table;
        let controls = Seat::BOTH.map(|seat| table.clock(seat).control());
        let start = table.view(Viewer::Spectator).start();
        Ok(Self { record, seats: record.seats(), start, controls, plies })
    }

    pub(super) fn player(&self, seat: Seat) -> &str {
        self.record.player(self.seats[seat])
    }

    /// The day on which the game ended, in UTC, as `2026-03-02`.
    pub(super) fn date(&self) -> Option<&str> {
        self.record.ended_at.as_ref()?.split_once('T').map(|(date, _)| date)
    }

    pub(super) fn winner(&self) -> Option<Seat> {
        self.record.outcome().winner
    }

    pub(super) fn ending(&self) -> EndingKind {
        match self.record.reason.as_str() {
            reason::RESIGN => EndingKind::Resignation,
            reason::MOVE_LIMIT | reason::ADJUDICATION => EndingKind::Adjudication,
            reason::DOUBLE_FORFEIT => EndingKind::DoubleForfeit,
            other if other == FaultKind::Timeout.reason() => EndingKind::Timeout,
            _ if self.record.faults.is_empty() => EndingKind::ByTheRules,
            _ => EndingKind::OtherFault,
        }
    }

    /// How the game ended, on one line with no control characters.
    pub(super) fn conclusion(&self) -> String {
        let Record { faults, reason, .. } = self.record;
        let headlines: Vec<String> =
            faults.iter().map(|fault| fault.headline(self.record.player(&fault.seat))).collect();
        let reason = reason.replace('_', " ");
        match self.winner() {
            _ if !headlines.is_empty() => headlines.join("; "),
            Some(seat) if self.ending() == EndingKind::Resignation => {
                format!("{} resigned", Inert(self.player(seat.other())))
            }
            Some(seat) => format!("{} won: {}", Inert(self.player(seat)), Inert(&reason)),
            None => format!("Drawn: {}", Inert(&reason)),
        }
    }
}

/// A time in seconds, to the microsecond and with no needless zeros.
pub(super) fn seconds(time: Duration) -> String {
    let text = format!("{}.{:06}", time.as_secs(), time.subsec_micros());
    text.trim_end_matches('0').trim_end_matches('.').into()
}
