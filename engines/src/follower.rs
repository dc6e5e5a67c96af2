//! Follows a built-in game from the `start` message and each turn's `played` moves.

use bot_arbiter_games::{Game, History};
use bot_arbiter_protocol::Start;

/// The game as it stands at `start`.
pub(crate) fn load_start<G: Game>(start: &Start) -> Result<History<G>, String> {
    History::load(&start.options, &start.state).map_err(|error| error.to_string())
}

/// The move in `game` that `text`, one of a turn's `played`, stands for.
pub(crate) fn parse_played<G: Game>(game: &G, text: &str) -> Result<G::Move, String> {
    game.parse_move(text).map_err(|why| format!("cannot follow {text}: {why}"))
}
