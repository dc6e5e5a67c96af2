//! A short stand-in for a move, for the tables that remember moves.

use std::hash::{Hash, Hasher};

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
