//! The evaluation of Antichess: material counts against a side, and mobility for it.

use bot_arbiter_games::Seat;
use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::internal::attacks;
use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Color, Piece};

use super::chess::geometry::relative_rank;
use super::{Evaluate, Pruning};

/// The penalty for each pawn, knight, bishop, rook or queen still to lose. A pawn is the hardest to
/// give away, so it costs the most.
const PIECE_COST: [i32; 5] = [130, 90, 100, 80, 70];
/// A bonus that is divided by a side's number of pieces, king included: the last few count most.
const NEARLY_BARE: i32 = 600;
/// The bonus for each rank that a pawn has advanced.
const PAWN_ADVANCE: i32 = 6;
/// The bonus for each empty square that a piece attacks.
const MOBILITY: i32 = 2;
/// The penalty if the mover must capture, and the bonus if the opponent must next.
const MUST_CAPTURE: [i32; 2] = [90, 45];

impl Evaluate for Antichess {
    const PRUNING: Pruning =
        Pruning { margin: None, reduce_late_moves: true, extend_up_to_replies: 1 };

    fn evaluate(&self, _: Seat) -> i32 {
        let board = self.board();
        let us = board.side_to_move();
        let ((ours, our_attacks), (theirs, their_attacks)) = (side(board, us), side(board, !us));
        let offered = board.colors(us) & their_attacks & !board.pieces(Piece::King);
        let must_take = !our_attacks.is_disjoint(board.colors(!us)) && self.can_capture();
        ours - theirs - MUST_CAPTURE[0] * i32::from(must_take)
            + MUST_CAPTURE[1] * i32::from(!offered.is_empty())
    }

    fn is_forced(&self) -> bool {
        !self.board().checkers().is_empty() || self.can_capture()
    }
}

/// The score of `color`, and the squares that it attacks.
fn side(board: &Board, color: Color) -> (i32, BitBoard) {
    let mut worth = NEARLY_BARE / board.colors(color).len() as i32;
    let mut attacked = attacks(Piece::King, color, board.king(color), board.occupied());
    for (piece, cost) in Piece::ALL.into_iter().zip(PIECE_COST) {
        for square in board.colored_pieces(color, piece) {
            let reach = attacks(piece, color, square, board.occupied());
            attacked |= reach;
            worth -= cost;
            worth += match piece {
                Piece::Pawn => PAWN_ADVANCE * relative_rank(square, color) as i32,
                _ => MOBILITY * (reach & !board.occupied()).len() as i32,
            };
        }
    }
    (worth, attacked)
}
