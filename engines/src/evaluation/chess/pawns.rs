//! Pawns: their structure, their race to promote, and the shelter that they give a king.

use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square};

use super::geometry::{ahead, beside, distance, edge_files, forward, relative_rank};
use super::tapered::Score;
use super::weights::*;

/// The squares that the pawns of `color` attack.
pub(super) fn pawn_attacks(board: &Board, color: Color) -> BitBoard {
    beside(forward(board.colored_pieces(color, Piece::Pawn), color))
}

/// Counts the pawns of `color`. The enemy attacks the squares that are `contested`.
pub(super) fn count(board: &Board, color: Color, contested: BitBoard, score: &mut Score) {
    let [ours, theirs] = [color, !color].map(|side| board.colored_pieces(side, Piece::Pawn));
    let (supported, phalanx) = (pawn_attacks(board, color), beside(ours));
    score.add_each(MATERIAL[Piece::Pawn as usize], ours);
    score.add_each(BLOCKED_PAWN, forward(ours, color) & board.occupied());
    for pawn in ours {
        let (rank, file) = (relative_rank(pawn, color), pawn.file());
        let path = ahead(pawn, color) & file.bitboard();
        score.add(PSQT[Piece::Pawn as usize][rank][edge_files(pawn)], 1);
        score.add(SUPPORTED[rank], supported.has(pawn));
        score.add(PHALANX[rank], phalanx.has(pawn));
        score.add(ISOLATED, ours.is_disjoint(file.adjacent()));
        let is_alone = ours.is_disjoint(file.adjacent() & !ahead(pawn, color));
        score.add(BACKWARD[usize::from(theirs.is_disjoint(path))], is_alone);
        if !ours.is_disjoint(path) {
            score.add(DOUBLED, 1);
        } else if theirs.is_disjoint(path | beside(path)) {
            count_passed(board, color, pawn, contested, score);
        }
    }
    count_shelter(board, color, score);
}

/// Counts a pawn that no enemy pawn can stop.
fn count_passed(board: &Board, color: Color, pawn: Square, contested: BitBoard, score: &mut Score) {
    let Some(step) = forward(pawn.bitboard(), color).next_square() else { return };
    let (rank, path) = (relative_rank(pawn, color), ahead(pawn, color) & pawn.file().bitboard());
    score.add(PASSED[rank], 1);
    score.add(PASSED_BLOCKED[rank], board.occupied().has(step));
    score.add(PASSED_FREE[rank], path.is_disjoint(contested | board.colors(!color)));
    score.add(PASSED_FROM_OWN_KING[rank], distance(board.king(color), step));
    score.add(PASSED_FROM_ENEMY_KING[rank], distance(board.king(!color), step));

    let goal = Square::new(pawn.file(), Rank::Eighth.relative_to(color));
    let chase = distance(board.king(!color), goal) - i32::from(board.side_to_move() != color);
    let only_king_chases = (board.colors(!color) & !board.pieces(Piece::Pawn)).len() == 1;
    score.add(UNSTOPPABLE, only_king_chases && chase > path.len() as i32);
}

/// Counts the nearest pawn of each side, in each of the three files in front of the king.
fn count_shelter(board: &Board, color: Color, score: &mut Score) {
    let king = board.king(color);
    for square in king.bitboard() | beside(king.bitboard()) {
        let lane = square.file().bitboard() & ahead(king, color);
        for (side, weights) in [(color, &SHELTER), (!color, &STORM)] {
            let pawns = board.colored_pieces(side, Piece::Pawn) & lane;
            let nearest = if color == Color::White { pawns } else { pawns.flip_ranks() };
            let gap =
                nearest.next_square().map(|it| it.rank() as usize - relative_rank(king, color));
            score.add(weights[gap.map_or(0, |gap| gap.min(4))], 1);
        }
    }
}
