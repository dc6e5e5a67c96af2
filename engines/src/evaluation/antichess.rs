//! The evaluation of Antichess: a weighted sum of what each side has still to lose, and of how much
//! say it has in losing it.

use bot_arbiter_games::Seat;
use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::internal::attacks;
use bot_arbiter_games::internal::cozy_chess::{BitBoard, Board, Color, Piece};

use super::chess::geometry::relative_rank;
use super::{Evaluate, MAX_EVAL, Pruning};

/// Declares each weight once: its name, its tuned value, and its value for one move of look-ahead.
/// The tuned ones were found together by `arbiter tune`, and mean little one by one.
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident: $tuned:expr, $shallow:expr;)*) => {
        struct Weights {
            $($(#[$doc])* $name: i32,)*
        }

        impl Weights {
            const TUNED: &[(&str, i32)] = &[$((stringify!($name), $tuned)),*];
            const SHALLOW: Self = Self { $($name: $shallow),* };

            fn of(values: &[i32]) -> Self {
                let mut values = values.iter().copied();
                Self { $($name: values.next().unwrap_or($tuned)),* }
            }
        }
    };
}

weights! {
    /// What it costs to have each piece still to lose.
    pawn: -94, 130;
    knight: -214, 90;
    bishop: 116, 100;
    rook: 32, 80;
    queen: 64, 70;
    /// A bonus that is divided by a side's number of pieces, king included.
    nearly_bare: -312, 600;
    /// A penalty that is divided by one more than the number of a side's knights, bishops, rooks
    /// and queens. Without those it cannot force anything.
    few_officers: 375, 0;
    /// The same for its pawns, but a bonus.
    few_pawns: 1731, 0;
    /// The bonus for each rank that a pawn has advanced.
    pawn_advance: 6, 6;
    /// The penalty for each pawn that an enemy pawn blocks.
    pawn_blocked: 15, 0;
    /// The bonus for each empty square that a piece attacks.
    knight_mobility: 12, 2;
    bishop_mobility: 7, 2;
    rook_mobility: 21, 2;
    queen_mobility: 13, 2;
    /// The bonus for each free square beside the king, and for each rank that it has advanced.
    king_mobility: 5, 0;
    king_advance: -26, 0;
    /// The bonus for each square that a piece can move to and be taken on, up to four.
    offers: 10, 0;
    /// The penalty if the mover must capture, and the bonus if the opponent must next.
    must_capture: 173, 90;
    offered: 517, 45;
    /// The bonus for being the mover.
    tempo: 187, 0;
}

/// The most squares that count for [`Weights::offers`].
const MAX_OFFERS: u32 = 4;

impl Evaluate for Antichess {
    const PRUNING: Pruning =
        Pruning { margin: None, reduce_late_moves: true, extend_up_to_replies: 1 };
    const WEIGHTS: &[(&str, i32)] = Weights::TUNED;

    fn evaluate(&self, _: Seat) -> i32 {
        Weights::SHALLOW.evaluate(self)
    }

    fn evaluate_with(&self, _: Seat, weights: &[i32]) -> i32 {
        Weights::of(weights).evaluate(self).clamp(1 - MAX_EVAL, MAX_EVAL - 1)
    }

    fn is_forced(&self) -> bool {
        !self.board().checkers().is_empty() || self.can_capture()
    }
}

/// What one side has, whatever the other does.
struct Side {
    worth: i32,
    attacked: BitBoard,
    /// The empty squares that its knights, bishops, rooks and queens can move to.
    reachable: BitBoard,
    around_king: BitBoard,
}

impl Weights {
    fn evaluate(&self, game: &Antichess) -> i32 {
        let board = game.board();
        let us = board.side_to_move();
        let (ours, theirs) = (self.side(board, us), self.side(board, !us));
        let offered = board.colors(us) & theirs.attacked & !board.pieces(Piece::King);
        let must_take = !ours.attacked.is_disjoint(board.colors(!us)) && game.can_capture();
        self.worth(&ours, &theirs) - self.worth(&theirs, &ours) + self.tempo
            - self.must_capture * i32::from(must_take)
            + self.offered * i32::from(!offered.is_empty())
    }

    fn worth(&self, own: &Side, other: &Side) -> i32 {
        own.worth
            + self.king_mobility * (own.around_king & !other.attacked).len() as i32
            + self.offers * (own.reachable & other.attacked).len().min(MAX_OFFERS) as i32
    }

    fn side(&self, board: &Board, color: Color) -> Side {
        let (king, empty) = (board.king(color), !board.occupied());
        let (count, pawns) = (board.colors(color).len(), board.colored_pieces(color, Piece::Pawn));
        let ahead = BitBoard(if color == Color::White { pawns.0 << 8 } else { pawns.0 >> 8 });
        let mut worth = self.nearly_bare / count as i32
            - self.few_officers / (count - pawns.len()) as i32
            + self.few_pawns / (pawns.len() + 1) as i32
            - self.pawn_blocked * (ahead & board.colored_pieces(!color, Piece::Pawn)).len() as i32
            + self.king_advance * relative_rank(king, color) as i32;
        let around_king = attacks(Piece::King, color, king, board.occupied());
        let (mut attacked, mut reachable) = (around_king, BitBoard::EMPTY);
        for square in pawns {
            attacked |= attacks(Piece::Pawn, color, square, board.occupied());
            worth += self.pawn_advance * relative_rank(square, color) as i32 - self.pawn;
        }
        for (piece, cost, mobility) in [
            (Piece::Knight, self.knight, self.knight_mobility),
            (Piece::Bishop, self.bishop, self.bishop_mobility),
            (Piece::Rook, self.rook, self.rook_mobility),
            (Piece::Queen, self.queen, self.queen_mobility),
        ] {
            for square in board.colored_pieces(color, piece) {
                let reach = attacks(piece, color, square, board.occupied());
                (attacked, reachable) = (attacked | reach, reachable | reach & empty);
                worth += mobility * (reach & empty).len() as i32 - cost;
            }
        }
        Side { worth, attacked, reachable, around_king: around_king & empty }
    }
}
