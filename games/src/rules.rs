//! The dynamic face of a game, which the referee uses: moves are strings and states are JSON.

use serde_json::Value;

use crate::{Options, Picture, RulesError, Status};

/// A game, whatever implements it.
pub trait Rules: Send + Sync {
    /// The name that users and engines know it by.
    fn name(&self) -> &str;

    /// The names of the two seats, indexed by [`Seat`](crate::Seat).
    fn seats(&self) -> [&str; 2];

    /// For rules that are not built in, what tells them from any other version of themselves.
    fn version(&self) -> Option<&str> {
        None
    }

    /// The usual start. Missing options take their defaults; a random start comes from `seed`.
    fn start(&self, options: &Options, seed: u64) -> Result<Box<dyn Position>, RulesError>;

    /// The position that `state` describes, once validated. It may be a finished one.
    fn load(&self, options: &Options, state: &Value) -> Result<Box<dyn Position>, RulesError>;

    /// The state that `text` stands for, if it looks like the game's own notation for positions
    /// (FEN or EPD). Only [`load`](Self::load) says whether it is a valid one.
    fn state_from_notation(&self, _text: &str) -> Option<Value> {
        None
    }

    /// Turns that trip engines up and that random play seldom reaches: what each is, and its state.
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

    /// As [`play`](Self::play), which refuses an unlisted move that makes the rules fail, so that
    /// no engine can void a game with one. This gives the failure, for the rules' author to see.
    #[doc(hidden)]
    fn probe(&mut self, text: &str) -> Result<String, RulesError> {
        self.play(text)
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
        let after = |text: &String| {
            let mut next = self.fork();
            next.play(text)?;
            next.perft(depth - 1)
        };
        match depth {
            0 => Ok(1),
            1 => Ok(self.legal().len() as u64),
            _ => self.legal().iter().map(after).sum(),
        }
    }
}
