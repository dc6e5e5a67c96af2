//! The bundled engines' random number generator.

use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A generator whose output depends on its seed alone.
pub(crate) struct SeededRng(Pcg64Mcg);

impl SeededRng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A number below `bound`. Not `rand`'s sampling, which may change and so change the games.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A generator seeded from this one, for another thread.
    pub(crate) fn split(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }
}
