//! The state of Chess and Antichess: a FEN, and the board again as rows of text.

use serde::{Deserialize, Serialize};

use super::fen::{self, SpecialMoves};
use super::setup::{Setup, square};
use crate::state::{ToMove, invalid, write_rows};
use crate::{About, Game, RulesError, Status};

/// The fewest plies in which a position can occur three times: Antichess with one side skipped.
const PLIES_TO_REPEAT: u32 = 4;

/// A position as engines see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    #[serde(default, skip_serializing_if = "ToMove::is_absent")]
    to_move: ToMove,
    fen: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    board: Option<Vec<String>>,
}

impl State {
    pub(crate) fn new(about: &About, status: &Status, setup: &Setup) -> Self {
        let to_move = ToMove::new(about, status);
        Self { to_move, fen: fen::write(setup), board: Some(rows(setup)) }
    }

    /// The state of a FEN or an EPD record, not yet validated.
    pub(crate) fn from_notation(text: &str) -> Option<Self> {
        Some(Self { to_move: ToMove::Absent, fen: fen::from_notation(text)?, board: None })
    }

    /// Validates the FEN, has `make` turn it into a game, and checks the other fields against both.
    pub(crate) fn load<G: Game>(
        &self,
        special_moves: SpecialMoves,
        make: impl FnOnce(Setup) -> Result<G, RulesError>,
    ) -> Result<G, RulesError> {
        let setup = fen::read(&self.fen, special_moves)?;
        if self.board.as_ref().is_some_and(|board| *board != rows(&setup)) {
            return invalid("board disagrees with fen: list rank 1 first, or leave board out");
        }
        let (in_fen, halfmove_clock) = (setup.mover(), setup.halfmove_clock);
        let game = make(setup)?;
        let status = game.status();
        // Where a stalemated side is skipped, either it or the one that really moves may be named.
        if let Some(seat) = self.to_move.seat(G::ABOUT)?
            && seat != in_fen
            && status != Status::ToMove(seat)
        {
            let [named, in_fen] = [seat, in_fen].map(|seat| G::ABOUT.seats[seat]);
            return invalid(format!("to_move is {named}, but fen has {in_fen} to move"));
        }
        // A state does not show repetitions, so a null is believed wherever one is possible.
        let occurrences = if halfmove_clock >= PLIES_TO_REPEAT { 3 } else { 1 };
        if game.draw(occurrences).is_none() {
            self.to_move.check_null(&status)?;
        }
        Ok(game)
    }
}

fn rows(setup: &Setup) -> Vec<String> {
    write_rows(8, |cell| setup.letter(square(cell)).unwrap_or('.'))
}
