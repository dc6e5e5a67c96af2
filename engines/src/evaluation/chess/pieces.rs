//! Pieces: their material, where they stand, where they can go, and what they threaten.

use bot_arbiter_games::cozy_chess::{BitBoard, Board, Color, Piece, Square, get_king_moves};

use super::exchange::attacks;
use super::geometry::{advance, ahead, centrality, inwardness};
use super::pawns::guarded;
use super::tapered::Tapered;

/// What counts for one kind of piece.
struct Kind {
    piece: Piece,
    material: Tapered,
    /// For each step from the corner.
    central: Tapered,
    /// For each safe square that it attacks, above or below the `usual` number.
    mobile: Tapered,
    usual: i32,
    /// For each square near the enemy king that it attacks.
    menace: i32,
}

#[rustfmt::skip]
const KINDS: [Kind; 4] = [
    Kind { piece: Piece::Knight, material: Tapered(310, 300), central: Tapered(7, 6), mobile: Tapered(5, 5), usual: 4, menace: 3 },
    Kind { piece: Piece::Bishop, material: Tapered(335, 325), central: Tapered(3, 3), mobile: Tapered(5, 5), usual: 6, menace: 3 },
    Kind { piece: Piece::Rook, material: Tapered(465, 565), central: Tapered(1, 0), mobile: Tapered(3, 4), usual: 6, menace: 3 },
    Kind { piece: Piece::Queen, material: Tapered(990, 1030), central: Tapered(0, 6), mobile: Tapered(1, 4), usual: 12, menace: 4 },
];

const BISHOP_PAIR: Tapered = Tapered(28, 50);
const UNDEVELOPED: Tapered = Tapered(-14, -4);
const OUTPOST: Tapered = Tapered(22, 12);
const OPEN_FILE: Tapered = Tapered(30, 8);
const HALF_OPEN_FILE: Tapered = Tapered(13, 8);
const SEVENTH_RANK: Tapered = Tapered(10, 20);
/// For each enemy piece that a cheaper one attacks.
const THREAT: Tapered = Tapered(40, 32);
/// For each enemy that is attacked and not defended.
const HANGING: Tapered = Tapered(16, 16);
/// In the middlegame a king belongs at home, near a corner.
const KING_FILES: [i32; 4] = [18, 32, 6, -8];
const KING_RANKS: [i32; 8] = [0, -16, -40, -60, -75, -85, -90, -90];
const KING_CENTRAL: Tapered = Tapered(0, 11);

/// One side's pieces.
pub(super) struct Army {
    worth: Tapered,
    members: BitBoard,
    attacked: BitBoard,
}

impl Army {
    pub(super) fn of(board: &Board, color: Color) -> Self {
        let (king, enemy_king) = (board.king(color), board.king(!color));
        let (ours, theirs) = (board.colors(color), board.colors(!color));
        let pawns = board.pieces(Piece::Pawn);
        let safe = !(guarded(board, !color) | ours & pawns | king.bitboard());
        let near_king = get_king_moves(enemy_king) | enemy_king.bitboard();
        let majors = theirs & (board.pieces(Piece::Rook) | board.pieces(Piece::Queen));

        let mut attacked = guarded(board, color);
        let mut threatened = attacked & theirs & !pawns;
        let (mut attackers, mut menace) = (0, 0);
        let home = KING_FILES[inwardness(king)] + KING_RANKS[advance(king, color)];
        let mut worth = Tapered(home, 0) + KING_CENTRAL * centrality(king);
        for kind in &KINDS {
            let dearer = match kind.piece {
                Piece::Queen => BitBoard::EMPTY,
                Piece::Rook => majors & board.pieces(Piece::Queen),
                _ => majors,
            };
            for square in board.colored_pieces(color, kind.piece) {
                let reach = attacks(kind.piece, color, square, board.occupied());
                worth += kind.material + kind.central * centrality(square);
                worth += kind.mobile * ((reach & safe).len() as i32 - kind.usual);
                worth += post(board, color, kind.piece, square);
                if !reach.is_disjoint(near_king) {
                    attackers += 1;
                    menace += kind.menace * (reach & near_king).len() as i32;
                }
                attacked |= reach;
                threatened |= reach & dearer;
            }
        }
        // An attack grows faster than its parts, and needs a queen to be feared.
        let has_queen = !board.colored_pieces(color, Piece::Queen).is_empty();
        let danger = (menace * (2 * attackers - 1) + menace * menace / 8).min(450);
        worth += Tapered(danger, danger / 6) * i32::from(has_queen) + Tapered(menace / 2, 0);
        worth += THREAT * threatened.len() as i32;
        worth += BISHOP_PAIR * i32::from(board.colored_pieces(color, Piece::Bishop).len() > 1);
        Self { worth, members: ours ^ king.bitboard(), attacked: attacked | get_king_moves(king) }
    }

    /// What it is worth, facing `enemy`.
    pub(super) fn against(&self, enemy: &Self) -> Tapered {
        self.worth + HANGING * (enemy.members & self.attacked & !enemy.attacked).len() as i32
    }
}

/// What the pawns and the rank make of a piece's square.
#[inline]
fn post(board: &Board, color: Color, piece: Piece, square: Square) -> Tapered {
    let [ours, theirs] = [color, !color].map(|side| board.colored_pieces(side, Piece::Pawn));
    let (rank, file) = (advance(square, color), square.file());
    match (piece, rank) {
        (Piece::Knight | Piece::Bishop, 0) => UNDEVELOPED,
        (Piece::Knight, 3..=5) => {
            let is_lasting = theirs.is_disjoint(file.adjacent() & ahead(square, color));
            OUTPOST * i32::from(is_lasting && guarded(board, color).has(square))
        }
        (Piece::Rook, _) => {
            let lane = match [ours, theirs].map(|pawns| pawns.is_disjoint(file.bitboard())) {
                [true, true] => OPEN_FILE,
                [true, false] => HALF_OPEN_FILE,
                [false, _] => Tapered::default(),
            };
            lane + SEVENTH_RANK * i32::from(rank == 6)
        }
        _ => Tapered::default(),
    }
}
