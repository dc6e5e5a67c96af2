//! Keeping up with a built-in game from `played` alone.

use bot_arbiter_games::{Game, History};
use bot_arbiter_protocol::{Start, Turn};

/// The game as it stands at `start`.
pub(crate) fn begin<G: Game>(start: &Start) -> Result<History<G>, String> {
    History::load(&start.options, &start.state).map_err(|error| error.to_string())
}

/// Plays the moves that `turn` brings.
pub(crate) fn follow<G: Game>(history: &mut History<G>, turn: &Turn) -> Result<(), String> {
    for text in &turn.played {
        let played =
            history.parse_move(text).map_err(|why| format!("cannot follow {text}: {why}"))?;
        history.play(played);
    }
    Ok(())
}
