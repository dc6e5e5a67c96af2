//! Random moves that depend on a seed alone.

use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

pub(crate) struct SeededRng(Pcg64);

impl SeededRng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    /// Picks one of the `legal` moves, of which there must be at least one.
    pub(crate) fn pick<'a>(&mut self, legal: &'a [String]) -> &'a String {
        &legal[self.below(legal.len())]
    }

    /// A number from 0 up to, and not including, `limit`.
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        // Plain arithmetic, since a library's sampling may change and stored runs must not.
        (self.0.next_u64() % limit as u64) as usize
    }
}
