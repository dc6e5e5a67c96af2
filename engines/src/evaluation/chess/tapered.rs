//! Tapered evaluation: a blend of middlegame and endgame scores, by the material left.

use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Piece};

/// A feature's value in centipawns: in the middlegame, and in the endgame.
pub(super) type Weight = (i16, i16);

/// A sum of weights.
#[derive(Default)]
pub(super) struct Score {
    middlegame: i32,
    endgame: i32,
}

impl Score {
    pub(super) fn add(&mut self, (middlegame, endgame): Weight, times: impl Into<i32> + Copy) {
        self.middlegame += i32::from(middlegame) * times.into();
        self.endgame += i32::from(endgame) * times.into();
    }

    pub(super) fn add_each(&mut self, weight: Weight, squares: BitBoard) {
        self.add(weight, squares.len() as i32);
    }

    /// This score minus `other`, blended by the game phase of `board`.
    pub(super) fn lead(&self, other: &Self, board: &Board) -> i32 {
        const FULL: u32 = 24;
        let minors = board.pieces(Piece::Knight) | board.pieces(Piece::Bishop);
        let majors = 2 * board.pieces(Piece::Rook).len() + 4 * board.pieces(Piece::Queen).len();
        let left = (minors.len() + majors).min(FULL);
        let middlegame = (self.middlegame - other.middlegame) * left as i32;
        (middlegame + (self.endgame - other.endgame) * (FULL - left) as i32) / FULL as i32
    }
}
