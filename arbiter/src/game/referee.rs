//! Plays one game between two players. It knows no particular game, no terminal and no file.

use std::time::Duration;

use bot_arbiter_games::{Outcome, RulesError, Seat, Status};

use super::event::Event;
use super::fault::{Fault, FaultKind};
use super::observer::Audience;
use super::player::{Action, Failure, Player};
use super::reason;
use super::table::Table;
use super::view::Viewer;
use crate::config::show_duration;
use crate::error::Error;

/// A game's result, and the faults that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Who won and why.
    pub outcome: Outcome,
    /// No fault, the loser's, or in a double forfeit both.
    pub faults: Vec<Fault>,
}

/// Plays the game on `table` to its end. `players` are in seat order.
///
/// An `Err` means that the game has no result: it was interrupted, the host failed, or a player
/// could not be launched.
pub fn referee(
    table: &mut Table,
    players: [&mut dyn Player; 2],
    audience: Audience<'_>,
) -> Result<Verdict, Error> {
    let players = players.map(|player| player as &mut dyn Player);
    let mut referee = Referee { table, players, audience, faults: Vec::new() };
    match referee.game() {
        Ok(outcome) => Ok(Verdict { outcome, faults: referee.faults }),
        Err(error) => {
            audience.tell(referee.table, || Event::Void { cause: error.to_string() });
            Err(error)
        }
    }
}

struct Referee<'a> {
    table: &'a mut Table,
    players: [&'a mut dyn Player; 2],
    audience: Audience<'a>,
    faults: Vec<Fault>,
}

impl Referee<'_> {
    fn game(&mut self) -> Result<Outcome, Error> {
        self.audience.tell(self.table, || {
            Event::start(self.table, self.players.each_ref().map(|p| p.name()))
        });
        let outcome = match (self.start(Seat::First)?, self.start(Seat::Second)?) {
            (None, None) => self.moves()?,
            (Some(forfeit), None) | (None, Some(forfeit)) => forfeit,
            (Some(_), Some(_)) => Outcome::draw(reason::DOUBLE_FORFEIT),
        };
        for player in &mut self.players {
            player.end(self.table, &outcome);
        }
        self.audience.tell(self.table, || Event::result(self.table, &outcome));
        Ok(outcome)
    }

    /// Players start one after the other, so that neither can slow the other's start.
    fn start(&mut self, seat: Seat) -> Result<Option<Outcome>, Error> {
        match self.players[seat].start(self.table, seat) {
            Ok(()) => Ok(None),
            Err(failure) => self.forfeit(seat, None, failure).map(Some),
        }
    }

    fn moves(&mut self) -> Result<Outcome, Error> {
        loop {
            let seat = match self.table.status() {
                Status::ToMove(seat) => seat,
                Status::Over(outcome) => return Ok(outcome),
            };
            match self.turn(seat) {
                Ok(None) => self.audience.tell(self.table, || Event::board(self.table, seat)),
                Ok(Some(resignation)) => return Ok(resignation),
                Err(failure) => return self.forfeit_on_move(seat, failure),
            }
        }
    }

    /// If both seats were to move at once, the other must still make a legal move in order to win.
    fn forfeit_on_move(&mut self, seat: Seat, why: Failure) -> Result<Outcome, Error> {
        let ply = Some(self.table.ply());
        let outcome = self.forfeit(seat, ply, why)?;
        if self.table.awaits_both()
            && let Err(why) = self.turn(seat.other())
        {
            return self
                .forfeit(seat.other(), ply, why)
                .map(|_| Outcome::draw(reason::DOUBLE_FORFEIT));
        }
        Ok(outcome)
    }

    /// Gets one move from `seat` and plays it, unless the answer ends the game.
    fn turn(&mut self, seat: Seat) -> Result<Option<Outcome>, Failure> {
        let mut spent = Duration::ZERO;
        loop {
            let answer = self.players[seat].turn(self.table, seat)?;
            self.audience.tell(self.table, || Event::action(self.table, seat, &answer));
            spent = spent.saturating_add(answer.time);
            let clock = self.table.clock(seat);
            if !clock.allows(spent) {
                let [took, limit] = [spent, clock.limit().unwrap_or_default()].map(show_duration);
                return Err(Fault::new(FaultKind::Timeout, format!("{took}, limit {limit}")).into());
            }
            let Action::Move(text) = answer.action else {
                return Ok(Some(Outcome::win(seat.other(), reason::RESIGN)));
            };
            let played = match self.faults.is_empty() {
                true => self.table.play_searched(&text, spent, answer.info),
                // The game is over, so the move is only checked.
                false => self
                    .table
                    .view(Viewer::Seat(seat))
                    .position()
                    .explore(&text, None, None)
                    .map(drop),
            };
            match played {
                Ok(()) => return Ok(None),
                Err(RulesError::Illegal(why)) if self.players[seat].try_again(&why) => {}
                Err(RulesError::Illegal(why)) => {
                    return Err(Fault::illegal_move(&text, why).into());
                }
                Err(other) => return Err(Error::from(other).into()),
            }
        }
    }

    fn forfeit(&mut self, seat: Seat, ply: Option<u32>, why: Failure) -> Result<Outcome, Error> {
        let mut fault = match why {
            Failure::Fault(fault) => {
                Fault { seat: self.table.seat_name(seat).into(), ply, ..*fault }
            }
            Failure::Abort(error) => return Err(error),
        };
        self.players[seat].forfeit(self.table, &mut fault);
        self.audience.tell(self.table, || Event::Fault(fault.clone()));
        let outcome = Outcome::win(seat.other(), fault.reason.reason());
        self.faults.push(fault);
        Ok(outcome)
    }
}
