//! A node of the search tree, and the alpha-beta window.

use bot_arbiter_games::Seat;

use super::move_hash::MoveHash;
use super::score::INFINITY;

/// The alpha-beta window: the mover is sure of `alpha`, and the opponent will not allow `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The null window, which only asks whether a score is above `alpha`.
    pub(super) fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    pub(super) fn is_null(self) -> bool {
        self.beta - self.alpha == 1
    }

    pub(super) fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// A node of the search tree.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The seat from whose side scores are counted.
    pub(super) seat: Seat,
    /// The plies from the root.
    pub(super) ply: usize,
    /// The plies still to search. At zero and below, the search is a quiescence search.
    pub(super) depth: i32,
    /// The move last tried: the one that led here, until one is played from here.
    pub(super) last: MoveHash,
}

impl Node {
    /// A child node, with `plies` less to search. A reduction stops at depth zero.
    pub(super) fn child(self, plies: i32) -> Self {
        Self { ply: self.ply + 1, depth: (self.depth - plies).max(self.depth.min(1) - 1), ..self }
    }
}
