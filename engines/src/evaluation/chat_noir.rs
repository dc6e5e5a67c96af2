//! The evaluation of Chat Noir: the cat's escape routes.
//!
//! The keeper can block one way on from each cell, so a cell is only a step further from the edge
//! than its *second* nearest neighbour: its two-distance. A cat on a cell that has no two-distance
//! is lost, since the keeper need only ever block its one good step.

mod playout;

use bot_arbiter_games::chat_noir::{CAT, ChatNoir};
use bot_arbiter_games::{Cell, Seat};

use super::{Evaluate, Pruning};

/// The rows of the largest board.
const ROWS: usize = 25;
/// Every bit of the rows whose y is even. Their neighbours above and below lie to the left.
const EVEN: Rows = {
    let (mut rows, mut y) = ([0; ROWS], 0);
    while y < ROWS {
        rows[y] = u32::MAX;
        y += 2;
    }
    rows
};

/// A set of cells: bit x of element y.
type Rows = [u32; ROWS];

fn contains(rows: &Rows, cell: Cell) -> bool {
    rows[usize::from(cell.y)] >> cell.x & 1 == 1
}

/// The six cells around one that is not on the edge.
fn ring(Cell { x, y, .. }: Cell) -> [Cell; 6] {
    let left = x + y % 2 - 1;
    let [up, down] = [y - 1, y + 1];
    [(x - 1, y), (x + 1, y), (left, up), (left + 1, up), (left, down), (left + 1, down)]
        .map(|(x, y)| Cell::new(x, y))
}

/// The open cells on the edge.
fn exits(game: &ChatNoir) -> Rows {
    let (mut exits, last) = ([0; ROWS], game.open().len() - 1);
    for (y, open) in game.open().iter().enumerate() {
        exits[y] = if y == 0 || y == last { *open } else { open & (1 | 1 << last) };
    }
    exits
}

/// `set` and the open cells with a neighbour in it, or with two if `twice`. It is `None` if
/// that adds nothing.
#[inline]
fn grow(game: &ChatNoir, set: &Rows, twice: bool) -> Option<Rows> {
    // With an empty row at each end, and no branch, the compiler handles several rows at once.
    let mut padded = [0; ROWS + 2];
    padded[1..=ROWS].copy_from_slice(set);
    let (mut grown, mut added) = (*set, 0);
    for (y, open) in game.open().iter().enumerate().take(ROWS) {
        let aside = |row: u32| (row << 1 & EVEN[y]) | (row >> 1 & !EVEN[y]);
        let [up, level, down] = [padded[y], padded[y + 1], padded[y + 2]];
        let (mut one, mut two) = (0, 0);
        for neighbours in [level << 1, level >> 1, up, aside(up), down, aside(down)] {
            two |= one & neighbours;
            one |= neighbours;
        }
        grown[y] |= open & if twice { two } else { one };
        added |= grown[y] ^ level;
    }
    (added != 0).then_some(grown)
}

fn count(rows: &Rows) -> i32 {
    rows.iter().map(|row| row.count_ones() as i32).sum()
}

/// How many of the cat's steps lead into `set`.
fn steps_into(game: &ChatNoir, set: &Rows) -> i32 {
    ring(game.cat()).into_iter().map(|cell| i32::from(contains(set, cell))).sum()
}

/// Grows a set from the exits until `needed` of the cat's steps lead into it. Returns how many
/// times it grew and what it became, if that ever happens.
fn approach(game: &ChatNoir, twice: bool, needed: i32) -> Option<(i32, Rows)> {
    let (mut distance, mut set) = (0, exits(game));
    while steps_into(game, &set) < needed {
        set = grow(game, &set, twice)?;
        distance += 1;
    }
    Some((distance, set))
}

/// The cells within `steps` steps of the cat.
fn range(game: &ChatNoir, steps: i32) -> Rows {
    let mut set = [0; ROWS];
    set[usize::from(game.cat().y)] = 1 << game.cat().x;
    for _ in 0..steps {
        let Some(grown) = grow(game, &set, false) else { break };
        set = grown;
    }
    set
}

fn for_cat(game: &ChatNoir, mover: Seat) -> i32 {
    // A keeper who is to move will take away one step.
    match approach(game, true, if mover == CAT { 1 } else { 2 }) {
        Some((0, _)) => 10_000,
        // The cat steps to a cell with two exits.
        Some((1, _)) if mover == CAT => 9_000,
        // The fewer cells the cat's routes can use, the sooner the keeper has cut them.
        Some((distance, routes)) => (2_400 + 8 * count(&routes)) / distance - 400,
        // A keeper who makes no mistake has won, and has only to close in.
        None => {
            let room = 4 * count(&range(game, 4)) + 30 * count(&range(game, 1));
            room + approach(game, false, 1).map_or(-9_000, |(distance, _)| -3_000 - 10 * distance)
        }
    }
}

impl Evaluate for ChatNoir {
    const PRUNING: Pruning = Pruning { reduce_late_moves: true, ..Pruning::NONE };

    fn evaluate(&self, mover: Seat) -> i32 {
        if mover == CAT { for_cat(self, mover) } else { -for_cat(self, mover) }
    }
}

#[cfg(test)]
mod tests {
    use bot_arbiter_games::History;
    use bot_arbiter_games::chat_noir::KEEPER;
    use serde_json::json;

    use super::*;

    fn game(cat: &str, board: [&str; 5]) -> ChatNoir {
        let state = json!({"to_move": "keeper", "cat": cat, "board": board});
        History::<ChatNoir>::load(&Default::default(), &state).unwrap().game().clone()
    }

    #[test]
    fn the_cat_does_worse_as_its_ways_out_are_closed() {
        let two_exits = game("c2", ["-....", ".....", ".....", ".....", "-...."]);
        let open = game("c3", ["-....", ".....", ".....", ".....", "-...."]);
        let one_way = game("c3", ["-....", ".##..", ".#...", ".##..", "-...."]);
        let walled_in = game("c3", ["-....", ".###.", ".#..#", ".###.", "-...."]);
        let scores = [two_exits, open, one_way, walled_in].map(|game| -game.evaluate(KEEPER));
        assert!(scores.is_sorted_by(|a, b| a > b), "{scores:?}");
        assert!(scores[1] > 0 && scores[2] < 0, "{scores:?}");
    }

    #[test]
    fn a_single_exit_goes_to_whoever_moves() {
        let game = game("c2", ["-.#..", ".#.#.", "..##.", ".....", "-...."]);
        assert!(game.evaluate(CAT) > 0 && game.evaluate(KEEPER) > 0);
    }

    #[test]
    fn turning_the_board_upside_down_changes_nothing() {
        let mut rows = ["-.#..", "#....", "...#.", ".#...", "-...#"];
        let upright = game("c3", rows);
        rows.reverse();
        for seat in Seat::BOTH {
            assert_eq!(upright.evaluate(seat), game("c3", rows).evaluate(seat));
        }
    }
}
