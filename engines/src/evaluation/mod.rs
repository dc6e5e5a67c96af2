//! What a position is worth, one module a game.

mod antichess;
mod chat_noir;
mod chess;
mod hex;
mod santorini;

use bot_arbiter_games::{Game, Seat};

/// No estimate reaches this far from zero. Beyond it lie the results that a search has proved.
pub(crate) const MAX_ESTIMATE: i32 = 20_000;

/// The guesses that a search may make in order to see further. Each can change its result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guesses {
    /// How far a quiet move is likely to shift the evaluation, if it is steady enough to say.
    /// Lines that are several margins better or worse than what is in hand are dropped.
    pub(crate) margin: Option<i32>,
    /// Whether quiet moves that come late in the order are searched less deeply.
    pub(crate) reduce_late_moves: bool,
    /// A forced position with no more replies than this is searched a ply deeper.
    pub(crate) extend_up_to_replies: usize,
}

impl Guesses {
    /// Every move is searched to the full depth.
    pub(crate) const NONE: Self =
        Self { margin: None, reduce_late_moves: false, extend_up_to_replies: 0 };
}

/// A game that can be judged without looking ahead. Only [`evaluate`](Self::evaluate) is needed;
/// the rest is advice that makes a search stronger.
pub(crate) trait Evaluate: Game {
    /// The guesses that pay in this game.
    const GUESSES: Guesses = Guesses::NONE;

    /// How good the position is for `mover`, who is to move in it. The game is not over.
    fn evaluate(&self, mover: Seat) -> i32;

    /// Whether the mover has something to answer, such as a check, so that a search must not stop.
    fn is_forced(&self) -> bool {
        false
    }

    /// Appends the legal moves that upset the evaluation too much to be left unplayed where a
    /// search stops.
    fn noisy_moves(&self, _moves: &mut Vec<Self::Move>) {}

    /// How early to try a move: above zero if it wins something, below if it loses something, and
    /// zero if it is quiet. It is about what the move wins, in the units of the evaluation.
    fn urgency(&self, _legal: Self::Move) -> i32 {
        0
    }

    /// The position with the turn handed over, if having to move is almost surely no harm here.
    fn pass(&self) -> Option<Self> {
        None
    }
}
