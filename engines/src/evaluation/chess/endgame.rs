//! Endgames: driving a beaten king to the edge, and leads that are too small to win.

use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Color, Piece, Square};

use super::geometry::{centrality, distance};

/// The material of `color` without its pawns, counted in pawns.
pub(super) fn material(board: &Board, color: Color) -> u32 {
    let count = |piece| board.colored_pieces(color, piece).len();
    3 * (count(Piece::Knight) + count(Piece::Bishop))
        + 5 * count(Piece::Rook)
        + 9 * count(Piece::Queen)
}

/// The `lead` of `leader`, scaled down in a drawish endgame and raised in a won one.
pub(super) fn adjust(board: &Board, leader: Color, lead: i32) -> i32 {
    let (ours, theirs) = (material(board, leader), material(board, !leader));
    let has_pawns = !board.colored_pieces(leader, Piece::Pawn).is_empty();
    let has_two_knights = ours == 6 && board.colored_pieces(leader, Piece::Knight).len() == 2;
    let bishops = board.pieces(Piece::Bishop);
    let on_dark = (bishops & BitBoard::DARK_SQUARES).len();
    if !has_pawns && (ours < theirs + 4 || has_two_knights) {
        lead / 8
    } else if theirs <= 5 && ours >= theirs + 4 {
        lead + mop_up(board, leader, ours)
    } else if (ours, theirs, bishops.len(), on_dark) == (3, 3, 2, 1) {
        lead / 2
    } else {
        lead
    }
}

/// The mop-up bonus, which rises as the losing king nears a corner and the winning king nears it.
fn mop_up(board: &Board, leader: Color, material: u32) -> i32 {
    let king = board.king(!leader);
    let bishops = board.colored_pieces(leader, Piece::Bishop);
    let cornered = if material == 6 && bishops.len() == 1 {
        // A bishop and a knight mate only in a corner of the bishop's colour.
        let is_dark = bishops.is_subset(BitBoard::DARK_SQUARES);
        let [a, b] = if is_dark { [Square::A1, Square::H8] } else { [Square::A8, Square::H1] };
        30 * (7 - distance(king, a).min(distance(king, b)))
    } else {
        12 * (6 - centrality(king))
    };
    cornered + 16 * (7 - distance(king, board.king(leader)))
}
