//! Says why a chess move is refused. None of this runs for a legal move.

use cozy_chess::{BitBoard, Board, File, Piece, Rank, Square, get_between_rays, get_pawn_quiets};

use super::moves::{Move, attacks};
use super::setup::{color_name, piece_name};
use crate::IllegalMove;

/// The refusal of text that spells no move.
#[cold]
pub(crate) fn unreadable() -> IllegalMove {
    IllegalMove("a move is two squares, such as e2e4, e7e8q to promote or e1g1 to castle".into())
}

/// The refusal of a move that is not legal in chess.
#[cold]
pub(crate) fn illegal(board: &Board, refused: Move) -> IllegalMove {
    IllegalMove(reason(board, refused))
}

fn reason(board: &Board, refused: Move) -> String {
    let Move { from, to, promotion } = refused;
    let mover = board.side_to_move();
    let Some(piece) = board.piece_on(from) else { return format!("there is no piece on {from}") };
    let (name, side) = (piece_name(piece), color_name(mover));
    if !board.colors(mover).has(from) {
        return format!("the {name} on {from} is {}'s, and {side} is to move", color_name(!mover));
    }
    let promotes = piece == Piece::Pawn && to.rank() == Rank::Eighth.relative_to(mover);
    if promotion.is_some() && !promotes {
        return "only a pawn that reaches the last rank is promoted".to_owned();
    }
    if refused.is_castling(board) {
        return castling_reason(board, refused);
    }
    if to == from {
        return format!("the {name} on {from} cannot stay where it is");
    }
    if board.colors(mover).has(to) {
        let file = if to.file() > from.file() { File::G } else { File::C };
        let castling = Move { from, to: Square::new(file, to.rank()), promotion: None };
        if castling.is_castling(board) && castling.to_cozy(board).to == to {
            return format!("castling is spelled {castling}");
        }
        return format!("{side}'s own piece is on {to}");
    }
    if !reach(board, piece, from, board.occupied()).has(to) {
        let is_blocked = reach(board, piece, from, BitBoard::EMPTY).has(to);
        let why = if is_blocked { ": a piece is in the way" } else { "" };
        return format!("the {name} on {from} cannot move to {to}{why}");
    }
    let queening = Move { promotion: Some(Piece::Queen), ..refused };
    if promotes && queening.is_legal(board) {
        return format!("the pawn needs a promotion piece (q, r, b or n), as in {queening}");
    }
    let verb = if board.checkers().is_empty() { "puts" } else { "leaves" };
    format!("it {verb} {side}'s king in check")
}

fn castling_reason(board: &Board, castling: Move) -> String {
    let (king, rook) = (castling.from, castling.to_cozy(board).to);
    let rights = board.castle_rights(board.side_to_move());
    let side = color_name(board.side_to_move());
    if ![rights.short, rights.long].contains(&Some(rook.file())) {
        format!("{side} has no right to castle on that side")
    } else if !(get_between_rays(king, rook) & board.occupied()).is_empty() {
        format!("castling needs the squares between {king} and {rook} to be empty")
    } else {
        "the king cannot castle out of, through or into check".to_owned()
    }
}

/// Where the mover's `piece` could go from `from`, past `blockers`, if its king did not matter.
fn reach(board: &Board, piece: Piece, from: Square, blockers: BitBoard) -> BitBoard {
    let mover = board.side_to_move();
    let attacked = attacks(piece, mover, from, blockers);
    if piece != Piece::Pawn {
        return attacked;
    }
    let mut targets = board.colors(!mover);
    if let Some(file) = board.en_passant() {
        targets |= Square::new(file, Rank::Sixth.relative_to(mover)).bitboard();
    }
    get_pawn_quiets(from, mover, blockers) | attacked & targets
}
