//! What is played in a run, as its folder stores it.

use bot_arbiter_games::{Options, Rules};
use bot_arbiter_protocol::Part;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, refuse};
use crate::table::DEFAULT_MOVE_LIMIT;

const MAX_GAMES: u64 = 1_000_000_000;
const MAX_MOVE_LIMIT: u32 = 100_000;

/// The terms of a run. Once it has games, only their number may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The game's name.
    pub game: String,
    /// The game's options.
    pub options: Options,
    /// The games of each pairing.
    pub games: u64,
    /// The state that games begin from, in place of the usual start.
    pub start: Option<Value>,
    /// A hash of the openings, if there are any. A run fills it in.
    pub openings: Option<String>,
    /// The random moves that are forced at the beginning of each pair of games.
    pub opening_moves: u32,
    /// The number of moves at which a game is drawn.
    pub move_limit: u32,
    /// What engines are not sent.
    pub withhold: Vec<Part>,
    /// Whether a process plays one game after another.
    pub reuse: bool,
    /// Whether each game gets cores of its own.
    pub pin: bool,
}

/// Two games, with a fresh process for each.
impl Default for Settings {
    fn default() -> Self {
        Self {
            game: String::new(),
            options: Options::new(),
            games: 2,
            start: None,
            openings: None,
            opening_moves: 0,
            move_limit: DEFAULT_MOVE_LIMIT,
            withhold: Vec::new(),
            reuse: false,
            pin: false,
        }
    }
}

impl Settings {
    /// The same settings with the game's defaults written out, so that two can be compared.
    pub(crate) fn with_options_in_force(&self, rules: &dyn Rules) -> Self {
        let start = match &self.start {
            Some(state) => rules.load(&self.options, state),
            None => rules.start(&self.options, 0),
        };
        Self { options: start.map_or(self.options.clone(), |s| s.options()), ..self.clone() }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(1..=MAX_GAMES).contains(&self.games) {
            refuse!("the number of games is from 1 to {MAX_GAMES}, not {}", self.games);
        } else if !(1..=MAX_MOVE_LIMIT).contains(&self.move_limit) {
            refuse!("the move limit is from 1 to {MAX_MOVE_LIMIT}, not {}", self.move_limit);
        } else if self.opening_moves >= self.move_limit {
            refuse!(
                "{} opening moves leave none to play under a move limit of {}",
                self.opening_moves,
                self.move_limit
            );
        }
        Ok(())
    }
}
