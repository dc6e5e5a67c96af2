//! The evaluation of Santorini: height, mobility and threats.

use bot_arbiter_games::santorini::{Board, Move, Santorini};
use bot_arbiter_games::{Cell, Game, Seat, Status};

use super::{Evaluate, Pruning};

/// For a worker, by the level that it stands on.
const HEIGHT: [i32; 3] = [0, 130, 380];
/// For each of a worker's first two steps up, by the level that it stands on.
const STEP_UP: [i32; 3] = [25, 70, 120];
/// For each step that a worker has, and again if the step loses no height above the ground.
const STEP: i32 = 5;
/// For each step of a worker's distance from the nearer opponent, by the level that it stands on.
/// Nobody can stop a worker that is high and alone.
const ALONE: [i32; 3] = [0, 20, 60];
/// Against a worker, for each half cell from the middle.
const OFF_CENTRE: i32 = 4;
/// For the player who is to move.
const TEMPO: i32 = 40;

/// A cell as a bitboard, laid out as in [`Board::storeys`].
fn bit(cell: Cell) -> u64 {
    1 << (8 * cell.y + cell.x)
}

/// The cell and those around it, with some that are off the board. No board is wide enough for a
/// row to spill into the next.
fn around(cell: Cell) -> u64 {
    let row = bit(cell) | bit(cell) << 1 | bit(cell) >> 1;
    row | row << 8 | row >> 8
}

/// What the workers of `seat` are worth, and the cells of level 3 that they can step on.
fn workers(board: &Board, free: u64, seat: Seat) -> (i32, u64) {
    let above = board.storeys();
    let (mut worth, mut wins) = (0, 0);
    for &cell in board.cells_of(seat) {
        let level = above[..2].iter().filter(|&storey| storey & bit(cell) != 0).count();
        let steps = around(cell) & free & !above[level + 1];
        let (up, high) = (steps & above[level], steps & above[level.saturating_sub(1)]);
        let distance = |other: &Cell| cell.x.abs_diff(other.x).max(cell.y.abs_diff(other.y));
        let alone = board.cells_of(seat.other()).iter().map(distance).min().unwrap_or(0).min(4);
        let off_centre = [cell.x, cell.y].map(|along| (2 * along).abs_diff(board.size() - 1));

        worth += HEIGHT[level]
            + STEP_UP[level] * up.count_ones().min(2) as i32
            + STEP * (steps.count_ones() + high.count_ones()) as i32
            + ALONE[level] * i32::from(alone)
            - OFF_CENTRE * i32::from(off_centre[0] + off_centre[1]);
        wins |= steps & above[2];
    }
    (worth, wins)
}

impl Evaluate for Santorini {
    const PRUNING: Pruning = Pruning { reduce_late_moves: true, ..Pruning::NONE };

    fn evaluate(&self, mover: Seat) -> i32 {
        let (board, free) = (self.board(), self.board().free());
        let (mine, my_wins) = workers(board, free, mover);
        if my_wins != 0 {
            return 15_000;
        }
        let (theirs, their_wins) = workers(board, free, mover.other());
        // One dome stops only one threat.
        let double_threat = if their_wins.count_ones() > 1 { 8_000 } else { 0 };
        TEMPO + mine - theirs - double_threat
    }

    /// Whether the opponent threatens to climb to level 3.
    fn is_forced(&self) -> bool {
        let (board, above) = (self.board(), self.board().storeys());
        let Status::ToMove(mover) = self.status() else { return false };
        let threatens =
            |&cell: &Cell| above[1] & bit(cell) != 0 && around(cell) & above[2] & !above[3] != 0;
        board.cells_of(mover.other()).iter().any(threatens)
    }

    fn order_score(&self, legal: Move) -> i32 {
        let level = |cell| i32::from(self.board().height(cell).unwrap_or(0));
        match legal {
            Move::Climb { .. } => 1_000,
            Move::Turn { from, to, .. } if level(to) > level(from) => 100 * level(to),
            _ => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use bot_arbiter_games::History;
    use serde_json::json;

    use super::*;

    /// A board with these levels in its top two rows.
    fn game(top: [[u8; 6]; 2], first: [&str; 2], second: [&str; 2]) -> Santorini {
        let heights = [top[0], top[1], [0; 6], [0; 6], [0; 6], [0; 6]];
        let workers = json!({"first": first, "second": second});
        let state = json!({"to_move": "first", "heights": heights, "workers": workers});
        History::<Santorini>::load(&Default::default(), &state).unwrap().game().clone()
    }

    #[test]
    fn a_position_and_its_mirror_image_are_worth_the_same() {
        let game = game([[1, 2, 0, 0, 2, 1], [0, 4, 1, 1, 4, 0]], ["a1", "c4"], ["f1", "d4"]);
        assert_eq!(Seat::BOTH.map(|seat| game.evaluate(seat)), [TEMPO; 2]);
    }

    #[test]
    fn higher_is_better() {
        let on = |level| game([[level, 0, 0, 0, 0, 0], [0; 6]], ["a1", "c4"], ["f1", "d4"]);
        assert!([0, 1, 2].map(|level| on(level).evaluate(Seat::First)).is_sorted_by(|a, b| a < b));
        assert!(on(2).evaluate(Seat::Second) < 0);
    }

    #[test]
    fn one_threat_must_be_answered_and_two_cannot_be() {
        let threats = |a, b| game([[a, 2, b, 0, 0, 0], [0; 6]], ["d2", "c4"], ["b1", "d4"]);
        let games = [threats(0, 4), threats(0, 3), threats(3, 3)];
        assert_eq!(games.each_ref().map(|game| game.is_forced()), [false, true, true]);
        assert_eq!(
            games.each_ref().map(|game| game.evaluate(Seat::First) < -5_000),
            [false, false, true]
        );
        assert_eq!(games.map(|game| game.evaluate(Seat::Second) > 5_000), [false, true, true]);
    }
}
