//! What a position in Antichess is worth: material is a burden, and freedom to move a help.

use bot_arbiter_games::Seat;
use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Color, Piece};

use super::chess::exchange::attacks;
use super::chess::geometry::advance;
use super::{Evaluate, Guesses};

/// What it costs to have a pawn, knight, bishop, rook or queen still to lose. A pawn is slow to
/// offer itself, so it costs the most.
const BURDEN: [i32; 5] = [130, 90, 100, 80, 70];
/// Divided by one more than the number left, since the last few count most.
const NEARLY_BARE: i32 = 600;
/// For each rank that a pawn has come towards the enemy.
const ADVANCED: i32 = 6;
/// For each empty square that a piece attacks.
const MOBILE: i32 = 2;
/// For the mover's having to capture, and for the opponent's having to next.
const OBLIGED: [i32; 2] = [90, 45];

impl Evaluate for Antichess {
    const GUESSES: Guesses =
        Guesses { margin: None, reduce_late_moves: true, extend_up_to_replies: 1 };

    fn evaluate(&self, _: Seat) -> i32 {
        let board = self.board();
        let us = board.side_to_move();
        let ((ours, our_reach), (theirs, their_reach)) = (side(board, us), side(board, !us));
        let offered = board.colors(us) & their_reach & !board.pieces(Piece::King);
        let must_take = !our_reach.is_disjoint(board.colors(!us)) && self.can_capture();
        ours - theirs - OBLIGED[0] * i32::from(must_take)
            + OBLIGED[1] * i32::from(!offered.is_empty())
    }

    fn is_forced(&self) -> bool {
        !self.board().checkers().is_empty() || self.can_capture()
    }
}

/// How well `color` stands, and the squares that it attacks.
fn side(board: &Board, color: Color) -> (i32, BitBoard) {
    let mut worth = NEARLY_BARE / board.colors(color).len() as i32;
    let mut attacked = attacks(Piece::King, color, board.king(color), board.occupied());
    for (piece, burden) in Piece::ALL.into_iter().zip(BURDEN) {
        for square in board.colored_pieces(color, piece) {
            let reach = attacks(piece, color, square, board.occupied());
            attacked |= reach;
            worth -= burden;
            worth += match piece {
                Piece::Pawn => ADVANCED * advance(square, color) as i32,
                _ => MOBILE * (reach & !board.occupied()).len() as i32,
            };
        }
    }
    (worth, attacked)
}
