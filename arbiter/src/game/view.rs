//! What one seat, or a spectator, is shown of a game.
//!
//! Requests to engines, the terminal's board, the pages, feedback and exports all take their moves,
//! states and pictures from [`Table::view`], so that what may be seen is decided in one place.

use bot_arbiter_games::{Picture, Seat, Status};
use serde_json::Value;

use super::table::Table;

/// Whom a game is shown to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// The player in this seat.
    Seat(Seat),
    /// Somebody who has no seat.
    Spectator,
}

/// A game as one [`Viewer`] sees it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    table: &'a Table,
    viewer: Viewer,
}

impl Table {
    /// The game as `viewer` may see it.
    #[doc(hidden)]
    pub fn view(&self, viewer: Viewer) -> View<'_> {
        View { table: self, viewer }
    }
}

impl<'a> View<'a> {
    /// The state before any move.
    pub fn start(self) -> Value {
        self.table.start().clone()
    }

    /// The moves so far.
    pub fn moves(self) -> &'a [String] {
        self.table.moves()
    }

    /// The current state.
    pub fn state(self) -> Value {
        self.table.position().state()
    }

    /// How the current position looks, if the game can say.
    pub fn picture(self) -> Option<Picture> {
        self.table.position().picture()
    }

    /// The cells that the last move touched, on a table that [keeps](Table::with_touches) them.
    pub fn touched(self) -> &'a [String] {
        self.table.touched.as_deref().unwrap_or_default()
    }

    /// The viewer's legal moves, of which there are none unless it is to move.
    pub fn legal(self) -> Vec<String> {
        match self.table.status() {
            Status::ToMove(seat) if self.viewer == Viewer::Seat(seat) => {
                self.table.position().legal()
            }
            _ => Vec::new(),
        }
    }

    /// The cells that the legal move `text` would touch.
    pub fn touches(self, text: &str) -> Vec<String> {
        self.table.position().touches(text)
    }

    /// How the position would look after the legal move `text`.
    pub fn picture_after(self, text: &str) -> Option<Picture> {
        let mut after = self.table.position().fork();
        after.play(text).ok().and_then(|_| after.picture())
    }
}
