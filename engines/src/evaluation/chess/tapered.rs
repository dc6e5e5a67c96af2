//! A value that changes as the pieces come off.

use std::ops::{Add, AddAssign, Mul, Sub};

use bot_arbiter_games::cozy_chess::{Board, Piece};

/// Hundredths of a pawn: in the middlegame, and in the endgame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tapered(pub(super) i32, pub(super) i32);

impl Tapered {
    /// The blend of the two that fits the pieces left on `board`.
    pub(super) fn on(self, board: &Board) -> i32 {
        const FULL: i32 = 24;
        let count = |piece| board.pieces(piece).len() as i32;
        let minors = count(Piece::Knight) + count(Piece::Bishop);
        let left = (minors + 2 * count(Piece::Rook) + 4 * count(Piece::Queen)).min(FULL);
        (self.0 * left + self.1 * (FULL - left)) / FULL
    }
}

impl Add for Tapered {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Tapered {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Tapered {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}
