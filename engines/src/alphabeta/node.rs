//! Where a search is, and which scores matter there.

use bot_arbiter_games::Seat;

use super::move_hash::Tag;
use super::score::INFINITY;

/// The mover is sure of `alpha`, and the opponent will not allow `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The narrowest, which only asks whether a score is above `alpha`.
    pub(super) fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    pub(super) fn is_narrow(self) -> bool {
        self.beta - self.alpha == 1
    }

    pub(super) fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// A place in the tree.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Whom scores are for.
    pub(super) seat: Seat,
    /// The plies from the root.
    pub(super) ply: usize,
    /// The plies still to search. From zero down, only forced and noisy moves are.
    pub(super) depth: i32,
    /// The move last tried: the one that led here, until one is played from here.
    pub(super) last: Tag,
}

impl Node {
    /// The next place down, with `plies` less to search. A reduction stops at depth zero.
    pub(super) fn below(self, plies: i32) -> Self {
        Self { ply: self.ply + 1, depth: (self.depth - plies).max(self.depth.min(1) - 1), ..self }
    }
}
