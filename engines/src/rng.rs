//! The chance that bundled engines play by.

use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Chance that depends on a seed alone.
pub(crate) struct Dice(Pcg64Mcg);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Plain arithmetic, since a library's sampling may change and this engine's games must not.
    pub(crate) fn roll(&mut self, sides: usize) -> usize {
        ((u128::from(self.0.next_u64()) * sides as u128) >> 64) as usize
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.roll(last + 1));
        }
    }

    /// Other dice, for another thread.
    pub(crate) fn split(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }
}
