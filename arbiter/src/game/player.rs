//! What the referee asks of whoever sits at the table: a process, a person or a script.

use std::time::Duration;

use bot_arbiter_games::{IllegalMove, Outcome, Seat};

use super::fault::Fault;
use super::search_info::SearchInfo;
use super::table::Table;
use crate::error::Error;

/// One side of a game.
pub trait Player {
    /// The player's name in results.
    fn name(&self) -> &str;

    /// Gets ready to play `seat`, off the clock.
    fn start(&mut self, table: &Table, seat: Seat) -> Result<(), Failure>;

    /// Chooses an action. The player times itself, since only it knows when the request left and
    /// the reply arrived, and gives up with a timeout at its clock's
    /// [`allowance`](crate::Clock::allowance).
    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure>;

    /// Told why the player's move was refused; returns whether it may try again. Only people may.
    fn try_again(&mut self, _why: &IllegalMove) -> bool {
        false
    }

    /// Called when the player has forfeited, to add whatever evidence it has to the fault.
    fn forfeit(&mut self, _table: &Table, _fault: &mut Fault) {}

    /// Called with the game's result. It must not wait for anything.
    fn end(&mut self, _table: &Table, _outcome: &Outcome) {}
}

/// What a player wants to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// To make this move, which has not been checked.
    Move(String),
    /// To give up.
    Resign,
}

/// An action, and the time to charge for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// What the player wants to do.
    pub action: Action,
    /// How long the player took to answer.
    pub time: Duration,
    /// What the player reported of its search.
    pub info: SearchInfo,
}

impl Answer {
    /// An answer that took `time`.
    pub fn new(action: Action, time: Duration) -> Self {
        Self { action, time, info: SearchInfo::default() }
    }
}

/// Why a player did not answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The player is at fault, and forfeits the game.
    Fault(Box<Fault>),
    /// The player is not at fault, and the game has no result.
    Abort(Error),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Abort(error)
    }
}
