//! Pawns: their structure, their race to promote, and the shelter that they give a king.

use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square};

use super::geometry::{advance, ahead, beside, distance, forward, inwardness};
use super::tapered::Tally;
use super::weights::*;

/// The squares that the pawns of `color` attack.
pub(super) fn guarded(board: &Board, color: Color) -> BitBoard {
    beside(forward(board.colored_pieces(color, Piece::Pawn), color))
}

/// Counts the pawns of `color`. The enemy attacks the squares that are `contested`.
pub(super) fn count(board: &Board, color: Color, contested: BitBoard, tally: &mut Tally) {
    let [ours, theirs] = [color, !color].map(|side| board.colored_pieces(side, Piece::Pawn));
    let (supported, abreast) = (guarded(board, color), beside(ours));
    tally.add_each(MATERIAL[Piece::Pawn as usize], ours);
    tally.add_each(BLOCKED_PAWN, forward(ours, color) & board.occupied());
    for pawn in ours {
        let (rank, file) = (advance(pawn, color), pawn.file());
        let path = ahead(pawn, color) & file.bitboard();
        tally.add(PLACE[Piece::Pawn as usize][rank][inwardness(pawn)], 1);
        tally.add(SUPPORTED[rank], supported.has(pawn));
        tally.add(ABREAST[rank], abreast.has(pawn));
        tally.add(ISOLATED, ours.is_disjoint(file.adjacent()));
        let is_alone = ours.is_disjoint(file.adjacent() & !ahead(pawn, color));
        tally.add(BACKWARD[usize::from(theirs.is_disjoint(path))], is_alone);
        if !ours.is_disjoint(path) {
            tally.add(DOUBLED, 1);
        } else if theirs.is_disjoint(path | beside(path)) {
            count_passed(board, color, pawn, contested, tally);
        }
    }
    count_shelter(board, color, tally);
}

/// Counts a pawn that no enemy pawn can stop.
fn count_passed(board: &Board, color: Color, pawn: Square, contested: BitBoard, tally: &mut Tally) {
    let Some(step) = forward(pawn.bitboard(), color).next_square() else { return };
    let (rank, path) = (advance(pawn, color), ahead(pawn, color) & pawn.file().bitboard());
    tally.add(PASSED[rank], 1);
    tally.add(PASSED_BLOCKED[rank], board.occupied().has(step));
    tally.add(PASSED_FREE[rank], path.is_disjoint(contested | board.colors(!color)));
    tally.add(PASSED_FROM_OWN_KING[rank], distance(board.king(color), step));
    tally.add(PASSED_FROM_ENEMY_KING[rank], distance(board.king(!color), step));

    let goal = Square::new(pawn.file(), Rank::Eighth.relative_to(color));
    let chase = distance(board.king(!color), goal) - i32::from(board.side_to_move() != color);
    let only_king_chases = (board.colors(!color) & !board.pieces(Piece::Pawn)).len() == 1;
    tally.add(RUNAWAY, only_king_chases && chase > path.len() as i32);
}

/// Counts the nearest pawn of each side, in each of the three files in front of the king.
fn count_shelter(board: &Board, color: Color, tally: &mut Tally) {
    let king = board.king(color);
    for square in king.bitboard() | beside(king.bitboard()) {
        let lane = square.file().bitboard() & ahead(king, color);
        for (side, weights) in [(color, &SHELTER), (!color, &STORM)] {
            let pawns = board.colored_pieces(side, Piece::Pawn) & lane;
            let nearest = if color == Color::White { pawns } else { pawns.flip_ranks() };
            let gap = nearest.next_square().map(|it| it.rank() as usize - advance(king, color));
            tally.add(weights[gap.map_or(0, |gap| gap.min(4))], 1);
        }
    }
}
