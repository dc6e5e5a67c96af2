//! What the pages know of a game. It is brought up to date at each of the referee's events,
//! so that answering a page never waits for the rules.

use bot_arbiter_core::Table;
use bot_arbiter_core::internal::{SavedGame, Viewer};
use bot_arbiter_games::{Options, Position, Seat};

use super::legal::{LegalMove, legal_moves};
use super::roster::Side;

/// The game as it stands after the latest move.
pub(super) struct Board {
    pub(super) options: Options,
    /// The whole truth.
    pub(super) saved: SavedGame,
    /// The legal moves of each person who is to move.
    pub(super) legal: [Vec<LegalMove>; 2],
    /// For each such person, the position in which a refused move can be tried, to learn why.
    pub(super) positions: [Option<Box<dyn Position>>; 2],
}

impl Board {
    /// Reads the game on `table`. This may wait on a rules program, so no lock must be held.
    pub(super) fn new(table: &Table, sides: &[Side; 2]) -> Self {
        let legal = |seat: Seat| match sides[seat].is_person() {
            true => legal_moves(table.view(Viewer::Seat(seat))),
            false => Vec::new(),
        };
        let position = |seat: Seat| {
            sides[seat].is_person().then(|| table.view(Viewer::Seat(seat)).fork()).flatten()
        };
        Self {
            positions: Seat::BOTH.map(position),
            options: table.options().clone(),
            saved: SavedGame::new(table, sides.each_ref().map(|side| &*side.name)),
            legal: Seat::BOTH.map(legal),
        }
    }
}
