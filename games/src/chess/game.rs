//! The rules of Chess.

use cozy_chess::{BitBoard, Board, Piece};
use serde::{Deserialize, Serialize};

use super::fen::{self, SpecialMoves};
use super::moves::{self, Move};
use super::refusal;
use super::setup::{SEATS, Setup};
use super::state::State;
use crate::{About, Game, IllegalMove, Outcome, Picture, RulesError, Status};

const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];

const ABOUT: About = About {
    name: "chess",
    title: "Chess",
    summary: "Standard chess, with every draw applied at once",
    seats: SEATS,
    rules: "\
The aim is checkmate: attack the enemy king so that it cannot escape.

White moves first. A king steps to a neighbouring square. A rook slides along a
rank or file, a bishop along a diagonal and a queen along either, until a piece
is in the way. A knight jumps two squares one way and one across. A piece
captures by landing on an enemy. No move may leave your king attacked, which is
called being in check.

A pawn steps forward to an empty square, or two from its first square, and
captures one step diagonally forward. Just after a double step, an enemy pawn
may capture it on the square that it crossed (en passant). On the last rank it
becomes a queen, rook, bishop or knight.

To castle, the king goes two squares towards a rook, which jumps to the square
between. Neither may have moved before, the squares between them must be empty,
and the king may not start in, cross or end in check.

You win when your opponent is in check and has no move (checkmate). The game is
drawn at once, with no claim, when the side to move has no move and is not in
check; when a position stands for the third time; after fifty moves by each side
with no capture or pawn move, unless the last one mates; and when the kings are
alone, or have only one knight in all, or only bishops on squares of one colour.",
    notation: "\
Moves are written as in UCI: e2e4, e7e8q to promote, and e1g1 to castle. e2-e4
is accepted too.

A state has a FEN, which is enough to start from, and the board indexed [y][x],
so rank 1 comes first. White's pieces are in capitals. The FEN names an en
passant square only when that capture is legal.

  {\"to_move\":\"white\",
   \"fen\":\"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1\",
   \"board\":[\"RNBQKBNR\",\"PPPPPPPP\",\"........\",...]}",
    options: &[],
    reasons: &["checkmate", "stalemate", "repetition", "fifty_moves", "insufficient_material"],
};

/// The options of Chess: there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {}

/// A position in Chess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chess {
    setup: Setup,
}

impl Chess {
    /// The board, for an evaluation to read.
    #[doc(hidden)]
    pub fn board(&self) -> &Board {
        &self.setup.board
    }

    /// The position with the other side to move, for null-move pruning, unless the mover is in
    /// check. No earlier position counts as repeated after it.
    #[doc(hidden)]
    pub fn null_move(&self) -> Option<Self> {
        Some(Self { setup: Setup::new(self.board().null_move()?, 0, self.setup.move_number) })
    }

    #[inline]
    fn has_insufficient_material(&self) -> bool {
        let board = self.board();
        let others = board.occupied() ^ board.pieces(Piece::King);
        if others == board.pieces(Piece::Bishop) {
            others.is_subset(BitBoard::DARK_SQUARES) || others.is_subset(BitBoard::LIGHT_SQUARES)
        } else {
            others == board.pieces(Piece::Knight) && others.len() == 1
        }
    }
}

impl Game for Chess {
    type Move = Move;
    type Options = Options;
    type State = State;

    const ABOUT: &'static About = &ABOUT;

    fn new(_options: &Options, _seed: u64) -> Result<Self, RulesError> {
        Ok(Self { setup: fen::read(fen::START, SpecialMoves::Kept)? })
    }

    fn from_state(_options: &Options, state: &State) -> Result<Self, RulesError> {
        state.load(SpecialMoves::Kept, |setup| Ok(Self { setup }))
    }

    fn state_from_notation(text: &str) -> Option<State> {
        State::from_notation(text)
    }

    fn options(&self) -> Options {
        Options {}
    }

    fn state(&self) -> State {
        State::new(&ABOUT, &self.status(), &self.setup)
    }

    #[inline]
    fn status(&self) -> Status {
        let mover = self.setup.mover();
        // Generation stops at the first piece that can move.
        if self.board().generate_moves(|_| true) {
            Status::ToMove(mover)
        } else if self.setup.in_check() {
            Status::Over(Outcome::win(mover.other(), "checkmate"))
        } else {
            Status::Over(Outcome::draw("stalemate"))
        }
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        self.board().generate_moves(|of_piece| {
            moves::append(self.board(), of_piece, &PROMOTIONS, moves);
            false
        });
    }

    #[inline]
    fn pick_move(
        &self,
        scratch: &mut Vec<Move>,
        choose: impl FnOnce(usize) -> usize,
    ) -> Option<Move> {
        // Sixteen pieces, two of which may also capture en passant.
        let mut pieces = [(0, None); 18];
        let (mut slots, mut count) = (pieces.iter_mut(), 0);
        self.board().generate_moves(|of_piece| {
            slots.next().into_iter().for_each(|slot| *slot = (count, Some(of_piece)));
            count += of_piece.len();
            false
        });
        let index = choose(count);
        let begun = pieces.iter().filter(|(first, piece)| piece.is_some() & (*first <= index));
        let (first, of_piece) = pieces[begun.count().checked_sub(1)?];
        scratch.clear();
        moves::append(self.board(), of_piece?, &PROMOTIONS, scratch);
        scratch.get(index - first).copied()
    }

    #[inline]
    fn parse_move(&self, text: &str) -> Result<Move, IllegalMove> {
        let read = Move::read(text).ok_or_else(refusal::unreadable)?;
        if read.is_legal(self.board()) {
            Ok(read)
        } else {
            Err(refusal::illegal(self.board(), read))
        }
    }

    #[inline]
    fn spell(legal: Move) -> String {
        legal.spell()
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        self.setup.play(legal);
    }

    #[inline]
    fn key(&self) -> u64 {
        self.setup.key()
    }

    #[inline]
    fn reversible_plies(&self) -> usize {
        self.setup.halfmove_clock as usize
    }

    #[inline]
    fn draw(&self, occurrences: usize) -> Option<&'static str> {
        let dead = || self.has_insufficient_material().then_some("insufficient_material");
        self.setup.no_progress_draw(occurrences).or_else(dead)
    }

    fn picture(&self) -> Picture {
        self.setup.picture()
    }

    fn touches(&self, legal: Move) -> Vec<String> {
        legal.touches()
    }

    fn notation(&self, legal: Move) -> Option<String> {
        Some(legal.san(self.board()))
    }
}
