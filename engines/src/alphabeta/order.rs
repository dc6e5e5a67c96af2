//! Move ordering: the table's move, winning captures, killers, then the history heuristic.

use super::MAX_PLY;
use super::move_hash::MoveHash;
use super::node::{Node, Window};
use crate::evaluation::Evaluate;

// The ranks, from the top. A quiet move's rank is the sum of its two history scores.
const TT_MOVE: i32 = 1 << 20;
const WINNING: i32 = 1 << 18;
const KILLER: i32 = 1 << 16;
const MAX_HISTORY: i32 = 1 << 13;
const LOSING: i32 = -WINNING;

/// The slots for single moves in the history table. The counter-move slots follow them.
const MOVE_SLOTS: usize = 1 << 14;

/// A move and its rank in the ordering.
#[derive(Clone, Copy)]
pub(super) struct Ranked<M> {
    pub(super) legal: M,
    pub(super) hash: MoveHash,
    pub(super) is_quiet: bool,
    rank: i32,
}

impl<M> Ranked<M> {
    /// Whether the move ranks below the killers, and so may be reduced or pruned.
    pub(super) fn is_ordinary(&self) -> bool {
        self.rank < KILLER
    }

    /// The late move reduction of this ordinary move, in plies, after `tried` others.
    pub(super) fn reduction(&self, depth: i32, tried: usize, window: Window) -> i32 {
        if depth < 3 || tried < 2 {
            return 0;
        }
        let late = (depth.ilog2() * (tried + 1).ilog2()) as i32 / 4;
        let history = (2 * self.rank / MAX_HISTORY).clamp(-1, 2);
        (late + i32::from(window.is_null()) - history).clamp(0, depth - 2)
    }
}

/// Brings the best of `moves[tried..]` to their front. Most lists are cut off long before their
/// end, so this is cheaper than sorting.
pub(super) fn next<M: Copy>(moves: &mut [Ranked<M>], tried: usize) -> Ranked<M> {
    let (mut best, mut rank) = (tried, moves[tried].rank);
    for (index, other) in moves.iter().enumerate().skip(tried + 1) {
        if other.rank > rank {
            (best, rank) = (index, other.rank);
        }
    }
    moves.swap(tried, best);
    moves[tried]
}

/// One thread's killer moves and history table.
pub(super) struct MoveOrder {
    /// For each ply, the last two quiet moves that caused a cut-off.
    killers: [[Option<MoveHash>; 2]; MAX_PLY],
    /// By slot and seat, how well a quiet move has done anywhere in the tree.
    history: Vec<[i16; 2]>,
}

impl MoveOrder {
    pub(super) fn new() -> Self {
        Self { killers: [[None; 2]; MAX_PLY], history: vec![[0; 2]; MOVE_SLOTS + (1 << 16)] }
    }

    /// Ranks a move at `node`. `tt_move` is the transposition table's best move there.
    pub(super) fn rank<G: Evaluate>(
        &self,
        game: &G,
        legal: G::Move,
        node: Node,
        tt_move: Option<MoveHash>,
    ) -> Ranked<G::Move> {
        let (hash, order_score) = (MoveHash::of(legal), game.order_score(legal));
        let rank = match order_score {
            _ if tt_move == Some(hash) => TT_MOVE,
            1.. => WINNING + order_score,
            ..0 => LOSING + order_score,
            0 if self.killers[node.ply][0] == Some(hash) => KILLER + 1,
            0 if self.killers[node.ply][1] == Some(hash) => KILLER,
            0 => slots(hash, node).map(|at| i32::from(self.history[at][node.seat])).iter().sum(),
        };
        Ranked { legal, hash, is_quiet: order_score == 0, rank }
    }

    /// Notes that the last of the moves `tried` caused a cut-off, and that the others did not.
    pub(super) fn record_cutoff<M>(&mut self, tried: &[Ranked<M>], node: Node) {
        let Some((best, others)) = tried.split_last().filter(|(best, _)| best.is_quiet) else {
            return;
        };
        let [latest, _] = self.killers[node.ply];
        if latest != Some(best.hash) {
            self.killers[node.ply] = [Some(best.hash), latest];
        }
        let credit = (150 * node.depth - 100).min(MAX_HISTORY / 6);
        self.credit(best.hash, node, credit);
        for other in others.iter().filter(|other| other.is_quiet) {
            self.credit(other.hash, node, -credit);
        }
    }

    /// Updates a move's history scores. Old values decay, so they stay within `MAX_HISTORY`.
    fn credit(&mut self, hash: MoveHash, node: Node, amount: i32) {
        for slot in slots(hash, node) {
            let history = &mut self.history[slot][node.seat];
            *history += (amount - i32::from(*history) * amount.abs() / MAX_HISTORY) as i16;
        }
    }
}

/// A move's two slots in the history table: its own, and that as a reply to the previous move.
fn slots(hash: MoveHash, node: Node) -> [usize; 2] {
    [usize::from(hash.0 >> 2), MOVE_SLOTS + usize::from(hash.0 ^ node.last.0.rotate_left(7))]
}
