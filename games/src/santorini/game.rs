//! The rules of Santorini, on top of its board.

use super::about::ABOUT;
use super::bitboard;
use super::board::{Board, BoardError, DOME};
use super::moves::Move;
use super::state::{Options, RuleSet, State};
use crate::state::{ToMove, invalid};
use crate::{
    About, Cell, Game, IllegalMove, Mark, Outcome, Picture, Piece, RulesError, Seat, Shape, Status,
    key,
};

/// A worker that steps onto this level wins.
const TOP_LEVEL: u8 = 3;

/// A position in Santorini.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Santorini {
    board: Board,
    /// The part of the key that comes from the board.
    board_key: u64,
    rules: RuleSet,
    mover: Seat,
    /// Whether the seat that is not the mover has a worker on level 3.
    climbed: bool,
}

impl Santorini {
    /// The buildings and workers.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Who places next, while there are workers to place.
    fn placer(&self) -> Option<Seat> {
        self.rules.placement_order().get(self.board.worker_count()).copied()
    }

    /// Where the worker on `from` can step.
    fn steps(&self, from: Cell) -> u64 {
        let reach = TOP_LEVEL.min(self.board.level(from) + 1);
        bitboard::around(from) & self.board.free() & !self.board.above(reach)
    }

    /// Whether `seat` has a legal turn. A worker that can step can always build where it stood.
    fn has_turn(&self, seat: Seat) -> bool {
        self.board.cells_of(seat).iter().any(|&from| self.steps(from) != 0)
    }

    /// Sets the mover: the loser of a won game, the next to place, or the seat that `to_move`
    /// names. Failing those, it is derived from the number of levels built.
    fn derive_mover(&mut self, to_move: &ToMove) -> Result<(), RulesError> {
        let named = to_move.seat(&ABOUT)?;
        let climbers: Vec<Seat> = bitboard::cells(self.board.above(TOP_LEVEL - 1))
            .filter_map(|cell| Some(self.board.worker_at(cell)?.player()))
            .collect();
        self.climbed = !climbers.is_empty();
        self.mover = match (&climbers[..], self.placer(), named) {
            ([_, _, ..], ..) => {
                return invalid("only one worker can be on level 3: it ends the game");
            }
            ([winner], ..) => winner.other(),
            ([], Some(placer), Some(seat)) if seat != placer => {
                return invalid(format!(
                    "to_move must be {}, who places next",
                    ABOUT.seats[placer]
                ));
            }
            ([], Some(seat), _) | ([], None, Some(seat)) => seat,
            ([], None, None) => {
                let in_turn = Seat::BOTH[self.board.levels_built() as usize % 2];
                let other_lost = *to_move == ToMove::Null && self.has_turn(in_turn);
                if other_lost { in_turn.other() } else { in_turn }
            }
        };
        to_move.check_null(&self.status())
    }

    fn check_step(&self, from: Cell, to: Cell) -> Result<(), IllegalMove> {
        if !self.board.cells_of(self.mover).contains(&from) {
            return Err(IllegalMove(format!(
                "{} has no worker on {from}",
                ABOUT.seats[self.mover]
            )));
        }
        check_neighbours(from, to)?;
        self.board.check_free(to).map_err(|why| refusal("step", why))?;
        let (low, high) = (self.board.level(from), self.board.level(to));
        if high > low + 1 {
            return Err(IllegalMove(format!("{to} is too high: level {high}, from level {low}")));
        }
        Ok(())
    }

    fn check_build(&self, from: Cell, to: Cell, build: Cell) -> Result<(), IllegalMove> {
        check_neighbours(to, build)?;
        if build == from {
            return Ok(());
        }
        self.board.check_free(build).map_err(|why| refusal("build", why))
    }

    fn step(&mut self, from: Cell, to: Cell) {
        self.board.shift(self.mover, from, to);
        self.board_key ^= worker_key(self.mover, from) ^ worker_key(self.mover, to);
    }
}

fn check_neighbours(from: Cell, to: Cell) -> Result<(), IllegalMove> {
    match from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) {
        1 => Ok(()),
        _ => Err(IllegalMove(format!("{to} is not next to {from}"))),
    }
}

fn refusal(verb: &str, why: BoardError) -> IllegalMove {
    IllegalMove(format!("a worker cannot {verb} there: {why}"))
}

/// The key of a worker on `cell`. A seat's two workers are interchangeable.
fn worker_key(seat: Seat, cell: Cell) -> u64 {
    key::part(DOME + seat as u8, cell)
}

/// The key of the block that takes `cell` from `level` to the next.
fn block_key(level: u8, cell: Cell) -> u64 {
    key::part(level, cell)
}

impl Game for Santorini {
    type Move = Move;
    type Options = Options;
    type State = State;

    const ABOUT: &'static About = &ABOUT;

    fn new(options: &Options, _seed: u64) -> Result<Self, RulesError> {
        let (rules, board) = (options.rules, options.rules.empty_board());
        Ok(Self { board, board_key: 0, rules, mover: Seat::First, climbed: false })
    }

    fn from_state(options: &Options, state: &State) -> Result<Self, RulesError> {
        let mut game = Self { board: state.board(options.rules)?, ..Self::new(options, 0)? };
        for cell in Cell::all(game.board.size()) {
            for level in 0..game.board.level(cell) {
                game.board_key ^= block_key(level, cell);
            }
            if let Some(worker) = game.board.worker_at(cell) {
                game.board_key ^= worker_key(worker.player(), cell);
            }
        }
        game.derive_mover(&state.to_move)?;
        Ok(game)
    }

    fn options(&self) -> Options {
        Options { rules: self.rules }
    }

    fn state(&self) -> State {
        State::new(ToMove::new(&ABOUT, &self.status()), &self.board)
    }

    fn status(&self) -> Status {
        if self.climbed {
            Status::Over(Outcome::win(self.mover.other(), "climbed"))
        } else if self.placer().is_some() || self.has_turn(self.mover) {
            Status::ToMove(self.mover)
        } else {
            Status::Over(Outcome::win(self.mover.other(), "blocked"))
        }
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        if self.climbed {
            return;
        }
        let free = self.board.free();
        if self.placer().is_some() {
            return moves.extend(bitboard::cells(free).map(Move::Place));
        }
        for &from in self.board.cells_of(self.mover) {
            let (steps, winning) = (self.steps(from), self.board.above(TOP_LEVEL - 1));
            moves.extend(bitboard::cells(steps & winning).map(|to| Move::Climb { from, to }));
            for to in bitboard::cells(steps & !winning) {
                let builds = bitboard::around(to) & (free | bitboard::bit(from));
                moves.extend(bitboard::cells(builds).map(|build| Move::Turn { from, to, build }));
            }
        }
    }

    fn parse_move(&self, text: &str) -> Result<Move, IllegalMove> {
        let (from, to, build) = match (Move::read(text), self.placer()) {
            (Some(Move::Place(cell)), Some(_)) => {
                self.board.check_free(cell).map_err(|why| refusal("be placed", why))?;
                return Ok(Move::Place(cell));
            }
            (Some(Move::Turn { from, to, build }), None) => (from, to, Some(build)),
            (Some(Move::Climb { from, to }), None) => (from, to, None),
            (_, Some(_)) => {
                return Err(IllegalMove("a worker must be placed: name a cell, such as c3".into()));
            }
            (_, None) => {
                return Err(IllegalMove("a turn is from, to and build, such as c3-d4-d5".into()));
            }
        };
        self.check_step(from, to)?;
        if let Some(build) = build {
            self.check_build(from, to, build)?;
        }
        match build {
            _ if self.board.level(to) == TOP_LEVEL => Ok(Move::Climb { from, to }),
            Some(build) => Ok(Move::Turn { from, to, build }),
            None => Err(IllegalMove(format!(
                "a step that does not win needs a build, such as {from}-{to}-{from}"
            ))),
        }
    }

    fn play(&mut self, legal: Move) {
        match legal {
            Move::Place(cell) => {
                self.board.add(self.mover, cell);
                self.board_key ^= worker_key(self.mover, cell);
            }
            Move::Turn { from, to, build } => {
                self.step(from, to);
                self.board_key ^= block_key(self.board.raise(build), build);
            }
            Move::Climb { from, to } => {
                self.step(from, to);
                self.climbed = true;
            }
        }
        self.mover = self.placer().unwrap_or(self.mover.other());
    }

    #[inline]
    fn key(&self) -> u64 {
        self.board_key ^ [0, key::SECOND_TO_MOVE][self.mover]
    }

    fn picture(&self) -> Picture {
        let size = self.board.size();
        let mut picture = Picture::grid(Shape::Square, size, |cell| (2 * cell.x, cell.y));
        for (tile, cell) in picture.cells.iter_mut().zip(Cell::all(size)) {
            let level = self.board.level(cell);
            tile.height = Some(level);
            tile.piece = match self.board.worker_at(cell).map(|worker| worker.player()) {
                Some(seat) => Some(Piece::new("worker", Some(seat), ['F', 'S'][seat])),
                None => (level == DOME).then(|| Piece::new("dome", None, '^')),
            };
        }
        picture.legend = "Numbers are levels; F is first's worker, S is second's, ^ a dome".into();
        let prompts: &[&str] = match self.placer() {
            Some(_) => &["Place a worker"],
            None => &["Choose a worker to move", "Move it one step", "Build beside it"],
        };
        picture.prompts = prompts.iter().map(|&prompt| prompt.into()).collect();
        let winners = self.board.cells_of(self.mover.other()).iter();
        picture.mark(Mark::Win, winners.filter(|&&cell| self.board.level(cell) == TOP_LEVEL));
        picture
    }

    fn touches(&self, legal: Move) -> Vec<String> {
        legal.cells().iter().map(Cell::to_string).collect()
    }
}
