//! Checking a stored result against the moves and the faults that are stored with it.

use bot_arbiter_games::{Outcome, Seat, Status};

use crate::error::{Error, refuse};
use crate::game::{Fault, Table, reason};
use crate::text::excerpt;

/// How a record or a saved game says that its game ended.
pub(super) struct StoredResult<'a> {
    pub(super) winner: Option<&'a str>,
    pub(super) reason: &'a str,
    pub(super) faults: &'a [Fault],
    /// Whether it was played in the browser. There a person may resign out of turn or agree to
    /// a draw, and engines start again whenever the game is loaded.
    pub(super) is_interactive: bool,
}

impl StoredResult<'_> {
    /// The outcome, if the game on `table` can have ended so.
    pub(super) fn check(&self, table: &Table) -> Result<Outcome, Error> {
        let outcome = self.possible(table)?;
        let winner = outcome.winner.map(|seat| table.seat_name(seat));
        if self.winner != winner || self.reason != outcome.reason {
            refuse!(
                "the winner is recorded as {} by {}, but should be {} by {}",
                excerpt(self.winner.unwrap_or("nobody"), 40),
                excerpt(self.reason, 40),
                winner.unwrap_or("nobody"),
                outcome.reason
            );
        }
        Ok(outcome)
    }

    /// The one outcome that the moves and the faults allow.
    fn possible(&self, table: &Table) -> Result<Outcome, Error> {
        let mover = match table.status() {
            Status::Over(outcome) if self.faults.is_empty() => return Ok(outcome),
            Status::Over(outcome) => refuse!("it has a fault, but ended by {}", outcome.reason),
            Status::ToMove(seat) => seat,
        };
        let seat = |name: &str| Seat::named(name, table.rules().seats());
        let may_start = self.is_interactive || table.moves().len() == table.forced();
        let at_start =
            |fault: &Fault| seat(&fault.seat).filter(|_| fault.ply.is_none() && may_start);
        let at_once = |fault: &Fault| {
            seat(&fault.seat).filter(|_| table.awaits_both() && fault.ply == Some(table.ply()))
        };
        match self.faults {
            [] if self.reason == reason::RESIGN => {
                let winner = self.winner.and_then(seat).filter(|_| self.is_interactive);
                Ok(Outcome::win(winner.unwrap_or(mover.other()), reason::RESIGN))
            }
            [] if self.reason == reason::AGREEMENT && self.is_interactive => {
                Ok(Outcome::draw(reason::AGREEMENT))
            }
            [] => refuse!(
                "it is recorded as ending by {}, but after its moves it is not over",
                excerpt(self.reason, 40)
            ),
            [fault] => {
                let on_move = seat(&fault.seat) == Some(mover) && fault.ply == Some(table.ply());
                let Some(loser) = at_start(fault).or(on_move.then_some(mover)) else {
                    let (mover, number) = (table.seat_name(mover), table.moves().len() + 1);
                    refuse!("its fault is not that of {mover} at move {number}");
                };
                Ok(Outcome::win(loser.other(), fault.reason.reason()))
            }
            [a, b]
                if [at_start(a).zip(at_start(b)), at_once(a).zip(at_once(b))]
                    .iter()
                    .flatten()
                    .any(|(a, b)| a != b) =>
            {
                Ok(Outcome::draw(reason::DOUBLE_FORFEIT))
            }
            _ => refuse!("its faults cannot all have happened"),
        }
    }
}
