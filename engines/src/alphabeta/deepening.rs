//! Iterative deepening: the root's moves are searched one ply deeper each time, the best first.

use bot_arbiter_games::Seat;

use super::move_hash::MoveHash;
use super::node::{Node, Window};
use super::score::WIN;
use super::search::{Search, Stopped};
use crate::evaluation::Evaluate;

/// Half the width of the first aspiration window.
const ASPIRATION: i32 = 35;
/// An only move is searched this deep, so that its score means something.
const ONLY_MOVE_DEPTH: u8 = 4;

/// The best line that a search has found, with its score.
#[derive(Clone, Debug)]
pub(super) struct Best<M> {
    /// The depth searched: zero if the search stopped before any move had a score.
    pub(super) depth: u8,
    pub(super) score: i32,
    /// The principal variation. It is never empty.
    pub(super) line: Vec<M>,
}

/// The position to be searched.
#[derive(Clone)]
pub(super) struct Root<'a, G: Evaluate> {
    pub(super) game: &'a G,
    pub(super) mover: Seat,
    /// The legal moves, at least one. Of moves with equal scores, the earlier is chosen.
    pub(super) moves: Vec<G::Move>,
}

impl<G: Evaluate> Root<'_, G> {
    /// Searches to each of `depths` in turn, until stopped or until depth cannot help.
    pub(super) fn deepen(
        mut self,
        search: &mut Search<'_, G>,
        depths: impl Iterator<Item = u8>,
    ) -> Best<G::Move> {
        let mut best = Best { depth: 0, score: 0, line: vec![self.moves[0]] };
        for depth in depths {
            let is_stopped = self.iterate(search, depth, &mut best).is_err();
            let sees_the_end = WIN - best.score.abs() <= depth.into();
            if is_stopped || sees_the_end || self.moves.len() == 1 && depth >= ONLY_MOVE_DEPTH {
                break;
            }
        }
        best
    }

    /// Searches one depth. The previous best move goes first, so a partial result is still usable.
    fn iterate(
        &mut self,
        search: &mut Search<'_, G>,
        depth: u8,
        best: &mut Best<G::Move>,
    ) -> Result<(), Stopped> {
        let mut window = Window::FULL;
        for tried in 0..self.moves.len() {
            let legal = self.moves[tried];
            let node =
                Node { seat: self.mover, ply: 0, depth: depth.into(), last: MoveHash::of(legal) };
            let mut next = self.game.clone();
            next.play(legal);
            let score = match tried {
                0 if depth >= 4 => aspiration_search(search, &next, node, best.score)?,
                0 => search.descend(&next, node, window)?,
                _ => search.scout(&next, node, window, 0)?,
            };
            if score > window.alpha {
                window.alpha = score;
                *best = Best { depth, score, line: [&[legal], search.continuation()].concat() };
                self.moves[..=tried].rotate_right(1);
            }
        }
        Ok(())
    }
}

/// The score of the move to `next`, searched in an aspiration window around the `expected` score.
/// The window is widened if the score falls outside it.
fn aspiration_search<G: Evaluate>(
    search: &mut Search<'_, G>,
    next: &G,
    node: Node,
    expected: i32,
) -> Result<i32, Stopped> {
    for reach in [ASPIRATION, 4 * ASPIRATION] {
        let window = Window { alpha: expected - reach, beta: expected + reach };
        let score = search.descend(next, node, window)?;
        if window.alpha < score && score < window.beta {
            return Ok(score);
        }
    }
    search.descend(next, node, Window::FULL)
}
