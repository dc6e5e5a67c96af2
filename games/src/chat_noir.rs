//! Chat Noir: a keeper blocks hexagons to trap a cat that runs for the edge.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use crate::input::bad_option;
use crate::state::{ToMove, invalid, read_cell, read_rows, write_rows};
use crate::{
    About, AboutOption, Cell, Game, IllegalMove, Mark, Outcome, Picture, Piece, RulesError, Seat,
    Shape, Status, key,
};

/// The seat that blocks cells.
pub const KEEPER: Seat = Seat::First;
/// The seat that runs.
pub const CAT: Seat = Seat::Second;

const MAX_SIZE: usize = 25;

const ABOUT: About = About {
    name: "chat-noir",
    title: "Chat Noir",
    summary: "A keeper blocks hexagons to trap a cat that runs for the edge",
    seats: ["keeper", "cat"],
    rules: "\
The cat's aim is to reach the edge of the board. The keeper's is to trap it.

The board is a square of hexagons. The cat starts in the middle, and some other
cells, drawn from the seed, start blocked. The keeper moves first, and blocks a
free cell that the cat is not on. The cat then steps to a free cell that touches
its own.

The cat wins on reaching any cell at the edge. The keeper wins when the cat has
no step. A cat that is walled in but can still step plays on.

These are the rules of the University of Chicago's course 15100, 2008.",
    notation: "\
y counts from 0 at the top, rows with an odd y sit half a cell to the right, and
(0,0) and (0,size-1) do not exist. Cell (x,y) touches (x-1,y) and (x+1,y), and
in the rows above and below it touches columns x-1 and x if y is even, or x and
x+1 if y is odd. It is at the edge if x or y is 0 or size-1.

A move is the cell to block or to step to. Cell (x,y) is letter x and number
y+1, so (5,4) is f5.

A state's board is indexed [y][x], top row first, with # for a blocked cell and
- where there is no cell:

  {\"to_move\":\"keeper\",\"cat\":\"c3\",
   \"board\":[\"-..#.\",\".....\",\".#...\",\".....\",\"-....\"]}",
    options: &[
        AboutOption {
            name: "size",
            default: "11",
            choices: "an odd number from 5 to 25",
            meaning: "The cells along each side",
        },
        AboutOption {
            name: "blocked",
            default: "6",
            choices: "0 to size*size-4",
            meaning: "How many cells start blocked",
        },
    ],
    reasons: &["escaped", "trapped"],
};

/// The options of Chat Noir.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The cells along each side.
    pub size: u8,
    /// How many cells the usual start blocks. A loaded state may have any number.
    pub blocked: u16,
}

impl Default for Options {
    fn default() -> Self {
        Self { size: 11, blocked: 6 }
    }
}

/// A position as engines see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    #[serde(default)]
    to_move: ToMove,
    cat: String,
    board: Vec<String>,
}

/// A position in Chat Noir. A move is the [`Cell`] to block or to step to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChatNoir {
    /// The cells that exist and are not blocked, the cat's among them: bit x of element y.
    open: [u32; MAX_SIZE],
    /// The part of the key that comes from blocked cells.
    blocks_key: u64,
    blocked_at_start: u16,
    cat: Cell,
    size: u8,
    mover: Seat,
}

impl ChatNoir {
    /// The cells along each side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// Where the cat is.
    pub fn cat(&self) -> Cell {
        self.cat
    }

    /// The cells that exist and are not blocked, the cat's among them, a row to an element:
    /// bit x of element y is the cell (x, y).
    pub fn open(&self) -> &[u32] {
        &self.open[..self.size.into()]
    }

    /// A board with nothing blocked and the cat in the middle.
    fn bare(size: u8, blocked_at_start: u16) -> Self {
        let mut open = [0; MAX_SIZE];
        open[..size.into()].fill((1 << size) - 1);
        open[0] &= !1;
        open[usize::from(size) - 1] &= !1;
        let cat = Cell::new(size / 2, size / 2);
        Self { open, blocks_key: 0, blocked_at_start, cat, size, mover: KEEPER }
    }

    fn exists(&self, cell: Cell) -> bool {
        cell.x != 0 || (cell.y != 0 && cell.y != self.size - 1)
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.open[usize::from(cell.y)] >> cell.x & 1 == 1
    }

    fn block(&mut self, cell: Cell) {
        self.open[usize::from(cell.y)] &= !(1 << cell.x);
        self.blocks_key ^= key::part(KEEPER as u8, cell);
    }

    fn has_escaped(&self) -> bool {
        [self.cat.x, self.cat.y].iter().any(|&along| along == 0 || along == self.size - 1)
    }

    /// Where a cat that has not escaped can step, as three rows and their columns.
    fn steps(&self) -> [(u8, u32); 3] {
        let (y, bit) = (self.cat.y, 1 << self.cat.x);
        let diagonal = bit | if y % 2 == 0 { bit >> 1 } else { bit << 1 };
        [(y - 1, diagonal), (y, bit >> 1 | bit << 1), (y + 1, diagonal)]
            .map(|(y, columns)| (y, columns & self.open[usize::from(y)]))
    }

    fn is_trapped(&self) -> bool {
        self.steps().iter().all(|&(_, columns)| columns == 0)
    }

    fn symbol(&self, cell: Cell) -> char {
        match (self.exists(cell), self.is_open(cell)) {
            (false, _) => '-',
            (true, false) => '#',
            (true, true) => '.',
        }
    }
}

fn is_valid_size(size: usize) -> bool {
    (5..=MAX_SIZE).contains(&size) && size % 2 == 1
}

fn checked_size(options: &Options) -> Result<u8, RulesError> {
    let size = options.size;
    if is_valid_size(size.into()) { Ok(size) } else { Err(bad_option(&ABOUT, "size", size)) }
}

impl Game for ChatNoir {
    type Move = Cell;
    type Options = Options;
    type State = State;

    const ABOUT: &'static About = &ABOUT;

    fn new(options: &Options, seed: u64) -> Result<Self, RulesError> {
        let bare = Self::bare(checked_size(options)?, options.blocked);
        let mut cells = Vec::new();
        bare.moves(&mut cells);
        let (size, blocked, most) = (bare.size, usize::from(options.blocked), cells.len() - 1);
        if blocked > most {
            return Err(RulesError::Options(format!(
                "chat-noir's option blocked cannot be {blocked}: at size {size} it takes 0 to {most}"
            )));
        }
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        loop {
            let mut game = bare.clone();
            for drawn in 0..blocked {
                let pick = random.random_range(drawn..cells.len());
                cells.swap(drawn, pick);
                game.block(cells[drawn]);
            }
            if !game.is_trapped() {
                return Ok(game);
            }
        }
    }

    fn from_state(options: &Options, state: &State) -> Result<Self, RulesError> {
        checked_size(options)?;
        let size = state.board.len();
        if !is_valid_size(size) {
            return invalid(format!(
                "the board must have an odd number of rows, 5 to 25, not {size}"
            ));
        }
        let mut game = Self::bare(size as u8, options.blocked);
        for (cell, symbol) in read_rows(&state.board, ".#-")? {
            match (game.exists(cell), symbol) {
                (true, '-') => return invalid(format!("{cell} is a cell, so it cannot be \"-\"")),
                (false, '.' | '#') => {
                    return invalid(format!("{cell} is no cell: write \"-\" there"));
                }
                (true, '#') => game.block(cell),
                _ => {}
            }
        }
        game.cat = read_cell("cat", &state.cat, game.size)?;
        if !game.is_open(game.cat) {
            return invalid(format!("the cat is on {}, which is not a free cell", game.cat));
        }
        state.to_move.check_null(&game.status())?;
        game.mover = match (state.to_move.seat(&ABOUT)?, game.status()) {
            (_, Status::Over(outcome)) => outcome.winner.map_or(KEEPER, Seat::other),
            (Some(seat), _) => seat,
            (None, _) => return invalid("to_move is needed: \"keeper\" or \"cat\""),
        };
        Ok(game)
    }

    fn options(&self) -> Options {
        Options { size: self.size, blocked: self.blocked_at_start }
    }

    fn state(&self) -> State {
        State {
            to_move: ToMove::new(&ABOUT, &self.status()),
            cat: self.cat.to_string(),
            board: write_rows(self.size, |cell| self.symbol(cell)),
        }
    }

    #[inline]
    fn status(&self) -> Status {
        if self.has_escaped() {
            Status::Over(Outcome::win(CAT, "escaped"))
        } else if self.is_trapped() {
            Status::Over(Outcome::win(KEEPER, "trapped"))
        } else {
            Status::ToMove(self.mover)
        }
    }

    fn moves(&self, moves: &mut Vec<Cell>) {
        match self.status() {
            Status::Over(_) => {}
            Status::ToMove(CAT) => {
                for (y, columns) in self.steps() {
                    moves.extend(Cell::in_row(y, columns));
                }
            }
            Status::ToMove(KEEPER) => {
                for (&open, y) in self.open().iter().zip(0..) {
                    let cat = u32::from(y == self.cat.y) << self.cat.x;
                    moves.extend(Cell::in_row(y, open & !cat));
                }
            }
        }
    }

    fn parse_move(&self, text: &str) -> Result<Cell, IllegalMove> {
        let cell: Cell =
            text.parse().map_err(|_| IllegalMove("a move is a cell, such as b2".into()))?;
        cell.within(self.size)?;
        let is_step = |(y, columns): (u8, u32)| y == cell.y && columns >> cell.x & 1 == 1;
        let problem = if !self.exists(cell) {
            format!("there is no cell {cell}: that corner is missing")
        } else if !self.is_open(cell) {
            format!("{cell} is blocked")
        } else if cell == self.cat {
            format!("the cat is on {cell}")
        } else if self.mover == CAT && !self.steps().into_iter().any(is_step) {
            format!("{cell} is not next to the cat, which is on {}", self.cat)
        } else {
            return Ok(cell);
        };
        Err(IllegalMove(problem))
    }

    #[inline]
    fn play(&mut self, legal: Cell) {
        match self.mover {
            KEEPER => self.block(legal),
            CAT => self.cat = legal,
        }
        self.mover = self.mover.other();
    }

    #[inline]
    fn key(&self) -> u64 {
        self.blocks_key ^ key::part(CAT as u8, self.cat) ^ [0, key::SECOND_TO_MOVE][self.mover]
    }

    fn picture(&self) -> Picture {
        let place = |cell: Cell| (2 * cell.x + cell.y % 2, cell.y);
        let mut picture = Picture::grid(Shape::Hexagon, self.size, place);
        let tiles = picture.cells.into_iter().zip(Cell::all(self.size));
        let tiles = tiles.filter(|&(_, cell)| self.exists(cell)).map(|(mut tile, cell)| {
            if cell == self.cat {
                tile.piece = Some(Piece::new("cat", Some(CAT), 'C'));
            } else if !self.is_open(cell) {
                tile.piece = Some(Piece::new("block", Some(KEEPER), '#'));
            }
            tile
        });
        picture.cells = tiles.collect();
        picture.legend = "C is the cat, # is blocked; even rows sit right of their letters".into();
        match self.status() {
            Status::ToMove(KEEPER) => picture.prompts.push("Block a cell".into()),
            Status::ToMove(CAT) => {
                picture.prompts.push("Move the cat one step".into());
                picture.mark(Mark::MustMove, [self.cat]);
            }
            Status::Over(outcome) if outcome.winner == Some(CAT) => {
                picture.mark(Mark::Win, [self.cat]);
            }
            Status::Over(_) => picture.mark(Mark::Check, [self.cat]),
        }
        picture
    }

    fn touches(&self, legal: Cell) -> Vec<String> {
        vec![legal.to_string()]
    }
}
