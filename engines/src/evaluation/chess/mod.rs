//! The evaluation of Chess, in centipawns.

mod endgame;
mod exchange;
pub(super) mod geometry;
mod pawns;
mod pieces;
mod tapered;
mod weights;

use bot_arbiter_games::Seat;
use bot_arbiter_games::chess::{Chess, Move};

use super::{Evaluate, MAX_EVAL, Pruning};

impl Evaluate for Chess {
    const PRUNING: Pruning =
        Pruning { margin: Some(80), reduce_late_moves: true, extend_up_to_replies: usize::MAX };

    fn evaluate(&self, _: Seat) -> i32 {
        let board = self.board();
        let us = board.side_to_move();
        let [ours, theirs] = pieces::count(board);
        let lead = ours.lead(&theirs, board);
        let leader = if lead > 0 { us } else { !us };
        lead.signum() * endgame::adjust(board, leader, lead.abs()).min(MAX_EVAL / 2)
    }

    fn is_forced(&self) -> bool {
        !self.board().checkers().is_empty()
    }

    fn noisy_moves(&self, moves: &mut Vec<Move>) {
        exchange::append_noisy(self.board(), moves);
    }

    fn order_score(&self, legal: Move) -> i32 {
        exchange::order_score(self.board(), legal)
    }

    fn try_null_move(&self) -> Option<Self> {
        // With pawns and at most a knight or bishop, zugzwang is common.
        (endgame::material(self.board(), self.board().side_to_move()) > 3)
            .then(|| self.null_move())?
    }
}

#[cfg(test)]
mod tests;
