//! Bitboards, or sets of cells: the cell (x, y) is bit 8y + x.

use crate::Cell;

const WEST_COLUMN: u64 = 0x0101_0101_0101_0101;

pub(super) const fn bit(cell: Cell) -> u64 {
    1 << (8 * cell.y + cell.x)
}

/// The cells of a square board of at most 8 by 8.
pub(super) fn square(size: u8) -> u64 {
    (WEST_COLUMN >> (8 * (8 - size))) * ((1 << size) - 1)
}

/// The eight cells around `cell`, or as many as an 8 by 8 board has.
pub(super) const fn around(cell: Cell) -> u64 {
    let centre = bit(cell);
    let row = centre | (centre << 1 & !WEST_COLUMN) | (centre & !WEST_COLUMN) >> 1;
    (row | row << 8 | row >> 8) ^ centre
}

/// The cells of `set`, row by row.
pub(super) fn cells(mut set: u64) -> impl Iterator<Item = Cell> {
    // A counted range tells `Vec::extend` the exact length, which makes it a tight loop.
    (0..set.count_ones()).map(move |_| {
        let index = set.trailing_zeros() as u8;
        set &= set - 1;
        Cell::new(index % 8, index / 8)
    })
}
