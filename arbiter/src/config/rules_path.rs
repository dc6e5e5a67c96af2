//! Where a run's rules program was found.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A rules program as it was given. It is stored to be shown in commands, and is never run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesPath {
    /// Its path, or `openspiel:NAME`.
    pub run: String,
    /// The folder that `run` is relative to.
    pub dir: PathBuf,
}

impl RulesPath {
    /// The rules program that `game` names in `dir`, unless that is a built-in game.
    pub fn of_game(game: &str, dir: &Path) -> Option<Self> {
        let dir = std::path::absolute(dir).ok()?.to_string_lossy().into_owned().into();
        bot_arbiter_games::find(game).is_err().then(|| Self { run: game.into(), dir })
    }
}
