//! A short hash of a move, for the transposition, killer and history tables.

use std::hash::{Hash, Hasher};

/// A 16-bit hash of a move of any game. A collision can only worsen the move ordering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct MoveHash(pub(super) u16);

impl MoveHash {
    pub(super) fn of(legal: impl Hash) -> Self {
        let mut hasher = FastHasher(1);
        legal.hash(&mut hasher);
        Self((hasher.finish() >> 48) as u16)
    }
}

/// A fast hasher that reads numbers by value so that every machine agrees.
struct FastHasher(u64);

impl Hasher for FastHasher {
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
