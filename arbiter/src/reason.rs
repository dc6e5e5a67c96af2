//! The reasons for a result that belong to no game and are no [`FaultKind`](crate::FaultKind).

/// The loser gave up.
pub const RESIGN: &str = "resign";
/// The game reached its limit of moves, and is drawn.
pub const MOVE_LIMIT: &str = "move_limit";
/// Both engines faulted. Neither gets a point, and the game is not rated.
pub const DOUBLE_FORFEIT: &str = "double_forfeit";
