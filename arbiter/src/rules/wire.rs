//! The messages of the rules protocol, and the checks that a reply is consistent.

use std::collections::HashMap;

use bot_arbiter_games::{Options, Outcome, Picture, Seat, Status};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::game::reason;
use crate::text::excerpt;

pub(super) const PROTOCOL: u32 = 1;
const MAX_WORD_BYTES: usize = 40;
pub(super) const MAX_MOVE_BYTES: usize = 200;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Request<'a> {
    Describe {
        protocol: u32,
    },
    Start {
        options: &'a Options,
        #[serde(skip_serializing_if = "Option::is_none")]
        seed: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        state: Option<&'a Value>,
    },
    Apply {
        options: &'a Options,
        state: &'a Value,
        #[serde(rename = "move")]
        text: &'a str,
        /// It is false if nobody will look, and otherwise absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        picture: Option<bool>,
    },
}

pub(super) enum Reply {
    Game(Description),
    Position(Box<Answer>),
    Refused(String),
}

impl Reply {
    /// The reply on `line`, or what is wrong with it, unless that is no reply at all.
    pub(super) fn parse(line: &[u8]) -> Option<Result<Self, String>> {
        #[derive(Deserialize)]
        struct Head {
            r#type: String,
            #[serde(default)]
            text: String,
        }
        // The usual reply is read in one pass.
        let answer = match serde_json::from_slice::<Box<Answer>>(line) {
            Ok(answer) if answer.r#type == "position" => return Some(Ok(Self::Position(answer))),
            other => other,
        };
        let head: Head = serde_json::from_slice(line).ok()?;
        let reply = match head.r#type.as_str() {
            "position" => answer.map(Self::Position),
            "game" => serde_json::from_slice(line).map(Self::Game),
            "refused" if head.text.trim().is_empty() => {
                return Some(Err("a refusal needs a text".into()));
            }
            "refused" => Ok(Self::Refused(excerpt(head.text, 1000))),
            _ => return None,
        };
        Some(reply.map_err(|error| format!("its reply is malformed: {error}")))
    }
}

#[derive(Deserialize)]
pub(super) struct Description {
    pub(super) name: String,
    pub(super) seats: [String; 2],
    /// Each option's default.
    #[serde(default)]
    pub(super) options: Options,
}

impl Description {
    pub(super) fn check(&self) -> Result<(), String> {
        let Self { name, seats: [first, second], .. } = self;
        if let Some(word) = [name, first, second].into_iter().find(|word| !is_word(word)) {
            Err(not_a_word("the name of a game or a seat", word))
        } else if bot_arbiter_games::find(&name.to_lowercase()).is_ok() {
            Err(format!("{name} is the name of a built-in game. Choose another."))
        } else if first == second {
            Err(format!("both seats are called {first}"))
        } else {
            Ok(())
        }
    }
}

/// A position, as the program tells it.
#[derive(Deserialize)]
pub(super) struct Answer {
    r#type: String,
    /// The canonical spelling of the move that led to it.
    #[serde(rename = "move")]
    pub(super) played: Option<String>,
    pub(super) state: Value,
    pub(super) to_move: Option<String>,
    #[serde(default)]
    pub(super) legal: Vec<String>,
    winner: Option<String>,
    reason: Option<String>,
    pub(super) picture: Option<Picture>,
    /// The cells that each legal move touches, where that is not just the cell of its name.
    #[serde(default)]
    pub(super) touches: HashMap<String, Vec<String>>,
}

impl Answer {
    /// Who moves or how the game has ended, unless the answer contradicts itself.
    pub(super) fn status(&self, seats: &[String; 2]) -> Result<Status, String> {
        let seat = |name: &String| {
            let found = Seat::named(name, seats.each_ref().map(String::as_str));
            found.ok_or_else(|| format!("{:?} is not one of its seats", excerpt(name, 100)))
        };
        let is_invalid = |text: &&String| {
            !(1..=MAX_MOVE_BYTES).contains(&text.len())
                || text.contains(|c: char| c.is_whitespace() || c.is_control())
        };
        if !self.state.is_object() {
            return Err("a state must be a JSON object".into());
        } else if has_huge_number(&self.state) {
            return Err("its state has a number beyond 64 bits, which would lose digits. Write it as a string".into());
        } else if let Some(text) = self.legal.iter().find(is_invalid) {
            return Err(format!(
                "a move is up to {MAX_MOVE_BYTES} bytes with no space in them, unlike {:?}",
                excerpt(text, 100)
            ));
        }
        match (&self.to_move, &self.reason) {
            (Some(_), None) if self.winner.is_some() => {
                Err("the game has a winner, yet somebody is to move".into())
            }
            (Some(_), None) if self.legal.is_empty() => {
                Err("the game goes on, yet it lists no move".into())
            }
            (Some(mover), None) => seat(mover).map(Status::ToMove),
            (_, Some(_)) if !self.legal.is_empty() => {
                Err("the game is over, yet it lists moves".into())
            }
            (Some(_), Some(_)) => Err("the game is over, yet somebody is to move".into()),
            (None, None) => {
                Err("it gives neither to_move nor the reason that the game is over".into())
            }
            (None, Some(word)) if !is_word(word) => Err(not_a_word("a reason", word)),
            (None, Some(word)) if reason::is_reserved(word) => {
                Err(format!("{word} is one of the arbiter's own reasons. Choose another."))
            }
            (None, Some(word)) => {
                let winner = self.winner.as_ref().map(seat).transpose()?;
                Ok(Status::Over(Outcome::new(winner, word.clone())))
            }
        }
    }
}

/// A whole number beyond 64 bits has been rounded by the time that it is a `Value`.
fn has_huge_number(value: &Value) -> bool {
    match value {
        Value::Number(number) => {
            number.is_f64() && number.as_f64().is_some_and(|n| n.abs() >= 2_f64.powi(63))
        }
        Value::Array(values) => values.iter().any(has_huge_number),
        Value::Object(fields) => fields.values().any(has_huge_number),
        _ => false,
    }
}

/// Whether `text` is safe as part of a file's name, and in any message.
fn is_word(text: &str) -> bool {
    (1..=MAX_WORD_BYTES).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

fn not_a_word(what: &str, text: &str) -> String {
    format!(
        "{what} is up to {MAX_WORD_BYTES} letters, digits, - or _, unlike {:?}",
        excerpt(text, 100)
    )
}
