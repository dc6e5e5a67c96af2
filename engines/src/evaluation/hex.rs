//! What a position in Hex is worth: how far each player is from joining their sides.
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
/// The number of places in a [`Grid`].
const PLACES: usize = STRIDE * STRIDE;
/// The distance of a cell to which the opponent can bar the way.
const FAR: u8 = 100;
/// The potential of a cell that wins at once: a step from each side.
const WINNING: u8 = 2;

/// The place of `cell` in a [`Grid`].
fn place(cell: Cell) -> usize {
    (usize::from(cell.y) + 1) * STRIDE + usize::from(cell.x) + 1
}

/// The six neighbours of a cell of the board, each next to the one before.
fn ring(at: usize) -> [usize; 6] {
    [at + 1, at + STRIDE, at + STRIDE - 1, at - 1, at - STRIDE, at - STRIDE + 1]
}

/// The cells along the two sides of `seat`, in opposite pairs.
fn sides(size: u8, seat: Seat) -> impl Iterator<Item = [usize; 2]> {
    (0..size).map(move |along| {
        [0, size - 1].map(|end| place([Cell::new(along, end), Cell::new(end, along)][seat]))
    })
}

/// Something for each cell of a board, and for a border that spares every test for an edge.
type Grid<T> = [T; PLACES];

/// What a place means to the player whose distances are being measured.
#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Empty,
    Stone,
    /// The opponent's, off the board, or reached twice already.
    Closed,
}

/// A wave that spreads from one side, and enters an empty cell once it reaches it from two others.
struct Wave {
    ground: Grid<Ground>,
    /// The cell from which each place was first reached, or 0.
    first: Grid<u16>,
    distance: Grid<u8>,
    queue: Grid<u16>,
    queued: usize,
}

impl Wave {
    fn distances(ground: &Grid<Ground>, side: impl Iterator<Item = usize>) -> Grid<u8> {
        let (first, distance, queue) = ([0; PLACES], [FAR; PLACES], [0; PLACES]);
        let mut wave = Self { ground: *ground, first, distance, queue, queued: 0 };
        for at in side {
            // A side cannot be blocked, so it counts twice, as two places of the border.
            wave.reach(at, 1, 1);
            wave.reach(at, 2, 1);
        }
        let mut next = 0;
        while next < wave.queued {
            let from = wave.queue[next];
            wave.spread(from.into(), from, FAR.min(wave.distance[usize::from(from)] + 1));
            next += 1;
        }
        wave.distance
    }

    fn spread(&mut self, around: usize, from: u16, distance: u8) {
        for at in ring(around) {
            self.reach(at, from, distance);
        }
    }

    #[inline(always)]
    fn reach(&mut self, at: usize, from: u16, distance: u8) {
        let (ground, first) = (self.ground[at], self.first[at]);
        if ground == Ground::Closed || first == from {
            return;
        }
        match first {
            0 => self.first[at] = from,
            _ => self.ground[at] = Ground::Closed,
        }
        if ground == Ground::Stone {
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
    let mut ground = [Ground::Closed; PLACES];
    for ((mine, theirs), y) in hex.stones(seat).iter().zip(hex.stones(seat.other())).zip(0..) {
        for x in 0..hex.size() {
            let kind = (mine >> x & 1) + 2 * (theirs >> x & 1);
            ground[place(Cell::new(x, y))] =
                [Ground::Empty, Ground::Stone, Ground::Closed][kind as usize];
        }
    }
    let [near, far] =
        [0, 1].map(|end| Wave::distances(&ground, sides(hex.size(), seat).map(|pair| pair[end])));
    let cut_off = cut_off(hex);
    std::array::from_fn(|at| cut_off.min(near[at] + far[at]))
}

/// Well above a potential on an empty board.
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

    /// The bottom row comes first.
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
        assert_eq!(potentials(&game, Seat::First)[place(Cell::new(1, 2))], WINNING);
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
