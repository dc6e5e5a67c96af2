//! The order in which moves are tried. The sooner the best comes, the more is cut off.

use std::hash::{Hash, Hasher};

use bot_arbiter_games::Seat;

use super::MAX_PLY;
use crate::evaluation::Evaluate;

// The ranks, from the top. Quiet moves lie within `MAX_MERIT` of zero, and losing ones below them.
const REMEMBERED: i32 = 1 << 20;
const WINNING: i32 = 1 << 18;
const KILLER: i32 = 1 << 16;
const MAX_MERIT: i32 = 1 << 13;
const LOSING: i32 = -WINNING;

/// A move of any game, in sixteen bits. Two moves may share a tag, which can only spoil the order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tag(pub(super) u16);

impl Tag {
    pub(super) fn of(legal: impl Hash) -> Self {
        let mut mixer = Mixer(1);
        legal.hash(&mut mixer);
        Self((mixer.finish() >> 48) as u16)
    }
}

/// A hasher that is quick, and reads numbers by value so that every machine agrees.
struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u16(&mut self, number: u16) {
        self.write_u64(number.into());
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0.rotate_left(26) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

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
        self.rank <= MAX_MERIT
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
    /// For each tag and seat, how well it has done anywhere: the history heuristic.
    merits: Vec<[i16; 2]>,
}

impl Order {
    pub(super) fn new() -> Self {
        Self { killers: [[None; 2]; MAX_PLY], merits: vec![[0; 2]; 1 << 16] }
    }

    /// Places a move of `mover`, `ply` plies from the root. The table `remembered` the best one.
    pub(super) fn rank<G: Evaluate>(
        &self,
        game: &G,
        legal: G::Move,
        mover: Seat,
        ply: usize,
        remembered: Option<Tag>,
    ) -> Ranked<G::Move> {
        let (tag, urgency) = (Tag::of(legal), game.urgency(legal));
        let rank = match urgency {
            _ if remembered == Some(tag) => REMEMBERED,
            1.. => WINNING + urgency,
            ..0 => LOSING + urgency,
            0 if self.killers[ply][0] == Some(tag) => KILLER + 1,
            0 if self.killers[ply][1] == Some(tag) => KILLER,
            0 => self.merits[usize::from(tag.0)][mover].into(),
        };
        Ranked { legal, tag, is_quiet: urgency == 0, rank }
    }

    /// Notes that the last of the moves `tried` caused a cut-off, and that the others did not.
    pub(super) fn learn<M>(&mut self, tried: &[Ranked<M>], mover: Seat, ply: usize, depth: i32) {
        let Some((best, others)) = tried.split_last().filter(|(best, _)| best.is_quiet) else {
            return;
        };
        let [latest, _] = self.killers[ply];
        if latest != Some(best.tag) {
            self.killers[ply] = [Some(best.tag), latest];
        }
        let credit = (16 * depth * depth).min(MAX_MERIT / 6);
        self.credit(best.tag, mover, credit);
        for other in others.iter().filter(|other| other.is_quiet) {
            self.credit(other.tag, mover, -credit);
        }
    }

    /// Old merit fades as new comes in, which keeps it within `MAX_MERIT`.
    fn credit(&mut self, tag: Tag, mover: Seat, amount: i32) {
        let merit = &mut self.merits[usize::from(tag.0)][mover];
        *merit += (amount - i32::from(*merit) * amount.abs() / MAX_MERIT) as i16;
    }
}
