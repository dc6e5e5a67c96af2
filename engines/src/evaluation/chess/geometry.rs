//! Distances and regions of the board.

use bot_arbiter_games::internal::cozy_chess::{BitBoard, Color, File, Square};

/// How many ranks `square` is from the first of `color`: 0 to 7.
pub(in crate::evaluation) fn relative_rank(square: Square, color: Color) -> usize {
    square.rank().relative_to(color) as usize
}

/// How many files `square` is from the nearer side: 0 to 3.
pub(super) fn edge_files(square: Square) -> usize {
    (square.file() as usize).min(square.file().flip() as usize)
}

/// How many files and ranks `square` is from the nearest corner: 0 to 6.
pub(super) fn centrality(square: Square) -> i32 {
    edge_files(square) as i32 + (square.rank() as i32).min(square.rank().flip() as i32)
}

/// How many steps a king takes between two squares.
pub(super) fn distance(from: Square, to: Square) -> i32 {
    let files = (from.file() as i32 - to.file() as i32).abs();
    files.max((from.rank() as i32 - to.rank() as i32).abs())
}

/// Every square one rank further on for `color`.
pub(super) fn forward(squares: BitBoard, color: Color) -> BitBoard {
    BitBoard(if color == Color::White { squares.0 << 8 } else { squares.0 >> 8 })
}

/// Every square directly left or right of one of `squares`.
pub(super) fn beside(squares: BitBoard) -> BitBoard {
    BitBoard((squares & !File::A.bitboard()).0 >> 1 | (squares & !File::H.bitboard()).0 << 1)
}

/// The ranks beyond that of `square`, as `color` sees it.
pub(super) fn ahead(square: Square, color: Color) -> BitBoard {
    let for_white = BitBoard(!0xff << (8 * relative_rank(square, color)));
    if color == Color::White { for_white } else { for_white.flip_ranks() }
}
