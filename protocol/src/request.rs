//! What the arbiter writes to an engine's stdin.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Answer, BySeat};

/// A game's options by name.
pub type Options = serde_json::Map<String, Value>;

/// One line from the arbiter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// A game begins. The engine answers `ready`, or `error` to decline.
    Start(Start),
    /// The engine is to move. It answers `move` or `resign`.
    Turn(Turn),
    /// The game is over. No answer is expected.
    End(End),
    /// Answers one of the engine's questions.
    Answer(Answer),
    /// A message from a later version of the protocol, to be ignored.
    #[serde(other)]
    #[cfg_attr(test, schemars(skip))]
    Unknown,
}

impl Request {
    /// Reads one line from the arbiter.
    pub fn parse(line: &str) -> serde_json::Result<Self> {
        // Finding a tag makes serde buffer the whole object. The arbiter writes it first, so the
        // message that is sent every move can skip that.
        if line.starts_with(r#"{"type":"turn","#) {
            return serde_json::from_str(line).map(Self::Turn);
        }
        serde_json::from_str(line)
    }
}

/// Everything that an engine is told before a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Start {
    /// The protocol version.
    pub protocol: u32,
    /// The game's name.
    pub game: String,
    /// How the game differs from a plain one, if it does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Trait>,
    /// Every option of the game, defaults included.
    pub options: Options,
    /// The engine's seat.
    pub you: String,
    /// The engine's own seed for this game, below 2^53.
    pub seed: u64,
    /// The limits that apply to this engine.
    pub limits: Limits,
    /// What turns will lack even though the engine did not omit it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withheld: Vec<Part>,
    /// Whether the engine may ask questions during its turns.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ask: bool,
    /// Values for the engine's own settings, by name: each a number, a boolean or a string.
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    pub parameters: Options,
    /// The position before any move, forced ones included.
    pub state: Value,
}

/// A way in which a game differs from one of open, certain moves that are made in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trait {
    /// What follows a move may be random.
    Chance,
    /// A seat sees only part of the state, and perhaps of its opponent's moves.
    Hidden,
    /// Both seats may have to move at once.
    Simultaneous,
    /// Only some of the legal moves are listed.
    Unlisted,
    /// A trait from a later version of the protocol.
    #[serde(other)]
    #[cfg_attr(test, schemars(skip))]
    Unknown,
}

/// The limits on one engine. One that does not apply is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Limits {
    /// The time for each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_ms: Option<u64>,
    /// The time for the whole game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_ms: Option<u64>,
    /// The time added to the game clock after each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment_ms: Option<u64>,
    /// The cores that the engine's threads share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
    /// The memory that the engine may hold, in units of 2^20 bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    /// The number of moves, by both sides together, at which the game is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<u32>,
    /// The number of the engine's moves after which its clock gains `clock_ms` again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_moves: Option<u32>,
    /// The most positions that the engine is to search for a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// The most plies that the engine is to search ahead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// Whether a bridge is to pass the clocks on as they are, and never hurry its program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub true_clock: bool,
}

/// A part of what an engine is told that can be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Part {
    // A cast shows these numbers, so they stay as released, though serde wants `Unknown` last.
    /// The position.
    State = 0,
    /// The legal moves.
    Legal = 1,
    /// The answers to questions, which only an organiser can withhold.
    Ask = 3,
    /// A part from a later version of the protocol, to be ignored.
    #[serde(other)]
    #[cfg_attr(test, schemars(skip))]
    Unknown = 2,
}

/// A request for a move.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Turn {
    /// The turn's id, which the reply must echo. It is unique within a process.
    pub id: u64,
    /// The number of moves played so far, by both sides.
    pub ply: u32,
    /// The moves that this engine has not been sent yet, its own included.
    pub played: Vec<String>,
    /// The limit for this move. Absent when untimed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_ms: Option<u64>,
    /// A share of the time that is safe to spend on every move. Absent when untimed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget_ms: Option<u64>,
    /// The time left to each seat that has a game clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_ms: Option<BySeat<u64>>,
    /// On a repeating clock, the moves that the engine has to make in its time left, this one included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves_to_go: Option<u32>,
    /// The position, unless omitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
    /// The legal moves in a stable order, unless omitted or withheld.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<String>>,
}

/// How a game ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct End {
    /// The moves that this engine has not been sent yet, its own included.
    pub played: Vec<String>,
    /// The winning seat, or null.
    pub winner: Option<String>,
    /// Why the game ended.
    pub reason: String,
    /// Each seat's last score, in a game that has scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<BySeat<serde_json::Number>>,
    /// The last position, unless omitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_reads_the_same_wherever_its_type_stands() {
        let first = Request::parse(r#"{"type":"turn","id":3,"ply":1,"played":["b2"],"new":1}"#);
        let last = Request::parse(r#"{"id":3,"ply":1,"played":["b2"],"new":1,"type":"turn"}"#);
        let turn = Turn { id: 3, ply: 1, played: vec!["b2".into()], ..Turn::default() };
        assert_eq!(first.unwrap(), Request::Turn(turn.clone()));
        assert_eq!(last.unwrap(), Request::Turn(turn));
    }

    #[test]
    fn a_message_of_an_unknown_type_is_no_error() {
        assert_eq!(Request::parse(r#"{"type":"weather","sky":1}"#).unwrap(), Request::Unknown);
    }

    #[test]
    fn a_part_casts_to_the_number_that_it_was_released_with() {
        let parts = [Part::State, Part::Legal, Part::Unknown, Part::Ask];
        assert_eq!(parts.map(|part| part as u8), [0, 1, 2, 3]);
    }
}
