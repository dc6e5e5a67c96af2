//! Santorini's options and state, and the board that a state describes.

use serde::{Deserialize, Serialize};

use super::about::ABOUT;
use super::board::{Board, DOME};
use crate::Seat::{First, Second};
use crate::state::{ToMove, invalid, read_cell};
use crate::{Cell, RulesError, Seat};

/// The size of the board and the order of placement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RuleSet {
    /// 6 by 6, with the players placing in turn.
    #[default]
    Course,
    /// 5 by 5, with each player placing both workers at once.
    Published,
}

impl RuleSet {
    pub(super) fn size(self) -> u8 {
        match self {
            Self::Course => 6,
            Self::Published => 5,
        }
    }

    pub(super) fn placement_order(self) -> [Seat; 4] {
        match self {
            Self::Course => [First, Second, First, Second],
            Self::Published => [First, First, Second, Second],
        }
    }

    pub(super) fn empty_board(self) -> Board {
        Board::empty(self.size()).expect("both rule sets have a valid size")
    }
}

/// The options of Santorini.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Which rules apply.
    pub rules: RuleSet,
}

/// A position as engines see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    #[serde(default)]
    pub(super) to_move: ToMove,
    heights: Vec<Vec<u8>>,
    workers: Workers,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Workers {
    first: Vec<String>,
    second: Vec<String>,
}

impl State {
    pub(super) fn new(to_move: ToMove, board: &Board) -> Self {
        let size = board.size();
        let row = |y| (0..size).map(|x| board.level(Cell::new(x, y))).collect();
        let [first, second] =
            Seat::BOTH.map(|seat| board.cells_of(seat).iter().map(Cell::to_string).collect());
        Self { to_move, heights: (0..size).map(row).collect(), workers: Workers { first, second } }
    }

    /// The rules whose board is the size of this one.
    pub(super) fn implied_rules(&self) -> Option<RuleSet> {
        let fits = |rules: &RuleSet| usize::from(rules.size()) == self.heights.len();
        [RuleSet::Course, RuleSet::Published].into_iter().find(fits)
    }

    /// The buildings and workers, once validated.
    pub(super) fn board(&self, rules: RuleSet) -> Result<Board, RulesError> {
        let mut board = self.buildings(rules)?;
        let workers = [&self.workers.first, &self.workers.second];
        for seat in Seat::BOTH {
            let field = format!("workers.{}", ABOUT.seats[seat]);
            for name in workers[seat] {
                let cell = read_cell(&field, name, board.size())?;
                board.place(seat, cell).or_else(|why| invalid(format!("{field}: {why}")))?;
            }
        }
        let order = rules.placement_order();
        let due = order[..board.worker_count()].iter().filter(|&&seat| seat == First).count();
        if board.cells_of(First).len() != due {
            let order = order.map(|seat| ABOUT.seats[seat]).join(", ");
            return invalid(format!("workers are placed in the order {order}"));
        }
        if board.worker_count() < order.len() && board.levels_built() > 0 {
            return invalid("nothing is built until all four workers are placed");
        }
        Ok(board)
    }

    fn buildings(&self, rules: RuleSet) -> Result<Board, RulesError> {
        let (rows, size) = (self.heights.len(), usize::from(rules.size()));
        if rows != size {
            return invalid(format!(
                "heights has {rows} rows: there are 6 with rules=course and 5 with rules=published"
            ));
        }
        let mut board = rules.empty_board();
        for (row, y) in self.heights.iter().zip(0..) {
            if row.len() != size {
                return invalid(format!("heights[{y}] has {} cells, not {size}", row.len()));
            }
            for (&height, x) in row.iter().zip(0..) {
                let cell = Cell::new(x, y);
                if height > DOME {
                    return invalid(format!("{cell} has height {height}: heights run from 0 to 4"));
                }
                for _ in 0..height {
                    board.raise(cell);
                }
            }
        }
        Ok(board)
    }
}
