//! Chess moves and their spelling in UCI.

use std::fmt;

use cozy_chess::{
    BitBoard, Board, Color, File, Piece, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};

/// A move in Chess or Antichess. It displays as in UCI, where castling is the king's two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Where the piece stands.
    #[doc(hidden)]
    pub from: Square,
    /// Where the piece lands.
    #[doc(hidden)]
    pub to: Square,
    /// What a pawn becomes.
    #[doc(hidden)]
    pub promotion: Option<Piece>,
}

impl Move {
    /// The move that lower-case `text` spells, legal or not.
    #[inline]
    pub(crate) fn read(text: &str) -> Option<Self> {
        let (from, rest) = text.as_bytes().split_first_chunk()?;
        let (to, rest) = rest.strip_prefix(b"-").unwrap_or(rest).split_first_chunk()?;
        let promotion = match rest {
            b"" => None,
            b"q" => Some(Piece::Queen),
            b"r" => Some(Piece::Rook),
            b"b" => Some(Piece::Bishop),
            b"n" => Some(Piece::Knight),
            _ => return None,
        };
        Some(Self { from: read_square(*from)?, to: read_square(*to)?, promotion })
    }

    /// The move in UCI notation, without the cost of a formatter.
    #[inline]
    pub(crate) fn spell(self) -> String {
        let mut text = String::with_capacity(5);
        for square in [self.from, self.to] {
            text.push(char::from(b'a' + square.file() as u8));
            text.push(char::from(b'1' + square.rank() as u8));
        }
        if let Some(piece) = self.promotion {
            text.push(piece.into());
        }
        text
    }

    /// The move in standard algebraic notation. It must be legal on `board`.
    pub(crate) fn san(self, board: &Board) -> String {
        cozy_chess::util::display_san_move(board, self.to_cozy(board)).to_string()
    }

    /// The names of the move's two squares.
    pub(crate) fn touches(self) -> Vec<String> {
        vec![self.from.to_string(), self.to.to_string()]
    }

    /// Whether the move takes the mover's king two files along from its first square.
    #[inline]
    pub(crate) fn is_castling(self, board: &Board) -> bool {
        matches!(
            (self.from, self.to),
            (Square::E1, Square::C1 | Square::G1) | (Square::E8, Square::C8 | Square::G8)
        ) && self.from.rank() == Rank::First.relative_to(board.side_to_move())
            && self.from == board.king(board.side_to_move())
    }

    /// The move as cozy-chess writes it on `board`, where castling is the king taking its rook.
    #[inline]
    #[doc(hidden)]
    pub fn to_cozy(self, board: &Board) -> cozy_chess::Move {
        let Self { from, mut to, promotion } = self;
        if self.is_castling(board) {
            to = Square::new(if to.file() == File::G { File::H } else { File::A }, to.rank());
        }
        cozy_chess::Move { from, to, promotion }
    }

    /// Whether the move is legal in chess.
    #[inline]
    pub(crate) fn is_legal(self, board: &Board) -> bool {
        !board.colors(board.side_to_move()).has(self.to) && board.is_legal(self.to_cozy(board))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell())
    }
}

#[inline]
fn read_square([file, rank]: [u8; 2]) -> Option<Square> {
    let file = File::try_index(file.wrapping_sub(b'a').into())?;
    Some(Square::new(file, Rank::try_index(rank.wrapping_sub(b'1').into())?))
}

/// The squares that a `piece` of `color` attacks from `square`.
#[inline]
pub fn attacks(piece: Piece, color: Color, square: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(square, color),
        Piece::Knight => get_knight_moves(square),
        Piece::Bishop => get_bishop_moves(square, occupied),
        Piece::Rook => get_rook_moves(square, occupied),
        Piece::Queen => get_bishop_moves(square, occupied) | get_rook_moves(square, occupied),
        Piece::King => get_king_moves(square),
    }
}

/// Appends the moves of one piece, with one for each of `promotions` where a pawn arrives.
#[inline]
pub(crate) fn append(
    board: &Board,
    of_piece: cozy_chess::PieceMoves,
    promotions: &[Piece],
    moves: &mut Vec<Move>,
) {
    let cozy_chess::PieceMoves { piece, from, to: mut targets } = of_piece;
    let mover = board.side_to_move();
    if piece == Piece::Pawn && from.rank() == Rank::Seventh.relative_to(mover) {
        for to in targets {
            moves.extend(promotions.iter().map(|&piece| Move { from, to, promotion: Some(piece) }));
        }
        return;
    }
    if piece == Piece::King {
        for rook in targets & board.colors(mover) {
            let file = if rook.file() == File::H { File::G } else { File::C };
            targets ^= rook.bitboard() | Square::new(file, rook.rank()).bitboard();
        }
    }
    for to in targets {
        moves.push(Move { from, to, promotion: None });
    }
}
