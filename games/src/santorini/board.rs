//! Santorini's board: buildings and workers, with the interface of Northeastern's course.

use std::fmt;

use super::about::ABOUT;
use super::bitboard;
use super::direction::Direction;
use crate::{Cell, Seat};

/// The level that nothing stands on or is built on.
pub(super) const DOME: u8 = 4;

/// One of the four workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Worker {
    player: Seat,
    index: u8,
}

impl Worker {
    /// The workers of `player`, in order of placement.
    pub const fn of(player: Seat) -> [Self; 2] {
        [Self { player, index: 0 }, Self { player, index: 1 }]
    }

    /// The worker's owner.
    pub const fn player(self) -> Seat {
        self.player
    }

    /// The worker's number: 1 or 2, in order of placement.
    pub const fn number(self) -> u8 {
        self.index + 1
    }
}

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}'s worker {}", ABOUT.seats[self.player], self.number())
    }
}

/// A precondition of the board that was not met. The board is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// No board has this size.
    #[error("a board has 2 to 8 cells along each side, not {0}")]
    Size(u8),
    /// The board has no such cell.
    #[error("{0} is off the board")]
    OffBoard(Cell),
    /// The board ends in this direction from this cell.
    #[error("there is no cell {1} of {0}")]
    OverEdge(Cell, Direction),
    /// A worker stands on this cell.
    #[error("{0} has a worker")]
    Occupied(Cell),
    /// This cell is at level 4.
    #[error("{0} has a dome (level 4)")]
    Dome(Cell),
    /// This worker has not been placed.
    #[error("{0} is not on the board")]
    NotPlaced(Worker),
    /// Both of this player's workers have been placed.
    #[error("{} has placed both workers", ABOUT.seats[*.0])]
    AllPlaced(Seat),
}

/// Buildings and workers. It keeps workers on distinct cells of the board and below level 4, and
/// leaves the rest to the rules: whose turn it is, how far a worker may climb, and who has won.
///
/// ```
/// use bot_arbiter_games::santorini::{Board, BoardError, Direction};
/// use bot_arbiter_games::{Cell, Seat};
///
/// let [a1, b1, c1, d1] = [0, 1, 2, 3].map(|x| Cell::new(x, 0));
/// let mut board = Board::new(6, [[a1, b1], [c1, d1]])?;
/// let [worker, _] = board.workers(Seat::First)?;
///
/// board.move_worker(worker, Direction::South)?;
/// board.build(worker, Direction::North)?;
/// assert_eq!(board.height_toward(worker, Direction::North), Ok(1));
/// assert_eq!(board.move_worker(worker, Direction::NorthEast), Err(BoardError::Occupied(b1)));
/// # Ok::<(), BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// Element n has the cells that are higher than level n.
    above: [u64; DOME as usize],
    occupied: u64,
    whole: u64,
    /// By player, where the workers are. Only the first `placed` of each mean anything.
    cells: [[Cell; 2]; 2],
    placed: [u8; 2],
    size: u8,
}

impl Board {
    /// A flat board with each player's two workers on distinct cells.
    pub fn new(size: u8, workers: [[Cell; 2]; 2]) -> Result<Self, BoardError> {
        let mut board = Self::empty(size)?;
        for player in Seat::BOTH {
            for cell in workers[player] {
                board.place(player, cell)?;
            }
        }
        Ok(board)
    }

    /// A flat board with no workers yet.
    pub fn empty(size: u8) -> Result<Self, BoardError> {
        if !(2..=8).contains(&size) {
            return Err(BoardError::Size(size));
        }
        let (whole, cells) = (bitboard::square(size), [[Cell::new(0, 0); 2]; 2]);
        Ok(Self { above: [0; DOME as usize], occupied: 0, whole, cells, placed: [0; 2], size })
    }

    /// Puts the next worker of `player` on a free cell.
    pub fn place(&mut self, player: Seat, cell: Cell) -> Result<Worker, BoardError> {
        let next = Worker::of(player).into_iter().find(|&worker| !self.has_worker(worker));
        let worker = next.ok_or(BoardError::AllPlaced(player))?;
        self.check_free(cell)?;
        self.add(player, cell);
        Ok(worker)
    }

    /// The cells along each side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// Whether `player` has a worker on the board.
    pub fn has_player(&self, player: Seat) -> bool {
        self.placed[player] > 0
    }

    /// Whether `worker` is on the board.
    pub fn has_worker(&self, worker: Worker) -> bool {
        worker.index < self.placed[worker.player]
    }

    /// The two workers of `player`, once both are on the board.
    pub fn workers(&self, player: Seat) -> Result<[Worker; 2], BoardError> {
        let workers = Worker::of(player);
        workers.iter().try_for_each(|&worker| self.cell_of(worker).map(drop))?;
        Ok(workers)
    }

    /// Where the workers that `player` has placed are, in order of placement.
    #[inline]
    pub fn cells_of(&self, player: Seat) -> &[Cell] {
        &self.cells[player][..self.placed[player].into()]
    }

    /// Where `worker` is.
    pub fn cell_of(&self, worker: Worker) -> Result<Cell, BoardError> {
        let cell = self.cells_of(worker.player).get(usize::from(worker.index));
        cell.copied().ok_or(BoardError::NotPlaced(worker))
    }

    /// The worker on `cell`, if there is one.
    pub fn worker_at(&self, cell: Cell) -> Option<Worker> {
        Seat::BOTH.into_iter().flat_map(Worker::of).find(|&worker| self.cell_of(worker) == Ok(cell))
    }

    /// The directions in which `worker` has a neighbouring cell, whatever is on it.
    pub fn directions(&self, worker: Worker) -> Result<Vec<Direction>, BoardError> {
        self.cell_of(worker)?;
        let leads_somewhere = |&direction: &Direction| self.neighbour(worker, direction).is_ok();
        Ok(Direction::ALL.into_iter().filter(leads_somewhere).collect())
    }

    /// Whether a step by `worker` in `direction` stays on the board.
    pub fn stays_on_board(&self, worker: Worker, direction: Direction) -> Result<bool, BoardError> {
        self.cell_of(worker)?;
        Ok(self.neighbour(worker, direction).is_ok())
    }

    /// The level of `cell`, from 0 to 4.
    pub fn height(&self, cell: Cell) -> Result<u8, BoardError> {
        if self.contains(cell) { Ok(self.level(cell)) } else { Err(BoardError::OffBoard(cell)) }
    }

    /// The buildings as sets of cells, for a search: element n has the cells that are higher than
    /// level n, and the cell (x, y) is bit 8y + x.
    pub fn storeys(&self) -> [u64; 4] {
        self.above
    }

    /// The level that `worker` stands on.
    pub fn height_under(&self, worker: Worker) -> Result<u8, BoardError> {
        Ok(self.level(self.cell_of(worker)?))
    }

    /// The level of the cell one step from `worker`.
    pub fn height_toward(&self, worker: Worker, direction: Direction) -> Result<u8, BoardError> {
        Ok(self.level(self.neighbour(worker, direction)?))
    }

    /// Whether the cell one step from `worker` is free of workers.
    pub fn is_free_toward(&self, worker: Worker, direction: Direction) -> Result<bool, BoardError> {
        Ok(self.occupied & bitboard::bit(self.neighbour(worker, direction)?) == 0)
    }

    /// Moves `worker` one step, to a cell below level 4 that has no worker.
    pub fn move_worker(&mut self, worker: Worker, direction: Direction) -> Result<(), BoardError> {
        let (from, to) = (self.cell_of(worker)?, self.neighbour(worker, direction)?);
        self.check_free(to)?;
        self.shift(worker.player, from, to);
        Ok(())
    }

    /// Adds a level one step from `worker`, to a cell below level 4 that has no worker.
    pub fn build(&mut self, worker: Worker, direction: Direction) -> Result<(), BoardError> {
        let cell = self.neighbour(worker, direction)?;
        self.check_free(cell)?;
        self.raise(cell);
        Ok(())
    }

    fn contains(&self, cell: Cell) -> bool {
        cell.x < self.size && cell.y < self.size
    }

    fn neighbour(&self, worker: Worker, direction: Direction) -> Result<Cell, BoardError> {
        let from = self.cell_of(worker)?;
        let to = direction.step(from).filter(|&to| self.contains(to));
        to.ok_or(BoardError::OverEdge(from, direction))
    }
}

/// Operations for the rules, which check a move once and then play it unchecked.
impl Board {
    /// Whether `cell` can be stepped on or built on.
    pub(super) fn check_free(&self, cell: Cell) -> Result<(), BoardError> {
        match self.height(cell)? {
            DOME => Err(BoardError::Dome(cell)),
            _ if self.occupied & bitboard::bit(cell) != 0 => Err(BoardError::Occupied(cell)),
            _ => Ok(()),
        }
    }

    pub(super) fn level(&self, cell: Cell) -> u8 {
        self.above.iter().map(|cells| u8::from(cells & bitboard::bit(cell) != 0)).sum()
    }

    /// The cells that are higher than `level`, which is at most 3.
    pub(super) fn above(&self, level: u8) -> u64 {
        self.above[usize::from(level)]
    }

    /// The cells that can be stepped on or built on.
    #[doc(hidden)]
    #[inline]
    pub fn free(&self) -> u64 {
        self.whole & !self.occupied & !self.above(DOME - 1)
    }

    pub(super) fn worker_count(&self) -> usize {
        usize::from(self.placed[0] + self.placed[1])
    }

    /// How many levels have been built in all.
    pub(super) fn levels_built(&self) -> u32 {
        self.above.iter().map(|cells| cells.count_ones()).sum()
    }

    pub(super) fn add(&mut self, player: Seat, cell: Cell) {
        self.cells[player][usize::from(self.placed[player])] = cell;
        self.placed[player] += 1;
        self.occupied |= bitboard::bit(cell);
    }

    pub(super) fn shift(&mut self, player: Seat, from: Cell, to: Cell) {
        let cells = &mut self.cells[player];
        cells[usize::from(cells[0] != from)] = to;
        self.occupied ^= bitboard::bit(from) | bitboard::bit(to);
    }

    /// Adds a level to `cell`, and returns the level that it had.
    pub(super) fn raise(&mut self, cell: Cell) -> u8 {
        let level = self.level(cell);
        self.above[usize::from(level)] |= bitboard::bit(cell);
        level
    }
}
