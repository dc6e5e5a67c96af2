//! The dynamic interface of a game, which the referee uses: moves are strings and states are JSON.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::{Options, Picture, RulesError, Status};

/// The rules of a game, built in or not.
pub trait Rules: Send + Sync {
    /// The name that users and engines know the game by.
    fn name(&self) -> &str;

    /// The names of the two seats, indexed by [`Seat`](crate::Seat).
    fn seats(&self) -> [&str; 2];

    /// The version of rules that are not built in, which changes whenever they do.
    fn version(&self) -> Option<&str> {
        None
    }

    /// For a rules program, a hash of each file that can change what it does, by name.
    #[doc(hidden)]
    fn file_hashes(&self) -> Option<BTreeMap<String, String>> {
        None
    }

    /// The starting position. Missing options take their defaults; a random one comes from `seed`.
    fn start(&self, options: &Options, seed: u64) -> Result<Box<dyn Position>, RulesError>;

    /// The position that `state` describes, once validated. It may be a finished one.
    fn load(&self, options: &Options, state: &Value) -> Result<Box<dyn Position>, RulesError>;

    /// The state that `text` stands for, if it looks like the game's own notation for positions
    /// (FEN or EPD). Only [`load`](Self::load) says whether it is a valid one.
    fn state_from_notation(&self, _text: &str) -> Option<Value> {
        None
    }

    /// Edge cases that random play seldom reaches: each one's description and its state.
    fn rare_turns(&self) -> Vec<(String, Value)> {
        Vec::new()
    }
}

/// A game in progress. It remembers as much of its past as its rules need.
pub trait Position: Send {
    /// Who moves, or how the game ended. Every way to draw is applied.
    fn status(&self) -> Status;

    /// Plays a move in any accepted spelling, and returns its canonical one.
    fn play(&mut self, text: &str) -> Result<String, RulesError>;

    /// Like [`play`](Self::play), but reports a failure of the rules on an unlisted move, for their
    /// author. `play` refuses such a move, so that no engine can void a game with one.
    #[doc(hidden)]
    fn play_strict(&mut self, text: &str) -> Result<String, RulesError> {
        self.play(text)
    }

    /// The position after a move that is only being thought about, so nobody will look at its
    /// picture. Rules that are another process give up at `deadline`.
    #[doc(hidden)]
    fn explore(
        &self,
        text: &str,
        _deadline: Option<Instant>,
    ) -> Result<Box<dyn Position>, RulesError> {
        let mut next = self.fork();
        next.play(text).map(|_| next)
    }

    /// How long another process that serves this thread as the rules has run, and waited for a core.
    #[doc(hidden)]
    fn work_elsewhere(&self) -> [Duration; 2] {
        [Duration::ZERO; 2]
    }

    /// The legal moves, in a stable order. It is empty exactly when the game is over.
    fn legal(&self) -> Vec<String>;

    /// The position as engines see it. Its `to_move` is null once the game is over.
    fn state(&self) -> Value;

    /// Every option in force, including the defaults and those that the state set.
    fn options(&self) -> Options;

    /// How the position looks, if the game can say.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// The names of the cells that a legal move touches, in the order that a person picks them.
    fn touches(&self, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// An independent copy.
    fn fork(&self) -> Box<dyn Position>;

    /// The number of move sequences of exactly `depth` moves from here. By the convention of
    /// such counts, the built-in games apply no draw by repetition, fifty moves or material.
    fn perft(&self, depth: u32) -> Result<u64, RulesError> {
        let after = |text: &String| self.explore(text, None)?.perft(depth - 1);
        match depth {
            0 => Ok(1),
            1 => Ok(self.legal().len() as u64),
            _ => self.legal().iter().map(after).sum(),
        }
    }
}
