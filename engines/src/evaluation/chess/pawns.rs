//! Pawns: their structure, their race to promote, and the shelter that they give a king.

use bot_arbiter_games::cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square};

use super::geometry::{advance, ahead, beside, distance, forward, inwardness};
use super::tapered::Tapered;

const PAWN: Tapered = Tapered(82, 104);
const DOUBLED: Tapered = Tapered(-9, -20);
const ISOLATED: Tapered = Tapered(-10, -12);
/// By rank: for a pawn that another guards or stands beside.
const CONNECTED: [i32; 8] = [0, 2, 6, 8, 15, 30, 50, 0];
/// By rank: for a pawn that no enemy pawn can stop.
const PASSED: [i32; 8] = [0, 6, 10, 22, 44, 80, 130, 0];
/// By rank, and multiplied by `CENTRE_FILES`: for taking space.
const CENTRE_RANKS: [i32; 8] = [0, -2, 1, 5, 6, 6, 6, 0];
const CENTRE_FILES: [i32; 4] = [0, 0, 2, 4];
/// For a passed pawn that the enemy king, with no piece to help it, cannot catch.
const RUNAWAY: Tapered = Tapered(0, 350);
/// By the ranks from the king to the nearest pawn in front. The last is for none.
const SHELTER: [i32; 5] = [0, 0, -10, -20, -30];

/// The squares that the pawns of `color` attack.
pub(super) fn guarded(board: &Board, color: Color) -> BitBoard {
    beside(forward(board.colored_pieces(color, Piece::Pawn), color))
}

/// What the pawns of `color` are worth.
pub(super) fn worth(board: &Board, color: Color) -> Tapered {
    let [ours, theirs] = [color, !color].map(|side| board.colored_pieces(side, Piece::Pawn));
    let connected = guarded(board, color) | beside(ours);
    let mut total = Tapered(shelter(board, color), 0);
    for pawn in ours {
        let (rank, file) = (advance(pawn, color), pawn.file());
        let path = ahead(pawn, color) & file.bitboard();
        total += PAWN + Tapered(CENTRE_RANKS[rank] * CENTRE_FILES[inwardness(pawn)], rank as i32);
        if connected.has(pawn) {
            total += Tapered(CONNECTED[rank], CONNECTED[rank]);
        } else if ours.is_disjoint(file.adjacent()) {
            total += ISOLATED;
        }
        if !ours.is_disjoint(path) {
            total += DOUBLED;
        } else if theirs.is_disjoint(path | beside(path)) {
            total += passed(board, color, pawn, path);
        }
    }
    total
}

fn passed(board: &Board, color: Color, pawn: Square, path: BitBoard) -> Tapered {
    let rank = advance(pawn, color);
    let Some(step) = forward(pawn.bitboard(), color).next_square() else {
        return Tapered::default();
    };
    let bonus = PASSED[rank] * if board.occupied().has(step) { 2 } else { 3 } / 3;
    let escort = 2 * distance(board.king(!color), step) - distance(board.king(color), step);
    let mut total = Tapered(bonus / 2, bonus + (escort - 3) * PASSED[rank] / 12);

    let goal = Square::new(pawn.file(), Rank::Eighth.relative_to(color));
    let chase = distance(board.king(!color), goal) - i32::from(board.side_to_move() != color);
    if !super::has_pieces(board, !color)
        && path.is_disjoint(board.occupied())
        && chase > path.len() as i32
    {
        total += RUNAWAY;
    }
    total
}

/// The cost of the gaps in the three files in front of the king.
fn shelter(board: &Board, color: Color) -> i32 {
    let king = board.king(color);
    let cover = board.colored_pieces(color, Piece::Pawn) & ahead(king, color);
    let files = (king.bitboard() | beside(king.bitboard())).into_iter().map(Square::file);
    let gaps = files.map(|file| {
        let ranks = (cover & file.bitboard()).into_iter().map(|pawn| advance(pawn, color));
        ranks.min().map_or(4, |rank| (rank - advance(king, color)).min(4))
    });
    gaps.map(|gap| SHELTER[gap]).sum()
}
