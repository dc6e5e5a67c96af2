//! What a position is worth, one module a game.

mod antichess;
mod chat_noir;
mod chess;
mod hex;
mod santorini;

use bot_arbiter_games::{Game, Seat};

/// No estimate reaches this far from zero. Beyond it lie the results that a search has proved.
pub(crate) const MAX_ESTIMATE: i32 = 20_000;

/// A game that can be judged without looking ahead.
pub(crate) trait Evaluate: Game {
    /// How good the position is for `mover`, who is to move in it. The game is not over.
    fn evaluate(&self, mover: Seat) -> i32;
}
