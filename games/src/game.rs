//! The typed interface of a game, which search uses: typed moves, and no allocation to play one.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde::{Serialize, de::DeserializeOwned};

use crate::{About, IllegalMove, Picture, RulesError, Status};

/// Seals [`Game`], so that it can grow. A game gets this from its line in the catalogue's table.
#[diagnostic::on_unimplemented(note = "a built-in game needs a line in games/src/catalogue.rs")]
pub trait Sealed {}

/// A position and the rules that lead on from it. It is cheap to clone and has no memory of
/// earlier positions; [`History`](crate::History) adds that.
///
/// Only the built-in games implement it. A game of your own implements [`Rules`](crate::Rules).
pub trait Game: Sealed + Clone + Debug + Send + Sync + 'static {
    /// A move. It displays in canonical spelling.
    type Move: Copy + Eq + Hash + Debug + Display + Send + Sync + 'static;
    /// The options, as users set them. Each has a default, and is listed in [`ABOUT`](Self::ABOUT).
    type Options: Default + Serialize + DeserializeOwned;
    /// The position as engines see it, not yet validated.
    type State: Serialize + DeserializeOwned;

    /// The game's name, seats, options and rules in words.
    const ABOUT: &'static About;

    /// Edge cases that random play seldom reaches: each one's description, and its state as JSON. A
    /// check of an engine plays on from them.
    const RARE_TURNS: &'static [(&'static str, &'static str)] = &[];

    /// The starting position. A random one comes from `seed`.
    fn new(options: &Self::Options, seed: u64) -> Result<Self, RulesError>;

    /// The position that `state` describes, once validated.
    fn from_state(options: &Self::Options, state: &Self::State) -> Result<Self, RulesError>;

    /// The state that `text` stands for, if it looks like the game's own notation for positions.
    fn state_from_notation(_text: &str) -> Option<Self::State> {
        None
    }

    /// The options in force.
    fn options(&self) -> Self::Options;

    /// The position as engines see it.
    fn state(&self) -> Self::State;

    /// Who moves, or how the game ended, leaving aside the draws of [`draw`](Self::draw).
    fn status(&self) -> Status;

    /// Appends the legal moves in a stable order: none exactly when [`status`](Self::status) is over.
    fn moves(&self, moves: &mut Vec<Self::Move>);

    /// The move at the index that `choose` gives for the number of legal moves, if there is one.
    /// A game overrides this where it can count them without listing them in `scratch`.
    fn pick_move(
        &self,
        scratch: &mut Vec<Self::Move>,
        choose: impl FnOnce(usize) -> usize,
    ) -> Option<Self::Move> {
        scratch.clear();
        self.moves(scratch);
        scratch.get(choose(scratch.len())).copied()
    }

    /// Reads a lower-case, trimmed move, and checks it without generating the others.
    fn parse_move(&self, text: &str) -> Result<Self::Move, IllegalMove>;

    /// A move's canonical spelling: its `Display`, for a game to override where that is too slow.
    fn spell(legal: Self::Move) -> String {
        legal.to_string()
    }

    /// Plays a move, which must be legal.
    fn play(&mut self, legal: Self::Move);

    /// A hash of the position. Positions that count as repetitions of each other share it.
    fn key(&self) -> u64;

    /// How many plies back a repetition of this position can lie.
    fn reversible_plies(&self) -> usize {
        0
    }

    /// The reason why a game that could go on is drawn here, in a position that has now occurred
    /// `occurrences` times.
    fn draw(&self, _occurrences: usize) -> Option<&'static str> {
        None
    }

    /// How the position looks.
    fn picture(&self) -> Picture;

    /// The names of the cells that a legal move touches, in the order that a person picks them.
    fn touches(&self, legal: Self::Move) -> Vec<String>;

    /// How people write a legal move, if not as engines do.
    fn notation(&self, _legal: Self::Move) -> Option<String> {
        None
    }
}
