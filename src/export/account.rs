//! A recorded game, replayed for what its record leaves out: who moved, and what the clocks showed.

use std::time::Duration;

use bot_arbiter_core::{Error, FaultKind, Inert, Record, TimeControl, reason};
use bot_arbiter_games::{Seat, Status};
use serde_json::Value;

/// A game whose moves are known to be legal.
pub(super) struct Account<'a> {
    pub(super) record: &'a Record,
    pub(super) seats: [&'a str; 2],
    /// The start, as the rules write it.
    pub(super) start: Value,
    pub(super) controls: [TimeControl; 2],
    pub(super) plies: Vec<Ply>,
}

pub(super) struct Ply {
    pub(super) seat: Seat,
    /// The move, in canonical spelling.
    pub(super) text: String,
    /// The time charged. A move of the opening has none.
    pub(super) time: Option<Duration>,
    /// The mover's game clock afterwards, if it has one.
    pub(super) left: Option<Duration>,
}

/// The kinds of ending that the formats tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    ByTheRules,
    Resignation,
    MoveLimit,
    Timeout,
    OtherFault,
    DoubleForfeit,
}

impl<'a> Account<'a> {
    pub(super) fn new(record: &'a Record) -> Result<Self, Error> {
        let rules = &record.rules();
        let mut table = record.table(rules, 0)?;
        let mut plies = Vec::with_capacity(record.moves.len());
        for (index, text) in record.moves.iter().enumerate() {
            let Status::ToMove(seat) = table.status() else {
                return Err(Error::User(format!("move {} comes after the end", index + 1)));
            };
            let micros = record.times_us.get(index).copied().unwrap_or(0);
            let time = (index >= record.forced).then(|| Duration::from_micros(micros));
            let played = match time {
                Some(time) => table.play(text, time),
                None => table.force(text),
            };
            played.map_err(|e| Error::from(e).about(format!("move {} is illegal", index + 1)))?;
            let text = table.moves()[index].clone();
            plies.push(Ply { seat, text, time, left: table.clock(seat).remaining() });
        }
        let controls = Seat::BOTH.map(|seat| table.clock(seat).control());
        Ok(Self { record, seats: record.seats(), start: table.start().clone(), controls, plies })
    }

    pub(super) fn player(&self, seat: Seat) -> &str {
        self.record.player(self.seats[seat])
    }

    pub(super) fn winner(&self) -> Option<Seat> {
        let winner = self.record.winner.as_deref()?;
        Seat::BOTH.into_iter().find(|&seat| self.seats[seat] == winner)
    }

    pub(super) fn ending(&self) -> Ending {
        match self.record.reason.as_str() {
            reason::RESIGN => Ending::Resignation,
            reason::MOVE_LIMIT => Ending::MoveLimit,
            reason::DOUBLE_FORFEIT => Ending::DoubleForfeit,
            other if other == FaultKind::Timeout.reason() => Ending::Timeout,
            _ if self.record.faults.is_empty() => Ending::ByTheRules,
            _ => Ending::OtherFault,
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
            Some(seat) if self.ending() == Ending::Resignation => {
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
