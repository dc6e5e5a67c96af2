//! Playouts in Hex: fill the board, answering intrusions into bridges, and see once who has won.
//!
//! A full board has exactly one winner, and stones that are added after a win cannot undo it.

use bot_arbiter_games::hex::{Hex, Move};
use bot_arbiter_games::{Cell, Game, Seat};

use super::{CELLS, Grid, STRIDE, WINNING, index, potentials, ring, sides};
use crate::playout::{AmafTable, Candidate, Playout};
use crate::rng::SeededRng;

/// A stone of each seat. They lie in different bytes, so that shifts gather a ring of both at once.
const STONE: [u16; 2] = [1, 1 << 8];
const EMPTY: u16 = 0;

/// A board whose border is made of stones, each side its owner's. Bridges to a side are then
/// bridges like any other.
struct Board {
    cells: Grid<u16>,
    /// Every empty cell, and some that have been filled since they were listed.
    vacant: Vec<u16>,
    size: u8,
}

impl Board {
    fn of(hex: &Hex) -> Self {
        let size = hex.size();
        let mut board = Self { cells: [EMPTY; CELLS], vacant: Vec::with_capacity(CELLS), size };
        for seat in Seat::BOTH {
            let outwards = [STRIDE, 1][seat];
            for [near, far] in sides(size, seat) {
                board.cells[near - outwards] = STONE[seat];
                board.cells[far + outwards] = STONE[seat];
            }
        }
        // Two corners of the border touch the board. Either owner will do: they must not be empty.
        for corner in [usize::from(size) + 1, (usize::from(size) + 1) * STRIDE] {
            board.cells[corner] = STONE[Seat::Second];
        }
        let rows = hex.stones(Seat::First).iter().zip(hex.stones(Seat::Second));
        for ((first, second), y) in rows.zip(0..) {
            for x in 0..size {
                let at = index(Cell::new(x, y));
                board.cells[at] = (first >> x & 1 | (second >> x & 1) << 8) as u16;
                if board.cells[at] == EMPTY {
                    board.vacant.push(at as u16);
                }
            }
        }
        board
    }

    /// The cell that saves a bridge of `seat` into which the stone on `at` has intruded: an empty
    /// neighbour of it, between two of the seat's stones.
    fn answer(&self, at: usize, seat: Seat, rng: &mut SeededRng) -> Option<usize> {
        let ring = ring(at);
        let stones = (0..6).fold(0, |stones, index| stones | self.cells[ring[index]] << index);
        let mine = stones >> (8 * seat as u16) & 63;
        let answers =
            !(stones | stones >> 8) & (mine << 1 | mine >> 5) & (mine >> 1 | mine << 5) & 63;
        if answers == 0 {
            return None;
        }
        let first = rng.below(6);
        let onwards = ((answers | answers << 6) >> first).trailing_zeros() as usize;
        Some(ring[(first + onwards) % 6])
    }

    fn any_empty(&mut self, rng: &mut SeededRng) -> Option<usize> {
        while !self.vacant.is_empty() {
            let at = usize::from(self.vacant.swap_remove(rng.below(self.vacant.len())));
            if self.cells[at] == EMPTY {
                return Some(at);
            }
        }
        None
    }

    fn fill(&mut self, mut mover: Seat, rng: &mut SeededRng, amaf: &mut AmafTable) {
        let mut answer = None;
        while let Some(at) = answer.or_else(|| self.any_empty(rng)) {
            self.cells[at] = STONE[mover];
            amaf.mark(mover, at);
            mover = mover.other();
            answer = self.answer(at, mover, rng);
        }
    }

    /// Who has won a full board. It follows the line between the two colours from the corner by a1,
    /// with x on one hand and o on the other, and sees at which side it comes out.
    fn winner(&self) -> Seat {
        let beyond = usize::from(self.size) + 1;
        // The stones on either hand, and the cell behind them. Two cells touch both stones.
        let (mut x, mut o, mut behind) = (1, STRIDE, 0);
        loop {
            let ahead = x + o - behind;
            if ahead / STRIDE == beyond {
                return Seat::First;
            } else if ahead % STRIDE == beyond {
                return Seat::Second;
            }
            let hand = if self.cells[ahead] == STONE[Seat::First] { &mut x } else { &mut o };
            behind = std::mem::replace(hand, ahead);
        }
    }
}

impl Playout for Hex {
    const PLAYOUTS: usize = 2;
    const EXPAND_AFTER: u32 = 12;
    const PRIOR_WEIGHT: u32 = 100;
    const EXPLORATION: f32 = 0.003;

    fn slot(_: Seat, legal: Move) -> Option<usize> {
        match legal {
            Move::Place(cell) => Some(index(cell)),
            Move::Swap => None,
        }
    }

    /// Every move, with the highest priors for cells on both players' best ways across.
    fn candidates(&self, mover: Seat) -> Vec<Candidate<Move>> {
        let mut moves = Vec::with_capacity(CELLS);
        self.moves(&mut moves);
        let is_empty = moves.len() == usize::from(self.size()).pow(2) && mover == Seat::First;
        if is_empty && self.options().swap {
            return weak_openings(self.size());
        }
        let [mine, theirs] = [mover, mover.other()].map(|seat| potentials(self, seat));
        let [my_best, their_best] = [&mine, &theirs].map(|all| *all.iter().min().unwrap_or(&0));
        let prior = |legal| match legal {
            // Nothing but its own playouts speaks for a swap, so it must be sure to get some.
            Move::Swap => 0.9,
            Move::Place(cell) if mine[index(cell)] == WINNING => 1.0,
            Move::Place(cell) => {
                let detour = (mine[index(cell)] - my_best) + (theirs[index(cell)] - their_best);
                0.2 + 1.2 / f32::from(2 + detour)
            }
        };
        moves.into_iter().map(|legal| Candidate { legal, prior: prior(legal) }).collect()
    }

    fn play_out(&self, mover: Seat, rng: &mut SeededRng, amaf: &mut AmafTable) -> f32 {
        let mut board = Board::of(self);
        board.fill(mover, rng, amaf);
        f32::from(board.winner() == mover)
    }
}

/// First moves that are hardly worth swapping: those along a side of the opponent's. A search would
/// choose the middle, because its playouts never swap.
fn weak_openings(size: u8) -> Vec<Candidate<Move>> {
    let cells = (1..=size / 2).map(|y| Move::Place(Cell::new(0, y)));
    cells.map(|legal| Candidate { legal, prior: 0.5 }).collect()
}

#[cfg(test)]
mod tests {
    use bot_arbiter_games::Status;

    use super::super::tests::hex;
    use super::*;

    #[test]
    fn the_winner_of_a_full_board_is_the_one_that_the_rules_name() {
        let mut rng = SeededRng::new(1);
        for size in (2..=26).cycle().take(500) {
            let mut board = Board::of(&hex(&vec![".".repeat(size.into()); size.into()]));
            board.fill(Seat::First, &mut rng, &mut AmafTable::new());
            let symbol = |x, y| match board.cells[index(Cell::new(x, y))] {
                EMPTY => panic!("the board is not full"),
                stone => ['o', 'x'][usize::from(stone == STONE[Seat::First])],
            };
            let rows: Vec<String> =
                (0..size).map(|y| (0..size).map(|x| symbol(x, y)).collect()).collect();
            let Status::Over(outcome) = hex(&rows).status() else { panic!("nobody has won") };
            assert_eq!(Some(board.winner()), outcome.winner, "{rows:?}");
        }
    }

    #[test]
    fn an_intrusion_into_a_bridge_is_answered_and_nothing_else_is() {
        let board = Board::of(&hex(&["o....", "xo...", ".xo..", "..x..", "....o"]));
        let answer =
            |x, y| board.answer(index(Cell::new(x, y)), Seat::First, &mut SeededRng::new(1));
        assert_eq!(answer(2, 2), Some(index(Cell::new(1, 3))));
        assert_eq!(answer(0, 0), Some(index(Cell::new(1, 0))), "a bridge to the side");
        assert_eq!(answer(4, 4), None);
    }
}
