//! A node of the search tree: its playout statistics, its proof and its UCT score.
//!
//! Everything in a node is atomic, so that threads share it without a lock, and is seen from the
//! side of the player whose move leads to it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

/// The most that a move's RAVE statistics can weigh, in playouts of its own.
const RAVE_LIMIT: f32 = 1000.0;

/// A number of playouts and the sum of their results, in one word so that one addition adds both.
#[derive(Clone, Copy, Default)]
pub(super) struct Stats(u64);

impl Stats {
    /// Half of the count that the word has room for.
    pub(super) const MAX_COUNT: u32 = 1 << 27;
    const SUM_BITS: u32 = 36;
    const POINTS_FOR_A_WIN: f32 = 256.0;

    /// `count` playouts with a mean result from 0 to 1.
    pub(super) fn of(count: u32, mean: f32) -> Self {
        let points = count as f32 * mean * Self::POINTS_FOR_A_WIN + 0.5;
        Self(u64::from(count) << Self::SUM_BITS | points as u64)
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    fn count(self) -> u32 {
        (self.0 >> Self::SUM_BITS) as u32
    }

    fn points(self) -> u64 {
        self.0 & ((1 << Self::SUM_BITS) - 1)
    }

    fn wins(self) -> f32 {
        self.points() as i64 as f32 / Self::POINTS_FOR_A_WIN
    }
}

/// A proven result (MCTS-Solver), from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Proof {
    Loss = 1,
    Draw,
    Win,
}

impl Proof {
    pub(super) fn result(self) -> f32 {
        f32::from(self as u8 - 1) / 2.0
    }

    /// This result as the opponent sees it.
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// The moves from one position, and where each leads.
pub(super) type Children<M> = Box<[(M, Node<M>)]>;

pub(super) struct Node<M> {
    /// The playouts that went through this node.
    own: AtomicU64,
    /// The prior, and the playouts through the parent in which this move was played at any time.
    rave: AtomicU64,
    proof: AtomicU8,
    /// The move's slot in an `AmafTable`, or 0.
    pub(super) slot: u16,
    pub(super) children: OnceLock<Children<M>>,
}

impl<M> Node<M> {
    pub(super) fn new(prior: Stats, slot: u16) -> Self {
        Self {
            own: 0.into(),
            rave: prior.0.into(),
            proof: 0.into(),
            slot,
            children: OnceLock::new(),
        }
    }

    pub(super) fn playouts(&self) -> u32 {
        Stats(self.own.load(Relaxed)).count()
    }

    /// Counts playouts that are about to be made, and returns the count before them. Until they
    /// [`finish`](Self::finish) they are virtual losses, which sends other threads elsewhere.
    pub(super) fn begin(&self, playouts: u32) -> u32 {
        Stats(self.own.fetch_add(Stats::of(playouts, 0.0).0, Relaxed)).count()
    }

    pub(super) fn finish(&self, results: Stats) {
        self.own.fetch_add(results.points(), Relaxed);
    }

    /// Adds RAVE results. A race between threads may lose some, which costs less than a lock.
    pub(super) fn add_rave(&self, results: Stats) {
        self.rave.store(self.rave.load(Relaxed) + results.0, Relaxed);
    }

    pub(super) fn proof(&self) -> Option<Proof> {
        match self.proof.load(Relaxed) {
            0 => None,
            1 => Some(Proof::Loss),
            2 => Some(Proof::Draw),
            _ => Some(Proof::Win),
        }
    }

    pub(super) fn prove(&self, proof: Proof) {
        self.proof.store(proof as u8, Relaxed);
    }

    /// The expected result, from 0 to 1. It passes from RAVE to the node's own playouts as they grow.
    pub(super) fn value(&self) -> f32 {
        if let Some(proof) = self.proof() {
            return proof.result();
        }
        let [own, rave] = [&self.own, &self.rave].map(|stats| Stats(stats.load(Relaxed)));
        let (own_count, rave_count) = (own.count() as f32, rave.count() as f32);
        // Each RAVE playout counts as 1 / dilution of the node's own.
        let dilution = 1.0 + rave_count * (1.0 / RAVE_LIMIT);
        (own.wins() * dilution + rave.wins()) / (own_count * dilution + rave_count)
    }

    /// The UCT score: the child with the highest gets the next playout.
    pub(super) fn uct(&self, exploration: f32) -> f32 {
        match self.proof() {
            Some(Proof::Win) => f32::MAX,
            Some(Proof::Loss) => -1.0,
            _ => self.value() + exploration / ((self.playouts() + 1) as f32).sqrt(),
        }
    }
}
