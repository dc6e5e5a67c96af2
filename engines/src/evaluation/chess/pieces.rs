//! Pieces: their material, where they stand, where they can go, and what they threaten.

use bot_arbiter_games::internal::cozy_chess::{
    BitBoard, Board, Color, Piece, Square, get_king_moves,
};

use super::exchange::attacks;
use super::geometry::{advance, ahead, beside, forward, inwardness};
use super::pawns::{self, guarded};
use super::tapered::Tally;
use super::weights::*;

const OFFICERS: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

/// The squares that one side attacks.
#[derive(Default)]
struct Reach {
    by: [BitBoard; Piece::NUM],
    once: BitBoard,
    twice: BitBoard,
}

impl Reach {
    fn add(&mut self, piece: Piece, squares: BitBoard) {
        self.by[piece as usize] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }
}

/// All that counts for the mover, and for the opponent.
pub(super) fn count(board: &Board) -> [Tally; 2] {
    let us = board.side_to_move();
    let [mut ours, mut theirs] = [Tally::default(), Tally::default()];
    ours.add(TEMPO, 1);
    let our_reach = count_army(board, us, &mut ours);
    let their_reach = count_army(board, !us, &mut theirs);
    for (color, own, enemy, tally) in
        [(us, &our_reach, &their_reach, &mut ours), (!us, &their_reach, &our_reach, &mut theirs)]
    {
        pawns::count(board, color, enemy.once, tally);
        count_threats(board, color, own, enemy, tally);
        count_king_attack(board, color, own, enemy, tally);
    }
    [ours, theirs]
}

/// Counts each piece of `color` by itself, and returns what they all attack.
fn count_army(board: &Board, color: Color, tally: &mut Tally) -> Reach {
    let king = board.king(color);
    let pawns = board.colored_pieces(color, Piece::Pawn);
    let stuck = pawns & forward(board.occupied(), !color);
    let safe = !(guarded(board, !color) | stuck | king.bitboard());
    let near_king = get_king_moves(board.king(!color));
    let near_king = near_king | forward(near_king, !color);

    let (mut reach, mut attackers) = (Reach::default(), 0);
    reach.add(Piece::Pawn, guarded(board, color));
    reach.add(Piece::King, get_king_moves(king));
    tally.add(PLACE[Piece::King as usize][advance(king, color)][inwardness(king)], 1);
    for (index, piece) in OFFICERS.into_iter().enumerate() {
        for square in board.colored_pieces(color, piece) {
            let squares = attacks(piece, color, square, board.occupied());
            let freedom = (squares & safe).len() as i32;
            reach.add(piece, squares);
            attackers += usize::from(!squares.is_disjoint(near_king));
            tally.add(MATERIAL[piece as usize], 1);
            tally.add(PLACE[piece as usize][advance(square, color)][inwardness(square)], 1);
            tally.add(MOBILE[index], freedom);
            tally.add(CRAMPED[index], (4 - freedom).max(0));
            tally.add_each(NEAR_KING[index], squares & near_king);
            count_post(board, color, piece, square, tally);
        }
    }
    tally.add(ATTACKERS[attackers.min(4)], !board.colored_pieces(color, Piece::Queen).is_empty());
    tally.add(BISHOP_PAIR, board.colored_pieces(color, Piece::Bishop).len() > 1);
    tally.add(MAY_CASTLE, board.castle_rights(color).short.is_some());
    reach
}

/// Counts what the pawns make of a piece's square.
#[inline]
fn count_post(board: &Board, color: Color, piece: Piece, square: Square, tally: &mut Tally) {
    let [ours, theirs] = [color, !color].map(|side| board.colored_pieces(side, Piece::Pawn));
    let file = square.file();
    match piece {
        Piece::Knight => {
            let is_lasting = theirs.is_disjoint(file.adjacent() & ahead(square, color));
            let is_supported = guarded(board, color).has(square);
            tally.add(OUTPOST, is_lasting && is_supported && advance(square, color) >= 3);
        }
        Piece::Bishop => {
            let dark = BitBoard::DARK_SQUARES;
            tally.add_each(BAD_BISHOP, ours & if dark.has(square) { dark } else { !dark });
        }
        Piece::Rook if ours.is_disjoint(file.bitboard()) => {
            tally.add(ROOK_FILE[usize::from(theirs.is_disjoint(file.bitboard()))], 1);
        }
        _ => {}
    }
}

/// Counts the enemies that `color` attacks, and the ground that it holds.
fn count_threats(board: &Board, color: Color, own: &Reach, enemy: &Reach, tally: &mut Tally) {
    let [by_pawn, by_knight, by_bishop, by_rook, ..] = own.by;
    let prey = board.colors(!color) & !board.pieces(Piece::King);
    let (pawns, queens) = (board.pieces(Piece::Pawn), board.pieces(Piece::Queen));
    let (officers, majors) = (prey & !pawns, prey & (board.pieces(Piece::Rook) | queens));
    let weak = prey & !enemy.by[Piece::Pawn as usize];
    let steps = forward(pawns & board.colors(color), color) & !board.occupied();
    let safe_steps = steps & !enemy.by[Piece::Pawn as usize] & (own.once | !enemy.once);

    tally.add_each(PAWN_THREAT, officers & by_pawn);
    tally.add_each(PUSH_THREAT, officers & beside(forward(safe_steps, color)));
    tally.add_each(CHEAP_THREAT, majors & (by_knight | by_bishop) | prey & queens & by_rook);
    tally.add_each(PRESSURE, weak & (by_knight | by_bishop | by_rook));
    tally.add_each(HANGING, prey & own.once & !enemy.once);
    tally.add_each(CONTROL, own.twice & !enemy.twice & !enemy.by[Piece::Pawn as usize]);
}

/// Counts the ways in which `color` can get at the enemy king.
fn count_king_attack(board: &Board, color: Color, own: &Reach, enemy: &Reach, tally: &mut Tally) {
    let king = board.king(!color);
    let holes = get_king_moves(king) & own.once & !enemy.twice;
    let safe = (!enemy.once | holes & own.twice) & !board.colors(color);
    for (index, piece) in OFFICERS.into_iter().enumerate() {
        let checks = attacks(piece, color, king, board.occupied()) & own.by[piece as usize];
        tally.add(SAFE_CHECK[index], !checks.is_disjoint(safe));
    }
    let has_queen = !board.colored_pieces(color, Piece::Queen).is_empty();
    tally.add_each(KING_HOLE[usize::from(has_queen)], holes);
}
