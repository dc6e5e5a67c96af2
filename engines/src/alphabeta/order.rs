//! The order in which moves are tried. The sooner the best comes, the more is cut off.

use super::MAX_PLY;
use super::move_hash::Tag;
use super::node::{Node, Window};
use crate::evaluation::Evaluate;

// The ranks, from the top. A quiet move has the sum of two merits, and a losing one less.
const REMEMBERED: i32 = 1 << 20;
const WINNING: i32 = 1 << 18;
const KILLER: i32 = 1 << 16;
const MAX_MERIT: i32 = 1 << 13;
const LOSING: i32 = -WINNING;

/// How many places there are for the merits of single moves.
const OWN_MERITS: usize = 1 << 14;

/// A move and its place in the order.
#[derive(Clone, Copy)]
pub(super) struct Ranked<M> {
    pub(super) legal: M,
    pub(super) tag: Tag,
    pub(super) is_quiet: bool,
    rank: i32,
}

impl<M> Ranked<M> {
    /// Whether nothing in particular speaks for it.
    pub(super) fn is_ordinary(&self) -> bool {
        self.rank < KILLER
    }

    /// By how many plies to shorten the search of this ordinary move, after `tried` others.
    pub(super) fn reduction(&self, depth: i32, tried: usize, window: Window) -> i32 {
        if depth < 3 || tried < 2 {
            return 0;
        }
        let late = (depth.ilog2() * (tried + 1).ilog2()) as i32 / 4;
        let merit = (2 * self.rank / MAX_MERIT).clamp(-1, 2);
        (late + i32::from(window.is_narrow()) - merit).clamp(0, depth - 2)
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

/// What one thread has learnt about quiet moves.
pub(super) struct Order {
    /// For each ply, the last two that caused a cut-off.
    killers: [[Option<Tag>; 2]; MAX_PLY],
    /// For each seat, how well moves have done anywhere in the tree: the history heuristic.
    merits: Vec<[i16; 2]>,
}

impl Order {
    pub(super) fn new() -> Self {
        Self { killers: [[None; 2]; MAX_PLY], merits: vec![[0; 2]; OWN_MERITS + (1 << 16)] }
    }

    /// Places a move at `node`. The table `remembered` the best one.
    pub(super) fn rank<G: Evaluate>(
        &self,
        game: &G,
        legal: G::Move,
        node: Node,
        remembered: Option<Tag>,
    ) -> Ranked<G::Move> {
        let (tag, urgency) = (Tag::of(legal), game.urgency(legal));
        let rank = match urgency {
            _ if remembered == Some(tag) => REMEMBERED,
            1.. => WINNING + urgency,
            ..0 => LOSING + urgency,
            0 if self.killers[node.ply][0] == Some(tag) => KILLER + 1,
            0 if self.killers[node.ply][1] == Some(tag) => KILLER,
            0 => places(tag, node).map(|at| i32::from(self.merits[at][node.seat])).iter().sum(),
        };
        Ranked { legal, tag, is_quiet: urgency == 0, rank }
    }

    /// Notes that the last of the moves `tried` caused a cut-off, and that the others did not.
    pub(super) fn learn<M>(&mut self, tried: &[Ranked<M>], node: Node) {
        let Some((best, others)) = tried.split_last().filter(|(best, _)| best.is_quiet) else {
            return;
        };
        let [latest, _] = self.killers[node.ply];
        if latest != Some(best.tag) {
            self.killers[node.ply] = [Some(best.tag), latest];
        }
        let credit = (150 * node.depth - 100).min(MAX_MERIT / 6);
        self.credit(best.tag, node, credit);
        for other in others.iter().filter(|other| other.is_quiet) {
            self.credit(other.tag, node, -credit);
        }
    }

    /// Old merit fades as new comes in, which keeps it within `MAX_MERIT`.
    fn credit(&mut self, tag: Tag, node: Node, amount: i32) {
        for place in places(tag, node) {
            let merit = &mut self.merits[place][node.seat];
            *merit += (amount - i32::from(*merit) * amount.abs() / MAX_MERIT) as i16;
        }
    }
}

/// Where a move's two merits are kept: its own, and that as an answer to the move before it.
fn places(tag: Tag, node: Node) -> [usize; 2] {
    [usize::from(tag.0 >> 2), OWN_MERITS + usize::from(tag.0 ^ node.last.0.rotate_left(7))]
}
