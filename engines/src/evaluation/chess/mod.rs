//! What a position in Chess is worth, in hundredths of a pawn.

mod ending;
pub(super) mod exchange;
pub(super) mod geometry;
mod pawns;
mod pieces;
mod tapered;

use bot_arbiter_games::Seat;
use bot_arbiter_games::chess::{Chess, Move};
use bot_arbiter_games::cozy_chess::{Board, Color, Piece};

use self::pieces::Army;
use super::{Evaluate, Guesses, MAX_ESTIMATE};

/// For having the move.
const TEMPO: i32 = 14;

impl Evaluate for Chess {
    const GUESSES: Guesses =
        Guesses { margin: Some(80), reduce_late_moves: true, extend_up_to_replies: usize::MAX };

    fn evaluate(&self, _: Seat) -> i32 {
        let board = self.board();
        let us = board.side_to_move();
        let (ours, theirs) = (Army::of(board, us), Army::of(board, !us));
        let pieces = ours.against(&theirs) - theirs.against(&ours);
        let lead = (pieces + pawns::worth(board, us) - pawns::worth(board, !us)).on(board);
        let leader = if lead > 0 { us } else { !us };
        lead.signum() * ending::adjust(board, leader, lead.abs()).min(MAX_ESTIMATE / 2) + TEMPO
    }

    fn is_forced(&self) -> bool {
        !self.board().checkers().is_empty()
    }

    fn noisy_moves(&self, moves: &mut Vec<Move>) {
        exchange::append_gains(self.board(), moves);
    }

    fn urgency(&self, legal: Move) -> i32 {
        exchange::urgency(self.board(), legal)
    }

    fn pass(&self) -> Option<Self> {
        // With only pawns, having to move often loses.
        has_pieces(self.board(), self.board().side_to_move()).then(|| self.null_move())?
    }
}

/// Whether `color` has more than a king and pawns.
fn has_pieces(board: &Board, color: Color) -> bool {
    (board.colors(color) & !board.pieces(Piece::Pawn)).len() > 1
}
