//! The messages of the rules protocol.

use bot_arbiter_games::{Options, Seat, Trait};
use bot_arbiter_protocol::BySeat;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answer::Told;
use crate::text::excerpt;

pub(super) const PROTOCOL: u32 = 1;
const MAX_WORD_BYTES: usize = 40;
const MAX_MOVE_BYTES: usize = 200;
const MAX_UNLISTED_MOVE_BYTES: usize = 64 << 10;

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
        #[serde(skip_serializing_if = "Option::is_none")]
        picture: Option<bool>,
    },
    Apply {
        options: &'a Options,
        state: &'a Value,
        #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
        text: Option<&'a str>,
        /// Both seats' moves, in place of one.
        #[serde(skip_serializing_if = "Option::is_none")]
        moves: Option<BySeat<&'a str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        seed: Option<u64>,
        /// It is false if nobody will look, and otherwise absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        picture: Option<bool>,
    },
}

pub(super) enum Reply {
    Game(Box<Description>),
    Position(Box<Told>),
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
        let answer = match serde_json::from_slice::<Box<Told>>(line) {
            Ok(answer) if answer.r#type == "position" => return Some(Ok(Self::Position(answer))),
            other => other,
        };
        let head: Head = serde_json::from_slice(line).ok()?;
        let reply = match head.r#type.as_str() {
            "position" => answer.map(Self::Position),
            "game" => return Some(Description::parse(line).map(|game| Self::Game(game.into()))),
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
    #[serde(default)]
    pub(super) traits: Vec<Trait>,
    /// The rules in words, if that is a string.
    #[serde(default)]
    pub(super) rules: Value,
    /// OpenSpiel's version, from our adapter.
    #[serde(default)]
    pub(super) open_spiel: Value,
}

impl Description {
    /// Reads a `game` reply, with words of its own for the mistakes that serde's would not name.
    fn parse(line: &[u8]) -> Result<Self, String> {
        let malformed = |error| format!("its reply is malformed: {error}");
        let game: Value = serde_json::from_slice(line).map_err(malformed)?;
        let is_unknown = |name: &&Value| matches!(Trait::deserialize(*name), Ok(Trait::Unknown));
        if let Some(seats) = game["seats"].as_array().filter(|seats| seats.len() != 2) {
            Err(format!(
                "its game has {} seats, and the arbiter plays only games for two",
                seats.len()
            ))
        } else if let Some(name) = game["traits"].as_array().into_iter().flatten().find(is_unknown)
        {
            let name = excerpt(name.to_string(), 100);
            Err(format!(
                "there is no trait {name}: they are chance, hidden, simultaneous and unlisted"
            ))
        } else {
            serde_json::from_slice(line).map_err(malformed)
        }
    }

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

    pub(super) fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub(super) fn seat(&self, name: &str) -> Result<Seat, String> {
        let found = Seat::named(name, self.seats.each_ref().map(String::as_str));
        found.ok_or_else(|| format!("{:?} is not one of its seats", excerpt(name, 100)))
    }

    pub(super) fn max_move_bytes(&self) -> usize {
        if self.has(Trait::Unlisted) { MAX_UNLISTED_MOVE_BYTES } else { MAX_MOVE_BYTES }
    }

    /// Refuses a move that is spelt as none may be.
    pub(super) fn check_move(&self, text: &str) -> Result<(), String> {
        let (most, has_spaces) = (self.max_move_bytes(), self.has(Trait::Unlisted));
        let is_barred = |c: char| c.is_control() || c.is_whitespace() && !has_spaces;
        if (1..=most).contains(&text.len()) && !text.contains(is_barred) && text.trim() == text {
            return Ok(());
        }
        let barred = if has_spaces {
            "no control character in them or space around them"
        } else {
            "no space in them"
        };
        Err(format!("a move is up to {most} bytes with {barred}, unlike {:?}", excerpt(text, 100)))
    }
}

/// Whether `text` is safe as part of a file's name, and in any message.
pub(super) fn is_word(text: &str) -> bool {
    (1..=MAX_WORD_BYTES).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

pub(super) fn not_a_word(what: &str, text: &str) -> String {
    format!(
        "{what} is up to {MAX_WORD_BYTES} letters, digits, - or _, unlike {:?}",
        excerpt(text, 100)
    )
}
