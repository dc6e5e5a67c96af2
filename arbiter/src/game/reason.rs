//! The reasons for a result that belong to no game and are no [`FaultKind`](crate::FaultKind).

/// The loser gave up.
pub const RESIGN: &str = "resign";
/// Two people at a page agreed to a draw. No run has such a game.
#[doc(hidden)]
pub const AGREEMENT: &str = "agreement";
/// The game reached its limit of moves, and is drawn.
pub const MOVE_LIMIT: &str = "move_limit";
/// Both engines faulted. Neither gets a point, and the game is not rated.
pub const DOUBLE_FORFEIT: &str = "double_forfeit";
/// Both engines' scores agreed on the result, under the run's terms of adjudication.
pub const ADJUDICATION: &str = "adjudication";

/// Whether `word` is a reason of this module or a fault's, and so cannot be a game's own.
pub(crate) fn is_reserved(word: &str) -> bool {
    let is_fault = serde_json::from_value::<super::FaultKind>(word.into()).is_ok();
    is_fault || [RESIGN, MOVE_LIMIT, DOUBLE_FORFEIT].contains(&word)
}
