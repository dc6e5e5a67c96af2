//! The dynamic interface of a game, which the referee uses: moves are strings and states are JSON.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::{Options, Picture, RulesError, Seat, Status, Trait};

/// The rules of a game, built in or not.
pub trait Rules: Send + Sync {
    /// The name that users and engines know the game by.
    fn name(&self) -> &str;

    /// The names of the two seats, indexed by [`Seat`](crate::Seat).
    fn seats(&self) -> [&str; 2];

    /// How the game differs from one of open, certain moves that are made in turn. Each trait has
    /// methods of [`Position`] that go with it, except [`Trait::Unlisted`], under which
    /// [`Position::play`] may accept moves that [`Position::legal`] leaves out.
    fn traits(&self) -> &[Trait] {
        &[]
    }

    /// The rules in words, for a game that is not built in.
    fn description(&self) -> Option<&str> {
        None
    }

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

    /// As [`load`](Self::load), for an engine's guess. See [`Position::explore`].
    #[doc(hidden)]
    fn load_guess(
        &self,
        options: &Options,
        state: &Value,
        _deadline: Option<Instant>,
    ) -> Result<Box<dyn Position>, RulesError> {
        self.load(options, state)
    }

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
        seed: Option<u64>,
        _deadline: Option<Instant>,
    ) -> Result<Box<dyn Position>, RulesError> {
        let mut next = self.fork();
        next.seed_next_move(seed.unwrap_or(0));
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

    /// How people write a legal move, if not as engines do: `Nf3` for `g1f3`.
    fn notation(&self, _text: &str) -> Option<String> {
        None
    }

    /// Under [`Trait::Chance`]: everything random in the next move is to come from `seed`.
    fn seed_next_move(&mut self, _seed: u64) {}

    /// Under [`Trait::Simultaneous`]: if both seats are to move and neither has, this position with
    /// `first` to give its move first.
    ///
    /// Two moves that are made at once are played one after the other, usually the first seat's
    /// first. The state does not change in between, and its `to_move` is a list of both seats.
    fn simultaneous(&self, _first: Seat) -> Option<Box<dyn Position>> {
        None
    }

    /// Under [`Trait::Hidden`]: what `seat` may see in place of the state.
    fn view(&self, _seat: Seat) -> Option<Value> {
        None
    }

    /// Under [`Trait::Hidden`]: how the last move appears to `seat`, or after two at once how its
    /// opponent's does. With none, a seat sees its own move and nothing of its opponent's.
    fn seen(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// Under [`Trait::Hidden`]: how the position looks to `seat`, if the game can say.
    fn picture_for(&self, _seat: Seat) -> Option<Picture> {
        None
    }

    /// Each seat's score, in a game that has scores. They must be finite.
    fn scores(&self) -> Option<[f64; 2]> {
        None
    }

    /// An independent copy.
    fn fork(&self) -> Box<dyn Position>;

    /// The number of move sequences of exactly `depth` moves from here. By the convention of
    /// such counts, the built-in games apply no draw by repetition, fifty moves or material.
    fn perft(&self, depth: u32) -> Result<u64, RulesError> {
        let after = |text: &String| self.explore(text, None, None)?.perft(depth - 1);
        match depth {
            0 => Ok(1),
            1 => Ok(self.legal().len() as u64),
            _ => self.legal().iter().map(after).sum(),
        }
    }
}
