//! Static evaluation functions, one module a game.

mod antichess;
mod chat_noir;
mod chess;
mod hex;
mod santorini;

use bot_arbiter_games::{Game, Seat};

/// No evaluation reaches this far from zero. Scores beyond it are proven wins and losses.
pub(crate) const MAX_EVAL: i32 = 20_000;
/// The most that one of a game's weights may be, either side of zero.
pub(crate) const MAX_WEIGHT: i64 = 5000;
/// Alpha-beta's score for a win at the root. One `n` plies away scores `n` less, so the quickest is
/// the best.
pub(crate) const WIN: i32 = 30_000;

/// The forward pruning, reductions and extensions that a search uses. Each can change its result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pruning {
    /// The futility margin: how far a quiet move is likely to shift the evaluation, if that is
    /// steady. Lines several margins outside the window are pruned.
    pub(crate) margin: Option<i32>,
    /// Whether quiet moves that come late in the order are searched less deeply.
    pub(crate) reduce_late_moves: bool,
    /// A forced position with no more replies than this is searched a ply deeper.
    pub(crate) extend_up_to_replies: usize,
}

impl Pruning {
    /// Every move is searched to the full depth.
    pub(crate) const NONE: Self =
        Self { margin: None, reduce_late_moves: false, extend_up_to_replies: 0 };
}

/// A game with a static evaluation. Only [`evaluate`](Self::evaluate) is required; the rest makes a
/// search stronger.
pub(crate) trait Evaluate: Game {
    /// The pruning that pays in this game.
    const PRUNING: Pruning = Pruning::NONE;

    /// The name and the usual value of each weight that [`evaluate_with`](Self::evaluate_with) takes.
    const WEIGHTS: &[(&str, i32)] = &[];

    /// How good the position is for `mover`, who is to move in it. The game is not over.
    fn evaluate(&self, mover: Seat) -> i32;

    /// The same for a deep search, under one value for each of the [`WEIGHTS`](Self::WEIGHTS).
    fn evaluate_with(&self, mover: Seat, _weights: &[i32]) -> i32 {
        self.evaluate(mover)
    }

    /// Whether the mover has something to answer, such as a check, so that a search must not stop.
    fn is_forced(&self) -> bool {
        false
    }

    /// Appends the legal moves that the quiescence search tries, such as captures.
    fn noisy_moves(&self, _moves: &mut Vec<Self::Move>) {}

    /// How early to try a move: above zero if it wins something, below if it loses something, and
    /// zero if it is quiet. It is about what the move wins, in the units of the evaluation.
    fn order_score(&self, _legal: Self::Move) -> i32 {
        0
    }

    /// The position after a null move, if zugzwang is unlikely here.
    fn try_null_move(&self) -> Option<Self> {
        None
    }
}
