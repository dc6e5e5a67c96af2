//! Zobrist hashing: the numbers that position keys are made of.

use crate::Cell;

/// Part of the key while the second seat is to move.
pub(crate) const SECOND_TO_MOVE: u64 = splitmix64(u64::MAX);

/// Part of the key while a thing of some `kind` is on `cell`. Parts are joined by exclusive or.
pub(crate) const fn part(kind: u8, cell: Cell) -> u64 {
    splitmix64((kind as u64) << 16 | (cell.y as u64) << 8 | cell.x as u64)
}

/// SplitMix64. It stands in for a Zobrist table, and leaves the cache to the search.
const fn splitmix64(index: u64) -> u64 {
    let mut bits = index.wrapping_mul(2).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
