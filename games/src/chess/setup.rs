//! A chess board with its move counters: all that a FEN says.

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, Square, get_pawn_attacks};

use super::moves::Move;
use crate::{Cell, Mark, Picture, Seat, Shape};

/// The plies without a capture or a pawn move that draw a game.
const FIFTY_MOVES: u32 = 100;

/// A board and its counters. cozy-chess's own stop at 100 plies, and count a skipped turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub(crate) board: Board,
    /// Where a pawn can legally capture en passant. The board names a square after every double
    /// step, but positions differ only if the capture can be made.
    pub(crate) en_passant: Option<Square>,
    /// The plies since a capture or a pawn move.
    pub(crate) halfmove_clock: u32,
    /// The number of the full move, from 1.
    pub(crate) move_number: u32,
}

impl Setup {
    pub(crate) fn new(board: Board, halfmove_clock: u32, move_number: u32) -> Self {
        Self { en_passant: legal_en_passant(&board), board, halfmove_clock, move_number }
    }

    #[inline]
    pub(crate) fn mover(&self) -> Seat {
        seat(self.board.side_to_move())
    }

    #[inline]
    pub(crate) fn in_check(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    #[inline]
    pub(crate) fn play(&mut self, legal: Move) {
        if self.board.side_to_move() == Color::Black {
            self.move_number = self.move_number.saturating_add(1);
        }
        self.board.play_unchecked(legal.to_cozy(&self.board));
        self.halfmove_clock = match self.board.halfmove_clock() {
            0 => 0,
            _ => self.halfmove_clock.saturating_add(1),
        };
        self.en_passant = legal_en_passant(&self.board);
    }

    #[inline]
    pub(crate) fn key(&self) -> u64 {
        if self.en_passant.is_some() { self.board.hash() } else { self.board.hash_without_ep() }
    }

    /// The draw by repetition or fifty moves, if any, in a position seen `occurrences` times.
    #[inline]
    pub(crate) fn no_progress_draw(&self, occurrences: usize) -> Option<&'static str> {
        if occurrences >= 3 {
            Some("repetition")
        } else {
            (self.halfmove_clock >= FIFTY_MOVES).then_some("fifty_moves")
        }
    }

    /// The FEN letter of the piece on `square`.
    pub(crate) fn letter(&self, square: Square) -> Option<char> {
        let letter = char::from(self.board.piece_on(square)?);
        let is_white = self.board.colors(Color::White).has(square);
        Some(if is_white { letter.to_ascii_uppercase() } else { letter })
    }

    pub(crate) fn picture(&self) -> Picture {
        let mut picture = Picture::grid(Shape::Square, 8, |cell| (2 * cell.x, 7 - cell.y));
        for (tile, square) in picture.cells.iter_mut().zip(Square::ALL) {
            tile.shaded = BitBoard::DARK_SQUARES.has(square);
            tile.piece =
                self.board.piece_on(square).zip(self.letter(square)).map(|(piece, letter)| {
                    crate::Piece::new(
                        piece_name(piece),
                        self.board.color_on(square).map(seat),
                        letter,
                    )
                });
        }
        picture.legend = "White's pieces are in capitals".to_owned();
        if self.in_check() {
            picture.mark(Mark::Check, [self.board.king(self.board.side_to_move())]);
            picture.note = Some(format!("{} is in check", TITLES[self.mover()]));
            picture.prompts.push("You must get out of check".into());
        }
        picture
    }
}

#[inline]
fn legal_en_passant(board: &Board) -> Option<Square> {
    let mover = board.side_to_move();
    let to = Square::new(board.en_passant()?, Rank::Sixth.relative_to(mover));
    let pawns = get_pawn_attacks(to, !mover) & board.colored_pieces(mover, Piece::Pawn);
    let captures = |from| board.is_legal(cozy_chess::Move { from, to, promotion: None });
    pawns.into_iter().any(captures).then_some(to)
}

pub(crate) fn square(cell: Cell) -> Square {
    Square::new(File::index(cell.x.into()), Rank::index(cell.y.into()))
}

#[inline]
pub(crate) fn seat(color: Color) -> Seat {
    match color {
        Color::White => Seat::First,
        Color::Black => Seat::Second,
    }
}

/// The seats' names.
pub(crate) const SEATS: [&str; 2] = ["white", "black"];
/// The same, to begin a sentence.
pub(crate) const TITLES: [&str; 2] = ["White", "Black"];

pub(crate) fn color_name(color: Color) -> &'static str {
    SEATS[seat(color)]
}

pub(crate) fn piece_name(piece: Piece) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][piece as usize]
}
