//! What an engine writes to its stdout.

use serde::{Deserialize, Serialize};

use crate::{Ask, Part};

/// One line from an engine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// Accepts a `start`.
    Ready(Ready),
    /// Answers a `turn` with a move.
    #[non_exhaustive]
    Move {
        /// The turn's id.
        id: u64,
        /// The move, in the game's notation.
        #[serde(rename = "move")]
        text: String,
    },
    /// Answers a `turn` by giving up.
    #[non_exhaustive]
    Resign {
        /// The turn's id.
        id: u64,
    },
    /// Declines a `start`, or explains why the engine cannot go on.
    #[non_exhaustive]
    Error {
        /// The explanation, for a person.
        text: String,
    },
    /// Reports on a search. It answers nothing.
    Info(Info),
    /// Asks what would follow some moves. It answers nothing.
    Ask(Ask),
}

impl Reply {
    /// Answers the turn `id` with the move `text`.
    pub fn play(id: u64, text: impl Into<String>) -> Self {
        Self::Move { id, text: text.into() }
    }

    /// Answers the turn `id` by giving up.
    pub fn resign(id: u64) -> Self {
        Self::Resign { id }
    }

    /// Declines a game, or explains a failure.
    pub fn error(text: impl Into<String>) -> Self {
        Self::Error { text: text.into() }
    }
}

/// An engine's acceptance of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ready {
    /// What the engine calls itself. It is only ever displayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What the engine does not need in its turns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omit: Vec<Part>,
}

impl Ready {
    /// An acceptance that gives a name and omits nothing.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), omit: Vec::new() }
    }

    /// Omits the state and the legal moves, for an engine that follows the game from `played`.
    #[must_use]
    pub fn following_played(self) -> Self {
        Self { omit: vec![Part::State, Part::Legal], ..self }
    }
}

/// What an engine has found so far. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Info {
    /// The depth searched, in plies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// How good the position is for the engine, in its own units. Zero is even.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<serde_json::Number>,
    /// The positions searched for this move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// The line of play that the engine expects, its own move first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pv: Vec<String>,
    /// Anything else, for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}
