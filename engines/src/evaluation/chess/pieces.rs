//! Pieces: material, placement, mobility and threats.

use bot_arbiter_games::internal::attacks;
use bot_arbiter_games::internal::cozy_chess::{
    BitBoard, Board, Color, Piece, Square, get_king_moves,
};

use super::geometry::{ahead, beside, edge_files, forward, relative_rank};
use super::pawns::{self, pawn_attacks};
use super::tapered::Score;
use super::weights::*;

const PIECES: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

/// The squares that one side attacks.
#[derive(Default)]
struct Attacks {
    by: [BitBoard; Piece::NUM],
    once: BitBoard,
    twice: BitBoard,
}

impl Attacks {
    fn add(&mut self, piece: Piece, squares: BitBoard) {
        self.by[piece as usize] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }
}

/// The scores of the mover and of the opponent.
pub(super) fn count(board: &Board) -> [Score; 2] {
    let us = board.side_to_move();
    let [mut ours, mut theirs] = [Score::default(), Score::default()];
    ours.add(TEMPO, 1);
    let our_map = count_pieces(board, us, &mut ours);
    let their_map = count_pieces(board, !us, &mut theirs);
    for (color, own, enemy, score) in
        [(us, &our_map, &their_map, &mut ours), (!us, &their_map, &our_map, &mut theirs)]
    {
        pawns::count(board, color, enemy.once, score);
        count_threats(board, color, own, enemy, score);
        count_king_attack(board, color, own, enemy, score);
    }
    [ours, theirs]
}

/// Counts each piece of `color` by itself, and returns what they all attack.
fn count_pieces(board: &Board, color: Color, score: &mut Score) -> Attacks {
    let king = board.king(color);
    let pawns = board.colored_pieces(color, Piece::Pawn);
    let stuck = pawns & forward(board.occupied(), !color);
    let safe = !(pawn_attacks(board, !color) | stuck | king.bitboard());
    let near_king = get_king_moves(board.king(!color));
    let near_king = near_king | forward(near_king, !color);

    let (mut map, mut attackers) = (Attacks::default(), 0);
    map.add(Piece::Pawn, pawn_attacks(board, color));
    map.add(Piece::King, get_king_moves(king));
    score.add(PSQT[Piece::King as usize][relative_rank(king, color)][edge_files(king)], 1);
    for (index, piece) in PIECES.into_iter().enumerate() {
        for square in board.colored_pieces(color, piece) {
            let squares = attacks(piece, color, square, board.occupied());
            let mobility = (squares & safe).len() as i32;
            map.add(piece, squares);
            attackers += usize::from(!squares.is_disjoint(near_king));
            score.add(MATERIAL[piece as usize], 1);
            score.add(PSQT[piece as usize][relative_rank(square, color)][edge_files(square)], 1);
            score.add(MOBILITY[index], mobility);
            score.add(CRAMPED[index], (4 - mobility).max(0));
            score.add_each(NEAR_KING[index], squares & near_king);
            count_placement(board, color, piece, square, score);
        }
    }
    score.add(ATTACKERS[attackers.min(4)], !board.colored_pieces(color, Piece::Queen).is_empty());
    score.add(BISHOP_PAIR, board.colored_pieces(color, Piece::Bishop).len() > 1);
    score.add(MAY_CASTLE, board.castle_rights(color).short.is_some());
    map
}

/// Counts outposts, bad bishops and rooks on open files.
#[inline]
fn count_placement(board: &Board, color: Color, piece: Piece, square: Square, score: &mut Score) {
    let [ours, theirs] = [color, !color].map(|side| board.colored_pieces(side, Piece::Pawn));
    let file = square.file();
    match piece {
        Piece::Knight => {
            let is_lasting = theirs.is_disjoint(file.adjacent() & ahead(square, color));
            let is_supported = pawn_attacks(board, color).has(square);
            score.add(OUTPOST, is_lasting && is_supported && relative_rank(square, color) >= 3);
        }
        Piece::Bishop => {
            let dark = BitBoard::DARK_SQUARES;
            score.add_each(BAD_BISHOP, ours & if dark.has(square) { dark } else { !dark });
        }
        Piece::Rook if ours.is_disjoint(file.bitboard()) => {
            score.add(ROOK_FILE[usize::from(theirs.is_disjoint(file.bitboard()))], 1);
        }
        _ => {}
    }
}

/// Counts the enemies that `color` attacks, and the squares that it controls.
fn count_threats(board: &Board, color: Color, own: &Attacks, enemy: &Attacks, score: &mut Score) {
    let [by_pawn, by_knight, by_bishop, by_rook, ..] = own.by;
    let targets = board.colors(!color) & !board.pieces(Piece::King);
    let (pawns, queens) = (board.pieces(Piece::Pawn), board.pieces(Piece::Queen));
    let (pieces, majors) = (targets & !pawns, targets & (board.pieces(Piece::Rook) | queens));
    let weak = targets & !enemy.by[Piece::Pawn as usize];
    let steps = forward(pawns & board.colors(color), color) & !board.occupied();
    let safe_steps = steps & !enemy.by[Piece::Pawn as usize] & (own.once | !enemy.once);

    score.add_each(PAWN_THREAT, pieces & by_pawn);
    score.add_each(PUSH_THREAT, pieces & beside(forward(safe_steps, color)));
    score.add_each(CHEAP_THREAT, majors & (by_knight | by_bishop) | targets & queens & by_rook);
    score.add_each(PRESSURE, weak & (by_knight | by_bishop | by_rook));
    score.add_each(HANGING, targets & own.once & !enemy.once);
    score.add_each(CONTROL, own.twice & !enemy.twice & !enemy.by[Piece::Pawn as usize]);
}

/// Counts the ways in which `color` can get at the enemy king.
fn count_king_attack(
    board: &Board,
    color: Color,
    own: &Attacks,
    enemy: &Attacks,
    score: &mut Score,
) {
    let king = board.king(!color);
    let holes = get_king_moves(king) & own.once & !enemy.twice;
    let safe = (!enemy.once | holes & own.twice) & !board.colors(color);
    for (index, piece) in PIECES.into_iter().enumerate() {
        let checks = attacks(piece, color, king, board.occupied()) & own.by[piece as usize];
        score.add(SAFE_CHECK[index], !checks.is_disjoint(safe));
    }
    let has_queen = !board.colored_pieces(color, Piece::Queen).is_empty();
    score.add_each(KING_HOLE[usize::from(has_queen)], holes);
}
