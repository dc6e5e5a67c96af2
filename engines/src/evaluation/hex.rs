//! The evaluation of Hex: how far each player is from joining their sides.
//!
//! The measure is the two-distance. The opponent will block the best way on from a cell, so an
//! empty cell is one step further from a side than its *second* nearest neighbour. Cells that
//! touch one cluster of the player's stones count as neighbours, which is why it pays to grow
//! and join clusters.

mod playout;

use bot_arbiter_games::hex::Hex;
use bot_arbiter_games::{Cell, Seat};

use super::Evaluate;

/// The length of a row of a [`Grid`]: the largest board and a border at each end.
const STRIDE: usize = 28;
/// The length of a [`Grid`].
const CELLS: usize = STRIDE * STRIDE;
/// The distance of a cell to which the opponent can bar the way.
const FAR: u8 = 100;
/// The potential of a cell that wins at once: a step from each side.
const WINNING: u8 = 2;

/// The index of `cell` in a [`Grid`].
fn index(cell: Cell) -> usize {
    (usize::from(cell.y) + 1) * STRIDE + usize::from(cell.x) + 1
}

/// The six neighbours of a cell of the board, each next to the one before.
fn ring(at: usize) -> [usize; 6] {
    [at + 1, at + STRIDE, at + STRIDE - 1, at - 1, at - STRIDE, at - STRIDE + 1]
}

/// The cells along the two sides of `seat`, in opposite pairs.
fn sides(size: u8, seat: Seat) -> impl Iterator<Item = [usize; 2]> {
    (0..size).map(move |along| {
        [0, size - 1].map(|end| index([Cell::new(along, end), Cell::new(end, along)][seat]))
    })
}

/// A value for each cell of a board, and for a border that makes edge tests unnecessary.
type Grid<T> = [T; CELLS];

/// What a cell is to the player whose distances are being measured.
#[derive(Clone, Copy, PartialEq)]
enum CellKind {
    Empty,
    Stone,
    /// The opponent's, off the board, or reached twice already.
    Closed,
}

/// A breadth-first search from one side, which enters an empty cell once two others reach it.
struct TwoDistance {
    kinds: Grid<CellKind>,
    /// The cell from which each cell was first reached, or 0.
    first: Grid<u16>,
    distance: Grid<u8>,
    queue: Grid<u16>,
    queued: usize,
}

impl TwoDistance {
    fn distances(kinds: &Grid<CellKind>, side: impl Iterator<Item = usize>) -> Grid<u8> {
        let (first, distance, queue) = ([0; CELLS], [FAR; CELLS], [0; CELLS]);
        let mut search = Self { kinds: *kinds, first, distance, queue, queued: 0 };
        for at in side {
            // A side cannot be blocked, so it counts twice, as two cells of the border.
            search.reach(at, 1, 1);
            search.reach(at, 2, 1);
        }
        let mut next = 0;
        while next < search.queued {
            let from = search.queue[next];
            search.spread(from.into(), from, FAR.min(search.distance[usize::from(from)] + 1));
            next += 1;
        }
        search.distance
    }

    fn spread(&mut self, around: usize, from: u16, distance: u8) {
        for at in ring(around) {
            self.reach(at, from, distance);
        }
    }

    #[inline(always)]
    fn reach(&mut self, at: usize, from: u16, distance: u8) {
        let (kinds, first) = (self.kinds[at], self.first[at]);
        if kinds == CellKind::Closed || first == from {
            return;
        }
        match first {
            0 => self.first[at] = from,
            _ => self.kinds[at] = CellKind::Closed,
        }
        if kinds == CellKind::Stone {
            self.spread(at, from, distance);
        } else if first != 0 {
            self.distance[at] = distance;
            self.queue[self.queued] = at as u16;
            self.queued += 1;
        }
    }
}

/// For each empty cell, the sum of its two-distances from the sides of `seat`, up to a limit that
/// stands for "cut off". The lowest lie on the player's best ways across.
fn potentials(hex: &Hex, seat: Seat) -> Grid<u8> {
    let mut kinds = [CellKind::Closed; CELLS];
    for ((mine, theirs), y) in hex.stones(seat).iter().zip(hex.stones(seat.other())).zip(0..) {
        for x in 0..hex.size() {
            let kind = (mine >> x & 1) + 2 * (theirs >> x & 1);
            kinds[index(Cell::new(x, y))] =
                [CellKind::Empty, CellKind::Stone, CellKind::Closed][kind as usize];
        }
    }
    let [near, far] = [0, 1]
        .map(|end| TwoDistance::distances(&kinds, sides(hex.size(), seat).map(|pair| pair[end])));
    let cut_off = cut_off(hex);
    std::array::from_fn(|at| cut_off.min(near[at] + far[at]))
}

/// The potential that stands for "cut off": well above any on an empty board.
fn cut_off(hex: &Hex) -> u8 {
    2 * hex.size() + 6
}

/// The lowest potential of `seat`, and how many cells have it.
fn best_ways(hex: &Hex, seat: Seat) -> (u8, i32) {
    let potentials = potentials(hex, seat);
    let lowest = potentials.iter().copied().min().unwrap_or(FAR);
    let cells: u16 = potentials.iter().map(|&potential| u16::from(potential == lowest)).sum();
    (lowest, if lowest == cut_off(hex) { 0 } else { cells.into() })
}

impl Evaluate for Hex {
    fn evaluate(&self, mover: Seat) -> i32 {
        let (mine, my_ways) = best_ways(self, mover);
        if mine == WINNING {
            return 15_000;
        }
        let (theirs, their_ways) = best_ways(self, mover.other());
        100 * (i32::from(theirs) - i32::from(mine)) + 4 * (my_ways.min(24) - their_ways.min(24))
    }
}

#[cfg(test)]
mod tests {
    use bot_arbiter_games::History;
    use serde_json::json;

    use super::*;

    /// The position with these rows, the bottom one first.
    pub(super) fn hex(rows: &[impl AsRef<str>]) -> Hex {
        let board: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
        let state = json!({"to_move": "x", "board": board});
        History::<Hex>::load(&Default::default(), &state).unwrap().game().clone()
    }

    #[test]
    fn a_stone_is_worth_more_in_the_middle_than_in_a_sharp_corner() {
        let middle = hex(&[".....", ".....", "..x..", ".....", "....."]);
        let corner = hex(&["x....", ".....", ".....", ".....", "....."]);
        assert_eq!(hex(&["....."; 5]).evaluate(Seat::First), 0);
        assert!(middle.evaluate(Seat::First) > corner.evaluate(Seat::First).max(0));
        assert!(middle.evaluate(Seat::Second) < 0);
    }

    #[test]
    fn a_cell_that_joins_both_sides_has_the_winning_potential() {
        let game = hex(&[".x..", ".x..", "o.o.", ".xo."]);
        assert_eq!(best_ways(&game, Seat::First), (WINNING, 1));
        assert_eq!(potentials(&game, Seat::First)[index(Cell::new(1, 2))], WINNING);
    }

    #[test]
    fn mirroring_the_board_and_the_colours_changes_nothing() {
        let game = hex(&["..x..", ".o...", ".xx.o", "...o.", "x...."]);
        let mirrored = hex(&["....o", ".xo..", "o.o..", "...x.", "..x.."]);
        for seat in Seat::BOTH {
            assert_eq!(game.evaluate(seat), mirrored.evaluate(seat.other()));
        }
    }
}
