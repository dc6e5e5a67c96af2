//! Captures: which to search, their order, and static exchange evaluation.

use bot_arbiter_games::chess::Move;
use bot_arbiter_games::internal::attacks;
use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square};

/// A piece's value, rounded so that a knight for a bishop is an even trade.
fn value(piece: Piece) -> i32 {
    [100, 300, 300, 500, 900, 10_000][piece as usize]
}

/// Appends the promotions to a queen and the captures that lose nothing, but not en passant.
pub(super) fn append_noisy(board: &Board, moves: &mut Vec<Move>) {
    let mover = board.side_to_move();
    board.generate_moves(|of_piece| {
        let from = of_piece.from;
        let promotes =
            of_piece.piece == Piece::Pawn && from.rank() == Rank::Seventh.relative_to(mover);
        let targets = if promotes { of_piece.to } else { of_piece.to & board.colors(!mover) };
        let promotion = promotes.then_some(Piece::Queen);
        let all = targets.into_iter().map(|to| Move { from, to, promotion });
        moves.extend(all.filter(|&legal| order_score(board, legal) > 0));
        false
    });
}

/// A move's ordering score: most valuable victim first, then least valuable attacker (MVV-LVA).
/// Losing captures and underpromotions come last.
#[inline]
pub(super) fn order_score(board: &Board, legal: Move) -> i32 {
    if legal.promotion.is_none() && !board.occupied().has(legal.to) {
        return 0;
    }
    let victim = board.piece_on(legal.to).map_or(0, value);
    let attacker = board.piece_on(legal.from).unwrap_or(Piece::Pawn);
    match legal.promotion {
        Some(Piece::Queen) => victim + value(Piece::Queen),
        Some(_) => -value(Piece::Queen),
        None if victim >= value(attacker) => victim - attacker as i32,
        None => {
            let occupied = board.occupied() ^ legal.from.bitboard();
            match victim - see(board, legal.to, attacker, !board.side_to_move(), occupied) {
                0.. => victim - attacker as i32,
                loss => loss,
            }
        }
    }
}

/// Static exchange evaluation: what `color` gains by taking `victim` on `square`, cheapest attacker
/// first. Only the pieces on `occupied` are left, and pins are ignored.
fn see(board: &Board, square: Square, victim: Piece, color: Color, occupied: BitBoard) -> i32 {
    let cheapest = Piece::ALL.into_iter().find_map(|piece| {
        let able = board.colored_pieces(color, piece) & attacks(piece, !color, square, occupied);
        Some((piece, (able & occupied).next_square()?))
    });
    cheapest.map_or(0, |(piece, from)| {
        (value(victim) - see(board, square, piece, !color, occupied ^ from.bitboard())).max(0)
    })
}
