//! Hex: join your two sides of a rhombus of hexagons.

use std::collections::VecDeque;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::cell::parse_coordinates;
use crate::input::bad_option;
use crate::state::{ToMove, invalid, read_rows, write_rows};
use crate::{
    About, AboutOption, Cell, Edge, Game, IllegalMove, Mark, Outcome, Picture, Piece, RulesError,
    Seat, Shape, Side, Status, key,
};

const MAX_SIZE: usize = 26;
const SIZES: RangeInclusive<usize> = 2..=MAX_SIZE;
const SYMBOLS: [char; 2] = ['x', 'o'];

const ABOUT: About = About {
    name: "hex",
    title: "Hex",
    summary: "Join your two sides of a rhombus of hexagons with a chain of stones",
    seats: ["x", "o"],
    rules: "\
The aim is to join your two sides of the board with a chain of touching stones:
x joins the bottom to the top, and o the left to the right.

The board is a rhombus of hexagons. x moves first, and the players take turns to
put a stone on an empty cell. A corner belongs to both of its sides. There are
no draws.

With the option swap, o may answer the first move with \"swap\": that stone is
replaced by an o stone, mirrored in the long diagonal, and x moves again.

These are the rules of the course CISC280, Spring 2009.",
    notation: "\
Cell (0,0), a1, is at the bottom left, and each higher row sits half a cell
further right. Cell (x,y) touches (x-1,y), (x+1,y), (x,y-1), (x,y+1), (x+1,y-1)
and (x-1,y+1). A swap replaces the stone at (x,y) by one at (y,x).

A move is a cell, or \"swap\". Cell (x,y) is letter x and number y+1, so (2,5) is
c6; \"(2 5)\" is accepted too. The names are those of SGF and GTP Hex, where x is
Black.

A state's board is indexed [y][x], so the bottom row comes first:

  {\"to_move\":\"o\",\"board\":[\"...\",\".x.\",\"...\"]}",
    options: &[
        AboutOption {
            name: "size",
            default: "11",
            choices: "2 to 26",
            meaning: "The cells along each side",
        },
        AboutOption {
            name: "swap",
            default: "false",
            choices: "true or false",
            meaning: "Whether the second move may be swap",
        },
    ],
    reasons: &["connected"],
};

/// The options of Hex.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The cells along each side.
    pub size: u8,
    /// Whether the second move may be [`Move::Swap`].
    pub swap: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { size: 11, swap: false }
    }
}

/// A position as engines see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    #[serde(default)]
    to_move: ToMove,
    board: Vec<String>,
}

/// A move in Hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a stone on an empty cell.
    Place(Cell),
    /// Takes over the first stone, mirrored.
    Swap,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(cell) => cell.fmt(f),
            Self::Swap => f.write_str("swap"),
        }
    }
}

/// A set of cells: bit x of element y.
type Rows = [u32; MAX_SIZE];

/// A position in Hex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hex {
    stones: [Rows; 2],
    /// The stones with a chain to their owner's near side: the bottom for x, the left for o.
    /// A stone is added once, so finding the winner takes constant time a move on average.
    anchored: Rows,
    key: u64,
    stone_count: u16,
    size: u8,
    swap: bool,
    mover: Seat,
    winner: Option<Seat>,
}

impl Hex {
    /// The cells along each side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// The stones of `seat`, a row to an element: bit x of element y is the cell (x, y).
    pub fn stones(&self, seat: Seat) -> &[u32] {
        &self.stones[seat][..self.size.into()]
    }

    /// Whose stone is on `cell`, if anyone's is.
    pub fn stone(&self, cell: Cell) -> Option<Seat> {
        let on_board = cell.x < self.size && cell.y < self.size;
        let holds = |&seat: &Seat| self.stones[seat][usize::from(cell.y)] >> cell.x & 1 == 1;
        Seat::BOTH.into_iter().find(|seat| on_board && holds(seat))
    }

    fn empty(size: u8, swap: bool, mover: Seat) -> Self {
        let key = if mover == Seat::Second { key::SECOND_TO_MOVE } else { 0 };
        let none = [0; MAX_SIZE];
        let stones = [none; 2];
        Self { stones, anchored: none, key, stone_count: 0, size, swap, mover, winner: None }
    }

    fn put(&mut self, seat: Seat, cell: Cell) {
        let (y, bit) = (usize::from(cell.y), 1 << cell.x);
        self.stones[seat][y] |= bit;
        self.stone_count += 1;
        self.key ^= key::part(seat as u8, cell);

        let anchored = |y: usize| self.anchored.get(y).map_or(0, |row| row & self.stones[seat][y]);
        let neighbours = anchored(y) & (bit << 1 | bit >> 1)
            | anchored(y + 1) & (bit | bit >> 1)
            | anchored(y.wrapping_sub(1)) & (bit | bit << 1);
        if neighbours != 0 || [cell.y, cell.x][seat] == 0 {
            self.anchor(seat, y, bit);
        }
    }

    /// Anchors the stones of `seat` among the `columns` of row `y`, and all that they touch.
    fn anchor(&mut self, seat: Seat, y: usize, columns: u32) {
        let Some(stones) = self.stones[seat].get(y) else { return };
        let loose = stones & !self.anchored[y];
        let (mut run, mut grown) = (0, columns & loose);
        while grown != run {
            run = grown;
            grown = (run | run << 1 | run >> 1) & loose;
        }
        if run == 0 {
            return;
        }
        self.anchored[y] |= run;
        let last = usize::from(self.size) - 1;
        if [y == last, run >> last != 0][seat] {
            self.winner = Some(seat);
        }
        self.anchor(seat, y + 1, run | run >> 1);
        self.anchor(seat, y.wrapping_sub(1), run | run << 1);
    }

    /// A shortest chain that joins the two sides of `seat`. It is empty if there is none.
    fn chain(&self, seat: Seat) -> Vec<Cell> {
        let distance = |cell: Cell| [cell.y, cell.x][seat];
        let own = Cell::all(self.size).filter(|&cell| self.stone(cell) == Some(seat));
        let (near, mut unseen): (Vec<_>, Vec<_>) = own.partition(|&cell| distance(cell) == 0);
        let mut chains: VecDeque<Vec<Cell>> = near.into_iter().map(|cell| vec![cell]).collect();
        while let Some(chain) = chains.pop_front() {
            let end = chain[chain.len() - 1];
            if distance(end) == self.size - 1 {
                return chain;
            }
            let touches = |cell: &mut Cell| {
                let (dx, dy) = (cell.x as i8 - end.x as i8, cell.y as i8 - end.y as i8);
                dx.abs().max(dy.abs()).max((dx + dy).abs()) == 1
            };
            chains
                .extend(unseen.extract_if(.., touches).map(|cell| [&chain[..], &[cell]].concat()));
        }
        Vec::new()
    }

    /// The stone that a swap would take over, if a swap is legal.
    fn swappable(&self) -> Option<Cell> {
        if !(self.swap && self.stone_count == 1 && self.mover == Seat::Second) {
            return None;
        }
        self.stones(Seat::First).iter().zip(0..).find_map(|(&row, y)| Cell::in_row(y, row).next())
    }

    /// Who moves if the stones were played in turn from an empty board.
    fn derive_mover(&self) -> Option<Seat> {
        let count = |seat| self.stones(seat).iter().map(|row| row.count_ones()).sum::<u32>();
        match Seat::BOTH.map(count) {
            // After a swap, o moves when the counts are equal; without one, x does.
            [x, o] if x == o && (x == 0 || !self.swap) => Some(Seat::First),
            [x, o] if x == o + 1 => Some(Seat::Second),
            [x, o] if x + 1 == o && self.swap => Some(Seat::First),
            _ => None,
        }
    }

    fn pass_turn(&mut self) {
        self.mover = self.mover.other();
        self.key ^= key::SECOND_TO_MOVE;
    }
}

impl Game for Hex {
    type Move = Move;
    type Options = Options;
    type State = State;

    const ABOUT: &'static About = &ABOUT;

    fn new(options: &Options, _seed: u64) -> Result<Self, RulesError> {
        if !SIZES.contains(&options.size.into()) {
            return Err(bad_option(&ABOUT, "size", options.size));
        }
        Ok(Self::empty(options.size, options.swap, Seat::First))
    }

    fn from_state(options: &Options, state: &State) -> Result<Self, RulesError> {
        let size = state.board.len();
        if !SIZES.contains(&size) {
            return invalid(format!("the board must have 2 to {MAX_SIZE} rows, not {size}"));
        }
        let mut hex = Self { size: size as u8, ..Self::new(options, 0)? };
        for (cell, symbol) in read_rows(&state.board, ".xo")? {
            if let Some(seat) = Seat::BOTH.into_iter().find(|&seat| SYMBOLS[seat] == symbol) {
                hex.put(seat, cell);
            }
        }
        state.to_move.check_null(&hex.status())?;
        let named = state.to_move.seat(&ABOUT)?;
        match hex.winner.map(Seat::other).or(named).or_else(|| hex.derive_mover()) {
            Some(Seat::First) => {}
            Some(Seat::Second) => hex.pass_turn(),
            None => return invalid("to_move is needed: the stones do not tell whose turn it is"),
        }
        Ok(hex)
    }

    fn options(&self) -> Options {
        Options { size: self.size, swap: self.swap }
    }

    fn state(&self) -> State {
        let board =
            write_rows(self.size, |cell| self.stone(cell).map_or('.', |seat| SYMBOLS[seat]));
        State { to_move: ToMove::new(&ABOUT, &self.status()), board }
    }

    #[inline]
    fn status(&self) -> Status {
        match self.winner {
            Some(seat) => Status::Over(Outcome::win(seat, "connected")),
            None => Status::ToMove(self.mover),
        }
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        if self.winner.is_some() {
            return;
        }
        let whole_row = (1 << self.size) - 1;
        for ((x, o), y) in self.stones(Seat::First).iter().zip(self.stones(Seat::Second)).zip(0..) {
            moves.extend(Cell::in_row(y, whole_row & !(x | o)).map(Move::Place));
        }
        if self.swappable().is_some() {
            moves.push(Move::Swap);
        }
    }

    fn parse_move(&self, text: &str) -> Result<Move, IllegalMove> {
        if text == "swap" {
            return match self.swappable() {
                Some(_) => Ok(Move::Swap),
                None if self.swap => Err(IllegalMove("only the second move may be swap".into())),
                None => Err(IllegalMove("the option swap is off in this game".into())),
            };
        }
        let Some(cell) = text.parse().ok().or_else(|| parse_coordinates(text)) else {
            return Err(IllegalMove("a move is a cell, such as b2".into()));
        };
        match self.stone(cell.within(self.size)?) {
            Some(_) => Err(IllegalMove(format!("{cell} is taken"))),
            None => Ok(Move::Place(cell)),
        }
    }

    fn play(&mut self, legal: Move) {
        match legal {
            Move::Place(cell) => self.put(self.mover, cell),
            Move::Swap => {
                let stone = self.swappable().expect("the move is legal");
                *self = Self::empty(self.size, self.swap, self.mover);
                self.put(self.mover, Cell::new(stone.y, stone.x));
            }
        }
        self.pass_turn();
    }

    #[inline]
    fn key(&self) -> u64 {
        self.key
    }

    fn picture(&self) -> Picture {
        let place = |cell: Cell| (2 * cell.x + cell.y, self.size - 1 - cell.y);
        let mut picture = Picture::grid(Shape::Hexagon, self.size, place);
        for (tile, cell) in picture.cells.iter_mut().zip(Cell::all(self.size)) {
            tile.piece =
                self.stone(cell).map(|seat| Piece::new("stone", Some(seat), SYMBOLS[seat]));
        }
        for seat in Seat::BOTH {
            let sides = [[Side::Top, Side::Bottom], [Side::Left, Side::Right]][seat];
            let edge = |side| Edge { side, seat: seat as u8, symbol: SYMBOLS[seat] };
            picture.edges.extend(sides.map(edge));
        }
        picture.legend = "x joins bottom to top, o joins left to right".to_owned();
        picture.mark(Mark::Win, self.winner.into_iter().flat_map(|seat| self.chain(seat)));
        picture
    }

    fn touches(&self, legal: Move) -> Vec<String> {
        match legal {
            Move::Place(cell) => vec![cell.to_string()],
            Move::Swap => self.swappable().iter().map(Cell::to_string).collect(),
        }
    }
}
