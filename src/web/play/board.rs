//! What the pages know of a game. It is plain data, brought up to date at each of the referee's
//! events, so that answering a page never waits for the rules.

use std::time::Duration;

use bot_arbiter_core::internal::{SavedGame, Viewer};
use bot_arbiter_core::{Clock, Table};
use bot_arbiter_games::{Options, Seat, Status};
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use super::legal::{LegalMove, legal_moves};
use super::roster::Side;

/// Every move and position so far.
#[derive(Default)]
pub(super) struct History {
    /// The start, and the position after each move (`Frame` in `pages/play-types.js`).
    pub(super) frames: Vec<Box<RawValue>>,
    /// Each move, the seat that made it and its time.
    pub(super) moves: Vec<(String, Seat, Duration)>,
    /// The seat to move in the last position.
    pub(super) mover: Option<Seat>,
}

impl History {
    /// Adds the position on `table`, which is the start or the one after the last that was added.
    pub(super) fn push(&mut self, table: &Table) {
        let view = table.view(Viewer::Spectator);
        let frame =
            json!({"picture": view.picture(), "state": view.state(), "last": view.touched()});
        self.frames.push(to_raw_value(&frame).unwrap_or_default());
        if let (Some(text), Some(seat), Some(&time)) =
            (view.moves().last(), self.mover, table.times().last())
        {
            self.moves.push((text.clone(), seat, time));
        }
        self.mover = if let Status::ToMove(seat) = table.status() { Some(seat) } else { None };
    }
}

/// The game as it stands after the latest move.
pub(super) struct Board {
    pub(super) options: Options,
    pub(super) clocks: [Clock; 2],
    pub(super) saved: SavedGame,
    /// The legal moves, if a person is to move.
    pub(super) legal: Vec<LegalMove>,
}

impl Board {
    /// Reads the game on `table`. This may wait on a rules program, so no lock must be held.
    pub(super) fn new(table: &Table, sides: &[Side; 2]) -> Self {
        let people = Seat::BOTH.into_iter().filter(|&seat| sides[seat].is_person());
        Self {
            options: table.options().clone(),
            clocks: Seat::BOTH.map(|seat| *table.clock(seat)),
            saved: SavedGame::new(table, sides.each_ref().map(|side| &*side.name)),
            legal: people.flat_map(|seat| legal_moves(table.view(Viewer::Seat(seat)))).collect(),
        }
    }
}
