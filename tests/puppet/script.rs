//! Reading the puppet's arguments, which `puppet.rs` describes.

use std::str::FromStr;
use std::time::Duration;

pub(crate) struct Step {
    pub(crate) event: String,
    pub(crate) nth: Option<u64>,
    pub(crate) seat: Option<String>,
    /// A divisor of the game's seed, and the remainder that it must leave.
    pub(crate) lot: Option<(u64, u64)>,
    pub(crate) action: Action,
}

pub(crate) enum Action {
    Reply,
    Mute,
    Write(Stream, String),
    Buffer,
    Panic(String),
    Times(usize),
    Sleep(Duration),
    Hang,
    Spin,
    Exit(i32),
    Signal(i32),
    Ignore(i32),
    Close(i32),
    Record(String),
    Pid(String),
    Spawn(String),
    Try(String),
}

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
}

impl Step {
    pub(crate) fn parse(word: &str) -> Result<Self, String> {
        let (when, action) = word.split_once(':').ok_or(format!("{word} is not EVENT:ACTION"))?;
        let (when, lot) = when.split_once('%').unwrap_or((when, ""));
        let lot = match lot.split_once('=') {
            Some((divisor, remainder)) => Some((number(divisor)?, number(remainder)?)),
            None => None,
        };
        let (when, seat) = when.split_once('@').map_or((when, None), |(w, s)| (w, Some(s.into())));
        let event = when.trim_end_matches(|c: char| c.is_ascii_digit());
        let nth = when[event.len()..].parse().ok();
        Ok(Self { event: event.into(), nth, seat, lot, action: Action::parse(action)? })
    }
}

impl Action {
    fn parse(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        Ok(match name {
            "reply" => Self::Reply,
            "mute" => Self::Mute,
            "say" => Self::Write(Stream::Stdout, format!("{value}\n")),
            "log" => Self::Write(Stream::Stderr, format!("{value}\n")),
            "out" => Self::Write(Stream::Stdout, value.into()),
            "err" => Self::Write(Stream::Stderr, value.into()),
            "buffer" => Self::Buffer,
            "panic" => Self::Panic(value.into()),
            "times" => Self::Times(number(value)?),
            "sleep" => Self::Sleep(Duration::from_millis(number(value)?)),
            "hang" => Self::Hang,
            "spin" => Self::Spin,
            "exit" => Self::Exit(number(value)?),
            "signal" => Self::Signal(number(value)?),
            "ignore" => Self::Ignore(number(value)?),
            "close" => Self::Close(number::<u8>(value)?.min(2).into()),
            "record" => Self::Record(value.into()),
            "pid" => Self::Pid(value.into()),
            "try" => Self::Try(value.into()),
            "spawn" => Self::Spawn(value.into()),
            _ => return Err(format!("there is no action {name}")),
        })
    }
}

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("{text:?} is not a number"))
}

/// `text` with each `\xNN` turned into its byte.
pub(crate) fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split(r"\x");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (digits, rest) = piece.split_at(2);
        bytes.push(u8::from_str_radix(digits, 16).expect("two hex digits follow each \\x"));
        bytes.extend(rest.bytes());
    }
    bytes
}
