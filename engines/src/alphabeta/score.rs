//! Scores: evaluations near zero, and beyond them wins and losses with their distance.

use bot_arbiter_games::Seat;

use crate::evaluation::MAX_EVAL;
pub(super) use crate::evaluation::WIN;

/// A bound above every score.
pub(super) const INFINITY: i32 = WIN + 1;

/// What a game that ends `ply` plies from the root is worth to `seat`.
pub(super) fn terminal(winner: Option<Seat>, seat: Seat, ply: usize) -> i32 {
    winner.map_or(0, |winner| if winner == seat { WIN - ply as i32 } else { ply as i32 - WIN })
}

/// Whether `score` is a proven win or a loss.
pub(super) fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVAL
}

/// A score for the table, where a win's distance counts from its own position, not the root.
pub(super) fn to_table(score: i32, ply: usize) -> i16 {
    (if is_decisive(score) { score + score.signum() * ply as i32 } else { score }) as i16
}

/// A score from the table, with a win's distance counted from the root again.
pub(super) fn from_table(stored: i16, ply: usize) -> i32 {
    let score = i32::from(stored);
    if is_decisive(score) { score - score.signum() * ply as i32 } else { score }
}
