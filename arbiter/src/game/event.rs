//! What the referee tells observers.

use bot_arbiter_games::{Options, Outcome, Seat};
use bot_arbiter_protocol::BySeat;
use serde::Serialize;
use serde_json::Value;

use super::fault::Fault;
use super::player::{Action, Answer};
use super::points::Points;
use super::table::Table;
use crate::config::micros;
use crate::text::excerpt;

/// One thing that happened in a game. Each game's events run from `Start` to `Result` or `Void`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A game begins.
    #[non_exhaustive]
    Start {
        /// The game's name.
        game: String,
        /// Every option in force.
        options: Options,
        /// The name in each seat.
        players: BySeat<String>,
        /// The state before any move.
        start: Value,
        /// The moves already played, such as an opening's.
        moves: Vec<String>,
        /// The state after those moves.
        state: Value,
    },
    /// A player asks for something, which has not been checked yet.
    #[non_exhaustive]
    Action {
        /// The player's seat.
        seat: String,
        /// The number of moves before it.
        ply: u32,
        /// The move as the player spelt it, or none for a resignation.
        #[serde(rename = "move")]
        text: Option<String>,
        /// The time that the player took, in microseconds.
        time_us: u64,
    },
    /// A move has changed the board.
    #[non_exhaustive]
    Board {
        /// The seat that moved.
        seat: String,
        /// The number of moves, this one included.
        ply: u32,
        /// The move in canonical spelling.
        #[serde(rename = "move")]
        text: String,
        /// The new state.
        state: Value,
    },
    /// A player misbehaves.
    Fault(Fault),
    /// The game is over.
    #[non_exhaustive]
    Result {
        /// The winning seat.
        winner: Option<String>,
        /// Why the game ended.
        reason: String,
        /// The points for each seat.
        points: BySeat<Points>,
        /// Each seat's last score, in a game that has scores.
        #[serde(skip_serializing_if = "Option::is_none")]
        scores: Option<BySeat<serde_json::Number>>,
    },
    /// The game stops without a result. It may be played again.
    #[non_exhaustive]
    Void {
        /// Why the game stopped.
        cause: String,
    },
}

impl Event {
    pub(crate) fn start(table: &Table, names: [&str; 2]) -> Self {
        Self::Start {
            game: table.rules().name().into(),
            options: table.options().clone(),
            players: table.by_seat(|seat| names[seat].into()),
            start: table.start().clone(),
            moves: table.moves().to_vec(),
            state: table.position().state(),
        }
    }

    pub(crate) fn action(table: &Table, seat: Seat, answer: &Answer) -> Self {
        Self::Action {
            seat: table.seat_name(seat).into(),
            ply: table.ply(),
            text: match &answer.action {
                Action::Move(text) => Some(excerpt(text, 1000)),
                Action::Resign => None,
            },
            time_us: micros(answer.time),
        }
    }

    pub(crate) fn board(table: &Table, seat: Seat) -> Self {
        Self::Board {
            seat: table.seat_name(seat).into(),
            ply: table.ply(),
            text: table.moves().last().cloned().unwrap_or_default(),
            state: table.position().state(),
        }
    }

    pub(crate) fn result(table: &Table, outcome: &Outcome) -> Self {
        Self::Result {
            winner: outcome.winner.map(|seat| table.seat_name(seat).into()),
            reason: outcome.reason.to_string(),
            points: table.by_seat(|seat| Points::earned(outcome, seat)),
            scores: table.scores_in(table.position()),
        }
    }
}
