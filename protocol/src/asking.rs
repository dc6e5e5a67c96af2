//! An engine's questions about what would follow some moves, and the arbiter's answers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{BySeat, Part};

/// A question, which an engine may ask during its turn if `start` said so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ask {
    /// The turn's id.
    pub id: u64,
    /// The moves to play from the current position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<String>,
    /// Whether to add the position after each legal move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub children: bool,
    /// What to leave out of each position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omit: Vec<Part>,
    /// In a game of chance, what decides the luck of these moves. It is never the game's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// In a game with secrets, the engine's guess at the whole current state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
}

impl Ask {
    /// Asks, in the turn `id`, for the position after `moves`.
    pub fn after(id: u64, moves: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { id, moves: moves.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Asks for the position after each legal move too.
    #[must_use]
    pub fn with_children(self) -> Self {
        Self { children: true, ..self }
    }

    /// Leaves `part` out of each position.
    #[must_use]
    pub fn without(mut self, part: Part) -> Self {
        self.omit.push(part);
        self
    }
}

/// The answer to one question: a position, or a refusal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Answer {
    /// The question's id.
    pub id: u64,
    /// Why there is no position. That is no fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
    /// The position after the question's moves.
    #[serde(flatten)]
    pub position: Option<Node>,
}

/// A position in the tree of a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Node {
    /// For a child, the move that leads to it.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub played: Option<String>,
    /// The seat that moves, or null if the game is over.
    #[serde(deserialize_with = "Option::deserialize")]
    pub to_move: Option<String>,
    /// How the game has ended, if it has.
    #[serde(flatten)]
    pub ending: Option<Ending>,
    /// Whether both seats move at once here. The asker's move is given first, and then the other's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simultaneous: bool,
    /// Each seat's score, in a game that has scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<BySeat<serde_json::Number>>,
    /// The position, unless omitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
    /// The legal moves, unless omitted. There are none if the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<String>>,
    /// The position after each legal move, if the question asked for that. A child has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub children: Option<Vec<Node>>,
}

/// The result in a finished position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ending {
    /// The winning seat, or null.
    pub winner: Option<String>,
    /// Why the game ended.
    pub reason: String,
}
